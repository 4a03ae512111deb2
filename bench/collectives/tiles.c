/* Scanning and ranking tiles. See tiles.h. The kernels take a count, as a user's would, where CUB's assume full tiles.
 */
#include <coop/coop.h>

#include "tiles.h"

typedef COOP_SHAPE(block(TILE_THREADS), grid(COOP_DYNAMIC)) tiles_shape;

#if COOP_HOST
#define MEASURE(name, ranks, type, n)                                                                        \
    static void launch_##name(void *out, const void *in, int tiles)                                          \
    {                                                                                                        \
        coop_config config = {.grid = {tiles}, .stream = bench_stream()};                                    \
        bench_must(coop_launch(name, config, out, in, (coop_index)tiles *TILE_THREADS *(n)));                \
    }                                                                                                        \
    BENCH(time_##name)                                                                                       \
    {                                                                                                        \
        tile_measure_all((tile_case){ranks, #type, sizeof(type), n, launch_##name}, BENCH_COMPILER, "coop"); \
    }
#else
#define MEASURE(name, ranks, type, n)
#endif

#define TILE_KERNEL(name, ranks, type, n, work)                                    \
    COOP_KERNEL(name, tiles_shape, (void *, out), (const void *, in), (coop_index, count))                                                                    \
    {                                                                              \
        coop_group block = coop_this_block(self);                                  \
        coop_index first = coop_block_id(self) * TILE_THREADS * (n);               \
        type xs[n];                                                                \
        coop_load_items(block, xs, n, (const type *)in + first, count - first, 0); \
        work;                                                                      \
        coop_store_items(block, (type *)out + first, xs, n, count - first);        \
    }                                                                              \
    MEASURE(name, ranks, type, n)

#define SCAN(type, n) \
    TILE_KERNEL(tile_scan_##type##_##n, false, type, n, coop_inclusive_scan_items(block, xs, n, COOP_SUM, NULL))
TILE_SCANS(SCAN)

#define RANK(n)                                                              \
    COOP_SHARED(char, scratch, COOP_RANK_BYTES(TILE_THREADS, n, TILE_BINS)); \
    COOP_SHARED(int, starts, TILE_BINS + 1);                                 \
    for (int j = 0; j < (n); j++) xs[j] &= TILE_BINS - 1;                    \
    coop_rank_items(block, xs, xs, n, starts, TILE_BINS, scratch)
TILE_KERNEL(tile_rank_8, true, i32, 8, RANK(8))
TILE_KERNEL(tile_rank_16, true, i32, 16, RANK(16))
