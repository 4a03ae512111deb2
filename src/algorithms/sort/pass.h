/*
 * One pass of a radix sort over long segments, which reads and writes each key once. Blocks draw tiles in order. A
 * block ranks its tile by one byte, posts how many keys it has of each digit, and looks back over the earlier tiles'
 * counts until it meets one that includes all before it.
 */
#ifndef COOP__ALGORITHMS_SORT_PASS_H
#define COOP__ALGORITHMS_SORT_PASS_H

#include "count.h"

/* Where a pass reads and writes. Between passes the arrays hold ordinals. */
typedef struct {
    bool is_needed, is_first, is_last, to_output;
} route;

/*
 * A segment skips the bytes in which none of its keys differ. Its passes alternate between the output and the spare
 * arrays, and end in the output. So there is at least one, and in place their number is even.
 */
COOP_FN route route_of(const coop__sort_job *job, unsigned long long varying)
{
    unsigned possible = (1U << KEY_BYTES) - (1U << first_byte(job)), bytes = 0;
    COOP_UNROLL
    for (int byte = 0; byte < KEY_BYTES; byte++) bytes |= (varying >> byte * DIGIT_BITS) % DIGITS ? 1U << byte : 0;
    bytes &= possible;
    if (!bytes) bytes = 1U << first_byte(job);
    unsigned skipped = possible & ~bytes;
    if (job->is_in_place && coop_popcount32(bytes) % 2) bytes |= skipped & (0 - skipped);

    int later = coop_popcount32(bytes >> job->pass >> 1);
    route r = {(bytes >> job->pass & 1) != 0, coop_trailing_zeros32(bytes) == job->pass, later == 0, later % 2 == 0};
    return r;
}

COOP_FN const void *keys_before(const coop__sort_job *job, route r)
{
    return r.is_first ? job->input : r.to_output ? job->spare_keys : job->output;
}

COOP_FN const unsigned *values_before(const coop__sort_job *job, route r)
{
    return r.is_first ? job->values : r.to_output ? job->spare_values : job->values_out;
}

/* A status has the pass's number plus 1 in its top byte, then whether it includes the earlier tiles, and a count. */
#define STATUS_STAMP(pass) ((unsigned long long)((pass) + 1) << 56)
#define STATUS_INCLUDES (1ULL << 55)
#define STATUS_COUNT(status) ((coop_index)((status) % STATUS_INCLUDES))

/* Statuses that a thread loads at once: sort_large. */
enum { LOOK_BACK_BATCH = 8 };

/* How many keys of the segment go before this tile's of one digit. `own` is that digit's status. */
COOP_FN coop_index look_back(const coop__sort_job *job, const unsigned long long *own, unsigned earlier_tiles)
{
    coop_index before = 0;
    for (;;) {
        unsigned long long seen[LOOK_BACK_BATCH];
        COOP_UNROLL
        for (int i = 0; i < LOOK_BACK_BATCH; i++)
            seen[i] = (unsigned)i < earlier_tiles ? coop_atomic_load(own - (i + 1) * DIGITS) : 0;
        COOP_UNROLL
        for (int i = 0; i < LOOK_BACK_BATCH; i++) {
            if (seen[i] < STATUS_STAMP(job->pass)) break;
            before += STATUS_COUNT(seen[i]);
            if (seen[i] & STATUS_INCLUDES) return before;
            own -= DIGITS;
            earlier_tiles--;
        }
    }
}

/* A block's shared memory. */
typedef struct {
    unsigned *counters, *starts;
    unsigned *values; /* in the order in which they came */
    element *keys;
    unsigned short *tags; /* where each key came from, if it has a value or was ranked by adding */
    coop_index *shifts;   /* for each digit, from a place in the tile to one in the array */
} tile_room;

/* As spread, but it moves whole vectors of tags, within their run of 64. */
COOP_FN unsigned tag_place(unsigned place) { return place ^ (place >> 3 & 0x38); }

/*
 * Whether the thread's share of a whole tile is in a stable order. Adding can only mix up keys of one digit that a warp
 * ranked at once, so only a tag that is a little below its neighbour's needs a closer look.
 */
COOP_FN bool is_stable(coop_group block, const coop__sort_job *job, tile_room room)
{
    unsigned first = (unsigned)coop_thread_rank(block) * HALVES_PER_VECTOR, step = PASS_THREADS * HALVES_PER_VECTOR;
    bool holds = true;
    COOP__ROLLED
    for (; first < (unsigned)tile_size(job); first += step) {
        coop_vector tags = coop_load_vector(room.tags + tag_place(first));
        unsigned earlier = room.tags[tag_place(first - (first > 0))], doubts = 0;
        COOP_UNROLL
        for (int i = 0; i < HALVES_PER_VECTOR; i++) {
            unsigned tag = tags.u32[i / 2] >> i % 2 * 16 & 0xffff;
            doubts |= earlier - tag - 1 < COOP_WARP_SIZE ? 1U << i : 0;
            earlier = tag;
        }
        for (; doubts; doubts &= doubts - 1) {
            unsigned place = first + (unsigned)coop_trailing_zeros32(doubts);
            element left = room.keys[spread(place - 1)], right = room.keys[spread(place)];
            holds &= digit_of(job, left, job->pass) != digit_of(job, right, job->pass);
        }
    }
    return holds;
}

/* A vector's gap follows each row of values, or those of keys that are already in order would all lie in one bank. */
enum { VALUE_ROW = 256 };

COOP_FN unsigned *value_of(unsigned *values, int words, unsigned tag)
{
    return values + (tag * (unsigned)words + tag / VALUE_ROW * (VECTOR_BYTES / 4));
}

/* Starts to bring the tile's values into their room, or puts their positions there. */
COOP_FN void fetch_values(coop_group block, const coop__sort_job *job, route r, tile t, unsigned *values)
{
    const unsigned *from = values_before(job, r);
    int words = job->value_words, step = VALUE_ROW * (PASS_THREADS / COOP_WARP_SIZE);
    COOP__ROLLED
    for (int first = (int)coop_warp_id(block) * VALUE_ROW; first < t.count; first += step) {
        unsigned *to = value_of(values, words, (unsigned)first);
        int count = filled(t.count - first, VALUE_ROW) * words;
        if (from) coop_copy_async(coop_this_warp(block), to, from + (t.start + first) * words, 4 * count);
        COOP__ROLLED
        for (int i = (int)coop_lane_id(block); i < count && !from; i += COOP_WARP_SIZE)
            to[i] = value_word(0, words, t.start + first + (i >> (words - 1)), i & (words - 1));
    }
}

/* Keys of one digit are neighbours in the tile, and go to neighbouring places. Constants pick the common cases. */
COOP_FN void write_tile(coop_group block, const coop__sort_job *job, route r, tile_room room, int count, int words,
                        bool converts)
{
    enum { BATCH = 4 };
    void *keys_out = r.to_output ? job->output : job->spare_keys;
    unsigned *values_out = r.to_output ? job->values_out : job->spare_values;
    COOP__ROLLED
    for (int first = (int)coop_thread_rank(block); first < count; first += BATCH * PASS_THREADS) {
        element keys[BATCH];
        coop_index shifts[BATCH];
        unsigned long long values[BATCH];
        COOP_UNROLL
        for (int n = 0; n < BATCH; n++) {
            unsigned place = (unsigned)(first + n * PASS_THREADS < count ? first + n * PASS_THREADS : first);
            keys[n] = room.keys[spread(place)];
            shifts[n] = room.shifts[digit_of(job, keys[n], job->pass)];
            const unsigned *from = words ? value_of(room.values, words, room.tags[tag_place(place)]) : 0;
            values[n] = words == 2 ? *(const unsigned long long *)from : words ? *from : 0;
        }
        COOP_UNROLL
        for (int n = 0; n < BATCH; n++) {
            int place = first + n * PASS_THREADS;
            coop_index to = shifts[n] + place;
            if (place >= count) continue;
            if (converts)
                store_key(job, keys_out, to, r.is_last ? element_with(job->keys, keys[n]) : keys[n]);
            else
                ((element *)keys_out)[to] = keys[n];
            if (words == 1) values_out[to] = (unsigned)values[n];
            if (words == 2) ((unsigned long long *)values_out)[to] = values[n];
        }
    }
}

/* It lies in shared memory, since the keys and their places leave no registers for it: sort_large. */
typedef struct {
    tile t;
    unsigned index;
    int byte; /* the job's pass. Read from here, it keeps a compiler from holding on to the first digits */
} drawn_tile;

/* Returns false if the tile was ranked by adding, and came out wrong. Sorting it again writes the same places. */
COOP_FN bool sort_tile(coop_group block, const coop__sort_job *job, route r, ranking way, const drawn_tile *d,
                       tile_room room)
{
    element keys[MOST_ITEMS];
    unsigned places[MOST_ITEMS] = {0}, digit = (unsigned)coop_thread_rank(block);
    load_tile(block, job, keys_before(job, r), r.is_first, d->t, keys);
    if (job->value_words) fetch_values(block, job, r, d->t, room.values);
    count_keys(block, job, job->pass, keys, job->tile_items, room.counters, room.starts);

    unsigned long long *status = job->statuses + (coop_index)d->index * DIGITS + digit % DIGITS;
    int start = 0, count = 0;
    if (digit < DIGITS) {
        start = (int)room.starts[digit];
        count = (digit + 1 < DIGITS ? (int)room.starts[digit + 1] : d->t.count) - start;
        if (d->t.entry.number) coop_atomic_store(status, STATUS_STAMP(job->pass) + (unsigned)count);
    }
    place_keys(block, job, way, d->byte, keys, job->tile_items, room.counters, places);
    FOR_ITEMS(i, job->tile_items)
    {
        unsigned place = places[i];
        if (way == BY_ADDING || job->value_words)
            room.tags[tag_place(place)] = (unsigned short)(first_place(block, job->tile_items) + i * COOP_WARP_SIZE);
        room.keys[spread(place)] = keys[i];
    }

    coop_index before = 0;
    if (!d->t.entry.number) {
        coop_index total = digit < DIGITS ? (coop_index)counts_of(job, d->t.entry.slot, job->pass)[digit] : 0;
        before = coop_exclusive_scan(block, total, COOP_SUM);
    }
    if (digit < DIGITS) {
        if (d->t.entry.number) before = look_back(job, status, d->t.entry.number);
        coop_atomic_store(status, STATUS_STAMP(job->pass) + STATUS_INCLUDES + (unsigned long long)(before + count));
        /* Overlapping segments change each other's keys, and the counts then mean nothing. */
        room.shifts[digit] = d->t.entry.begin + lesser(before, d->t.entry.length - count) - start;
    }
    int length = d->t.count;
    coop_copy_wait(block); /* also, the tile is in order, and the shifts are known */

    bool converts = has_halves(job->storage) || (r.is_last && job->keys.flip);
    if (!converts && job->value_words == 0)
        write_tile(block, job, r, room, length, 0, false);
    else if (!converts && job->value_words == 1)
        write_tile(block, job, r, room, length, 1, false);
    else
        write_tile(block, job, r, room, length, job->value_words, true);
    return way == BY_MATCHING || coop_all(block, is_stable(block, job, room));
}

/* Adding takes longer than matching where many lanes have the same digit: sort_large. */
COOP_FN ranking ranking_for(coop_group block, const coop__sort_job *job, tile t)
{
    enum { CROWDED_SHARE = 24 };
    coop_index digit = coop_thread_rank(block) % DIGITS,
               count = (coop_index)counts_of(job, t.entry.slot, job->pass)[digit];
    bool is_crowded = CROWDED_SHARE * (count - (digit == DIGITS - 1 ? tile_size(job) : 0)) > t.entry.length;
    return coop_any(block, is_crowded) ? BY_MATCHING : BY_ADDING;
}

COOP_KERNEL(KERNEL_NAME(sort_pass, INSTANCE), tile_sorters, (coop__sort_job, job))
{
    COOP_SHARED(unsigned, counters, COUNTER_BYTES(PASS_THREADS) / 4);
    COOP_SHARED(unsigned, starts, DIGITS);
    COOP_SHARED(coop_index, shifts, DIGITS);
    COOP_SHARED(drawn_tile, drawn, 1);
    coop_group block = coop_this_block(self);
    coop_arena arena = coop_shared_arena(self);
    tile_room room = {counters, starts, 0, COOP_CARVE(element, &arena, SPREAD_SIZE(tile_size(&job))), 0, shifts};
    room.tags = COOP_CARVE(unsigned short, &arena, tile_size(&job));
    if (job.value_words) room.values = COOP_CARVE(unsigned, &arena, SPREAD_SIZE(tile_size(&job)) * job.value_words);
    begin_kernel(self);

    unsigned tiles = count_tiles(&job), slot = ~0U;
    route r = {false, false, false, false};
    ranking way = BY_MATCHING;
    for (bool is_done = true; tiles;) {
        if (is_done && coop_elect(block)) {
            drawn->index = coop_atomic_add(&job.counters->tickets[job.pass], 1U);
            drawn->byte = job.pass;
            if (drawn->index < tiles) drawn->t = find_tile(&job, drawn->index);
        }
        clear_counters(block, counters);
        coop_sync_aligned(block); /* the ticket is drawn, the counters are clear, and the last tile is written out */
        if (drawn->index >= tiles) return;

        tile t = drawn->t;
        if (t.count && t.entry.slot != slot) {
            slot = t.entry.slot;
            unsigned long long varying = *varying_bits_of(&job, slot);
            way = ranking_for(block, &job, t);
            r = route_of(&job, varying);
        }
        if (!t.count || !r.is_needed) {
            if (job.segments == 1) return;
            coop_sync_aligned(block); /* the ticket is read before the next is drawn */
            continue;
        }
        /* The check does not cover the padding. */
        if (way == BY_MATCHING || t.count < tile_size(&job))
            is_done = sort_tile(block, &job, r, BY_MATCHING, drawn, room);
        else
            is_done = sort_tile(block, &job, r, BY_ADDING, drawn, room);
        if (!is_done) way = BY_MATCHING;
    }
}

#endif
