/* coop_sort on 32, 256 and 2048 keys in shared memory. See sort.h. */
#include <coop/coop.h>

#include "sort.h"

/* Groups that share a warp start in different banks. */
#define PITCH(keys, group_threads) ((keys) + ((group_threads) >= 32 ? 0 : (group_threads) > 4 ? (group_threads) : 4))

COOP_FN void sort_repeatedly(coop_group g, unsigned *io, unsigned *staged, int keys, int steps)
{
    int threads = (int)coop_thread_count(g), rank = (int)coop_thread_rank(g);
    COOP_FOR_AS (int, i, g, keys) staged[i] = io[i];
    for (int step = 0; step < steps; step++) {
        coop_sort(g, staged, keys);
        COOP_UNROLL
        for (int i = 0; i < keys; i += threads) staged[i + rank] = SORT_SCRAMBLE(staged[i + rank]);
    }
    COOP_FOR_AS (int, i, g, keys) io[i] = staged[i];
}

/* Keys, the threads that sort them, and whether it is a case of throughput. */
#define CASES(m)                                                                                            \
    m(32, 32, 0) m(32, 8, 0) m(32, 8, 1) m(32, 4, 1) m(32, 2, 1) m(256, 32, 0) m(256, 128, 0) m(256, 32, 1) \
        m(256, 16, 1) m(2048, 256, 0) m(2048, 512, 0) m(2048, 128, 1)

#define DEFINE_KERNEL(name, keys, threads, block_threads)                                                      \
    typedef COOP_SHAPE(block(block_threads), grid(COOP_DYNAMIC)) name##_shape;                                 \
    COOP_KERNEL(name, name##_shape, (unsigned *, io), (int, steps))                                                                                                \
    {                                                                                                          \
        COOP_SHARED(unsigned, staged, (block_threads) / (threads) * PITCH(keys, threads));                     \
        coop_group g = coop_this_block(self);                                                                  \
        if ((threads) == 32) g = coop_this_warp(self);                                                         \
        if ((threads) < 32) g = coop_virtual_group(COOP_THREAD, coop_this_warp(self), COOP_GROUP_BY(threads)); \
        sort_repeatedly(g, io + coop_thread_grid_id(self) / (threads) * (keys),                                \
                        staged + coop_thread_id(self) / (threads) * PITCH(keys, threads), keys, steps);        \
    }
#define KERNEL(keys, threads, throughput) \
    DEFINE_KERNEL(sort_##keys##_on_##threads##_##throughput, keys, threads, SORT_BLOCK(threads, throughput))
CASES(KERNEL)

#if COOP_HOST
#define LAUNCHER(keys, threads, throughput)                                                                 \
    static void launch_##keys##_on_##threads##_##throughput(unsigned *io, int steps, int blocks, int block) \
    {                                                                                                       \
        coop_config config = {.grid = {blocks}, .block = {block}, .stream = bench_stream()};                \
        bench_must(coop_launch(sort_##keys##_on_##threads##_##throughput, config, io, steps));              \
    }
CASES(LAUNCHER)

#define DESCRIBE(keys, threads, throughput) {keys, threads, throughput, launch_##keys##_on_##threads##_##throughput},
static const sort_case cases[] = {CASES(DESCRIBE){0}};

BENCH(sorts)
{
    double best = INFINITY;
    for (const sort_case *c = cases; c->keys && bench_wanted("group_sort"); c++) {
        best = fmin(best, sort_time(*c, "coop"));
        if (c[1].keys == c->keys && c[1].throughput == c->throughput) continue;
        sort_record(*c, BENCH_COMPILER, "coop", best);
        best = INFINITY;
    }
}
#endif
