/* The barriers of sync.c as cuda::barrier, bar.sync and cooperative_groups, and its matches and atomics as CUDA's own.
 */
#include "by_hand.cuh"

#include <cooperative_groups.h>
#include <cuda/barrier>

template <class Cut> struct CudaBarrier : Threads<32 * Cut::warps> {
    using Barrier = cuda::barrier<cuda::thread_scope_block>;
    Barrier *own;
    __device__ void start(int n)
    {
#pragma nv_diag_suppress static_var_with_dynamic_init
        __shared__ Barrier barriers[Cut::most_runs];
        Run run = Cut::run_of(threadIdx.x / 32, n);
        own = &barriers[run.index];
        if (threadIdx.x == 32 * run.first) init(own, 32 * run.count);
        __syncthreads(); /* every barrier is set up before any thread arrives */
    }
    __device__ void sync() { own->arrive_and_wait(); }
};

struct CgGrid : Threads<256> {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    __device__ void sync() { grid.sync(); }
};

template <class Cut> static void run_barriers(const bench_group &group)
{
    run<Sync, u32, CudaBarrier<Cut>>("split_sync", group, "cuda::barrier");
    run<Sync, u32, HandRuns<Cut, SERIAL>>("split_sync", group, "bar.sync");
}

BENCH(barriers)
{
    run_barriers<Two<12, 8>>(group_warps8_4);
    run_barriers<Two<9, 1>>(group_warps1_8);
    run_barriers<Two<8, 3>>(group_warps3_5);
    run_barriers<Equal<12, 3>>(group_warps3);
    run_barriers<Two<8, 0>>(group_late3_5);
    run_barriers<Equal<8, 0>>(group_late4);
    run<FarSync, u32, CgGrid>("grid_barrier", group_grid, "cooperative_groups");

    run<Match, u32, Threads<256>>("match", group_warp, "__match_any_sync");
    run<Match4, u32, Threads<256>>("match", group_warp, "__match_any_sync");
    run<Count1, u32, Threads<256>>("shared_atomics", group_block256, "atomicAdd");
    run<Count8, u32, Threads<256>>("shared_atomics", group_block256, "atomicAdd");
    run<Count256, u32, Threads<256>>("shared_atomics", group_block256, "atomicAdd");
}
