/*
 * Ranking a block's keys by one digit, stably. It is the method of coop_rank_items, on keys that are already striped:
 * a warp holds consecutive keys, and its lanes take them in turn. That saves two transpositions in every pass, and lets
 * the numbers of threads and of items wait for the launch.
 *
 * There is a much quicker way, in which each key adds 1 to its counter. It is stable only if the lanes of a warp that
 * add to one word are served in their order. GPUs do so, but do not promise it. So the caller checks the result, and
 * ranks again by matching if it is out of order.
 */
#ifndef COOP__ALGORITHMS_SORT_RANK_H
#define COOP__ALGORITHMS_SORT_RANK_H

#include "../key.h"
#include "job.h"

enum { KEY_BYTES = sizeof(element), MOST_ITEMS = KEY_BYTES == 8 ? WIDE_SORT_ITEMS : SORT_ITEMS };

/* It follows every key, and has the last digit in every byte. */
#define PADDING (~(element)0)

/* Runs the statement after it for each of a thread's items, whose number is a multiple of ITEM_STEP. */
#define FOR_ITEMS(i, items)              \
    COOP_UNROLL                          \
    for (int i = 0; i < MOST_ITEMS; i++) \
        if (i / ITEM_STEP * ITEM_STEP < (items))

/* A half's ordinal has nothing in its two low bytes. */
COOP_FN int first_byte(const coop__sort_job *job) { return has_halves(job->storage) ? 2 : 0; }

/* All NaNs tie, so they keep their order. */
COOP_FN element tied(const coop__sort_job *job, element ordinal)
{
    return ordinal >= (element)job->keys.first_nan ? PADDING : ordinal;
}

COOP_FN unsigned digit_of(const coop__sort_job *job, element ordinal, int byte)
{
    return (unsigned)(tied(job, ordinal) >> byte * DIGIT_BITS) % DIGITS;
}

COOP_FN element load_key(const coop__sort_job *job, const void *array, coop_index i)
{
    return load_element(has_halves(job->storage) ? STORED_HALF_BITS : STORED_WHOLE, array, i);
}

COOP_FN void store_key(const coop__sort_job *job, void *array, coop_index i, element key)
{
    store_element(has_halves(job->storage) ? STORED_HALF_BITS : STORED_WHOLE, array, i, key);
}

/* One word of the value at a position. Null `values` stand for the positions. */
COOP_FN unsigned value_word(const unsigned *values, int words, coop_index position, int word)
{
    return values ? values[position * words + word] : (unsigned)(word ? position >> 32 : position);
}

/* The place in the tile of the thread's first key. The others follow a warp's width apart. */
COOP_FN int first_place(coop_group block, int items)
{
    return (int)coop_warp_id(block) * COOP_WARP_SIZE * items + (int)coop_lane_id(block);
}

COOP_FN int lower_lanes_in(coop_group warp, unsigned lanes)
{
    return coop_popcount32(lanes & ((1U << coop_lane_id(warp)) - 1));
}

/*
 * There is a counter for each digit and warp, in that order, so that one scan turns them into places. The gaps spread
 * both a warp's counters and a thread's share of the scan over the banks.
 */
enum { COUNTERS_EACH = DIGITS / COOP_WARP_SIZE };

COOP_FN unsigned counter_of(coop_group block, unsigned digit, unsigned warp)
{
    return digit * 33 * (unsigned)coop_warps_per_block(block) / 32 + warp;
}

COOP_FN unsigned *own_counters(coop_group block, unsigned *counters)
{
    return counters + (unsigned)coop_thread_rank(block) * 33 * COUNTERS_EACH / 32;
}

COOP_FN void clear_counters(coop_group block, unsigned *counters)
{
    COOP_UNROLL
    for (int i = 0; i < COUNTERS_EACH; i++) own_counters(block, counters)[i] = 0;
}

typedef enum { BY_ADDING, BY_MATCHING } ranking;

COOP_FN unsigned *counter_for(coop_group block, unsigned *counters, unsigned digit)
{
    return counters + counter_of(block, digit, (unsigned)coop_warp_id(block));
}

/* Counts the keys, and leaves each counter at the place of its first. The counters must be clear, with a barrier since.
 * Unless it is null, `starts` gets each digit's first place; the block then has two threads for each. */
COOP_FN void count_keys(coop_group block, const coop__sort_job *job, int byte, const element *keys, int items,
                        unsigned *counters, unsigned *starts)
{
    FOR_ITEMS(i, items)
    coop_atomic_add_explicit(counter_for(block, counters, digit_of(job, keys[i], byte)), 1U, COOP_RELAXED, COOP_BLOCK);
    coop_sync_aligned(block); /* every warp has counted */

    unsigned counts[COUNTERS_EACH], *own = own_counters(block, counters);
    COOP_UNROLL
    for (int i = 0; i < COUNTERS_EACH; i++) counts[i] = own[i];
    coop_exclusive_scan_items(block, counts, COUNTERS_EACH, COOP_SUM, NULL);
    COOP_UNROLL
    for (int i = 0; i < COUNTERS_EACH; i++) own[i] = counts[i];
    if (starts && coop_thread_rank(block) % 2 == 0) starts[coop_thread_rank(block) / 2] = counts[0];
    coop_sync_aligned(block); /* the places are written before other threads read them */
}

/* These two take a key's place from its counter. */

COOP_FN unsigned place_by_adding(coop_group block, unsigned *counters, unsigned digit)
{
    unsigned place = coop_atomic_add_explicit(counter_for(block, counters, digit), 1U, COOP_RELAXED, COOP_BLOCK);
    coop_sync(coop_this_warp(block)); /* all lanes have added before the next keys do */
    return place;
}

COOP_FN unsigned place_by_matching(coop_group block, unsigned *counters, unsigned digit)
{
    coop_group warp = coop_this_warp(block);
    unsigned *counter = counter_for(block, counters, digit);
    unsigned peers = coop_match(warp, (unsigned char)digit), place = *counter + (unsigned)lower_lanes_in(warp, peers);
    coop_sync(warp); /* all peers have read the counter before the last of them writes it */
    if (peers >> coop_lane_id(warp) == 1) *counter = place + 1;
    coop_sync(warp); /* it is written before the next keys' peers read it */
    return place;
}

/* Follows count_keys. */
COOP_FN void place_keys(coop_group block, const coop__sort_job *job, ranking way, int byte, const element *keys,
                        int items, unsigned *counters, unsigned *places)
{
    if (way == BY_ADDING) {
        FOR_ITEMS(i, items) places[i] = place_by_adding(block, counters, digit_of(job, keys[i], byte));
    } else {
        FOR_ITEMS(i, items) places[i] = place_by_matching(block, counters, digit_of(job, keys[i], byte));
    }
}

/* Where a place lies in shared memory. Without the gaps, keys that are already in order would all go to one bank. */
COOP_FN unsigned spread(unsigned place) { return place + place / 32; }

#endif
