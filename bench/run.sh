#!/bin/sh
# Runs the benchmarks that were built into this script's folder, wherever that folder has been moved to.
#
#     run.sh [-o FILE] [ROW or TABLE]...
#
# Writes FILE, by default ./bench.tsv, and every program's own measurements to FILE.log. Where rows or tables are named
# (targets.tsv lists them), only those run, and FILE keeps the lines that it had for other rows. Fails if a result was
# wrong or a program failed, but not for being slow. Each program gets BENCH_TIMEOUT seconds, 300 by default.
set -eu
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
targets=$here/targets.tsv

output=bench.tsv
if [ "${1-}" = -o ]; then
    output=${2?"-o needs a file"}
    shift 2
fi

# Prints the rows that a row's or a table's name stands for, and all of them for the empty name.
rows_named() {
    awk -F '\t' -v name="$1" '!/^#/ && (name == "" || name == $1 || name == $2) { printf "%s ", $2 }' "$targets"
}

rows=
for name in "${@:-}"; do
    found=$(rows_named "$name")
    [ -n "$found" ] || { echo "$0: no row or table is called '$name': see $targets" >&2; exit 2; }
    rows=$rows$found
done

# shellcheck disable=SC2086 # the rows are separate words
start() {
    case $1 in
    *.py) command -v python3 >/dev/null || { echo "${1##*/}: skipped: there is no python3" >&2; return 77; }
        set -- python3 "$1" ;;
    *.sh) set -- sh "$1" ;;
    esac
    if command -v timeout >/dev/null; then set -- timeout "${BENCH_TIMEOUT:-300}" "$@"; fi
    "$@" $rows </dev/null
}

measure() {
    for program in "$here"/programs/*; do
        [ -f "$program" ] || continue
        began=$(date +%s) status=0
        start "$program" || status=$?
        case $status in
        0 | 77) echo "# ${program##*/} took $(($(date +%s) - began)) s" ;;
        *) echo "# failed: ${program##*/}, with status $status" ;;
        esac
    done
}

other_rows=
if [ $# -gt 0 ] && [ -f "$output" ]; then
    other_rows=$(awk -v rows=" $rows" '{ row = $1; sub(/\.beside$/, "", row) } !index(rows, " " row " ")' <"$output")
fi

cat "$here/skipped.txt" >&2
measure | "$here/device" >"$output.log"
{
    [ -z "$other_rows" ] || printf '%s\n' "$other_rows"
    awk -f "$here/pair.awk" "$targets" - <"$output.log"
} >"$output"

sed -n '1s/^# //p' <"$output.log"
awk -v wanted="$rows" -f "$here/worst.awk" -f "$here/summary.awk" "$targets" - <"$output"
! grep '^# failed' <"$output.log" >&2
