/* Packing the kept items of a tile. A scan of the threads' counts tells each where its own begin. */
#ifndef COOP__ITEMS_SELECT_H
#define COOP__ITEMS_SELECT_H

#include "../exchange/block.h"
#include "move.h"

/* NOLINTBEGIN(clang-analyzer-core.*) */

/* Bit j of `kept` stands for xs[j], and the first of those goes to to[start]. */
COOP__LAZY void coop__store_kept(coop__strip strip, char *to, const void *xs, coop__u32 bytes, coop__u32 n,
                                 coop__u32 kept, coop__u32 start)
{
    coop__chunks c;
    coop__stripe_items(&strip, &c, bytes, xs, bytes, n);
    COOP_UNROLL
    for (coop__u32 i = 0; i < n; i++) {
        coop__u32 position = i * strip.width + (strip.rank ^ strip.flip), owner = strip.first + position / n;
        coop__u32 bit = 1U << position % n, its_kept = kept, place = start;
        if (strip.width > 1) {
            its_kept = coop__shuffle(strip.mask, kept, owner);
            place = coop__shuffle(strip.mask, start, owner) + coop__popc(its_kept & (bit - 1));
        }
        if (!(its_kept & bit)) continue;
        coop__store_chunk(&c, i, bytes, to + (coop__u32)(place * bytes));
        if (strip.width == 1) start++;
    }
}

COOP__LAZY coop_index coop__select_items(coop_group g, void *to, const void *xs, coop__u32 bytes, const bool *keep,
                                         coop__u32 n)
{
    coop__check_tile(&g, to, bytes);
    COOP__COLLECTIVE(&g, "arrays,numbers of items,types", to, n, bytes);
    coop__u32 kept = 0, start[COOP__MAX_WORDS], total[COOP__MAX_WORDS], width = coop__strip_width(&g);
    COOP_UNROLL
    for (coop__u32 j = 0; j < n; j++) kept |= (coop__u32)keep[j] << j;

    coop__part part = coop__part_of_group(&g);
    start[0] = coop__popc(kept);
    coop__part_scan(&part, COOP__NUMBERS(COOP__UINT32, COOP_SUM, 1), 0, start, COOP__EXCLUSIVE | COOP__WITH_TOTAL,
                    total);
    if (part.rank == 0) start[0] = 0;

    /* Shared memory takes scattered stores for less than a transposition costs. */
    if (part.lanes.count == width && (n > 1 || COOP__MIRRORED) && !coop__is_shared(to))
        coop__store_kept(coop__strip_of(&part.lanes, width), (char *)to, xs, bytes, n, kept, start[0]);
    else
        coop__store_kept(coop__strip_of(&part.lanes, 1), (char *)to, xs, bytes, n, kept, start[0]);
    return total[0];
}

/* NOLINTEND(clang-analyzer-core.*) */

#endif
