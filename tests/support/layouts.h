/*
 * Every kind of group, for a test to try its calls on. The test defines the two functions declared below, and gives
 * run_layouts a function that adds its calls to a script. Before it includes this file, it may define:
 *
 *     GPU_TIER        2 or 3, to have more kinds of group in its GPU code
 *     ONE_TYPE        if it has no perform_other
 */
#ifndef TEST_LAYOUTS_H
#define TEST_LAYOUTS_H

#include "calls.h"

/* A member of `g` makes the call, if it is on the test's main type; or if it is on another. */
COOP_FN void perform_main(coop_group g, call c);
#ifdef ONE_TYPE
#define perform_other(g, c) ((void)0)
#else
COOP_FN void perform_other(coop_group g, call c);
#endif

typedef enum { MAIN_TYPE, ALL_TYPES } repertoire;

/* Tier 1 is a warp and a block, tier 2 has a group for each protocol, and tier 3 has the rest. */
#ifndef GPU_TIER
#define GPU_TIER 1
#endif
#define HAS_TIER(tier) (COMPILES_EVERYTHING || GPU_TIER >= (tier))

#define PERFORM_ALL(g, c) (perform_main(g, c), perform_other(g, c))
#if COMPILES_EVERYTHING
#define PERFORM(g, c) PERFORM_ALL(g, c)
#else
#define PERFORM(g, c) perform_main(g, c)
#endif

typedef COOP_SHAPE(block(ANY_AXES), grid(ANY_AXES), max_threads(512), whole_warps) whole_warps_shape;
typedef COOP_SHAPE(block(32), grid(2)) one_warp_shape;
typedef COOP_SHAPE(block(36, 5), grid(COOP_DYNAMIC)) partial_warp_shape;
typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) eight_warps_shape;
typedef COOP_SHAPE(block(32, 32), grid(1)) largest_shape;
typedef COOP_SHAPE(block(64), grid(COOP_DYNAMIC), cluster(4)) cluster_shape;
typedef COOP_SHAPE(block(96), grid(COOP_DYNAMIC)) grid_shape;

/* A kernel that makes the program's last group itself, so that the compiler can specialize the calls for it. */
#define SPECIALIZED(KERNEL, name, shape, group, perform)      \
    KERNEL(name##_kernel, shape, (program, p))                \
    {                                                         \
        coop_group g = group;                                 \
        for (int index = 0; index < p.count; index++) {       \
            call c = begin_step(self, p, index);              \
            if (c.s->action == SIBLINGS) call_siblings(g, c); \
            if (c.s->action > SIBLINGS) perform(g, c);        \
        }                                                     \
    }                                                         \
    DEFINE_LAUNCHER(name, name##_kernel)
#define ON(name, shape, group) SPECIALIZED(COOP_KERNEL, name, shape, group, PERFORM)
#define RUNS(constructor, unit, length) constructor(unit, coop_this_block(self), COOP_GROUP_BY(length))

/* One kernel, HAS_ALL_TYPES, has every type in GPU code too. */
SPECIALIZED(COOP_KERNEL, on_partial_block, partial_warp_shape, coop_this_block(self), PERFORM_ALL)
ON(on_partial_warp, partial_warp_shape, coop_this_warp(self))
#define HAS_ALL_TYPES on_partial_block

#if HAS_TIER(2)
ON(on_virtual_tile, eight_warps_shape, RUNS(coop_virtual_group, COOP_THREAD, 4))
ON(on_2_warps, eight_warps_shape, RUNS(coop_split, COOP_WARP, 2))
ON(on_block, eight_warps_shape, coop_this_block(self))
ON(on_cluster, cluster_shape, coop_this_cluster(self))
SPECIALIZED(COOP_COOPERATIVE_KERNEL, on_grid, grid_shape, coop_this_grid(self), PERFORM)
#endif

#if HAS_TIER(3)
ON(on_one_warp_block, one_warp_shape, coop_this_block(self))
ON(on_tile, eight_warps_shape, RUNS(coop_split, COOP_THREAD, 8))
ON(on_128_threads, eight_warps_shape, RUNS(coop_split, COOP_THREAD, 128))
ON(on_4_virtual_warps, eight_warps_shape, RUNS(coop_virtual_group, COOP_WARP, 4))
ON(on_8_warps, largest_shape, RUNS(coop_split, COOP_WARP, 8))
ON(on_16_warps, largest_shape, RUNS(coop_split, COOP_WARP, 16))
ON(on_largest_block, largest_shape, coop_this_block(self))
ON(on_whole_warps, whole_warps_shape, coop_this_block(self))

/* Any group in any launch, with nothing known at compile time. */
COOP__OUTLINE void perform_on_any(coop_group g, call c) { PERFORM(g, c); }
COOP_COOPERATIVE_KERNEL(on_any_kernel, open_shape, (program, p)) { follow(self, p, perform_on_any); }
DEFINE_LAUNCHER(on_any, on_any_kernel)
#endif

#if COOP_HOST
/* A launch, and a this-group that up to two constructors cut further. Axes left 0 are 1. */
typedef struct {
    int tier;
    program_launcher launch;
    int block[3], grid[3], cluster[3];
    coop_level level;
    step cuts[2];
} layout;

/* clang-format off */
#define CUT(how, unit, map) {.action = (how), .level = (unit), .maps = {map}}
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
    {1, on_partial_warp, {36, 5}, {2}, {1}, COOP_WARP, WHOLE},
    {1, on_partial_block, {36, 5}, {2}, {1}, COOP_BLOCK, WHOLE},
    {2, on_virtual_tile, {256}, {2}, {1}, COOP_BLOCK, {CUT(VIRTUAL, COOP_THREAD, BY_STATIC(4))}},
    {2, on_2_warps, {256}, {2}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_WARP, BY_STATIC(2))}},
    {2, on_block, {256}, {2}, {1}, COOP_BLOCK, WHOLE},
    {2, on_cluster, {64}, {8}, {4}, COOP_CLUSTER, WHOLE},
    {2, on_grid, {96}, {1}, {1}, COOP_GRID, WHOLE},
    {2, on_grid, {96}, {5}, {1}, COOP_GRID, WHOLE},
    {3, on_one_warp_block, {32}, {2}, {1}, COOP_BLOCK, WHOLE},
    {3, on_tile, {256}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_THREAD, BY_STATIC(8))}},
    {3, on_128_threads, {256}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_THREAD, BY_STATIC(128))}},
    {3, on_4_virtual_warps, {256}, {1}, {1}, COOP_BLOCK, {CUT(VIRTUAL, COOP_WARP, BY_STATIC(4))}},
    {3, on_8_warps, {32, 32}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_WARP, BY_STATIC(8))}},
    {3, on_16_warps, {32, 32}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_WARP, BY_STATIC(16))}},
    {3, on_largest_block, {32, 32}, {1}, {1}, COOP_BLOCK, WHOLE},

    /* Dynamic blocks of whole warps, promised or not. */
    {3, on_whole_warps, {32}, {2}, {1}, COOP_BLOCK, WHOLE},
    {3, on_whole_warps, {8, 4, 7}, {1}, {1}, COOP_BLOCK, WHOLE},
    {3, on_whole_warps, {512}, {1}, {1}, COOP_BLOCK, WHOLE},
    {3, on_any, {64}, {1}, {1}, COOP_WARP, WHOLE},
    {3, on_any, {96}, {1}, {1}, COOP_WARP, {CUT(VIRTUAL, COOP_THREAD, BY_STATIC(16))}},
    {3, on_any, {384}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_WARP, BY_STATIC(4))}},
    {3, on_any, {192}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_WARP, BY(3))}},
    {3, on_any, {64}, {3}, {1}, COOP_GRID, {CUT(SPLIT, COOP_BLOCK, BY(1))}},

    /* Within a warp. */
    {3, on_any, {5}, {2}, {1}, COOP_THREAD, WHOLE},
    {3, on_any, {45}, {2}, {1}, COOP_WARP, WHOLE},
    {3, on_any, {64}, {1}, {1}, COOP_WARP, {CUT(SPLIT, COOP_THREAD, BY_STATIC(2))}},
    {3, on_any, {40}, {1}, {1}, COOP_BLOCK, {CUT(VIRTUAL, COOP_THREAD, BY_STATIC(8))}},
    {3, on_any, {64}, {1}, {1}, COOP_WARP, {CUT(SPLIT, COOP_THREAD, BY_LEAVING(5))}},
    {3, on_any, {64}, {1}, {1}, COOP_WARP, {CUT(VIRTUAL, COOP_THREAD, AS(3, 20, 9))}},
    {3, on_any, {75}, {1}, {1}, COOP_WARP, {CUT(SPLIT, COOP_THREAD, BINARY)}},
    {3, on_any, {75}, {1}, {1}, COOP_WARP, {CUT(VIRTUAL, COOP_THREAD, LABELED(4))}},
    {3, on_any, {96}, {1}, {1}, COOP_WARP, {CUT(SPLIT, COOP_THREAD, BINARY), CUT(SPLIT, COOP_THREAD, BY_LEAVING(4))}},

    /* Within a block. */
    {3, on_any, {1}, {2}, {1}, COOP_BLOCK, WHOLE},
    {3, on_any, {33}, {2}, {1}, COOP_BLOCK, WHOLE},
    {3, on_any, {5, 6, 7}, {1, 2}, {1}, COOP_BLOCK, WHOLE},
    {3, on_any, {128}, {1}, {1}, COOP_BLOCK, WHOLE},
    {3, on_any, {49}, {2}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_THREAD, BY(7))}},
    {3, on_any, {49}, {2}, {1}, COOP_BLOCK, {CUT(VIRTUAL, COOP_THREAD, BY(7))}},
    {3, on_any, {250}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_THREAD, BY_LEAVING(70))}},
    {3, on_any, {180}, {1}, {1}, COOP_BLOCK, {CUT(VIRTUAL, COOP_WARP, AS(2, 3, 1))}},
    {3, on_any, {230}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_WARP, BY_STATIC(4))}},
    {3, on_any, {200}, {1}, {1}, COOP_BLOCK, {CUT(SPLIT, COOP_WARP, TAKE(5)), CUT(VIRTUAL, COOP_THREAD, BY(40))}},
    {3, on_any, {192}, {1}, {1}, COOP_BLOCK, {CUT(VIRTUAL, COOP_WARP, BY(3)),
                                              CUT(SPLIT, COOP_THREAD, AS(1, 50, 45))}},

    /* Whole blocks. */
    {3, on_any, {40}, {2}, {1}, COOP_CLUSTER, WHOLE},
    {3, on_any, {40}, {4, 2}, {2, 2}, COOP_CLUSTER, WHOLE},
    {3, on_any, {3}, {2, 2, 2}, {2, 2, 2}, COOP_CLUSTER, WHOLE},
    {3, on_any, {40}, {6}, {6}, COOP_CLUSTER, {CUT(SPLIT, COOP_BLOCK, AS(2, 3, 1))}},
    {3, on_any, {40}, {4}, {4}, COOP_CLUSTER, {CUT(VIRTUAL, COOP_BLOCK, BY(2))}},
    {3, on_any, {35}, {3, 2}, {1}, COOP_GRID, WHOLE},
    {3, on_any, {35}, {4, 2}, {2, 2}, COOP_GRID, WHOLE},
    {3, on_any, {35}, {7}, {1}, COOP_GRID, {CUT(SPLIT, COOP_BLOCK, BY_LEAVING(3))}},
    {3, on_any, {35}, {6}, {1}, COOP_GRID, {CUT(VIRTUAL, COOP_THREAD, AS(70, 35, 105))}},
    {3, on_any, {20}, {4, 2}, {1, 2}, COOP_GRID, {CUT(SPLIT, COOP_CLUSTER, BY(2))}},
};
/* clang-format on */

/* Adds a test's calls on the script's last group, for a kernel with that repertoire. */
typedef void (*call_adder)(repertoire which);

/* Hashes of the bits of the rough results in the launches that every back end makes. */
typedef struct {
    uint64_t without_clusters, with_clusters;
} digests;

/* The model leaves out a step that a layout does not allow. Each action must still be run on some layout. */
static bool action_offered[ACTION_COUNT], action_added[ACTION_COUNT];

TEST_FN bool add_to_last_group(step s)
{
    s.group = script.groups - 1;
    s.delay = test_on_gpu() && script.steps % 3 == 0 ? 200 : 0;
    bool added = script_add(s);
    action_offered[s.action] = true;
    action_added[s.action] |= added;
    return added;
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
    launch_shape shape = {.cooperative = l->launch == on_any || l->launch == on_grid};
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
        layout block = {3, on_any, {warps * COOP_WARP_SIZE - warps % 2 * 13}, {1}, {1}, COOP_BLOCK, WHOLE};
        run_layout(&block, (uint64_t)warps, add_calls, MAIN_TYPE);
    }
    static const int narrow_blocks[] = {3, 40};
    for (int i = 0; i < COUNT_OF(narrow_blocks); i++) {
        int threads = narrow_blocks[i];
        coop_index fit = 0;
        REQUIRE_OK(coop_resident_blocks(on_any_kernel, &fit, (coop_config){.block = {threads}, .cluster = {1}}));
        test_context("a wide grid of blocks of %d", threads);
        layout grid = {3, on_any, {threads}, {fit < 150 ? (int)fit : 150}, {1}, COOP_GRID, WHOLE};
        run_layout(&grid, (uint64_t)threads, add_calls, MAIN_TYPE);
    }
}

/* First what GPU code always holds, which gives the digests; then, where it can, all types on all groups. */
TEST_FN digests run_layouts(call_adder add_calls)
{
    digests result = {0, 0};
    for (int i = 0; i < COUNT_OF(layouts); i++) {
        const layout *l = &layouts[i];
        bool clustered = volume(shape_of(l).cluster) > 1;
        if (clustered && !has_clusters()) continue;

        test_context("layout %d", i);
        if (l->tier <= GPU_TIER) {
            uint64_t *digest = clustered ? &result.with_clusters : &result.without_clusters;
            script.digest = *digest;
            run_layout(l, (uint64_t)i, add_calls, l->launch == HAS_ALL_TYPES ? ALL_TYPES : MAIN_TYPE);
            *digest = script.digest;
        }
        if (RUNS_EVERYTHING) run_layout(l, ~(uint64_t)i, add_calls, ALL_TYPES);
    }
    if (RUNS_EVERYTHING || GPU_TIER == 3) run_sizes(add_calls);
    test_context("%s", "");
    for (int action = 0; action < ACTION_COUNT; action++)
        if (action_offered[action]) CHECK_THAT(action_added[action], "no layout ran %s", action_names[action]);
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
