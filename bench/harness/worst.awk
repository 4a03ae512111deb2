# Finds each row's worst case, for the summary, the page and its chart. Reads targets.tsv and then bench.tsv.
BEGIN { FS = "\t" }
/^#/ { next }

NR == FNR {
    rows[++row_count] = $2
    table[$2] = $1
    must[$2] = $3
    goal[$2] = $5
    goal_takes_best[$2] = $6 == "best"
    next
}

{
    row = $1
    is_beside = sub(/\.beside$/, "", row)
    if (!is_beside && (!(row in worst) || $6 + 0 < worst[row])) {
        worst[row] = $6 + 0
        worst_case[row] = $2
        worst_peer[row] = $4
    }
    if ((!is_beside || goal_takes_best[row]) && (!(row in worst_for_goal) || $6 + 0 < worst_for_goal[row]))
        worst_for_goal[row] = $6 + 0
}

function verdict(row) {
    if (must[row] == "-") return "-"
    if (worst[row] < must[row] + 0) return "neither"
    return worst_for_goal[row] < goal[row] + 0 ? "must" : "goal"
}
