/* The barrier of a team's threads in one block. Its kind picks the hardware's, the table's or a mailbox's. */
#ifndef COOP__EXCHANGE_BARRIER_H
#define COOP__EXCHANGE_BARRIER_H

#include "../group/team.h"
#include "mailbox.h"
#include "table.h"

typedef struct {
    coop__kind kind;        /* one of those within a block */
    coop__u32 first, count; /* the block's threads */
    coop__u32 level;        /* of a hardware barrier: 0 for the block's */
    coop__lane_mask lanes;  /* those in the caller's warp */
    COOP__BY_ADDRESS
} coop__barrier;

#define COOP__IN_HARDWARE(kind) COOP__IS_KIND(kind, COOP__KIND_BLOCK | COOP__KIND_NAMED_RUN)
#define COOP__IN_MEMORY(kind) COOP__IS_KIND(kind, COOP__KIND_WARP_RUN | COOP__KIND_THREAD_RUN)

/* For threads that have no hardware barrier to meet at. All of the team's in this block call. */
COOP__LAZY void coop__prepare_by_probing(coop__context *c, const coop__team *team)
{
    coop_index rest = team->count - team->rank;
    coop__u32 before = (coop__u32)COOP__MIN(team->rank, c->thread);
    coop__set_up_entry(c);
    coop__mailbox_barrier(COOP__OBJECTS_AT(c, warp_mailboxes), c->thread, c->thread - before,
                          before + (coop__u32)COOP__MIN(rest, c->threads - c->thread), coop__lanes_of(c, team).mask,
                          true); /* the entries are set up before any is used */
}

/*
 * All of the team's threads call. A split's constructor has prepared it. That of a virtual group may not wait, so one
 * that needs a barrier of its own is prepared here, in each call.
 */
COOP__INLINE coop__barrier coop__barrier_of(coop__context *c, const coop__team *team)
{
    bool is_block = team->whole_blocks || COOP__SPANS_BLOCKS(team->kind);
    coop__barrier barrier;
    barrier.kind = is_block ? COOP__KIND_BLOCK : team->kind;
    barrier.first = is_block ? 0 : c->thread - (coop__u32)team->rank;
    barrier.count = is_block ? c->threads : (coop__u32)team->count;
    barrier.level = team->level;
    barrier.lanes = coop__lanes_of(c, team).mask;
    if (COOP__IN_MEMORY(barrier.kind) && !team->prepared) coop__prepare_by_probing(c, team);
    return barrier;
}

COOP_FN void coop__pass_other(const coop__context *c, const coop__barrier *barrier, bool aligned)
{
    if (barrier->kind == COOP__KIND_NAMED_RUN) {
        /* Level l has 2^l runs, and their ids follow those of the level before. */
        coop__u32 runs = 1U << barrier->level;
        coop__named_barrier(runs - 1 + c->thread / barrier->count, runs - 1, runs, barrier->count, aligned);
    } else if (barrier->kind == COOP__KIND_WARP_RUN) {
        coop__u64 *entry = coop__table_entry(c, barrier->first, barrier->count);
        coop__wait_at_entry(entry, coop__arrive_at_entry(entry, c->thread - barrier->first, barrier->count));
    } else if (barrier->kind == COOP__KIND_THREAD_RUN) {
        coop__mailbox_barrier(COOP__OBJECTS_AT(c, warp_mailboxes), c->thread, barrier->first, barrier->count,
                              barrier->lanes, false);
    } else {
        coop__sync_lanes(barrier->lanes);
    }
}

/* Waits for all of the barrier's threads, and orders their memory. `aligned` promises that all come from one statement.
 */
COOP__INLINE void coop__pass(const coop__context *c, const coop__barrier *barrier, bool aligned)
{
    if (barrier->kind == COOP__KIND_BLOCK)
        coop__block_barrier(aligned);
    else
        coop__pass_other(c, barrier, aligned);
}

/*
 * Sets up the barriers in shared memory for the teams that are cut from this one, all of which calls. Lane 0 of a warp
 * has a mailbox, and each other lane an entry of the table.
 */
COOP__LAZY void coop__prepare(coop__context *c, const coop__team *parent)
{
    if (!c->state.mailbox_set_up && c->lane == 0)
        coop__store(COOP__OBJECTS_AT(c, warp_mailboxes) + 2ULL * c->warp, 8, 0, COOP_RELAXED, COOP_BLOCK);
    c->state.mailbox_set_up = true;
    if (!parent->whole_blocks && parent->kind != COOP__KIND_NAMED_RUN) {
        coop__prepare_by_probing(c, parent);
        return;
    }
    coop__barrier barrier = coop__barrier_of(c, parent);
    coop__set_up_entry(c);
    coop__pass(c, &barrier, false); /* the entries and mailboxes are set up before any is used */
}

#endif
