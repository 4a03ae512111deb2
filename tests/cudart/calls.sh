# The verdicts on calls.cu, and the variables that steer a run.
. "$(dirname "$0")/common.sh"
source=$here/calls.cu
succeeds "$COOPCC" --check "$source" -lcublas -o calls

for case in devices memory symbols pitched_copies events clusters; do is_clean ./calls $case; done
is_clean env COOP_MULTIPROCESSORS=7 ./calls devices

is_clean ./calls occupancy mended
ends 66 1 0 ./calls occupancy
has "$(line meet): error: [deadlock]" output

ends 0 0 10 ./calls mistakes
has "$(line 'too many threads'): warning: [failed-call]" output
has 'fails with cudaErrorInvalidConfiguration: store gets blocks of 1025 x 1 x 1 threads' output
has "$(line 'too long'): warning: [failed-call] cudaMemcpy fails with cudaErrorInvalidValue: the destination, 17" output
ends 66 10 0 env COOP_STRICT=1 ./calls mistakes
is_clean env COOP_IGNORE=failed-call ./calls mistakes

ends 66 1 0 ./calls fault_sticks
has "$(line store): error: [out-of-bounds]" output
has 'the case ended' output

is_clean ./calls missing_calls mended
ends 66 2 0 ./calls missing_calls
has "$(line graph): error: [unsupported] coop cannot run cudaGraphCreate" output
has "$(line cublas): error: [unsupported] coop cannot run cublasSscal_v2" output

ends 66 4 0 ./calls races
has 'in kernel demo::collide<1>,' output
ends 66 10 0 ./calls races many
ends 3 4 0 env THEN_EXIT=1 ./calls races
ends 66 2 0 env COOP_LAUNCHES=1 ./calls races
ends 66 3 0 env COOP_KERNELS='demo::collide<1>' ./calls races
ends 66 1 0 env COOP_KERNELS='*<[23]>' ./calls races
is_clean env COOP_KERNELS=collide ./calls races
has 'matches no kernel' output
is_clean env COOP_KERNELS=copy_word ./calls unchecked_store mended
ends 66 1 0 env COOP_KERNELS=copy_word ./calls unchecked_store
ends 66 1 0 ./calls forks

refuses 'COOP_LAUNCHES is "few"' env COOP_LAUNCHES=few ./calls devices
refuses 'COOP_REPORT names no/such.sarif' env COOP_REPORT=no/such.sarif ./calls devices
refuses 'could not be written in full' env COOP_REPORT=/dev/full ./calls devices
refuses '[unsupported] the C compiler' env COOP_CC=false ./calls races

# CMake reads JSON. `logged FILE PATH...` prints a member of the log's run.
cat >member.cmake <<'END'
file(READ ${FILE} log)
string(JSON member GET "${log}" ${PATH})
message("${member}")
END
logged() {
    wanted=$1 file=$2
    shift 2
    prints "$wanted" "$CMAKE" -DFILE="$file" -DPATH="$(echo "$@" | tr ' ' ';')" -P member.cmake
}

is_clean env COOP_REPORT='clean-%p.sarif' ./calls devices
logged 2.1.0 clean-[0-9]*.sarif version
logged '[]' clean-[0-9]*.sarif runs 0 results
refuses '[data-race]' env COOP_REPORT=races.sarif THEN_ABORT=1 ./calls races
logged data-race races.sarif runs 0 results 3 ruleId
logged 'in kernel demo::collide<2>' races.sarif runs 0 results 3 message text
for places in locations relatedLocations; do
    logged "$(line collide | cut -d: -f2)" races.sarif runs 0 results 0 $places 0 physicalLocation region startLine
    logged /calls.cu races.sarif runs 0 results 0 $places 0 physicalLocation artifactLocation uri
done
COOP_REPORT=/dev/fd/3 ./calls mistakes 3>&1 >output 2>&1 | cat >piped.sarif
logged warning piped.sarif runs 0 results 9 level
