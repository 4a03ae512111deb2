/*
 * Cutting a group into runs at the threads that say so, called heads. A ballot shows a thread the heads of its own
 * warp. Each warp publishes its ballot, so that a run that leaves the warp can find the nearest head on either side.
 */
#ifndef COOP__EXCHANGE_RUNS_H
#define COOP__EXCHANGE_RUNS_H

#include "../group/cut.h"
#include "part.h"

/* The bits below the lowest that is set, or all. */
#define COOP__BELOW_LOWEST(x) (((x) - 1) & ~(x))

/* Bit p of each stands for the parent's piece p. */
typedef struct {
    coop__u32 at_start; /* its lane 0 is a head */
    coop__u32 within;   /* another of its lanes is */
} coop__headed_pieces;

COOP__LAZY coop__headed_pieces coop__find_headed_pieces(const coop__part *part, coop__slots slots, coop__u32 count)
{
    coop__headed_pieces headed = {0, 0};
    if (part->whole_warps && part->starts_warps) {
        /* Bits past the last piece are never used. */
        coop__lane_mask heads = *COOP__SLOT(slots, COOP__MIN(part->lanes.lane, count - 1));
        headed.at_start = coop__ballot(COOP__ALL_LANES, heads & 1);
        headed.within = coop__ballot(COOP__ALL_LANES, heads > 1);
        return headed;
    }
    COOP__ROLLED
    for (coop__u32 piece = 0; piece < count; piece++) {
        headed.at_start |= (*COOP__SLOT(slots, piece) & 1) << piece;
        headed.within |= (coop__u32)(*COOP__SLOT(slots, piece) > 1) << piece;
    }
    return headed;
}

/*
 * Extends a run that was cut within its warp, where it has a head at or below the caller if `begins`, and one above if
 * `ends`. The compilers drop whichever of its sizes and ranks a kernel does not ask for: runs_sum.
 */
COOP__LAZY void coop__extend_run(coop__cut *cut, const coop__part *part, coop__lane_mask heads, bool begins, bool ends)
{
    coop__slots slots = coop__exchange(part, &heads, 1, part->lanes.rank == 0);
    coop__u32 count = COOP__HAS_SLOT(part) ? part->pieces : 0, own = part->piece, below = COOP__LANES_BELOW(own);
    coop__headed_pieces headed = coop__find_headed_pieces(part, slots, count);
    coop__u32 starts = ((headed.at_start | headed.within) & below) | (begins ? 1U << own : 0);
    coop__u32 stops = (headed.within & ~below << 1) | ((headed.at_start >> 1 | 1U << (part->pieces - 1)) & ~below);
    if (ends) stops = 1U << own;
    coop__u32 first = coop__highest_bit(starts), last = coop__highest_bit(stops & (0 - stops));
    cut->run.piece = own - first;
    cut->run.pieces = last - first + 1;

    /* These count threads from lane 0 of the parent's first warp. */
    coop__u32 start =
        COOP_WARP_SIZE * first + (begins ? cut->run.first_lane : coop__highest_bit(*COOP__SLOT(slots, first)));
    coop__u32 end =
        COOP_WARP_SIZE * last + 1
        + (last == own ? cut->run.last_lane : coop__highest_bit(COOP__BELOW_LOWEST(*COOP__SLOT(slots, last))));
    /* In this form a compiler sees that only a head can be a root. */
    if (!begins) cut->rank = (coop_index)(COOP_WARP_SIZE * own + part->lanes.lane - start - 1) + 1;
    cut->size = (part->whole_warps ? end : COOP__MIN(end, part->lead + part->count)) - start;
    for (coop__u32 piece = 0; piece < count; piece++) {
        coop__u32 runs = coop__popc(*COOP__SLOT(slots, piece));
        cut->group += piece < own ? runs : 0;
        cut->groups += piece != own ? runs : 0;
    }
    coop__close_slots(part, 1);
}

/* Every thread of the parent calls. */
COOP__LAZY void coop__cut_at_heads(coop__cut *cut, bool is_head)
{
    coop__part part = coop__part_of_group(&cut->parent);
    const coop__lanes *lanes = &part.lanes;
    coop__lane_mask heads = coop__ballot(COOP__MASK(lanes), is_head || part.rank == 0) & lanes->mask;
    coop__lane_mask up_to_own = COOP__LOWEST_LANES(lanes->lane + 1);
    coop__lane_mask earlier = heads & up_to_own, later = heads & ~up_to_own;
    coop__lane_mask before_later = COOP__BELOW_LOWEST(later) & lanes->mask;
    cut->run.first_lane = coop__highest_bit(COOP__WAITS(&part) ? earlier | 1 : earlier);
    cut->run.last_lane = coop__highest_bit(before_later);
    cut->run.piece = 0;
    cut->run.pieces = 1;
    cut->lanes = before_later & ~COOP__LANES_BELOW(cut->run.first_lane % COOP_WARP_SIZE);
    cut->rank = lanes->lane - cut->run.first_lane;
    cut->size = cut->run.last_lane + 1 - cut->run.first_lane;
    cut->groups = coop__popc(heads);
    cut->group = (coop_index)coop__popc(earlier) - 1;
    if (COOP__WAITS(&part)) coop__extend_run(cut, &part, heads, earlier != 0, later != 0);
}

#endif
