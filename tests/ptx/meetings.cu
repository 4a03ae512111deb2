/* CUDA's rules for barriers, warps and blocks that wait, and what cannot run. */
#include <cooperative_groups.h>

#include "case.h"

CASE(return_before_barrier, 2, 100)
{
    __shared__ int stored[100];
    stored[T] = T;
    if (T % 3 == 0 || T >= 64) return;
    assert(__syncthreads_count(1) == 42 && __syncthreads_and(T % 3) && !__syncthreads_or(T % 3 == 0));
    assert(stored[T / 3 * 3] == T / 3 * 3 && stored[99] == 99);
}

CASE(return_before_warp_calls, 1, 32)
{
    zeros[T] = 5;
    if (T >= 20) return;
    __syncwarp();
    assert(zeros[31] == 5 && __ballot_sync(ALL, 1) == 0xfffff && __all_sync(ALL, T < 20));
    assert(__shfl_sync(ALL, T, 19) == 19 && __reduce_add_sync(ALL, 1) == 20);
}

CASE(full_mask_in_partial_warp, 1, 40)
{
    __syncwarp();
    assert(__ballot_sync(ALL, 1) == (T < 32 ? ALL : 0xff) && __shfl_xor_sync(ALL, T, 4) == (T ^ 4));
}

CASE(counted_barrier_after_return, 1, 96, "error: [exited]", "warps 2, which returned")
{
    if (T >= 64 && !fixed) return;
    asm volatile("bar.sync 1, 96;"); // named
}

/* The comments keep the compiler from merging the two barriers. */
CASE(lanes_in_different_barriers, 1, 32, "error: [mismatch]", "__syncthreads")
{
    if (T < 16 || fixed) {
        __syncthreads(); // named
        asm volatile("// one");
    } else {
        asm volatile("// before the other");
        __syncthreads(); // named
        asm volatile("// other");
    }
}

CASE(mask_names_lane_in_barrier, 1, 32, "error: [mismatch]", "lanes 16-31")
{
    if (T < 16) zeros[T] = __shfl_sync(fixed ? 0xffff : ALL, T, 0); // named
    __syncthreads();                                                // named
}

CASE(warps_in_different_barriers, 1, 64, "warning: [mismatch]", "__syncthreads")
{
    if (T < 32 || fixed) {
        __syncthreads(); // named
        asm volatile("// one");
    } else {
        asm volatile("// before the other");
        __syncthreads(); // named
        asm volatile("// other");
    }
}

CASE(unaligned_barriers, 1, 64)
{
    zeros[T] = 1;
    if (T % 2)
        asm volatile("barrier.sync 0; // one" ::: "memory");
    else
        asm volatile("barrier.sync 0; // other" ::: "memory");
    assert(zeros[63 - T] == 1);
}

CASE(arrival_without_waiting, 1, 64, "error: [data-race]", "threadIdx.x")
{
    if (T < 32) {
        if (!fixed) asm volatile("bar.arrive 1, 64;" ::: "memory");
        zeros[T] = 1; // named
        if (fixed) asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        keep(zeros[T - 32]); // named
    }
}

CASE(caller_outside_mask, 1, 32, "error: [not-a-member]", "__ballot_sync")
{
    if (T < 17) zeros[T] = __ballot_sync(fixed ? 0x1ffff : 0xffff, 1); // named
}

CASE(shuffle_from_returned_lane, 1, 32, "warning: [bad-rank]", "has returned")
{
    if (T >= 16 && !fixed) return;
    int x = __shfl_xor_sync(ALL, 7, 16); // named
    assert(x == (fixed ? 7 : 0));
}

CASE(shuffle_from_missing_lane, 1, 20, "warning: [bad-rank]", "does not exist")
{
    zeros[T] = __shfl_sync(ALL, 7, fixed ? 19 : 20); // named
}

CASE(shuffle_from_outside_mask, 1, 32, "warning: [bad-rank]", "outside the mask")
{
    if (T < 8) zeros[T] = __shfl_down_sync(0xff, 7, 4, fixed ? 8 : 32); // named
}

CASE(wait_for_lower_block, 300, 32)
{
    volatile int *done = zeros;
    if (T) return;
    while (blockIdx.x && !done[blockIdx.x - 1]) continue;
    done[blockIdx.x] = 1;
}

CASE(wait_for_block_without_room, 20, 1024, "error: [deadlock]", "cannot start")
{
    if (T == 0) {
        atomicExch(&zeros[blockIdx.x], 1);
        while (!atomicAdd(&zeros[fixed ? 0 : 19], 0)) continue; // named
    }
    __syncthreads();
}

CLUSTER_CASE(owner_exits_first, 2, 32, "error: [dead-block]", "cluster.sync()")
{
    __shared__ int x;
    auto cluster = cooperative_groups::this_cluster();
    if (T == 0) x = 1;
    cluster.sync();
    keep(*cluster.map_shared_rank(&x, cluster.block_rank() ^ 1)); // named
    if (fixed) cluster.sync();
}

CASE(texture, 1, 1, "error: [unsupported]", "textures")
{
    if (!fixed) zeros[0] = tex1Dfetch<int>(zeros[1], 0); // named
}

__device__ int elsewhere(int *p) { return *p; }

CASE(call_through_bad_pointer, 1, 1, "error: [out-of-bounds]", "through a pointer")
{
    int (*volatile function)(int *) = fixed ? elsewhere : (int (*)(int *))zeros;
    zeros[1] = function(zeros); // named
}

CASE(failed_assertion, 2, 8, "error: [assertion]", "blockIdx.x 1, threadIdx.x 5")
{
    assert(fixed || blockIdx.x * 8 + T != 13); // named
}
