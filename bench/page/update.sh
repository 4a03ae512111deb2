#!/bin/sh
# Rewrites the tables of docs/performance.md and draws docs/performance.svg, from a run of the benchmarks.
#
#     bench/page/update.sh [FILE]        FILE is build/bench.tsv by default
set -eu
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
docs=$here/../../docs
results=${1:-$here/../../build/bench.tsv}
[ -s "$results" ] || { echo "$0: $results holds no results: run make bench first" >&2; exit 1; }

generate() {
    awk -v part="${2-}" -f "$here/../harness/worst.awk" -f "$here/$1" "$here/../targets.tsv" - <"$results"
}

# Whatever stands between "<!-- generated: PART -->" and "<!-- end -->" is replaced.
refreshed_page() {
    is_generated=false
    while IFS= read -r line; do
        [ "$line" != '<!-- end -->' ] || is_generated=false
        "$is_generated" || printf '%s\n' "$line"
        case $line in '<!-- generated: '*' -->')
            part=${line#*: } is_generated=true
            generate tables.awk "${part% -->}"
            ;;
        esac
    done <"$docs/performance.md"
}

page=$(refreshed_page)
chart=$(generate chart.awk)
printf '%s\n' "$page" >"$docs/performance.md"
printf '%s\n' "$chart" >"$docs/performance.svg"
