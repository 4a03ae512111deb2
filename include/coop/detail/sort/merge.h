/*
 * Sorts keys with values: a stable merge sort, in place.
 *
 * A window is what the group holds in registers: `each` pairs a thread. To merge runs within a window, every pair finds
 * its new place by a binary search of the other run, and then all move at once. A longer merge is first cut into merges
 * of one window each, by rotations.
 */
#ifndef COOP__SORT_MERGE_H
#define COOP__SORT_MERGE_H

#include "sorter.h"

typedef struct {
    coop__u64 key, value;
} coop__sort_pair;

COOP__LAZY coop__sort_pair coop__pair_at(const coop__sorter *s, coop__u32 i)
{
    coop__sort_pair pair = {coop__key_at(s, i), coop__item(s->values, i, s->value_bytes)};
    return pair;
}

COOP__LAZY void coop__set_pair(const coop__sorter *s, coop__u32 i, coop__sort_pair pair)
{
    coop__set_key(s, i, pair.key);
    coop__set_item(s->values, i, s->value_bytes, pair.value);
}

COOP__LAZY coop__u64 coop__ordinal_at(const coop__sorter *s, coop__u32 i)
{
    return coop__tying_ordinal(s->key, coop__key_at(s, i));
}

/* Windows are powers of two, and so is the number of threads that hold one. */
COOP_FN coop__u32 coop__holders(const coop__sorter *s) { return coop__floor_power_of_two(s->count); }

/* One pair's search of the other run. Keys before `found` precede it. */
typedef struct {
    coop__u64 ordinal;
    coop__u32 found, end, middle;
    bool is_right;
} coop__search;

/* For pair i, in a span of `size` pairs that starts with a run of `left`. */
COOP__LAZY coop__search coop__begin_search(const coop__sorter *s, coop__u32 i, coop__u64 key, coop__u32 size,
                                           coop__u32 left)
{
    coop__u32 start = i & (0 - size), middle = start + left;
    bool is_right = i >= middle;
    coop__search search = {coop__tying_ordinal(s->key, key), is_right ? start : middle,
                           is_right ? middle : COOP__MIN(start + size, s->n), middle, is_right};
    return search;
}

/* Of two equal keys, the left run's goes first. */
COOP__LAZY void coop__try_step(const coop__sorter *s, coop__search *search, coop__u32 step)
{
    coop__u32 next = search->found + step;
    if (next > search->end) return;

    coop__u64 other = coop__ordinal_at(s, next - 1);
    if (search->is_right ? !coop__is_below(s->key, search->ordinal, other)
                         : coop__is_below(s->key, other, search->ordinal))
        search->found = next;
}

/* Merges each span of `size` in the window at `first`. A span is a sorted run of `left`, and then another. */
COOP__LAZY void coop__merge_window(const coop__sorter *s, coop__u32 each, coop__u32 first, coop__u32 size,
                                   coop__u32 left)
{
    coop__u32 holders = coop__holders(s), own = s->rank < holders ? first + s->rank : s->n;
    coop__sort_pair pairs[COOP__MOST_PAIRS_EACH];
    coop__search searches[COOP__MOST_PAIRS_EACH];
    COOP_UNROLL
    for (coop__u32 r = 0; r < each; r++) {
        coop__u32 i = own + r * holders;
        coop__sort_pair none = {0, 0};
        pairs[r] = i < s->n ? coop__pair_at(s, i) : none;
        searches[r] = coop__begin_search(s, i, pairs[r].key, size, left);
        if (i >= s->n) searches[r].end = 0;
    }

    COOP__ROLLED
    for (coop__u32 step = size / 2; step > 0; step /= 2) {
        COOP_UNROLL
        for (coop__u32 r = 0; r < each; r++) coop__try_step(s, &searches[r], step);
    }
    coop__pass_part(s->members); /* every search is over before a pair moves */

    COOP_UNROLL
    for (coop__u32 r = 0; r < each; r++) {
        coop__u32 i = own + r * holders;
        if (i < s->n) coop__set_pair(s, i + searches[r].found - searches[r].middle, pairs[r]);
    }
    coop__pass_part(s->members); /* the merged runs are stored */
}

COOP__LAZY void coop__reverse_pairs(const coop__sorter *s, coop__u32 start, coop__u32 end)
{
    COOP__ROLLED
    for (coop__u32 i = s->rank; i < (end - start) / 2; i += s->count) {
        coop__sort_pair low = coop__pair_at(s, start + i), high = coop__pair_at(s, end - 1 - i);
        coop__set_pair(s, start + i, high);
        coop__set_pair(s, end - 1 - i, low);
    }
}

/*
 * Two sorted runs meet at `middle`. Rotates the pairs that the merge would put before `cut` to there, so that each side
 * of the cut is again two sorted runs. Returns the length of the first run of all.
 */
COOP__LAZY coop__u32 coop__cut_merge(const coop__sorter *s, coop__u32 start, coop__u32 middle, coop__u32 cut,
                                     coop__u32 end)
{
    /* The left run gives its pairs before `low`, and the right run those before middle + cut - low. */
    coop__u32 low = cut - COOP__MIN(cut - start, end - middle), high = COOP__MIN(middle, cut);
    while (low < high) {
        coop__u32 probe = low + (high - low) / 2;
        if (coop__is_below(s->key, coop__ordinal_at(s, middle + (cut - probe - 1)), coop__ordinal_at(s, probe)))
            high = probe;
        else
            low = probe + 1;
    }
    coop__u32 right_end = middle + (cut - low);

    coop__pass_part(s->members); /* every member has searched before a pair moves */
    coop__reverse_pairs(s, low, middle);
    coop__reverse_pairs(s, middle, right_end);
    coop__pass_part(s->members); /* both parts are reversed before the whole is */
    coop__reverse_pairs(s, low, right_end);
    coop__pass_part(s->members); /* the rotation is stored */
    return low - start;
}

/*
 * Halves a merge of two runs of `run` until the window at `first` is a merge of its own, and returns the length of that
 * one's left run. Windows come in order. `waiting[b]` keeps the left run's length for the half of 2^b that is put off.
 */
COOP__LAZY coop__u32 coop__isolate_window(const coop__sorter *s, coop__u32 *waiting, coop__u32 window, coop__u32 first,
                                          coop__u32 run)
{
    bool is_fresh = (first & (2 * run - 1)) == 0;
    coop__u32 half = is_fresh ? run : (first & (0 - first)) / 2;
    coop__u32 left = is_fresh ? COOP__MIN(run, s->n - first) : waiting[coop__lowest_bit(first)];
    COOP__ROLLED
    for (; half >= window; half /= 2) {
        if (first + half >= s->n) continue;
        coop__u32 kept = coop__cut_merge(s, first, first + left, first + half, COOP__MIN(first + 2 * half, s->n));
        waiting[coop__lowest_bit(half)] = left - kept;
        left = kept;
    }
    return left;
}

COOP__LAZY void coop__sort_by_merging(const coop__sorter *s, coop__u32 each)
{
    coop__u32 window = each * coop__holders(s), waiting[32];
    COOP__ROLLED
    for (coop__u32 run = 1; run < s->n; run *= 2) {
        COOP__ROLLED
        for (coop__u32 first = 0; first < s->n; first += window) {
            /* Fewer pairs a thread are chosen only where they hold the whole array. */
            bool is_long = each == COOP__MOST_PAIRS_EACH && s->n > window && run >= window;
            coop__u32 left = is_long ? coop__isolate_window(s, waiting, window, first, run) : run;
            coop__merge_window(s, each, first, is_long ? window : 2 * run, left);
        }
    }
}

#endif
