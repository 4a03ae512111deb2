/* The scans' chains, which scan.c and peers/scan.cu both run. The integers wrap. */
#ifndef BENCH_SCAN_H
#define BENCH_SCAN_H

#include "harness/chain.h"

/* v = x ^ inclusive_sum(v) */
static inline void step_inclusive(void *values, const void *inputs, int threads)
{
    uint32_t *v = (uint32_t *)values, sum = 0;
    for (int t = 0; t < threads; t++) {
        sum += v[t];
        v[t] = ((const uint32_t *)inputs)[t] ^ sum;
    }
}

/* v = x ^ exclusive_sum(v) ^ sum(v) */
static inline void step_exclusive_total(void *values, const void *inputs, int threads)
{
    uint32_t *v = (uint32_t *)values, sum = 0;
    for (int t = 0; t < threads; t++) {
        uint32_t before = sum;
        sum += v[t];
        v[t] = ((const uint32_t *)inputs)[t] ^ before;
    }
    for (int t = 0; t < threads; t++) v[t] ^= sum;
}

#define BLOCK_SCAN_CHAIN(block) \
    {"block_scan_i32", "block_scan_i32", #block " threads", block, block, 1, false, step_exclusive_total}

static const bench_chain WARP_SCAN = {"warp_scan_i32", "warp_scan_i32", "32 lanes", 256, 32, 1, false, step_inclusive};
static const bench_chain BLOCK256_SCAN = BLOCK_SCAN_CHAIN(256);
static const bench_chain BLOCK1024_SCAN = BLOCK_SCAN_CHAIN(1024);

#endif
