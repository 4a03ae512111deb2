/* Reducing, scanning and broadcasting over a group's part of one block: first within each warp, then across them. */
#ifndef COOP__EXCHANGE_BLOCK_H
#define COOP__EXCHANGE_BLOCK_H

#include "rake.h"

/* Up to this many words of partial results are folded by each thread alone: block_sum_latency. */
#define COOP__SERIAL_WORDS 8

/*
 * Raking wins where the other way takes many shuffles, or where a warp that is not full must fold many slots by itself.
 * The bounds are in threads, and come from block_sweep and block_scan_i32.
 */
COOP__INLINE bool coop__reduce_rakes(const coop__part *part, coop__fold fold)
{
    if (!COOP__REDUX_SERVES(fold)) return part->most * COOP__WORDS(fold) > 96 - COOP__IS_WIDE(fold);
    if (!part->whole_warps) return part->most * COOP__WORDS(fold) > COOP__SERIAL_WORDS * COOP_WARP_SIZE;
    return COOP__ELEMENT(fold) == COOP__DOUBLE && part->most > 192;
}

COOP__INLINE bool coop__scan_rakes(const coop__part *part, coop__fold fold)
{
    if (part->most <= (COOP__IS_WIDE(fold) ? 256 : 192)) return false;
    return !COOP__REDUX_SERVES(fold) || !part->whole_warps || (!COOP__IS_WIDE(fold) && part->most <= 256);
}

/* For whole warps: each warp folds the first `count` slots, one to a lane. */
COOP_FN void coop__reduce_slots(const coop__part *part, coop__fold fold, coop__combiner *user, coop__slots slots,
                                coop__u32 count, coop__u32 *x)
{
    coop__lanes lanes = part->lanes;
    if (COOP__REDUX_SERVES(fold)) {
        coop__set_neutral(fold, x);
        if (lanes.lane < count) coop__copy_words(x, COOP__SLOT(slots, lanes.lane), COOP__WORDS(fold));
        coop__redux_words(COOP__ALL_LANES, fold, x);
        return;
    }
    lanes.count = count;
    lanes.rank = lanes.lane & (COOP__ALL_LANES >> 1 >> coop__leading_zeros(2 * count - 1));
    coop__copy_words(x, COOP__SLOT(slots, COOP__MIN(lanes.rank, count - 1)), COOP__WORDS(fold));
    coop__reduce_in_step(&lanes, fold, user, x, 1, !COOP__IS_POWER_OF_TWO(count));
}

/*
 * An exchange in which nothing that is written depends on where the runs lie: runs_sum. Lanes 0 and 31 fill the halves
 * of their warp's slot. A run's first piece has the latter lane, and each of its others the former.
 */
COOP__LAZY void coop__join_pieces_of_runs(const coop__part *part, coop__fold fold, coop__combiner *user, coop__u32 *x)
{
    coop__u32 words = COOP__WORDS(fold), lane = part->lanes.lane;
    coop__u32 *slot = coop__take_turn(part, 2 * words), *own = slot + (coop__u32)(2 * words * part->piece);
    if (lane == 0 || lane == COOP_WARP_SIZE - 1) coop__copy_words(own + (coop__u32)(lane % 2 * words), x, words);
    coop__pass_part(part); /* slots are written before any is read */
    if (part->pieces == 1) return;
    coop__u32 left = part->pieces;
    coop__copy_words(x, slot + words, words);
    COOP__ROLLED
    do coop__combine(fold, user, x, slot += (coop__u32)(2 * words));
    while (--left > 1);
}

/* Each warp folds its own values, and then all the warps' results. */
COOP_FN void coop__reduce_by_warps(const coop__part *part, coop__fold fold, coop__combiner *user, coop__u32 *x)
{
    coop__u32 words = COOP__WORDS(fold);
    coop__lanes_reduce(&part->lanes, fold, user, x);
    if (!COOP__WAITS(part)) return;
    if (part->lanes.in_runs && COOP__IS_BUFFERED(part, words)) {
        coop__join_pieces_of_runs(part, fold, user, x);
        return;
    }
    coop__slots slots = coop__exchange(part, x, words, part->lanes.rank == 0);
    if (part->whole_warps && (!part->fixed || part->pieces * words > COOP__SERIAL_WORDS))
        coop__reduce_slots(part, fold, user, slots, part->pieces, x);
    else if (COOP__HAS_SLOT(part))
        coop__fold_slots(fold, user, slots, part->pieces, x, 0, 0);
    coop__close_slots(part, words);
}

COOP_FN void coop__part_reduce(const coop__part *part, coop__fold fold, coop__combiner *user, coop__u32 *x)
{
    if (COOP__MAY_RAKE(part, fold) && coop__reduce_rakes(part, fold)) {
        coop__rake rake;
        coop__set_number(fold, x, COOP__CALL_RAKE(coop__rake_reduce, part, &rake, fold, coop__get_number(fold, x)));
    } else {
        coop__reduce_by_warps(part, fold, user, x);
    }
}

/* The thread of rank `from` gives its words to all. */
COOP__LAZY void coop__part_broadcast(const coop__part *part, coop__u32 *x, coop__u32 words, coop__u32 from)
{
    /* Runs that share a warp must all shuffle or none. In those that leave it, the source keeps its own words. */
    if (part->lanes.in_runs) coop__lanes_move(&part->lanes, x, words, COOP__HAS_SLOT(part) ? part->lanes.rank : from);
    if (COOP__WAITS(part)) {
        coop__slots slots = coop__exchange(part, x, words, part->rank == from);
        coop__u32 piece = (part->lead + from) / COOP_WARP_SIZE;
        if (COOP__HAS_SLOT(part)) coop__copy_words(x, COOP__SLOT(slots, piece), words);
        coop__close_slots(part, words);
    }
    if (!part->lanes.in_runs && (!COOP__WAITS(part) || !COOP__HAS_SLOT(part)))
        coop__lanes_move(&part->lanes, x, words, from);
}

/* Folds the numbers before slot `own`, if there are any. With a constant count, each is one predicated instruction. */
COOP__LAZY void coop__fold_earlier_slots(coop__fold fold, coop__slots slots, coop__u32 count, coop__u32 own,
                                         coop__u32 *prefix)
{
    coop__u64 sum = coop__get_number(fold, slots.base);
    COOP_UNROLL
    for (coop__u32 i = 1; i + 1 < count; i++) {
        coop__u64 next = coop__get_number(fold, slots.base + (coop__u32)(i * slots.stride));
        if (i < own) sum = COOP__OPERATE(fold, sum, next);
    }
    coop__set_number(fold, prefix, sum);
}

/* Puts the fold of all that comes earlier, `prefix`, before a scan. An exclusive scan has no value at its `first`. */
COOP__LAZY void coop__extend_scan(coop__fold fold, coop__combiner *user, const coop__u32 *prefix, coop__u32 *x,
                                  bool first)
{
    if (first)
        coop__copy_words(x, prefix, COOP__WORDS(fold));
    else
        coop__prepend(fold, user, prefix, x);
}

/* What a scan gives: the fold up to the caller or short of it, and perhaps the fold of all. */
enum { COOP__INCLUSIVE = 0, COOP__EXCLUSIVE = 1, COOP__WITH_TOTAL = 2 };

/* x becomes its scan, which at rank 0 of an exclusive one means nothing. */
COOP__LAZY void coop__part_scan(const coop__part *part, coop__fold fold, coop__combiner *user, coop__u32 *x,
                                coop__u32 form, coop__u32 *total)
{
    const coop__lanes *lanes = &part->lanes;
    coop__u32 prefix[COOP__MAX_WORDS] = {0}, words = COOP__WORDS(fold);
    bool exclusive = form & COOP__EXCLUSIVE, totals = form & COOP__WITH_TOTAL;
    if (COOP__MAY_RAKE(part, fold) && coop__scan_rakes(part, fold)) {
        coop__rake rake;
        coop__u32 sum[2] = {0, 0};
        coop__set_number(fold, x,
                         COOP__CALL_RAKE(COOP__INSTANCE(coop__rake_scan), part, &rake, fold, coop__get_number(fold, x),
                                         exclusive, sum));
        coop__set_number(fold, total, coop__get_number(fold, sum));
        return;
    }
    coop__lanes_scan(lanes, fold, user, x, exclusive, total);
    if (totals && lanes->in_runs) coop__lanes_move(lanes, total, words, lanes->count - 1);
    if (COOP__WAITS(part)) {
        coop__slots slots = coop__exchange(part, total, words, lanes->rank == lanes->count - 1);
        if (COOP__REDUX_SERVES(fold) && part->whole_warps && part->most * words > 4 * COOP_WARP_SIZE) {
            coop__reduce_slots(part, fold, user, slots, part->piece, prefix);
            if (totals) coop__reduce_slots(part, fold, user, slots, part->pieces, total);
        } else if (part->fixed && !totals && COOP__IS_ONE_NUMBER(fold) && part->starts_warps) {
            coop__fold_earlier_slots(fold, slots, part->pieces, part->piece, prefix);
        } else if (COOP__HAS_SLOT(part)) {
            coop__fold_slots(fold, user, slots, part->pieces, total, part->piece, prefix);
        }
        coop__close_slots(part, words);
        if (part->piece > 0) coop__extend_scan(fold, user, prefix, x, exclusive && lanes->rank == 0);
    }
    if (totals && !lanes->in_runs && (!COOP__WAITS(part) || !COOP__HAS_SLOT(part)))
        coop__lanes_move(lanes, total, words, lanes->count - 1);
}

#endif
