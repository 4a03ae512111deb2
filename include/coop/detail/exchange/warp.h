/* Reducing, scanning and moving values among the lanes of one warp. Nothing here touches memory. */
#ifndef COOP__EXCHANGE_WARP_H
#define COOP__EXCHANGE_WARP_H

#include "../group/team.h"
#include "../value/fold.h"
#include "redux.h"

/* With a run-time operator, the analyzer loses the other fields of a coop__fold. */
/* NOLINTBEGIN(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.Assign) */

/* The caller's tile, where all 32 lanes make a call in tiles of `count`. */
COOP__LAZY coop__lanes coop__tile_of(coop__u32 lane, coop__u32 count)
{
    coop__lanes lanes = COOP__ZEROS;
    lanes.count = lanes.most = count;
    lanes.lane = lane;
    lanes.rank = lane & (count - 1);
    lanes.first = lane - lanes.rank;
    lanes.mask = COOP__LOWEST_LANES(count) << lanes.first;
    lanes.tile = lanes.with_warp = true;
    return lanes;
}

/* Each member takes the value of that lane. */
COOP_FN void coop__take_from_lane(const coop__lanes *lanes, coop__u32 *x, coop__u32 words, coop__u32 lane)
{
    coop__u32 i = 0;
    do x[i] = coop__shuffle(COOP__MASK(lanes), x[i], lane);
    while (COOP__NEXT(i, 1, words));
}

/* The same from the member of that rank. */
#define coop__lanes_move(lanes, x, words, rank) coop__take_from_lane(lanes, x, words, coop__lane_at(lanes, rank))

COOP__LAZY coop__lane_mask coop__lanes_ballot(const coop__lanes *lanes, bool predicate)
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
    if (count == COOP_WARP_SIZE) return true;
    if (!lanes->tile || lanes->with_warp) return lanes->tile;
    if (!COOP__IS_ONE_NUMBER(fold)) return false;
    if (count == 2) active = coop__active_lanes(2 << 8 | words);
    if (count == 4) active = coop__active_lanes(4 << 8 | words);
    if (count == 8) active = coop__active_lanes(8 << 8 | words);
    if (count == 16) active = coop__active_lanes(16 << 8 | words);
    return active == COOP__ALL_LANES;
}

/* x = x op other where the caller's is the lower half, else other op x. */
COOP_FN void coop__join_halves(coop__fold fold, coop__combiner *user, coop__u32 *x, coop__u32 *other, bool is_upper)
{
    for (coop__u32 i = 0; !(fold & COOP__COMMUTES) && i < COOP__WORDS(fold); i++) {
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
    coop__u64 upper = COOP__IS_WIDE(fold) ? coop__shuffle_xor((coop__u32)(given >> 32), lane, distance) : 0;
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
    coop__u32 words = COOP__NUMBER_WORDS(fold), left = COOP__WORDS(fold) / words;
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
                    fold, x + (coop__u32)((first + i < left ? first + i : (first + i) % 2 % left) * words));
            coop__set_number(fold, x + (coop__u32)(first / 4 * words),
                             coop__trade_numbers(fold, four, lanes->lane, distance, 4 * distance <= lanes->count));
        }
        left = (left + 3) / 4;
    }
    for (coop__u32 i = COOP__WORDS(fold); i-- > 0;)
        x[i] = coop__shuffle(COOP__ALL_LANES, x[i % words], lanes->first + i / words);
}

/* The fold of a number over four lanes, `distance` apart. It takes three shuffles, but waits only once. */
COOP_FN coop__u64 coop__fold_four_lanes(coop__fold fold, coop__u64 x, coop__u32 lane, coop__u32 distance)
{
    coop__u64 second = coop__trade(fold, x, lane, distance), third = coop__trade(fold, x, lane, 2 * distance),
              fourth = coop__trade(fold, x, lane, 3 * distance);
    return COOP__OPERATE_ON_FOUR(fold, x, second, third, fourth);
}

/*
 * All 32 lanes call, and each gets the fold of its tile, whose subtrees of `done` lanes are folded already. If
 * `padded`, the count may be no power of two. The tile is then the next one, and its spare lanes take the others'
 * results.
 */
COOP_FN void coop__reduce_in_step(const coop__lanes *lanes, coop__fold fold, coop__combiner *user, coop__u32 *x,
                                  coop__u32 done, bool padded)
{
    coop__u32 other[COOP__MAX_WORDS], words = COOP__WORDS(fold), numbers = words / COOP__NUMBER_WORDS(fold);
    if (fold & COOP__COMMUTES && numbers >= 4 && numbers <= lanes->count && !padded) {
        coop__reduce_transposed(lanes, fold, x);
        return;
    }
    COOP_UNROLL
    for (coop__u32 step = 0; step < COOP__LANE_BITS; step++) {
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

/*
 * For a loop in which `distance` doubles from 1: the lane of the member that many ranks above or below the caller, or
 * some member's if there is none. `last` is what the round before gave. Scattered lanes so jump along pointers.
 */
COOP_FN coop__u32 coop__lane_away(const coop__lanes *lanes, coop__u32 last, coop__u32 distance, bool above)
{
    coop__u32 lane = lanes->lane;
    if (!lanes->scattered && above) return lanes->rank + distance < lanes->count ? lane + distance : lane;
    if (!lanes->scattered) return lanes->rank >= distance ? lane - distance : lane;
    if (distance > 1) return coop__shuffle(lanes->mask, last, last);
    coop__lane_mask side = lanes->mask & (above ? ~COOP__LOWEST_LANES(lane + 1) : COOP__LANES_BELOW(lane));
    return !side ? lane : above ? coop__lowest_bit(side) : COOP_WARP_SIZE - 1 - coop__leading_zeros(side);
}

/*
 * Any lanes. Each folds those above it, so that the first has the whole; an aligned tile trades instead. The steps do
 * not depend on the count, since the hardware checks a mask only once in code without branches: sweep_groups.
 */
COOP_FN void coop__reduce_any_lanes(const coop__lanes *lanes, coop__fold fold, coop__combiner *user, coop__u32 *x)
{
    coop__u32 other[COOP__MAX_WORDS], from = 0;
    bool trades = lanes->tile && lanes->count == lanes->most;
    for (coop__u32 distance = 1; distance < lanes->most; distance *= 2) {
        bool exists = trades || lanes->rank + distance < lanes->count;
        if (!lanes->in_runs) from = trades ? lanes->lane ^ distance : coop__lane_away(lanes, from, distance, true);
        coop__u32 i = 0;
        do {
            if (lanes->in_runs)
                exists = coop__shuffle_down(other + i, x[i], lanes->lane, distance, lanes->last);
            else
                other[i] = coop__shuffle(COOP__MASK(lanes), x[i], from);
        } while (COOP__NEXT(i, 1, COOP__WORDS(fold)));
        if (exists) coop__join_halves(fold, user, x, other, trades && lanes->lane & distance);
    }
    if (!trades)
        coop__take_from_lane(lanes, x, COOP__WORDS(fold),
                             lanes->scattered ? coop__lowest_bit(lanes->mask) : lanes->first);
}

/* Every lane gets the fold of all, as a balanced tree over neighbouring ranks, whichever path computes it. */
COOP_FN void coop__lanes_reduce(const coop__lanes *lanes, coop__fold fold, coop__combiner *user, coop__u32 *x)
{
    coop__u32 words = COOP__WORDS(fold), count = lanes->count;
    /* The hardware serves one group of a warp at a time, which is quicker than finding lanes by their ranks. */
    if (COOP__REDUX_SERVES(fold) && !lanes->in_runs
        && (lanes->is_warp || lanes->scattered || count == COOP_WARP_SIZE)) {
        coop__redux_words(lanes->scattered ? lanes->mask : COOP__ALL_LANES, fold, x);
    } else if (!lanes->in_runs && COOP__LIKELY(coop__in_step(lanes, fold))) {
        /* Two levels in one round of three shuffles win back the time that the test took: tile8_sum_f32. */
        coop__u32 done = words == 1 && fold & COOP__COMMUTES && !lanes->with_warp && count == 8 ? 4 : 1;
        if (done == 4) x[0] = (coop__u32)coop__fold_four_lanes(fold, x[0], lanes->lane, 1);
        coop__reduce_in_step(lanes, fold, user, x, done, false);
    } else {
        coop__reduce_any_lanes(lanes, fold, user, x);
    }
}

/* Lanes that are in step shuffle within this many. A scan reads only lower lanes, so a warp need not be full for it. */
#define COOP__WIDTH(lanes) ((lanes)->is_warp || (lanes)->in_runs ? COOP_WARP_SIZE : (lanes)->count)

/* x becomes the value of the member `distance` ranks below, if there is one. `from` is for coop__lane_away. */
COOP__LAZY void coop__lanes_shift(const coop__lanes *lanes, bool in_step, coop__u32 *x, coop__u32 words,
                                  coop__u32 distance, coop__u32 *from)
{
    coop__u32 i = 0;
    if (!in_step)
        coop__take_from_lane(lanes, x, words, *from = coop__lane_away(lanes, *from, distance, false));
    else
        do x[i] = coop__shuffle_up(x[i], lanes->lane, distance, COOP__WIDTH(lanes));
        while (COOP__NEXT(i, 1, words));
}

COOP__LAZY void coop__scan_step(const coop__lanes *lanes, bool in_step, coop__fold fold, coop__combiner *user,
                                coop__u32 *x, coop__u32 distance, coop__u32 *from)
{
    if (in_step && !lanes->in_runs
        && (fold == COOP__NUMBERS(COOP__INT32, COOP_SUM, 1) || fold == COOP__NUMBERS(COOP__UINT32, COOP_SUM, 1))) {
        x[0] = coop__add_up(x[0], lanes->lane, distance, COOP__WIDTH(lanes));
        return;
    }
    coop__u32 lower[COOP__MAX_WORDS];
    coop__copy_words(lower, x, COOP__WORDS(fold));
    coop__lanes_shift(lanes, in_step, lower, COOP__WORDS(fold), distance, from);
    if (lanes->rank >= distance) coop__prepend(fold, user, lower, x);
}

/* `sum` gets the inclusive scan of one number or struct, and x the scan asked for, except at rank 0 if `exclusive`. */
COOP__LAZY void coop__lanes_scan(const coop__lanes *lanes, coop__fold fold, coop__combiner *user, coop__u32 *x,
                                 bool exclusive, coop__u32 *sum)
{
    bool in_step = lanes->is_warp || lanes->in_runs || coop__in_step(lanes, fold);
    coop__u32 from = 0;
    coop__copy_words(sum, x, COOP__WORDS(fold));
    if (in_step) {
        COOP_UNROLL
        for (coop__u32 step = 0; step < COOP__LANE_BITS; step++)
            if (1U << step < COOP__WIDTH(lanes)) coop__scan_step(lanes, true, fold, user, sum, 1U << step, &from);
    } else {
        for (coop__u32 distance = 1; distance < lanes->most; distance *= 2)
            coop__scan_step(lanes, false, fold, user, sum, distance, &from);
    }
    /* Sibling tiles that are in step may have different operators, so they cannot skip the shuffle. */
    if (exclusive && fold & COOP__COMMUTES && !COOP__IS_FLOAT(fold) && COOP__OP(fold) == COOP_SUM
        && COOP__WIDTH(lanes) == COOP_WARP_SIZE && !lanes->in_runs) {
        coop__set_number(fold, x, coop__get_number(fold, sum) - coop__get_number(fold, x));
        return;
    }
    coop__copy_words(x, sum, COOP__WORDS(fold));
    if (exclusive) coop__lanes_shift(lanes, in_step, x, COOP__WORDS(fold), 1, &from);
}

/* NOLINTEND(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.Assign) */

#endif
