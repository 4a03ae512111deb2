/* CUB's collectives on a block. It leaves a reduction in one thread, so that is broadcast: coop gives it to all. */
#ifndef BENCH_CUB_BLOCK_CUH
#define BENCH_CUB_BLOCK_CUH

#include "../harness/kernel.cuh"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/version.cuh>
#include <cuda/functional>

#include <type_traits>

constexpr auto CUB_DEFAULT = cub::BLOCK_REDUCE_WARP_REDUCTIONS;
constexpr auto CUB_COMMUTATIVE = cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY;

template <int Count, cub::BlockReduceAlgorithm Algorithm> struct CubReduce : Threads<Count> {
    template <class T> static __device__ cub::BlockReduce<T, Count, Algorithm> reducer()
    {
        __shared__ typename cub::BlockReduce<T, Count, Algorithm>::TempStorage storage;
        return cub::BlockReduce<T, Count, Algorithm>(storage);
    }
    template <class T> static __device__ T to_all(T v)
    {
        __shared__ T result;
        if (threadIdx.x == 0) result = v;
        __syncthreads(); /* publishes the result, and frees CUB's storage for the next call */
        return result;
    }
    template <class T> __device__ T sum(T v, int) { return to_all(reducer<T>().Sum(v)); }
    template <class T> __device__ T max(T v) { return to_all(reducer<T>().Reduce(v, cuda::maximum<>{})); }
};

/* CUB wants a barrier before its storage is used again. Alternating between two saves that barrier. */
template <int Count, cub::BlockScanAlgorithm Algorithm, int Buffers = 1> struct CubScan : Threads<Count> {
    template <class T> static __device__ cub::BlockScan<T, Count, Algorithm> scanner(int step)
    {
        __shared__ typename cub::BlockScan<T, Count, Algorithm>::TempStorage storage[Buffers];
        return cub::BlockScan<T, Count, Algorithm>(storage[step & (Buffers - 1)]);
    }
    /* For a kernel's only call. */
    template <class T> __device__ T scan(T v)
    {
        scanner<T>(0).InclusiveSum(v, v);
        return v;
    }
    template <bool Once, class T> __device__ T scan_total(T v, int step)
    {
        T total;
        scanner<T>(step).ExclusiveSum(v, v, total);
        if (Buffers == 1 && !Once) __syncthreads();
        return v ^ total;
    }
};

#endif
