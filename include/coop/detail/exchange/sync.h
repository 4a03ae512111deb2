/* The barrier of a whole team of any kind, in one step or in two. */
#ifndef COOP__EXCHANGE_SYNC_H
#define COOP__EXCHANGE_SYNC_H

#include "leader.h"

COOP__LAZY_INLINE void coop__sync_team(coop__context *c, const coop__team *team, coop__site site, bool aligned)
{
    if (team->kind == COOP__KIND_GRID) {
        coop__sync_grid(c, aligned);
    } else if (team->kind == COOP__KIND_CLUSTER) {
        coop__await_cluster(c);
        coop__cluster_arrive();
        coop__cluster_wait();
    } else if (team->kind == COOP__KIND_BLOCK_RUN) {
        coop__block_run run = coop__block_run_of(c, team, site);
        if (c->cooperative || c->clustered) coop__sync_block_run(c, &run);
    } else if (team->reach > COOP_THREAD) {
        coop__barrier barrier;
        coop__find_barrier(&barrier, c, team, coop__lanes_of(c, team).mask);
        coop__make_ready(c, &barrier, team->prepared);
        if (!aligned) coop__gather_lanes(c, barrier.kind);
        coop__pass(&barrier, aligned);
    }
}

/*
 * Opaque. An arrival is counted at once where that takes no waiting. Any other is deferred: the wait is then a whole
 * barrier.
 */
typedef struct {
    coop__u64 state;
    bool deferred;
#if COOP__CHECKS
    coop__u64 mark;
#endif
} coop_token;

/* The team's bit in split_ready. A block, a named run and the grid set up in their first round, which is deferred. */
#define COOP__READY_BIT(team) ((team)->kind == COOP__KIND_GRID ? 2U << COOP__RUN_LEVELS : 1U << (team)->level)
#define COOP__SETS_UP(team) \
    ((team)->kind == COOP__KIND_GRID || (COOP__IN_HARDWARE((team)->kind) && (team)->count > COOP_WARP_SIZE))
#define COOP__ENTRY_OF(c, team) \
    coop__table_entry((c)->barrier_table, (c)->thread - (coop__u32)(team)->rank, (coop__u32)(team)->count)

/* The block counts its arrivals, and the last one arrives for it. */
COOP__LAZY coop__u64 coop__arrive_for_block(coop__context *c)
{
    coop__u32 *arrivals = COOP__WORDS_AT(c, grid_arrivals);
    /* The round cannot end before this thread has arrived, so the signal still shows how it began. */
    coop__u64 began = c->thread == 0 ? coop__load(COOP__GRID_SIGNAL(c), 4, COOP_RELAXED, COOP_GRID) : 0;
    /* Releases this thread's writes to the block's last arrival, which passes them on. */
    if (coop__update(arrivals, COOP__ATOMIC_ADD, COOP__U32, 1, 0, COOP_ACQ_REL, COOP_BLOCK) == c->threads - 1) {
        coop__store(arrivals, 4, 0, COOP_RELAXED, COOP_BLOCK);
        coop__arrive_grid(c);
    }
    return began;
}

COOP__LAZY coop_token coop__arrive_team(coop__context *c, const coop__team *team)
{
    coop_token token = COOP__ZEROS;
    /* The hardware holds an arrival at a cluster's barrier until the rest of its warp has come. */
    if (team->kind == COOP__KIND_CLUSTER)
        token.deferred = coop__active_lanes(0) != coop__lanes_of(c, team).mask;
    else if (team->kind != COOP__KIND_WARP_RUN)
        token.deferred = !COOP__SETS_UP(team) || !(c->state.split_ready & COOP__READY_BIT(team));

    if (token.deferred) {
        coop__mark_arrival();
    } else if (team->kind == COOP__KIND_CLUSTER) {
        coop__await_cluster(c);
        coop__cluster_arrive();
    } else if (team->kind == COOP__KIND_GRID) {
        token.state = coop__arrive_for_block(c);
        coop__mark_arrival();
    } else {
        token.state = coop__arrive_at_entry(COOP__ENTRY_OF(c, team), (coop__u32)team->rank, (coop__u32)team->count);
    }
    return token;
}

COOP__LAZY void coop__wait_team(coop__context *c, const coop__team *team, coop__site site, coop_token token)
{
    if (token.deferred) {
        coop__rewind_to_arrival(true);
        if (team->kind == COOP__KIND_GRID && c->thread == 0) *COOP__WORDS_AT(c, grid_arrivals) = 0;
        if (team->kind != COOP__KIND_GRID && COOP__SETS_UP(team))
            coop__set_up_run(c, c->thread - (coop__u32)team->rank, (coop__u32)team->count);
        coop__sync_team(c, team, site, false); /* also puts the set-up before the next arrival */
        coop__rewind_to_arrival(false);
        if (COOP__SETS_UP(team)) c->state.split_ready |= COOP__READY_BIT(team);
    } else if (team->kind == COOP__KIND_CLUSTER) {
        coop__cluster_wait();
    } else if (team->kind == COOP__KIND_GRID) {
        coop__rewind_to_arrival(true);
        if (c->thread == 0) coop__await_grid(c, (coop__u32)token.state);
        coop__block_barrier(false); /* all threads learn that the other blocks have arrived */
        coop__rewind_to_arrival(false);
    } else {
        coop__wait_at_entry(COOP__ENTRY_OF(c, team), token.state);
    }
}

#endif
