# Prints one Markdown table. Follows worst.awk; `part` is "summary", or the name of a table in targets.tsv.

function duration(ns,    unit) {
    unit = "ns"
    if (ns >= 1e9) { ns /= 1e9; unit = "s" }
    else if (ns >= 1e7) { ns /= 1e6; unit = "ms" }
    else if (ns >= 1e4) { ns /= 1e3; unit = "µs" }
    return sprintf(ns < 10 ? "%.2f %s" : ns < 100 ? "%.1f %s" : "%.0f %s", ns, unit)
}

function ratio(value) { return sprintf(value < 10 ? "%.2f" : "%.1f", value) }

# A case's two compilers share a line, which shows the peer that the worse of them stood against.
table[row] == part {
    name = $2
    compiler = part != "tools" && match(name, /, (clang|nvcc)$/) ? substr(name, RSTART + 2) : ""
    if (compiler) name = substr(name, 1, RSTART - 1)
    key = row SUBSEP name
    if (is_beside) {
        beside[key] = $4 ", " duration($5)
        any_beside = 1
        next
    }
    if (!(key in lowest)) case_name[row, ++case_count[row]] = name
    if (!(key in lowest) || $6 + 0 < lowest[key]) {
        lowest[key] = $6 + 0
        peer[key] = $4 ", " duration($5)
    }
    time[key, compiler] = duration($3)
}

function print_summary(    i, row) {
    print "| row | worst ratio | must | goal | reaches | worst case | against |"
    print "|---|--:|--:|--:|---|---|---|"
    for (i = 1; i <= row_count; i++) {
        row = rows[i]
        if (row in worst)
            printf "| `%s` | %.3f | %s | %s | %s | %s | %s |\n", row, worst[row], must[row], goal[row], verdict(row),
                worst_case[row], worst_peer[row]
        else
            printf "| `%s` | not measured | %s | %s | | | |\n", row, must[row], goal[row]
    }
}

function print_case(row, name,    key, times) {
    key = row SUBSEP name
    times = part == "tools" ? time[key, ""] : time[key, "clang"] " | " time[key, "nvcc"]
    printf "| `%s` | %s | %s | %s | %s |%s\n", row, name, times, peer[key], ratio(lowest[key]),
        any_beside ? " " beside[key] " |" : ""
}

function print_cases(    i, j, printed) {
    for (i = 1; i <= row_count; i++)
        for (j = 1; j <= case_count[rows[i]]; j++) {
            if (!printed++) {
                print "| row | case | " (part == "tools" ? "coop" : "coop, clang | coop, nvcc") " | peer | ratio |" \
                    (any_beside ? " beside it |" : "")
                print "|---|---|--:|" (part == "tools" ? "" : "--:|") "---|--:|" (any_beside ? "---|" : "")
            }
            print_case(rows[i], case_name[rows[i], j])
        }
    if (!printed) print "Not measured."
}

END {
    if (part == "summary") print_summary()
    else print_cases()
}
