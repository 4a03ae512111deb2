/* The sums of runs.h in CUB: its segmented reduce of a warp, and its block scan of flagged values. */
#include "../harness/peer.cuh"
#include "runs.h"

#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>

namespace
{
struct InWarp {
    static constexpr bool in_block = false;
    static __device__ float sum(float v, bool starts, unsigned)
    {
        __shared__ cub::WarpReduce<float>::TempStorage storage[RUNS_THREADS / 32];
        return cub::WarpReduce<float>(storage[threadIdx.x / 32]).HeadSegmentedSum(v, starts);
    }
};

struct Flagged {
    float sum;
    int starts;
};

struct AddInRuns {
    __device__ Flagged operator()(Flagged a, Flagged b) const
    {
        return {b.starts ? b.sum : a.sum + b.sum, a.starts | b.starts};
    }
};

/* Two buffers, used in turn, spare a barrier between steps. */
template <cub::BlockScanAlgorithm Algorithm> struct InBlock {
    static constexpr bool in_block = true;
    static __device__ float sum(float v, bool starts, unsigned step)
    {
        using Scan = cub::BlockScan<Flagged, RUNS_THREADS, Algorithm>;
        __shared__ typename Scan::TempStorage storage[2];
        Flagged x = {v, starts};
        Scan(storage[step % 2]).InclusiveScan(x, x, AddInRuns());
        return x.sum;
    }
};

template <class Peer, bool Once>
__global__ void __launch_bounds__(RUNS_THREADS) sum_runs(float *out, const unsigned *in, unsigned steps, float scale)
{
    unsigned thread = blockIdx.x * RUNS_THREADS + threadIdx.x;
    RUNS_BODY(thread, Peer::in_block, Once, Peer::sum(v, starts, step));
}

template <class Peer, bool Once> void launch(const void *context)
{
    const runs_run *run = static_cast<const runs_run *>(context);
    sum_runs<Peer, Once><<<run->blocks, RUNS_THREADS, 0, bench_stream()>>>(run->out, run->in, run->steps, run->scale);
    must(cudaGetLastError());
}

template <class Peer> void run(const char *who)
{
    runs_measure(Peer::in_block, launch<Peer, false>, launch<Peer, true>, BENCH_ANY_COMPILER, who);
}
} // namespace

BENCH(runs)
{
    run<InWarp>("CUB HeadSegmentedSum");
    run<InBlock<cub::BLOCK_SCAN_WARP_SCANS>>("CUB BlockScan, warp scans");
    run<InBlock<cub::BLOCK_SCAN_RAKING>>("CUB BlockScan, raking");
    run<InBlock<cub::BLOCK_SCAN_RAKING_MEMOIZE>>("CUB BlockScan, memoize");
}
