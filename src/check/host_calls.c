#include "host_calls.h"

#include "early.h"
#include "footprint.h"
#include "host_access.h"
#include "landings.h"

#include "runtime/locks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool coop__track_allocation(device_allocation *allocation)
{
    if (allocation->kind == DEVICE_ONLY) memset(allocation->start, GARBAGE_BYTE, allocation->bytes);
    allocation->trace = calloc(1, sizeof *allocation->trace);
    if (!allocation->trace) return false;
    allocation->trace->written = coop__new_written_map(allocation->start, allocation->bytes);
    if (allocation->trace->written && allocation->kind != DEVICE_ONLY)
        coop__mark_written(allocation->trace->written, 0, allocation->bytes);
    coop__lock(LOCK_CHECKER);
    bool marked = coop__mark_device_pages(allocation, true);
    coop__unlock(LOCK_CHECKER);
    return marked && allocation->trace->written;
}

void coop__track_write(const device_allocation *allocation, size_t offset, size_t bytes)
{
    coop__mark_written(allocation->trace->written, offset, bytes);
}

void coop__untrack_allocation(device_allocation *allocation)
{
    if (!allocation->trace) return;
    coop__lock(LOCK_CHECKER);
    coop__mark_device_pages(allocation, false);
    coop__land(allocation->start, allocation->bytes);
    coop__free_pending(allocation->trace);
    coop__unlock(LOCK_CHECKER);
    free(allocation->trace->written);
    free(allocation->trace);
}

/* A stream gets its queue on first use. The caller holds the lock. */
static work_queue *queue_of(cpu_stream *stream)
{
    if (!stream) return NULL;
    queue_kind kind = stream->is_non_blocking ? NON_BLOCKING_QUEUE : BLOCKING_QUEUE;
    if (!stream->queue) stream->queue = coop__new_queue(stream->number ? kind : DEFAULT_QUEUE);
    return stream->queue;
}

/* This precedes COOP__AT_UNLOAD, which frees the clocks once no queue is left. */
__attribute__((destructor(102))) static void free_default_queue(void)
{
    cpu_stream *stream = coop__cpu_stream(NULL);
    coop__lock(LOCK_CHECKER);
    coop__wait_for_all_queues();
    coop__land(NULL, 0);
    coop__free_queue(stream->queue);
    stream->queue = NULL;
    coop__unlock(LOCK_CHECKER);
}

work_id coop__overlap_on(coop_stream stream)
{
    cpu_stream *own = coop__cpu_stream(stream);
    coop__lock(LOCK_CHECKER);
    work_id start = coop__start_of_overlap(queue_of(own));
    coop__unlock(LOCK_CHECKER);
    return start;
}

/* Takes the lock. True where other work might race with this, and its accesses are therefore wanted. */
static bool begin_work(queued_work *work, cpu_stream *stream, const report_filter *filter)
{
    bool may_race = stream && !coop__ignores(filter, "data-race", NULL);
    work->stream = stream ? stream->number : 0;
    work->callers = may_race && is_named_by_caller(work->kernel) ? coop__callers() : (call_chain){0};
    work->releases = false;
    work->race_count = 0;
    coop__lock(LOCK_CHECKER);
    work->queue = queue_of(stream);
    work->id = coop__enqueue(work->queue);
    return may_race && work->queue;
}

static void end_work(queued_work *work, reporter *reports)
{
    coop__unlock(LOCK_CHECKER);
    coop__forget_quiet_ranges();
    if (work->race_count) {
        flockfile(stderr);
        coop__report_stream_races(work, reports);
        funlockfile(stderr);
    }
    coop__take_host_fault(reports);
}

static void check_download(const cpu_transfer *transfer, reporter *reports)
{
    const device_allocation *source = transfer->from.allocation;
    byte_range hole = coop__find_hole(source->trace->written, (byte_range){transfer->from.offset, transfer->bytes});
    if (!hole.bytes || coop__ignores(&reports->filter, "uninitialized", NULL)) return;
    call_chain callers = coop__callers();
    flockfile(stderr);
    source_place place = coop__locate_caller(&callers);
    if (coop__report_warning(reports, place.name.text, "uninitialized",
                             "this download takes %zu byte%s that nothing has written, from byte %zu of %s", hole.bytes,
                             hole.bytes == 1 ? "" : "s", hole.offset, coop__allocation_name(source, "").text)) {
        coop__note("fix: check that the kernel writes all of its output; else download less, or coop_memset it first");
        if (place.caveat) coop__note("%s", place.caveat);
    }
    funlockfile(stderr);
}

static byte_range row_of(const cpu_transfer *transfer, device_range range, size_t row)
{
    return (byte_range){range.offset + row * range.pitch, transfer->bytes};
}

static void add_rows(queued_work *work, const cpu_transfer *transfer, device_range range, bool writes)
{
    if (!range.allocation) return;
    phrase name = coop__allocation_name(range.allocation, "");
    for (size_t row = 0; row < transfer->rows; row++)
        coop__add_pending_range(work, (named_allocation){range.allocation->trace, name.text},
                                row_of(transfer, range, row), writes);
}

/* What the host may touch always counts as written. */
static void pass_on_written(const cpu_transfer *transfer)
{
    device_range to = transfer->to, from = transfer->from;
    if (!to.allocation || to.allocation->kind != DEVICE_ONLY || transfer->keeps_contents) return;
    for (size_t row = 0; row < transfer->rows; row++) {
        size_t offset = row_of(transfer, to, row).offset;
        if (from.allocation)
            coop__copy_written(to.allocation->trace->written, offset, from.allocation->trace->written,
                               row_of(transfer, from, row));
        else
            coop__mark_written(to.allocation->trace->written, offset, transfer->bytes);
    }
}

static char *start_of(device_range range) { return range.allocation ? range.allocation->start + range.offset : NULL; }

static void land_around(const cpu_transfer *transfer, work_id work)
{
    char *to = start_of(transfer->to), *from = start_of(transfer->from);
    coop__land(to, to ? transfer->bytes : 0);
    coop__land(from, from ? transfer->bytes : 0);
    if (transfer->lands_later) *transfer->lands_later = coop__delay_landing(work, to, from, transfer->bytes);
}

coop_status coop__track_transfer(const cpu_transfer *transfer)
{
    const device_allocation *target = transfer->to.allocation;
    reporter reports = coop__host_reporter(transfer->call);
    pass_on_written(transfer);
    /* CUDA programs commonly download the whole of a buffer that a kernel filled in part. */
    if ((!target || target->kind != DEVICE_ONLY) && transfer->from.allocation && !is_cuda_program())
        check_download(transfer, &reports);
    if (target && target->is_scratch) return COOP_OK;

    queued_work work;
    work.kernel = NULL;
    work.call = transfer->call;
    work.is_awaited = transfer->is_awaited;
    if (begin_work(&work, transfer->stream, &reports.filter)) {
        add_rows(&work, transfer, transfer->from, false);
        add_rows(&work, transfer, transfer->to, true);
    }
    if (work.is_awaited) coop__wait_for_queue(work.queue);
    coop__end_overlap(work.queue, ALL_WORK_SO_FAR);
    land_around(transfer, work.id);
    end_work(&work, &reports);
    return reports.status;
}

/* It conflicts with a copy in flight as a write does. */
coop_status coop__track_pinned_free(const device_allocation *allocation)
{
    reporter reports = {0};
    coop__trace_host_access(allocation->start, allocation->bytes, true, false, allocation->start);
    coop__take_host_fault(&reports);
    return reports.status;
}

static void warn_of_unchecked_kernel(cpu_launch *launch)
{
    const coop__kernel *kernel = launch->config->kernel;
    if (coop__report_warning(&launch->reports, coop__phrase("%s:%d", kernel->file, kernel->line).text, "unchecked",
                             "kernel %s was compiled without --check, so its accesses to memory are not checked",
                             kernel->name))
        coop__note("fix: compile %s again, with coopcc --check", kernel->file);
}

void coop__track_launch(cpu_launch *launch)
{
    if (!launch->config->kernel->checked && !is_translated(launch)) warn_of_unchecked_kernel(launch);
    queued_work work;
    work.kernel = launch->config->kernel;
    work.call = NULL;
    work.is_awaited = false;
    if (begin_work(&work, coop__cpu_stream(launch->config->stream), &launch->reports.filter) && launch->trace)
        coop__add_launch_pending(&work, launch->trace);
    if (!coop__passes_overlap_on(launch)) coop__end_overlap(work.queue, work.id.time - 1);
    end_work(&work, &launch->reports);
}

coop_status coop__track_stream(cpu_stream *stream, stream_action action, cpu_event *event)
{
    coop__lock(LOCK_CHECKER);
    switch (action) {
    case WAIT_FOR_STREAM: coop__wait_for_queue(queue_of(stream)); break;
    case WAIT_TO_FREE:
    case WAIT_FOR_DEVICE: coop__wait_for_all_queues(); break;
    case DESTROY_STREAM: coop__free_queue(stream->queue); break;
    case RECORD_EVENT: coop__mark_queue(queue_of(stream), &event->mark); break;
    case WAIT_FOR_EVENT: coop__wait_for_mark(event->mark); break;
    case FOLLOW_EVENT: coop__follow_mark(queue_of(stream), event->mark); break;
    case DESTROY_EVENT: coop__free_mark(event->mark); break;
    case END_OVERLAP: coop__end_overlap(queue_of(stream), ALL_WORK_SO_FAR); break;
    }
    coop__land(NULL, 0);
    coop__unlock(LOCK_CHECKER);
    reporter reports = {0};
    if (action == WAIT_FOR_STREAM || action == WAIT_FOR_DEVICE || action == WAIT_FOR_EVENT)
        coop__take_host_fault(&reports);
    return reports.status;
}
