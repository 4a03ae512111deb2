# Prints each row's worst ratio beside its targets. Follows worst.awk; `wanted` lists the rows of this run.
END {
    printf "%-21s %7s %5s %5s  %-10s  %s\n", "row", "worst", "must", "goal", "reaches", "worst case"
    for (i = 1; i <= row_count; i++) {
        row = rows[i]
        if (!index(" " wanted " ", " " row " ")) continue
        if (row in worst)
            printf "%-21s %7.3f %5s %5s  %-10s  %s; against %s\n", row, worst[row], must[row], goal[row], verdict(row),
                worst_case[row], worst_peer[row]
        else
            missing = missing " " row
    }
    if (missing) print "not measured:" missing
}
