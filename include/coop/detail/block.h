/* Reducing, scanning and broadcasting over a group's part of one block: first within each warp, then across them. */
#ifndef COOP__DETAIL_BLOCK_H
#define COOP__DETAIL_BLOCK_H

#include "part.h"
#include "warp.h"

/* Up to this many words of partial results are folded by each thread alone: block_sum_latency, block_scan_i32. */
#define COOP__SERIAL_WORDS 8
/* From this many threads, raking beats shuffling in every warp: block_sum_throughput, warps4_sum_f32. */
#define COOP__RAKE_THREADS 128

COOP__INLINE bool coop__folds_serially(const coop__part *part, coop__fold fold)
{
    return !part->whole_warps || (part->fixed && part->pieces * fold.words <= COOP__SERIAL_WORDS);
}

/* For whole warps: each warp folds the first `count` slots, one to a lane. */
COOP_FN void coop__reduce_slots(const coop__part *part, coop__fold fold, coop__slots slots, coop__u32 count,
                                coop__u32 *x)
{
    coop__lanes lanes = part->lanes;
    if (coop__has_redux(fold)) {
        coop__set_neutral(fold, x);
        if (lanes.lane < count) coop__copy_words(x, coop__slot(slots, lanes.lane), fold.words);
    } else {
        /* Spare lanes double for other lanes, so that they end with the result too. */
        lanes.count = count;
        lanes.with_warp = true;
        lanes.tile = coop__is_power_of_two(count);
        lanes.rank = lanes.tile ? lanes.lane & (count - 1) : coop__min(lanes.lane, count - 1);
        coop__copy_words(x, coop__slot(slots, lanes.rank), fold.words);
    }
    coop__lanes_reduce(&lanes, fold, x);
}

COOP_FN coop__u32 coop__fold_four(coop__fold fold, const coop__u32 *four)
{
    coop__u64 lower = coop__operate(fold.type, fold.op, four[0], four[1]),
              upper = coop__operate(fold.type, fold.op, four[2], four[3]);
    return (coop__u32)coop__operate(fold.type, fold.op, (coop__u32)lower, (coop__u32)upper);
}

/*
 * Shuffles and shared memory have one pipeline, and five shuffles in every warp keep it busier than one store does. So
 * where redux cannot help, all threads store their word, and the first warp alone folds them down to four.
 */
COOP__INLINE bool coop__rakes(const coop__part *part, coop__fold fold)
{
    return fold.words == 1 && !fold.user && !coop__has_redux(fold) && part->is_alone && part->whole_warps
           && coop__is_buffered(part, 4) && part->count >= COOP__RAKE_THREADS;
}

COOP_FN coop__u32 coop__rake(const coop__part *part, coop__fold fold, coop__u32 x)
{
    coop__context *c = part->context;
    coop__u32 *all = (coop__u32 *)coop__scratch_address(c->thread_slots), lane = part->lanes.lane, four[4];
    coop__u32 *results = coop__open_slots(part, 4).first;
    all[c->thread] = x;
    coop__part_barrier(part, true, false); /* all words are stored before the first warp reads them */
    if (part->rank < 32) {
        const coop__u32 *column = all + (c->thread + 3 * lane);
        COOP_UNROLL
        for (coop__u32 row = 0; row < COOP__MAX_BLOCK_THREADS; row += 128) {
            if (row >= c->max_threads || (row > 0 && row + 4 * lane >= part->count)) break;
            coop__copy_aligned(four, column + row, 16, 16);
            x = row == 0 ? coop__fold_four(fold, four)
                         : (coop__u32)coop__operate(fold.type, fold.op, x, coop__fold_four(fold, four));
        }
        for (coop__u32 distance = 1; distance < 8; distance *= 2)
            x = (coop__u32)coop__operate(fold.type, fold.op, x, coop__shuffle_xor(x, lane, distance));
        if (lane % 8 == 0) results[lane / 8] = x;
    }
    coop__part_barrier(part, true, true); /* the four results are written, and the words may be reused */
    coop__copy_aligned(four, results, 16, 16);
    return coop__fold_four(fold, four);
}

COOP_FN void coop__part_reduce(const coop__part *part, coop__fold fold, coop__u32 *x)
{
    if (coop__rakes(part, fold)) {
        x[0] = coop__rake(part, fold, x[0]);
        return;
    }
    coop__lanes_reduce(&part->lanes, fold, x);
    if (!part->waits) return;
    coop__slots slots = coop__exchange(part, x, fold.words, part->lanes.rank == 0);
    if (!coop__folds_serially(part, fold))
        coop__reduce_slots(part, fold, slots, part->pieces, x);
    else if (coop__has_slot(part))
        coop__fold_slots(fold, slots, part->pieces, 0, 0, x);
    coop__close_slots(part, fold.words);
}

/* The thread of rank `from` gives its words to all. */
COOP_FN void coop__part_broadcast(const coop__part *part, coop__u32 *x, coop__u32 words, coop__u32 from)
{
    if (part->waits) {
        coop__slots slots = coop__exchange(part, x, words, part->rank == from);
        if (coop__has_slot(part)) coop__copy_words(x, coop__slot(slots, (part->lead + from) / 32), words);
        coop__close_slots(part, words);
    }
    if (!part->waits || !coop__has_slot(part)) coop__lanes_move(&part->lanes, x, words, from);
}

/* Puts the fold of all that comes earlier, `prefix`, before a scan. An exclusive scan has no value at its `first`. */
COOP_FN void coop__extend_scan(coop__fold fold, const coop__u32 *prefix, coop__u32 *x, bool first)
{
    if (first)
        coop__copy_words(x, prefix, fold.words);
    else
        coop__prepend(fold, prefix, x);
}

/* x becomes its scan, which at rank 0 of an exclusive one means nothing. `total` gets the fold of all, if it is given.
 */
COOP_FN void coop__part_scan(const coop__part *part, coop__fold fold, coop__u32 *x, bool exclusive, coop__u32 *total)
{
    const coop__lanes *lanes = &part->lanes;
    coop__u32 sum[COOP__MAX_WORDS], prefix[COOP__MAX_WORDS];
    coop__copy_words(sum, x, fold.words);
    coop__lanes_scan(lanes, fold, sum, exclusive ? x : 0);
    if (!exclusive) coop__copy_words(x, sum, fold.words);

    if (part->waits) {
        coop__slots slots = coop__exchange(part, sum, fold.words, lanes->rank == lanes->count - 1);
        if (coop__has_redux(fold) && part->whole_warps) {
            coop__reduce_slots(part, fold, slots, part->piece, prefix);
            if (total) coop__reduce_slots(part, fold, slots, part->pieces, sum);
        } else if (coop__has_slot(part)) {
            coop__fold_slots(fold, slots, part->pieces, part->piece, prefix, sum);
        }
        coop__close_slots(part, fold.words);
        if (part->piece > 0) coop__extend_scan(fold, prefix, x, exclusive && lanes->rank == 0);
    }
    if (!total) return;
    if (!part->waits || !coop__has_slot(part)) coop__lanes_move(lanes, sum, fold.words, lanes->count - 1);
    coop__copy_words(total, sum, fold.words);
}

#endif
