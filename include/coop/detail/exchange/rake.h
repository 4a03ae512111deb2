/*
 * Raking: all threads store a number, a few warps fold them, and all finish from a few results. Shuffles and shared
 * memory have one pipeline, and five shuffles in every warp keep it busier than one store does. So this takes two
 * barriers, and is still faster than one.
 *
 * Each thread stores one word in its warp's area. For numbers of two words, neighbouring lanes first fold theirs, and
 * each stores half of that. The threads form four sections, or two with such numbers. A tile of lanes rakes each
 * section, four or eight numbers to a lane, and puts the section's total into the last four words of every warp's area.
 * A reduce so adds neighbours first, as a balanced tree, whatever the sizes below.
 */
#ifndef COOP__EXCHANGE_RAKE_H
#define COOP__EXCHANGE_RAKE_H

#include "part.h"
#include "warp.h"

/* The part must be alone and made of all its warps' lanes, and its first warp must be full. */
#define COOP__MAY_RAKE(part, fold)                                                                         \
    (COOP__IS_ONE_NUMBER(fold) && (part)->is_alone                                                         \
     && COOP__IS_KIND((part)->barrier.kind, COOP__KIND_BLOCK | COOP__KIND_NAMED_RUN | COOP__KIND_WARP_RUN) \
     && ((part)->whole_warps || (part)->pieces > 1))

/* All that raking needs. It leads to nothing else, so a call through COOP__IN_KERNEL keeps nothing else in memory. */
typedef struct {
    coop__barrier barrier;
    coop__u32 *areas; /* the first warp's area, which the others follow */
    coop__u32 count, rank;
} coop__rake;

#define COOP__RAKE_TILE(part) ((part)->most <= 256 || (part)->count <= 256 ? 8U : (part)->most <= 512 ? 16U : 32U)

/*
 * Calls f(&rake, tile, fours, whole, fold, ...). `tile` lanes rake a section, each `fours` times four numbers, and the
 * part consists of `whole` warps or not. These are apart, so that the inliner can drop what they rule out.
 */
#define COOP__CALL_RAKE(f, part, rake, ...)                                                   \
    COOP__IN_KERNEL(&(part)->barrier, f)(coop__start_rake(part, rake), COOP__RAKE_TILE(part), \
                                         (part)->most <= 128 ? 1U : 2U, (part)->whole_warps, __VA_ARGS__)

COOP__INLINE coop__rake *coop__start_rake(const coop__part *part, coop__rake *rake)
{
    rake->barrier = part->barrier;
    rake->areas = COOP__FIRST_AREA(part);
    rake->count = part->count;
    rake->rank = part->rank;
    /* No lane still uses the area for an exchange of fewer lanes. */
    if (part->context->splits.cuts_warps) coop__sync_lanes(COOP__ALL_LANES);
    return rake;
}

/* A lane's numbers are this many threads'. */
#define COOP__RAKED_THREADS(fours, fold) (4 * (fours) * COOP__WORDS(fold))
#define COOP__OWN_AREA(rake) ((rake)->areas + (coop__u32)((rake)->rank / COOP_WARP_SIZE * COOP__AREA_WORDS))

/* Where the word of the thread of this rank lies. */
#define COOP__RAKED(rake, rank) \
    ((rake)->areas + (coop__u32)((rank) + (rank) / COOP_WARP_SIZE * (COOP__AREA_WORDS - COOP_WARP_SIZE)))

/* The number that the caller's neighbour has, or a neutral one if it has no neighbour. */
COOP_FN coop__u64 coop__neighbours_number(const coop__rake *rake, bool whole, coop__fold fold, coop__u64 x)
{
    coop__u32 lane = rake->rank % COOP_WARP_SIZE, from = whole || (rake->rank ^ 1) < rake->count ? lane ^ 1 : lane;
    coop__u64 other = (coop__u64)coop__shuffle(COOP__ALL_LANES, (coop__u32)(x >> 32), from) << 32
                      | coop__shuffle(COOP__ALL_LANES, (coop__u32)x, from);
    return from == lane ? COOP__NEUTRAL(fold) : other;
}

/* Stores the caller's word of `number`, and waits until all are stored. */
COOP_FN void coop__fill_rake(const coop__rake *rake, bool whole, coop__fold fold, coop__u64 number)
{
    coop__u32 words = COOP__WORDS(fold), lane = rake->rank % COOP_WARP_SIZE;
    coop__u32 *own = COOP__OWN_AREA(rake);
    own[lane] = (coop__u32)(number >> 32 * (lane % words));
    if (!whole && rake->rank + 1 == rake->count) {
        /* The last thread completes the last four numbers. */
        COOP__ROLLED
        for (coop__u32 i = rake->count % COOP_WARP_SIZE; i % (4 * words) != 0; i++)
            own[i] = (coop__u32)((i % words != 0 && i == lane + 1 ? number : COOP__NEUTRAL(fold)) >> 32 * (i % words));
    }
    coop__pass(&rake->barrier, true); /* all words are stored before they are raked */
}

/* Four numbers, from 16-byte aligned words. */
COOP_FN void coop__load_four(coop__fold fold, coop__u64 *numbers, const coop__u32 *from)
{
    coop__u32 words[8];
    coop__load_words(words, from);
    if (COOP__IS_WIDE(fold)) coop__load_words(words + 4, from + 4);
    COOP_UNROLL
    for (coop__u32 i = 0; i < 4; i++) numbers[i] = coop__get_number(fold, words + (coop__u32)(i * COOP__WORDS(fold)));
}

COOP_FN coop__u64 coop__fold_four(coop__fold fold, const coop__u32 *from)
{
    coop__u64 n[4];
    coop__load_four(fold, n, from);
    return COOP__OPERATE_ON_FOUR(fold, n[0], n[1], n[2], n[3]);
}

/* Whether the caller's warp rakes. Every one that the sections need exists, since the tile follows the count. */
#define COOP__RAKES(rake, tile, fold) ((rake)->rank / COOP_WARP_SIZE * COOP_WARP_SIZE < (tile) * 4 / COOP__WORDS(fold))

/* All lanes of a tile hold its section's total, and lane i of them gives it to warp i. */
COOP_FN void coop__hand_out(const coop__rake *rake, coop__u32 tile, coop__fold fold, coop__u64 total)
{
    coop__u32 warp = rake->rank & (tile - 1), at = (rake->rank >> coop__lowest_bit(tile)) * COOP__WORDS(fold);
    if (warp < COOP__WARPS(rake->count) && at < 4)
        coop__set_number(fold, rake->areas + (coop__u32)(warp * COOP__AREA_WORDS + COOP_WARP_SIZE + at), total);
}

COOP_FN coop__u64 coop__rake_reduce(const coop__rake *rake, coop__u32 tile, coop__u32 fours, bool whole,
                                    coop__fold fold, coop__u64 x)
{
    if (COOP__IS_WIDE(fold)) x = COOP__OPERATE(fold, x, coop__neighbours_number(rake, whole, fold, x));
    coop__fill_rake(rake, whole, fold, x);
    if (COOP__RAKES(rake, tile, fold)) {
        coop__u32 lane = rake->rank % COOP_WARP_SIZE, first = rake->rank * COOP__RAKED_THREADS(fours, fold),
                  half = 4 * COOP__WORDS(fold);
        /* A lane without numbers loads others and drops them. With a branch, nvcc's loads wait in turn: dynamic_shape.
         */
        bool has_first = first < rake->count, has_second = fours == 2 && first + half < rake->count;
        const coop__u32 *own = COOP__RAKED(rake, has_first ? first : 0);
        x = coop__fold_four(fold, own);
        coop__u64 second = fours == 2 ? coop__fold_four(fold, own + (has_second ? half : 0)) : 0;
        x = has_second ? COOP__OPERATE(fold, x, second) : has_first ? x : COOP__NEUTRAL(fold);
        x = coop__fold_four_lanes(fold, x, lane, 1);
        x = COOP__OPERATE(fold, x, coop__trade(fold, x, lane, 4));
        if (tile == 16) x = COOP__OPERATE(fold, x, coop__trade(fold, x, lane, 8));
        if (tile == 32) x = coop__fold_four_lanes(fold, x, lane, 8);
        coop__hand_out(rake, tile, fold, x);
    }
    coop__pass(&rake->barrier, true); /* the results are written, and the words may be reused */
    coop__u32 r[4];
    coop__load_words(r, COOP__OWN_AREA(rake) + COOP_WARP_SIZE);
    if (COOP__IS_WIDE(fold)) return COOP__OPERATE(fold, coop__get_number(fold, r), coop__get_number(fold, r + 2));
    return COOP__OPERATE_ON_FOUR(fold, r[0], r[1], r[2], r[3]);
}

/* Replaces each of a raking lane's numbers by the fold of those before it in its section. */
COOP__LAZY void coop__scan_section(const coop__rake *rake, coop__u32 tile, coop__u32 fours, coop__fold fold)
{
    coop__u32 words = COOP__WORDS(fold), first = rake->rank * COOP__RAKED_THREADS(fours, fold), half = 4 * words,
              *own = COOP__RAKED(rake, first);
    coop__u64 neutral = COOP__NEUTRAL(fold),
              n[8] = {neutral, neutral, neutral, neutral, neutral, neutral, neutral, neutral};
    bool has_second = fours == 2 && first + half < rake->count;
    if (first < rake->count) coop__load_four(fold, n, own);
    if (has_second) coop__load_four(fold, n + 4, own + half);
    COOP_UNROLL
    for (coop__u32 i = 1; i < 8; i++)
        if (i < 4 * fours) n[i] = COOP__OPERATE(fold, n[i - 1], n[i]);

    coop__lanes lanes = coop__tile_of(rake->rank % COOP_WARP_SIZE, tile);
    coop__u32 before[2], sum[2], prefixes[16];
    coop__set_number(fold, before, fours == 2 ? n[7] : n[3]);
    coop__lanes_scan(&lanes, fold, 0, before, true, sum);
    coop__lanes_move(&lanes, sum, words, tile - 1);
    coop__hand_out(rake, tile, fold, coop__get_number(fold, sum));

    coop__u64 base = lanes.rank == 0 ? neutral : coop__get_number(fold, before);
    COOP_UNROLL
    for (coop__u32 i = 0; i < 8; i++)
        coop__set_number(fold, prefixes + (coop__u32)(i * words), i == 0 ? base : COOP__OPERATE(fold, base, n[i - 1]));
    COOP_UNROLL
    for (coop__u32 i = 0; i < 16; i += 4)
        if (i < half ? first < rake->count : i < 2 * half && has_second) coop__store_words(own + i, prefixes + i);
}

COOP__LAZY coop__u64 coop__rake_scan(const coop__rake *rake, coop__u32 tile, coop__u32 fours, bool whole,
                                     coop__fold fold, coop__u64 x, bool exclusive, coop__u32 *total)
{
    coop__u32 words = COOP__WORDS(fold), lane = rake->rank % COOP_WARP_SIZE, r[4];
    coop__u64 other = words == 2 ? coop__neighbours_number(rake, whole, fold, x) : 0;
    coop__fill_rake(rake, whole, fold, words == 2 ? COOP__OPERATE(fold, x, other) : x);
    if (COOP__RAKES(rake, tile, fold)) coop__scan_section(rake, tile, fours, fold);
    coop__pass(&rake->barrier, true); /* each number has become its prefix within its section */
    coop__load_words(r, COOP__OWN_AREA(rake) + COOP_WARP_SIZE);
    coop__u64 prefix = coop__get_number(fold, COOP__OWN_AREA(rake) + (lane & (0 - words)));
    coop__sync_lanes(COOP__ALL_LANES); /* all lanes have read before some use the area for an exchange */

    coop__u32 section = tile * COOP__RAKED_THREADS(fours, fold);
    coop__u64 sum = coop__get_number(fold, r), earlier = COOP__NEUTRAL(fold);
    COOP_UNROLL
    for (coop__u32 i = 1; i < 4; i++) {
        if (i * words >= 4) continue;
        if (rake->rank >= i * section) earlier = sum;
        sum = COOP__OPERATE(fold, sum, coop__get_number(fold, r + (coop__u32)(i * words)));
    }
    coop__set_number(fold, total, sum);
    prefix = COOP__OPERATE(fold, earlier, prefix);
    if (words == 2 && lane % 2) prefix = COOP__OPERATE(fold, prefix, other);
    return exclusive ? prefix : COOP__OPERATE(fold, prefix, x);
}

#endif
