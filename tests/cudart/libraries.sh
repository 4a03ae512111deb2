# NVIDIA's libraries run right, with no report, under several schedules. nvcc takes long over them, so only thrust.cu is
# built, unless TEST_LIBRARIES is a pattern for others in libraries/, such as "*".
. "$(dirname "$0")/common.sh"

for source in "$here"/libraries/${TEST_LIBRARIES:-thrust}.cu; do
    succeeds "$COOPCC" --check -w "$source" -o program
    for case in $(sed -n 's/^\(KERNEL_\)\?CASE(\(.*\))$/\2/p' "$source"); do
        is_clean ./program "$case" mended
        has 'the case ended' output
        for seed in 1 2 3; do is_clean env COOP_SEED=$seed ./program "$case" mended; done
    done
    [ "$(basename "$source")" = thrust.cu ] || continue
    refuses 'error: [out-of-bounds]' ./program faulty_range
    grep -q "for the call at .*$(line 'too long')\$" output || fail "the call is not named: $(cat output)"
done
