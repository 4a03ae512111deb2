/*
 * The tensor cores. All 32 lanes make these calls together, and they order no memory.
 *
 * A tile is 8 × 8 numbers of 16 bits, of which a lane has one word: row lane / 4, and the two columns from
 * 2 * (lane % 4). A matrix is four tiles. A left factor has them down and then across, and a right factor across and
 * then down. A sum has two floats in the place of each word of a left factor.
 */
#ifndef COOP__TARGET_CPU_MATRIX_H
#define COOP__TARGET_CPU_MATRIX_H

#include "vector.h"

COOP__BEGIN_C

/* sum(i, j) += the sum over k of left(i, k) * right(j, k). `type` is COOP__F16 or, from sm_80 on, COOP__BF16. */
COOP__EXPORT void coop__multiply_tiles(float *sum, const coop__u32 *left, const coop__u32 *right, coop__type type);

/* Lane 8 * i + r gives row r of tile i in its four words, and each lane gets its word of each tile. */
COOP__EXPORT void coop__deal_tiles(coop__u32 *words, bool transposes);

COOP__END_C

/* Loads four tiles from shared memory. In lane 8 * i + r, row r of tile i is the 16 aligned bytes at `offset`. */
COOP__INLINE void coop__load_tiles(coop__u32 *words, const void *from, coop__u32 offset, bool transposes)
{
    coop__load_words(words, (const char *)from + (int)offset);
    coop__deal_tiles(words, transposes);
}

#endif
