/* Reduce. Blocks take the array's steps in turn, and the last to start folds their totals in block order. */
#ifndef COOP__ALGORITHMS_REDUCE_H
#define COOP__ALGORITHMS_REDUCE_H

#include "board.h"

enum { REDUCE_ROW = REDUCE_THREADS * PER_VECTOR, REDUCE_STEP = REDUCE_VECTORS * REDUCE_ROW };

typedef COOP_SHAPE(block(REDUCE_THREADS), grid(COOP_DYNAMIC)) reducers;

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

COOP_KERNEL(KERNEL_NAME(reduce, INSTANCE), reducers, (coop__job, job))
{
    coop_group block = coop_this_block(self);
    unsigned rank = (unsigned)coop_thread_rank(block), blocks = (unsigned)coop_num_blocks(self);
    board_word drawn = rank == 0 ? draw_ticket(job.board) : 0;

    value total = NEUTRAL;
    coop_index first = coop_block_id(self) * REDUCE_STEP + rank * PER_VECTOR, stride = blocks * REDUCE_STEP;
    coop_index whole_steps_end = is_vector_aligned(job.input) ? job.count & -(coop_index)REDUCE_STEP : 0;
    for (; first < whole_steps_end; first += stride) total = combine(total, fold_vectors(&job, first));
    for (; first < job.count; first += stride) total = combine(total, fold_elements(&job, first));
    total = coop_reduce(block, total, FOLD);

    ticket own = share_ticket(block, job.board, drawn);
    if (rank == 0) post(own, (unsigned)coop_block_id(self), total);
    if (!is_last(block, own)) return;

    total = coop_reduce(block, rank < blocks ? await(own, rank) : NEUTRAL, FOLD);
    if (rank == 0) *(element *)job.output = to_element(job.keys, total);
    leave_board(block, own, blocks);
}

#endif
