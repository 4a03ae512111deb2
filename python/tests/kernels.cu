// The plain CUDA kernels of the Python package's tests.
#include <cuda_fp16.h>

extern "C" __global__ void __launch_bounds__(128) scale(float *__restrict__ out, const __half *in, float factor, int n)
{
    int i = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    if (i < n) out[i] = __half2float(in[i]) * factor; /* scale */
}

extern "C" __global__ void reverse(int data[], bool waits)
{
    extern __shared__ int tile[];
    tile[threadIdx.x] = data[threadIdx.x];
    if (waits) __syncthreads();
    data[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x]; /* reverse */
}
