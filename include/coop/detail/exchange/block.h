/* Reducing, scanning and broadcasting over a group's part of one block: first within each warp, then across them. */
#ifndef COOP__EXCHANGE_BLOCK_H
#define COOP__EXCHANGE_BLOCK_H

#include "rake.h"

/* Up to this many words of partial results are folded by each thread alone: block_sum_latency. */
#define COOP__SERIAL_WORDS 8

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

COOP_FN void coop__part_reduce(const coop__part *part, coop__fold fold, coop__combiner *user, coop__u32 *x)
{
    coop__u32 words = COOP__WORDS(fold);
    if (COOP__MAY_RAKE(part, fold) && !COOP__REDUX_SERVES(fold)
        && (!part->fixed || part->count >= COOP__RAKE_THREADS)) {
        x[0] = coop__rake_reduce(part, fold, x[0]);
        return;
    }
    coop__lanes_reduce(&part->lanes, fold, user, x);
    if (!part->waits) return;
    coop__slots slots = coop__exchange(part, x, words, part->lanes.rank == 0);
    if (part->whole_warps && (!part->fixed || part->pieces * words > COOP__SERIAL_WORDS))
        coop__reduce_slots(part, fold, user, slots, part->pieces, x);
    else if (COOP__HAS_SLOT(part))
        coop__fold_slots(fold, user, slots, part->pieces, x, false, 0, 0);
    coop__close_slots(part, words);
}

/* The thread of rank `from` gives its words to all. */
COOP__LAZY void coop__part_broadcast(const coop__part *part, coop__u32 *x, coop__u32 words, coop__u32 from)
{
    if (part->waits) {
        coop__slots slots = coop__exchange(part, x, words, part->rank == from);
        coop__u32 piece = (part->lead + from) / 32;
        if (COOP__HAS_SLOT(part)) coop__copy_words(x, COOP__SLOT(slots, piece), words);
        coop__close_slots(part, words);
    }
    if (!part->waits || !COOP__HAS_SLOT(part)) coop__lanes_move(&part->lanes, x, words, from);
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

/* x becomes its scan, which at rank 0 of an exclusive one means nothing. `total` gets the fold of all if `totals`. */
COOP__LAZY void coop__part_scan(const coop__part *part, coop__fold fold, coop__combiner *user, coop__u32 *x,
                                bool exclusive, coop__u32 *total, bool totals)
{
    const coop__lanes *lanes = &part->lanes;
    coop__u32 prefix[COOP__MAX_WORDS], words = COOP__WORDS(fold);
    if (COOP__MAY_RAKE(part, fold) && part->fixed && COOP__IS_POWER_OF_TWO(part->count)
        && part->count >= COOP__RAKE_THREADS && part->count <= 16 * 32) {
        x[0] = coop__rake_scan(part, fold, x[0], exclusive, total);
        return;
    }
    coop__lanes_scan(lanes, fold, user, x, exclusive, total);
    if (part->waits) {
        coop__slots slots = coop__exchange(part, total, words, lanes->rank == lanes->count - 1);
        if (COOP__REDUX_SERVES(fold) && part->whole_warps) {
            coop__reduce_slots(part, fold, user, slots, part->piece, prefix);
            if (totals) coop__reduce_slots(part, fold, user, slots, part->pieces, total);
        } else if (COOP__HAS_SLOT(part)) {
            coop__fold_slots(fold, user, slots, part->pieces, total, true, part->piece, prefix);
        }
        coop__close_slots(part, words);
        if (part->piece > 0) coop__extend_scan(fold, user, prefix, x, exclusive && lanes->rank == 0);
    }
    if (totals && (!part->waits || !COOP__HAS_SLOT(part))) coop__lanes_move(lanes, total, words, lanes->count - 1);
}

#endif
