/* Reductions on every kind of group, and on blocks whose size is left to the launch. */
#include "harness/chain_kernel.h"

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) block256;
typedef COOP_SHAPE(block(1024), grid(COOP_DYNAMIC)) block1024;
typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC), cluster(4)) clusters;
typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC), whole_warps) flexible;

typedef struct {
    float at[8];
} float8;

COOP_FN float8 next_sum8(coop_group g, float8 x, float8 v)
{
    coop_reduce_n(g, v.at, 8, COOP_SUM);
    COOP_UNROLL
    for (int i = 0; i < 8; i++) v.at[i] = x.at[i] + v.at[i] * (0.5F / 32);
    return v;
}

#define NEXT_SUM(threads) (x + coop_reduce(g, v, COOP_SUM) * (0.5F / (float)(threads)))
#define SUM_KERNEL(name, shape, group, threads) \
    BENCH_CHAIN_KERNEL(COOP_KERNEL, name, shape, float, group, NEXT_SUM(threads))
#define WARP_KERNEL(name, type, next) BENCH_CHAIN_KERNEL(COOP_KERNEL, name, block256, type, coop_this_warp(self), next)

WARP_KERNEL(warp_sum, float, NEXT_SUM(32))
WARP_KERNEL(warp_max, float, x + coop_reduce(g, v, COOP_MAX) * 0.5F)
WARP_KERNEL(warp_sum_i64, long long, x ^ coop_reduce(g, v, COOP_SUM))
WARP_KERNEL(warp_sum8, float8, next_sum8(g, x, v))
SUM_KERNEL(tile8_sum, block256, coop_split(COOP_THREAD, coop_this_warp(self), COOP_GROUP_BY(8)), 8)
SUM_KERNEL(virtual8_sum, block256, coop_virtual_group(COOP_THREAD, coop_this_warp(self), COOP_GROUP_BY(8)), 8)
SUM_KERNEL(warps4_sum, block256, coop_split(COOP_WARP, coop_this_block(self), COOP_GROUP_BY(4)), 128)
SUM_KERNEL(block256_sum, block256, coop_this_block(self), 256)
SUM_KERNEL(block1024_sum, block1024, coop_this_block(self), 1024)
SUM_KERNEL(cluster_sum, clusters, coop_this_cluster(self), 1024)
BENCH_CHAIN_KERNEL(COOP_COOPERATIVE_KERNEL, grid_sum, block256, float, coop_this_grid(self),
                   NEXT_SUM(coop_threads_in_grid(g)))

SUM_KERNEL(flexible_warp_sum, flexible, coop_this_warp(self), 32)
SUM_KERNEL(flexible_block_sum, flexible, coop_this_block(self), coop_threads_per_block(g))

#if COOP_HOST
#include "reduce.h"

static void compare_shapes(const char *variant, bench_chain chain, bench_chain_launch *flexible_shape,
                           bench_chain_launch *static_shape)
{
    chain.latency_row = chain.throughput_row = "dynamic_shape";
    chain.variant = variant;
    bench_chain_run_coop(&chain, flexible_shape);
    bench_chain_run(&chain, BENCH_COMPILER, "static shape", static_shape);
}

int main(int argc, char **argv)
{
    bench_begin(argc, argv);
    bench_chain_run_coop(&WARP_SUM, launch_warp_sum);
    bench_chain_run_coop(&WARP_MAX, launch_warp_max);
    bench_chain_run_coop(&WARP_SUM_I64, launch_warp_sum_i64);
    bench_chain_run_coop(&WARP_SUM8, launch_warp_sum8);
    bench_chain_run_coop(&TILE8_SUM, launch_tile8_sum);
    bench_chain_run_coop(&VIRTUAL8_SUM, launch_virtual8_sum);
    bench_chain_run_coop(&WARPS4_SUM, launch_warps4_sum);
    bench_chain_run_coop(&BLOCK256_SUM, launch_block256_sum);
    bench_chain_run_coop(&BLOCK1024_SUM, launch_block1024_sum);
    compare_shapes("warp sum", WARP_SUM, launch_flexible_warp_sum, launch_warp_sum);
    compare_shapes("block sum of 256", BLOCK256_SUM, launch_flexible_block_sum, launch_block256_sum);
    compare_shapes("block sum of 1024", BLOCK1024_SUM, launch_flexible_block_sum, launch_block1024_sum);
    bench_chain_run_coop(&GRID_SUM, launch_grid_sum);
    bench_chain_run_coop(&CLUSTER_SUM, launch_cluster_sum);
    return bench_end();
}
#endif
