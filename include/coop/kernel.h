/* Defining kernels, and entering coop from a kernel of the user's own. */
#ifndef COOP__KERNEL_H
#define COOP__KERNEL_H

#include "detail/cluster.h"
#include "group.h"

/* COOP_KERNEL(name, shape, (type, name)...) { ... }, with 0 to 24 parameters. Inside, `self` is the calling thread. */
#define COOP_KERNEL(name, ...) COOP__KERNEL(name, 0, __VA_ARGS__)
/* The same, with all blocks resident at once. Its GPU entry point takes the workspace as a last parameter. */
#define COOP_COOPERATIVE_KERNEL(name, ...) COOP__KERNEL(name, 1, __VA_ARGS__)
/* COOP_DECLARE_KERNEL(name, (type, name)...); lets another file launch it. */
#define COOP_DECLARE_KERNEL(...) COOP__APPLY(COOP__DECLARE_KERNEL, COOP__FIRST(__VA_ARGS__), __VA_ARGS__)

/* Declare `self` in the user's own __global__ function. With clusters, every thread of the cluster must come by. */
#define COOP_ENTER(self, shape) COOP__ENTER(self, shape, 0, 0)
#define COOP_ENTER_COOPERATIVE(self, shape, workspace) COOP__ENTER(self, shape, 1, workspace)

#define COOP__TYPE_OF(type, name) type
#define COOP__NAME_OF(type, name) name
#define COOP__PARAMETER(ignored, from_end, pair) , COOP__NAMED(COOP__TYPE_OF pair) COOP__NAME_OF pair
#define COOP__BODY_HEAD(name, ...) \
    COOP__BODY void coop__body_##name(COOP__UNUSED coop_group self COOP__EACH(COOP__PARAMETER, __VA_ARGS__))

#define COOP__KERNEL(name, cooperative, ...)                                                          \
    typedef COOP__FIRST(__VA_ARGS__) coop__shape_##name;                                              \
    COOP__STATIC_ASSERT(COOP__COUNT_REST(__VA_ARGS__) <= 24, "a kernel takes at most 24 parameters"); \
    COOP__BODY_HEAD(name, __VA_ARGS__);                                                               \
    COOP__DEFINE_ENTRY(name, coop__shape_##name, cooperative, __VA_ARGS__)                            \
    COOP__BODY_HEAD(name, __VA_ARGS__)

/* `...` is the body's arguments after `self`, each with a comma before it. */
#define COOP__RUN_BODY(name, shape, cooperative, workspace, ...)             \
    COOP__CONTEXT(shape, cooperative, workspace);                            \
    coop__body_##name(coop__this_thread(&coop__thread_context) __VA_ARGS__); \
    coop__await_cluster(&coop__thread_context)

/* The user's own code may use the cluster's barrier too, so the start-up round cannot stay open here. */
#define COOP__ENTER(self, shape, cooperative, workspace) \
    COOP__CONTEXT(shape, cooperative, workspace);        \
    coop__await_cluster(&coop__thread_context);          \
    COOP__UNUSED coop_group self = coop__this_thread(&coop__thread_context)

#define COOP__DECLARE_ONE(name, bytes) COOP__DECLARE_SCRATCH(coop__##name, bytes);
#define COOP__POINT_AT_ONE(name, bytes) coop__thread_context.name = COOP__SCRATCH(coop__##name);
#define COOP__AXES(shape, of) \
    coop__make_axes(COOP__FIELD(shape, of##_0), COOP__FIELD(shape, of##_1), COOP__FIELD(shape, of##_2))

#define COOP__CONTEXT(shape, cooperative, workspace)                                                                  \
    enum { coop__max_threads = COOP__MAX_THREADS(shape), coop__max_cluster = COOP__MAX_CLUSTER(shape) };              \
    COOP__STATIC_ASSERT(coop__max_threads <= COOP__MAX_BLOCK_THREADS, "a block has at most 1024 threads");            \
    COOP__EACH_SCRATCH(COOP__DECLARE_ONE, (coop__max_threads + 31) / 32, coop__max_cluster)                           \
    coop__context coop__thread_context;                                                                               \
    COOP__EACH_SCRATCH(COOP__POINT_AT_ONE, 0, 0)                                                                      \
    coop__enter(&coop__thread_context, COOP__AXES(shape, block), COOP__AXES(shape, grid), COOP__AXES(shape, cluster), \
                coop__max_threads, COOP__FIELD(shape, whole_warps), cooperative, workspace)

COOP__INLINE coop__axes coop__make_axes(coop_index x, coop_index y, coop_index z)
{
    coop__axes axes = {(int)x, (int)y, (int)z};
    return axes;
}

COOP__INLINE void coop__enter(coop__context *c, coop__axes block, coop__axes grid, coop__axes cluster,
                              coop__u32 max_threads, bool whole_warps, bool cooperative, void *workspace)
{
    c->block = block;
    c->grid = grid;
    c->cluster = cluster;
    c->max_threads = max_threads;
    c->fixed_whole_warps = whole_warps || coop__fixed_volume(block) % 32 == 0;
    c->cooperative = cooperative;
    c->clustered = COOP__HAS_CLUSTERS && coop__fixed_volume(cluster) != 1;
    c->workspace = workspace;

    c->threads = (coop__u32)coop__volume(coop__block_dims(c));
    c->thread = (coop__u32)coop__linear(coop__thread_idx(c), coop__block_dims(c));
    COOP__ASSUME(c->threads <= max_threads);
    COOP__ASSUME(c->thread < max_threads);
    c->whole_warps = c->fixed_whole_warps || c->threads % 32 == 0;
    c->cluster_blocks = (coop__u32)coop__volume(coop__cluster_dims(c));
    c->blocks = coop__volume(coop__grid_dims(c));
    c->block_id = coop__linear(coop__block_idx(c), coop__grid_dims(c));

    c->slot_phases = c->split_ready = c->split_phases = c->cluster_round = c->grid_round = 0;
    c->grid_round_known = false;
    c->cluster_started = !c->clustered;
    if (c->clustered) coop__start_cluster(c);
}

#endif
