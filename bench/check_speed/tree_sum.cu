/* check_speed.c's tree sum as a plain CUDA program, which prints as oclgrind does. */
#include <cstdio>
#include <vector>

enum { BLOCK = 256, BLOCKS = 4096, VALUES = BLOCK * BLOCKS };

__global__ void tree_sum(float *sums, const float *values)
{
    __shared__ float tile[BLOCK];
    int t = (int)threadIdx.x;
    tile[t] = values[blockIdx.x * BLOCK + t];
    for (int half_width = BLOCK / 2; half_width > 0; half_width /= 2) {
        __syncthreads();
        if (t < half_width) tile[t] += tile[t + half_width];
    }
    if (t == 0) sums[blockIdx.x] = tile[0];
}

int main()
{
    std::vector<float> host(VALUES);
    for (int i = 0; i < VALUES; i++) host[i] = (float)i;
    float *values, *sums;
    cudaMalloc(&values, VALUES * sizeof(float));
    cudaMalloc(&sums, BLOCKS * sizeof(float));
    cudaMemcpy(values, host.data(), VALUES * sizeof(float), cudaMemcpyHostToDevice);
    tree_sum<<<BLOCKS, BLOCK>>>(sums, values);
    if (cudaMemcpy(host.data(), sums, BLOCKS * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
    for (int b = 0; b < BLOCKS; b++) printf("  sums[%d] = %g\n", b, host[b]);
}
