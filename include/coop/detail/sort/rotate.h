/* Cutting a merge in two: finding the place, and rotating the items so that each side is a merge of its own. */
#ifndef COOP__SORT_ROTATE_H
#define COOP__SORT_ROTATE_H

#include "sorter.h"

/* Two sorted runs of ordinals, which meet at `middle`. */
typedef struct {
    coop__u32 start, middle, end;
} coop__runs_to_merge;

/* Where the left run's items end that the merge puts before `cut`. The right run gives the rest of those. */
COOP__LAZY coop__u32 coop__merge_path(const coop__sorter *s, coop__runs_to_merge runs, coop__u32 cut)
{
    coop__u32 low = cut - COOP__MIN(cut - runs.start, runs.end - runs.middle);
    COOP__ROLLED
    for (coop__u32 choices = COOP__MIN(runs.middle, cut) - low + 1; choices > 1; choices -= choices / 2) {
        coop__u32 probe = low + choices / 2 - 1;
        bool is_past = coop__precedes(s, coop__key_at(s, runs.middle + cut - 1 - probe), coop__key_at(s, probe));
        low = is_past ? low : probe + 1;
    }
    return low;
}

COOP__LAZY void coop__swap_items(void *array, coop__u32 bytes, coop__u32 i, coop__u32 j)
{
    coop__u64 first = coop__item(array, i, bytes), second = coop__item(array, j, bytes);
    coop__set_item(array, i, bytes, second);
    coop__set_item(array, j, bytes, first);
}

COOP__LAZY void coop__reverse_pairs(const coop__sorter *s, coop__u32 start, coop__u32 end)
{
    COOP__ROLLED
    for (coop__u32 i = s->rank; i < (end - start) / 2; i += s->count) {
        coop__swap_items(s->keys, COOP__BYTES(s->key), start + i, end - 1 - i);
        if (s->value_bytes) coop__swap_items(s->values, s->value_bytes, start + i, end - 1 - i);
    }
}

/* Leaves two sorted runs on each side of the cut. Returns the length of the first of all. */
COOP__LAZY coop__u32 coop__cut_merge(const coop__sorter *s, coop__runs_to_merge runs, coop__u32 cut)
{
    coop__u32 low = coop__merge_path(s, runs, cut), right_end = runs.middle + (cut - low);
    coop__pass_part(s->members); /* every member has searched before a pair moves */
    coop__reverse_pairs(s, low, runs.middle);
    coop__reverse_pairs(s, runs.middle, right_end);
    coop__pass_part(s->members); /* both parts are reversed before the whole is */
    coop__reverse_pairs(s, low, right_end);
    coop__pass_part(s->members); /* the rotation is stored */
    return low - runs.start;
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
        coop__runs_to_merge runs = {first, first + left, COOP__MIN(first + 2 * half, s->n)};
        coop__u32 kept = coop__cut_merge(s, runs, first + half);
        waiting[coop__lowest_bit(half)] = left - kept;
        left = kept;
    }
    return left;
}

#endif
