/* A launch shape as a type. The numbers are the lengths of array types, so that sizeof reads them as constants. */
#ifndef COOP__SHAPE_H
#define COOP__SHAPE_H

#include "detail/base/macros.h"
#include "types.h"

/* A clause is a list: its kind, how many numbers it has, and the numbers. */
#define COOP__CLAUSE_block(...) 0, COOP__COUNT_REST(~, __VA_ARGS__), __VA_ARGS__
#define COOP__CLAUSE_grid(...) 1, COOP__COUNT_REST(~, __VA_ARGS__), __VA_ARGS__
#define COOP__CLAUSE_cluster(...) 2, COOP__COUNT_REST(~, __VA_ARGS__), __VA_ARGS__
#define COOP__CLAUSE_max_threads(threads) 3, 1, threads
#define COOP__CLAUSE_min_blocks(blocks) 4, 1, blocks
#define COOP__CLAUSE_whole_warps 5, 1, 1

/* A field sums one term a clause. `want` is (kind, place, default), where place 3 is how many numbers were given. */
#define COOP__TERM(want, from_end, clause) COOP__TERM_OF(COOP__UNWRAP want, COOP__CLAUSE_##clause, 1, 1, 1)
#define COOP__TERM_OF(...) COOP__TERM_NOW(__VA_ARGS__)
#define COOP__TERM_NOW(want, place, otherwise, kind, given, x, y, z, ...) \
    +((want) == (kind)) * (COOP__PLACE_##place((coop_index)(x), (coop_index)(y), (coop_index)(z), given) - (otherwise))
#define COOP__PLACE_0(x, y, z, given) x
#define COOP__PLACE_1(x, y, z, given) y
#define COOP__PLACE_2(x, y, z, given) z
#define COOP__PLACE_3(x, y, z, given) given
#define COOP__STORED(name, kind, place, otherwise, ...) \
    char(*coop__##name)[2 + (otherwise)COOP__EACH(COOP__TERM, (kind, place, otherwise), __VA_ARGS__)];
#define COOP__FIELD(shape, name) ((coop_index)sizeof *((shape *)0)->coop__##name - 2)

/* A clause given twice is a duplicate member. */
#define COOP__CHECK_CLAUSE(ignored, from_end, clause) COOP__CHECK_OF(COOP__CLAUSE_##clause, 1, 1, 1)
#define COOP__CHECK_OF(...) COOP__CHECK_NOW(__VA_ARGS__)
#define COOP__CHECK_NOW(kind, given, x, y, z, ...)                                                       \
    char coop__clause_given_once_##kind;                                                                 \
    COOP__STATIC_ASSERT((given) <= 3, "a shape has at most three axes");                                 \
    COOP__STATIC_ASSERT(((x) > 0 || ((kind) < 3 && (coop_index)(x) == COOP_DYNAMIC)) && COOP__IS_AXIS(y) \
                            && COOP__IS_AXIS(z),                                                         \
                        "a shape's numbers are positive, and only an axis may be COOP_DYNAMIC");
#define COOP__IS_AXIS(n) ((n) > 0 || (coop_index)(n) == COOP_DYNAMIC)

/* A word that is no clause stays one item, and then COOP__SHAPE_WITH_UNKNOWN_CLAUSE takes the place of COOP__SHAPE. */
#define COOP__TEST_CLAUSE(ignored, from_end, clause) \
    COOP__CHOOSE(COOP__PASTE(COOP__CLAUSE_WITH_, COOP__COUNT_REST(COOP__CLAUSE_##clause)), ())
#define COOP__CLAUSE_WITH_0 ~, (, _WITH_UNKNOWN_CLAUSE),
#define COOP__SHAPE_WITH_UNKNOWN_CLAUSE(...)                                                                         \
    COOP__STATIC_ASSERT(                                                                                             \
        0,                                                                                                           \
        "a shape's clauses are block(...), grid(...), cluster(...), max_threads(n), min_blocks(n) and whole_warps"); \
    COOP__SHAPE(block(1))

#define COOP_SHAPE(...)                                                                                       \
    struct {                                                                                                  \
        COOP__PASTE(COOP__SHAPE, COOP__SECOND(~COOP__EACH(COOP__TEST_CLAUSE, ~, __VA_ARGS__), ))(__VA_ARGS__) \
    }

#define COOP__SHAPE(...)                               \
    char coop__made_by_COOP_SHAPE;                     \
    COOP__STORED(block_0, 0, 0, 1, __VA_ARGS__)        \
    COOP__STORED(block_1, 0, 1, 1, __VA_ARGS__)        \
    COOP__STORED(block_2, 0, 2, 1, __VA_ARGS__)        \
    COOP__STORED(block_axes, 0, 3, 0, __VA_ARGS__)     \
    COOP__STORED(grid_0, 1, 0, 1, __VA_ARGS__)         \
    COOP__STORED(grid_1, 1, 1, 1, __VA_ARGS__)         \
    COOP__STORED(grid_2, 1, 2, 1, __VA_ARGS__)         \
    COOP__STORED(grid_axes, 1, 3, 0, __VA_ARGS__)      \
    COOP__STORED(cluster_0, 2, 0, 1, __VA_ARGS__)      \
    COOP__STORED(cluster_1, 2, 1, 1, __VA_ARGS__)      \
    COOP__STORED(cluster_2, 2, 2, 1, __VA_ARGS__)      \
    COOP__STORED(max_threads, 3, 0, 1024, __VA_ARGS__) \
    COOP__STORED(min_blocks, 4, 0, 0, __VA_ARGS__)     \
    COOP__STORED(whole_warps, 5, 0, 0, __VA_ARGS__)    \
    COOP__EACH(COOP__CHECK_CLAUSE, ~, __VA_ARGS__)

typedef COOP_SHAPE(block(COOP_DYNAMIC, COOP_DYNAMIC, COOP_DYNAMIC),
                   grid(COOP_DYNAMIC, COOP_DYNAMIC, COOP_DYNAMIC)) coop_any_shape;

/* All of these are integer constant expressions, and COOP_DYNAMIC where the shape leaves them open. */

#define COOP__DIM(shape, of, axis) \
    ((axis) == 0 ? COOP__FIELD(shape, of##_0) : (axis) == 1 ? COOP__FIELD(shape, of##_1) : COOP__FIELD(shape, of##_2))
#define COOP_BLOCK_DIM(shape, axis) COOP__DIM(shape, block, axis)
#define COOP_GRID_DIM(shape, axis) COOP__DIM(shape, grid, axis)
#define COOP_CLUSTER_DIM(shape, axis) COOP__DIM(shape, cluster, axis)
#define COOP_BLOCK_AXES(shape) COOP__FIELD(shape, block_axes)
#define COOP_GRID_AXES(shape) COOP__FIELD(shape, grid_axes)

#define COOP__VOLUME(shape, of) \
    COOP__FIXED_PRODUCT(COOP__FIELD(shape, of##_0), COOP__FIELD(shape, of##_1), COOP__FIELD(shape, of##_2))

#define COOP_THREADS_PER_BLOCK(shape) COOP__VOLUME(shape, block)
#define COOP_WARPS_PER_BLOCK(shape) COOP__WARPS_FOR(COOP_THREADS_PER_BLOCK(shape))
#define COOP_NUM_BLOCKS(shape) COOP__VOLUME(shape, grid)
#define COOP_THREADS_IN_GRID(shape) COOP__TIMES(COOP_NUM_BLOCKS(shape), COOP_THREADS_PER_BLOCK(shape))
#define COOP_WARPS_IN_GRID(shape) COOP__TIMES(COOP_NUM_BLOCKS(shape), COOP_WARPS_PER_BLOCK(shape))

/* The most that a launch of this shape can have. */
#define COOP__MAX_THREADS(shape) \
    (COOP_THREADS_PER_BLOCK(shape) < 0 ? COOP__FIELD(shape, max_threads) : COOP_THREADS_PER_BLOCK(shape))
#define COOP__MAX_CLUSTER(shape) \
    (COOP__VOLUME(shape, cluster) < 0 ? COOP__MAX_CLUSTER_BLOCKS : COOP__VOLUME(shape, cluster))

#endif
