/* The scans of scan.h in CUB and cooperative_groups. */
#include "../scan.h"
#include "chain.cuh"

#include <cooperative_groups/scan.h>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_scan.cuh>

struct CubWarpScan : Peer<unsigned, 256> {
    __device__ unsigned next(unsigned x, unsigned v, int)
    {
        __shared__ cub::WarpScan<unsigned>::TempStorage storage[8];
        cub::WarpScan<unsigned>(storage[threadIdx.x / 32]).InclusiveSum(v, v);
        return x ^ v;
    }
};

struct CgWarpScan : Peer<unsigned, 256> {
    cg::thread_block_tile<32, cg::thread_block> warp = cg::tiled_partition<32>(cg::this_thread_block());
    __device__ unsigned next(unsigned x, unsigned v, int) { return x ^ cg::inclusive_scan(warp, v); }
};

/* CUB wants a barrier before its storage is used again. Alternating between two saves that barrier. */
template <int Threads, cub::BlockScanAlgorithm Algorithm, int Buffers> struct CubBlockScan : Peer<unsigned, Threads> {
    __device__ unsigned next(unsigned x, unsigned v, int step)
    {
        using Scan = cub::BlockScan<unsigned, Threads, Algorithm>;
        __shared__ typename Scan::TempStorage storage[Buffers];
        unsigned total;
        Scan(storage[step & (Buffers - 1)]).ExclusiveSum(v, v, total);
        if (Buffers == 1) __syncthreads();
        return x ^ v ^ total;
    }
};

template <int Threads> struct CgBlockScan : Peer<unsigned, Threads> {
    cg::thread_block_tile<Threads, cg::thread_block> tile = cg::tiled_partition<Threads>(cg::this_thread_block());
    __device__ unsigned next(unsigned x, unsigned v, int)
    {
        unsigned through = cg::inclusive_scan(tile, v);
        return x ^ (through - v) ^ tile.shfl(through, Threads - 1);
    }
};

template <int Threads> static void run_block(const bench_chain &chain)
{
    run_peer<CubBlockScan<Threads, cub::BLOCK_SCAN_RAKING, 1>>(chain, "CUB raking");
    run_peer<CubBlockScan<Threads, cub::BLOCK_SCAN_RAKING_MEMOIZE, 1>>(chain, "CUB memoize");
    run_peer<CubBlockScan<Threads, cub::BLOCK_SCAN_WARP_SCANS, 1>>(chain, "CUB warp scans");
    run_peer<CubBlockScan<Threads, cub::BLOCK_SCAN_RAKING, 2>>(chain, "CUB raking, two buffers");
    run_peer<CubBlockScan<Threads, cub::BLOCK_SCAN_RAKING_MEMOIZE, 2>>(chain, "CUB memoize, two buffers");
    run_peer<CubBlockScan<Threads, cub::BLOCK_SCAN_WARP_SCANS, 2>>(chain, "CUB warp scans, two buffers");
    run_peer<CgBlockScan<Threads>>(chain, "cooperative_groups");
}

int main(int argc, char **argv)
{
    bench_begin(argc, argv);
    run_peer<CubWarpScan>(WARP_SCAN, "CUB");
    run_peer<CgWarpScan>(WARP_SCAN, "cooperative_groups");
    run_block<256>(BLOCK256_SCAN);
    run_block<1024>(BLOCK1024_SCAN);
    return bench_end();
}
