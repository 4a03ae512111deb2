/* The reductions of reduce.h in CUB and cooperative_groups. CUB leaves a result in one thread, so it is broadcast. */
#include "../reduce.h"
#include "chain.cuh"

#include <cooperative_groups/reduce.h>
#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda/functional>

/* A group: `all` reduces one value and gives every thread the result. */
template <int Lanes> struct CubLanes {
    static constexpr int size = Lanes;
    template <class T> __device__ T all(T v, cg::plus<T>) { return first(reducer<T>().Sum(v)); }
    template <class T> __device__ T all(T v, cg::greater<T>)
    {
        return first(reducer<T>().Reduce(v, cuda::maximum<>{}));
    }

    template <class T> __device__ static T first(T v) { return __shfl_sync(~0U, v, 0, Lanes); }
    template <class T> __device__ static cub::WarpReduce<T, Lanes> reducer()
    {
        __shared__ typename cub::WarpReduce<T, Lanes>::TempStorage storage[256 / Lanes];
        return cub::WarpReduce<T, Lanes>(storage[threadIdx.x / Lanes]);
    }
};

template <int Threads, cub::BlockReduceAlgorithm Algorithm> struct CubBlock {
    static constexpr int size = Threads;
    __device__ float in_thread_0(float v)
    {
        __shared__ typename cub::BlockReduce<float, Threads, Algorithm>::TempStorage storage;
        return cub::BlockReduce<float, Threads, Algorithm>(storage).Sum(v);
    }
    __device__ float all(float v, cg::plus<float>)
    {
        __shared__ float sum;
        v = in_thread_0(v);
        if (threadIdx.x == 0) sum = v;
        __syncthreads(); /* publishes the sum, and frees CUB's storage for the next call */
        return sum;
    }
};

template <int Threads> struct CgTile {
    static constexpr int size = Threads;
    cg::thread_block_tile<Threads, cg::thread_block> tile = cg::tiled_partition<Threads>(cg::this_thread_block());
    template <class T, class Op> __device__ T all(T v, Op op) { return cg::reduce(tile, v, op); }
};

template <class Group> struct Sum : Peer<float, (Group::size > 256 ? Group::size : 256)> {
    Group group;
    __device__ float next(float x, float v, int) { return x + group.all(v, cg::plus<float>()) * (0.5F / Group::size); }
};

template <class Group> struct Max : Peer<float, 256> {
    Group group;
    __device__ float next(float x, float v, int) { return x + group.all(v, cg::greater<float>()) * 0.5F; }
};

template <class Group> struct Sum64 : Peer<unsigned long long, 256> {
    Group group;
    __device__ Value next(Value x, Value v, int) { return x ^ group.all(v, cg::plus<Value>()); }
};

template <class Group> struct Sum8 : Peer<cuda::std::array<float, 8>, 256> {
    Sum<Group> sum;
    __device__ Value next(const Value &x, Value v, int step)
    {
#pragma unroll
        for (int i = 0; i < 8; i++) v[i] = sum.next(x[i], v[i], step);
        return v;
    }
};

constexpr auto CUB_DEFAULT = cub::BLOCK_REDUCE_WARP_REDUCTIONS;
constexpr auto CUB_RAKING = cub::BLOCK_REDUCE_RAKING;
constexpr auto CUB_COMMUTATIVE = cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY;

/* Each block writes its sum to all four, and reads its own copies after one cluster barrier. */
template <cub::BlockReduceAlgorithm Algorithm> struct ClusterSum : Peer<float, 256, 4> {
    cg::cluster_group cluster = cg::this_cluster();
    __device__ ClusterSum() { cluster.sync(); /* every block has started before any is written to */ }
    __device__ float next(float x, float v, int step)
    {
        __shared__ float4 sums[2];
        v = CubBlock<256, Algorithm>().in_thread_0(v);
        float *mine = &sums[step & 1].x + cluster.block_rank();
        if (threadIdx.x == 0)
            for (int block = 0; block < 4; block++) *cluster.map_shared_rank(mine, block) = v;
        cluster.sync();
        float4 all = sums[step & 1];
        return x + (all.x + all.y + all.z + all.w) * (0.5F / 1024);
    }
};

/* Each block keeps its sum, and reads the other blocks' after the barrier. */
struct ClusterSumByReading : Peer<float, 256, 4> {
    cg::cluster_group cluster = cg::this_cluster();
    __device__ ~ClusterSumByReading() { cluster.sync(); /* no block exits while another may read it */ }
    __device__ float next(float x, float v, int step)
    {
        __shared__ float sums[2];
        v = CubBlock<256, CUB_DEFAULT>().in_thread_0(v);
        if (threadIdx.x == 0) sums[step & 1] = v;
        cluster.sync();
        float sum = 0;
        for (int block = 0; block < 4; block++) sum += *cluster.map_shared_rank(&sums[step & 1], block);
        return x + sum * (0.5F / 1024);
    }
};

__device__ float block_sums[2][256];

/* For at most 256 blocks. */
template <cub::BlockReduceAlgorithm Algorithm> struct GridSum : Peer<float, 256, 1, true> {
    cg::grid_group grid = cg::this_grid();
    CubBlock<256, Algorithm> block;
    __device__ float next(float x, float v, int step)
    {
        v = block.in_thread_0(v);
        if (threadIdx.x == 0) block_sums[step & 1][blockIdx.x] = v;
        grid.sync();
        v = threadIdx.x < gridDim.x ? __ldcg(&block_sums[step & 1][threadIdx.x]) : 0;
        return x + block.all(v, cg::plus<float>()) * (0.5F / (float)(gridDim.x * 256));
    }
};

template <template <class> class Work, int Lanes> static void run_lanes(const bench_chain &chain)
{
    run_peer<Work<CubLanes<Lanes>>>(chain, "CUB");
    run_peer<Work<CgTile<Lanes>>>(chain, "cooperative_groups");
}

template <int Threads> static void run_block(const bench_chain &chain)
{
    run_peer<Sum<CubBlock<Threads, CUB_DEFAULT>>>(chain, "CUB default");
    run_peer<Sum<CubBlock<Threads, CUB_RAKING>>>(chain, "CUB raking");
    run_peer<Sum<CubBlock<Threads, CUB_COMMUTATIVE>>>(chain, "CUB raking, commutative");
    run_peer<Sum<CgTile<Threads>>>(chain, "cooperative_groups");
}

int main(int argc, char **argv)
{
    bench_begin(argc, argv);
    run_lanes<Sum, 32>(WARP_SUM);
    run_lanes<Max, 32>(WARP_MAX);
    run_lanes<Sum64, 32>(WARP_SUM_I64);
    run_lanes<Sum8, 32>(WARP_SUM8);
    run_lanes<Sum, 8>(TILE8_SUM);
    run_lanes<Sum, 8>(VIRTUAL8_SUM);
    run_peer<Sum<CgTile<128>>>(WARPS4_SUM, "cooperative_groups");
    run_block<256>(BLOCK256_SUM);
    run_block<1024>(BLOCK1024_SUM);
    run_peer<GridSum<CUB_DEFAULT>>(GRID_SUM, "CUB default, grid.sync");
    run_peer<GridSum<CUB_COMMUTATIVE>>(GRID_SUM, "CUB raking, grid.sync");
    run_peer<ClusterSum<CUB_DEFAULT>>(CLUSTER_SUM, "CUB default, remote writes");
    run_peer<ClusterSum<CUB_COMMUTATIVE>>(CLUSTER_SUM, "CUB raking, remote writes");
    run_peer<ClusterSumByReading>(CLUSTER_SUM, "CUB default, remote reads");
    return bench_end();
}
