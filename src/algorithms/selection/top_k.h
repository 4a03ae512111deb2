/* The kernels for one level of a top-k. Both leave equal keys in the order of their columns. */
#ifndef COOP__ALGORITHMS_SELECTION_TOP_K_H
#define COOP__ALGORITHMS_SELECTION_TOP_K_H

#include "range.h"

/* The slice of this number, counted through all the rows. `*top` gets where its results begin. */
COOP_FN slice find_slice(const coop__top_job *job, coop_index number, coop_index *top)
{
    coop_index row = job->slices == 1 ? number : (unsigned)number / (unsigned)job->slices;
    coop_index within = number - row * job->slices;
    *top = row * job->top_stride + within * job->k;
    return slice_of(&job->input, row, within * job->slice, job->slice);
}

/* Copies the key at a place in the slice, which keeps a NaN's bits, and its index. */
COOP_FN void emit(const coop__top_job *job, slice s, coop_index number, coop_index to, int place)
{
    coop__storage storage = has_halves(job->input.storage) ? STORED_HALF_BITS : STORED_WHOLE;
    coop_index first = job->slices == 1 ? 0 : (coop_index)((unsigned)number % (unsigned)job->slices) * job->slice;
    element key = load_element(storage, job->input.start, s.start + place);
    job->top_indices[to] = job->indices ? job->indices[s.start + place] : first + place;
    store_element(storage, job->top_keys, to, key);
}

/* A small k. A warp keeps its best keys so far in order, one to a lane, and few later keys get past the worst. */

typedef COOP_SHAPE(block(FEW_THREADS), grid(COOP_DYNAMIC)) few_shape;

typedef struct {
    element key;
    int place;
} entry;

#define NO_KEY (~(element)0)

/* Takes a key out of the lane's own, and returns its number among them. */
COOP_FN int take_key(element *keys, element key, bool is_owner)
{
    int found = 0;
    COOP_UNROLL
    for (int i = FEW_ITEMS - 1; i >= 0; i--) found = keys[i] == key ? i : found;
    COOP_UNROLL
    for (int i = 0; i < FEW_ITEMS; i++) keys[i] = is_owner && i == found ? NO_KEY : keys[i];
    return found;
}

/* Puts the tile's keys into the list, best first, for as long as they beat its `worst`. */
COOP_FN void admit_keys(coop_group warp, element *keys, int start, int k, entry *own, element *worst)
{
    int lane = (int)coop_thread_rank(warp);
    for (;;) {
        element least = keys[0];
        COOP_UNROLL
        for (int i = 1; i < FEW_ITEMS; i++) least = keys[i] < least ? keys[i] : least;
        entry best = {coop_reduce(warp, least, COOP_MIN), 0};
        if (best.key >= *worst) return;

        int owner = coop_trailing_zeros32(coop_ballot(warp, least == best.key));
        best.place = start + owner * FEW_ITEMS + coop_shuffle(warp, take_key(keys, best.key, lane == owner), owner);
        entry before = {coop_shuffle_up(warp, own->key, 1), coop_shuffle_up(warp, own->place, 1)};
        if (own->key > best.key) *own = lane > 0 && before.key > best.key ? before : best;
        *worst = coop_shuffle(warp, own->key, k - 1);
    }
}

/* An integer's worst ordinal is NO_KEY, and is never admitted. The first k places hold enough of them to fill up. */
COOP_FN void fill_with_worst(coop_group warp, slice s, int k, entry *own)
{
    int lane = (int)coop_thread_rank(warp), admitted = (int)coop_count_if(warp, lane < k && own->key != NO_KEY);
    if (admitted == k) return;
    element key = lane < k ? load_element(STORED_WHOLE, s.rows->start, s.start + lane) : 0;
    unsigned places = coop_ballot(warp, lane < k && ordinal_of(s.rows->keys, key) == NO_KEY);
    for (int i = admitted; i < lane; i++) places &= places - 1;
    if (lane >= admitted) own->place = places ? coop_trailing_zeros32(places) : 0;
}

COOP_KERNEL(KERNEL_NAME(top_few, INSTANCE), few_shape, (coop__top_job, job))
{
    coop_group warp = coop_this_warp(self);
    coop_index number = coop_warp_grid_id(self), top;
    begin_kernel(self);
    if (number >= job.input.rows * job.slices) return;

    slice s = find_slice(&job, number, &top);
    int lane = (int)coop_lane_id(self), k = (int)lesser(job.k, s.count);
    entry own = {NO_KEY, 0};
    element worst = NO_KEY, keys[FEW_ITEMS];
    for (int start = 0; start < s.count; start += COOP_WARP_SIZE * FEW_ITEMS) {
        load_few_keys(self, s, keys, start + lane * FEW_ITEMS);
        admit_keys(warp, keys, start, k, &own, &worst);
    }
    if (worst == NO_KEY) fill_with_worst(warp, s, k, &own);
    if (lane < k) emit(&job, s, number, top + lane, own.place);
}

/* Any k. A block finds the k-th key by its digits, and then copies all up to that one, in the order of their columns.
 */

typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC), whole_warps, max_threads(TOP_THREADS),
                   min_blocks(2)) many_shape;

enum { BINS_EACH = VECTOR_BYTES / 4 };

/* Keys outside the range go to a last bin, which takes less time than a branch. */
COOP_FN void count_digits(const range *r, bool by_column, const held_keys *held, unsigned *bins)
{
    COOP_UNROLL
    for (int i = 0; i < SEARCH_ITEMS; i++) {
        unsigned digit = digit_of(r, by_column, held->keys[i], (unsigned)(held->first + i));
        coop_atomic_add_explicit(&bins[digit], 1U, COOP_RELAXED, COOP_BLOCK);
    }
}

/* The bin of the key that is sought, and the keys of that bin which come up to that one, and after it. */
typedef struct {
    unsigned digit, wanted, unwanted;
} finding;

COOP_FN bound find_kth(coop_group block, held_keys *held, unsigned k)
{
    COOP_SHARED(unsigned, bins, BINS_EACH *TOP_THREADS + 1);
    COOP_SHARED(finding, shown, 1);
    unsigned first_bin = (unsigned)coop_thread_rank(block) * BINS_EACH;
    range r = whole_range(held->source.rows, (unsigned)held->source.count, BINS_EACH * (int)coop_thread_count(block));
    coop_vector zeros = {{0}};
    finding found = {0, k, 1};
    coop_store_vector(bins + first_bin, zeros);
    if (coop_elect(block)) bins[BINS_EACH * coop_thread_count(block)] = 0;
    if (k <= (unsigned)coop_thread_count(block) / 2 && held->source.count <= coop_thread_count(block) * SEARCH_ITEMS) {
        hold_tile(block, held, 0);
        element best = best_held(held),
                ends[2] = {~best, best_of_run(coop_this_warp(block), best, (unsigned)coop_thread_count(block), k)};
        coop_reduce_n(block, ends, 2, COOP_MAX);
        confine_range(&r, ~ends[0], ends[1]);
    }
    coop_sync_aligned(block); /* the bins are clear before any thread counts */

    for (int round = 0; found.unwanted && !is_spent(&r); round++) {
        FOR_TILES(tile, block, held)
        {
            /* After two digits, few warps still have a key of the range: top_k. */
            if (held->first >= held->source.count || (round >= 2 && !meets_range(&r, held->keys))) continue;
            if (is_by_column(&r))
                count_digits(&r, true, held, bins);
            else
                count_digits(&r, false, held, bins);
        }
        coop_sync_aligned(block); /* the counts are complete, and the last finding is read */
        coop_vector own = coop_load_vector(bins + first_bin);
        coop_store_vector(bins + first_bin, zeros);
        unsigned before = coop_exclusive_scan(block, own.u32[0] + own.u32[1] + own.u32[2] + own.u32[3], COOP_SUM);
        COOP_UNROLL
        for (unsigned i = 0; i < BINS_EACH; before += own.u32[i++]) {
            finding here = {first_bin + i, found.wanted - before, before + own.u32[i] - found.wanted};
            if (here.wanted - 1 < own.u32[i]) *shown = here;
        }
        coop_sync_aligned(block); /* the finding is written, and the bins are clear again */
        found = *shown;
        narrow_range(&r, found.digit);
    }
    return end_of(&r);
}

/* Emits the chosen keys of a slice's only tile, best first. There are no more of them than threads. */
COOP_FN void emit_in_order(coop_group block, const coop__top_job *job, slice s, coop_index top,
                           const unsigned short *chosen, int kept)
{
    COOP_SHARED(element, keys, ORDERED_KEYS);
    coop__storage storage = has_halves(job->input.storage) ? STORED_HALF_BITS : STORED_WHOLE;
    int rank = (int)coop_thread_rank(block), place = rank < kept ? chosen[rank] : 0, before = 0;
    element bits = load_element(storage, job->input.start, s.start + place),
            key = tying_ordinal_of(job->input.keys, bits);
    coop_index index = job->indices ? job->indices[s.start + place] : place;
    if (rank < kept) keys[rank] = key;
    coop_sync_aligned(block); /* the keys are written before other threads read them */
    if (rank >= kept) return;
    for (int i = 0; i < kept; i++) before += keys[i] < key || (keys[i] == key && i < rank);
    job->top_indices[top + before] = index;
    store_element(storage, job->top_keys, top + before, bits);
}

COOP_KERNEL(KERNEL_NAME(top_many, INSTANCE), many_shape, (coop__top_job, job))
{
    COOP_SHARED(unsigned short, chosen, TOP_THREADS *SEARCH_ITEMS);
    coop_group block = coop_this_block(self);
    coop_index number = coop_block_id(self), top;
    element keys[SEARCH_ITEMS] = {0};
    held_keys held = {find_slice(&job, number, &top), -1, keys};
    int rank = (int)coop_thread_rank(block), threads = (int)coop_thread_count(block);
    begin_kernel(self);
    if (job.k >= held.source.count) {
        for (int i = rank; i < held.source.count; i += threads) emit(&job, held.source, number, top + i, i);
        return;
    }

    bound last = find_kth(block, &held, (unsigned)job.k);
    FOR_TILES(tile, block, &held)
    {
        unsigned kept_items = 0;
        COOP_UNROLL
        for (int i = 0; i < SEARCH_ITEMS; i++)
            kept_items |= is_within(last, held.keys[i], (unsigned)(held.first + i)) ? 1U << i : 0;
        int kept, place = coop_exclusive_scan_total(block, coop_popcount32(kept_items), COOP_SUM, &kept);
        if (tile > 0) coop_sync_aligned(block); /* the last tile's places are read */
        for (; kept_items; kept_items &= kept_items - 1)
            chosen[place++] = (unsigned short)(rank * SEARCH_ITEMS + coop_trailing_zeros32(kept_items));
        coop_sync_aligned(block); /* the places are written before other threads read them */
        if (job.orders) emit_in_order(block, &job, held.source, top, chosen, (int)lesser(kept, job.k));
        for (int i = rank; i < kept && !job.orders; i += threads)
            emit(&job, held.source, number, top + i, tile * threads * SEARCH_ITEMS + chosen[i]);
        top += kept;
    }
}

#endif
