/* block_sweep.c in each of CUB's algorithms, and the same kernel with no collective, which shows what the rest costs.
 */
#include "cub_block.cuh"

static const char ROW[] = "block_sweep";

template <class Op, class T, int Count> static void reduce(const bench_group &block)
{
    run_once<Op, T, CubReduce<Count, CUB_DEFAULT>>(ROW, block, "CUB default");
    run_once<Op, T, CubReduce<Count, cub::BLOCK_REDUCE_RAKING>>(ROW, block, "CUB raking");
    if constexpr (Count % 32 == 0) /* else CUB falls back to raking */
        run_once<Op, T, CubReduce<Count, CUB_COMMUTATIVE>>(ROW, block, "CUB raking, commutative");
    run_once<Nothing, T, Threads<Count>, Op>(ROW, block, "no collective");
}

template <class T, int Count> static void sweep(const bench_group &block)
{
    reduce<Sum, T, Count>(block);
#if CUB_VERSION >= 300100
    run_once<Sum, T, CubReduce<Count, cub::BLOCK_REDUCE_WARP_REDUCTIONS_NONDETERMINISTIC>>(ROW, block, "CUB atomic");
#endif
    reduce<Max, T, Count>(block);

    run_once<Scan, T, CubScan<Count, cub::BLOCK_SCAN_RAKING>>(ROW, block, "CUB raking");
    run_once<Scan, T, CubScan<Count, cub::BLOCK_SCAN_RAKING_MEMOIZE>>(ROW, block, "CUB memoize");
    if constexpr (Count % 32 == 0) /* likewise */
        run_once<Scan, T, CubScan<Count, cub::BLOCK_SCAN_WARP_SCANS>>(ROW, block, "CUB warp scans");
    run_once<Nothing, T, Threads<Count>, Scan>(ROW, block, "no collective");
}

template <int Count, class... T> static void sweep_types(const bench_group &block) { (sweep<T, Count>(block), ...); }

#define SWEEP(threads) sweep_types<threads, i32, f32, i64, f64>(group_block##threads);
BENCH(block_sweep) { BLOCK_SIZES(SWEEP) }
