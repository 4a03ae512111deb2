# Draws every judged case as a dot on a logarithmic axis of ratios, one row a line. Follows worst.awk.
BEGIN { LEFT = 180; RIGHT = 740; TOP = 62; LINE = 20; LOWEST = 0.25; HIGHEST = 128 }

!is_beside { dot[row, ++dots[row]] = $6 + 0 }

function x_of(ratio) {
    ratio = ratio < LOWEST ? LOWEST : ratio > HIGHEST ? HIGHEST : ratio
    return LEFT + (RIGHT - LEFT) * log(ratio / LOWEST) / log(HIGHEST / LOWEST)
}

function text(x, y, anchor, words) { printf "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>\n", x, y, anchor, words }

function line(x1, y1, x2, y2, color) {
    printf "<line x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f' stroke='%s'/>\n", x1, y1, x2, y2, color
}

function draw_row(row, y,    i) {
    line(LEFT, y, RIGHT, y, "#eee")
    text(LEFT - 10, y + 4, "end", row (worst_peer[row] == "copy" ? " (copy)" : ""))
    text(RIGHT + 50, y + 4, "end", sprintf("%.2f", worst[row]))
    for (i = 1; i <= dots[row]; i++)
        printf "<circle cx='%.1f' cy='%d' r='4' fill='%s' fill-opacity='0.55'/>\n", x_of(dot[row, i]), y,
            dot[row, i] < must[row] + 0 ? "#d55e00" : "#0072b2"
    if (must[row] != "-") line(x_of(must[row] + 0), y - 8, x_of(must[row] + 0), y + 8, "#000")
}

END {
    for (i = 1; i <= row_count; i++) measured += rows[i] in worst
    bottom = TOP + measured * LINE
    printf "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 800 %d' font-family='sans-serif' font-size='12'>\n",
        bottom + 10
    print "<rect width='100%' height='100%' fill='#fff'/>"
    text(400, 20, "middle", "The peer's time over coop's: right of 1, coop is faster. A dot is a case; a tick is the row's must.")
    text(RIGHT + 50, TOP - 16, "end", "worst")
    for (tick = LOWEST; tick <= HIGHEST; tick *= 2) {
        line(x_of(tick), TOP - 10, x_of(tick), bottom, tick == 1 ? "#888" : "#e4e4e4")
        text(x_of(tick), TOP - 16, "middle", tick)
    }
    for (i = 1; i <= row_count; i++)
        if (rows[i] in worst) draw_row(rows[i], TOP + LINE * drawn++)
    print "</svg>"
}
