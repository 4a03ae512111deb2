/* What a thread does first in a kernel: it declares the library's scratch, and fills in its context. */
#ifndef COOP__EXCHANGE_ENTER_H
#define COOP__EXCHANGE_ENTER_H

#include "across.h"

/* `...` is the body's arguments after `self`, each with a comma before it. */
#define COOP__RUN_BODY(name, shape, cooperative, workspace, ...)              \
    COOP__CONTEXT(shape, cooperative, workspace);                             \
    coop__body__##name(coop__this_thread(&coop__thread_context) __VA_ARGS__); \
    coop__await_cluster(&coop__thread_context)

/* The user's own code may use the cluster's barrier too, so the start-up round cannot stay open here. */
#define COOP__ENTER(self, shape, cooperative, workspace) \
    COOP__CONTEXT(shape, cooperative, workspace);        \
    coop__await_cluster(&coop__thread_context);          \
    COOP__UNUSED coop_group self = coop__this_thread(&coop__thread_context)

#define COOP__DECLARE_ONE(name, bytes) COOP__DECLARE_SCRATCH(coop__##name, bytes);
#define COOP__POINT_AT_ONE(name, bytes) coop__thread_context.name = COOP__SCRATCH(coop__##name);
#define COOP__AXES(shape, of) \
    (int)COOP__FIELD(shape, of##_0), (int)COOP__FIELD(shape, of##_1), (int)COOP__FIELD(shape, of##_2)

#define COOP__CONTEXT(shape, cooperative, workspace)                                                       \
    enum { coop__max_threads = COOP__MAX_THREADS(shape), coop__max_cluster = COOP__MAX_CLUSTER(shape) };   \
    COOP__STATIC_ASSERT(coop__max_threads <= COOP__MAX_BLOCK_THREADS, "a block has at most 1024 threads"); \
    COOP__EACH_SCRATCH(COOP__DECLARE_ONE, COOP__WARPS(coop__max_threads), coop__max_cluster)               \
    coop__context coop__thread_context;                                                                    \
    COOP__EACH_SCRATCH(COOP__POINT_AT_ONE, 0, 0)                                                           \
    coop__thread_context.cross = 0;                                                                        \
    COOP__IF_CONSTANT((cooperative) || coop__max_cluster > 1)                                              \
    coop__thread_context.cross = coop__cross;                                                              \
    coop__enter_block(&coop__thread_context, COOP__AXES(shape, block), coop__max_threads,                  \
                      COOP__FIELD(shape, whole_warps));                                                    \
    coop__enter_grid(&coop__thread_context, COOP__AXES(shape, grid), cooperative, workspace);              \
    COOP__IF_CONSTANT(coop__max_cluster > 1) coop__enter_cluster(&coop__thread_context, COOP__AXES(shape, cluster))

COOP__INLINE void coop__enter_block(coop__context *c, int x, int y, int z, coop__u32 max_threads, bool whole_warps)
{
    c->fixed_threads = COOP__FIXED_PRODUCT(x, y, z);
    c->max_threads = max_threads;
    c->fixed_whole_warps = whole_warps || c->fixed_threads % COOP_WARP_SIZE == 0;
    c->block_dims = coop__extents(COOP__BLOCK_DIMS, x, y, z);
    c->thread_idx = coop__places(COOP__THREAD_IDX, x, y, z);
    c->threads = (coop__u32)COOP__PRODUCT(c->block_dims);
    c->thread = (coop__u32)COOP__LINEAR(c->thread_idx, c->block_dims);
    COOP__ASSUME(c->threads <= max_threads);
    COOP__ASSUME(c->thread < max_threads);
    c->lane = c->thread % COOP_WARP_SIZE;
    c->warp = c->thread / COOP_WARP_SIZE;
    c->warps = COOP__WARPS(c->threads);
    c->whole_warps = c->fixed_whole_warps || c->threads % COOP_WARP_SIZE == 0;
    coop__state fresh = COOP__ZEROS;
    fresh.cluster_started = true;
    c->state = fresh;
    coop__splits none = COOP__ZEROS;
    c->splits = none;
#if COOP__CHECKS
    c->arrived_at = 0;
    c->arrival_mark = 0;
#endif
}

/* Each block is a cluster of its own, unless coop__enter_cluster follows. */
COOP__INLINE void coop__enter_grid(coop__context *c, int x, int y, int z, bool cooperative, void *workspace)
{
    c->fixed_blocks = COOP__FIXED_PRODUCT(x, y, z);
    c->cooperative = cooperative;
    c->workspace = workspace;
    c->grid_dims = coop__extents(COOP__GRID_DIMS, x, y, z);
    c->block_idx = coop__places(COOP__BLOCK_IDX, x, y, z);
    c->cluster.count = c->blocks = COOP__PRODUCT(c->grid_dims);
    c->cluster.id = c->block_id = COOP__LINEAR(c->block_idx, c->grid_dims);
    c->fixed_cluster = c->cluster_dims.x = c->cluster_dims.y = c->cluster_dims.z = c->cluster.blocks = c->cluster.row =
        1;
    c->cluster.rank = 0;
    c->clustered = false;
}

COOP__LAZY void coop__enter_cluster(coop__context *c, int x, int y, int z)
{
    c->fixed_cluster = COOP__FIXED_PRODUCT(x, y, z);
    /* Code for an older GPU cannot see clusters, and would silently take each block for one. */
    if (!COOP__HAS_CLUSTERS && !COOP_HOST && c->fixed_cluster > 1) coop__trap();
    if (!COOP__HAS_CLUSTERS) return;
    c->clustered = true;
    c->cluster_dims = coop__extents(COOP__CLUSTER_DIMS, x, y, z);
    c->cluster = coop__place_cluster(c->block_idx, c->grid_dims, c->cluster_dims);
    coop__start_cluster(c);
}

#endif
