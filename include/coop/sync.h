/* Barriers, whole or split into an arrival and a wait. They order the members' memory accesses. */
#ifndef COOP__SYNC_H
#define COOP__SYNC_H

#include "detail/exchange/cluster.h"
#include "detail/exchange/errand.h"
#include "detail/exchange/part.h"

/* Waits for all members, which may call from different statements. For a virtual group, that is the whole parent. */
#define coop_sync(g) coop__sync(COOP__AT(g, "coop_sync"), false)
/* The same, where all call from one and the same statement. */
#define coop_sync_aligned(g) coop__sync(COOP__AT(g, "coop_sync_aligned"), true)

/* coop_sync in two steps, with no sync or collective between them. coop_arrive never waits. */
#define coop_arrive(g) coop__arrive(COOP__AT(g, "coop_arrive"))
#define coop_wait(g, token) coop__wait(COOP__AT(g, "coop_wait"), token)

/* Opaque. */
typedef struct {
    coop__u32 state;
} coop_token;

COOP__LAZY void coop__sync_grid(const coop__context *c, bool aligned)
{
    coop__block_barrier(aligned); /* the whole block has arrived before one thread says so */
    if (c->thread == 0) {
        coop__u32 round = coop__arrive_grid(c);
        if (!(round & 1)) coop__await_grid(c, round);
    }
    coop__block_barrier(aligned); /* all threads learn that the other blocks have arrived */
}

COOP__LAZY_INLINE void coop__sync_team(coop__context *c, const coop__team *team, coop__site site, bool aligned)
{
    coop__part part = coop__part_of(c, team, team, false);
    if (team->is_grid) {
        coop__sync_grid(c, aligned);
    } else if (team->is_cluster) {
        coop__await_cluster(c);
        coop__cluster_arrive();
        coop__cluster_wait();
    } else if (part.spans) {
        coop__send_errand(c, team, site, COOP__NO_FOLD, 0, 0, false, 0);
    } else if (part.waits) {
        coop__part_barrier(&part, aligned, false);
    } else if (team->reach > COOP_THREAD) {
        coop__sync_lanes(part.lanes.mask);
    }
}

COOP__LAZY_INLINE void coop__sync(coop_group g, bool aligned)
{
    coop__announce(g.context, &g.waiters, g.site, aligned, 0);
    coop__sync_team(g.context, &g.waiters, g.site, aligned);
}

/*
 * A cluster's barrier splits by itself. A block or a named run has a barrier object, and the grid has a counter in
 * each block, whose last arrival arrives for the block. Setting those up takes a barrier, so their first round is a
 * plain sync at the wait, as is every round of any other group.
 */
typedef enum { COOP__SPLIT_NOT, COOP__SPLIT_BLOCK, COOP__SPLIT_CLUSTER, COOP__SPLIT_GRID } coop__split_kind;

#define COOP__GRID_BIT 32 /* in split_ready; the bits below are COOP__PHASE_BIT's */

COOP__LAZY coop__split_kind coop__split_kind_of(const coop_group *g, const coop__part *part)
{
    if (g->waiters.is_cluster) return COOP__SPLIT_CLUSTER;
    if (g->waiters.is_grid) return COOP__SPLIT_GRID;
    if (part->spans) return COOP__SPLIT_NOT;
    return COOP__HAS_MBARRIER && (part->has_block_barrier || part->run) ? COOP__SPLIT_BLOCK : COOP__SPLIT_NOT;
}

COOP__LAZY coop__u64 *coop__split_barrier(const coop__part *part)
{
    return (coop__u64 *)coop__scratch_address(part->context->split_barriers) + part->barrier;
}

COOP__LAZY coop_token coop__arrive_at_grid(coop__context *c)
{
    coop__u32 *arrivals = (coop__u32 *)coop__scratch_address(c->grid_arrivals);
    /* The round cannot end before this thread has arrived, so the signal still shows how it began. */
    coop_token token = {c->thread == 0 ? (coop__u32)coop__load(coop__grid_signal(c), 4, COOP_RELAXED, COOP_GRID) : 0};
    /* Releases this thread's writes to the block's last arrival, which passes them on. */
    if (coop__update(arrivals, COOP__ATOMIC_ADD, COOP__U32, 1, 0, COOP_ACQ_REL, COOP_BLOCK) == c->threads - 1) {
        coop__store(arrivals, 4, 0, COOP_RELAXED, COOP_BLOCK);
        coop__arrive_grid(c);
    }
    return token;
}

COOP__LAZY coop_token coop__arrive(coop_group g)
{
    coop__context *c = g.context;
    coop__part part = coop__part_of(c, &g.waiters, &g.waiters, false);
    coop__split_kind kind = coop__split_kind_of(&g, &part);
    coop_token token = {0};
    coop__announce(c, &g.waiters, g.site, false, 0);
    if (kind == COOP__SPLIT_CLUSTER) {
        coop__await_cluster(c);
        coop__cluster_arrive();
    } else if (kind == COOP__SPLIT_GRID && c->split_ready & COOP__GRID_BIT) {
        token = coop__arrive_at_grid(c);
        coop__mark_arrival();
    } else if (kind == COOP__SPLIT_BLOCK && c->split_ready & COOP__PHASE_BIT(&part)) {
        coop__mbarrier_arrive(coop__split_barrier(&part));
    } else {
        coop__mark_arrival();
    }
    return token;
}

COOP__LAZY void coop__wait(coop_group g, coop_token token)
{
    coop__context *c = g.context;
    coop__part part = coop__part_of(c, &g.waiters, &g.waiters, false);
    coop__split_kind kind = coop__split_kind_of(&g, &part);
    coop__u32 bit = kind == COOP__SPLIT_GRID ? COOP__GRID_BIT : kind == COOP__SPLIT_BLOCK ? COOP__PHASE_BIT(&part) : 0;
    coop__visit(g.site);
    if (kind == COOP__SPLIT_CLUSTER) {
        coop__cluster_wait();
    } else if (!(c->split_ready & bit)) {
        coop__rewind_to_arrival(true);
        if (kind == COOP__SPLIT_BLOCK && part.rank == 0) coop__mbarrier_init(coop__split_barrier(&part), part.count);
        if (kind == COOP__SPLIT_GRID && part.rank == 0) *(coop__u32 *)coop__scratch_address(c->grid_arrivals) = 0;
        coop__sync_team(c, &g.waiters, g.site, false); /* also puts the set-up before the next arrival */
        coop__rewind_to_arrival(false);
        c->split_ready |= bit;
    } else if (kind == COOP__SPLIT_GRID) {
        coop__rewind_to_arrival(true);
        if (c->thread == 0) coop__await_grid(c, token.state);
        coop__block_barrier(false); /* all threads learn that the other blocks have arrived */
        coop__rewind_to_arrival(false);
    } else {
        coop__mbarrier_wait(coop__split_barrier(&part), (c->split_phases & bit) != 0, COOP_BLOCK);
        c->split_phases ^= bit;
    }
}

#endif
