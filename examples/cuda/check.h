/* How the examples beside the CUDA runtime stop. */
#ifndef CHECK_H
#define CHECK_H

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK_CUDA(call) check_cuda(call, #call)

static inline void check_cuda(cudaError_t status, const char *call)
{
    if (status == cudaSuccess) return;
    fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(status));
    exit(EXIT_FAILURE);
}

/* Without a GPU, exits with the status that a test runner counts as skipped. */
static inline void require_gpu(void)
{
    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess && count > 0) return;
    printf("skipped: there is no usable GPU: %s\n", cudaGetErrorString(status));
    exit(77);
}

#endif
