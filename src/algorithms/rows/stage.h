/*
 * Moving a run of vectors that is not aligned. It passes through shared memory, so that device memory is still read and
 * written in aligned vectors. Each thread gets the same columns as in an aligned row, and so the same bits.
 */
#ifndef COOP__ALGORITHMS_ROWS_STAGE_H
#define COOP__ALGORITHMS_ROWS_STAGE_H

#include "../basics.h"

/* A ?: on the array's elements would become an index, and put the array in memory. */
COOP_FN unsigned choose(bool first, unsigned a, unsigned b) { return first ? a : b; }

/* The 16 bytes that start `skew` bytes after an aligned address. It reads 32. */
COOP_FN coop_vector load_skewed(const char *aligned, int skew, int element_bytes)
{
    coop_vector low = coop_load_vector(aligned), high = coop_load_vector(aligned + VECTOR_BYTES), result;
    unsigned words[8];
    COOP_UNROLL
    for (int i = 0; i < 8; i++) words[i] = choose(i < 4, low.u32[i % 4], high.u32[i % 4]);
    COOP_UNROLL
    for (int i = 0; i < 6; i++) words[i] = choose(skew & 8, words[i + 2], words[i]);
    COOP_UNROLL
    for (int i = 0; i < 5; i++) words[i] = choose(skew & 4, words[i + 1], words[i]);
    int shift = element_bytes == 2 ? (skew & 2) * 8 : 0;
    COOP_UNROLL
    for (int i = 0; i < 4; i++)
        result.u32[i] = (unsigned)(((unsigned long long)words[i + 1] << 32 | words[i]) >> shift);
    return result;
}

/* Some neighbouring lanes, and the vectors' worth of bytes that they move. */
typedef struct {
    int lane, lanes, vectors, element_bytes;
} run;

/* How many bytes come before the first aligned address. */
COOP_FN int lead_of(const char *start) { return (int)((0 - (uintptr_t)start) % VECTOR_BYTES); }

/* Copies what comes before the first aligned vector and after the last, which together make up one vector. */
COOP_FN void copy_edges(run r, int lead, char *to, const char *from)
{
    COOP__ROLLED
    for (int edge = r.lane * r.element_bytes; lead && r.vectors && edge < VECTOR_BYTES;
         edge += r.lanes * r.element_bytes) {
        int at = edge < lead ? edge : (r.vectors - 1) * VECTOR_BYTES + edge;
        if (r.element_bytes == 2)
            *(unsigned short *)(to + at) = *(const unsigned short *)(from + at);
        else
            *(unsigned *)(to + at) = *(const unsigned *)(from + at);
    }
}

COOP_FN int skew_of(const char *start) { return (int)((uintptr_t)start % VECTOR_BYTES); }

/*
 * These two copy the run to the stage, as far past its start as it is past an aligned address. Other loads may go
 * between them. The whole warp calls, and each run has a stage of its own.
 */
COOP_FN void begin_filling(coop_group warp, run r, char *stage, const char *from)
{
    int skew = skew_of(from), lead = lead_of(from);
    coop_vector zeros = {{0}};
    coop_sync(warp); /* nobody still reads the last round's */
    if (r.lane == 0) coop_store_vector(stage, zeros);
    if (r.lane == 0) coop_store_vector(stage + r.vectors * VECTOR_BYTES, zeros);
    coop_sync(warp); /* the two ends are cleared before the copy fills a part of each */

    coop_group thread = coop_this_thread(warp);
    COOP__ROLLED
    for (int at = lead + r.lane * VECTOR_BYTES; at <= (r.vectors - 1) * VECTOR_BYTES; at += r.lanes * VECTOR_BYTES) {
        coop_copy_async(thread, __builtin_assume_aligned(stage + skew + at, VECTOR_BYTES),
                        __builtin_assume_aligned(from + at, VECTOR_BYTES), VECTOR_BYTES);
    }
}

COOP_FN void end_filling(coop_group warp, run r, char *stage, const char *from)
{
    copy_edges(r, lead_of(from), stage + skew_of(from), from);
    coop_copy_wait(warp);
}

/* Writes the run from the start of the stage to device memory. */
COOP_FN void empty_stage(run r, char *to, const char *stage)
{
    int lead = lead_of(to);
    COOP__ROLLED
    for (int at = r.lane * VECTOR_BYTES; lead + at <= (r.vectors - 1) * VECTOR_BYTES; at += r.lanes * VECTOR_BYTES)
        coop_store_vector_streaming(to + lead + at, load_skewed(stage + at, lead, r.element_bytes));
    copy_edges(r, lead, to, stage);
}

#endif
