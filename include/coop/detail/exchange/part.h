/*
 * The part of a group that lies in the caller's block: its pieces, one in each warp, its barrier, and the shared
 * memory through which the pieces exchange values.
 */
#ifndef COOP__EXCHANGE_PART_H
#define COOP__EXCHANGE_PART_H

#include "../../split.h"
#include "../value/fold.h"
#include "mailbox.h"

typedef struct {
    coop__context *context;
    coop__lanes lanes;
    coop__u32 count, rank;   /* in threads */
    coop__u32 pieces, piece; /* in warps */
    coop__u32 lead;          /* the first member's lane */

    /* The hardware barrier, if any: that of the block, or of an aligned run of warps. Siblings may share it. */
    bool has_block_barrier;
    coop__u32 run, barrier, first_barrier;

    bool spans;    /* the group has other blocks too */
    bool waits;    /* for other warps; the same for all who share the barrier */
    bool is_alone; /* no sibling shares the barrier */
    bool whole_warps, starts_warps;
    bool fixed; /* the count is a constant */
} coop__part;

/* `company` is all who make the call together: the members themselves, or the parent that a virtual group rides on. */
COOP__INLINE coop__part coop__part_of(coop__context *c, const coop__team *members, const coop__team *company,
                                      bool rides)
{
    coop__part part;
    part.spans = coop__spans_blocks(c, members);
    bool is_block = members->whole_blocks || part.spans;
    part.context = c;
    part.lanes = coop__lanes_of(c, members);
    part.count = is_block ? c->threads : (coop__u32)members->count;
    part.rank = is_block ? c->thread : (coop__u32)members->rank;
    part.starts_warps = is_block || members->starts % 32 == 0;
    part.whole_warps = members->whole_warps;
    part.lead = part.starts_warps ? 0 : (c->thread - part.rank) % 32;
    part.pieces = COOP__WARPS(part.lead + part.count);
    part.piece = (part.lead + part.rank) / 32;
    part.has_block_barrier = is_block || (rides && company->whole_blocks);
    part.run = rides ? company->run : members->run;
    part.barrier = rides ? company->barrier : members->barrier;
    part.first_barrier = rides ? company->first_barrier : members->first_barrier;
    part.is_alone = is_block || !rides;
    part.fixed = is_block && c->fixed_threads > 0;
    part.waits = members->reach > COOP_WARP && (part.has_block_barrier || part.run || part.pieces > 1);
    return part;
}

/* The part that a collective on g works on. */
COOP__INLINE coop__part coop__part_of_group(const coop_group *g)
{
    coop__part part = coop__part_of(g->context, &g->members, &g->waiters, g->rides);
    part.fixed = part.fixed || (!g->members.whole_blocks && g->fixed_units > 0);
    if (g->unit != COOP_THREAD || g->members.reach > COOP_WARP || g->members.scattered) return part;
    part.lanes.tile = COOP__IS_POWER_OF_TWO(part.count) && (g->members.starts & (part.count - 1)) == 0;
    part.lanes.with_warp = g->rides && g->even && g->waiters.whole_warps;
    return part;
}

/* The bit that a hardware barrier has in the context's phases. */
#define COOP__PHASE_BIT(part) ((part)->has_block_barrier ? 1 : (part)->run)

/* For a part that waits. `again` promises that these very threads have just met. */
COOP__INLINE void coop__part_barrier(const coop__part *part, bool aligned, bool again)
{
    coop__context *c = part->context;
    if (part->has_block_barrier)
        coop__block_barrier(aligned);
    else if (part->run)
        coop__named_barrier(part->barrier, part->first_barrier, part->first_barrier + 1, 32 * part->run, aligned);
    else
        coop__mailbox_barrier((coop__u64 *)coop__scratch_address(c->warp_mailboxes), c->thread, c->thread - part->rank,
                              part->count, part->lanes.mask, !again);
}

/*
 * An exchange: coop__exchange, read any slots, coop__close_slots.
 *
 * A hardware barrier has two sets of slots, used in turn: nobody can be two barriers ahead of a reader, so closing
 * costs nothing. Other exchanges use slots that belong to a member, which is lane 0 or else lane 31 of each piece,
 * and hold that member with a second barrier until all have read.
 */
#define COOP__IS_BUFFERED(part, words) \
    ((words) <= COOP__SLOT_WORDS && ((part)->has_block_barrier || (part)->run) && (part)->starts_warps)

/* Whether the caller's piece has a slot. A virtual group within one warp may only be keeping its siblings company. */
#define COOP__HAS_SLOT(part) ((part)->starts_warps || (part)->pieces > 1)

/* The part's slots in the set whose turn it is, `stride` words apart. */
COOP_FN coop__u32 *coop__take_turn(const coop__part *part, coop__u32 stride)
{
    coop__context *c = part->context;
    bool is_block = part->has_block_barrier;
    coop__u32 *all = (coop__u32 *)coop__scratch_address(is_block ? c->block_slots : c->run_slots);
    /* Each size of run has two sets. Its first barrier is 1, 3 or 7. */
    coop__u32 set =
        ((c->slot_phases & COOP__PHASE_BIT(part)) != 0) + (is_block ? 0 : (part->first_barrier + 1) / 4 * 2);
    coop__u32 start = is_block ? 0 : c->warp & (0 - part->run),
              earlier = part->is_alone ? 0 : c->warp - part->piece - start;
    c->slot_phases ^= COOP__PHASE_BIT(part);
    return all + (coop__u32)((set * c->max_warps + start) * COOP__SLOT_WORDS + earlier * stride);
}

/* Writes the caller's piece's slot, if `writes`, and waits until all are written. */
COOP_FN coop__slots coop__exchange(const coop__part *part, const coop__u32 *x, coop__u32 words, bool writes)
{
    coop__slots slots = {0, words == 3 ? 4 : words, 0};
    if (COOP__IS_BUFFERED(part, words)) {
        slots.base = coop__take_turn(part, slots.stride);
    } else {
        coop__context *c = part->context;
        slots.stride = 2 * COOP__PIECE_WORDS;
        slots.base =
            (coop__u32 *)coop__scratch_address(c->piece_slots) + (coop__u32)((c->warp - part->piece) * slots.stride);
        slots.shift = part->lead == 0 ? 0 : COOP__PIECE_WORDS;
        coop__sync_lanes(part->lanes.mask); /* the slot's owner has left its last exchange before another lane writes */
    }
    if (writes && COOP__HAS_SLOT(part)) coop__copy_words(COOP__SLOT(slots, part->piece), x, words);
    coop__part_barrier(part, true, false); /* slots are written before any is read */
    return slots;
}

COOP_FN void coop__close_slots(const coop__part *part, coop__u32 words)
{
    if (!COOP__IS_BUFFERED(part, words))
        coop__part_barrier(part, true, true); /* slots are read before they are reused */
}

#endif
