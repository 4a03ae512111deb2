#include "scale.cuh"

__global__ void fill(int *to)
{
    to[threadIdx.x] = scaled(threadIdx.x) + __CUDA_ARCH_LIST__; // fill
}

void start_filling(int *to, int count)
{
    int seven = 7;
    cudaMemcpyToSymbol(factor, &seven, sizeof seven);
    fill<<<1, count>>>(to);
}
