/*
 * ROW_KERNELS(body) turns `COOP_FN void body(const row *r)` into one kernel for each size of group and each type. On
 * the host it also defines `coop_status launch_body(const row_problem *)`, which picks among them by the rows' width.
 */
#ifndef ROWS_KERNELS_H
#define ROWS_KERNELS_H

#include "row.h"

enum { ROW_TILED_THREADS = 128, ROW_BLOCK_THREADS = 512, ROW_CLUSTER_BLOCKS = 8 };

/* The bounds leave a thread 64 registers, so that a multiprocessor holds 1024 threads with 128 bytes each. */
typedef COOP_SHAPE(block(ROW_TILED_THREADS), grid(COOP_DYNAMIC), min_blocks(8)) row_tiled;
typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC), whole_warps, max_threads(ROW_BLOCK_THREADS),
                   min_blocks(2)) row_block;
typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC), whole_warps, cluster(ROW_CLUSTER_BLOCKS)) row_cluster;

/* No store changes these, so their loads need not wait for one. */
typedef const char *COOP_RESTRICT row_constants;

#define ROW_TILE(lanes) coop_virtual_group(COOP_THREAD, coop_this_warp(self), COOP_GROUP_BY(lanes))

/*
 * The plans, in order of preference: name, shape, group, the most threads it has, lanes, pieces a thread, and whether
 * those are vectors. The softmax, layer_norm and rms_norm benchmarks chose the numbers.
 */
#define ROW_PLANS(X, body)                                                                         \
    X(body, tile4, row_tiled, ROW_TILE(4), 4, 4, 2, true)                                          \
    X(body, tile8, row_tiled, ROW_TILE(8), 8, 8, 4, true)                                          \
    X(body, warp, row_tiled, coop_this_warp(self), 32, 32, 8, true)                                \
    X(body, block, row_block, coop_this_block(self), ROW_BLOCK_THREADS, 32, 8, true)               \
    X(body, cluster, row_cluster, coop_this_cluster(self), ROW_CLUSTER_BLOCKS * 1024, 32, 8, true) \
    X(body, odd_warp, row_tiled, coop_this_warp(self), 32, 32, 16, false)                          \
    X(body, odd_block, row_block, coop_this_block(self), ROW_BLOCK_THREADS, 32, 16, false)         \
    X(body, odd_cluster, row_cluster, coop_this_cluster(self), ROW_CLUSTER_BLOCKS * 1024, 32, 32, false)

#define ROW_KERNEL(name, body, shape, group, lanes, pieces, vectors, bf16)                       \
    COOP_KERNEL(name, shape, (void *, out), (const void *, in), (row_constants, weight),       \
                (row_constants, bias), (coop_index, rows), (int, width)) \
    {                                                                                            \
        row_layout layout = {bf16, vectors, pieces, lanes};                                      \
        row_matrix matrix = {(char *)out, (const char *)in, weight, bias, rows, width};          \
        coop_vector held[pieces];                                                                \
        float pending[8];                                                                        \
        row r = row_open(group, layout, matrix, held, pending);                                  \
        body(&r);                                                                                \
    }                                                                                            \
    ROW_LAUNCHER(name)

#define ROW_KERNEL_PAIR(body, plan, shape, group, threads, lanes, pieces, vectors)     \
    ROW_KERNEL(body##_##plan##_f32, body, shape, group, lanes, pieces, vectors, false) \
    ROW_KERNEL(body##_##plan##_bf16, body, shape, group, lanes, pieces, vectors, true)

#define ROW_KERNELS(body) ROW_PLANS(ROW_KERNEL_PAIR, body) ROW_CHOOSER(body)

#if COOP_HOST
#include "problem.h"

#include <stdint.h>

typedef struct {
    int threads, pieces;
    bool vectors;
    coop_status (*launch[2])(coop_config config, const row_problem *problem); /* for float and for bf16 */
} row_plan;

#define ROW_LAUNCHER(name)                                                                      \
    static coop_status launch_##name(coop_config config, const row_problem *p)                  \
    {                                                                                           \
        return coop_launch(name, config, p->out, p->in, p->weight, p->bias, p->rows, p->width); \
    }

#define ROW_PLAN(body, plan, shape, group, threads, lanes, pieces, vectors) \
    {threads, pieces, vectors, {launch_##body##_##plan##_f32, launch_##body##_##plan##_bf16}},

#define ROW_CHOOSER(body)                                                \
    static coop_status launch_##body(const row_problem *problem)         \
    {                                                                    \
        static const row_plan plans[] = {ROW_PLANS(ROW_PLAN, body)};     \
        return row_launch(plans, sizeof plans / sizeof *plans, problem); \
    }

static inline coop_index row_threads_needed(const row_plan *plan, const row_problem *p)
{
    coop_index per_piece = plan->vectors ? 16 / (coop_index)row_element_bytes(p->bf16) : 1;
    return row_divide_up(p->width, per_piece * plan->pieces);
}

static inline coop_config row_config(const row_plan *plan, const row_problem *p)
{
    if (plan->threads <= COOP_WARP_SIZE)
        return (coop_config){.grid = {coop_grid_for(p->rows * plan->threads, ROW_TILED_THREADS)}};

    coop_index blocks = plan->threads > ROW_BLOCK_THREADS ? ROW_CLUSTER_BLOCKS : 1,
               needed = row_threads_needed(plan, p);
    coop_index warps = row_divide_up(needed < plan->threads ? needed : plan->threads, blocks * COOP_WARP_SIZE);
    return (coop_config){.grid = {p->rows * blocks}, .block = {warps * COOP_WARP_SIZE}};
}

static inline bool row_device_has_clusters(void)
{
    coop_properties device;
    return coop_get_properties(&device) == COOP_OK && device.max_cluster_blocks >= ROW_CLUSTER_BLOCKS;
}

/* Takes the first plan whose registers hold a row, or else the last that the device can run, which goes in rounds. */
static inline coop_status row_launch(const row_plan *plans, size_t count, const row_problem *p)
{
    uintptr_t addresses = (uintptr_t)p->out | (uintptr_t)p->in | (uintptr_t)p->weight | (uintptr_t)p->bias;
    bool aligned = (addresses | (size_t)p->width * row_element_bytes(p->bf16)) % 16 == 0;
    const row_plan *chosen = plans;
    for (const row_plan *plan = plans; plan < plans + count; plan++) {
        if (plan->vectors && !aligned) continue;
        if (plan->threads > ROW_BLOCK_THREADS && !row_device_has_clusters()) continue;
        chosen = plan;
        if (row_threads_needed(plan, p) <= plan->threads) break;
    }
    return chosen->launch[p->bf16](row_config(chosen, p), p);
}
#else
#define ROW_LAUNCHER(name)
#define ROW_CHOOSER(body)
#endif

#endif
