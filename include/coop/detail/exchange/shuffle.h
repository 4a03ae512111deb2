/* A shuffle among a part's threads. Across warps, each thread leaves its word in its warp's area for others to fetch.
 */
#ifndef COOP__EXCHANGE_SHUFFLE_H
#define COOP__EXCHANGE_SHUFFLE_H

#include "../value/value.h"
#include "part.h"
#include "warp.h"

/*
 * A run of threads that shares a warp with others owns only half of that area, which has 16 bits for each lane. So a
 * word goes in two rounds. `at` counts threads from lane 0 of the part's first warp.
 */
COOP__LAZY coop__u32 coop__shuffle_by_halves(const coop__part *part, coop__u32 word, coop__u32 at)
{
    coop__slots slots = {COOP__FIRST_AREA(part), COOP__AREA_WORDS, part->lead == 0 ? 0U : COOP__MAX_WORDS};
    unsigned short *own = (unsigned short *)COOP__SLOT(slots, part->piece) + part->lanes.lane;
    const unsigned short *source = (unsigned short *)COOP__SLOT(slots, at / COOP_WARP_SIZE) + at % COOP_WARP_SIZE;
    coop__u32 result = 0;
    coop__sync_lanes(part->lanes.mask); /* the half's owner has left its last exchange */
    COOP__ROLLED
    for (coop__u32 shift = 0; shift < 32; shift += 16) {
        coop__write_bits(2, own, word >> shift);
        coop__pass_part(part); /* all halves are written before any is read */
        result |= (coop__u32)coop__read_bits(2, source) << shift;
        coop__pass_part(part); /* all are read before the area is reused */
    }
    return result;
}

/* The word of the thread of rank `from`. */
COOP__LAZY coop__u32 coop__part_shuffle(const coop__part *part, coop__u32 word, coop__u32 from)
{
    coop__u32 at = part->lead + from;
    if (!COOP__WAITS(part) || (part->is_alone && part->lead + part->count <= COOP_WARP_SIZE)) {
        coop__lanes_move(&part->lanes, &word, 1, from);
        return word;
    }
    if (part->barrier.kind == COOP__KIND_THREAD_RUN) return coop__shuffle_by_halves(part, word, at);

    coop__u32 *areas = COOP__FIRST_AREA(part);
    coop__sync_lanes(COOP__ALL_LANES); /* no lane still uses the area for an exchange of fewer lanes */
    areas[part->piece * COOP__AREA_WORDS + part->lanes.lane] = word;
    coop__pass_part(part); /* all words are written before any is read */
    word = areas[at / COOP_WARP_SIZE * COOP__AREA_WORDS + at % COOP_WARP_SIZE];
    coop__pass_part(part); /* all are read before the areas are reused */
    return word;
}

#endif
