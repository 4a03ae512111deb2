# The verdicts on order.cu.
. "$(dirname "$0")/common.sh"
source=$here/order.cu
succeeds "$COOPCC" --check "$source" -o order

# faults CASE KIND TAG [OTHER]: one error, at that line. The program goes on, and its twin is clean.
faults() {
    ends 66 1 0 ./order "$1"
    has "$(line "$3"): error: [$2]" output
    [ $# = 3 ] || grep -q "races with the .* at .*$(line "$4")\$" output || fail "$1 does not name $4: $(cat output)"
    has 'the case ended' output
    lacks 'coop_' output
    is_clean ./order "$1" mended
}

for case in stream_wait stream_query device_wait early_event event_wait event_query event_chain destroyed_stream \
    freeing_waits pageable_copy_waits host_threads default_first default_second per_thread default_between blocking_copy; do
    faults $case data-race consume produce
done
faults copy_and_kernel data-race consume upload
faults pitched_rows data-race fill produce
faults freed_in_stream data-race free produce

for memory in managed variable pinned registered; do faults host_reads_$memory data-race read produce; done
faults host_refills data-race refill staged
faults host_copies data-race copy produce
faults host_function data-race callback produce
faults host_polls data-race announced announce
faults host_reads_device out-of-bounds dereference
faults host_reads_freed out-of-bounds freed
faults unwritten_memory uninitialized consume
faults waits_for_host deadlock await
faults waits_for_later_launch deadlock await

ends 66 1 0 ./order host_reads_variable
has 'byte 12 of `managed_variable` (256 bytes)' output
has 'in kernel produce, on the default stream' output
for tag in read produce; do is_clean env COOP_IGNORE="data-race@$(line $tag)" ./order host_reads_pinned; done
