/*
 * The searches of top-k. The keys are cut into slots, which are the aligned 16 bytes that hold them, and thread r's
 * stripe is slots r, r + count, r + 2 count and so on. The first and the last slot may be partly outside the array.
 */
#ifndef COOP__SORT_STRIPE_H
#define COOP__SORT_STRIPE_H

#include "../value/fold.h"
#include "keys.h"

/* Loads that a thread has in flight. */
#define COOP__SLOTS_AT_ONCE 4

typedef struct {
    const void *keys;
    coop__element key;
    coop__u32 n, rank, count;
} coop__stripes;

/* A key and its position. Greater is better in both fields, and zero in both stands for no key. */
typedef struct {
    coop__u64 merit;
    coop__u32 inverted_index;
} coop__candidate;

COOP_FN coop__u32 coop__keys_per_slot(const coop__stripes *s) { return 16 / COOP__BYTES(s->key); }
/* The keys that would fit in slot 0 before the array. */
COOP__LAZY coop__u32 coop__lead_in(const coop__stripes *s)
{
    return (coop__u32)((coop__u64)s->keys % 16) / COOP__BYTES(s->key);
}
COOP__LAZY coop__u32 coop__stripe_of(const coop__stripes *s, coop__u32 i)
{
    return (i + coop__lead_in(s)) / coop__keys_per_slot(s) % s->count;
}

/* An ordinal under which all NaNs tie, below every number. */
COOP__LAZY coop__u64 coop__merit(coop__element key, coop__u64 bits)
{
    coop__u64 ordinal = coop__ordinal(key, bits);
    if (!COOP__IS_FLOAT(key)) return ordinal;
    return coop__is_below(key, ordinal, coop__first_nan(key)) ? (ordinal + 1) & COOP__ALL_BITS(key) : 0;
}

/* A candidate whose key has up to 32 bits, as one number. */
COOP_FN coop__u64 coop__score(coop__candidate c) { return c.merit << 32 | c.inverted_index; }

COOP__LAZY bool coop__is_better(coop__element key, coop__candidate a, coop__candidate b)
{
    if (!COOP__IS_WIDE(key)) return coop__score(a) > coop__score(b);
    return a.merit > b.merit || (a.merit == b.merit && a.inverted_index > b.inverted_index);
}

COOP__LAZY coop__candidate coop__candidate_at(const coop__stripes *s, coop__u32 i)
{
    coop__candidate c = {coop__merit(s->key, coop__item(s->keys, i, COOP__BYTES(s->key))), ~i};
    return c;
}

/* Orders whole slots by their best keys. Floats are compared as such, which is one instruction a key. */
COOP__LAZY coop__u64 coop__slot_merit(coop__element key, const coop__u32 *words)
{
    coop__u32 bytes = COOP__BYTES(key);
    if (bytes == 8)
        return coop__greater(key, coop__merit(key, coop__get_number(key, words)),
                             coop__merit(key, coop__get_number(key, words + 2)));

    coop__u64 best = 0;
    COOP_UNROLL
    for (coop__u32 i = 0; i < 16 / bytes; i++) {
        coop__u64 bits = words[i * bytes / 4] >> i * bytes % 4 * 8 & COOP__ALL_BITS(key);
        if (key == COOP__HALF || key == COOP__BFLOAT) bits = coop__widen(key, (coop__u32)bits);
        if (COOP__IS_FLOAT(key))
            best = i == 0 ? bits : coop__float_pick(false, true, best, bits);
        else
            best = coop__greater(key, best, coop__ordinal(key, bits));
    }
    return COOP__IS_FLOAT(key) ? coop__merit(COOP__FLOAT, best) : best;
}

/* A thread's walk along its stripe. */
typedef struct {
    coop__u32 slot, best_slot;
    coop__u64 best_merit;
} coop__stripe_walk;

COOP__LAZY void coop__walk_slots(const coop__stripes *s, coop__stripe_walk *walk, coop__u32 slots)
{
    const char *slot_0 = (const char *)s->keys - (coop__u64)s->keys % 16;
    coop__u32 loaded[COOP__SLOTS_AT_ONCE][4];
    COOP_UNROLL
    for (coop__u32 i = 0; i < slots; i++)
        coop__load_words(loaded[i], slot_0 + 16ULL * walk->slot + 16ULL * i * s->count);
    COOP_UNROLL
    for (coop__u32 i = 0; i < slots; i++) {
        coop__u64 merit = coop__slot_merit(s->key, loaded[i]);
        if (coop__is_below(s->key, walk->best_merit, merit)) walk->best_slot = walk->slot;
        walk->best_merit = coop__greater(s->key, walk->best_merit, merit);
        walk->slot += s->count;
    }
}

/* The best of `best` and the keys from `start` to `end`. */
COOP__LAZY coop__candidate coop__best_in_range(const coop__stripes *s, coop__candidate best, coop__u32 start,
                                               coop__u32 end)
{
    COOP__ROLLED
    for (coop__u32 i = start; i < end; i++) {
        coop__candidate c = coop__candidate_at(s, i);
        if (coop__is_better(s->key, c, best)) best = c;
    }
    return best;
}

/* Streams the caller's stripe, noting only which slot is best, and then looks into that one. */
COOP__LAZY coop__candidate coop__best_of_own_stripe(const coop__stripes *s)
{
    coop__u32 per_slot = coop__keys_per_slot(s), lead_in = coop__lead_in(s), whole_end = (s->n + lead_in) / per_slot;
    bool starts_partly = s->rank == 0 && lead_in > 0;
    coop__u32 first = starts_partly ? s->count : s->rank;

    coop__stripe_walk walk = {first, first, 0};
    COOP__ROLLED
    while (walk.slot + (COOP__SLOTS_AT_ONCE - 1) * s->count < whole_end)
        coop__walk_slots(s, &walk, COOP__SLOTS_AT_ONCE);
    COOP__ROLLED
    while (walk.slot < whole_end) coop__walk_slots(s, &walk, 1);

    coop__candidate best = {0, 0};
    coop__u32 start = walk.best_slot * per_slot - lead_in;
    if (first < whole_end) best = coop__best_in_range(s, best, start, start + per_slot);
    if (starts_partly) best = coop__best_in_range(s, best, 0, COOP__MIN(per_slot - lead_in, s->n));
    if (walk.slot == whole_end) best = coop__best_in_range(s, best, whole_end * per_slot - lead_in, s->n);
    return best;
}

/* All threads share one stripe's keys. Returns the best of the caller's share that is worse than `bound`. */
COOP__LAZY coop__candidate coop__best_of_share(const coop__stripes *s, coop__u32 stripe, coop__candidate bound)
{
    coop__u32 per_slot = coop__keys_per_slot(s), lead_in = coop__lead_in(s);
    coop__candidate best = {0, 0};
    COOP__ROLLED
    for (coop__u32 nth = s->rank;; nth += s->count) {
        coop__u32 place = (stripe + nth / per_slot * s->count) * per_slot + nth % per_slot;
        if (place >= s->n + lead_in) return best;
        if (place < lead_in) continue;

        coop__candidate c = coop__candidate_at(s, place - lead_in);
        if (coop__is_better(s->key, bound, c) && coop__is_better(s->key, c, best)) best = c;
    }
}

#endif
