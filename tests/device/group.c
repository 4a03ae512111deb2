/* A group's queries: counts and ranks in every unit, its place among its siblings, and its static counts. */
#define GPU_TIER 3
#define ONE_TYPE
#include "support/expect.h"
#include "support/layouts.h"

COOP_FN void perform_main(coop_group g, call c) { call_count(g, c); }

/* coop_count and coop_rank, which the layouts check against the model, are the reference here. */
COOP_KERNEL(this_groups, open_shape, (test_report *, report))
{
    for (int inner = COOP_THREAD; inner <= COOP_GRID; inner++) {
        coop_group g = coop_this_group((coop_level)inner, self);
        EXPECT(coop_is_member(g) && coop_is_contiguous(g));
        EXPECT_EQUAL(coop_static_group_count(g), 1);
        for (int outer = inner; outer <= COOP_GRID; outer++) {
            coop_group around = coop_this_group((coop_level)outer, g);
            EXPECT_EQUAL(coop_group_count_in(g, (coop_level)outer), coop_count((coop_level)inner, around));
            EXPECT_EQUAL(coop_group_rank_in(g, (coop_level)outer), coop_rank((coop_level)inner, around));
        }
    }
    coop_group part = coop_virtual_group(COOP_THREAD, coop_this_block(self), coop_group_by(1));
    EXPECT_EQUAL(coop_thread_count(self), 1);
    EXPECT_EQUAL(coop_thread_count(coop_this_thread(part)), 1);
    EXPECT_EQUAL(coop_thread_rank(coop_this_warp(part)), coop_lane_id(self));
    EXPECT_EQUAL(coop_thread_rank(coop_this_block(part)), coop_thread_id(self));
    EXPECT_EQUAL(coop_rank(COOP_BLOCK, coop_this_cluster(part)),
                 coop_rank(COOP_BLOCK, coop_this_group(COOP_CLUSTER, self)));
    EXPECT_EQUAL(coop_thread_rank(coop_this_grid(part)), coop_thread_grid_id(self));
}

#define D COOP_DYNAMIC
#define EXPECT_STATIC(g, threads, groups)                            \
    do {                                                             \
        coop_group made = g;                                         \
        EXPECT_EQUAL(coop_static_count(COOP_THREAD, made), threads); \
        EXPECT_EQUAL(coop_static_group_count(made), groups);         \
    } while (0)

typedef COOP_SHAPE(block(192), grid(3)) all_fixed;

COOP_KERNEL(static_counts_fixed, all_fixed, (test_report *, report))
{
    coop_group warp = coop_this_warp(self), block = coop_this_block(self), grid = coop_this_grid(self);
    EXPECT_STATIC(self, 1, 1);
    EXPECT_STATIC(warp, 32, 1);
    EXPECT_STATIC(block, 192, 1);
    EXPECT_STATIC(coop_this_cluster(self), 192, 1);
    EXPECT_STATIC(grid, 576, 1);
    EXPECT_EQUAL(coop_static_count(COOP_WARP, block), 6);
    EXPECT_EQUAL(coop_static_count(COOP_WARP, grid), 18);
    EXPECT_EQUAL(coop_static_count(COOP_BLOCK, grid), 3);
    EXPECT_EQUAL(coop_static_group_count_in(warp, COOP_BLOCK), 6);
    EXPECT_EQUAL(coop_static_group_count_in(self, COOP_GRID), 576);

    EXPECT_STATIC(coop_split(COOP_WARP, block, COOP_GROUP_BY(2)), 64, 3);
    EXPECT_STATIC(coop_virtual_group(COOP_THREAD, block, COOP_GROUP_BY(48), COOP_GROUP_BY(8)), 8, 24);
    EXPECT_STATIC(coop_virtual_group(COOP_WARP, block, COOP_GROUP_AS(3, 3)), 96, 2);
    EXPECT_STATIC(coop_virtual_group(COOP_WARP, block, COOP_GROUP_AS(2, 3, 1)), D, 3);
    EXPECT_STATIC(coop_split(COOP_THREAD, warp, COOP_TAKE(32), coop_identity()), 32, 1);
    EXPECT_STATIC(coop_split(COOP_BLOCK, grid, COOP_GROUP_BY(1)), 192, 3);

    /* Lower-case mappings stay dynamic even when the compiler can see their arguments. */
    EXPECT_STATIC(coop_split(COOP_WARP, block, coop_group_by(2)), D, D);
    EXPECT_STATIC(coop_split(COOP_THREAD, block, coop_group_by(64), COOP_GROUP_BY(8)), 8, D);
    EXPECT_EQUAL(coop_static_count(COOP_THREAD, coop_split(COOP_THREAD, warp, coop_take(32))), D);
    EXPECT_EQUAL(coop_static_count(COOP_THREAD, coop_split(COOP_THREAD, warp, coop_binary_partition(true))), D);
    EXPECT_EQUAL(coop_static_count(COOP_THREAD, coop_coalesced(self)), D);
}

COOP_KERNEL(static_counts_partial, partial_warp_shape, (test_report *, report))
{
    coop_group block = coop_this_block(self);
    EXPECT_STATIC(coop_this_warp(self), D, 1);
    EXPECT_STATIC(block, 180, 1);
    EXPECT_STATIC(coop_this_grid(self), D, 1);
    EXPECT_STATIC(coop_split(COOP_WARP, block, COOP_GROUP_BY(2)), D, 3);
    EXPECT_EQUAL(coop_static_count(COOP_WARP, coop_split(COOP_WARP, block, COOP_GROUP_BY(2))), 2);
    EXPECT_EQUAL(coop_static_group_count_in(block, COOP_GRID), D);
}

COOP_KERNEL(static_counts_dynamic, whole_warps_shape, (test_report *, report))
{
    coop_group warp = coop_this_warp(self), block = coop_this_block(self);
    EXPECT_STATIC(warp, 32, 1);
    EXPECT_STATIC(block, D, 1);
    EXPECT_STATIC(coop_split(COOP_WARP, block, COOP_GROUP_BY(2)), 64, D);
    EXPECT_STATIC(coop_split(COOP_THREAD, warp, COOP_GROUP_BY(4)), 4, 8);
    EXPECT_EQUAL(coop_static_group_count_in(warp, COOP_BLOCK), D);
}

COOP_KERNEL(contiguity, one_warp_shape, (test_report *, report))
{
    coop_group warp = coop_this_warp(self);
    coop_group odd_or_even = coop_split(COOP_THREAD, warp, coop_binary_partition(coop_lane_id(self) % 2));
    EXPECT(coop_is_contiguous(coop_split(COOP_THREAD, warp, coop_group_as(12, 20), coop_group_by(4))));
    EXPECT(coop_is_contiguous(coop_virtual_group(COOP_THREAD, warp, coop_take(32), coop_identity())));
    EXPECT(!coop_is_contiguous(odd_or_even));
    EXPECT(!coop_is_contiguous(coop_split(COOP_THREAD, odd_or_even, coop_group_by(4))));
    EXPECT(!coop_is_contiguous(coop_split(COOP_THREAD, warp, coop_labeled_partition(0))));
    EXPECT(!coop_is_contiguous(coop_coalesced(self)));
}

/* Which lanes coalesce may vary, but they all took this branch and agree on who they are. */
COOP_KERNEL(coalesced, partial_warp_shape, (test_report *, report))
{
    unsigned lane = (unsigned)coop_lane_id(self), own = 1U << lane;
    if (lane % 3 == 1) return;

    coop_group g = coop_coalesced(self);
    unsigned lanes = coop_reduce(g, own, COOP_OR), count = 0, rank = 0;
    for (unsigned other = 0; other < COOP_WARP_SIZE; other++) {
        if (!(lanes >> other & 1)) continue;
        EXPECT(other % 3 != 1);
        count++;
        rank += other < lane;
    }
    EXPECT(lanes & own);
    EXPECT_EQUAL(coop_thread_count(g), count);
    EXPECT_EQUAL(coop_thread_rank(g), rank);
    EXPECT_EQUAL(coop_broadcast_first(g, lanes), lanes);
    EXPECT_EQUAL(coop_thread_count(coop_split(COOP_THREAD, g, coop_group_by(1))), 1);
}

#if COOP_HOST
static void add_queries(repertoire which)
{
    (void)which;
    add_to_last_group((step){.action = SIBLINGS});
    for (coop_level unit = COOP_THREAD; unit <= COOP_GRID; unit++)
        add_to_last_group((step){.action = COUNT, .level = unit});
}

int main(void)
{
    test_begin();
    run_layouts(add_queries);

    coop_config config = {.block = {9, 5}, .grid = {4, 2}, .cluster = {1}};
    CHECK_KERNEL(coop_launch(this_groups, config, device_report));
    config.cluster[0] = config.cluster[1] = 2;
    if (has_clusters()) CHECK_KERNEL(coop_launch(this_groups, config, device_report));

    CHECK_KERNEL(coop_launch(static_counts_fixed, (coop_config){0}, device_report));
    CHECK_KERNEL(coop_launch(static_counts_partial, (coop_config){.grid = {1}}, device_report));
    CHECK_KERNEL(coop_launch(static_counts_dynamic, (coop_config){.grid = {1}, .block = {128}}, device_report));
    CHECK_KERNEL(coop_launch(contiguity, (coop_config){0}, device_report));
    CHECK_KERNEL(coop_launch(coalesced, (coop_config){.grid = {2}}, device_report));
    return test_end();
}
#endif
