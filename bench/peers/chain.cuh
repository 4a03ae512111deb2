/* A peer's side of a chain: see harness/chain.h. */
#ifndef BENCH_PEERS_CHAIN_CUH
#define BENCH_PEERS_CHAIN_CUH

#include "../harness/chain.h"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

inline void must(cudaError_t status)
{
    if (status != cudaSuccess) bench_fail("%s", cudaGetErrorString(status));
}

/* How a peer is launched. A peer derives from this, and adds `Value next(Value x, Value v, int step)`. */
template <class T, int Threads, int ClusterBlocks = 1, bool Cooperative = false> struct Peer {
    using Value = T;
    static constexpr int threads = Threads, cluster_blocks = ClusterBlocks;
    static constexpr bool cooperative = Cooperative;
};

template <class P> __global__ void __launch_bounds__(P::threads) chain_kernel(void *io, int steps)
{
    P peer;
    auto *mine = static_cast<typename P::Value *>(io) + blockIdx.x * P::threads + threadIdx.x;
    auto x = *mine, v = x;
    for (int step = 0; step < steps; step++) v = peer.next(x, v, step);
    *mine = v;
}

template <class P> void launch_peer(void (*kernel)(void *, int), void *io, int steps, int blocks)
{
    if (!bench_device()->architecture) bench_skip("there is no GPU"); /* even in a smoke run */
    cudaLaunchAttribute attribute = {};
    if (P::cooperative) {
        attribute.id = cudaLaunchAttributeCooperative;
        attribute.val.cooperative = 1;
    } else {
        attribute.id = cudaLaunchAttributeClusterDimension;
        attribute.val.clusterDim = {P::cluster_blocks, 1, 1};
    }
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(blocks);
    config.blockDim = dim3(P::threads);
    config.attrs = &attribute;
    config.numAttrs = P::cooperative || P::cluster_blocks > 1;
    must(cudaLaunchKernelEx(&config, kernel, io, steps));
}

template <class P> void launch_chain(const bench_chain *, void *io, int steps, int blocks)
{
    launch_peer<P>(chain_kernel<P>, io, steps, blocks);
}

template <class P> void run_peer(const bench_chain &chain, const char *who)
{
    bench_chain_run(&chain, BENCH_ANY_COMPILER, who, launch_chain<P>);
}

#endif
