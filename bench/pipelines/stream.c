/* coop's side of the pipeline row. See stream.h. */
#include <coop/coop.h>

#include "stream.h"

typedef COOP_SHAPE(block(STREAM_CONSUMERS + 32), grid(COOP_DYNAMIC)) with_producer;
typedef COOP_SHAPE(block(STREAM_CONSUMERS), grid(COOP_DYNAMIC)) all_alike;

COOP_FN void produce(coop_pipeline *pipe, coop_group producers, const char *input, int tile, int tile_bytes)
{
    char *stage = (char *)coop_dynamic_shared(producers) + coop_pipeline_acquire(pipe) * tile_bytes;
    coop_pipeline_copy(pipe, producers, stage, input + (coop_index)tile * tile_bytes, tile_bytes);
    coop_pipeline_commit(pipe);
}

COOP_FN unsigned consume(coop_pipeline *pipe, coop_group self, int tile, int tile_bytes)
{
    const char *stage = (char *)coop_dynamic_shared(self) + coop_pipeline_wait(pipe) * tile_bytes;
    unsigned sum = 0;
    COOP_UNROLL
    for (int at = 0; at < tile_bytes; at += 16 * STREAM_CONSUMERS) {
        coop_vector v = coop_load_vector(stage + at + 16 * coop_thread_id(self));
        sum += v.u32[0] + v.u32[1] + v.u32[2] + v.u32[3];
    }
    coop_pipeline_release(pipe);
    return (2U * (unsigned)tile + 1) * sum;
}

COOP_FN void stream(coop_group self, coop_stage *state, unsigned *sums, const char *input, int tiles, int tile_bytes,
                    bool has_producer)
{
    coop_group block = coop_this_block(self);
    int first = (int)coop_block_id(self), step = (int)coop_num_blocks(self), ahead = (STREAM_STAGES - 1) * step;
    coop_role role = !has_producer                             ? COOP_BOTH
                     : coop_thread_id(self) < STREAM_CONSUMERS ? COOP_CONSUMER
                                                               : COOP_PRODUCER;
    coop_pipeline pipe = coop_pipeline_start(block, state, STREAM_STAGES, role);
    if (role == COOP_PRODUCER) {
        for (int tile = first; tile < tiles; tile += step)
            produce(&pipe, coop_this_warp(self), input, tile, tile_bytes);
        return;
    }
    for (int tile = first; !has_producer && tile < first + ahead && tile < tiles; tile += step)
        produce(&pipe, block, input, tile, tile_bytes);
    unsigned sum = 0;
    for (int tile = first; tile < tiles; tile += step) {
        if (!has_producer && tile + ahead < tiles) produce(&pipe, block, input, tile + ahead, tile_bytes);
        sum += consume(&pipe, self, tile, tile_bytes);
    }
    sums[first * STREAM_CONSUMERS + coop_thread_id(self)] = sum;
}

#define STREAM_KERNEL(name, shape, tile_bytes, has_producer)               \
    COOP_KERNEL(name, shape, (unsigned *, sums), (const char *, input), (int, tiles))                                                            \
    {                                                                      \
        COOP_SHARED(coop_stage, state, STREAM_STAGES);                     \
        stream(self, state, sums, input, tiles, tile_bytes, has_producer); \
    }
STREAM_KERNEL(feed_small, with_producer, SMALL_TILE, true)
STREAM_KERNEL(feed_large, with_producer, LARGE_TILE, true)
STREAM_KERNEL(share_small, all_alike, SMALL_TILE, false)
STREAM_KERNEL(share_large, all_alike, LARGE_TILE, false)

#if COOP_HOST
static void enqueue(void *context)
{
    stream_case *c = context;
    const coop_kernel *kernels[2][2] = {{coop_kernel_of(share_small), coop_kernel_of(share_large)},
                                        {coop_kernel_of(feed_small), coop_kernel_of(feed_large)}};
    coop_config config = {
        .grid = {c->blocks}, .shared_bytes = STREAM_STAGES * (size_t)c->tile_bytes, .stream = bench_stream()};
    bench_must(coop_launch_kernel(kernels[c->has_producer][c->tile_bytes == LARGE_TILE], config,
                                  (void *[]){&c->sums, (void *)&c->input, &c->tiles}));
}

BENCH(run) { stream_time("coop", BENCH_COMPILER, enqueue); }
#endif
