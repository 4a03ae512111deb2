/*
 * Top-k for a large k. Histograms of the keys' digits, from the highest down, narrow the range in which the k-th key
 * lies. One more pass then packs the keys that win, in their order. The group holds all the lanes of its warps, whose
 * areas so have a counter for each thread.
 */
#ifndef COOP__SORT_THRESHOLD_H
#define COOP__SORT_THRESHOLD_H

#include "../exchange/block.h"
#include "../items/move.h"
#include "sorter.h"
#include "stripe.h"

/* Loads that a thread has in flight, and items that it packs at a time: top_k_in_block. */
#define COOP__KEYS_AT_ONCE 16
#define COOP__KEYS_IN_FLIGHT(key) (COOP__IS_WIDE(key) ? COOP__KEYS_AT_ONCE / 2U : COOP__KEYS_AT_ONCE)

/* The keys whose merit is above low + span win, and so do the first `wanted` of those from low to there. */
typedef struct {
    coop__u64 low, span;
    coop__u32 wanted;
} coop__threshold;

/* How far a key's merit is above the range's start. For one below it, that wraps to more than any span. */
COOP__LAZY coop__u64 coop__height(coop__element key, const coop__threshold *t, coop__u64 merit)
{
    return COOP__IS_WIDE(key) ? merit - t->low : (coop__u32)merit - (coop__u32)t->low;
}

/* Each thread gets the number of keys in the range that have one digit. Rank 0 has the highest. */
COOP__LAZY coop__u32 coop__count_digits(const coop__part *members, const coop__stripes *s, const coop__threshold *t,
                                        coop__u32 shift)
{
    coop__u32 *areas = COOP__FIRST_AREA(members), each = COOP__KEYS_IN_FLIGHT(s->key);
    coop__u32 *own = areas + (coop__u32)(members->piece * COOP__AREA_WORDS + members->lanes.lane);
    coop__sync_lanes(COOP__ALL_LANES); /* no lane still uses the area for an exchange */
    *own = 0;
    coop__pass_part(members); /* the counters are clear before any is raised */
    COOP__ROLLED
    for (coop__u32 first = s->rank; first < s->n; first += each * s->count) {
        coop__u64 bits[COOP__KEYS_AT_ONCE];
        COOP_UNROLL
        for (coop__u32 j = 0; j < each; j++)
            bits[j] = coop__item(s->keys, COOP__MIN(first + j * s->count, s->n - 1), COOP__BYTES(s->key));
        COOP_UNROLL
        for (coop__u32 j = 0; j < each; j++) {
            coop__u64 height = coop__height(s->key, t, coop__merit(s->key, bits[j])), depth = t->span - height;
            coop__u32 rank = COOP__IS_WIDE(s->key) ? (coop__u32)(depth >> shift) : (coop__u32)depth >> shift;
            if (first + j * s->count < s->n && !coop__is_below(s->key, t->span, height))
                coop__update(areas + (coop__u32)(rank + rank / COOP_WARP_SIZE * (COOP__AREA_WORDS - COOP_WARP_SIZE)),
                             COOP__ATOMIC_ADD, COOP__U32, 1, 0, COOP_RELAXED, COOP_BLOCK);
        }
    }
    coop__pass_part(members); /* all keys are counted */
    return *own;
}

/* Stops when the range is one merit, or when all of its keys win. k is from 1 to n. */
COOP__LAZY coop__threshold coop__find_threshold(const coop__part *members, const coop__stripes *s, coop__u32 k)
{
    coop__threshold t = {0, COOP__ALL_BITS(s->key), k};
    coop__u32 digit_bits = coop__highest_bit(s->count), shift = 8 * COOP__BYTES(s->key);
    COOP__ROLLED
    for (bool is_settled = k == s->n; !is_settled && shift > 0;) {
        shift -= COOP__MIN(digit_bits, shift);
        coop__u32 count = coop__count_digits(members, s, &t, shift);
        coop__u32 above[COOP__MAX_WORDS] = {count}, unused[COOP__MAX_WORDS];
        coop__part_scan(members, COOP__NUMBERS(COOP__UINT32, COOP_SUM, 1), 0, above, COOP__INCLUSIVE, unused);

        /* The thread whose digit has the k-th key tells all: its rank, times 2, plus whether that is the digit's last.
         */
        bool has_it = above[0] - count < t.wanted && t.wanted <= above[0];
        coop__u32 news[COOP__MAX_WORDS] = {has_it ? 2 * s->rank + (t.wanted == above[0]) : 0,
                                           has_it ? t.wanted - (above[0] - count) : 0};
        coop__part_reduce(members, COOP__NUMBERS(COOP__UINT32, COOP_OR, 2), 0, news);
        coop__u64 high = t.low + t.span - ((coop__u64)(news[0] / 2) << shift);
        t.span = (1ULL << shift) - 1;
        t.low = high - t.span;
        t.wanted = news[1];
        is_settled = news[0] % 2;
    }
    return t;
}

/* Writes the winners and their positions to the sorter's arrays, a tile at a time. */
COOP__LAZY void coop__pack_winners(const coop_group *g, const coop__sorter *top, const coop__stripes *s,
                                   const coop__threshold *t)
{
    coop__u32 bytes = COOP__BYTES(s->key), each = COOP__KEYS_IN_FLIGHT(s->key), above = 0, within = 0;
    COOP__ROLLED
    for (coop__u32 first = 0; first < s->n; first += each * s->count) {
        COOP__ALIGNED(8) char xs[4 * COOP__KEYS_AT_ONCE];
        coop__u32 own = first + s->rank * each, is_above = 0, is_within = 0;
        coop__u64 pad = 0;
        coop__move_items(*g, (const char *)s->keys + (coop__u64)first * bytes, xs, bytes, each, s->n - first, &pad);
        COOP_UNROLL
        for (coop__u32 j = 0; j < each; j++) {
            coop__u64 merit = coop__merit(s->key, coop__read_bits(bytes, xs + (coop__u32)(j * bytes)));
            is_above |= (coop__u32)coop__is_below(s->key, t->low + t->span, merit) << j;
            is_within |= (coop__u32)!coop__is_below(s->key, merit, t->low) << j;
        }
        coop__u32 exists = own < s->n ? (1U << COOP__MIN(s->n - own, each)) - 1 : 0;
        is_within &= exists & ~is_above;
        is_above &= exists;

        /* One scan serves both counts, in the halves of a word. */
        coop__u32 before[COOP__MAX_WORDS] = {coop__popc(is_above) << 16 | coop__popc(is_within)},
                  total[COOP__MAX_WORDS];
        coop__part_scan(top->members, COOP__NUMBERS(COOP__UINT32, COOP_SUM, 1), 0, before,
                        COOP__EXCLUSIVE | COOP__WITH_TOTAL, total);
        if (s->rank == 0) before[0] = 0;
        coop__u32 ties = within + (before[0] & 0xffff), place = above + (before[0] >> 16) + COOP__MIN(ties, t->wanted);
        COOP_UNROLL
        for (coop__u32 j = 0; j < each; j++) {
            bool wins = is_above >> j & 1 || (is_within >> j & 1 && ties++ < t->wanted);
            if (!wins) continue;
            coop__set_key(top, place, coop__read_bits(bytes, xs + (coop__u32)(j * bytes)));
            coop__set_item(top->values, place++, sizeof(coop_index), own + j);
        }
        above += total[0] >> 16;
        within += total[0] & 0xffff;
    }
}

#endif
