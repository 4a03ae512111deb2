#include "early.h"

#include "pending.h"
#include "region.h"

#include "runtime/locks.h"

#include <stdlib.h>

typedef struct early_launch {
    work_id start;
    uint32_t await_warp;
    knowledge awaited;    /* knows that warp alone */
    bool holds_next_back; /* some block awaited before it let the next kernel start */
    const region *named;  /* the last that was touched */
    phrase name;
    queued_work work;
} early_launch;

bool coop__begin_early(traced_launch *trace, work_id start)
{
    const cpu_launch *launch = trace->launch;
    early_launch *early = trace->early = calloc(1, sizeof *early);
    if (!early) return false;
    early->start = start;
    early->await_warp = (uint32_t)launch->blocks * launch->block_warps;
    early->work.kernel = launch->config->kernel;
    early->work.stream = coop__cpu_stream(launch->config->stream)->number;
    return true;
}

static bool has_awaited(const cpu_thread *self)
{
    const traced_launch *trace = trace_of(self);
    return known_epochs(&trace->clocks, self->trace->now.known.promised, trace->early->await_warp);
}

static void learn_of_await(cpu_thread *self)
{
    static const uint32_t epochs[COOP_WARP_SIZE] = {1};
    traced_launch *trace = trace_of(self);
    early_launch *early = trace->early;
    if (!early->awaited.promised) coop__learn_epochs(&trace->clocks, &early->awaited, early->await_warp, epochs, true);
    coop__learn(&trace->clocks, &self->trace->now.known, early->awaited, true);
}

void coop__trace_await(cpu_thread *self)
{
    if (!trace_of(self)->early) return;
    self->block->trace->has_awaited = true;
    learn_of_await(self);
}

void coop__trace_allow_next(cpu_thread *self)
{
    if (trace_of(self)->early && !has_awaited(self)) self->block->trace->allows_next_first = true;
}

void coop__check_early_access(const probe *p, size_t bytes)
{
    const region *memory = p->region;
    if (!memory->allocation || p->trace->ignored[DATA_RACE] || has_awaited(p->self)) return;
    early_launch *early = p->trace->early;
    if (early->named != memory) early->name = coop__region_name(p->trace, early->named = memory);
    early_access access = {.origin = p->trace->origins[p->access.origin].origin,
                           .range = {p->offset, bytes},
                           .writes = p->access.writes,
                           .atomic = p->access.atomic && p->access.scope == GRID_SCOPE};
    coop__lock(LOCK_CHECKER);
    bool acquires = coop__check_overlap(&early->work, early->start,
                                        (named_allocation){memory->allocation, early->name.text}, access);
    coop__unlock(LOCK_CHECKER);
    if (acquires) learn_of_await(p->self);
}

void coop__end_early_block(traced_launch *trace, const traced_block *block)
{
    trace->early->holds_next_back |= block->has_awaited && !block->allows_next_first;
}

void coop__report_early_races(cpu_launch *launch)
{
    coop__report_stream_races(&launch->trace->early->work, &launch->reports);
}

bool coop__passes_overlap_on(const cpu_launch *launch)
{
    return launch->trace && launch->trace->early && !launch->trace->early->holds_next_back;
}
