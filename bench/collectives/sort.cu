/* The sorts of sort.h in CUB. Its keys stay in registers between steps, where coop's go through shared memory. */
#include "../harness/peer.cuh"
#include "sort.h"

#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cuda/std/bit>

struct Less {
    template <class T> __device__ bool operator()(T a, T b) const { return a < b; }
};

/* What a sort has to sort, and how it divides that. Where Threads * Each is more than Keys, the rest is padding. */
template <sort_kind Kind, int Keys, int Threads, int Each> struct Division {
    using Bits = std::conditional_t<Kind == SORT_u64, u64, u32>;
    using Key = std::conditional_t<Kind == SORT_f32, f32, Bits>;
    using Value = std::conditional_t<Kind == SORT_pairs, u32, cub::NullType>;
    static constexpr sort_kind kind = Kind;
    static constexpr int keys = Keys, threads = Threads, each = Each, most_block_threads = SORT_BLOCK(Threads, true);
    static constexpr Bits padding = Kind == SORT_f32 ? 0x7f800000 : ~Bits();
};

template <sort_kind Kind, int Keys, int Threads> struct WarpMerge : Division<Kind, Keys, Threads, Keys / Threads> {
    static constexpr const char *name = "WarpMergeSort";
    template <class Key, class Value, int Each> static __device__ void sort(Key (&keys)[Each], Value (&)[Each])
    {
        using Sort = cub::WarpMergeSort<Key, Each, Threads>;
        __shared__ typename Sort::TempStorage storage[SORT_BLOCK(Threads, true) / Threads];
        Sort(storage[threadIdx.x / Threads]).Sort(keys, Less());
    }
};

/* An odd number of keys a thread avoids bank conflicts, at the price of padding. */
template <sort_kind Kind, int Keys, int Threads, int Each> struct Merge : Division<Kind, Keys, Threads, Each> {
    static constexpr const char *name = "BlockMergeSort";
    template <class Key, class Value> static __device__ void sort(Key (&keys)[Each], Value (&values)[Each])
    {
        using Sort = cub::BlockMergeSort<Key, Threads, Each, Value>;
        __shared__ typename Sort::TempStorage storage;
        Sort(storage).Sort(keys, values, Less());
    }
};

template <sort_kind Kind, int Keys, int Threads, int Bits, int Each = (Keys + Threads - 1) / Threads>
struct Radix : Division<Kind, Keys, Threads, Each> {
    static constexpr const char *name = Bits == 4   ? "BlockRadixSort, 4 bits"
                                        : Bits == 5 ? "BlockRadixSort, 5 bits"
                                                    : "BlockRadixSort, 6 bits";
    template <class Key, class Value> static __device__ void sort(Key (&keys)[Each], Value (&values)[Each])
    {
        using Sort = cub::BlockRadixSort<Key, Threads, Each, Value, Bits>;
        __shared__ typename Sort::TempStorage storage;
        Sort(storage).Sort(keys, values);
        __syncthreads(); /* before the storage is used again */
    }
};

template <class S>
__global__ void __launch_bounds__(S::most_block_threads)
    sort_repeatedly(typename S::Bits *io, u32 *all_values, int steps)
{
    using Bits = typename S::Bits;
    using Key = typename S::Key;
    using cuda::std::bit_cast;
    int first = threadIdx.x % S::threads * S::each;
    size_t own = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) / S::threads * S::keys + first;
    auto is_real = [&](int i) { return S::each * S::threads == S::keys || first + i < S::keys; };

    Key keys[S::each];
    typename S::Value values[S::each];
    for (int i = 0; i < S::each; i++) {
        keys[i] = bit_cast<Key>(is_real(i) ? io[own + i] : +S::padding);
        if constexpr (S::kind == SORT_pairs) values[i] = is_real(i) ? all_values[own + i] : 0;
    }
    for (int step = 0; step < steps; step++) {
        S::sort(keys, values);
        for (int i = 0; i < S::each; i++)
            keys[i] = bit_cast<Key>(is_real(i) ? (Bits)SORT_SCRAMBLE(S::kind, bit_cast<Bits>(keys[i])) : +S::padding);
    }
    for (int i = 0; i < S::each; i++) {
        if (!is_real(i)) continue;
        io[own + i] = bit_cast<Bits>(keys[i]);
        if constexpr (S::kind == SORT_pairs) all_values[own + i] = values[i];
    }
}

template <class S> static void launch(void *io, u32 *values, int steps, int blocks, int block_threads)
{
    sort_repeatedly<S><<<blocks, block_threads, 0, bench_stream()>>>((typename S::Bits *)io, values, steps);
    must(cudaGetLastError());
}

template <class S> static void run()
{
    if (!bench_wanted(sort_row(S::kind))) return;
    char who[64];
    snprintf(who, sizeof who, "CUB %s, %d x %d", S::name, S::threads, S::each);
    for (bool throughput : {false, true}) {
        sort_case what = {S::kind, S::keys, S::threads, throughput, launch<S>};
        sort_record(what, BENCH_ANY_COMPILER, who, sort_time(what, who));
    }
}

template <class... S> static void run_each() { (run<S>(), ...); }

template <sort_kind K> static void run_256_and_2048()
{
    run_each<WarpMerge<K, 256, 32>, WarpMerge<K, 256, 16>, Merge<K, 256, 128, 2>>();
    run_each<Merge<K, 2048, 128, 17>, Merge<K, 2048, 256, 9>, Merge<K, 2048, 512, 4>>();
}

BENCH(sorts)
{
    constexpr sort_kind U = SORT_u32, P = SORT_pairs;
    run_each<WarpMerge<U, 32, 32>, WarpMerge<U, 32, 8>, WarpMerge<U, 32, 4>, WarpMerge<U, 32, 2>>();
    run_256_and_2048<SORT_u32>();
    run_256_and_2048<SORT_f32>();
    run_256_and_2048<SORT_u64>();
    run_each<Merge<U, 256, 64, 4>, Radix<U, 2048, 64, 6>, Radix<U, 2048, 128, 5>, Radix<U, 2048, 256, 4>>();
    run_each<Merge<U, 1000, 64, 17>, Merge<U, 1000, 128, 9>, Merge<U, 1000, 256, 4>, Radix<U, 1000, 64, 5>>();
    run_each<Merge<U, 2304, 128, 19>, Merge<U, 2304, 256, 9>, Merge<U, 2304, 512, 5>, Radix<U, 2304, 128, 5>>();
    run_each<Merge<U, 4352, 256, 17>, Merge<U, 4352, 512, 9>, Radix<U, 4352, 256, 5>, Radix<U, 4352, 128, 6>>();
    run_each<Merge<P, 2048, 128, 17>, Merge<P, 2048, 256, 9>, Merge<P, 2048, 512, 4>, Radix<P, 2048, 128, 5>,
             Radix<P, 2048, 64, 6>>();
    run_each<Merge<P, 4096, 256, 17>, Merge<P, 4096, 512, 9>, Radix<P, 4096, 256, 5>, Radix<P, 4096, 128, 6>>();
}
