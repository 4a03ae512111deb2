/* Synchronization: each form orders memory on every kind of group, also from different statements and transitively. */
#define GPU_TIER 2
#define ONE_TYPE
#include "support/expect.h"
#include "support/layouts.h"

COOP_FN void perform_main(coop_group g, call c) { call_sync(g, c); }

/* Threads of one warp take different branches. Each reads what the next in `g` wrote, through one of two arrays. */
COOP_FN void meet_from_branches(coop_group self, test_report *report, coop_group g, int *mail)
{
    coop_index own = coop_thread_grid_id(self), rank = coop_thread_rank(g), threads = coop_threads_in_grid(self);
    coop_index next = own - rank + (rank + 1) % coop_thread_count(g);
    for (int round = 0; round < 4; round++) {
        int *slots = mail + round % 2 * threads;
        if ((own + round) % 3 == 0) {
            slots[own] = round;
            coop_sync(g);
            EXPECT_EQUAL(slots[next], (next + round) % 3 == 0 ? round : -round);
        } else {
            linger((unsigned)own % 50);
            slots[own] = -round;
            coop_sync(g);
            EXPECT_EQUAL(-slots[next], (next + round) % 3 == 0 ? -round : round);
        }
    }
}

enum { KINDS = 7 };

COOP_COOPERATIVE_KERNEL(different_statements, eight_warps_shape, (test_report *, report), (int *, mail))
{
    coop_group block = coop_this_block(self);
    coop_index room = 2 * coop_threads_in_grid(self);
    meet_from_branches(self, report, coop_this_warp(self), mail);
    meet_from_branches(self, report, block, mail + room);
    meet_from_branches(self, report, coop_split(COOP_THREAD, block, COOP_GROUP_BY(8)), mail + 2 * room);
    meet_from_branches(self, report, coop_split(COOP_WARP, block, COOP_GROUP_BY(2)), mail + 3 * room);
    meet_from_branches(self, report, coop_split(COOP_THREAD, block, coop_group_as(50, 6, 200)), mail + 4 * room);
    meet_from_branches(self, report, coop_virtual_group(COOP_WARP, block, COOP_GROUP_AS(5, 3)), mail + 5 * room);
    meet_from_branches(self, report, coop_this_grid(self), mail + 6 * room);
}

COOP_KERNEL(different_statements_in_a_cluster, cluster_shape, (test_report *, report), (int *, mail))
{
    coop_group cluster = coop_this_cluster(self);
    meet_from_branches(self, report, cluster, mail);
    meet_from_branches(self, report, coop_split(COOP_BLOCK, cluster, coop_group_as(3, 1)),
                       mail + 2 * coop_threads_in_grid(self));
}

/* A value travels up the grid, through groups that each overlap the next. Its first and last holders never meet. */
COOP_COOPERATIVE_KERNEL(relay, grid_shape, (test_report *, report), (int *, baton))
{
    coop_group block = coop_this_block(self), grid = coop_this_grid(self);
    coop_group front = coop_split(COOP_THREAD, block, coop_group_as(40, 56));
    coop_group back = coop_split(COOP_THREAD, block, coop_group_as(39, 57));
    coop_group low = coop_split(COOP_BLOCK, grid, coop_group_as(2, 1));
    coop_group high = coop_split(COOP_BLOCK, grid, coop_group_as(1, 2));

    if (coop_thread_grid_id(self) == 0) {
        linger(1000);
        *baton = 42;
    }
    coop_sync(front);
    coop_sync(back);
    if (coop_thread_grid_id(self) == 95) EXPECT_EQUAL(*baton, 42);
    coop_sync(low);
    coop_sync(high);
    if (coop_block_id(self) == 2) EXPECT_EQUAL(*baton, 42);
}

/* Group i meets 3 i times and then returns, so the later ones outlive their siblings. */
COOP_FN void outlive_siblings(coop_group self, test_report *report, coop_group g, int *counters)
{
    int *counter = counters + coop_block_id(self) * 8 + coop_group_rank(g), rounds = 3 * (int)coop_group_rank(g);
    for (int round = 0; round < rounds; round++) {
        if (coop_thread_rank(g) == round * 17 % coop_thread_count(g)) ++*counter;
        coop_wait(g, coop_arrive(g));
        EXPECT_EQUAL(*counter, round + 1);
        coop_sync_aligned(g);
    }
}

COOP_KERNEL(siblings_return, eight_warps_shape, (test_report *, report), (int *, counters))
{
    coop_group block = coop_this_block(self);
    if (coop_block_id(self) == 0)
        outlive_siblings(self, report, coop_split(COOP_WARP, block, COOP_GROUP_BY(2)), counters);
    else
        outlive_siblings(self, report, coop_split(COOP_THREAD, block, coop_group_as(33, 60, 7, 100, 56)), counters);
}

/* Without a cooperative launch, parts of the grid that lie within a block or a cluster still meet. */
COOP_KERNEL(parts_of_a_plain_grid, open_shape, (test_report *, report), (int *, mail))
{
    coop_group grid = coop_this_grid(self);
    meet_from_branches(self, report, coop_split(COOP_THREAD, grid, coop_group_by(40)), mail);
    meet_from_branches(self, report, coop_split(COOP_BLOCK, grid, coop_group_by(coop_cluster_dims(self).x)),
                       mail + 2 * coop_threads_in_grid(self));
}

COOP_FN void count_members(coop_group self, test_report *report, coop_group g)
{
    if (!coop_is_member(g)) return;
    linger((unsigned)coop_group_rank(g) * 40);
    coop_sync(g);
    EXPECT_EQUAL(coop_reduce(g, 1, COOP_SUM), coop_thread_count(g));
}

/* The first cut of each sort claims barriers. Later ones overlap it while it is in use, and one of them repeats it. */
COOP_KERNEL(rival_cuts, eight_warps_shape, (test_report *, report), (int, first))
{
    coop_group block = coop_this_block(self);
    coop_group warps = coop_split(COOP_WARP, block, coop_group_as(first, 8 - first));
    coop_group threads = coop_split(COOP_THREAD, block, coop_group_as(first * 21, 256 - first * 21));
    for (int i = 0; i < 8; i++) {
        int size = 1 + (first + i + 6) % 7;
        count_members(self, report, coop_split(COOP_WARP, block, coop_group_as(size, 8 - size)));
        count_members(self, report, warps);
        count_members(self, report, coop_split(COOP_THREAD, block, coop_group_as(size * 21, 256 - size * 21)));
        count_members(self, report, threads);
        count_members(self, report, coop_split(COOP_WARP, block, COOP_GROUP_BY(4)));
    }
}

/* The same groups, from a constant mapping and from a run-time one. */
COOP_KERNEL(one_cut_twice, eight_warps_shape, (test_report *, report))
{
    coop_group fixed = coop_split(COOP_WARP, coop_this_block(self), COOP_GROUP_AS(1, 2, 5));
    coop_group late = coop_split(COOP_WARP, coop_this_block(self), coop_group_as(1, 2, 5));
    for (int i = 0; i < 8; i++) count_members(self, report, i % 2 ? fixed : late);
}

COOP_KERNEL(split_after_an_arrival, eight_warps_shape, (test_report *, report))
{
    coop_group run =
        coop_split(COOP_WARP, coop_split(COOP_WARP, coop_this_block(self), COOP_GROUP_BY(4)), COOP_TAKE(3));
    if (!coop_is_member(run)) return;
    coop_token token = coop_arrive(run);
    coop_group half = coop_split(COOP_THREAD, run, COOP_GROUP_BY(48));
    coop_wait(run, token);
    count_members(self, report, half);
}

/* Only some lanes of a warp make these splits, or have a parent that leaves the warp. All then meet in the block. */
COOP_KERNEL(splits_of_virtual_groups, eight_warps_shape, (test_report *, report))
{
    coop_group block = coop_this_block(self);
    coop_group uneven = coop_virtual_group(COOP_THREAD, block, coop_group_as(24, 24, 208));
    count_members(self, report, coop_split(COOP_THREAD, uneven, coop_non_exhaustive(coop_group_by(12))));
    count_members(self, report, block);
    if (coop_group_rank(uneven) == 1) count_members(self, report, coop_split(COOP_THREAD, uneven, coop_group_by(6)));
    count_members(self, report, block);
}

/* An arrival never waits, not even for the rest of its warp: thread 1 arrives only once thread 0 has. */
COOP_KERNEL(arrive_in_turn, cluster_shape, (int *, flags))
{
    for (coop_level level = COOP_WARP; level <= COOP_CLUSTER; level = (coop_level)(level + 1)) {
        coop_group g = coop_this_group(level, self);
        for (int round = 1; round <= 2; round++) {
            int *flag = flags + coop_block_id(self), turn = 2 * (int)level + round;
            if (coop_thread_id(self) == 1)
                while (coop_atomic_load(flag) != turn) continue;
            coop_token token = coop_arrive(g);
            if (coop_thread_id(self) == 0) coop_atomic_store(flag, turn);
            coop_wait(g, token);
        }
    }
}

#if COOP_HOST
static void add_syncs(repertoire which)
{
    (void)which;
    for (int i = 0; i < 24; i++)
        add_to_last_group((step){.action = (step_action)test_between(&script.random, SYNC, ARRIVE_WAIT), .type = U64});
}

int main(void)
{
    test_begin();
    run_layouts(add_syncs);

    int *mail = TEST_DEVICE(int, KINDS * 2 * 512);
    CHECK_KERNEL(coop_launch(different_statements, (coop_config){.grid = {2}}, device_report, mail));
    CHECK_KERNEL(coop_launch(relay, (coop_config){.grid = {3}}, device_report, TEST_DEVICE(int, 1)));
    CHECK_KERNEL(coop_launch(siblings_return, (coop_config){.grid = {2}}, device_report, TEST_DEVICE(int, 16)));

    for (int first = 1; first < 8; first += 2)
        CHECK_KERNEL(coop_launch(rival_cuts, (coop_config){.grid = {2}}, device_report, first));

    CHECK_KERNEL(coop_launch(one_cut_twice, (coop_config){.grid = {8}}, device_report));
    CHECK_KERNEL(coop_launch(splits_of_virtual_groups, (coop_config){.grid = {2}}, device_report));
    CHECK_KERNEL(coop_launch(split_after_an_arrival, (coop_config){.grid = {2}}, device_report));

    coop_config config = {.block = {80}, .grid = {6}, .cluster = {1}};
    CHECK_KERNEL(coop_launch(parts_of_a_plain_grid, config, device_report, mail));
    if (has_clusters()) {
        CHECK_OK(coop_launch(arrive_in_turn, (coop_config){.grid = {4}}, TEST_DEVICE(int, 4)));
        CHECK_OK(coop_synchronize());
        config.cluster[0] = 3;
        CHECK_KERNEL(coop_launch(parts_of_a_plain_grid, config, device_report, mail));
        CHECK_KERNEL(coop_launch(different_statements_in_a_cluster, (coop_config){.grid = {8}}, device_report, mail));
    }
    return test_end();
}
#endif
