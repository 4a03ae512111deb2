/* Reduce. Blocks take the array's steps in turn, and the last to start folds their totals in block order. */
#ifndef COOP__ALGORITHMS_REDUCE_H
#define COOP__ALGORITHMS_REDUCE_H

#include "board.h"

enum { REDUCE_ROW = REDUCE_THREADS * PER_VECTOR, REDUCE_STEP = REDUCE_VECTORS * REDUCE_ROW };

typedef COOP_SHAPE(block(REDUCE_THREADS), grid(COOP_DYNAMIC), min_blocks(4)) reducers;

/* A thread's share of a step is one vector in each row. */
COOP_FN value fold_vectors(const coop__job *job, coop_index first)
{
    coop_vector vectors[REDUCE_VECTORS];
    COOP_UNROLL
    for (int row = 0; row < REDUCE_VECTORS; row++)
        vectors[row] = coop_load_vector_streaming((const element *)job->input + first + row * REDUCE_ROW);

    value total = NEUTRAL;
    COOP_UNROLL
    for (int i = 0; i < REDUCE_VECTORS * PER_VECTOR; i++)
        total = combine(total, to_value(job->keys, vectors[i / PER_VECTOR].VIEW[i % PER_VECTOR]));
    return total;
}

/* The same in the same order, at any alignment and at the array's end. */
COOP_FN value fold_elements(const coop__job *job, coop_index first)
{
    const element *from = (const element *)job->input + first;
    int left = (int)lesser(job->count - first, REDUCE_STEP);
    value total = NEUTRAL;
    COOP_UNROLL
    for (int i = 0; i < REDUCE_VECTORS * PER_VECTOR; i++) {
        int at = i / PER_VECTOR * REDUCE_ROW + i % PER_VECTOR;
        total = combine(total, at < left ? to_value(job->keys, from[at]) : NEUTRAL);
    }
    return total;
}

/* Halves come eight to a vector, so a step holds twice as many. */
enum { HALF_ROW = REDUCE_THREADS * HALVES_PER_VECTOR, HALF_STEP = REDUCE_VECTORS * HALF_ROW };

COOP_FN value fold_half_vectors(const coop__job *job, coop__storage storage, const coop_vector *vectors)
{
    (void)job;
    value total = NEUTRAL;
    COOP_UNROLL
    for (int i = 0; i < REDUCE_VECTORS * HALVES_PER_VECTOR; i++) {
        unsigned pair = vectors[i / HALVES_PER_VECTOR].u32[i % HALVES_PER_VECTOR / 2];
        total = combine(total, to_value(job->keys, widened(storage, pair >> i % 2 * 16)));
    }
    return total;
}

COOP_FN value fold_halves(const coop__job *job, coop_index first)
{
    const unsigned short *from = (const unsigned short *)job->input + first;
    int left = (int)lesser(job->count - first, HALF_STEP);
    if (left >= HALF_STEP - HALF_ROW + HALVES_PER_VECTOR && is_vector_aligned(from)) {
        coop_vector vectors[REDUCE_VECTORS];
        COOP_UNROLL
        for (int row = 0; row < REDUCE_VECTORS; row++) vectors[row] = coop_load_vector_streaming(from + row * HALF_ROW);
        return job->storage == STORED_F16 ? fold_half_vectors(job, STORED_F16, vectors)
                                          : fold_half_vectors(job, STORED_BF16, vectors);
    }
    value total = NEUTRAL;
    COOP__ROLLED
    for (int row = 0; row < left; row += HALF_ROW) {
        COOP_UNROLL
        for (int i = 0; i < HALVES_PER_VECTOR; i++)
            total =
                combine(total, row + i < left ? to_value(job->keys, widened(job->storage, from[row + i])) : NEUTRAL);
    }
    return total;
}

COOP_FN value fold_share(coop_group block, const coop__job *job)
{
    coop_index rank = coop_thread_rank(block), blocks = coop_num_blocks(block), own = coop_block_id(block);
    value total = NEUTRAL;
    if (has_halves(job->storage)) {
        COOP__ROLLED
        for (coop_index at = own * HALF_STEP + rank * HALVES_PER_VECTOR; at < job->count; at += blocks * HALF_STEP)
            total = combine(total, fold_halves(job, at));
        return total;
    }
    coop_index first = own * REDUCE_STEP + rank * PER_VECTOR, stride = blocks * REDUCE_STEP;
    coop_index whole_steps_end = is_vector_aligned(job->input) ? job->count & -(coop_index)REDUCE_STEP : 0;
    COOP__ROLLED
    for (; first < whole_steps_end; first += stride) total = combine(total, fold_vectors(job, first));
    COOP__ROLLED
    for (; first < job->count; first += stride) total = combine(total, fold_elements(job, first));
    return total;
}

COOP_KERNEL(KERNEL_NAME(reduce, INSTANCE), reducers, (coop__job, job))
{
    coop_group block = coop_this_block(self);
    unsigned rank = (unsigned)coop_thread_rank(block), blocks = (unsigned)coop_num_blocks(self);
    begin_kernel(self);
    board_word drawn = draw_ticket(block, job.board, blocks);
    value total = coop_reduce(block, fold_share(block, &job), FOLD);

    if (blocks > 1) {
        ticket own = share_ticket(block, job.board, blocks, drawn);
        if (rank == 0) post(own, (unsigned)coop_block_id(self), total);
        if (!own.is_last) return;
        leave_board(block, own, blocks);
        total = coop_reduce(block, rank < blocks ? await(own, rank) : NEUTRAL, FOLD);
    }
    if (rank == 0) store_element(job.storage, job.output, 0, to_element(job.keys, total));
}

#endif
