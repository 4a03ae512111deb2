/*
 * Merges sorted runs of ordinals in place, stably, with their values if they have any.
 *
 * A window is what the group holds in registers. Each thread makes `each` consecutive items of the result: a binary
 * search finds where its share begins in both runs, and it merges serially from there. When all have read, all store.
 * An odd `each` spreads those stores over the banks. A merge that is longer than a window is first cut by rotations.
 */
#ifndef COOP__SORT_MERGE_H
#define COOP__SORT_MERGE_H

#include "rotate.h"

/* The analyzer cannot tell that a thread stores only the items that it has merged. */
/* NOLINTBEGIN(clang-analyzer-core.*) */

#define COOP__MOST_MERGED 19

/* A thread holds at most 38 words, which fit in the 64 registers that it has in a block of 1024. */
#define COOP__MERGED_EACH(key, value_bytes) \
    ((value_bytes) == 0 || ((value_bytes) <= 4 && !COOP__IS_WIDE(key)) ? COOP__MOST_MERGED : 9U)

/* Keys and values as words, since a compiler would give a narrow one in 64 bits two registers. */
typedef struct {
    coop__u32 keys[COOP__MOST_MERGED][2], values[COOP__MOST_MERGED][2];
} coop__held;

COOP__LAZY void coop__load_number(coop__u32 *words, const void *array, coop__u32 offset, coop__u32 bytes)
{
    coop__set_number(bytes, words, coop__item((const char *)array + offset, 0, bytes));
}

COOP__LAZY void coop__choose_number(coop__u32 *words, coop__u32 bytes, bool takes_a, const coop__u32 *a,
                                    const coop__u32 *b)
{
    COOP_UNROLL
    for (coop__u32 w = 0; w < (bytes + 3) / 4; w++) {
        coop__u32 of_a = a[w], of_b = b[w];
        words[w] = takes_a ? of_a : of_b;
    }
}

#define COOP__HELD_PRECEDES(s, a, b) coop__precedes(s, coop__get_number((s)->key, a), coop__get_number((s)->key, b))

typedef struct {
    coop__u32 most;   /* a constant bound on `each` */
    coop__u32 each;   /* items that a thread merges */
    coop__u32 run;    /* the length of the runs at the start */
    coop__u32 window; /* n, or a smaller power of two */
} coop__merge_plan;

COOP__LAZY void coop__store_some(const coop__sorter *s, const coop__merge_plan *plan, const coop__held *held,
                                 coop__u32 first, coop__u32 count)
{
    char *keys = (char *)s->keys + (coop__u64)first * COOP__BYTES(s->key);
    char *values = s->value_bytes ? (char *)s->values + (coop__u64)first * s->value_bytes : 0;
    COOP_UNROLL
    for (coop__u32 j = 0; j < plan->most; j++) {
        if (j >= plan->each || j >= count) continue;
        coop__set_item(keys, j, COOP__BYTES(s->key), coop__get_number(s->key, held->keys[j]));
        if (s->value_bytes)
            coop__set_item(values, j, s->value_bytes, coop__get_number(s->value_bytes, held->values[j]));
    }
}

/* Stores at most `count` items at `first`. The last pass turns the ordinals into keys again. */
COOP__LAZY void coop__store_held(const coop__sorter *s, const coop__merge_plan *plan, coop__held *held, coop__u32 first,
                                 coop__u32 count, bool is_last_pass)
{
    if (is_last_pass) {
        COOP_UNROLL
        for (coop__u32 j = 0; j < plan->most; j++)
            if (j < plan->each)
                coop__set_number(s->key, held->keys[j], coop__key_bits(s, coop__get_number(s->key, held->keys[j])));
    }
    coop__store_some(s, plan, held, first, count);
}

/*
 * The merge's items from position `cut` on. Places count bytes from the start of the window, which is at `first`, and
 * so need no arithmetic to become addresses.
 */
COOP__LAZY void coop__merge_share(const coop__sorter *s, const coop__merge_plan *plan, coop__held *held,
                                  coop__u32 first, coop__runs_to_merge runs, coop__u32 cut)
{
    coop__u32 bytes = COOP__BYTES(s->key), left = (coop__merge_path(s, runs, cut) - first) * bytes;
    coop__u32 middle = (runs.middle - first) * bytes, end = (runs.end - first) * bytes;
    coop__u32 right = middle + (cut - first) * bytes - left, left_key[2] = {0}, right_key[2] = {0};
    const char *keys = (const char *)s->keys + (coop__u64)first * bytes;
    bool takes_right = true;
    if (left < middle) coop__load_number(left_key, keys, left, bytes);
    COOP_UNROLL
    for (coop__u32 j = 0; j < plan->most; j++) {
        if (j >= plan->each) continue;
        bool has_left = left < middle, has_right = right < end;
        if (takes_right & has_right) coop__load_number(right_key, keys, right, bytes);
        if (!takes_right & has_left) coop__load_number(left_key, keys, left, bytes);
        bool is_less = COOP__HELD_PRECEDES(s, right_key, left_key);
        takes_right = has_right & (!has_left | is_less);
        coop__choose_number(held->keys[j], bytes, takes_right, right_key, left_key);
        coop__u32 taken = takes_right ? right : left;
        if (s->value_bytes && taken < end)
            coop__load_number(held->values[j], (const char *)s->values + (coop__u64)first * s->value_bytes,
                              bytes == s->value_bytes ? taken : taken / bytes * s->value_bytes, s->value_bytes);
        if (takes_right)
            right += bytes;
        else
            left += bytes;
    }
}

/* Waits for the `sharers` threads of one merge. The others need not wait too if those lie in one tile. */
COOP__LAZY void coop__pass_sharers(const coop__sorter *s, coop__u32 sharers, bool needs_all)
{
    if (!needs_all && sharers <= s->width && COOP__IS_POWER_OF_TWO(sharers) && s->tiles * s->width == s->count)
        coop__sync_lanes(s->tile_lanes);
    else
        coop__pass_part(s->members);
}

/* The runs are stored, and the threads that will merge each two have met since. All members meet at the end. */
COOP__LAZY void coop__merge_runs(const coop__sorter *s, const coop__merge_plan *plan)
{
    coop__u32 sharers = (2 * plan->run - 1) / plan->each + 1, merge = s->rank / sharers, waiting[32];
    COOP__ROLLED
    for (coop__u32 run = plan->run; run < s->n; run *= 2, sharers *= 2, merge /= 2) {
        bool is_long = run >= plan->window, is_last_pass = 2 * run >= s->n;
        coop__u32 first = 0;
        COOP__ROLLED
        do {
            coop__u32 end = COOP__MIN(first + plan->window, s->n), start = first + merge * 2 * run;
            coop__runs_to_merge runs = {start, COOP__MIN(start + run, end), COOP__MIN(start + 2 * run, end)};
            coop__u32 cut = start + (s->rank - merge * sharers) * plan->each;
            if (is_long) {
                runs.start = first;
                runs.middle = first + coop__isolate_window(s, waiting, plan->window, first, run);
                runs.end = end;
                cut = first + s->rank * plan->each;
            }
            coop__held held = COOP__ZEROS; /* else ptxas would keep its registers throughout */
            bool works = cut < runs.end && (runs.middle < runs.end || is_last_pass);
            if (works) coop__merge_share(s, plan, &held, first, runs, cut);
            coop__pass_sharers(s, sharers, is_long); /* both runs are read before they are overwritten */
            if (works) coop__store_held(s, plan, &held, cut, runs.end - cut, is_last_pass);
            coop__pass_sharers(s, 2 * sharers, is_last_pass || 2 * run >= plan->window); /* the merged run is stored */
        } while (COOP__NEXT(first, plan->window, s->n));
    }
}

COOP__LAZY void coop__swap_numbers(coop__u32 *a, coop__u32 *b, coop__u32 bytes, bool swaps)
{
    coop__u32 old[2] = {a[0], bytes == 8 ? a[1] : 0};
    coop__choose_number(a, bytes, swaps, b, old);
    coop__choose_number(b, bytes, swaps, old, b);
}

/* Exchanges neighbours, from `first` on, that are out of order. Equal keys so keep their order. */
COOP__LAZY void coop__order_neighbours(const coop__sorter *s, const coop__merge_plan *plan, coop__held *held,
                                       coop__u32 first)
{
    COOP_UNROLL
    for (coop__u32 j = first; j + 1 < plan->most; j += 2) {
        bool is_less = COOP__HELD_PRECEDES(s, held->keys[j + 1], held->keys[j]), swaps = is_less & (j + 1 < plan->run);
        coop__swap_numbers(held->keys[j], held->keys[j + 1], COOP__BYTES(s->key), swaps);
        coop__swap_numbers(held->values[j], held->values[j + 1], s->value_bytes, swaps);
    }
}

/* A thread sorts the run at `first` by itself. */
COOP__LAZY void coop__sort_own_run(const coop__sorter *s, const coop__merge_plan *plan, coop__u32 first)
{
    coop__u32 count = COOP__MIN(plan->run, s->n - first), bytes = COOP__BYTES(s->key);
    const char *keys = (const char *)s->keys + (coop__u64)first * bytes;
    const char *values = (const char *)s->values + (coop__u64)first * s->value_bytes;
    coop__held held;
    COOP_UNROLL
    for (coop__u32 j = 0; j < plan->most; j++) {
        bool exists = j < plan->run && j < count;
        coop__set_number(s->key, held.keys[j],
                         exists ? coop__key_ordinal(s, coop__item(keys, j, bytes)) : COOP__ALL_BITS(s->key));
        coop__set_number(s->value_bytes, held.values[j], exists ? coop__item(values, j, s->value_bytes) : 0);
    }
    COOP__ROLLED
    for (coop__u32 round = 0; round < plan->run; round += 2) {
        coop__order_neighbours(s, plan, &held, 0);
        coop__order_neighbours(s, plan, &held, 1);
    }
    coop__store_held(s, plan, &held, first, count, s->n <= plan->run);
}

/* A stable sort of keys with values, in which a thread holds at most `most` pairs. That is odd, and a constant. */
COOP__LAZY void coop__sort_by_merging(const coop__sorter *s, coop__u32 most)
{
    coop__u32 each = (s->n + s->count - 1) / s->count | 1, holders = s->count;
    coop__merge_plan plan = {most, each, each, s->n};
    if (each > most) {
        holders = coop__floor_power_of_two(s->count);
        plan.run = coop__floor_power_of_two(most);
        plan.each = plan.run + 1;
        plan.window = plan.run * holders;
    }
    COOP__ROLLED
    for (coop__u32 first = s->rank * plan.run; s->rank < holders && first < s->n; first += plan.window) {
        coop__sort_own_run(s, &plan, first);
        if (each <= most) break;
    }
    coop__pass_part(s->members); /* the runs are stored */
    coop__merge_runs(s, &plan);
}

/* NOLINTEND(clang-analyzer-core.*) */

#endif
