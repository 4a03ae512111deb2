/*
 * Every kind of group, for a test to try its calls on. The test defines `perform`, and gives run_layouts a function
 * that adds its calls to a script.
 */
#ifndef TEST_LAYOUTS_H
#define TEST_LAYOUTS_H

#include "calls.h"

/* One kernel has a test's calls on all types. The rest have a few, but let the compiler specialize them. */
enum { FEW_TYPES, ALL_TYPES };

typedef COOP_SHAPE(block(ANY_AXES), grid(ANY_AXES), max_threads(512), whole_warps) whole_warps_shape;
typedef COOP_SHAPE(block(32), grid(2)) one_warp_shape;
typedef COOP_SHAPE(block(36, 5), grid(COOP_DYNAMIC)) partial_warp_shape;
typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) eight_warps_shape;
typedef COOP_SHAPE(block(32, 32), grid(1)) largest_shape;
typedef COOP_SHAPE(block(64), grid(COOP_DYNAMIC), cluster(4)) cluster_shape;
typedef COOP_SHAPE(block(96), grid(COOP_DYNAMIC)) grid_shape;

COOP_COOPERATIVE_KERNEL(open_kernel, open_shape, (program, p)) { follow(self, p, ALL_TYPES); }
COOP_KERNEL(whole_warps_kernel, whole_warps_shape, (program, p)) { follow(self, p, FEW_TYPES); }
COOP_KERNEL(one_warp_kernel, one_warp_shape, (program, p)) { follow_on(coop_this_block(self), p, FEW_TYPES); }

/* The kernels below hold several groups each. A program's first two steps say which one it is about. */
#define ON_THIS(unit) \
    if (p.steps[1].action > VIRTUAL && p.steps[0].level == (unit)) follow_on(coop_this_group(unit, self), p, FEW_TYPES)
#define ON_RUNS(how, constructor, unit, length)                                                       \
    if (p.steps[1].action == (how) && p.steps[1].level == (unit) && p.steps[1].maps[0].n == (length)) \
    follow_on(constructor(unit, coop_this_block(self), COOP_GROUP_BY(length)), p, FEW_TYPES)

/* A test of calls that need a group within a warp defines WITHIN_A_WARP, and compiles no others. */
#ifdef WITHIN_A_WARP
#define IF_WIDE(statement) ((void)p)
#else
#define IF_WIDE(statement) statement
#endif

COOP_KERNEL(partial_warp_kernel, partial_warp_shape, (program, p))
{
    ON_THIS(COOP_WARP);
    IF_WIDE(ON_THIS(COOP_BLOCK));
}

COOP_KERNEL(eight_warps_kernel, eight_warps_shape, (program, p))
{
    ON_THIS(COOP_WARP);
    ON_RUNS(SPLIT, coop_split, COOP_THREAD, 8);
    ON_RUNS(VIRTUAL, coop_virtual_group, COOP_THREAD, 4);
    IF_WIDE(ON_RUNS(SPLIT, coop_split, COOP_WARP, 2));
    IF_WIDE(ON_RUNS(SPLIT, coop_split, COOP_THREAD, 128));
    IF_WIDE(ON_RUNS(VIRTUAL, coop_virtual_group, COOP_WARP, 4));
    IF_WIDE(ON_THIS(COOP_BLOCK));
}

COOP_KERNEL(largest_kernel, largest_shape, (program, p))
{
    IF_WIDE(ON_RUNS(SPLIT, coop_split, COOP_WARP, 8));
    IF_WIDE(ON_RUNS(SPLIT, coop_split, COOP_WARP, 16));
    IF_WIDE(ON_THIS(COOP_BLOCK));
}

COOP_KERNEL(cluster_kernel, cluster_shape, (program, p)) { IF_WIDE(ON_THIS(COOP_CLUSTER)); }
COOP_COOPERATIVE_KERNEL(grid_kernel, grid_shape, (program, p)) { IF_WIDE(ON_THIS(COOP_GRID)); }

#if COOP_HOST
DEFINE_LAUNCHER(launch_open, open_kernel)
DEFINE_LAUNCHER(launch_whole_warps, whole_warps_kernel)
DEFINE_LAUNCHER(launch_one_warp, one_warp_kernel)
DEFINE_LAUNCHER(launch_partial_warp, partial_warp_kernel)
DEFINE_LAUNCHER(launch_eight_warps, eight_warps_kernel)
DEFINE_LAUNCHER(launch_largest, largest_kernel)
DEFINE_LAUNCHER(launch_cluster, cluster_kernel)
DEFINE_LAUNCHER(launch_grid, grid_kernel)

/* A launch, and a this-group that up to two constructors cut further. Axes left 0 are 1. */
typedef struct {
    program_launcher launch;
    int block[3], grid[3], cluster[3];
    coop_level level;
    step cuts[2];
} layout;

/* clang-format off */
#define CUT(how, unit, ...) {.action = (how), .level = (unit), .maps = {__VA_ARGS__}}
#define BY(length) {.kind = MAP_BY, .n = (length)}
#define BY_STATIC(length) {.kind = MAP_BY, .n = (length), .is_static = true}
#define BY_LEAVING(length) {.kind = MAP_BY, .n = (length), .non_exhaustive = true}
#define AS(a, b, c) {.kind = MAP_AS, .n = 3, .sizes = {a, b, c}}
#define TAKE(count) {.kind = MAP_TAKE, .n = (count)}
#define BINARY {.kind = MAP_BINARY, .n = 2}
#define LABELED(labels) {.kind = MAP_LABELED, .n = (labels)}
#define WHOLE {{.action = THIS}}

static const layout layouts[] = {
    /* Constant shapes. */
    {launch_one_warp, {32}, {2}, {1}, COOP_BLOCK, WHOLE},
    {launch_partial_warp, {36, 5}, {2}, {1}, COOP_WARP, WHOLE},
    {launch_partial_warp, {36, 5}, {2}, {1}, COOP_BLOCK, WHOLE},
    {launch_eight_warps, {256}, {2}, {1}, COOP_WARP, WHOLE},
    {launch_eight_warps, {256}, {2}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_THREAD, BY_STATIC(8))}},
    {launch_eight_warps, {256}, {2}, {1}, COOP_BLOCK, {CUT(VIRTUAL, COOP_THREAD, BY_STATIC(4))}},
    {launch_eight_warps, {256}, {2}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_WARP, BY_STATIC(2))}},
    {launch_eight_warps, {256}, {2}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_THREAD, BY_STATIC(128))}},
    {launch_eight_warps, {256}, {2}, {1}, COOP_BLOCK, {CUT(VIRTUAL, COOP_WARP, BY_STATIC(4))}},
    {launch_eight_warps, {256}, {2}, {1}, COOP_BLOCK, WHOLE},
    {launch_largest, {32, 32}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_WARP, BY_STATIC(8))}},
    {launch_largest, {32, 32}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_WARP, BY_STATIC(16))}},
    {launch_largest, {32, 32}, {1}, {1}, COOP_BLOCK, WHOLE},
    {launch_cluster, {64}, {8}, {4}, COOP_CLUSTER, WHOLE},
    {launch_grid, {96}, {1}, {1}, COOP_GRID, WHOLE},
    {launch_grid, {96}, {5}, {1}, COOP_GRID, WHOLE},

    /* Dynamic blocks of whole warps. */
    {launch_whole_warps, {64}, {2}, {1}, COOP_WARP, WHOLE},
    {launch_whole_warps, {32}, {2}, {1}, COOP_BLOCK, WHOLE},
    {launch_whole_warps, {8, 4, 7}, {2}, {1}, COOP_BLOCK, WHOLE},
    {launch_whole_warps, {512}, {1}, {1}, COOP_BLOCK, WHOLE},
    {launch_whole_warps, {96}, {1}, {1}, COOP_WARP, {CUT(VIRTUAL, COOP_THREAD, BY_STATIC(16))}},
    {launch_whole_warps, {384}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_WARP, BY_STATIC(4))}},
    {launch_whole_warps, {288}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_WARP, BY(3))}},
    {launch_whole_warps, {64}, {3}, {1}, COOP_GRID, {CUT(SPLIT, COOP_BLOCK, BY(1))}},

    /* Within a warp. */
    {launch_open, {5}, {2}, {1}, COOP_THREAD, WHOLE},
    {launch_open, {45}, {2}, {1}, COOP_WARP, WHOLE},
    {launch_open, {64}, {1}, {1}, COOP_WARP, {CUT(SPLIT, COOP_THREAD, BY_STATIC(2))}},
    {launch_open, {40}, {1}, {1}, COOP_BLOCK, {CUT(VIRTUAL, COOP_THREAD, BY_STATIC(8))}},
    {launch_open, {64}, {1}, {1}, COOP_WARP, {CUT(SPLIT, COOP_THREAD, BY_LEAVING(5))}},
    {launch_open, {64}, {1}, {1}, COOP_WARP, {CUT(VIRTUAL, COOP_THREAD, AS(3, 20, 9))}},
    {launch_open, {75}, {1}, {1}, COOP_WARP, {CUT(SPLIT, COOP_THREAD, BINARY)}},
    {launch_open, {75}, {1}, {1}, COOP_WARP, {CUT(VIRTUAL, COOP_THREAD, LABELED(4))}},
    {launch_open, {96}, {1}, {1}, COOP_WARP, {CUT(SPLIT, COOP_THREAD, BINARY, BY_LEAVING(4))}},

    /* Within a block. */
    {launch_open, {1}, {2}, {1}, COOP_BLOCK, WHOLE},
    {launch_open, {33}, {2}, {1}, COOP_BLOCK, WHOLE},
    {launch_open, {5, 6, 7}, {1, 2}, {1}, COOP_BLOCK, WHOLE},
    {launch_open, {128}, {1}, {1}, COOP_BLOCK, WHOLE},
    {launch_open, {49}, {2}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_THREAD, BY(7))}},
    {launch_open, {49}, {2}, {1}, COOP_BLOCK, {CUT(VIRTUAL, COOP_THREAD, BY(7))}},
    {launch_open, {250}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_THREAD, BY_LEAVING(70))}},
    {launch_open, {180}, {1}, {1}, COOP_BLOCK, {CUT(VIRTUAL, COOP_WARP, AS(2, 3, 1))}},
    {launch_open, {230}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_WARP, BY_STATIC(4))}},
    {launch_open, {200}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_WARP, TAKE(5)), CUT(VIRTUAL, COOP_THREAD, BY(40))}},
    {launch_open, {192}, {1}, {1}, COOP_BLOCK, {CUT(VIRTUAL, COOP_WARP, BY(3)),
                                                CUT(SPLIT, COOP_THREAD, AS(1, 50, 45))}},

    /* Whole blocks. */
    {launch_open, {40}, {2}, {1}, COOP_CLUSTER, WHOLE},
    {launch_open, {40}, {4, 2}, {2, 2}, COOP_CLUSTER, WHOLE},
    {launch_open, {3}, {2, 2, 2}, {2, 2, 2}, COOP_CLUSTER, WHOLE},
    {launch_open, {40}, {6}, {6}, COOP_CLUSTER, {CUT(SPLIT, COOP_BLOCK, AS(2, 3, 1))}},
    {launch_open, {40}, {4}, {4}, COOP_CLUSTER, {CUT(VIRTUAL, COOP_BLOCK, BY(2))}},
    {launch_open, {35}, {3, 2}, {1}, COOP_GRID, WHOLE},
    {launch_open, {35}, {4, 2}, {2, 2}, COOP_GRID, WHOLE},
    {launch_open, {35}, {7}, {1}, COOP_GRID, {CUT(SPLIT, COOP_BLOCK, BY_LEAVING(3))}},
    {launch_open, {35}, {6}, {1}, COOP_GRID, {CUT(VIRTUAL, COOP_THREAD, AS(70, 35, 105))}},
    {launch_open, {20}, {4, 2}, {1, 2}, COOP_GRID, {CUT(SPLIT, COOP_CLUSTER, BY(2))}},
};
/* clang-format on */

/* Adds a test's calls on the script's last group, for a kernel with that repertoire. */
typedef void (*call_adder)(repertoire which);

/* Hashes of the bits of all rough results, in the launches that are the same on every device that can run them. */
typedef struct {
    uint64_t without_clusters, with_clusters;
} digests;

TEST_FN bool add_to_last_group(step s)
{
    s.group = script.groups - 1;
    s.delay = test_on_gpu() && script.steps % 3 == 0 ? 200 : 0;
    return script_add(s);
}

/* `op` on random values, and on `extremes` of the type's extreme values in turn. */
TEST_FN void add_flavors(step_action action, value_type type, coop_op op, int extremes)
{
    add_to_last_group((step){.action = action, .type = type, .op = op});
    int first = test_between(&script.random, 0, EXTREMES - 1);
    for (int i = 0; i < extremes; i++)
        add_to_last_group(
            (step){.action = action, .type = type, .op = op, .flavor = EXTREME, .n = (first + i) % EXTREMES});
}

TEST_FN launch_shape shape_of(const layout *l)
{
    launch_shape shape = {.cooperative = l->launch == launch_open || l->launch == launch_grid};
    for (int axis = 0; axis < 3; axis++) {
        shape.block[axis] = l->block[axis] ? l->block[axis] : 1;
        shape.grid[axis] = l->grid[axis] ? l->grid[axis] : 1;
        shape.cluster[axis] = l->cluster[axis] ? l->cluster[axis] : 1;
    }
    return shape;
}

TEST_FN void run_layout(const layout *l, uint64_t seed, call_adder add_calls, repertoire which)
{
    script_begin(shape_of(l), seed);
    script_add((step){.action = THIS, .level = l->level});
    for (int i = 0; i < 2 && l->cuts[i].action != THIS; i++) test_require(CHECK(add_to_last_group(l->cuts[i])));
    add_calls(which);
    if (script.steps > script.groups) script_run(l->launch);
}

/* Blocks of 1 to 32 warps, and grids of more blocks than a block has threads. The CPU takes a sample of them. */
TEST_FN void run_sizes(call_adder add_calls)
{
    for (int warps = 1; warps <= 32; warps += test_on_gpu() ? 1 : 10) {
        test_context("a block of %d warps", warps);
        layout block = {launch_open, {warps * COOP_WARP_SIZE - warps % 2 * 13}, {1}, {1}, COOP_BLOCK, WHOLE};
        run_layout(&block, (uint64_t)warps, add_calls, FEW_TYPES);
    }
    for (int threads = 3; threads <= 40; threads += 37) {
        coop_index fit = 0;
        REQUIRE_OK(coop_resident_blocks(open_kernel, &fit, (coop_config){.block = {threads}, .cluster = {1}}));
        test_context("a wide grid");
        layout grid = {launch_open, {threads}, {fit < 150 ? (int)fit : 150}, {1}, COOP_GRID, WHOLE};
        run_layout(&grid, (uint64_t)threads, add_calls, FEW_TYPES);
    }
}

TEST_FN digests run_layouts(call_adder add_calls)
{
    digests result = {0, 0};
    for (int i = 0; i < COUNT_OF(layouts); i++) {
        bool clustered = volume(shape_of(&layouts[i]).cluster) > 1;
        if (clustered && !has_clusters()) continue;

        uint64_t *digest = clustered ? &result.with_clusters : &result.without_clusters;
        test_context("layout %d", i);
        script.digest = *digest;
        run_layout(&layouts[i], (uint64_t)i, add_calls, layouts[i].launch == launch_open ? ALL_TYPES : FEW_TYPES);
        *digest = script.digest;
    }
    run_sizes(add_calls);
    test_context("%s", "");
    return result;
}

/* Float sums have the same bits on every back end and compiler. A new order of additions needs new digests. */
TEST_FN void check_digests(digests got, digests recorded)
{
    CHECK_EQUAL(got.without_clusters, recorded.without_clusters);
    if (has_clusters()) CHECK_EQUAL(got.with_clusters, recorded.with_clusters);
}
#endif

#endif
