/*
 * A case is a CUDA kernel that is both a doubtful pattern and, where `fixed` is true, its corrected twin. The first
 * must give one report with the case's verdict, which names every line of the kernel that is marked "named". The twin,
 * and a case with no verdict, must print nothing. A kernel checks its own results with assert.
 */
#ifndef TESTS_PTX_CASE_H
#define TESTS_PTX_CASE_H

enum { CASE_INTS = 8192, CASE_DYNAMIC_BYTES = 1024 };

typedef struct {
    int line, blocks, threads;
    const char *verdict;  /* such as "error: [mismatch]" */
    const char *mentions; /* text that the report holds */
} cuda_case;

#ifdef __CUDACC__
#include <cassert>

/* `zeros` and `fresh` have CASE_INTS elements, and nothing has written the second. The grid is resident, if it fits. */
#define CASE_PARAMETERS [[maybe_unused]] int *zeros, [[maybe_unused]] int *fresh, [[maybe_unused]] bool fixed
#define CASE(name, ...)                                         \
    __device__ cuda_case name##_case = {__LINE__, __VA_ARGS__}; \
    __global__ void name(CASE_PARAMETERS)
#define CLUSTER_CASE(name, ...)                                 \
    __device__ cuda_case name##_case = {__LINE__, __VA_ARGS__}; \
    __global__ __cluster_dims__(2) void name(CASE_PARAMETERS)

#define T threadIdx.x
const unsigned ALL = 0xffffffff;

/* The compiler cannot remove an access whose value comes here. */
__device__ inline void keep(int x) { asm volatile("" ::"r"(x)); }
#endif

#endif
