# Pairs coop's measurements with the peers'. Reads targets.tsv and then the measurements; writes the lines of bench.tsv:
#     row, case, coop's time, peer, the peer's time, ratio
# Where a row is judged against one named peer, the fastest of the others follows on a line whose row is ROW.beside.
BEGIN { FS = "\t" }
/^#/ { next }
NR == FNR { judge[$2] = $4; next }

$4 == "coop" { coop[++cases] = $0; next }

{
    is_judge = judge[$1] == "best" || judge[$1] == "" || judge[$1] == $4
    key = ($1 (is_judge ? "" : ".beside")) SUBSEP $2 SUBSEP $3
    if (!(key in best) || $5 + 0 < best[key]) {
        best[key] = $5 + 0
        peer[key] = $4
    }
}

# Prints the case against its fastest peer, of the same compiler or of any. Returns whether it has one.
function pair(row, name, compiler, time,    key, general) {
    key = row SUBSEP name SUBSEP compiler
    general = row SUBSEP name SUBSEP "any"
    if (!(key in best) || (general in best && best[general] < best[key])) key = general
    if (!(key in best)) return 0
    if (compiler != "any") name = name ", " compiler
    printf "%s\t%s\t%.2f\t%s\t%.2f\t%.3f\n", row, name, time, peer[key], best[key], best[key] / time
    return 1
}

END {
    for (i = 1; i <= cases; i++) {
        split(coop[i], field, "\t")
        if (!pair(field[1], field[2], field[3], field[5]))
            printf "no peer was measured for %s, %s, %s\n", field[1], field[2], field[3] > "/dev/stderr"
        pair(field[1] ".beside", field[2], field[3], field[5])
    }
}
