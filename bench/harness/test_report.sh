#!/bin/sh
# test_report.sh KIT: runs the kit's scripts on made-up measurements, and checks how they are paired and judged.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
kit="$work/moved kit"
mkdir -p "$kit/programs"
cp "$1"/run.sh "$1"/targets.tsv "$1"/*.awk "$kit"
: >"$kit/skipped.txt"
printf '#!/bin/sh\necho "# a device"\nexec cat\n' >"$kit/device"
chmod +x "$kit/device"

fail() { echo "$0: $1" >&2; exit 1; }
# Makes a program that prints its standard input, with tabs for bars, and exits with the given status.
program() { { printf '%s\n' "tr '|' '\t' <<END"; cat; echo END; echo "exit $1"; } >"$kit/programs/fake.sh"; }
run() { sh "$kit/run.sh" -o "$work/out.tsv" "$@" >"$work/summary" 2>&1; }
expect_results() { tr '|' '\t' | diff - "$work/out.tsv" || fail "$1"; }
expect_summary() { grep -q "$1" "$work/summary" || fail "the summary lacks '$1': $(cat "$work/summary")"; }

program 0 <<END
warp_max_f32|a|clang|coop|50
warp_max_f32|a|nvcc|coop|100
warp_max_f32|a|any|slow|1000
warp_max_f32|a|any|fast|150
block_sum_throughput|b|clang|coop|100
block_sum_throughput|b|any|CUB default|120
block_sum_throughput|b|any|CUB raking|80
END
run || fail "a good run failed"
expect_results "the fastest peer, or the named one, must be chosen" <<END
warp_max_f32|a, clang|50.00|fast|150.00|3.000
warp_max_f32|a, nvcc|100.00|fast|150.00|1.500
block_sum_throughput|b, clang|100.00|CUB default|120.00|1.200
block_sum_throughput.beside|b, clang|100.00|CUB raking|80.00|0.800
END
expect_summary '^warp_max_f32  *1.500 .* neither '
expect_summary '^block_sum_throughput  *1.200 .* must '
expect_summary '^not measured: warp_sum_f32 '

program 0 <<END
block_sum_throughput|b|clang|coop|60
block_sum_throughput|b|any|CUB default|120
END
run block_sum_throughput || fail "a run of one row failed"
expect_results "a run of one row must replace that row alone" <<END
warp_max_f32|a, clang|50.00|fast|150.00|3.000
warp_max_f32|a, nvcc|100.00|fast|150.00|1.500
block_sum_throughput|b, clang|60.00|CUB default|120.00|2.000
END
expect_summary '^block_sum_throughput  *2.000 .* goal '

! run no_such_row || fail "an unknown row was accepted"
program 77 </dev/null
run || fail "a skipped program failed the run"
program 1 </dev/null
! run || fail "a failed program did not fail the run"
