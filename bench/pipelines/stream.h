/*
 * The pipeline row: a block streams tiles through four stages, and 256 consumers add them up, each tile with a weight
 * of its own. Either a further warp produces, or the consumers do that too. Every side runs the same grid.
 */
#ifndef BENCH_STREAM_H
#define BENCH_STREAM_H

enum { STREAM_STAGES = 4, STREAM_CONSUMERS = 256, SMALL_TILE = 4096, LARGE_TILE = 16384 };

#if !defined(COOP_HOST) || COOP_HOST || defined(__CUDACC__)
#include "../harness/bench.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    unsigned *sums; /* one for each consumer */
    const char *input;
    int tiles, tile_bytes, blocks;
    bool has_producer;
} stream_case;

enum { STREAM_PERIOD = 5 * LARGE_TILE }; /* the input repeats after this many bytes */

static inline bool stream_is_right(const stream_case *c, const unsigned *period)
{
    size_t count = (size_t)c->blocks * STREAM_CONSUMERS;
    unsigned *sums = (unsigned *)bench_host_alloc(count * sizeof *sums), totals[STREAM_PERIOD / SMALL_TILE] = {0};
    unsigned difference = 0;
    bench_must(coop_stream_synchronize(bench_stream()));
    bench_must(coop_download(sums, c->sums, count * sizeof *sums));
    for (size_t i = 0; i < count; i++) difference += sums[i];
    for (int i = 0; i < STREAM_PERIOD / 4; i++) totals[4 * i / c->tile_bytes] += period[i];
    for (int t = 0; t < c->tiles; t++)
        difference -= (2U * (unsigned)t + 1) * totals[t % (STREAM_PERIOD / c->tile_bytes)];
    free(sums);
    return difference == 0;
}

/* The smaller input stays in the cache, where the cost of a stage shows most. */
static inline void stream_time(const char *who, const char *compiler, bench_work *work)
{
    static unsigned period[STREAM_PERIOD / 4];
    if (!bench_wanted("pipeline")) return;
    int multiprocessors = bench_device()->multiprocessors, most_bytes = bench_is_smoke() ? 1 << 21 : 1 << 28;
    char *input = (char *)bench_device_alloc((size_t)most_bytes), name[96];
    size_t sums_bytes = (size_t)multiprocessors * 4 * STREAM_CONSUMERS * sizeof(unsigned);
    unsigned *sums = (unsigned *)bench_device_alloc(sums_bytes);
    for (int i = 0; i < STREAM_PERIOD / 4; i++) period[i] = bench_random();
    bench_must(coop_upload(input, period, sizeof period));
    bench_repeat(input, (size_t)most_bytes, sizeof period);

    for (int variant = 0; variant < 8; variant++) {
        int tile_bytes = variant & 1 ? LARGE_TILE : SMALL_TILE, bytes = variant & 4 ? most_bytes / 16 : most_bytes;
        stream_case c = {sums,          input, bytes / tile_bytes, tile_bytes, multiprocessors * (variant & 1 ? 2 : 4),
                         !(variant & 2)};
        snprintf(name, sizeof name, "%s, %d KiB tiles of %d MiB", c.has_producer ? "one producer warp" : "all do both",
                 tile_bytes >> 10, bytes >> 20);
        bench_must(coop_memset(sums, 0xff, sums_bytes));
        work(&c);
        if (stream_is_right(&c, period))
            bench_record("pipeline", name, compiler, who, bench_time(work, &c));
        else
            bench_wrong("pipeline, %s: the sum by %s differs from the reference", name, who);
    }
    bench_must(coop_free(input));
    bench_must(coop_free(sums));
}
#endif

#endif
