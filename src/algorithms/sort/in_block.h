/*
 * A radix sort of a segment that one block holds in shared memory. It skips the bytes in which no keys differ. A tag
 * with each key says where it came from, so the values move only once, at the end.
 */
#ifndef COOP__ALGORITHMS_SORT_IN_BLOCK_H
#define COOP__ALGORITHMS_SORT_IN_BLOCK_H

#include "rank.h"

typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC), whole_warps, max_threads(IN_BLOCK_THREADS),
                   min_blocks(2)) block_sorters;

typedef struct {
    unsigned *counters;
    element *keys;
    unsigned short *tags, *next_tags;
    coop_index begin;
    int length, items;
} held_segment;

/* Puts the segment's ordinals in shared memory, and returns the bits in which they differ. */
COOP_FN element fetch_segment(coop_group block, const coop__sort_job *job, const held_segment *s)
{
    enum { BATCH = 4 };
    int rank = (int)coop_thread_rank(block), threads = (int)coop_thread_count(block), room = s->items * threads;
    const void *from = element_at(job->storage, job->input, s->begin);
    element first = tied(job, ordinal_of(job->keys, load_key(job, from, 0))), varying = 0;
    for (int start = rank; start < room; start += BATCH * threads) {
        element batch[BATCH];
        COOP_UNROLL
        for (int i = 0; i < BATCH; i++)
            batch[i] = load_key(job, from, start + i * threads < s->length ? start + i * threads : 0);
        COOP_UNROLL
        for (int i = 0; i < BATCH; i++) {
            int place = start + i * threads;
            element ordinal = ordinal_of(job->keys, batch[i]);
            varying |= tied(job, ordinal) ^ first;
            if (place < room) s->keys[place] = place < s->length ? ordinal : PADDING;
            if (place < room && job->value_words) s->tags[place] = (unsigned short)place;
        }
    }
    return coop_reduce(block, varying, COOP_OR);
}

COOP_FN void sort_by_byte(coop_group block, const coop__sort_job *job, held_segment *s, ranking way, int byte)
{
    element keys[MOST_ITEMS] = {0};
    unsigned places[MOST_ITEMS] = {0};
    int first = first_place(block, s->items);
    clear_counters(block, s->counters);
    FOR_ITEMS(i, s->items) keys[i] = s->keys[first + i * COOP_WARP_SIZE];
    coop_sync_aligned(block); /* the counters are clear before any warp counts */

    count_keys(block, job, byte, keys, s->items, s->counters, 0);
    place_keys(block, job, way, byte, keys, s->items, s->counters, places);
    FOR_ITEMS(i, s->items)
    {
        unsigned place = places[i];
        s->keys[place] = keys[i];
        if (job->value_words) s->next_tags[place] = s->tags[first + i * COOP_WARP_SIZE];
    }
    unsigned short *written = s->next_tags;
    s->next_tags = s->tags;
    s->tags = written;
    coop_sync_aligned(block); /* the keys are in their places, and the counters are read */
}

/* Whether the keys are in order, and equal ones too. Without tags, only the bits of NaNs could tell those apart. */
COOP_FN bool is_in_order(coop_group block, const coop__sort_job *job, const held_segment *s)
{
    int threads = (int)coop_thread_count(block);
    bool holds = true;
    for (int i = (int)coop_thread_rank(block) + 1; i < s->items * threads; i += threads) {
        element left = s->keys[i - 1], right = s->keys[i];
        if (tied(job, left) != tied(job, right))
            holds &= left < right;
        else
            holds &= job->value_words ? s->tags[i - 1] < s->tags[i] : left == right;
    }
    return coop_all(block, holds);
}

/* Values pass through the keys' room, a word at a time, since they may be in place. */
COOP_FN void store_segment(coop_group block, const coop__sort_job *job, const held_segment *s)
{
    int rank = (int)coop_thread_rank(block), threads = (int)coop_thread_count(block), words = job->value_words;
    for (int i = rank; i < s->length; i += threads)
        store_key(job, job->output, s->begin + i, element_with(job->keys, s->keys[i]));
    for (int word = 0; word < words; word++) {
        coop_sync_aligned(block); /* the room is free */
        for (int i = rank; i < s->length; i += threads) s->keys[i] = value_word(job->values, words, s->begin + i, word);
        coop_sync_aligned(block); /* all of this word is read before any is overwritten */
        for (int i = rank; i < s->length; i += threads)
            job->values_out[(s->begin + i) * words + word] = (unsigned)s->keys[s->tags[i]];
    }
}

/* It takes the segments on its size's list, or without offsets all of them. */
COOP_KERNEL(KERNEL_NAME(sort_in_block, INSTANCE), block_sorters, (coop__sort_job, job))
{
    coop_group block = coop_this_block(self);
    int threads = (int)coop_thread_count(block), room = threads * job.block_items;
    coop_arena arena = coop_shared_arena(self);
    held_segment s = {0, 0, 0, 0, 0, 0, 0};
    s.counters = COOP_CARVE(unsigned, &arena, COUNTER_BYTES(threads) / 4);
    s.keys = COOP_CARVE(element, &arena, room);
    if (job.value_words) s.tags = COOP_CARVE(unsigned short, &arena, room);
    if (job.value_words) s.next_tags = COOP_CARVE(unsigned short, &arena, room);
    begin_kernel(self);

    int size = job.block_size;
    const unsigned long long *list = size == 0 ? job.lists[0] : size == 1 ? job.lists[1] : job.lists[2];
    coop_index listed = size == 0 ? job.list_room[0] : size == 1 ? job.list_room[1] : job.list_room[2];
    listed = job.offsets ? lesser((coop_index)job.counters->listed[size], listed) : job.segments;
    for (coop_index i = coop_block_id(self); i < listed; i += coop_num_blocks(self)) {
        s.begin = job.offsets ? (coop_index)(list[i] >> 16) : i * job.length;
        s.length = job.offsets ? (int)(list[i] & 0xffff) : (int)job.length;
        s.items = (((s.length - 1) >> coop_trailing_zeros32((unsigned)threads)) / ITEM_STEP + 1) * ITEM_STEP;
        for (ranking way = BY_ADDING;; way = BY_MATCHING) {
            element varying = fetch_segment(block, &job, &s);
            coop_sync_aligned(block); /* the keys are there before other threads read them */
            COOP__ROLLED
            for (int byte = first_byte(&job); byte < KEY_BYTES; byte++)
                if ((varying >> byte * DIGIT_BITS) % DIGITS) sort_by_byte(block, &job, &s, way, byte);
            if (way == BY_MATCHING || is_in_order(block, &job, &s)) break;
            coop_sync_aligned(block); /* the keys are read before they are fetched again */
        }
        store_segment(block, &job, &s);
        coop_sync_aligned(block); /* this segment is stored before the next takes its room */
    }
}

#endif
