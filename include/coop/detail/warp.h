/* Reducing, scanning and moving values among the lanes of one warp. Nothing here touches memory. */
#ifndef COOP__DETAIL_WARP_H
#define COOP__DETAIL_WARP_H

#include "fold.h"
#include "redux.h"
#include "team.h"

/* The whole warp is a constant mask, which spares the hardware a check of the mask at each instruction. */
COOP__INLINE bool coop__is_full(const coop__lanes *lanes) { return lanes->with_warp || lanes->count == 32; }

/* Each lane takes the value of the member of rank `from`. */
COOP_FN void coop__lanes_move(const coop__lanes *lanes, coop__u32 *x, coop__u32 words, coop__u32 from)
{
    coop__u32 lane = coop__lane_at(lanes, from);
    for (coop__u32 i = 0; i < words; i++)
        x[i] = coop__shuffle(coop__is_full(lanes) ? COOP__ALL_LANES : lanes->mask, x[i], lane);
}

COOP_FN coop__u32 coop__lanes_ballot(const coop__lanes *lanes, bool predicate)
{
    return coop__ballot(coop__is_full(lanes) ? COOP__ALL_LANES : lanes->mask, predicate) & lanes->mask;
}

/*
 * Whether all 32 lanes are making this call, in aligned tiles of one size. Independent tiles usually are, and can then
 * use the constant mask too. Lanes that are active at one instruction have taken the same branches, so a separate
 * instruction for each size shows that they agree on it, and on having a single number to fold.
 */
COOP_FN bool coop__in_step(const coop__lanes *lanes, coop__fold fold)
{
    if (lanes->count == 32) return true;
    if (!lanes->tile || lanes->with_warp) return lanes->tile;
    if (fold.user || fold.words != coop__type_words(fold.type)) return false;
    coop__u32 active = 0;
    if (lanes->count == 2) active = coop__active_lanes(2);
    if (lanes->count == 4) active = coop__active_lanes(4);
    if (lanes->count == 8) active = coop__active_lanes(8);
    if (lanes->count == 16) active = coop__active_lanes(16);
    return active == COOP__ALL_LANES;
}

/* x = x op other where the caller's is the lower half, else other op x. */
COOP_FN void coop__join_halves(coop__fold fold, coop__u32 *x, coop__u32 *other, bool is_upper)
{
    for (coop__u32 i = 0; fold.user && i < fold.words; i++) {
        coop__u32 own = x[i];
        x[i] = is_upper ? other[i] : own;
        other[i] = is_upper ? own : other[i];
    }
    coop__combine(fold, x, other);
}

/*
 * Several numbers at once: while lanes have more than one left, two partners each give the other half of theirs.
 * Number i ends in the lanes whose rank is i in its low bits. Eight numbers take 17 shuffles and not 40.
 */
COOP_FN void coop__reduce_transposed(const coop__lanes *lanes, coop__fold fold, coop__u32 *x)
{
    coop__u32 words = coop__type_words(fold.type), numbers = fold.words / words, left = numbers;
    coop__fold one = coop__fold_of_numbers(fold.type, fold.op, 1);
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
            coop__combine(one, x + (coop__u32)(pair * words), other);
        }
        left = (left + 1) / 2;
    }
    for (coop__u32 i = fold.words; i-- > 0;)
        x[i] = coop__shuffle(COOP__ALL_LANES, x[i % words], lanes->first + i / words);
}

/* Every lane gets the fold of all, as a balanced tree over neighbouring ranks, whichever path computes it. */
COOP_FN void coop__lanes_reduce(const coop__lanes *lanes, coop__fold fold, coop__u32 *x)
{
    coop__u32 other[COOP__MAX_WORDS], numbers = fold.user ? 1 : fold.words / coop__type_words(fold.type);
    if (lanes->count == 32 && coop__has_redux(fold)) {
        coop__redux_words(COOP__ALL_LANES, fold, x);
    } else if (!coop__in_step(lanes, fold)) {
        /* Any lanes. All ranks of a subtree hold its fold, so the sibling's first rank speaks for it, if it exists. */
        for (coop__u32 distance = 1; distance < lanes->count; distance *= 2) {
            coop__u32 sibling = (lanes->rank ^ distance) & (0 - distance);
            coop__copy_words(other, x, fold.words);
            coop__lanes_move(lanes, other, fold.words, sibling < lanes->count ? sibling : lanes->rank);
            if (sibling < lanes->count) coop__join_halves(fold, x, other, lanes->rank & distance);
        }
    } else if (numbers >= 4 && numbers <= lanes->count) {
        coop__reduce_transposed(lanes, fold, x);
    } else {
        for (coop__u32 distance = 1; distance < lanes->count; distance *= 2) {
            for (coop__u32 i = 0; i < fold.words; i++) other[i] = coop__shuffle_xor(x[i], lanes->lane, distance);
            coop__join_halves(fold, x, other, lanes->lane & distance);
        }
    }
}

/* Each lane takes the value of the member `distance` ranks below, or keeps its own. */
COOP_FN void coop__lanes_shift(const coop__lanes *lanes, bool in_step, coop__u32 *x, coop__u32 words,
                               coop__u32 distance)
{
    if (!in_step) coop__lanes_move(lanes, x, words, lanes->rank >= distance ? lanes->rank - distance : lanes->rank);
    for (coop__u32 i = 0; in_step && i < words; i++) x[i] = coop__shuffle_up(x[i], lanes->lane, distance, lanes->count);
}

COOP_FN void coop__scan_steps(const coop__lanes *lanes, bool in_step, coop__fold fold, coop__u32 *x)
{
    for (coop__u32 distance = 1; distance < lanes->count; distance *= 2) {
        if (in_step && !fold.user && fold.type <= COOP__U32 && fold.op == COOP_SUM) {
            x[0] = coop__add_up(x[0], lanes->lane, distance, lanes->count);
            continue;
        }
        coop__u32 lower[COOP__MAX_WORDS];
        coop__copy_words(lower, x, fold.words);
        coop__lanes_shift(lanes, in_step, lower, fold.words, distance);
        if (lanes->rank >= distance) coop__prepend(fold, lower, x);
    }
}

/* x becomes the inclusive scan of one number or struct. `before`, if given, gets the exclusive one, except at rank 0.
 */
COOP_FN void coop__lanes_scan(const coop__lanes *lanes, coop__fold fold, coop__u32 *x, coop__u32 *before)
{
    bool in_step = coop__in_step(lanes, fold);
    if (before) coop__copy_words(before, x, fold.words);
    if (in_step)
        coop__scan_steps(lanes, true, fold, x);
    else
        coop__scan_steps(lanes, false, fold, x);
    if (!before) return;
    if (!fold.user && !coop__is_float(fold.type) && fold.op == COOP_SUM) {
        coop__set_number(fold.type, before, coop__get_number(fold.type, x) - coop__get_number(fold.type, before));
    } else {
        coop__copy_words(before, x, fold.words);
        coop__lanes_shift(lanes, in_step, before, fold.words, 1);
    }
}

#endif
