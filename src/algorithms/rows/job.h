/* What the host tells a kernel of softmax or a norm, and the sizes that the two agree on. */
#ifndef COOP__ALGORITHMS_ROWS_JOB_H
#define COOP__ALGORITHMS_ROWS_JOB_H

#include "../common.h"

/*
 * A piece is one of the 16-byte vectors that a thread holds. A short kernel gives a row a lane for each piece, and
 * those lanes take several rows. A narrow one gives it some lanes of a warp, or a block. A wide one gives it a block or
 * a cluster, and so does a long one, for a row that does not fit there.
 * The rows softmax, layer_norm and few_rows chose the numbers.
 */
enum {
    SHORT_ROWS = 4,
    SHARED_BLOCK_THREADS = 128, /* where rows have only some lanes */
    NARROW_PIECES = 4,
    NARROW_THREADS = 256,
    WIDE_PIECES = 8,
    WIDE_THREADS = 1024,
    LONG_PIECES = 2,
};

typedef enum { SHORT, NARROW, WIDE, LONG, ROW_KINDS } row_kind;

/* All that decides which thread holds which column follows from the row's length, the type and the device. */
typedef struct {
    char *output;
    const char *input;
    coop_index rows, output_stride, input_stride; /* the strides are in bytes */
    coop_index vectors;                           /* whole ones in a row */
    int tail;                                     /* elements after those */
    int rounds;                                   /* that a long row takes */
    int pieces;                                   /* in each thread and round */
    int lane_bits;                                /* 1 << lane_bits neighbouring lanes take neighbouring vectors */
    bool shares_block;                            /* those lanes have a row to themselves */
    bool is_skewed; /* some row is not aligned. Unless they are short, stage.h then has dynamic shared memory */

    /* Only the norms have these. The arrays are aligned to a vector, or null. */
    const char *weights, *biases;
    float epsilon, share; /* the share is 1 / cols */
    bool is_centered;
} coop__rows_job;

/* The shared memory for the pieces of so many lanes. */
#define STAGE_BYTES(lanes, pieces) (((lanes) * (pieces) + 1) * VECTOR_BYTES)

#endif
