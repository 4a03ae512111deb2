/* The reductions of reduce.c in CUB, in cooperative_groups and by hand. */
#include "by_hand.cuh"
#include "cub_block.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/warp/warp_reduce.cuh>
#if __has_include(<cub/warp/warp_reduce_batched.cuh>)
#include <cub/warp/warp_reduce_batched.cuh>
#define HAS_BATCHED
#endif

namespace cg = cooperative_groups;

/* CUB leaves a result in one lane, so it is broadcast. */
template <int Lanes> struct CubLanes : Threads<256> {
    template <class T> static __device__ cub::WarpReduce<T, Lanes> reducer()
    {
        __shared__ typename cub::WarpReduce<T, Lanes>::TempStorage storage[256 / Lanes];
        return cub::WarpReduce<T, Lanes>(storage[threadIdx.x / Lanes]);
    }
    template <class T> __device__ T sum(T v, int) { return __shfl_sync(~0U, reducer<T>().Sum(v), 0, Lanes); }
    __device__ float max(float v) { return __shfl_sync(~0U, reducer<float>().Reduce(v, cuda::maximum<>{}), 0, Lanes); }
    __device__ void sum8(float (&v)[8])
    {
#ifdef HAS_BATCHED
        __shared__ cub::WarpReduceBatched<float, 8>::TempStorage storage[8];
        float own = cub::WarpReduceBatched<float, 8>(storage[threadIdx.x / 32]).Sum(v);
#pragma unroll
        for (int i = 0; i < 8; i++) v[i] = __shfl_sync(~0U, own, i);
#else
#pragma unroll
        for (float &each : v) each = sum(each, 0);
#endif
    }
};

template <int Size> struct CgTile : Threads<(Size > 256 ? Size : 256)> {
    cg::thread_block_tile<Size, cg::thread_block> tile = cg::tiled_partition<Size>(cg::this_thread_block());
    template <class T> __device__ T sum(T v, int) { return cg::reduce(tile, v, cg::plus<T>()); }
    __device__ float max(float v) { return cg::reduce(tile, v, cg::greater<float>()); }
    __device__ void sum8(float (&v)[8])
    {
#pragma unroll
        for (float &each : v) each = sum(each, 0);
    }
};

/* Each block writes its sum to all four, and reads its own copies after one cluster barrier. */
template <cub::BlockReduceAlgorithm Algorithm> struct ClusterWrites : Threads<256> {
    cg::cluster_group cluster = cg::this_cluster();
    __device__ void start(int) { cluster.sync(); /* every block has started before any is written to */ }
    __device__ float sum(float v, int step)
    {
        __shared__ float4 sums[2];
        v = CubReduce<256, Algorithm>::template reducer<float>().Sum(v);
        float *mine = &sums[step & 1].x + cluster.block_rank();
        if (threadIdx.x == 0)
            for (int block = 0; block < 4; block++) *cluster.map_shared_rank(mine, block) = v;
        cluster.sync();
        float4 all = sums[step & 1];
        return all.x + all.y + all.z + all.w;
    }
};

/* Each block keeps its sum, and reads the other blocks' after the barrier. */
struct ClusterReads : Threads<256> {
    cg::cluster_group cluster = cg::this_cluster();
    __device__ ~ClusterReads() { cluster.sync(); /* no block exits while another may read it */ }
    __device__ float sum(float v, int step)
    {
        __shared__ float sums[2];
        v = CubReduce<256, CUB_DEFAULT>::reducer<float>().Sum(v);
        if (threadIdx.x == 0) sums[step & 1] = v;
        cluster.sync();
        float sum = 0;
        for (int block = 0; block < 4; block++) sum += *cluster.map_shared_rank(&sums[step & 1], block);
        return sum;
    }
};

__device__ float block_sums[2][BENCH_DISTINCT_BLOCKS];

template <cub::BlockReduceAlgorithm Algorithm> struct Grid : Threads<256> {
    cg::grid_group grid = cg::this_grid();
    CubReduce<256, Algorithm> block;
    __device__ float sum(float v, int step)
    {
        v = block.template reducer<float>().Sum(v);
        if (threadIdx.x == 0) block_sums[step & 1][blockIdx.x] = v;
        grid.sync();
        return block.sum(threadIdx.x < gridDim.x ? __ldcg(&block_sums[step & 1][threadIdx.x]) : 0, step);
    }
};

template <class Op, class T, int Lanes> static void run_lanes(const char *rows, const bench_group &group)
{
    run<Op, T, CubLanes<Lanes>>(rows, group, "CUB");
    run<Op, T, CgTile<Lanes>>(rows, group, "cooperative_groups");
    run<Op, T, HandLanes<Lanes>>(rows, group, "by hand");
}

template <int Count> static void run_block(const bench_group &group)
{
    const char *rows = "block_sum_latency block_sum_throughput by_hand";
    run<Sum, f32, CubReduce<Count, CUB_DEFAULT>>(rows, group, "CUB default");
    run<Sum, f32, CubReduce<Count, cub::BLOCK_REDUCE_RAKING>>(rows, group, "CUB raking");
    run<Sum, f32, CubReduce<Count, CUB_COMMUTATIVE>>(rows, group, "CUB raking, commutative");
    run<Sum, f32, CgTile<Count>>(rows, group, "cooperative_groups");
    run<Sum, f32, HandBlock<Count / 32, SERIAL>>(rows, group, "by hand, serial");
    run<Sum, f32, HandBlock<Count / 32, SHUFFLED>>(rows, group, "by hand, shuffled");
}

template <class Cut> static void run_late_split(const char *rows, const bench_group &group)
{
    run<Sum, f32, HandRuns<Cut, SERIAL>>(rows, group, "by hand, serial");
    run<Sum, f32, HandRuns<Cut, SHUFFLED>>(rows, group, "by hand, shuffled");
}

template <class Cut> static void run_split(const char *rows, const bench_group &group)
{
    run_late_split<Cut>(rows, group);
    run<Sum, f32, HandBranches<Cut, SERIAL>>(rows, group, "by hand, serial, constant ids");
}

BENCH(reductions)
{
    run_lanes<Sum, f32, 32>("warp_sum_f32 by_hand", group_warp);
    run_lanes<Max, f32, 32>("warp_max_f32", group_warp);
    run_lanes<Sum, i64, 32>("warp_sum_i64", group_warp);
    run_lanes<Sum8, f32, 32>("warp_sum8_f32 by_hand", group_warp);
    run<Sum8, f32, HandHalving>("warp_sum8_f32 by_hand", group_warp, "by hand, halving");
    run_lanes<Sum, f32, 8>("tile8_sum_f32", group_tile8);
    run_lanes<Sum, f32, 8>("virtual8_sum_f32", group_virtual8);
    run<Sum, f32, CgTile<128>>("warps4_sum_f32 by_hand", group_warps4, "cooperative_groups");
    run_split<Equal<8, 4>>("warps4_sum_f32 by_hand", group_warps4);
    run_split<Two<12, 8>>("split_sum", group_warps8_4);
    run_split<Two<9, 1>>("split_sum", group_warps1_8);
    run_split<Two<8, 3>>("split_sum", group_warps3_5);
    run_split<Equal<12, 3>>("split_sum", group_warps3);
    run_late_split<Two<8, 0>>("split_sum", group_late3_5);
    run_late_split<Equal<8, 0>>("split_sum", group_late4);
    run_block<256>(group_block256);
    run_block<1024>(group_block1024);
    run<Sum, f32, Grid<CUB_DEFAULT>>("grid_sum_f32", group_grid, "CUB default, grid.sync");
    run<Sum, f32, Grid<CUB_COMMUTATIVE>>("grid_sum_f32", group_grid, "CUB raking, grid.sync");
    run<Sum, f32, ClusterWrites<CUB_DEFAULT>>("cluster_sum_f32", group_cluster, "CUB default, remote writes");
    run<Sum, f32, ClusterWrites<CUB_COMMUTATIVE>>("cluster_sum_f32", group_cluster, "CUB raking, remote writes");
    run<Sum, f32, ClusterReads>("cluster_sum_f32", group_cluster, "CUB default, remote reads");
}
