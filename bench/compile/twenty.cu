/* twenty.c in CUB, with the headers that it needs. */
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/functional>

template <class T, class Op> __device__ T block_reduce(T x, Op op)
{
    __shared__ typename cub::BlockReduce<T, 256>::TempStorage storage;
    __shared__ T result;
    x = cub::BlockReduce<T, 256>(storage).Reduce(x, op);
    if (threadIdx.x == 0) result = x;
    __syncthreads();
    return result;
}

template <class T> __device__ void five_collectives(T &x)
{
    __shared__ typename cub::WarpReduce<T>::TempStorage warp_reduce[8];
    __shared__ typename cub::WarpScan<T>::TempStorage warp_scan[8];
    __shared__ typename cub::BlockScan<T, 256>::TempStorage block_scan;
    T scanned;
    x += __shfl_sync(~0U, cub::WarpReduce<T>(warp_reduce[threadIdx.x / 32]).Sum(x), 0);
    cub::WarpScan<T>(warp_scan[threadIdx.x / 32]).InclusiveSum(x, scanned);
    x += scanned;
    x += block_reduce(x, cuda::std::plus<>{});
    x += block_reduce(x, cuda::maximum<>{});
    cub::BlockScan<T, 256>(block_scan).ExclusiveSum(x, scanned);
    x += scanned;
}

extern "C" __global__ void __launch_bounds__(256)
    timed_kernel(int *ints, long long *longs, float *floats, double *doubles)
{
    unsigned i = blockIdx.x * 256 + threadIdx.x;
    five_collectives(ints[i]);
    five_collectives(longs[i]);
    five_collectives(floats[i]);
    five_collectives(doubles[i]);
}
