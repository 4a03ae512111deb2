/*
 * The first look at the segments: a lane takes one, and puts it on the list for its length. Those of up to 32 keys are
 * sorted here and now, as many at a time as fill the warp. Each key finds its place by comparing itself with them all.
 */
#ifndef COOP__ALGORITHMS_SORT_IN_WARP_H
#define COOP__ALGORITHMS_SORT_IN_WARP_H

#include "rank.h"

typedef COOP_SHAPE(block(IN_WARP_THREADS), grid(COOP_DYNAMIC), min_blocks(12)) warp_sorters;

/* Offsets that decrease make segments overlap, and those may not all find room. */
COOP_FN void list_segments(coop_group warp, const coop__sort_job *job, coop_index begin, coop_index length)
{
    COOP_UNROLL
    for (int size = 0; size < BLOCK_SIZES; size++) {
        int shorter = size ? THREADS_OF_SIZE(size - 1) * job->block_items : COOP_WARP_SIZE;
        bool belongs = length > shorter && length <= THREADS_OF_SIZE(size) * job->block_items;
        unsigned lanes = coop_ballot(warp, belongs);
        if (!lanes) continue;
        unsigned long long first =
            coop_elect(warp) ? coop_atomic_add(&job->counters->listed[size], (unsigned long long)coop_popcount32(lanes))
                             : 0;
        coop_index place = (coop_index)coop_broadcast_first(warp, first) + lower_lanes_in(warp, lanes);
        if (belongs && place < job->list_room[size])
            job->lists[size][place] = (unsigned long long)(begin << 16 | length);
    }
}

/* The whole warp gives one long segment a slot and its tiles. One that finds no room is made empty. */
COOP_FN void list_tiles(coop_group warp, const coop__sort_job *job, coop_index begin, coop_index length)
{
    unsigned lane = (unsigned)coop_lane_id(warp), tile = PASS_THREADS * (unsigned)job->tile_items;
    unsigned long long tiles = ((unsigned long long)length + tile - 1) / tile, drawn = 0;
    if (lane == 0 && (unsigned)coop_atomic_load(&job->counters->long_ones) < job->tile_room)
        drawn = coop_atomic_add(&job->counters->long_ones, 1ULL << 32 | tiles) + 1;
    drawn = coop_broadcast_first(warp, drawn);
    if (!drawn--) return;

    unsigned slot = (unsigned)(drawn >> 32), first = (unsigned)drawn;
    bool fits = slot < job->slot_room && first + tiles <= job->tile_room;
    for (unsigned i = lane; i < tiles && first + (unsigned long long)i < job->tile_room; i += COOP_WARP_SIZE) {
        coop__sort_tile entry = {begin, fits ? length : 0, i, slot};
        job->tiles[first + i] = entry;
    }
    for (unsigned i = lane; fits && i < SLOT_WORDS(KEY_BYTES); i += COOP_WARP_SIZE)
        job->slots[(coop_index)slot * SLOT_WORDS(KEY_BYTES) + i] = 0;
}

/* A warp's shared memory, with a place for each lane. */
typedef struct {
    element keys[COOP_WARP_SIZE];
    unsigned tops[COOP_WARP_SIZE]; /* their highest 31 bits */
    coop_index begins[COOP_WARP_SIZE];
} warp_room;

/* A bit for each of the warp's keys that is below this one. */
COOP_FN unsigned keys_below(const warp_room *room, element key)
{
    enum { PER_VECTOR = VECTOR_BYTES / KEY_BYTES };
    unsigned below = 0;
    COOP_UNROLL
    for (int first = 0; first < COOP_WARP_SIZE; first += PER_VECTOR) {
        coop_vector others = coop_load_vector(room->keys + first);
        COOP_UNROLL
        for (int i = 0; i < PER_VECTOR; i++)
            if (others.VIEW[i] < key) below |= 1U << (first + i);
    }
    return below;
}

/* The same by the tops, whose difference has the answer in its sign. That takes half the time: segmented_sort. */
COOP_FN unsigned tops_below(const warp_room *room, unsigned top)
{
    unsigned below = 0;
    COOP_UNROLL
    for (int first = COOP_WARP_SIZE - 4; first >= 0; first -= 4) {
        coop_vector others = coop_load_vector(room->tops + first);
        COOP_UNROLL
        for (int i = 3; i >= 0; i--) below = below << 1 | (others.u32[i] - top) >> 31;
    }
    return below;
}

/* Sorts segments that lie side by side in the first `count` lanes. `heads` has a bit at the start of each. */
COOP_FN void sort_round(coop_group warp, const coop__sort_job *job, warp_room *room, unsigned heads, int count)
{
    int lane = (int)coop_lane_id(warp), words = job->value_words;
    unsigned up_to_lane = ~0U >> (31 - lane), later = heads & ~up_to_lane;
    int head = 31 - coop_leading_zeros32(heads & up_to_lane), end = later ? coop_trailing_zeros32(later) : count;
    coop_index start = room->begins[head] - head; /* where lane 0's key would lie */

    bool has_key = lane < count;
    element bits = has_key ? load_key(job, job->input, start + lane) : 0, key = tying_ordinal_of(job->keys, bits);
    unsigned low = has_key && words > 0 ? value_word(job->values, words, start + lane, 0) : 0;
    unsigned high = has_key && words > 1 ? value_word(job->values, words, start + lane, 1) : 0;
    unsigned top = (unsigned)(key >> (8 * KEY_BYTES - 31));
    room->keys[lane] = key;
    room->tops[lane] = top;
    coop_sync(warp); /* all keys are there, and all is read that the stores below may overwrite */

    unsigned segment = ~0U << head & ~0U >> (COOP_WARP_SIZE - end);
    int place = has_key ? head + coop_popcount32(tops_below(room, top) & segment) : lane;
    if (coop_reduce(warp, 1U << place, COOP_OR) != ~0U) { /* some tops are equal */
        place = has_key ? head + coop_popcount32(keys_below(room, key) & segment) : lane;
        place += lower_lanes_in(warp, coop_match(warp, (unsigned char)place));
    }
    if (!has_key) return;
    store_key(job, job->output, start + place, bits);
    if (words > 0) job->values_out[(start + place) * words] = low;
    if (words > 1) job->values_out[(start + place) * words + 1] = high;
}

/* Each lane brings a segment of up to 32 keys. */
COOP_FN void sort_short_segments(coop_group warp, const coop__sort_job *job, warp_room *room, coop_index begin,
                                 int length)
{
    int total, before = coop_exclusive_scan_total(warp, length, COOP_SUM, &total);
    for (int done = 0; done < total;) {
        int head = before - done;
        bool fits = length > 0 && head >= 0 && head + length <= COOP_WARP_SIZE;
        if (fits) room->begins[head] = begin;
        unsigned heads = coop_reduce(warp, fits ? 1U << head : 0, COOP_OR);
        int count = coop_reduce(warp, fits ? head + length : 0, COOP_MAX);
        coop_sync(warp); /* the beginnings are written, and the last round's keys are read */
        sort_round(warp, job, room, heads, count);
        done += count;
    }
}

COOP_KERNEL(KERNEL_NAME(sort_in_warp, INSTANCE), warp_sorters, (coop__sort_job, job))
{
    COOP_SHARED(warp_room, rooms, IN_WARP_THREADS / COOP_WARP_SIZE);
    coop_group warp = coop_this_warp(self);
    coop_index segment = coop_warp_grid_id(self) * job.segments_each + coop_lane_id(self), begin = 0, length = 0;
    begin_kernel(self);
    if (coop_lane_id(self) < job.segments_each && segment < job.segments) {
        begin = job.offsets ? clamped_offset(job.offsets, job.wide_offsets, segment, job.count) : segment * job.length;
        length =
            job.offsets ? clamped_offset(job.offsets, job.wide_offsets, segment + 1, job.count) - begin : job.length;
    }

    list_segments(warp, &job, begin, length);
    for (unsigned lanes = coop_ballot(warp, length > IN_BLOCK_THREADS * job.block_items); lanes; lanes &= lanes - 1) {
        int owner = coop_trailing_zeros32(lanes);
        list_tiles(warp, &job, coop_broadcast(warp, begin, owner), coop_broadcast(warp, length, owner));
    }
    bool is_short = length > 0 && length <= COOP_WARP_SIZE;
    sort_short_segments(warp, &job, rooms + coop_warp_id(self), begin, is_short ? (int)length : 0);
}

#endif
