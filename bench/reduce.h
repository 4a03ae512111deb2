/* The reductions' chains, which reduce.c and peers/reduce.cu both run. Scaling keeps the float chains bounded. */
#ifndef BENCH_REDUCE_H
#define BENCH_REDUCE_H

#include "harness/chain.h"

/* v = x + sum(v) / (2 * threads), for each of a thread's `width` floats. */
static inline void step_sums(float *v, const float *x, int threads, int width)
{
    for (int column = 0; column < width; column++) {
        double sum = 0;
        for (int i = column; i < threads * width; i += width) sum += v[i];
        for (int i = column; i < threads * width; i += width) v[i] = (float)(x[i] + sum / (2 * threads));
    }
}

static inline void step_sum(void *v, const void *x, int threads)
{
    step_sums((float *)v, (const float *)x, threads, 1);
}

static inline void step_sum8(void *v, const void *x, int threads)
{
    step_sums((float *)v, (const float *)x, threads, 8);
}

/* v = x + max(v) / 2 */
static inline void step_max(void *values, const void *inputs, int threads)
{
    float *v = (float *)values, largest = v[0];
    for (int t = 1; t < threads; t++) largest = v[t] > largest ? v[t] : largest;
    for (int t = 0; t < threads; t++) v[t] = ((const float *)inputs)[t] + largest / 2;
}

/* v = x ^ sum(v). Adding x instead would shift the sum left by 5 bits a step, until nothing of it was checked. */
static inline void step_sum_i64(void *values, const void *inputs, int threads)
{
    uint64_t *v = (uint64_t *)values, sum = 0;
    for (int t = 0; t < threads; t++) sum += v[t];
    for (int t = 0; t < threads; t++) v[t] = ((const uint64_t *)inputs)[t] ^ sum;
}

#define CHAIN_OF(row, variant, block, group, words, is_float, step) \
    {row, row, variant, block, group, words, is_float, step}
#define SUM_CHAIN(row, variant, block, group) CHAIN_OF(row, variant, block, group, 1, true, step_sum)
#define BLOCK_SUM_CHAIN(block) \
    {"block_sum_latency", "block_sum_throughput", #block " threads", block, block, 1, true, step_sum}

static const bench_chain WARP_SUM = SUM_CHAIN("warp_sum_f32", "32 lanes", 256, 32);
static const bench_chain WARP_MAX = CHAIN_OF("warp_max_f32", "32 lanes", 256, 32, 1, true, step_max);
static const bench_chain WARP_SUM_I64 = CHAIN_OF("warp_sum_i64", "32 lanes", 256, 32, 2, false, step_sum_i64);
static const bench_chain WARP_SUM8 = CHAIN_OF("warp_sum8_f32", "8 values", 256, 32, 8, true, step_sum8);
static const bench_chain TILE8_SUM = SUM_CHAIN("tile8_sum_f32", "8 lanes", 256, 8);
static const bench_chain VIRTUAL8_SUM = SUM_CHAIN("virtual8_sum_f32", "8 lanes", 256, 8);
static const bench_chain WARPS4_SUM = SUM_CHAIN("warps4_sum_f32", "4 warps", 256, 128);
static const bench_chain BLOCK256_SUM = BLOCK_SUM_CHAIN(256);
static const bench_chain BLOCK1024_SUM = BLOCK_SUM_CHAIN(1024);
static const bench_chain CLUSTER_SUM = SUM_CHAIN("cluster_sum_f32", "4 blocks of 256", 256, 1024);
static const bench_chain GRID_SUM = {"grid_sum_f32", NULL, "blocks of 256", 256, BENCH_WHOLE_GRID, 1, true, step_sum};

#endif
