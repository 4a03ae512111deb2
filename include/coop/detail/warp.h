/* Reducing, scanning and moving values among the lanes of one warp. Nothing here touches memory. */
#ifndef COOP__DETAIL_WARP_H
#define COOP__DETAIL_WARP_H

#include "fold.h"
#include "redux.h"
#include "team.h"

/* The whole warp is a constant mask, which spares the hardware a check of the mask at each instruction. */
#define COOP__MASK(lanes) ((lanes)->with_warp || (lanes)->count == 32 ? COOP__ALL_LANES : (lanes)->mask)

/* Each lane takes the value of the member of rank `from`. */
COOP_FN void coop__lanes_move(const coop__lanes *lanes, coop__u32 *x, coop__u32 words, coop__u32 from)
{
    coop__u32 lane = coop__lane_at(lanes, from), i = 0;
    do x[i] = coop__shuffle(COOP__MASK(lanes), x[i], lane);
    while (COOP__NEXT(i, 1, words));
}

COOP_FN coop__u32 coop__lanes_ballot(const coop__lanes *lanes, bool predicate)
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

/*
 * Several numbers at once: while lanes have more than one left, two partners each give the other half of theirs.
 * Number i ends in the lanes whose rank is i in its low bits. Eight numbers take 17 shuffles and not 40.
 */
COOP_FN void coop__reduce_transposed(const coop__lanes *lanes, coop__fold fold, coop__u32 *x)
{
    coop__u32 words = COOP__TYPE_WORDS(COOP__TYPE(fold)), numbers = COOP__WORDS(fold) / words, left = numbers;
    coop__fold one = COOP__NUMBERS(COOP__TYPE(fold), COOP__OP(fold), 1);
    COOP_UNROLL
    for (coop__u32 distance = 1; distance < 32; distance *= 2) {
        if (distance >= lanes->count) continue;
        bool is_upper = lanes->lane & distance;
        for (coop__u32 pair = 0; 2 * pair < left; pair++) {
            coop__u32 even = 2 * pair * words, odd = 2 * pair + 1 < left ? even + words : even, other[2];
            for (coop__u32 i = 0; i < words; i++) {
                coop__u32 lower = x[even + i], upper = x[odd + i];
                other[i] = coop__shuffle_xor(is_upper ? lower : upper, lanes->lane, distance);
                x[pair * words + i] = is_upper ? upper : lower;
            }
            coop__combine(one, 0, x + (coop__u32)(pair * words), other);
        }
        left = (left + 1) / 2;
    }
    for (coop__u32 i = COOP__WORDS(fold); i-- > 0;)
        x[i] = coop__shuffle(COOP__ALL_LANES, x[i % words], lanes->first + i / words);
}

/* Every lane gets the fold of all, as a balanced tree over neighbouring ranks, whichever path computes it. */
COOP_FN void coop__lanes_reduce(const coop__lanes *lanes, coop__fold fold, coop__combiner *user, coop__u32 *x)
{
    coop__u32 other[COOP__MAX_WORDS], words = COOP__WORDS(fold),
                                      numbers = COOP__IS_STRUCT(fold) ? 1 : words / COOP__STEP(fold);
    if (COOP__REDUX_SERVES(fold) && lanes->count == 32) {
        coop__redux_words(COOP__ALL_LANES, fold, x);
    } else if (!coop__in_step(lanes, fold)) {
        /* Any lanes. All ranks of a subtree hold its fold, so the sibling's first rank speaks for it, if it exists. */
        COOP__ROLLED
        for (coop__u32 distance = 1; distance < lanes->count; distance *= 2) {
            coop__u32 sibling = (lanes->rank ^ distance) & (0 - distance);
            coop__copy_words(other, x, words);
            coop__lanes_move(lanes, other, words, sibling < lanes->count ? sibling : lanes->rank);
            if (sibling < lanes->count) coop__join_halves(fold, user, x, other, lanes->rank & distance);
        }
    } else if (numbers >= 4 && numbers <= lanes->count) {
        coop__reduce_transposed(lanes, fold, x);
    } else {
        COOP_UNROLL
        for (coop__u32 step = 0; step < 5; step++) {
            coop__u32 distance = 1U << step, i = 0;
            if (distance >= lanes->count) continue;
            do other[i] = coop__shuffle_xor(x[i], lanes->lane, distance);
            while (COOP__NEXT(i, 1, words));
            coop__join_halves(fold, user, x, other, lanes->lane & distance);
        }
    }
}

/* x becomes the value of the member `distance` ranks below, or stays. */
COOP_FN void coop__lanes_shift(const coop__lanes *lanes, bool in_step, coop__u32 *x, coop__u32 words,
                               coop__u32 distance)
{
    coop__u32 i = 0;
    if (!in_step)
        coop__lanes_move(lanes, x, words, lanes->rank >= distance ? lanes->rank - distance : lanes->rank);
    else
        do x[i] = coop__shuffle_up(x[i], lanes->lane, distance, lanes->count);
        while (COOP__NEXT(i, 1, words));
}

COOP_FN void coop__scan_step(const coop__lanes *lanes, bool in_step, coop__fold fold, coop__combiner *user,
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
COOP_FN void coop__lanes_scan(const coop__lanes *lanes, coop__fold fold, coop__combiner *user, coop__u32 *x,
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
    /* Only a whole warp may skip the shuffle: tiles that are in step may have different operators. */
    if (exclusive && !COOP__IS_STRUCT(fold) && !COOP__IS_FLOAT(type) && COOP__OP(fold) == COOP_SUM
        && lanes->count == 32) {
        coop__set_number(type, x, coop__get_number(type, sum) - coop__get_number(type, x));
        return;
    }
    coop__copy_words(x, sum, COOP__WORDS(fold));
    if (exclusive) coop__lanes_shift(lanes, in_step, x, COOP__WORDS(fold), 1);
}

#endif
