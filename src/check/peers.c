#include "peers.h"

#include "findings.h"
#include "releases.h"

/* A thread's last access of one sort. Whatever follows it follows the earlier ones too. */
typedef struct visit {
    probe probe;
    uint64_t moment;
} visit;

enum { PLAIN_VISIT, ATOMIC_WRITE_VISIT, SORTS_OF_VISIT };

static size_t visit_count(const cpu_launch *launch)
{
    return (size_t)launch->cluster_blocks * launch->block_threads * SORTS_OF_VISIT;
}

static bool knows_of_start(const probe *p, const cpu_block *owner)
{
    traced_thread *thread = p->self->trace;
    for (uint32_t w = 0; w < p->trace->launch->block_warps && !(thread->started_peers >> owner->rank & 1); w++)
        if (known_epochs(&p->trace->clocks, thread->now.known.real, owner->trace->first_warp + w))
            thread->started_peers |= 1U << owner->rank;
    return thread->started_peers >> owner->rank & 1;
}

void coop__trace_visit(const probe *p)
{
    const cpu_launch *launch = p->trace->launch;
    const cpu_block *owner = p->region->owner;
    if (!knows_of_start(p, owner)) coop__found_dead_block(p, false);
    if (!owner->live_threads) {
        coop__found_dead_block(p, true);
        return;
    }
    if (!owner->trace->visits) owner->trace->visits = coop__zeroed(visit_count(launch), sizeof(visit));
    size_t visitor = (size_t)p->self->block->rank * launch->block_threads + p->self->id;
    int sort = p->access.atomic && p->access.writes ? ATOMIC_WRITE_VISIT : PLAIN_VISIT;
    owner->trace->visits[visitor * SORTS_OF_VISIT + (size_t)sort] = (visit){*p, p->trace->moment};
}

/* An atomic write that the owner has seen found it alive, even if it ordered nothing else. */
static bool came_in_time(const visit *v, const clock_node *at_end)
{
    const probe *p = &v->probe;
    const uint32_t *epochs = known_epochs(&p->trace->clocks, at_end, p->access.warp);
    if (epochs && epochs[lane_of(p->self)] >= p->access.epoch) return true;
    return p->access.atomic && p->access.writes && coop__owner_looked_since(p->region, p->offset, v->moment);
}

void coop__trace_block_end(cpu_thread *last)
{
    const cpu_launch *launch = launch_of(last);
    const cpu_block *block = last->block;
    const visit *visits = block->trace->visits;
    if (!visits) return;
    clock_store *clocks = &launch->trace->clocks;
    knowledge at_end = {0};
    for (uint32_t t = 0; t < launch->block_threads; t++)
        coop__learn(clocks, &at_end, block->threads[t].trace->now.known, false);
    for (const visit *v = visits; v < visits + visit_count(launch); v++)
        if (v->moment && !came_in_time(v, at_end.real)) coop__found_dead_block(&v->probe, true);
    forget(clocks, &at_end);
}
