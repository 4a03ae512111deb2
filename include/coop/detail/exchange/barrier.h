/* The barrier of a team's threads in one block. Its kind picks the hardware's, the table's or a mailbox's. */
#ifndef COOP__EXCHANGE_BARRIER_H
#define COOP__EXCHANGE_BARRIER_H

#include "../group/team.h"
#include "mailbox.h"
#include "table.h"

typedef struct {
    coop__kind kind;               /* one of those within a block */
    coop__u32 first, count;        /* the block's threads */
    coop__u32 level, id, ids;      /* of a hardware barrier, as in the team */
    coop__lane_mask lanes;         /* those in the caller's warp */
    coop__scratch memory;          /* the table, the edge barriers or the mailboxes */
    coop__u32 thread, max_threads; /* as in the context */
    bool has_edge;
} coop__barrier;

#define COOP__IN_HARDWARE(kind) COOP__IS_KIND(kind, COOP__KIND_BLOCK | COOP__KIND_NAMED_RUN)
#define COOP__IN_MEMORY(kind) COOP__IS_KIND(kind, COOP__KIND_WARP_RUN | COOP__KIND_THREAD_RUN)

/* The barrier of the team's threads in the caller's block, of which `lanes` are in its warp. */
COOP__INLINE void coop__find_barrier(coop__barrier *barrier, const coop__context *c, const coop__team *team,
                                     coop__lane_mask lanes)
{
    bool is_block = team->whole_blocks || COOP__SPANS_BLOCKS(team->kind);
    /* Read first, since a choice between their addresses would keep the context in memory for longer. */
    coop__scratch table = c->barrier_table, edges = c->edge_barriers, mailboxes = c->warp_mailboxes;
    barrier->kind = is_block ? COOP__KIND_BLOCK : team->kind; /* NOLINT(*.EnumCastOutOfRange) */
    barrier->first = is_block ? 0 : c->thread - (coop__u32)team->rank;
    barrier->count = is_block ? c->threads : (coop__u32)team->count;
    barrier->level = team->level;
    barrier->id = team->id;
    barrier->ids = team->ids;
    barrier->lanes = lanes;
    barrier->memory = team->kind == COOP__KIND_WARP_RUN ? table : team->has_edge ? edges : mailboxes;
    barrier->thread = c->thread;
    barrier->max_threads = c->max_threads;
    barrier->has_edge = team->has_edge;
}

/* The barrier of the block's threads [first, first + count), whatever their shared memory holds. */
#define COOP__PROBE(c, first, count, lanes) \
    coop__mailbox_barrier(COOP__OBJECTS_AT(c, warp_mailboxes), (c)->thread, first, count, lanes, true)

/*
 * All of the barrier's threads call before they pass it. A split's constructor has `prepared` it. That of a virtual
 * group may not wait, so one that needs a barrier of its own is prepared here, in each call.
 */
COOP__INLINE void coop__make_ready(coop__context *c, const coop__barrier *barrier, bool prepared)
{
    if (!COOP__IN_MEMORY(barrier->kind) || prepared) return;
    if (barrier->kind == COOP__KIND_WARP_RUN) coop__set_up_run(c, barrier->first, barrier->count);
    COOP__PROBE(c, barrier->first, barrier->count, barrier->lanes); /* the barrier is set up before it is used */
}

/* Takes a barrier's fields one by one, so that the inliner can drop the cases that it rules out. */
COOP_FN void coop__pass_other(coop__kind kind, coop__u32 first, coop__u32 count, coop__u32 id, coop__u32 ids,
                              coop__lane_mask lanes, coop__scratch memory, coop__u32 thread, bool has_edge,
                              bool aligned)
{
    if (kind == COOP__KIND_NAMED_RUN) {
        coop__u32 lowest = ids == 7 ? 3 : 1;
        coop__named_barrier(id, lowest, ids - lowest, count, aligned);
    } else if (kind == COOP__KIND_LANES) {
        coop__sync_lanes(lanes);
    } else if (kind == COOP__KIND_WARP_RUN || has_edge) {
        coop__u64 *entry =
            kind == COOP__KIND_WARP_RUN ? coop__table_entry(memory, first, count) : COOP__EDGE_ENTRY(memory, first);
        coop__wait_at_entry(entry, coop__arrive_at_entry(entry, thread - first, count));
    } else {
        coop__mailbox_barrier((coop__u64 *)coop__scratch_address(memory), thread, first, count, lanes, false);
    }
}

/* Waits for all of the barrier's threads, and orders their memory. If `aligned`, all come from one statement. */
COOP__INLINE void coop__pass(const coop__barrier *barrier, bool aligned)
{
    if (barrier->kind == COOP__KIND_BLOCK) {
        coop__block_barrier(aligned);
    } else {
        COOP__IN_KERNEL(barrier, coop__pass_other)(barrier->kind, barrier->first, barrier->count, barrier->id,
                                                   barrier->ids, barrier->lanes, barrier->memory, barrier->thread,
                                                   barrier->has_edge, aligned);
    }
}

/*
 * Comes before a barrier that is not aligned. Lanes that have waited apart can stay apart through it, and in a kernel
 * with many nested calls, ptxas 13.0's code for sm_90 then let some pass the next one alone. A warp's own barrier first
 * has them leave together.
 */
COOP__INLINE void coop__gather_lanes(const coop__context *c, coop__kind kind)
{
    if (c->splits.parts_lanes && COOP__IN_HARDWARE(kind)) coop__sync_lanes(COOP__ALL_LANES);
}

/* A member of a new split sets up what it owns of that group's barrier. */
COOP__LAZY void coop__set_up(coop__context *c, const coop__team *team)
{
    if (team->kind == COOP__KIND_WARP_RUN)
        coop__set_up_run(c, c->thread - (coop__u32)team->rank, (coop__u32)team->count);
    if (team->kind != COOP__KIND_THREAD_RUN) return;
    if (team->has_edge && team->rank == 0 && !c->splits.edge_set_up)
        coop__set_up_entry(COOP__EDGE_ENTRY(c->edge_barriers, c->thread), (coop__u32)team->count);
    if (!team->has_edge && c->lane == 0 && !c->splits.mailbox_set_up)
        coop__store(COOP__OBJECTS_AT(c, warp_mailboxes) + 2ULL * c->warp, 8, 0, COOP_RELAXED, COOP_BLOCK);
    c->splits.edge_set_up |= team->has_edge;
    c->splits.mailbox_set_up |= !team->has_edge;
}

/*
 * A barrier of the threads that a team of any kind has in the caller's block. It is never an entry of the table, at
 * which a coop_arrive may be waiting for its coop_wait.
 */
COOP__LAZY void coop__meet_in_block(coop__context *c, const coop__team *team)
{
    coop__lane_mask lanes = coop__lanes_of(c, team).mask;
    if (team->whole_blocks || team->level || (team->prepared && team->kind == COOP__KIND_THREAD_RUN)) {
        coop__barrier barrier;
        coop__find_barrier(&barrier, c, team, lanes);
        coop__gather_lanes(c, barrier.kind);
        coop__pass(&barrier, false);
        return;
    }
    coop__u32 before = (coop__u32)COOP__MIN(team->rank, c->thread);
    coop__u32 rest = (coop__u32)COOP__MIN(team->count - team->rank, c->threads - c->thread);
    COOP__PROBE(c, c->thread - before, before + rest, lanes);
}

#endif
