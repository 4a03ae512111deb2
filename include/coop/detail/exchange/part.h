/*
 * The part of a group that lies in the caller's block: its pieces, one in each warp, its barrier, and the slots in
 * shared memory through which the pieces exchange values.
 */
#ifndef COOP__EXCHANGE_PART_H
#define COOP__EXCHANGE_PART_H

#include "../group/group.h"
#include "barrier.h"

typedef struct {
    coop__context *context;
    coop__lanes lanes;
    coop__barrier barrier;
    coop__u32 count, rank, most; /* in threads */
    coop__u32 pieces, piece;     /* in warps */
    coop__u32 lead;              /* the first member's lane */
    bool is_alone;               /* no sibling shares the barrier */
    bool whole_warps, starts_warps;
    bool fixed; /* the count is a constant */
} coop__part;

/* Whether the part meets other warps. This is the same for all who share its barrier. */
#define COOP__WAITS(part) ((part)->barrier.kind != COOP__KIND_LANES)

/*
 * Fills in a part that has its lanes. The members pass their own barrier, unless they `share` that of `company`, a team
 * of whole warps that all calls. Each copy of a struct here would lengthen compile_twenty.
 */
COOP__INLINE void coop__complete_part(coop__part *part, coop__context *c, const coop__team *members,
                                      const coop__team *company, bool shares)
{
    bool is_block = members->whole_blocks || COOP__SPANS_BLOCKS(members->kind);
    part->context = c;
    coop__find_barrier(&part->barrier, c, members, part->lanes.mask);
    if (shares) coop__find_barrier(&part->barrier, c, company, COOP__ALL_LANES);
    coop__make_ready(c, &part->barrier, shares || members->prepared);
    part->count = is_block ? c->threads : (coop__u32)members->count;
    part->rank = is_block ? c->thread : (coop__u32)members->rank;
    part->most = members->most;
    part->starts_warps = is_block || members->starts % COOP_WARP_SIZE == 0;
    part->whole_warps = members->whole_warps;
    part->lead = part->starts_warps ? 0 : (c->thread - part->rank) % COOP_WARP_SIZE;
    part->pieces = COOP__WARPS(part->lead + part->count);
    part->piece = (part->lead + part->rank) / COOP_WARP_SIZE;
    part->is_alone = is_block || !shares;
    part->fixed = is_block && c->fixed_threads > 0;
}

/* The members pass the barrier of `company`: themselves, or their block, all of which makes the call. */
COOP__LAZY_INLINE coop__part coop__part_of(coop__context *c, const coop__team *members, const coop__team *company)
{
    coop__part part;
    part.lanes = coop__lanes_of(c, members);
    coop__complete_part(&part, c, members, company, members != company);
    return part;
}

/* The part that a collective on g works on. A virtual group uses its parent's barrier where that is a quick one. */
COOP__INLINE coop__part coop__part_of_group(const coop_group *g)
{
    bool shares =
        g->with_waiters && g->members.reach > COOP_WARP
        && (g->waiters.whole_blocks || COOP__IS_KIND(g->waiters.kind, COOP__KIND_NAMED_RUN | COOP__KIND_WARP_RUN));
    coop__part part;
    part.lanes = coop__lanes_of_group(g);
    coop__complete_part(&part, g->context, &g->members, &g->waiters, shares);
    part.fixed = part.fixed || (!g->members.whole_blocks && g->fixed_units > 0);
    if (g->in_runs) {
        part.piece = g->run.piece;
        part.pieces = g->run.pieces;
    }
    return part;
}

#define coop__pass_part(part) coop__pass(&(part)->barrier, true)

/* The area of the part's first warp. The others follow it. */
#define COOP__FIRST_AREA(part)                   \
    (COOP__WORDS_AT((part)->context, warp_areas) \
     + (coop__u32)(((part)->context->warp - (part)->piece) * COOP__AREA_WORDS))

/*
 * An exchange: coop__exchange, read any slots, coop__close_slots.
 *
 * A hardware barrier has two sets of slots, used in turn: nobody can be two barriers ahead of a reader, so closing
 * costs nothing. Other exchanges use the warps' areas. The lower half of one belongs to lane 0 and the upper to
 * lane 31. Each piece holds one of those two, and a second barrier keeps that lane until all have read. Parts that may
 * begin within a warp halve a hardware barrier's slots in the same way.
 */
#define COOP__IS_BUFFERED(part, words) \
    ((words) <= COOP__SLOT_WORDS / ((part)->starts_warps ? 1U : 2U) && COOP__IN_HARDWARE((part)->barrier.kind))

/* Whether the caller's piece has a slot. A virtual group within one warp may only be keeping its siblings company. */
#define COOP__HAS_SLOT(part) ((part)->starts_warps || (part)->pieces > 1)

/* The part's slots in the set whose turn it is, `stride` words apart. */
COOP_FN coop__u32 *coop__take_turn(const coop__part *part, coop__u32 stride)
{
    coop__context *c = part->context;
    coop__u32 level = part->barrier.level, set = c->state.slot_phases >> level & 1;
    coop__scratch of_block = c->block_slots, of_runs = c->run_slots;
    coop__u32 *all = (coop__u32 *)coop__scratch_address(level == 0 ? of_block : of_runs);
    coop__u32 start = part->barrier.first / COOP_WARP_SIZE,
              earlier = part->is_alone ? 0 : c->warp - part->piece - start;
    if (level > 0) set += 2 * (level - 1);
    c->state.slot_phases ^= 1U << level;
    return all + (coop__u32)((set * COOP__WARPS(c->max_threads) + start) * COOP__SLOT_WORDS + earlier * stride);
}

/* Writes the caller's piece's slot, if `writes`, and waits until all are written. */
COOP_FN coop__slots coop__exchange(const coop__part *part, const coop__u32 *x, coop__u32 words, bool writes)
{
    coop__slots slots = {0, words == 3 ? 4 : words, 0};
    if (COOP__IS_BUFFERED(part, words)) {
        if (!part->starts_warps) slots.stride = 2 * words;
        slots.shift = part->lead == 0 ? 0 : words;
        slots.base = coop__take_turn(part, slots.stride);
    } else {
        slots.base = COOP__FIRST_AREA(part);
        slots.stride = COOP__AREA_WORDS;
        slots.shift = part->lead == 0 ? 0 : COOP__MAX_WORDS;
        /* The slot's owner has left its last exchange before another lane writes. */
        coop__sync_lanes(COOP__MASK(&part->lanes));
    }
    if (writes && COOP__HAS_SLOT(part)) coop__copy_words(COOP__SLOT(slots, part->piece), x, words);
    coop__pass_part(part); /* slots are written before any is read */
    return slots;
}

COOP_FN void coop__close_slots(const coop__part *part, coop__u32 words)
{
    if (!COOP__IS_BUFFERED(part, words)) coop__pass_part(part); /* slots are read before they are reused */
}

#endif
