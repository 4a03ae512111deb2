/* The scans of scan.c in CUB, in cooperative_groups and by hand. */
#include "by_hand.cuh"
#include "cub_block.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>
#include <cub/warp/warp_scan.cuh>

namespace cg = cooperative_groups;

struct CubWarpScan : Threads<256> {
    __device__ u32 scan(u32 v)
    {
        __shared__ cub::WarpScan<u32>::TempStorage storage[8];
        cub::WarpScan<u32>(storage[threadIdx.x / 32]).InclusiveSum(v, v);
        return v;
    }
};

template <int Size> struct CgScan : Threads<(Size > 256 ? Size : 256)> {
    cg::thread_block_tile<Size, cg::thread_block> tile = cg::tiled_partition<Size>(cg::this_thread_block());
    __device__ u32 scan(u32 v) { return cg::inclusive_scan(tile, v); }
    template <bool Once> __device__ u32 scan_total(u32 v, int)
    {
        u32 through = scan(v);
        return (through - v) ^ tile.shfl(through, Size - 1);
    }
};

template <int Count> static void run_block_scans(const bench_group &group)
{
    const char *row = "block_scan_i32";
    run<ScanTotal, u32, CubScan<Count, cub::BLOCK_SCAN_RAKING>>(row, group, "CUB raking");
    run<ScanTotal, u32, CubScan<Count, cub::BLOCK_SCAN_RAKING_MEMOIZE>>(row, group, "CUB memoize");
    run<ScanTotal, u32, CubScan<Count, cub::BLOCK_SCAN_WARP_SCANS>>(row, group, "CUB warp scans");
    run<ScanTotal, u32, CubScan<Count, cub::BLOCK_SCAN_RAKING, 2>>(row, group, "CUB raking, two buffers");
    run<ScanTotal, u32, CubScan<Count, cub::BLOCK_SCAN_RAKING_MEMOIZE, 2>>(row, group, "CUB memoize, two buffers");
    run<ScanTotal, u32, CubScan<Count, cub::BLOCK_SCAN_WARP_SCANS, 2>>(row, group, "CUB warp scans, two buffers");
    run<ScanTotal, u32, CgScan<Count>>(row, group, "cooperative_groups");
    run<ScanTotal, u32, HandBlock<Count / 32, SHUFFLED>>(row, group, "by hand");
}

BENCH(scans)
{
    run<Scan, u32, CubWarpScan>("warp_scan_i32", group_warp, "CUB");
    run<Scan, u32, CgScan<32>>("warp_scan_i32", group_warp, "cooperative_groups");
    run<Scan, u32, HandLanes<32>>("warp_scan_i32", group_warp, "by hand");
    run_block_scans<256>(group_block256);
    run_block_scans<1024>(group_block1024);
}
