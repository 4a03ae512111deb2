/* The sorts of sort.h in CUB. Its keys stay in registers between steps, where coop's go through shared memory. */
#include "../harness/peer.cuh"
#include "sort.h"

#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/warp/warp_merge_sort.cuh>

struct Less {
    __device__ bool operator()(unsigned a, unsigned b) const { return a < b; }
};

/* How a sort divides its keys. */
template <int Keys, int Threads, int Each = Keys / Threads> struct Division {
    static constexpr int keys = Keys, threads = Threads, each = Each;
    static constexpr int most_block_threads = SORT_BLOCK(Threads, true);
};

template <int Keys, int Threads> struct WarpMerge : Division<Keys, Threads> {
    static constexpr const char *name = "WarpMergeSort";
    static __device__ void sort(unsigned (&keys)[Keys / Threads])
    {
        using Sort = cub::WarpMergeSort<unsigned, Keys / Threads, Threads>;
        __shared__ typename Sort::TempStorage storage[SORT_BLOCK(Threads, true) / Threads];
        Sort(storage[threadIdx.x / Threads]).Sort(keys, Less());
    }
};

/* An odd number of keys a thread avoids bank conflicts, at the price of padding. */
template <int Keys, int Threads, int Each = Keys / Threads> struct BlockMerge : Division<Keys, Threads, Each> {
    static constexpr const char *name = "BlockMergeSort";
    static __device__ void sort(unsigned (&keys)[Each])
    {
        using Sort = cub::BlockMergeSort<unsigned, Threads, Each>;
        __shared__ typename Sort::TempStorage storage;
        Sort(storage).Sort(keys, Less());
    }
};

template <int Keys, int Threads, int Bits> struct BlockRadix : Division<Keys, Threads> {
    static constexpr const char *name = Bits == 4   ? "BlockRadixSort, 4 bits"
                                        : Bits == 5 ? "BlockRadixSort, 5 bits"
                                                    : "BlockRadixSort, 6 bits";
    static __device__ void sort(unsigned (&keys)[Keys / Threads])
    {
        using Sort = cub::BlockRadixSort<unsigned, Threads, Keys / Threads, cub::NullType, Bits>;
        __shared__ typename Sort::TempStorage storage;
        Sort(storage).Sort(keys);
        __syncthreads(); /* before the storage is used again */
    }
};

template <class S> __global__ void __launch_bounds__(S::most_block_threads) sort_repeatedly(unsigned *io, int steps)
{
    int first = threadIdx.x % S::threads * S::each;
    unsigned *own = io + ((size_t)blockIdx.x * blockDim.x + threadIdx.x) / S::threads * S::keys + first;
    auto is_real = [&](int i) { return S::each * S::threads == S::keys || first + i < S::keys; };

    unsigned keys[S::each];
    for (int i = 0; i < S::each; i++) keys[i] = is_real(i) ? own[i] : ~0U;
    for (int step = 0; step < steps; step++) {
        S::sort(keys);
        for (int i = 0; i < S::each; i++) keys[i] = is_real(i) ? SORT_SCRAMBLE(keys[i]) : ~0U;
    }
    for (int i = 0; i < S::each; i++)
        if (is_real(i)) own[i] = keys[i];
}

template <class S> static void launch(unsigned *io, int steps, int blocks, int block_threads)
{
    sort_repeatedly<S><<<blocks, block_threads, 0, bench_stream()>>>(io, steps);
    must(cudaGetLastError());
}

template <class S> static void run()
{
    char who[64];
    snprintf(who, sizeof who, "CUB %s, %d x %d", S::name, S::threads, S::each);
    for (bool throughput : {false, true}) {
        sort_case what = {S::keys, S::threads, throughput, launch<S>};
        sort_record(what, BENCH_ANY_COMPILER, who, sort_time(what, who));
    }
}

template <class... S> static void run_each() { (run<S>(), ...); }

BENCH(sorts)
{
    if (!bench_wanted("group_sort")) return;

    run_each<WarpMerge<32, 32>, WarpMerge<32, 8>, WarpMerge<32, 4>, WarpMerge<32, 2>>();
    run_each<WarpMerge<256, 32>, WarpMerge<256, 16>, BlockMerge<256, 64>, BlockMerge<256, 128>,
             BlockRadix<256, 64, 4>>();
    run_each<BlockMerge<2048, 128>, BlockMerge<2048, 128, 17>, BlockMerge<2048, 256>, BlockMerge<2048, 256, 9>,
             BlockMerge<2048, 512>>();
    run_each<BlockRadix<2048, 64, 4>, BlockRadix<2048, 64, 6>, BlockRadix<2048, 128, 4>, BlockRadix<2048, 128, 5>,
             BlockRadix<2048, 256, 4>>();
}
