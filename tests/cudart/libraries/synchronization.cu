/* What libcu++ and cooperative_groups offer for threads to meet. Each orders plain accesses, which a kernel checks. */
#include "../cases.cuh"

#include <cassert>
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>

namespace cg = cooperative_groups;

enum { BLOCKS = 3, THREADS = 128, WORDS = 1024 };

#define T threadIdx.x
#define KERNEL_CASE(name)                                                                     \
    __global__ void name##_kernel(int *zeros);                                                \
    CASE(name)                                                                                \
    {                                                                                         \
        int *zeros = device_array(WORDS);                                                     \
        void *arguments[] = {&zeros};                                                         \
        OK(cudaMemset(zeros, 0, WORDS * sizeof(int)));                                        \
        OK(cudaLaunchCooperativeKernel((void *)name##_kernel, +BLOCKS, +THREADS, arguments)); \
        OK(cudaDeviceSynchronize());                                                          \
    }                                                                                         \
    __global__ void name##_kernel(int *zeros)

KERNEL_CASE(atomic_wait)
{
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(zeros[0]);
    if (blockIdx.x == BLOCKS - 1 && T == 5) {
        zeros[1] = 7;
        flag.store(1, cuda::memory_order_release);
        flag.notify_all();
    } else if (T % 32 == 0) {
        flag.wait(0, cuda::memory_order_acquire);
        assert(zeros[1] == 7);
    }
}

KERNEL_CASE(narrow_atomics)
{
    cuda::atomic_ref<float, cuda::thread_scope_device> most(*(float *)zeros);
    cuda::atomic_ref<short, cuda::thread_scope_device> count(((short *)zeros)[2 + T % 2]);
    most.fetch_max(T);
    count++;
    cg::this_grid().sync();
    assert(most == THREADS - 1 && count == BLOCKS * THREADS / 2);
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);
__device__ cuda::counting_semaphore<cuda::thread_scope_device> permits(1);

KERNEL_CASE(semaphores_and_latch)
{
    auto *finished = (cuda::latch<cuda::thread_scope_device> *)(zeros + 512);
    if (blockIdx.x + T == 0) new (finished) cuda::latch<cuda::thread_scope_device>(BLOCKS * 8);
    cg::this_grid().sync();
    if (T % 16) return;
    lock.acquire();
    zeros[0]++;
    lock.release();
    permits.acquire();
    zeros[1]++;
    permits.release();
    finished->arrive_and_wait();
    assert(zeros[0] == BLOCKS * 8 && zeros[1] == zeros[0]);
}

KERNEL_CASE(barrier_in_device_memory)
{
    auto *barrier = (cuda::barrier<cuda::thread_scope_device> *)(zeros + 512);
    auto rank = cg::this_grid().thread_rank();
    if (rank == 0) init(barrier, BLOCKS * THREADS);
    cg::this_grid().sync();
    for (int round = 1; round < 3; round++) {
        zeros[rank] = round;
        barrier->arrive_and_wait();
        assert(zeros[BLOCKS * THREADS - 1 - rank] == round);
        barrier->wait(barrier->arrive());
    }
}

KERNEL_CASE(producers_and_consumers)
{
    enum { STAGES = 2, HALF = THREADS / 2 };
    __shared__ int stages[STAGES][HALF];
    using pipeline_state = cuda::pipeline_shared_state<cuda::thread_scope_block, STAGES>;
    alignas(pipeline_state) __shared__ char state[sizeof(pipeline_state)];
    for (int i = T; blockIdx.x == 0 && i < WORDS; i += THREADS) zeros[i] = i;
    cg::this_grid().sync();
    auto pipeline = cuda::make_pipeline(cg::this_thread_block(), (pipeline_state *)state, +HALF);
    for (int tile = 0; tile < 5; tile++) {
        if (T < HALF) {
            pipeline.producer_acquire();
            cuda::memcpy_async(&stages[tile % STAGES][T], zeros + tile * HALF + T, sizeof(int), pipeline);
            pipeline.producer_commit();
        } else {
            pipeline.consumer_wait();
            assert(stages[tile % STAGES][THREADS - 1 - T] == tile * HALF + THREADS - 1 - T);
            pipeline.consumer_release();
        }
    }
}

KERNEL_CASE(collectives)
{
    __shared__ int copy[THREADS];
    auto block = cg::this_thread_block();
    auto eight = cg::tiled_partition<8>(block);
    auto odd = cg::binary_partition(cg::tiled_partition<32>(block), T % 2);
    auto half = cg::tiled_partition<64>(block);
    assert(cg::exclusive_scan(odd, 2) == T % 32 / 2 * 2 && eight.match_any(T / 2) == 3 << (T & 6));
    assert(cg::invoke_one_broadcast(half, [] { return T / 64; }) == T / 64 && half.shfl(T, 63) == (T | 63));
    cg::reduce_update_async(half, cuda::atomic_ref<int, cuda::thread_scope_device>(zeros[0]), 1, cg::plus<int>());
    cg::this_grid().barrier_wait(cg::this_grid().barrier_arrive());
    cg::memcpy_async(block, copy, zeros, sizeof copy);
    cg::wait(block);
    assert(copy[0] == BLOCKS * THREADS && copy[THREADS - 1] == 0);
}
