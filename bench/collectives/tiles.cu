/* The work of tiles.h in CUB. Its ranking takes items striped within warps, so it loads and stores them that way. */
#include "../harness/peer.cuh"
#include "tiles.h"

#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_rank.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

template <class T, int N, cub::BlockLoadAlgorithm Loads, cub::BlockStoreAlgorithm Stores, cub::BlockScanAlgorithm Scans>
__global__ void __launch_bounds__(TILE_THREADS) scan_tile(void *out, const void *in)
{
    using Load = cub::BlockLoad<T, TILE_THREADS, N, Loads>;
    using Store = cub::BlockStore<T, TILE_THREADS, N, Stores>;
    using Scan = cub::BlockScan<T, TILE_THREADS, Scans>;
    /* The scan's barrier stands between the two uses of the union. */
    __shared__ union {
        typename Load::TempStorage load;
        typename Store::TempStorage store;
    } moving;
    __shared__ typename Scan::TempStorage scanning;
    size_t first = (size_t)blockIdx.x * TILE_THREADS * N;
    T xs[N];
    Load(moving.load).Load((const T *)in + first, xs);
    Scan(scanning).InclusiveSum(xs, xs);
    Store(moving.store).Store((T *)out + first, xs);
}

struct LowBits {
    __device__ unsigned Digit(unsigned key) const { return key & (TILE_BINS - 1); }
};

template <class Rank, int N> __global__ void __launch_bounds__(TILE_THREADS) rank_tile(void *out, const void *in)
{
    __shared__ typename Rank::TempStorage storage;
    size_t first = (size_t)blockIdx.x * TILE_THREADS * N;
    unsigned keys[N];
    int ranks[N];
    cub::LoadDirectWarpStriped(threadIdx.x, (const unsigned *)in + first, keys);
    Rank(storage).RankKeys(keys, ranks, LowBits());
    cub::StoreDirectWarpStriped(threadIdx.x, (int *)out + first, ranks);
}

template <void (*Kernel)(void *, const void *)> static void launch(void *out, const void *in, int tiles)
{
    Kernel<<<tiles, TILE_THREADS, 0, bench_stream()>>>(out, in);
    must(cudaGetLastError());
}

template <class T, int N> static void run_scans(const char *type)
{
    using namespace cub;
    auto run = [&](const char *who, void (*launcher)(void *, const void *, int)) {
        tile_measure_all({false, type, sizeof(T), N, launcher}, BENCH_ANY_COMPILER, who);
    };
    run("CUB, warp transposes and warp scans",
        launch<scan_tile<T, N, BLOCK_LOAD_WARP_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE, BLOCK_SCAN_WARP_SCANS>>);
    run("CUB, block transposes and raking",
        launch<scan_tile<T, N, BLOCK_LOAD_TRANSPOSE, BLOCK_STORE_TRANSPOSE, BLOCK_SCAN_RAKING_MEMOIZE>>);
    if constexpr (N * sizeof(T) == 16)
        run("CUB, vectors and warp scans",
            launch<scan_tile<T, N, BLOCK_LOAD_VECTORIZE, BLOCK_STORE_VECTORIZE, BLOCK_SCAN_WARP_SCANS>>);
}

template <class Rank, int N> static void run_rank(const char *who)
{
    tile_measure_all({true, "i32", sizeof(int), N, launch<rank_tile<Rank, N>>}, BENCH_ANY_COMPILER, who);
}

/* BlockRadixRank itself would take 128 KiB for 256 bins. */
template <int N> static void run_ranks()
{
    using namespace cub;
    run_rank<BlockRadixRankMatch<TILE_THREADS, 8, false>, N>("CUB BlockRadixRankMatch");
    run_rank<BlockRadixRankMatchEarlyCounts<TILE_THREADS, 8, false, BLOCK_SCAN_WARP_SCANS, WARP_MATCH_ANY>, N>(
        "CUB BlockRadixRankMatchEarlyCounts, ballots");
    run_rank<BlockRadixRankMatchEarlyCounts<TILE_THREADS, 8, false, BLOCK_SCAN_WARP_SCANS, WARP_MATCH_ATOMIC_OR>, N>(
        "CUB BlockRadixRankMatchEarlyCounts, atomics");
}

BENCH(tiles)
{
#define RUN_SCANS(type, n) run_scans<type, n>(#type);
    TILE_SCANS(RUN_SCANS)
    run_ranks<8>();
    run_ranks<16>();
}
