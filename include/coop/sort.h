/*
 * Sorting in place, by any group within a block. Every member calls, from the same statement and with the same
 * arguments. The call is ordered after what members did before it, and all can read the result on return.
 */
#ifndef COOP__SORT_H
#define COOP__SORT_H

#include "detail/sort/network.h"
#include "group.h"

/* -0 is below +0, and NaN is last in both directions. */
#define coop_sort(g, keys, n) \
    coop__sort(COOP__ORDERING_AT(g, "coop_sort"), keys, COOP__ELEMENT_AT(keys), n, COOP__ASCENDING)
#define coop_sort_descending(g, keys, n) \
    coop__sort(COOP__ORDERING_AT(g, "coop_sort_descending"), keys, COOP__ELEMENT_AT(keys), n, COOP__DESCENDING)

/* The same, and each value moves with its key. Equal keys, and all NaNs, keep their order. */
#define coop_sort_pairs(g, keys, values, n) COOP__SORT_PAIRS("coop_sort_pairs", g, keys, values, n, COOP__ASCENDING)
#define coop_sort_pairs_descending(g, keys, values, n) \
    COOP__SORT_PAIRS("coop_sort_pairs_descending", g, keys, values, n, COOP__DESCENDING)
#define COOP__SORT_PAIRS(call, g, keys, values, n, order)                              \
    coop__sort_pairs(COOP__ORDERING_AT(g, call), keys, COOP__ELEMENT_AT(keys), values, \
                     COOP__VALUE_BYTES(COOP__TYPEOF(*(values))), n, order)
#define COOP__VALUE_BYTES(T)                                                      \
    (COOP__REQUIRE(sizeof(T) <= 8 && sizeof(T) == COOP__ALIGNOF(T),               \
                   "a value to sort has 1, 2, 4 or 8 bytes, and that alignment"), \
     (coop__u32)sizeof(T))

COOP__LAZY coop__part coop__begin_sort(const coop_group *g, const void *keys, const void *values, coop_index n)
{
    COOP__RULE(n >= 0 && n <= COOP__MAX_SORTED, g->site, COOP__BAD_GROUP,
               "cannot sort %lld keys; the limits are 0 and %lld", n, COOP__MAX_SORTED, 0);
    COOP__COLLECTIVE(g, "counts,key arrays,value arrays", n, keys, values);
    return coop__gather_members(g);
}

/* Registers need constant indices, so each number of keys a lane has its own code. A constant n keeps only one. */
COOP__LAZY void coop__sort(coop_group g, void *keys, coop__element key, coop_index n, coop__sort_order order)
{
    coop__part members = coop__begin_sort(&g, keys, 0, n);
    coop__sorter s = coop__sorter_of(&g, &members, keys, key, 0, 0, (coop__u32)n, order);
    coop__u32 holders = s.tiles * s.width;
    coop__merge_plan plan;
    if (s.n <= holders)
        plan = coop__sort_by_network(&s, 1);
    else if (s.n <= 2 * holders)
        plan = coop__sort_by_network(&s, 2);
    else if (s.n <= 4 * holders)
        plan = coop__sort_by_network(&s, 4);
    else if (s.n <= 8 * holders && !COOP__IS_WIDE(key))
        plan = coop__sort_by_network(&s, 8);
    else if (s.n > 8 * holders && coop__gains_by_longer_chunks(&s))
        plan = coop__sort_by_network(&s, COOP__KEYS_EACH(key) / 8 * 9);
    else
        plan = coop__sort_by_network(&s, COOP__KEYS_EACH(key));
    /* Every branch gives these, but nvcc would learn that too late to keep the merge in registers. */
    plan.most = COOP__MOST_MERGED;
    plan.window = s.n;
    if (plan.each) coop__merge_runs(&s, &plan);
}

COOP__LAZY void coop__sort_pairs(coop_group g, void *keys, coop__element key, void *values, coop__u32 value_bytes,
                                 coop_index n, coop__sort_order order)
{
    coop__part members = coop__begin_sort(&g, keys, values, n);
    coop__sorter s = coop__sorter_of(&g, &members, keys, key, values, value_bytes, (coop__u32)n, order);
    coop__sort_by_merging(&s, COOP__MERGED_EACH(key, value_bytes));
}

#endif
