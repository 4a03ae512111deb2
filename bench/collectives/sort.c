/* coop_sort and coop_sort_pairs on arrays in shared memory. See sort.h. */
#include <coop/coop.h>

#include "sort.h"

/* Groups that share a warp start in different banks. */
#define PITCH(keys, group_threads) ((keys) + ((group_threads) >= 32 ? 0 : (group_threads) > 4 ? (group_threads) : 4))

/* As m(kind, keys, the threads that sort them, whether it is a case of throughput). */
/* clang-format off */
#define CASES(m)                                                                                          \
    m(u32, 32, 32, 0) m(u32, 32, 8, 0) m(u32, 32, 8, 1) m(u32, 32, 4, 1) m(u32, 32, 2, 1)                 \
    m(u32, 256, 32, 0) m(u32, 256, 128, 0) m(u32, 256, 32, 1) m(u32, 256, 16, 1)                          \
    m(u32, 2048, 256, 0) m(u32, 2048, 512, 0) m(u32, 2048, 128, 1)                                        \
    m(u32, 1000, 256, 0) m(u32, 1000, 64, 1) m(u32, 2304, 256, 0) m(u32, 2304, 128, 1)                    \
    m(u32, 4352, 256, 0) m(u32, 4352, 256, 1)                                                             \
    m(f32, 256, 128, 0) m(f32, 256, 16, 1) m(f32, 2048, 512, 0) m(f32, 2048, 128, 1)                      \
    m(u64, 256, 128, 0) m(u64, 256, 32, 1) m(u64, 2048, 512, 0) m(u64, 2048, 128, 1)                      \
    m(pairs, 2048, 512, 0) m(pairs, 2048, 128, 1) m(pairs, 4096, 512, 0) m(pairs, 4096, 256, 1)
/* clang-format on */

#define NAME(kind, keys, threads, throughput) sort_##kind##_##keys##_on_##threads##_##throughput

#define DEFINE_KERNEL(name, kind, keys, threads, block_threads)                                                     \
    typedef COOP_SHAPE(block(block_threads), grid(COOP_DYNAMIC)) COOP__PASTE(name, _shape);                         \
    COOP_KERNEL(name, COOP__PASTE(name, _shape), (bits_##kind *, io), (u32 *, values), (int, steps))                                                                                                     \
    {                                                                                                               \
        enum { HAS_VALUES = SORT_##kind == SORT_pairs, SIZE = (block_threads) / (threads) * PITCH(keys, threads) }; \
        COOP_SHARED(bits_##kind, all_staged, SIZE);                                                                 \
        COOP_SHARED(u32, staged_values, HAS_VALUES ? SIZE : 1);                                                     \
        coop_group g = coop_this_block(self);                                                                       \
        if ((threads) == 32) g = coop_this_warp(self);                                                              \
        if ((threads) < 32) g = coop_virtual_group(COOP_THREAD, coop_this_warp(self), COOP_GROUP_BY(threads));      \
        bits_##kind *staged = all_staged + coop_thread_id(self) / (threads) * PITCH(keys, threads);                 \
        coop_index first = coop_thread_grid_id(self) / (threads) * (keys);                                          \
        int rank = (int)coop_thread_rank(g);                                                                        \
        COOP_FOR_AS (int, i, g, keys) staged[i] = io[first + i];                                                    \
        if (HAS_VALUES)                                                                                             \
            COOP_FOR_AS (int, i, g, keys) staged_values[i] = values[first + i];                                     \
        for (int step = 0; step < steps; step++) {                                                                  \
            if (HAS_VALUES) coop_sort_pairs(g, (key_##kind *)staged, staged_values, keys);                          \
            if (!HAS_VALUES) coop_sort(g, (key_##kind *)staged, keys);                                              \
            COOP_UNROLL                                                                                             \
            for (int i = 0; i < (keys); i += (threads))                                                             \
                if (i + (threads) <= (keys) || i + rank < (keys))                                                   \
                    staged[i + rank] = (bits_##kind)SORT_SCRAMBLE(SORT_##kind, staged[i + rank]);                   \
        }                                                                                                           \
        COOP_FOR_AS (int, i, g, keys) io[first + i] = staged[i];                                                    \
        if (HAS_VALUES)                                                                                             \
            COOP_FOR_AS (int, i, g, keys) values[first + i] = staged_values[i];                                     \
    }
#define KERNEL(kind, keys, threads, throughput) \
    DEFINE_KERNEL(NAME(kind, keys, threads, throughput), kind, keys, threads, SORT_BLOCK(threads, throughput))
CASES(KERNEL)

#if COOP_HOST
#define DEFINE_LAUNCHER(name)                                                                       \
    static void COOP__PASTE(launch_, name)(void *io, u32 *values, int steps, int blocks, int block) \
    {                                                                                               \
        coop_config config = {.grid = {blocks}, .block = {block}, .stream = bench_stream()};        \
        bench_must(coop_launch(name, config, io, values, steps));                                   \
    }
#define LAUNCHER(...) DEFINE_LAUNCHER(NAME(__VA_ARGS__))
CASES(LAUNCHER)

#define DESCRIBE(kind, keys, threads, throughput) \
    {SORT_##kind, keys, threads, throughput, COOP__PASTE(launch_, NAME(kind, keys, threads, throughput))},
static const sort_case cases[] = {CASES(DESCRIBE){0}};

BENCH(sorts)
{
    double best = INFINITY;
    for (const sort_case *c = cases; c->keys; c++) {
        if (!bench_wanted(sort_row(c->kind))) continue;
        double nanoseconds = sort_time(*c, "coop");
        if (getenv("BENCH_DIVISIONS"))
            bench_note("%d keys of kind %d on %d threads: %.0f ns", c->keys, (int)c->kind, c->group_threads,
                       nanoseconds);
        best = fmin(best, nanoseconds);
        if (c[1].kind == c->kind && c[1].keys == c->keys && c[1].throughput == c->throughput) continue;
        sort_record(*c, BENCH_COMPILER, "coop", best);
        best = INFINITY;
    }
}
#endif
