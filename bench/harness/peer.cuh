/* What all peers in CUDA C++ share. */
#ifndef BENCH_PEER_CUH
#define BENCH_PEER_CUH

#include "bench.h"

inline void must(cudaError_t status)
{
    if (status != cudaSuccess) bench_fail("%s", cudaGetErrorString(status));
}

#endif
