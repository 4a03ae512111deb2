/*
 * Several items in each thread. Each of a group's threads has an array xs of n numbers, and together they are a tile:
 * xs[j] of rank r is at position r * n + j. n is a constant from 1 to 32. Every member calls, from the same statement.
 */
#ifndef COOP__ITEMS_H
#define COOP__ITEMS_H

#include "detail/items/arguments.h"
#include "detail/items/fold.h"
#include "detail/items/rank.h"
#include "detail/items/select.h"
#include "group.h"

/*
 * These three take a group within a block. Any member may touch any element, so a coop_sync separates each from other
 * accesses, unless all only read. A store needs none after the load with the same group, address, n and count.
 */

/* Position p gets from[p] if p < count, and else pad. Nothing from from[count] on is read. */
#define coop_load_items(g, xs, n, from, count, pad)                                                   \
    coop__move_items(COOP__AT(g, "coop_load_items"), (COOP__SAME_TYPE(xs, from), from),               \
                     COOP__OUTPUT(COOP__ITEM_TYPE(xs), xs), COOP__ITEM_BYTES(xs), COOP__ITEMS(xs, n), \
                     COOP__WHOLE(count), COOP__CONVERTED(COOP__ITEM_TYPE(xs), pad))

/* The reverse, for the positions below count. */
#define coop_store_items(g, to, xs, n, count)                                                                       \
    coop__move_items(COOP__AT(g, "coop_store_items"), COOP__OUTPUT(COOP__ITEM_TYPE(xs), to), coop__unqualified(xs), \
                     COOP__ITEM_BYTES(xs), COOP__ITEMS(xs, n), COOP__WHOLE(count), 0)

/* Writes the items whose keep[j] holds to to[0] onward, in order. Every member gets their number. */
#define coop_select_items(g, to, xs, keep, n)                                                       \
    coop__select_items(COOP__AT(g, "coop_select_items"), COOP__OUTPUT(COOP__ITEM_TYPE(xs), to), xs, \
                       COOP__ITEM_BYTES(xs), (COOP__REQUIRE_TO(bool, char, keep), keep),            \
                       ((void)COOP__ITEMS(keep, n), COOP__ITEMS(xs, n)))

/* The fold of the tile, for any group. Where both sizes are powers of two, a float sum is that of the two halves. */
#define coop_reduce_items(g, xs, n, op)                                                                   \
    COOP__READ(COOP__ITEM_TYPE(xs),                                                                       \
               coop__reduce_items(COOP__AT(g, "coop_reduce_items"), COOP__BLANK(COOP__ITEM_TYPE(xs)), xs, \
                                  COOP__ELEMENT_AT(xs), COOP__ITEMS(xs, n), COOP__OP_AFTER(op, n)))

/*
 * In place, for any group. carry is null, or points to a thread's own variable that is equal in all members. That
 * stands before position 0, and gets the fold of itself and the whole tile.
 */
#define coop_inclusive_scan_items(g, xs, n, op, carry) \
    COOP__SCAN_ITEMS("coop_inclusive_scan_items", g, xs, n, op, carry, false)
#define coop_exclusive_scan_items(g, xs, n, op, carry) \
    COOP__SCAN_ITEMS("coop_exclusive_scan_items", g, xs, n, op, carry, true)
#define COOP__SCAN_ITEMS(call, g, xs, n, op, carry, exclusive)                                       \
    coop__scan_items(COOP__AT(g, call), COOP__OUTPUT(COOP__ITEM_TYPE(xs), xs), COOP__ELEMENT_AT(xs), \
                     COOP__ITEMS(xs, n), COOP__OP_AFTER(op, n), COOP__CARRY(COOP__ITEM_TYPE(xs), carry), exclusive)

/*
 * ranks[j] gets the item's position in a stable order by bins[j], or -1 for a negative bin. starts[b] gets where bin b
 * begins, and starts[bin_count] the total. That array and the scratch lie in shared memory. The group is real and of
 * whole warps. The call synchronizes it first and last, and needs the scratch only in between.
 */
#define coop_rank_items(g, ranks, bins, n, starts, bin_count, scratch)                                          \
    coop__rank_items(COOP__ORDERING_AT(g, "coop_rank_items"), COOP__OUTPUT(int, ranks),                         \
                     (COOP__SAME_TYPE(ranks, bins), bins), ((void)COOP__ITEMS(ranks, n), COOP__ITEMS(bins, n)), \
                     COOP__OUTPUT(int, starts),                                                                 \
                     (COOP__REQUIRE((bin_count) >= 1 && (bin_count) <= COOP__MAX_BINS,                          \
                                    "the number of bins is a constant from 1 to 1024"),                         \
                      (coop__u32)(bin_count)),                                                                  \
                     scratch)
#define COOP_RANK_BYTES(threads, n, bin_count) (COOP__WARPS(threads) * COOP__RANK_WARP_BYTES(n, bin_count))

#endif
