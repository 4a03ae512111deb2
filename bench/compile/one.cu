/* one.c in CUB, with the one header that it needs. */
#include <cub/block/block_reduce.cuh>

extern "C" __global__ void __launch_bounds__(256) timed_kernel(float *io)
{
    __shared__ cub::BlockReduce<float, 256>::TempStorage storage;
    __shared__ float total;
    unsigned i = blockIdx.x * 256 + threadIdx.x;
    float sum = cub::BlockReduce<float, 256>(storage).Sum(io[i]);
    if (threadIdx.x == 0) total = sum;
    __syncthreads();
    io[i] = total;
}
