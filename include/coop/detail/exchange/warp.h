/* Reducing, scanning and moving values among the lanes of one warp. Nothing here touches memory. */
#ifndef COOP__EXCHANGE_WARP_H
#define COOP__EXCHANGE_WARP_H

#include "../group/team.h"
#include "../value/fold.h"
#include "redux.h"

/* With a run-time operator, the analyzer loses the other fields of a coop__fold. */
/* NOLINTBEGIN(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.Assign) */

/* The whole warp is a constant mask, which spares the hardware a check of the mask at each instruction. */
#define COOP__MASK(lanes) ((lanes)->with_warp || (lanes)->count == 32 ? COOP__ALL_LANES : (lanes)->mask)

/* Each lane takes the value of the member of rank `from`. */
COOP_FN void coop__lanes_move(const coop__lanes *lanes, coop__u32 *x, coop__u32 words, coop__u32 from)
{
    coop__u32 lane = coop__lane_at(lanes, from), i = 0;
    do x[i] = coop__shuffle(COOP__MASK(lanes), x[i], lane);
    while (COOP__NEXT(i, 1, words));
}

COOP__LAZY coop__u32 coop__lanes_ballot(const coop__lanes *lanes, bool predicate)
{
    return coop__ballot(COOP__MASK(lanes), predicate) & lanes->mask;
}

/*
 * Whether all 32 lanes are making this call, in aligned tiles of one size. Independent tiles usually are, and can then
 * use the constant mask too. Lanes that are active at one instruction have taken the same branches, so a separate
 * instruction for each size shows that they agree on it, and on having a single number to fold.
 */
COOP_FN bool coop__in_step(const coop__lanes *lanes, coop__fold fold)
{
    coop__u32 count = lanes->count, words = COOP__WORDS(fold), active = 0;
    if (count == 32) return true;
    if (!lanes->tile || lanes->with_warp) return lanes->tile;
    if (COOP__IS_STRUCT(fold) || words != COOP__STEP(fold)) return false;
    if (count == 2) active = coop__active_lanes(2 << 8 | words);
    if (count == 4) active = coop__active_lanes(4 << 8 | words);
    if (count == 8) active = coop__active_lanes(8 << 8 | words);
    if (count == 16) active = coop__active_lanes(16 << 8 | words);
    return active == COOP__ALL_LANES;
}

/* x = x op other where the caller's is the lower half, else other op x. */
COOP_FN void coop__join_halves(coop__fold fold, coop__combiner *user, coop__u32 *x, coop__u32 *other, bool is_upper)
{
    for (coop__u32 i = 0; COOP__IS_STRUCT(fold) && i < COOP__WORDS(fold); i++) {
        coop__u32 own = x[i];
        x[i] = is_upper ? other[i] : own;
        other[i] = is_upper ? own : other[i];
    }
    coop__combine(fold, user, x, other);
}

COOP_FN void coop__swap_if(bool swaps, coop__u64 *a, coop__u64 *b)
{
    coop__u64 first = *a;
    *a = swaps ? *b : first;
    *b = swaps ? first : *b;
}

/* The number that is `given` by the lane `distance` away. */
COOP_FN coop__u64 coop__trade(coop__fold fold, coop__u64 given, coop__u32 lane, coop__u32 distance)
{
    coop__u64 upper = COOP__STEP(fold) == 2 ? coop__shuffle_xor((coop__u32)(given >> 32), lane, distance) : 0;
    return upper << 32 | coop__shuffle_xor((coop__u32)given, lane, distance);
}

/*
 * One number from four, or else two: as many lanes, `distance` apart, each keep the number whose index is their own
 * place among them, and fold in the others' copies of it.
 */
COOP_FN coop__u64 coop__trade_numbers(coop__fold fold, coop__u64 *n, coop__u32 lane, coop__u32 distance, bool four)
{
    coop__swap_if(lane & distance, n, n + 1);
    coop__swap_if(lane & distance, n + 2, n + 3);
    coop__swap_if(four && lane & 2 * distance, n, n + 2);
    coop__swap_if(four && lane & 2 * distance, n + 1, n + 3);
    coop__u64 near = COOP__OPERATE(fold, n[0], coop__trade(fold, n[1], lane, distance));
    if (!four) return near;
    coop__u64 third = coop__trade(fold, n[2], lane, 2 * distance), fourth = coop__trade(fold, n[3], lane, 3 * distance);
    return COOP__OPERATE(fold, near, COOP__OPERATE(fold, third, fourth));
}

/*
 * Several numbers at once, two levels of the tree at a time. Number i ends in the lanes whose rank is i in its low
 * bits. Eight numbers take 18 shuffles in four rounds, and not 40 in five: warp_sum8_f32.
 */
COOP_FN void coop__reduce_transposed(const coop__lanes *lanes, coop__fold fold, coop__u32 *x)
{
    coop__type type = COOP__TYPE(fold);
    coop__u32 words = COOP__STEP(fold), left = COOP__WORDS(fold) / words;
    COOP_UNROLL
    for (coop__u32 step = 0; step < 3; step++) {
        coop__u32 distance = 1U << 2 * step;
        if (distance >= lanes->count) continue;
        COOP_UNROLL
        for (coop__u32 first = 0; first < COOP__MAX_WORDS; first += 4) {
            if (first >= left) continue;
            coop__u64 four[4];
            COOP_UNROLL
            for (coop__u32 i = 0; i < 4; i++)
                four[i] = coop__get_number(
                    type, x + (coop__u32)((first + i < left ? first + i : (first + i) % 2 % left) * words));
            coop__set_number(type, x + (coop__u32)(first / 4 * words),
                             coop__trade_numbers(fold, four, lanes->lane, distance, 4 * distance <= lanes->count));
        }
        left = (left + 3) / 4;
    }
    for (coop__u32 i = COOP__WORDS(fold); i-- > 0;)
        x[i] = coop__shuffle(COOP__ALL_LANES, x[i % words], lanes->first + i / words);
}

/* The fold of a one-word number over four lanes, `distance` apart. It takes three shuffles, but waits only once. */
COOP_FN coop__u32 coop__fold_four_lanes(coop__fold fold, coop__u32 x, coop__u32 lane, coop__u32 distance)
{
    coop__u32 four[4] = {x, coop__shuffle_xor(x, lane, distance), coop__shuffle_xor(x, lane, 2 * distance),
                         coop__shuffle_xor(x, lane, 3 * distance)};
    return coop__join_four(fold, four);
}

/*
 * All 32 lanes call, and each gets the fold of its tile, whose subtrees of `done` lanes are folded already. If
 * `padded`, the count may be no power of two. The tile is then the next one, and its spare lanes take the others'
 * results.
 */
COOP_FN void coop__reduce_in_step(const coop__lanes *lanes, coop__fold fold, coop__combiner *user, coop__u32 *x,
                                  coop__u32 done, bool padded)
{
    coop__u32 other[COOP__MAX_WORDS], words = COOP__WORDS(fold), numbers = words / COOP__STEP(fold);
    if (!COOP__IS_STRUCT(fold) && numbers >= 4 && numbers <= lanes->count && !padded) {
        coop__reduce_transposed(lanes, fold, x);
        return;
    }
    COOP_UNROLL
    for (coop__u32 step = 0; step < 5; step++) {
        coop__u32 distance = 1U << step, i = 0;
        if (distance < done || distance >= lanes->count) continue;
        do other[i] = coop__shuffle_xor(x[i], lanes->lane, distance);
        while (COOP__NEXT(i, 1, words));
        if (!padded || ((lanes->rank | distance) & (0 - distance)) < lanes->count)
            coop__join_halves(fold, user, x, other, lanes->lane & distance);
        else if (lanes->lane & distance)
            coop__copy_words(x, other, words);
    }
}

/* Every lane gets the fold of all, as a balanced tree over neighbouring ranks, whichever path computes it. */
COOP_FN void coop__lanes_reduce(const coop__lanes *lanes, coop__fold fold, coop__combiner *user, coop__u32 *x)
{
    coop__u32 other[COOP__MAX_WORDS], words = COOP__WORDS(fold), count = lanes->count;
    if (COOP__REDUX_SERVES(fold) && count == 32) {
        coop__redux_words(COOP__ALL_LANES, fold, x);
    } else if (COOP__LIKELY(coop__in_step(lanes, fold))) {
        /* Two levels in one round of three shuffles win back the time that the test took: tile8_sum_f32. */
        bool hurries = words == 1 && !COOP__IS_STRUCT(fold) && !lanes->with_warp && count == 8;
        if (hurries) x[0] = coop__fold_four_lanes(fold, x[0], lanes->lane, 1);
        coop__reduce_in_step(lanes, fold, user, x, hurries ? 4 : 1, false);
    } else {
        /* Any lanes. All ranks of a subtree hold its fold, so the sibling's first rank speaks for it, if it exists. */
        for (coop__u32 distance = 1; distance < count; distance *= 2) {
            coop__u32 sibling = (lanes->rank ^ distance) & (0 - distance);
            bool exists = lanes->tile || sibling < count;
            coop__copy_words(other, x, words);
            coop__lanes_move(lanes, other, words, exists ? sibling : lanes->rank);
            if (exists) coop__join_halves(fold, user, x, other, lanes->rank & distance);
        }
    }
}

/* x becomes the value of the member `distance` ranks below, or stays. */
COOP__LAZY void coop__lanes_shift(const coop__lanes *lanes, bool in_step, coop__u32 *x, coop__u32 words,
                                  coop__u32 distance)
{
    coop__u32 i = 0;
    if (!in_step)
        coop__lanes_move(lanes, x, words, lanes->rank >= distance ? lanes->rank - distance : lanes->rank);
    else
        do x[i] = coop__shuffle_up(x[i], lanes->lane, distance, lanes->count);
        while (COOP__NEXT(i, 1, words));
}

COOP__LAZY void coop__scan_step(const coop__lanes *lanes, bool in_step, coop__fold fold, coop__combiner *user,
                                coop__u32 *x, coop__u32 distance)
{
    if (in_step && (fold == COOP__NUMBERS(COOP__I32, COOP_SUM, 1) || fold == COOP__NUMBERS(COOP__U32, COOP_SUM, 1))) {
        x[0] = coop__add_up(x[0], lanes->lane, distance, lanes->count);
        return;
    }
    coop__u32 lower[COOP__MAX_WORDS];
    coop__copy_words(lower, x, COOP__WORDS(fold));
    coop__lanes_shift(lanes, in_step, lower, COOP__WORDS(fold), distance);
    if (lanes->rank >= distance) coop__prepend(fold, user, lower, x);
}

/* `sum` gets the inclusive scan of one number or struct, and x the scan asked for, except at rank 0 if `exclusive`. */
COOP__LAZY void coop__lanes_scan(const coop__lanes *lanes, coop__fold fold, coop__combiner *user, coop__u32 *x,
                                 bool exclusive, coop__u32 *sum)
{
    coop__type type = COOP__TYPE(fold);
    bool in_step = coop__in_step(lanes, fold);
    coop__copy_words(sum, x, COOP__WORDS(fold));
    if (in_step) {
        COOP_UNROLL
        for (coop__u32 step = 0; step < 5; step++)
            if (1U << step < lanes->count) coop__scan_step(lanes, true, fold, user, sum, 1U << step);
    } else {
        COOP__ROLLED
        for (coop__u32 distance = 1; distance < lanes->count; distance *= 2)
            coop__scan_step(lanes, false, fold, user, sum, distance);
    }
    /* Sibling tiles that are in step may have different operators, so they cannot skip the shuffle. */
    if (exclusive && !COOP__IS_STRUCT(fold) && !COOP__IS_FLOAT(type) && COOP__OP(fold) == COOP_SUM
        && lanes->mask == COOP__ALL_LANES) {
        coop__set_number(type, x, coop__get_number(type, sum) - coop__get_number(type, x));
        return;
    }
    coop__copy_words(x, sum, COOP__WORDS(fold));
    if (exclusive) coop__lanes_shift(lanes, in_step, x, COOP__WORDS(fold), 1);
}

/* NOLINTEND(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.Assign) */

#endif
