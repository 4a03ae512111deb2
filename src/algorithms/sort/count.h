/* What comes before the passes over long segments: one read of their keys counts the digits of every byte. */
#ifndef COOP__ALGORITHMS_SORT_COUNT_H
#define COOP__ALGORITHMS_SORT_COUNT_H

#include "rank.h"

typedef COOP_SHAPE(block(PASS_THREADS), grid(COOP_DYNAMIC), min_blocks(PASS_BLOCKS)) tile_sorters;

/* One of the tiles of all long segments, as a block sees it. */
typedef struct {
    coop__sort_tile entry;
    coop_index start; /* of its keys, in the array */
    int count;
} tile;

COOP_FN int tile_size(const coop__sort_job *job) { return PASS_THREADS * job->tile_items; }

COOP_FN unsigned count_tiles(const coop__sort_job *job)
{
    return job->tiles ? (unsigned)lesser((unsigned)job->counters->long_ones, job->tile_room) : job->tile_room;
}

COOP_FN tile find_tile(const coop__sort_job *job, unsigned index)
{
    tile t = {{0, job->length, index, 0}, 0, 0};
    if (job->tiles) {
        t.entry = job->tiles[index];
    } else if (job->segments > 1) {
        unsigned tiles_each = job->tile_room / job->slot_room;
        t.entry.slot = index / tiles_each;
        t.entry.number = index % tiles_each;
        t.entry.begin = t.entry.slot * job->length;
    }
    coop_index within = (coop_index)t.entry.number * tile_size(job);
    t.start = t.entry.begin + within;
    t.count = filled(t.entry.length - within, tile_size(job));
    return t;
}

COOP_FN unsigned long long *counts_of(const coop__sort_job *job, unsigned slot, int byte)
{
    return job->slots + (coop_index)slot * SLOT_WORDS(KEY_BYTES) + byte * DIGITS;
}

COOP_FN unsigned long long *varying_bits_of(const coop__sort_job *job, unsigned slot)
{
    return counts_of(job, slot, KEY_BYTES);
}

/* Gives the thread its ordinals of a tile. The array has the keys' own bits if `is_input`, and else ordinals. */
COOP_FN void load_tile(coop_group block, const coop__sort_job *job, const void *array, bool is_input, tile t,
                       element *keys)
{
    int first = first_place(block, job->tile_items), left = filled(t.count - first, job->tile_items * COOP_WARP_SIZE);
    const void *from = element_at(job->storage, array, t.start + (left ? first : 0));
    element padding = is_input ? element_with(job->keys, PADDING) : PADDING;
    if (has_halves(job->storage)) {
        FOR_ITEMS(i, MOST_ITEMS)
        keys[i] = i * COOP_WARP_SIZE < left ? load_element(STORED_HALF_BITS, from, i * COOP_WARP_SIZE) : padding;
    } else {
        FOR_ITEMS(i, MOST_ITEMS)
        keys[i] = i * COOP_WARP_SIZE < left ? load_element(STORED_WHOLE, from, i * COOP_WARP_SIZE) : padding;
    }
    if (!is_input) return;
    FOR_ITEMS(i, MOST_ITEMS) keys[i] = ordinal_of(job->keys, keys[i]);
}

/* Clears the counters, and without offsets the slots. */
COOP_KERNEL(KERNEL_NAME(sort_clear, INSTANCE), tile_sorters, (coop__sort_job, job))
{
    coop_group grid = coop_this_grid(self);
    begin_kernel(self);
    COOP_FOR (i, grid, sizeof *job.counters / 8) ((unsigned long long *)job.counters)[i] = 0;
    COOP_FOR (i, grid, job.offsets ? 0 : (coop_index)job.slot_room * SLOT_WORDS(KEY_BYTES)) job.slots[i] = 0;
}

/* Adds the block's counts to a slot's, and clears them. */
COOP_FN void hand_in(coop_group block, const coop__sort_job *job, unsigned slot, unsigned *counts, element varying)
{
    varying = coop_reduce(block, varying, COOP_OR);
    if (coop_elect(block) && varying) coop_atomic_or(varying_bits_of(job, slot), (unsigned long long)varying);
    coop_sync_aligned(block); /* the counts are complete */
    for (int i = (int)coop_thread_rank(block); i < KEY_BYTES * DIGITS; i += PASS_THREADS) {
        if (counts[i]) coop_atomic_add(counts_of(job, slot, 0) + i, (unsigned long long)counts[i]);
        counts[i] = 0;
    }
    coop_sync_aligned(block); /* they are clear before any thread counts again */
}

/* Each block takes a run of tiles, and also clears their statuses. Padding counts as the last digit, which no pass
 * uses. */
COOP_KERNEL(KERNEL_NAME(sort_count, INSTANCE), tile_sorters, (coop__sort_job, job))
{
    COOP_SHARED(unsigned, counts, KEY_BYTES *DIGITS);
    coop_group block = coop_this_block(self);
    int rank = (int)coop_thread_rank(block), first = first_place(block, job.tile_items);
    coop_fill(block, counts, 0U, KEY_BYTES * DIGITS);
    coop_sync_aligned(block); /* the counts are clear before any thread adds to them */
    begin_kernel(self);

    unsigned tiles = count_tiles(&job), each = tiles / (unsigned)coop_num_blocks(self);
    unsigned longer = tiles % (unsigned)coop_num_blocks(self), own = (unsigned)coop_block_id(self);
    unsigned index = own * each + (unsigned)lesser(own, longer), end = index + each + (own < longer);
    for (element varying = 0; index < end; index++) {
        tile t = find_tile(&job, index);
        if (rank < DIGITS) job.statuses[(coop_index)index * DIGITS + rank] = 0;
        if (!t.count) continue;

        element keys[MOST_ITEMS], sample = load_key(&job, job.input, t.entry.begin);
        load_tile(block, &job, job.input, true, t, keys);
        sample = tied(&job, ordinal_of(job.keys, sample));
        FOR_ITEMS(i, job.tile_items)
        {
            element key = tied(&job, keys[i]);
            varying |= first + i * COOP_WARP_SIZE < t.count ? key ^ sample : 0;
            COOP_UNROLL
            for (int byte = 0; byte < KEY_BYTES; byte++) {
                unsigned *count = counts + byte * DIGITS + (unsigned)(key >> byte * DIGIT_BITS) % DIGITS;
                coop_atomic_add_explicit(count, 1U, COOP_RELAXED, COOP_BLOCK);
            }
        }
        if (index + 1 < end && t.start + t.count < t.entry.begin + t.entry.length) continue;
        hand_in(block, &job, t.entry.slot, counts, varying);
        varying = 0;
    }
}

#endif
