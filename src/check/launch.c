/*
 * The checker's part in a launch. Shadow memory and clocks last for one launch, and pending.h keeps what
 * another stream's work might race with.
 */
#include "launch.h"

#include "access.h"
#include "agreement.h"
#include "cuda.h"
#include "early.h"
#include "findings.h"
#include "host_access.h"
#include "host_calls.h"
#include "order.h"
#include "origins.h"
#include "peers.h"
#include "region.h"
#include "shadow.h"
#include "trial.h"
#include "warnings.h"

#include <stdlib.h>

/* Thread numbers have 32 bits, but a launch of this many already takes about a minute. Partial warps count as whole. */
static const coop_index max_threads = 1 << 26;

static coop_status begin_launch(cpu_launch *launch)
{
    const char *name = launch->config->kernel->name;
    coop_index most_blocks = max_threads / COOP_WARP_SIZE / launch->block_warps;
    if (launch->blocks > most_blocks)
        return coop__fail(COOP_REFUSED,
                          "kernel %s is too large to check: the limit is %lld threads, or %lld such blocks, and the "
                          "launch has %lld blocks",
                          name, max_threads, most_blocks, launch->blocks);
    traced_launch *trace = calloc(1, sizeof *trace);
    if (!trace) return coop__fail(COOP_NO_MEMORY, "there is no memory to check kernel %s", name);
    for (checked_kind kind = DATA_RACE; kind < CHECKED_KINDS; kind++)
        trace->ignored[kind] = coop__ignores(&launch->reports.filter, coop__checked_kinds[kind], NULL);
    trace->launch = launch;
    if (is_translated(launch)) trace->judge = coop__judge_cuda_race;
    trace->pool.limit = coop__cpu_memory_bytes() / 2;
    trace->clocks.pool = &trace->pool;
    coop_index last_warp = launch->blocks * launch->block_warps - !may_start_early(launch);
    while (last_warp >> trace->clocks.height * FANOUT_BITS) trace->clocks.height++;
    if (may_start_early(launch) && !coop__begin_early(trace, coop__overlap_on(launch->config->stream))) {
        free(trace);
        return coop__fail(COOP_NO_MEMORY, "there is no memory to check kernel %s", name);
    }
    launch->trace = trace;
    return COOP_OK;
}

/* Members that disagree come first, since races and unwritten reads may only follow from that. */
static void report(cpu_launch *launch)
{
    if (launch->trace->trial.is_this_process) coop__end_trial();
    coop__finish_trial(launch);
    if (launch->state == RUNNING) coop__report_disagreements(launch);
    if (launch->trace->early) coop__report_early_races(launch);
    coop__report_findings(launch);
}

static void end_launch(cpu_launch *launch)
{
    traced_launch *trace = launch->trace;
    coop__free_regions(trace, trace->regions);
    coop__free_ledger(trace->ledger);
    coop__pool_destroy(&trace->pool);
    free(trace->origins);
    free(trace->findings);
    free(trace->early);
    coop__free_warnings(trace);
    free(trace);
}

static bool begin_cluster(cpu_launch *launch, cpu_cluster *cluster)
{
    size_t threads = (size_t)launch->cluster_blocks * launch->block_threads;
    traced_cluster *trace = calloc(1, sizeof *trace + threads * sizeof(traced_thread));
    if (!trace) return false;
    cluster->trace = trace;
    trace->first_warp = (uint32_t)cluster->id * launch->cluster_blocks * launch->block_warps;

    traced_thread *thread = trace->threads;
    for (uint32_t b = 0; b < launch->cluster_blocks; b++) {
        cpu_block *block = &cluster->blocks[b];
        block->trace = &trace->blocks[b];
        block->trace->first_warp = trace->first_warp + b * launch->block_warps;
        for (uint32_t t = 0; t < launch->block_threads; t++, thread++) {
            thread->now = (vector_clock){{0}, block->trace->first_warp * COOP_WARP_SIZE + t, BIRTH_EPOCH + 1};
            thread->init_epoch = BIRTH_EPOCH;
            thread->last_epoch = IN_FLIGHT - 1;
            block->threads[t].trace = thread;
        }
    }
    return true;
}

static void drop_thread(clock_store *clocks, traced_thread *thread)
{
    forget(clocks, &thread->now.known);
    forget(clocks, &thread->other_time.known);
    for (int scope = 0; thread->has_fence_clocks && scope < SCOPES; scope++) {
        clear_clock(clocks, &thread->fenced[scope]);
        clear_clock(clocks, &thread->pending[scope]);
    }
}

static void drop_cluster(cpu_launch *launch, cpu_cluster *cluster)
{
    clock_store *clocks = &launch->trace->clocks;
    traced_cluster *trace = cluster->trace;
    for (uint32_t t = 0; t < launch->cluster_blocks * launch->block_threads; t++)
        drop_thread(clocks, &trace->threads[t]);
    for (uint32_t b = 0; b < launch->cluster_blocks; b++) {
        coop__free_regions(launch->trace, trace->blocks[b].regions);
        free(trace->blocks[b].visits);
        if (launch->trace->early) coop__end_early_block(launch->trace, &trace->blocks[b]);
    }
    clear_clock(clocks, &trace->arriving);
    forget(clocks, &trace->arrived);
    free(trace);
    cluster->trace = NULL;
    launch->trace->last_end_moment = launch->trace->moment;
}

static uint32_t epoch_of(const cpu_thread *self) { return self->trace->now.epoch; }

void coop__install_checker(void)
{
    static const cpu_checker checker = {
        .allocated = coop__track_allocation,
        .written = coop__track_write,
        .freed = coop__forget_quiet_ranges,
        .released = coop__untrack_allocation,
        .transfer = coop__track_transfer,
        .stream = coop__track_stream,
        .free_pinned = coop__track_pinned_free,
        .launched = coop__track_launch,
        .begin_launch = begin_launch,
        .report = report,
        .report_warnings = coop__report_warnings,
        .end_launch = end_launch,
        .begin_cluster = begin_cluster,
        .end_block = coop__trace_block_end,
        .drop_cluster = drop_cluster,
        .barrier = coop__trace_barrier,
        .mark_arrival = coop__trace_mark_arrival,
        .rewind_to_arrival = coop__trace_rewind,
        .cluster_arrive = coop__trace_cluster_arrive,
        .cluster_end_phase = coop__trace_cluster_end_phase,
        .cluster_wait = coop__trace_cluster_wait,
        .atomic = coop__trace_atomic,
        .fence = coop__trace_fence,
        .mbarrier = coop__trace_mbarrier,
        .store = coop__trace_store,
        .copy = coop__trace_copy,
        .epoch = epoch_of,
        .await_previous = coop__trace_await,
        .allow_next = coop__trace_allow_next,
        .map = coop__trace_mapping,
        .warn = coop__trace_warning,
    };
    coop__cpu_checker = &checker;
    coop__note_cpu_only(true);
}
