/* coop's side of a collective's case: see collective.h. A case is one line, which defines its kernels and times them.
 */
#ifndef BENCH_KERNEL_H
#define BENCH_KERNEL_H

#include <coop/coop.h>

#include "work.h"

#if COOP_HOST
#include "collective.h"
#define ON_HOST(...) __VA_ARGS__
#else
#define ON_HOST(...)
#endif

#define SHAPE_FIXED(threads) COOP_SHAPE(block(threads), grid(COOP_DYNAMIC))
#define SHAPE_COOPERATIVE SHAPE_FIXED
#define SHAPE_CLUSTERS(threads) COOP_SHAPE(block(threads), grid(COOP_DYNAMIC), cluster(BENCH_CLUSTER_BLOCKS))
#define SHAPE_DYNAMIC(threads) COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC), whole_warps)
#define SHAPE_UNBOUNDED(threads) COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC))

#define GROUP(id, name, launch, threads, group, ...)                                \
    typedef SHAPE_##launch(threads) shape_##id;                                     \
    enum { threads_##id = (threads) };                                              \
    COOP_FN coop_group make_##id(coop_group self, int n) { return (void)n, group; } \
    ON_HOST(static const bench_group group_##id = {name, BENCH_##launch, threads, {__VA_ARGS__}};)
#include "groups.h"

COOP_FN u32 scan_xor_total(coop_group g, u32 x)
{
    u32 total = 0, before = coop_exclusive_scan_total(g, x, COOP_SUM, &total);
    return before ^ total;
}

COOP_FN void add_triples(void *left, const void *right)
{
    for (int i = 0; i < 3; i++) ((f32 *)left)[i] += ((const f32 *)right)[i];
}

/* The operations of collective.h, on the group g. */
#define EACH(type, call) BENCH_FOLD(type, 1, v[0] = (type)(call))
#define WORK_sum(type, threads) EACH(type, coop_reduce(g, v[0], COOP_SUM))
#define WORK_sum4(type, threads) BENCH_FOLD(type, 4, coop_reduce_n(g, v, 4, COOP_SUM))
#define WORK_sum8(type, threads) BENCH_FOLD(type, 8, coop_reduce_n(g, v, 8, COOP_SUM))
#define WORK_struct_sum(type, threads) BENCH_FOLD(type, 3, coop_reduce_with(g, &v, add_triples))
#define WORK_max(type, threads) EACH(type, coop_reduce(g, v[0], COOP_MAX))
#define WORK_scan(type, threads) EACH(type, coop_inclusive_scan(g, v[0], COOP_SUM))
#define WORK_struct_scan(type, threads) BENCH_FOLD(type, 3, coop_scan_with(g, &v, add_triples))
#define WORK_scan_total(type, threads) EACH(type, scan_xor_total(g, v[0]))
#define WORK_broadcast(type, threads) EACH(type, coop_broadcast(g, v[0], 1))
#define WORK_vote(type, threads) EACH(type, coop_count_if(g, v[0] & 1))
#define WORK_match(type, threads) EACH(type, coop_match(g, v[0]))
#define WORK_match4(type, threads) EACH(type, coop_match(g, v[0] & 0x80000001U))
#define WORK_sync(type, threads)      \
    COOP_SHARED(u32, cells, threads); \
    BENCH_HAND_OVER(cells, t, coop_sync(g))
#define WORK_far_sync(type, threads) BENCH_HAND_OVER((u32 *)out + stride, slot, coop_sync(g))
#define COUNTING(count)            \
    COOP_SHARED(u32, bins, count); \
    BENCH_COUNT_INTO(bins, (count) - 1U, coop_atomic_add, coop_sync(g))
#define WORK_count1(type, threads) COUNTING(1)
#define WORK_count8(type, threads) COUNTING(8)
#define WORK_count256(type, threads) COUNTING(256)

#define LAUNCHER(name)                                                                  \
    static void launch_##name(const bench_launch *l)                                    \
    {                                                                                   \
        coop_config config = {.grid = {l->blocks},                                      \
                              .block = {l->group->block_threads},                       \
                              .shared_bytes = l->shared_bytes,                          \
                              .stream = bench_stream()};                                \
        bench_must(coop_launch(name, config, l->out, l->in, l->steps, l->scale, l->n)); \
    }

#define KERNEL(define, name, is_once, op, type, group)                                                     \
    define(name, shape_##group, (void *, out), (const void *, in), (int, steps), (float, scale), (int, n)) \
    {                                                                                                      \
        const bool once = is_once;                                                                         \
        coop_group g = make_##group(self, n);                                                              \
        BENCH_PLACE(coop_thread_id(self), coop_block_id(self), threads_##group);                           \
        WORK_##op(type, threads_##group);                                                                  \
    }                                                                                                      \
    ON_HOST(LAUNCHER(name))

#define DESCRIBE(rows, name, op, type, group, chain, once)                                                          \
    ON_HOST(                                                                                                        \
        static const bench_case name = {&op_##op, &group_##group, sizeof(type), BENCH_IS_FLOAT(type), chain, once}; \
        BENCH(time_##name) { bench_measure(rows, &name, BENCH_COMPILER, "coop", &name); })

#define BOTH_FORMS(define, rows, name, op, type, group)  \
    KERNEL(define, name##_chain, false, op, type, group) \
    KERNEL(define, name##_once, true, op, type, group)   \
    DESCRIBE(rows, name, op, type, group, launch_##name##_chain, launch_##name##_once)

/* These define the case OP_TYPE_GROUP, as a chain and as a kernel's only call. The second is for a cooperative launch.
 */
#define CASE(rows, op, type, group) BOTH_FORMS(COOP_KERNEL, rows, op##_##type##_##group, op, type, group)
#define GRID_CASE(rows, op, type, group) \
    BOTH_FORMS(COOP_COOPERATIVE_KERNEL, rows, op##_##type##_##group, op, type, group)

/* The case only_OP_TYPE_GROUP, as a kernel's only call. */
#define ONCE_CASE(rows, op, type, group)                                     \
    KERNEL(COOP_KERNEL, op##_##type##_##group##_only, true, op, type, group) \
    DESCRIBE(rows, only_##op##_##type##_##group, op, type, group, NULL, launch_##op##_##type##_##group##_only)

/* Makes another of coop's cases the peer of this one. */
#define AGAINST(rows, name, who, other) \
    ON_HOST(BENCH(time_peer_of_##name) { bench_measure(rows, &name, BENCH_COMPILER, who, &other); })

#endif
