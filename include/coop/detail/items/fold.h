/* Reducing and scanning a tile: each thread folds its own items, and the group folds the threads' results. */
#ifndef COOP__ITEMS_FOLD_H
#define COOP__ITEMS_FOLD_H

#include "../exchange/across.h"
#include "../value/value.h"
#include "transpose.h"

/* NOLINTBEGIN(clang-analyzer-core.*) */

/* A user's number as the bits that a fold of one number computes in; and back. */
COOP__LAZY coop__u64 coop__read_item(coop__element element, coop__fold fold, const void *xs, coop__u32 j)
{
    coop__u32 words[2];
    coop__read_value(element, fold, words, (const char *)xs + (coop__u32)(j * COOP__BYTES(element)));
    return coop__get_number(fold, words);
}

COOP__LAZY void coop__write_item(coop__site site, coop__element element, coop__fold fold, void *xs, coop__u32 j,
                                 coop__u64 number)
{
    coop__u32 words[2];
    coop__set_number(fold, words, number);
    coop__write_value(site, element, fold, (char *)xs + (coop__u32)(j * COOP__BYTES(element)), words);
}

/*
 * Neighbours are added first, within a thread and then across lanes and warps. So the whole is one balanced tree,
 * wherever the cut between threads falls.
 */
COOP__LAZY void *coop__reduce_items(COOP__IN(coop_group) g, void *result, const void *xs, coop__element element,
                                    coop__u32 n, coop_op op)
{
    coop__fold fold = COOP__FOLD_OF(element, op, 1);
    coop__u64 items[COOP__MAX_ITEMS];
    coop__u32 x[COOP__MAX_WORDS];
    COOP__CHECK_OPERATOR(&g, op);
    COOP__COLLECTIVE(&g, "operators,numbers of items,types", op, n, element);
    COOP_UNROLL
    for (coop__u32 j = 0; j < n; j++) items[j] = coop__read_item(element, fold, xs, j);
    COOP_UNROLL
    for (coop__u32 bit = 0; bit < COOP__LANE_BITS; bit++) {
        COOP_UNROLL
        for (coop__u32 j = 0; j < n; j++)
            if (j % (2U << bit) == 1U << bit)
                items[j - (1U << bit)] = COOP__OPERATE(fold, items[j - (1U << bit)], items[j]);
    }
    coop__set_number(fold, x, items[0]);

    coop__part part = coop__part_of_group(&g);
    if (COOP__IS_FLOAT(fold) && op == COOP_SUM && !g.in_runs) {
        /* The warps' sums would be added from left to right if they were few, or not known to be whole. */
        part.fixed = part.fixed && part.pieces <= 2;
        part.whole_warps = part.whole_warps || (part.lead == 0 && part.count % COOP_WARP_SIZE == 0);
    }
    coop__part_reduce(&part, fold, 0, x);
    if (COOP__SPANS_BLOCKS(g.members.kind)) coop__across_blocks(&g, fold, 0, x, true, 0);
    coop__write_value(g.site, element, fold, result, x);
    return result;
}

/* All that comes before a thread joins each of its results last, so a large prefix does not swallow small items. */
COOP__LAZY void coop__scan_items(COOP__IN(coop_group) g, void *xs, coop__element element, coop__u32 n, coop_op op,
                                 void *carry, bool exclusive)
{
    coop__fold fold = COOP__FOLD_OF(element, op, 1);
    coop__u64 sums[COOP__MAX_ITEMS], seed = carry ? coop__read_item(element, fold, carry, 0) : COOP__NEUTRAL(fold);
    coop__u32 x[COOP__MAX_WORDS], total[COOP__MAX_WORDS];
    COOP__CHECK_OPERATOR(&g, op);
    COOP__SIBLINGS(&g, "choices of a null carry", carry != 0);
    COOP__COLLECTIVE(&g, "operators,numbers of items,types,choices of a null carry,carries", op, n, element, carry != 0,
                     seed);
    sums[0] = coop__read_item(element, fold, xs, 0);
    COOP_UNROLL
    for (coop__u32 j = 1; j < n; j++) sums[j] = COOP__OPERATE(fold, sums[j - 1], coop__read_item(element, fold, xs, j));

    coop__set_number(fold, x, sums[n - 1]);
    coop__group_scan(&g, fold, 0, x, carry ? COOP__EXCLUSIVE | COOP__WITH_TOTAL : COOP__EXCLUSIVE, total);
    coop__u64 before = coop__get_number(fold, x), identity = coop__identity(element, op);
    if (carry) before = COOP__OPERATE(fold, seed, before);
    if (g.members.rank == 0) before = seed;

    bool is_first = !carry && g.members.rank == 0;
    if (exclusive)
        coop__write_item(g.site, element, fold, xs, 0,
                         is_first ? coop__read_item(element, fold, &identity, 0) : before);
    COOP_UNROLL
    for (coop__u32 j = exclusive; j < n; j++)
        coop__write_item(g.site, element, fold, xs, j, COOP__OPERATE(fold, before, sums[j - exclusive]));
    if (carry)
        coop__write_item(g.site, element, fold, carry, 0, COOP__OPERATE(fold, seed, coop__get_number(fold, total)));
}

/* NOLINTEND(clang-analyzer-core.*) */

#endif
