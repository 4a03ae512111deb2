/*
 * Shuffles and shared memory have one pipeline, and five shuffles in every warp keep it busier than one store does. So
 * for a one-word number, all threads store theirs, a few warps fold them down to four, and all finish from those. That
 * takes two barriers, and is still faster than one, in latency too.
 */
#ifndef COOP__EXCHANGE_RAKE_H
#define COOP__EXCHANGE_RAKE_H

#include "../../vector.h"
#include "part.h"
#include "warp.h"

/* From this many threads: block_sum_throughput, warps4_sum_f32, block_scan_i32. */
#define COOP__RAKE_THREADS 128

#define COOP__MAY_RAKE(part, fold)                                                               \
    (COOP__WORDS(fold) == 1 && !COOP__IS_STRUCT(fold) && (part)->is_alone && (part)->whole_warps \
     && ((part)->has_block_barrier || (part)->run))

/* The scratch has four results for each hardware barrier, and then a word for each thread. */
typedef struct {
    coop__u32 *results, *words; /* the part's own */
} coop__rake;

COOP_FN coop__rake coop__fill_rake(const coop__part *part, coop__u32 x)
{
    coop__u32 *all = (coop__u32 *)coop__scratch_address(part->context->thread_slots);
    coop__rake rake = {all + (part->has_block_barrier ? 0 : 4 * part->barrier),
                       all + (4 * 16 + part->context->thread - part->rank)};
    rake.words[part->rank] = x;
    coop__part_barrier(part, true, false); /* all words are stored before they are raked */
    return rake;
}

COOP_FN coop__u32 coop__fold_four(coop__fold fold, const coop__u32 *aligned)
{
    coop__u32 four[4];
    coop__load_words(four, aligned);
    return coop__join_four(fold, four);
}

/* A warp rakes 256 words, eight to a lane. If that is all, its quarters give the four results; else four warps do. */
COOP_FN coop__u32 coop__rake_reduce(const coop__part *part, coop__fold fold, coop__u32 x)
{
    coop__rake rake = coop__fill_rake(part, x);
    coop__u32 lane = part->context->lane, spread = part->count > 256 ? 5 : 3;
    coop__u32 at = (part->fixed && spread == 3 ? 0 : part->rank / 32 * 256) + 4 * lane;
    const coop__u32 *own = rake.words + at;
    if (part->rank < 4U << spread) {
        coop__set_neutral(fold, &x);
        if (at < part->count) x = coop__fold_four(fold, own);
        if (at + 128 < part->count) x = coop__join(fold, x, coop__fold_four(fold, own + 128));
        x = coop__fold_four_lanes(fold, x, lane, 1);
        x = coop__join(fold, x, coop__shuffle_xor(x, lane, 4));
        if (spread == 5) x = coop__fold_four_lanes(fold, x, lane, 8);
        if (lane % (1U << spread) == 0) rake.results[part->rank >> spread] = x;
    }
    coop__part_barrier(part, true, true); /* the results are written, and the words may be reused */
    return coop__fold_four(fold, rake.results);
}

/* For 128, 256 or 512 threads. A quarter of them scan four words each, and a tile of those a quarter of the whole. */
COOP__LAZY coop__u32 coop__rake_scan(const coop__part *part, coop__fold fold, coop__u32 x, bool exclusive,
                                     coop__u32 *total)
{
    coop__rake rake = coop__fill_rake(part, x);
    coop__u32 quarter = part->count / 4, tile = quarter / 4;
    if (part->rank < quarter) {
        coop__u32 *own = rake.words + (coop__u32)(4 * part->rank), lane = part->context->lane, sum;
        coop__lanes lanes = {COOP__ALL_LANES, tile, lane & (tile - 1), lane & (0 - tile), lane, false, true, true};
        coop_vector four = coop_load_vector(own);
        coop__u32 one = four.u32[0], two = coop__join(fold, one, four.u32[1]),
                  three = coop__join(fold, two, four.u32[2]);
        coop__u32 before = coop__join(fold, three, four.u32[3]);
        coop__lanes_scan(&lanes, fold, 0, &before, true, &sum);
        if (lanes.rank == 0) coop__set_neutral(fold, &before);
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a tile has 8 lanes or more */
        if (lanes.rank == tile - 1) rake.results[part->rank / tile] = sum;
        four.u32[0] = before;
        four.u32[1] = coop__join(fold, before, one);
        four.u32[2] = coop__join(fold, before, two);
        four.u32[3] = coop__join(fold, before, three);
        coop_store_vector(own, four);
    }
    coop__part_barrier(part, true, true); /* each word has become its prefix within its quarter */
    coop_vector sums = coop_load_vector(rake.results);
    coop__u32 prefix = rake.words[part->rank], two = coop__join(fold, sums.u32[0], sums.u32[1]),
              three = coop__join(fold, two, sums.u32[2]);
    *total = coop__join(fold, three, sums.u32[3]);
    if (part->rank >= quarter)
        prefix = coop__join(fold,
                            part->rank >= 3 * quarter   ? three
                            : part->rank >= 2 * quarter ? two
                                                        : sums.u32[0],
                            prefix);
    return exclusive ? prefix : coop__join(fold, prefix, x);
}

#endif
