/* The barrier of a team's threads in one block. Its kind picks the hardware's, the table's or a mailbox's. */
#ifndef COOP__EXCHANGE_BARRIER_H
#define COOP__EXCHANGE_BARRIER_H

#include "../group/team.h"
#include "mailbox.h"
#include "table.h"

typedef struct {
    coop__kind kind;               /* one of those within a block */
    coop__u32 first, count;        /* the block's threads */
    coop__u32 level;               /* of a hardware barrier: 0 for the block's */
    coop__lane_mask lanes;         /* those in the caller's warp */
    coop__scratch memory;          /* the table or the mailboxes */
    coop__u32 thread, max_threads; /* as in the context */
    COOP__BY_ADDRESS
} coop__barrier;

#define COOP__IN_HARDWARE(kind) COOP__IS_KIND(kind, COOP__KIND_BLOCK | COOP__KIND_NAMED_RUN)
#define COOP__IN_MEMORY(kind) COOP__IS_KIND(kind, COOP__KIND_WARP_RUN | COOP__KIND_THREAD_RUN)

/* The barrier of the team's threads in the caller's block, of which `lanes` are in its warp. */
COOP__INLINE coop__barrier coop__barrier_of(const coop__context *c, const coop__team *team, coop__lane_mask lanes)
{
    bool is_block = team->whole_blocks || COOP__SPANS_BLOCKS(team->kind);
    coop__barrier barrier;
    barrier.kind = is_block ? COOP__KIND_BLOCK : team->kind;
    barrier.first = is_block ? 0 : c->thread - (coop__u32)team->rank;
    barrier.count = is_block ? c->threads : (coop__u32)team->count;
    barrier.level = team->level;
    barrier.lanes = lanes;
    barrier.memory = team->kind == COOP__KIND_WARP_RUN ? c->barrier_table : c->warp_mailboxes;
    barrier.thread = c->thread;
    barrier.max_threads = c->max_threads;
    return barrier;
}

/* For threads that have no hardware barrier to meet at: the block's [first, first + count), all of which call. */
COOP__INLINE void coop__prepare_by_probing(coop__context *c, coop__u32 first, coop__u32 count, coop__lane_mask lanes)
{
    coop__set_up_entry_once(c);
    /* The entries are set up before any is used. */
    coop__mailbox_barrier(COOP__OBJECTS_AT(c, warp_mailboxes), c->thread, first, count, lanes, true);
}

/*
 * All of the barrier's threads call before they pass it. A split's constructor has `prepared` it. That of a virtual
 * group may not wait, so one that needs a barrier of its own is prepared here, in each call.
 */
COOP__INLINE void coop__make_ready(coop__context *c, const coop__barrier *barrier, bool prepared)
{
    if (COOP__IN_MEMORY(barrier->kind) && !prepared)
        coop__prepare_by_probing(c, barrier->first, barrier->count, barrier->lanes);
}

/* Takes a barrier's fields one by one, so that the inliner can drop the cases that they rule out. */
COOP_FN void coop__pass_other(coop__kind kind, coop__scratch memory, coop__u32 thread, coop__u32 first, coop__u32 count,
                              coop__u32 level, coop__lane_mask lanes, bool aligned)
{
    if (kind == COOP__KIND_NAMED_RUN) {
        /* Level l has 2^l runs, and their ids follow those of the level before. */
        coop__u32 runs = 1U << level;
        coop__named_barrier(runs - 1 + thread / count, runs - 1, runs, count, aligned);
    } else if (kind == COOP__KIND_WARP_RUN) {
        coop__u64 *entry = coop__table_entry(memory, first, count);
        coop__wait_at_entry(entry, coop__arrive_at_entry(entry, thread - first, count));
    } else if (kind == COOP__KIND_THREAD_RUN) {
        coop__mailbox_barrier((coop__u64 *)coop__scratch_address(memory), thread, first, count, lanes, false);
    } else {
        coop__sync_lanes(lanes);
    }
}

/* Waits for all of the barrier's threads, and orders their memory. If `aligned`, all come from one statement. */
COOP__INLINE void coop__pass(const coop__barrier *barrier, bool aligned)
{
    if (barrier->kind == COOP__KIND_BLOCK)
        coop__block_barrier(aligned);
    else
        COOP__IN_KERNEL(barrier, coop__pass_other)(barrier->kind, barrier->memory, barrier->thread, barrier->first,
                                                   barrier->count, barrier->level, barrier->lanes, aligned);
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
    coop__lane_mask lanes = coop__lanes_of(c, parent).mask;
    if (parent->whole_blocks || parent->kind == COOP__KIND_NAMED_RUN) {
        coop__barrier barrier = coop__barrier_of(c, parent, lanes);
        coop__set_up_entry_once(c);
        coop__pass(&barrier, false); /* the entries and mailboxes are set up before any is used */
        return;
    }
    coop__u32 before = (coop__u32)COOP__MIN(parent->rank, c->thread);
    coop__u32 rest = (coop__u32)COOP__MIN(parent->count - parent->rank, c->threads - c->thread);
    coop__prepare_by_probing(c, c->thread - before, before + rest, lanes);
}

#endif
