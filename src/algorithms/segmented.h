/*
 * Segmented reduce. Picture one path through all elements, with a further step at the end of each segment. Every block
 * takes an equal share of that path, so its work is the same whatever the lengths.
 *
 * A block walks its elements a tile at a time. It marks where segments end, scans the tile in place, starting afresh at
 * each mark, and reads each segment's result off its last element. It posts what it has of the segment that its share
 * leaves open, and the block where that segment ends folds those notices.
 */
#ifndef COOP__ALGORITHMS_SEGMENTED_H
#define COOP__ALGORITHMS_SEGMENTED_H

#include "board.h"
#include "tile.h"

/* Offsets that a thread loads at once: segmented_sum. */
enum { MARK_BATCH = 8, EMIT_BATCH = 4 };

/* Elements of an even segment that a thread loads at once: segmented_even. */
enum { EVEN_BATCH = 4 * PER_VECTOR };

typedef COOP_SHAPE(block(SEGMENTED_THREADS), grid(COOP_DYNAMIC), min_blocks(5)) walkers;

/* A block's view of its share, from the tile that it has reached. Places count from that tile's start. */
typedef struct {
    element *tile;
    unsigned *marks;    /* for each run, a bit on each element that ends a segment */
    value *carries;     /* for each run, the fold of the segment that runs into it */
    coop_index start;   /* of the tile, in the input */
    int begin, end;     /* the places of the share's elements */
    coop_index segment; /* the first that did not end before the tile */
    int done, left;     /* the share's segments before that one, and those that it has yet to end */
} window;

COOP_FN coop_index offset_at(const coop__job *job, coop_index index)
{
    return clamped_offset(job->segmented.offsets, job->segmented.wide_offsets, index, job->count);
}

COOP_FN void store_result(const coop__job *job, coop_index segment, value result)
{
    store_element(job->storage, job->output, segment, to_element(job->keys, result));
}

/*
 * How many segments end in the path's first `steps`. A warp calls. All searches descend one tree, so the answer rises
 * with `steps` even if the offsets do not, and every segment belongs to one block.
 */
COOP_FN coop_index segments_ended(coop_group warp, const coop__job *job, coop_index steps)
{
    coop_index ended = 0, segments = job->segmented.segments;
    for (int shift = (63 - coop_leading_zeros64((unsigned long long)segments)) / 5 * 5; shift >= 0; shift -= 5) {
        coop_index probe = ended + (coop_lane_id(warp) << shift);
        bool has_ended = probe > ended && probe <= segments && offset_at(job, probe) + probe <= steps;
        ended += coop_count_if(warp, has_ended) << shift;
    }
    return ended;
}

/* Points the window at the first tile of the block's share. Tiles start at a whole vector. */
COOP_FN void find_share(coop_group block, const coop__job *job, ticket own, window *w)
{
    COOP_SHARED(coop_index, found, 4);
    int side = (int)coop_warp_id(block);
    if (side < 2) {
        coop_index steps = ((coop_index)own.number + side) * job->segmented.share;
        coop_index ended = segments_ended(coop_this_warp(block), job, steps);
        if (coop_lane_id(block) == 0) {
            coop_index start = offset_at(job, ended), at = lesser(steps - ended, job->count);
            found[side] = ended;
            found[2 + side] = at > start ? at : start;
        }
    }
    coop_sync_aligned(block); /* both ends are found before any thread reads them */
    w->segment = found[0];
    w->done = 0;
    w->left = (int)lesser(found[1] - found[0], job->segmented.share);
    w->start = found[2] & -(coop_index)PER_VECTOR;
    w->begin = (int)(found[2] - w->start);
    w->end = w->begin + (found[3] > found[2] ? (int)lesser(found[3] - found[2], job->segmented.share) : 0);
}

/*
 * The low half of the offset at which a segment ends, counting segments from the window's. It is enough, since a share
 * is far shorter than 2^31. Both back ends are little-endian.
 */
COOP_FN unsigned low_end(const coop__job *job, const window *w, int segment)
{
    int shift = job->segmented.wide_offsets;
    return ((const unsigned *)job->segmented.offsets + (w->segment << shift))[(unsigned)(segment + 1) << shift];
}

/* An offset as a place, clamped to the share. */
COOP_FN int place_of(const window *w, unsigned low_offset)
{
    int place = (int)(low_offset - (unsigned)w->start);
    place = place > w->begin ? place : w->begin;
    return place < w->end ? place : w->end;
}

COOP_FN void mark_end(const window *w, int end)
{
    unsigned last = (unsigned)end - 1;
    coop_atomic_or_explicit(&w->marks[last / RUN], 1U << last % RUN, COOP_RELAXED, COOP_BLOCK);
}

/* Marks the segments that end in the tile, and returns how many they are. */
COOP_FN int mark_segments(coop_group block, const coop__job *job, const window *w)
{
    int marked = 0;
    for (int tried = 0; marked == tried && tried < w->left; tried += MARK_BATCH * SEGMENTED_THREADS) {
        int first = tried + (int)coop_thread_rank(block), ending = 0;
        unsigned ends[MARK_BATCH];
        COOP_UNROLL
        for (int i = 0; i < MARK_BATCH; i++)
            ends[i] = first + i * SEGMENTED_THREADS < w->left ? low_end(job, w, first + i * SEGMENTED_THREADS) : 0;
        COOP_UNROLL
        for (int i = 0; i < MARK_BATCH; i++) {
            int end = place_of(w, ends[i]);
            if (first + i * SEGMENTED_THREADS >= w->left || end > SEGMENTED_TILE) break;
            ending++;
            if (end > 0) mark_end(w, end);
        }
        marked += coop_reduce(block, ending, COOP_SUM);
    }
    return marked;
}

/* The fold of what follows a stretch's last mark, and whether it has a mark. */
typedef struct {
    value sum;
    unsigned marked;
} stretch;

COOP_FN void join_stretches(void *left, const void *right)
{
    stretch *a = (stretch *)left;
    const stretch *b = (const stretch *)right;
    a->sum = b->marked ? b->sum : combine(a->sum, b->sum);
    a->marked |= b->marked;
}

/* Scans each run in place, fills in the carries, and clears the marks. `carry` is the last tile's. */
COOP_FN void scan_segments(coop_group block, const coop__job *job, const window *w, value carry)
{
    (void)job;
    int rank = (int)coop_thread_rank(block);
    element *run = own_run(block, w->tile, RUN);
    stretch own = {NEUTRAL, w->marks[rank]};
    w->marks[rank] = 0;
    COOP_UNROLL
    for (int at = 0; at < RUN; at += PER_VECTOR) {
        coop_vector vector = coop_load_vector(run + at);
        COOP_UNROLL
        for (int i = 0; i < PER_VECTOR; i++) {
            vector.VIEW[i] = combine(own.sum, to_value(job->keys, vector.VIEW[i]));
            own.sum = own.marked & 1U << (at + i) ? NEUTRAL : vector.VIEW[i];
        }
        coop_store_vector(run + at, vector);
    }
    if (rank == 0) w->carries[0] = carry;
    if (rank == 0 && !own.marked) own.sum = combine(carry, own.sum);
    coop_scan_with(block, &own, join_stretches);
    w->carries[rank + 1] = own.sum;
}

/* The share's part of a segment that ends in a scanned tile. */
COOP_FN value fold_between(const window *w, int begin, int end)
{
    if (end <= begin || end <= 0 || end > SEGMENTED_TILE) return NEUTRAL;
    unsigned run = (unsigned)(end - 1) / RUN;
    return begin < (int)(run * RUN) ? combine(w->carries[run], w->tile[end - 1]) : w->tile[end - 1];
}

/* Writes the results of `ending` segments. That of the share's first is not whole yet, and goes to `head`. */
COOP_FN void emit_segments(coop_group block, const coop__job *job, const window *w, int ending, value *head)
{
    void *results = element_at(job->storage, job->output, w->segment);
    for (int first = (int)coop_thread_rank(block); first < ending; first += EMIT_BATCH * SEGMENTED_THREADS) {
        int begins[EMIT_BATCH], ends[EMIT_BATCH];
        COOP_UNROLL
        for (int i = 0; i < EMIT_BATCH; i++) {
            int s = first + i * SEGMENTED_THREADS < ending ? first + i * SEGMENTED_THREADS : first;
            begins[i] = place_of(w, low_end(job, w, s - 1));
            ends[i] = place_of(w, low_end(job, w, s));
        }
        COOP_UNROLL
        for (int i = 0; i < EMIT_BATCH; i++) {
            int s = first + i * SEGMENTED_THREADS;
            if (s >= ending) break;
            if (i == 0 && w->done + s == 0)
                *head = fold_between(w, w->begin, ends[i]);
            else
                store_element(job->storage, results, s, to_element(job->keys, fold_between(w, begins[i], ends[i])));
        }
    }
}

/* Finishes the share's first segment with the notices of the blocks that it began in. The first thread has `head`. */
COOP_FN void finish_first(coop_group block, const coop__job *job, coop_index first, ticket own, value head)
{
    unsigned long long steps_before = (unsigned long long)(offset_at(job, first) + first);
    coop_index began_in = (coop_index)(steps_before / (unsigned long long)job->segmented.share);
    COOP_FOR (i, block, own.number - began_in) head = combine(head, await(own, (unsigned)(began_in + i)));
    head = coop_reduce(block, head, FOLD);
    if (coop_thread_rank(block) == 0) store_result(job, first, head);
}

/* Every block reads all the offsets, and so all come to the same verdict. */
COOP_FN bool are_even(coop_group block, const coop__job *job)
{
    bool is_even = true;
    int segments = (int)job->segmented.segments;
    COOP__ROLLED
    for (int first = (int)coop_thread_rank(block); first < segments; first += EMIT_BATCH * SEGMENTED_THREADS) {
        COOP_UNROLL
        for (int i = 0; i < EMIT_BATCH; i++) {
            int s = first + i * SEGMENTED_THREADS < segments ? first + i * SEGMENTED_THREADS : first;
            is_even &= offset_at(job, s + 1) - offset_at(job, s) <= job->segmented.even_length;
        }
    }
    return coop_all(block, is_even);
}

/* The calling thread's part of an even segment. */
COOP_FN value fold_even(coop_group block, const coop__job *job, coop_index begin, int length)
{
    value total = NEUTRAL;
    for (int first = (int)coop_thread_rank(block); first < length; first += EVEN_BATCH * SEGMENTED_THREADS) {
        const void *from = element_at(job->storage, job->input, begin + first);
        int left = length - first;
        element batch[EVEN_BATCH];
        COOP_UNROLL
        for (int i = 0; i < EVEN_BATCH; i++)
            batch[i] = i * SEGMENTED_THREADS < left ? load_element(job->storage, from, i * SEGMENTED_THREADS) : 0;
        COOP_UNROLL
        for (int i = 0; i < EVEN_BATCH; i++)
            total = combine(total, i * SEGMENTED_THREADS < left ? to_value(job->keys, batch[i]) : NEUTRAL);
    }
    return total;
}

/* Even segments need no path: the blocks take them in turn. Returns false if they are not even. */
COOP_FN bool reduce_even(coop_group block, const coop__job *job)
{
    coop_index segments = job->segmented.segments, s = coop_block_id(block);
    coop_index begin = offset_at(job, lesser(s, segments)), end = offset_at(job, lesser(s + 1, segments));
    if (!are_even(block, job)) return false;
    while (s < segments) {
        coop_index start = begin, next = s + coop_num_blocks(block);
        int length = end > begin ? (int)(end - begin) : 0;
        begin = offset_at(job, lesser(next, segments));
        end = offset_at(job, lesser(next + 1, segments));
        value total = coop_reduce(block, fold_even(block, job, start, length), FOLD);
        if (coop_thread_rank(block) == 0) store_result(job, s, total);
        s = next;
    }
    return true;
}

COOP_FN void reduce_segments(coop_group self, const coop__job *job)
{
    COOP_SHARED(element, tile, SEGMENTED_TILE);
    COOP_SHARED(unsigned, marks, SEGMENTED_THREADS);
    COOP_SHARED(value, carries, SEGMENTED_THREADS + 1);
    coop_group block = coop_this_block(self);
    bool is_root = coop_thread_rank(block) == 0;
    begin_kernel(self);
    if (job->segmented.even_length && reduce_even(block, job)) return;
    if (coop_block_id(self) >= job->segmented.shares) return;

    marks[coop_thread_rank(block)] = 0;
    ticket own = take_ticket(block, job->board, job->segmented.shares);
    window w = {tile, marks, carries, 0, 0, 0, 0, 0, 0};
    find_share(block, job, own, &w);

    if (is_root && w.begin > 0) mark_end(&w, w.begin); /* keeps out the elements before the share */
    value head = NEUTRAL, carry = NEUTRAL;
    for (;;) {
        fetch_tile(block, job, tile, RUN, w.start, w.end < SEGMENTED_TILE ? w.end : SEGMENTED_TILE);
        int ending = mark_segments(block, job, &w);
        await_tile(block, job, tile, RUN); /* the marks are all set, too */
        scan_segments(block, job, &w, carry);
        coop_sync_aligned(block); /* the tile and the carries are written before other threads read them */
        emit_segments(block, job, &w, ending, &head);
        w.segment += ending;
        w.done += ending;
        w.left -= ending;
        if (w.end <= SEGMENTED_TILE) break;

        carry = carries[SEGMENTED_THREADS];
        w.start += SEGMENTED_TILE;
        w.begin -= SEGMENTED_TILE;
        w.end -= SEGMENTED_TILE;
        coop_sync_aligned(block); /* they are read before the next tile overwrites them */
    }

    if (is_root && own.count > 1)
        post(own, own.number, fold_between(&w, w.done ? place_of(&w, low_end(job, &w, -1)) : w.begin, w.end));
    if (w.done) finish_first(block, job, w.segment - w.done, own, head);
    leave_board(block, own, own.count);
}

/* Asking for the storage at each result takes registers that this kernel lacks, so halves have a kernel of their own:
 * segmented_sum. */
COOP_KERNEL(KERNEL_NAME(segmented, INSTANCE), walkers, (coop__job, job))
{
    job.storage = STORED_WHOLE;
    reduce_segments(self, &job);
}

#if TAKES_HALVES
COOP_KERNEL(KERNEL_NAME(segmented_halves, INSTANCE), walkers, (coop__job, job))
{
    job.storage = job.storage == STORED_F16 ? STORED_F16 : STORED_BF16;
    reduce_segments(self, &job);
}
#endif

#endif
