/* The peers of the pipeline row: bulk copies by hand, and cuda::pipeline. See stream.h. */
#include "../harness/peer.cuh"
#include "stream.h"

#include <cooperative_groups.h>
#include <cuda/pipeline>
#include <cuda/ptx>

extern __shared__ __align__(128) char ring[];

template <int TileBytes> __device__ unsigned add_up(unsigned stage, int tile)
{
    unsigned sum = 0;
#pragma unroll
    for (int at = 0; at < TileBytes; at += 16 * STREAM_CONSUMERS) {
        uint4 v = *reinterpret_cast<const uint4 *>(ring + stage * TileBytes + at + 16 * threadIdx.x);
        sum += v.x + v.y + v.z + v.w;
    }
    return (2U * tile + 1) * sum;
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define HAS_BULK_COPIES
#endif

/* One thread starts each copy, and one lane of each warp releases a stage. */
template <int TileBytes, bool HasProducer> __global__ void by_hand(unsigned *sums, const char *input, int tiles)
{
#ifdef HAS_BULK_COPIES
    namespace ptx = cuda::ptx;
    __shared__ uint64_t full[STREAM_STAGES], empty[STREAM_STAGES];
    if (threadIdx.x == 0) {
        for (int s = 0; s < STREAM_STAGES; s++) {
            ptx::mbarrier_init(&full[s], 1);
            ptx::mbarrier_init(&empty[s], STREAM_CONSUMERS / 32);
        }
        ptx::fence_proxy_async(ptx::space_shared);
    }
    __syncthreads();

    unsigned produced = 0, consumed = 0, sum = 0;
    auto produce = [&](int tile) {
        unsigned s = produced % STREAM_STAGES, parity = ~produced++ / STREAM_STAGES % 2;
        while (!ptx::mbarrier_try_wait_parity(&empty[s], parity)) continue;
        ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &full[s], TileBytes);
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, ring + s * TileBytes,
                           input + size_t{TileBytes} * tile, TileBytes, &full[s]);
    };
    int first = (int)blockIdx.x, step = (int)gridDim.x, ahead = (STREAM_STAGES - 1) * step;
    if (HasProducer && threadIdx.x >= STREAM_CONSUMERS) {
        for (int tile = first; threadIdx.x == STREAM_CONSUMERS && tile < tiles; tile += step) produce(tile);
        return;
    }
    bool produces = !HasProducer && threadIdx.x == 0;
    for (int tile = first; produces && tile < first + ahead && tile < tiles; tile += step) produce(tile);
    for (int tile = first; tile < tiles; tile += step, consumed++) {
        if (produces && tile + ahead < tiles) produce(tile + ahead);
        unsigned s = consumed % STREAM_STAGES;
        while (!ptx::mbarrier_try_wait_parity(&full[s], consumed / STREAM_STAGES % 2)) continue;
        sum += add_up<TileBytes>(s, tile);
        __syncwarp();
        if (threadIdx.x % 32 == 0) ptx::mbarrier_arrive(&empty[s]);
    }
    sums[first * STREAM_CONSUMERS + threadIdx.x] = sum;
#else
    __trap();
#endif
}

template <int TileBytes, bool HasProducer> __global__ void by_libcu(unsigned *sums, const char *input, int tiles)
{
    namespace cg = cooperative_groups;
    using shared_state = cuda::pipeline_shared_state<cuda::thread_scope_block, STREAM_STAGES>;
    __shared__ __align__(16) char storage[sizeof(shared_state)];
    auto &state = *reinterpret_cast<shared_state *>(storage);
    auto block = cg::this_thread_block();
    bool consumes = threadIdx.x < STREAM_CONSUMERS;
    auto pipe = HasProducer
                    ? cuda::make_pipeline(block, &state,
                                          consumes ? cuda::pipeline_role::consumer : cuda::pipeline_role::producer)
                    : cuda::make_pipeline(block, &state);

    unsigned produced = 0, consumed = 0, sum = 0;
    auto produce = [&](auto group, int tile) {
        pipe.producer_acquire();
        cuda::memcpy_async(group, ring + produced++ % STREAM_STAGES * TileBytes, input + size_t{TileBytes} * tile,
                           cuda::aligned_size_t<16>(TileBytes), pipe);
        pipe.producer_commit();
    };
    int first = (int)blockIdx.x, step = (int)gridDim.x, ahead = (STREAM_STAGES - 1) * step;
    if (HasProducer && !consumes) {
        for (int tile = first; tile < tiles; tile += step) produce(cg::tiled_partition<32>(block), tile);
        return;
    }
    for (int tile = first; !HasProducer && tile < first + ahead && tile < tiles; tile += step) produce(block, tile);
    for (int tile = first; tile < tiles; tile += step) {
        if (!HasProducer && tile + ahead < tiles) produce(block, tile + ahead);
        pipe.consumer_wait();
        sum += add_up<TileBytes>(consumed++ % STREAM_STAGES, tile);
        pipe.consumer_release();
    }
    sums[first * STREAM_CONSUMERS + threadIdx.x] = sum;
}

using stream_kernel = void (*)(unsigned *, const char *, int);

static void launch(void *context, const stream_kernel (&kernels)[2][2])
{
    const auto &c = *static_cast<const stream_case *>(context);
    stream_kernel kernel = kernels[c.has_producer][c.tile_bytes == LARGE_TILE];
    int bytes = STREAM_STAGES * c.tile_bytes;
    must(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    kernel<<<c.blocks, STREAM_CONSUMERS + 32 * c.has_producer, bytes, bench_stream()>>>(c.sums, c.input, c.tiles);
    must(cudaGetLastError());
}

#define WORK(kernel)                                                             \
    [](void *context) {                                                          \
        launch(context, {{kernel<SMALL_TILE, false>, kernel<LARGE_TILE, false>}, \
                         {kernel<SMALL_TILE, true>, kernel<LARGE_TILE, true>}}); \
    }

BENCH(run)
{
    stream_time("cuda::pipeline", BENCH_ANY_COMPILER, WORK(by_libcu));
    cudaFuncAttributes attributes{};
    must(cudaFuncGetAttributes(&attributes, by_hand<SMALL_TILE, true>));
    if (attributes.ptxVersion >= 90) stream_time("bulk copies by hand", BENCH_ANY_COMPILER, WORK(by_hand));
}
