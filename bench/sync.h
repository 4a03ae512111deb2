/*
 * The grid barrier's chain, which sync.c and peers/sync.cu both run. Its steps are bare barriers. Around them, each
 * thread hands x + 1 to the same thread of the block before, which goes wrong unless they wait and order memory.
 */
#ifndef BENCH_SYNC_H
#define BENCH_SYNC_H

#include "harness/chain.h"

static inline void step_hand_over(void *values, const void *inputs, int threads)
{
    for (int t = 0; t < threads; t++) ((uint32_t *)values)[t] = ((const uint32_t *)inputs)[(t + 256) % threads] + 1;
}

static const bench_chain GRID_BARRIER = {"grid_barrier",   NULL, "blocks of 256", 256,
                                         BENCH_WHOLE_GRID, 1,    false,           step_hand_over};

#endif
