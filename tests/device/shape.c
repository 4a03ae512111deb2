/* Shapes: the constants that each gives, and the run-time queries on static and dynamic ones. */
#include "support/device.h"
#include "support/expect.h"

#define D COOP_DYNAMIC
#define CONSTANT(query, want) COOP__STATIC_ASSERT((query) == (want), #query)

typedef COOP_SHAPE(block(5, 4, 3), grid(2, 3, 2)) fixed;
CONSTANT(COOP_BLOCK_DIM(fixed, 0), 5);
CONSTANT(COOP_BLOCK_DIM(fixed, 1), 4);
CONSTANT(COOP_BLOCK_DIM(fixed, 2), 3);
CONSTANT(COOP_GRID_DIM(fixed, 1), 3);
CONSTANT(COOP_CLUSTER_DIM(fixed, 0), 1);
CONSTANT(COOP_BLOCK_AXES(fixed), 3);
CONSTANT(COOP_GRID_AXES(fixed), 3);
CONSTANT(COOP_THREADS_PER_BLOCK(fixed), 60);
CONSTANT(COOP_WARPS_PER_BLOCK(fixed), 2);
CONSTANT(COOP_NUM_BLOCKS(fixed), 12);
CONSTANT(COOP_THREADS_IN_GRID(fixed), 720);
CONSTANT(COOP_WARPS_IN_GRID(fixed), 24);

typedef COOP_SHAPE(cluster(2, 2), grid(D, 4), block(40)) reordered;
CONSTANT(COOP_BLOCK_DIM(reordered, 1), 1);
CONSTANT(COOP_GRID_DIM(reordered, 0), D);
CONSTANT(COOP_GRID_DIM(reordered, 1), 4);
CONSTANT(COOP_GRID_DIM(reordered, 2), 1);
CONSTANT(COOP_CLUSTER_DIM(reordered, 1), 2);
CONSTANT(COOP_CLUSTER_DIM(reordered, 2), 1);
CONSTANT(COOP_BLOCK_AXES(reordered), 1);
CONSTANT(COOP_GRID_AXES(reordered), 2);
CONSTANT(COOP_WARPS_PER_BLOCK(reordered), 2);
CONSTANT(COOP_NUM_BLOCKS(reordered), D);
CONSTANT(COOP_THREADS_IN_GRID(reordered), D);
CONSTANT(COOP_WARPS_IN_GRID(reordered), D);

typedef COOP_SHAPE(whole_warps, block(16, D), max_threads(256), grid(3)) promised;
CONSTANT(COOP_BLOCK_DIM(promised, 0), 16);
CONSTANT(COOP_THREADS_PER_BLOCK(promised), D);
CONSTANT(COOP_WARPS_PER_BLOCK(promised), D);
CONSTANT(COOP_NUM_BLOCKS(promised), 3);
CONSTANT(COOP_THREADS_IN_GRID(promised), D);

/* Two dynamic axes must not multiply to 1. */
typedef COOP_SHAPE(block(D, D), grid(D, D), min_blocks(1)) two_open_axes;
CONSTANT(COOP_THREADS_PER_BLOCK(two_open_axes), D);
CONSTANT(COOP_NUM_BLOCKS(two_open_axes), D);

CONSTANT(COOP_BLOCK_DIM(coop_any_shape, 2), D);
CONSTANT(COOP_GRID_DIM(coop_any_shape, 2), D);
CONSTANT(COOP_BLOCK_AXES(coop_any_shape), 3);
CONSTANT(COOP_GRID_AXES(coop_any_shape), 3);

typedef COOP_SHAPE(block(1024), grid(1048576, 4096)) vast;
CONSTANT(COOP_NUM_BLOCKS(vast), 1LL << 32);
CONSTANT(COOP_THREADS_IN_GRID(vast), 1LL << 42);
CONSTANT(COOP_WARPS_IN_GRID(vast), 1LL << 37);
CONSTANT(COOP_SCRATCH_BYTES(fixed) > 0 && COOP_SCRATCH_BYTES(fixed) <= COOP_SCRATCH_BYTES(vast), 1);

typedef struct {
    coop_index block[3], grid[3], cluster[3];
} dimensions;

COOP_FN coop_index linear(coop_dim3 position, const coop_index *dims)
{
    return position.x + dims[0] * (position.y + dims[1] * position.z);
}

/* Each thread counts itself in `visits`, at the place that its indices give. */
COOP_FN void check_queries(coop_group self, test_report *report, dimensions want, int *visits)
{
    coop_group g = coop_this_warp(self); /* any group serves */
    for (int axis = 0; axis < 3; axis++) {
        EXPECT_EQUAL(coop_axis(coop_block_dims(g), axis), want.block[axis]);
        EXPECT_EQUAL(coop_axis(coop_grid_dims(g), axis), want.grid[axis]);
        EXPECT_EQUAL(coop_axis(coop_cluster_dims(g), axis), want.cluster[axis]);
        EXPECT(coop_axis(coop_thread_idx(g), axis) < want.block[axis]);
        EXPECT(coop_axis(coop_block_idx(g), axis) < want.grid[axis]);
        EXPECT_EQUAL(coop_axis(coop_make_dim3(7, 8, 9), axis), 7 + axis);
    }
    coop_index threads = want.block[0] * want.block[1] * want.block[2], warps = (threads + 31) / 32;
    coop_index blocks = want.grid[0] * want.grid[1] * want.grid[2];
    coop_index t = linear(coop_thread_idx(g), want.block), b = linear(coop_block_idx(g), want.grid);
    EXPECT_EQUAL(coop_thread_id(g), t);
    EXPECT_EQUAL(coop_block_id(g), b);
    EXPECT_EQUAL(coop_threads_per_block(g), threads);
    EXPECT_EQUAL(coop_warps_per_block(g), warps);
    EXPECT_EQUAL(coop_num_blocks(g), blocks);
    EXPECT_EQUAL(coop_threads_in_grid(g), blocks * threads);
    EXPECT_EQUAL(coop_warps_in_grid(g), blocks * warps);
    EXPECT_EQUAL(coop_lane_id(g), t % 32);
    EXPECT_EQUAL(coop_warp_id(g), t / 32);
    EXPECT_EQUAL(coop_thread_grid_id(g), b * threads + t);
    EXPECT_EQUAL(coop_warp_grid_id(g), b * warps + t / 32);
    coop_atomic_add(&visits[b * threads + t], 1);
}

#define QUERY_PARAMETERS (test_report *, report), (dimensions, want), (int *, visits)
#define QUERY_KERNEL(name, shape) \
    COOP_KERNEL(name, shape, QUERY_PARAMETERS) { check_queries(self, report, want, visits); }

QUERY_KERNEL(query_fixed, fixed)
QUERY_KERNEL(query_reordered, reordered)
QUERY_KERNEL(query_promised, promised)
QUERY_KERNEL(query_two_open_axes, two_open_axes)
QUERY_KERNEL(query_any, coop_any_shape)

typedef COOP_SHAPE(block(1024), grid(D, D)) wide;

COOP_KERNEL(past_32_bits, wide, (test_report *, report))
{
    if (coop_block_id(self) != coop_num_blocks(self) - 1 || coop_thread_id(self) != 1023) return;
    EXPECT_EQUAL(coop_threads_in_grid(self), 4100LL << 20);
    EXPECT_EQUAL(coop_thread_grid_id(self), (4100LL << 20) - 1);
    EXPECT_EQUAL(coop_thread_count(coop_this_grid(self)), 4100LL << 20);
    EXPECT_EQUAL(coop_thread_rank(coop_this_grid(self)), (4100LL << 20) - 1);
}

#if COOP_HOST
enum { MAX_VISITORS = 4096 };

static void check_visits(const int *device, dimensions launched)
{
    const int *visits = TEST_DOWNLOAD(int, device, MAX_VISITORS);
    coop_index threads = 1, wrong = 0;
    for (int axis = 0; axis < 3; axis++) threads *= launched.block[axis] * launched.grid[axis];
    for (int i = 0; i < MAX_VISITORS; i++) wrong += visits[i] != (i < threads);
    CHECK_EQUAL(wrong, 0);
}

#define CHECK_QUERIES(kernel, want, ...)                                                            \
    do {                                                                                            \
        int *visits = TEST_DEVICE(int, MAX_VISITORS);                                               \
        CHECK_KERNEL(coop_launch(kernel, (coop_config){__VA_ARGS__}, device_report, want, visits)); \
        check_visits(visits, want);                                                                 \
    } while (0)

int main(void)
{
    test_begin();
    const dimensions box = {{5, 4, 3}, {2, 3, 2}, {1, 1, 1}}, quads = {{40, 1, 1}, {6, 4, 1}, {2, 2, 1}};
    const dimensions rows = {{16, 6, 1}, {3, 1, 1}, {1, 1, 1}}, line = {{1024, 1, 1}, {2, 1, 1}, {1, 1, 1}};
    const dimensions single = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}};

    CHECK_QUERIES(query_fixed, box, 0);
    CHECK_QUERIES(query_fixed, box, .block = {5, 0, 3}, .grid = {2, 3, 2});
    CHECK_QUERIES(query_promised, rows, .block = {0, 6});
    CHECK_QUERIES(query_two_open_axes, rows, .block = {16, 6}, .grid = {3});
    CHECK_QUERIES(query_any, box, .block = {5, 4, 3}, .grid = {2, 3, 2});
    CHECK_QUERIES(query_any, line, .block = {1024}, .grid = {2});
    CHECK_QUERIES(query_any, single, .block = {1}, .grid = {1});
    if (has_clusters()) CHECK_QUERIES(query_reordered, quads, .grid = {6});
    if (test_on_gpu()) CHECK_KERNEL(coop_launch(past_32_bits, (coop_config){.grid = {4100, 1024}}, device_report));
    return test_end();
}
#endif
