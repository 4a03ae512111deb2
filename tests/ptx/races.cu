/* CUDA's rules for memory. */
#include <cuda_pipeline.h>

#include "case.h"

#define RACE "error: [data-race]"
#define DOUBT "warning: [data-race]"

CASE(tree_sum, 3, 128, RACE, "put __syncthreads() between them")
{
    __shared__ int partial[128];
    partial[T] = T;
    __syncthreads();
#pragma unroll 1
    for (int half = 64; half; half /= 2) {
        if (T < half) partial[T] += partial[T + half]; // named
        if (fixed) __syncthreads();
    }
    assert(partial[T] == 127 * 64 || T || !fixed);
}

CASE(shuffle_orders_nothing, 1, 32, RACE, "__syncwarp()")
{
    zeros[T] = 1; // named
    int other = __shfl_xor_sync(ALL, T, 1);
    if (fixed) __syncwarp();
    keep(zeros[other]); // named
}

/* One pair of lines gives one report, however many instructions it has. */
CASE(unrolled_race, 2, 1, RACE, "blockIdx.x 1")
{
#pragma unroll
    for (int i = 0; i < 100; i++) zeros[9 * i + (fixed ? blockIdx.x : 0)] = blockIdx.x + 1; // named
}

CASE(equal_stores, 2, 96, DOUBT, "equal bytes")
{
    if (!fixed || blockIdx.x + T == 0) zeros[0] = 7; // named
}

CASE(read_after_equal_store, 1, 96, DOUBT, "equal bytes")
{
    __shared__ int x[2];
    int i = zeros[0], j = zeros[1];
    if (T < (fixed ? 1 : 96)) x[i] = 7; // named
    if (fixed) __syncthreads();
    assert(x[j] == 7); // named
}

/* The last thread follows none of the stores. */
CASE(read_beside_equal_stores, 1, 96, RACE, "read")
{
    if (T < (fixed ? 1 : 64)) zeros[0] = 7; // named
    if (fixed) __syncthreads();
    if (T == 95) keep(zeros[0]); // named
}

CASE(one_store_differs, 1, 96, RACE, "")
{
    zeros[fixed ? T : 0] = T == 70 ? 8 : 7; // named
}

CASE(store_of_what_was_there, 1, 64, RACE, "")
{
    if (T == 0) zeros[0] = 0; // named
    if (fixed) __syncthreads();
    if (T == 63) keep(zeros[0]); // named
}

CASE(read_seeds_swap, 3, 64)
{
    atomicAdd(zeros, 2);
    int old = zeros[0], guess;
    do {
        guess = old;
        old = atomicCAS(zeros, guess, guess + 1);
    } while (old != guess);
}

CASE(read_beside_atomics, 3, 64, RACE, "atomic write")
{
    atomicAdd(zeros, 1); // named
    keep(zeros[fixed]);  // named
}

enum fences { NEITHER, BEFORE, AFTER, BOTH };

/* Each block stores a result and takes a ticket. True in all threads of the last. */
__device__ bool is_last(int *ticket, int fences)
{
    __shared__ bool last;
    if (T == 0) {
        if (fences & BEFORE) __threadfence();
        last = atomicAdd(ticket, 1) == gridDim.x - 1;
        if (fences & AFTER) __threadfence();
    }
    __syncthreads();
    return last;
}

CASE(fence_before_ticket_only, 8, 64, DOUBT, "__threadfence() after")
{
    if (T == 0) fresh[blockIdx.x] = blockIdx.x;                               // named
    if (is_last(zeros, fixed ? BOTH : BEFORE)) assert(fresh[T % 8] == T % 8); // named
}

CASE(all_fence_before_the_barrier, 4, 64, DOUBT, "__threadfence() after")
{
    fresh[blockIdx.x * 64 + T] = 1; // named
    __threadfence();
    __syncthreads();
    if (is_last(zeros, fixed ? BOTH : NEITHER)) keep(fresh[T] + fresh[192 + T]); // named
}

CASE(sums_without_a_fence, 4, 32, RACE, "atomic write")
{
    atomicAdd(zeros + 1 + T, 1); // named
    __syncthreads();
    if (is_last(zeros, fixed ? BOTH : NEITHER)) keep(zeros[1 + T]); // named
}

CASE(no_fence, 8, 64, RACE, "__threadfence()")
{
    if (T == 0) fresh[blockIdx.x] = blockIdx.x;                     // named
    if (is_last(zeros, fixed ? BOTH : NEITHER)) keep(fresh[T % 8]); // named
}

CASE(writer_has_no_fence, 8, 64, RACE, "")
{
    if (T == 0) fresh[blockIdx.x] = blockIdx.x;                   // named
    if (is_last(zeros, fixed ? BOTH : AFTER)) keep(fresh[T % 8]); // named
}

CASE(reader_has_no_fence, 2, 1, RACE, "")
{
    if (blockIdx.x == 0) {
        fresh[0] = 1; // named
        __threadfence();
        atomicAdd(zeros, 1);
        return;
    }
    while (!atomicAdd(zeros, 0)) continue;
    if (fixed) __threadfence();
    keep(fresh[0]); // named
}

CASE(last_resets_ticket, 8, 64)
{
    if (is_last(zeros, NEITHER) && T == 40) zeros[0] = 0;
}

CASE(another_resets_ticket, 8, 1, RACE, "atomic write")
{
    if (atomicAdd(zeros, 1) == (fixed ? 7 : 3)) zeros[0] = 100; // named
}

CASE(volatile_flag_in_device_memory, 2, 1, RACE, "atomic write")
{
    volatile int *flag = zeros;
    if (blockIdx.x == 0) *flag = 1; // named
    if (blockIdx.x == 1 && fixed) keep(*flag);
    if (blockIdx.x == 1 && !fixed) keep(zeros[0]); // named
}

CASE(lockstep, 1, 32, RACE, "volatile does not keep")
{
    __shared__ volatile int x[32];
    x[T] = 0;
    __syncwarp();
    x[T] = T; // named
    if (fixed) __syncwarp();
    keep(x[T ^ 1]); // named
}

CASE(volatile_between_warps, 1, 64, DOUBT, "only volatile")
{
    __shared__ volatile int flag;
    if (T == 0) flag = 0;
    __syncthreads();
    if (T == 0 && fixed) __threadfence_block();
    if (T == 0) flag = 1;    // named
    if (T == 32) keep(flag); // named
}

CASE(volatile_flag_orders, 1, 64)
{
    __shared__ volatile int flag;
    if (T == 0) flag = 0;
    __syncthreads();
    if (T == 63) {
        fresh[0] = 9;
        __threadfence_block();
        flag = 1;
    } else if (T == 0) {
        while (!flag) continue;
        __threadfence_block();
        assert(fresh[0] == 9);
    }
}

CASE(unused_unwritten_read, 1, 32, "error: [uninitialized]", "cudaMalloc does not clear")
{
    keep((fixed ? zeros : fresh)[T]); // named
}

CASE(unwritten_shared_memory, 1, 32, "error: [uninitialized]", "`tile`")
{
    __shared__ int tile[33];
    tile[T] = 1;
    __syncwarp();
    keep(tile[T + !fixed]); // named
}

CASE(past_shared_memory, 1, 32, "error: [out-of-bounds]", "dynamic shared memory")
{
    extern __shared__ int dynamic[];
    dynamic[CASE_DYNAMIC_BYTES / 4 - 32 + T + !fixed] = 1; // named
}

CASE(past_own_array, 1, 1, "error: [out-of-bounds]", "own arrays")
{
    int own[5];
    for (int i = 0; i < 5; i++) own[i] = zeros[i];
    keep(own[zeros[5] + 4 + !fixed]); // named
}

CASE(misaligned_vector, 1, 1, "error: [misaligned]", "multiple of 16")
{
    *(int4 *)(zeros + (fixed ? 4 : 2)) = make_int4(1, 2, 3, zeros[9]); // named
}

CASE(prefetch_of_anything, 1, 1) { asm volatile("prefetch.global.L2 [%0];" ::"l"(fresh + 2 * CASE_INTS)); }

CASE(one_group_is_left_in_flight, 1, 32, RACE, "wait for the copy")
{
    __shared__ int stages[2][32];
    stages[1][T] = 0;
    __pipeline_memcpy_async(&stages[0][T], zeros + T, 4);
    __pipeline_commit();
    __pipeline_memcpy_async(&stages[1][T], zeros + T, 4); // named
    __pipeline_commit();
    __pipeline_wait_prior(1);
    keep(stages[!fixed][T]); // named
    __pipeline_wait_prior(0);
}

/* Were it split, a seed would let the reader in between the halves. */
CASE(relaxed_vector_is_whole, 2, 1)
{
    for (long long i = 0, a, b; i < 300; i++) {
        if (blockIdx.x) asm volatile("st.relaxed.gpu.v2.b64 [%0], {%1, %1};" ::"l"(zeros), "l"(i) : "memory");
        asm volatile("ld.relaxed.gpu.v2.b64 {%0, %1}, [%2];" : "=l"(a), "=l"(b) : "l"(zeros) : "memory");
        assert(a == b);
    }
}
