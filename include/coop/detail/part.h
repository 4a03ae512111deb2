/*
 * The part of a group that lies in the caller's block: its pieces, one in each warp, its barrier, and the shared
 * memory through which the pieces exchange values.
 */
#ifndef COOP__DETAIL_PART_H
#define COOP__DETAIL_PART_H

#include "../split.h"
#include "fold.h"
#include "mailbox.h"

typedef struct {
    coop__context *context;
    coop__lanes lanes;
    coop__u32 count, rank;   /* in threads */
    coop__u32 pieces, piece; /* in warps */
    coop__u32 lead;          /* the first member's lane */

    /* The hardware barrier, if any: that of the block, or of an aligned run of warps. Siblings may share it. */
    bool has_block_barrier;
    coop__u32 run;

    bool waits;    /* for other warps; the same for all who share the barrier */
    bool is_alone; /* no sibling shares the barrier */
    bool whole_warps, starts_warps;
    bool fixed; /* the count is a constant */
} coop__part;

/* `company` is all who make the call together: the members themselves, or the parent that a virtual group rides on. */
COOP__INLINE coop__part coop__part_of(coop__context *c, const coop__team *members, const coop__team *company,
                                      bool fixed)
{
    bool is_block = members->whole_blocks || coop__spans_blocks(c, members);
    coop__part part;
    part.context = c;
    part.lanes = coop__lanes_of(c, members);
    part.count = is_block ? c->threads : (coop__u32)members->count;
    part.rank = is_block ? c->thread : (coop__u32)members->rank;
    part.starts_warps = is_block || members->starts % 32 == 0;
    part.whole_warps = members->whole_warps;
    part.lead = part.starts_warps ? 0 : (c->thread - part.rank) % 32;
    part.pieces = coop__warps_for(part.lead + part.count);
    part.piece = (part.lead + part.rank) / 32;
    part.has_block_barrier = is_block || company->whole_blocks;
    part.run = company->run;
    part.is_alone = is_block || members == company;
    part.fixed = is_block ? coop__fixed_volume(c->block) > 0 : fixed;
    part.waits = members->reach > COOP_WARP && (part.has_block_barrier || part.run || part.pieces > 1);
    return part;
}

/* The part that a collective on g works on. */
COOP__INLINE coop__part coop__part_of_group(const coop_group *g)
{
    coop__context *c = g->context;
    coop__part part = g->rides ? coop__part_of(c, &g->members, &g->waiters, g->fixed_units > 0)
                               : coop__part_of(c, &g->members, &g->members, g->fixed_units > 0);
    if (g->unit != COOP_THREAD || g->members.reach > COOP_WARP || g->members.scattered) return part;
    part.lanes.tile = coop__is_power_of_two(part.count) && (g->members.starts & (part.count - 1)) == 0;
    part.lanes.with_warp = g->rides && g->even && g->waiters.whole_warps;
    return part;
}

/* Which of the sizes that have named barriers this run has: 1 for half the block, 2 for a quarter, 4 for an eighth. */
COOP__INLINE coop__u32 coop__run_class(const coop__part *part)
{
    return coop__barrier_span(part->context) / part->run / 2;
}

/* 0 for the block's. */
COOP__INLINE coop__u32 coop__barrier_id(const coop__part *part)
{
    return part->has_block_barrier ? 0 : 2 * coop__run_class(part) - 1 + coop__warp(part->context) / part->run;
}

/* The bit that a hardware barrier has in the context's phases. */
COOP__INLINE coop__u32 coop__phase_bit(const coop__part *part) { return part->has_block_barrier ? 1 : part->run; }

/* For a part that waits. `again` promises that these very threads have met since they last chose a barrier. */
COOP__INLINE void coop__part_barrier(const coop__part *part, bool aligned, bool again)
{
    coop__context *c = part->context;
    if (part->has_block_barrier)
        coop__block_barrier(aligned);
    else if (part->run)
        coop__named_barrier(coop__barrier_id(part), 2 * coop__run_class(part) - 1,
                            coop__warps_for(c->max_threads) / part->run, 32 * part->run, aligned);
    else
        coop__mailbox_barrier((coop__u64 *)coop__scratch_address(c->warp_mailboxes), c->thread, c->thread - part->rank,
                              part->count, part->lanes.mask, !again);
}

/*
 * An exchange: open, write the own piece's slot, coop__part_barrier, read any slots, close.
 *
 * A hardware barrier has two sets of slots, used in turn: nobody can be two barriers ahead of a reader, so closing
 * costs nothing. Other exchanges use slots that belong to a member, which is lane 0 or else lane 31 of each piece,
 * and hold that member with a second barrier until all have read.
 */
COOP__INLINE bool coop__is_buffered(const coop__part *part, coop__u32 words)
{
    return (part->has_block_barrier || part->run) && part->starts_warps && words <= COOP__SLOT_WORDS;
}

/* Whether the caller's piece has a slot. A virtual group within one warp may only be keeping its siblings company. */
COOP__INLINE bool coop__has_slot(const coop__part *part) { return part->starts_warps || part->pieces > 1; }

COOP_FN coop__slots coop__open_slots(const coop__part *part, coop__u32 words)
{
    coop__context *c = part->context;
    coop__u32 first_warp = coop__warp(c) - part->piece, warps = coop__warps_for(c->max_threads);
    coop__slots slots;
    if (!coop__is_buffered(part, words)) {
        slots.stride = 2 * COOP__PIECE_WORDS;
        slots.base = (coop__u32 *)coop__scratch_address(c->piece_slots) + (coop__u32)(first_warp * slots.stride);
        slots.first = part->lead == 0 ? slots.base : slots.base + COOP__PIECE_WORDS;
        coop__sync_lanes(part->lanes.mask); /* the slot's owner has left its last exchange before another lane writes */
        return slots;
    }
    coop__u32 half = (c->slot_phases & coop__phase_bit(part)) != 0, run_start = 0;
    coop__u32 *all = (coop__u32 *)coop__scratch_address(part->has_block_barrier ? c->block_slots : c->run_slots);
    if (!part->has_block_barrier) {
        half += 2 * (coop__run_class(part) / 2);
        run_start = coop__warp(c) & (0 - part->run);
    }
    c->slot_phases ^= coop__phase_bit(part);
    slots.stride = words == 3 ? 4 : words;
    slots.base = all
                 + (coop__u32)((half * warps + run_start) * COOP__SLOT_WORDS
                               + (part->is_alone ? 0 : first_warp - run_start) * slots.stride);
    slots.first = slots.base;
    return slots;
}

/* Writes the caller's piece's slot, if `writes`, and waits until all are written. */
COOP_FN coop__slots coop__exchange(const coop__part *part, const coop__u32 *x, coop__u32 words, bool writes)
{
    coop__slots slots = coop__open_slots(part, words);
    if (writes && coop__has_slot(part)) coop__copy_words(coop__slot(slots, part->piece), x, words);
    coop__part_barrier(part, true, false); /* slots are written before any is read */
    return slots;
}

COOP_FN void coop__close_slots(const coop__part *part, coop__u32 words)
{
    if (!coop__is_buffered(part, words))
        coop__part_barrier(part, true, true); /* slots are read before they are reused */
}

#endif
