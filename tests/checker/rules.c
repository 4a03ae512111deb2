/* The faults that one thread can see in the headers. Built with COOP_DEBUG, so that a GPU reports them too. */
#include "support/cases.h"

typedef COOP_SHAPE(block(32), grid(1)) one_warp;
typedef COOP_SHAPE(block(64), grid(1)) two_warps;
typedef COOP_SHAPE(block(64), grid(2)) two_blocks;
typedef COOP_SHAPE(block(32), grid(4), cluster(2)) two_clusters;

FAULTY_KERNEL(does_not_divide, one_warp)
{
    coop_group g = AT(coop_split(COOP_THREAD, coop_this_warp(self), coop_group_by(fixed ? 4 : 5)));
    memory.zeros[coop_thread_id(self)] = (int)coop_group_rank(g);
}

FAULTY_KERNEL(empty_run, one_warp)
{
    coop_group g = AT(coop_split(COOP_THREAD, coop_this_warp(self), coop_group_by(fixed ? 1 : 0)));
    memory.zeros[coop_thread_id(self)] = (int)coop_group_rank(g);
}

FAULTY_KERNEL(sizes_do_not_add_up, one_warp)
{
    coop_group g = AT(coop_split(COOP_THREAD, coop_this_warp(self), coop_group_as(20, fixed ? 12 : 11)));
    memory.zeros[coop_thread_id(self)] = (int)coop_group_rank(g);
}

FAULTY_KERNEL(virtual_leaves_out, two_warps)
{
    coop_group g = AT(coop_virtual_group(COOP_WARP, coop_this_block(self), coop_take(fixed ? 2 : 1)));
    memory.zeros[coop_thread_id(self)] = (int)coop_group_count(g);
}

FAULTY_KERNEL(unit_too_coarse, two_warps)
{
    coop_group g = AT(coop_split(fixed ? COOP_THREAD : COOP_BLOCK, coop_this_warp(self), coop_identity()));
    memory.zeros[coop_thread_id(self)] = (int)coop_group_count(g);
}

FAULTY_KERNEL(outsider_syncs, one_warp)
{
    (void)memory;
    coop_group g = coop_split(COOP_THREAD, coop_this_warp(self), COOP_TAKE(8));
    if (!fixed || coop_is_member(g)) AT(coop_sync(g));
}

FAULTY_KERNEL(outsider_asks_rank, one_warp)
{
    coop_group g = coop_split(COOP_THREAD, coop_this_warp(self), coop_non_exhaustive(COOP_GROUP_BY(5)));
    if (!fixed || coop_is_member(g)) memory.zeros[coop_thread_id(self)] = (int)AT(coop_thread_rank(g));
}

FAULTY_KERNEL(outsider_reduces, two_warps)
{
    coop_group g = coop_split(COOP_WARP, coop_this_block(self), COOP_TAKE(1));
    if (!fixed || coop_is_member(g)) memory.zeros[coop_thread_id(self)] = AT(coop_reduce(g, 1, COOP_SUM));
}

FAULTY_KERNEL(broadcast_past_end, two_warps)
{
    memory.zeros[coop_thread_id(self)] = AT(coop_broadcast(coop_this_block(self), 1, fixed ? 63 : 64));
}

FAULTY_KERNEL(shuffle_from_nowhere, one_warp)
{
    coop_index lane = coop_lane_id(self);
    memory.zeros[lane] = AT(coop_shuffle(coop_this_warp(self), 1, fixed ? lane : lane - 1));
}

FAULTY_KERNEL(no_such_peer, two_clusters)
{
    COOP_SHARED(int, word, 1);
    memory.zeros[coop_thread_grid_id(self)] = AT(coop_cluster_map(self, word, fixed ? 1 : 2)) == word;
}

FAULTY_KERNEL(ballot_across_warps, two_warps)
{
    coop_group g = coop_this_group(fixed ? COOP_WARP : COOP_BLOCK, self);
    memory.zeros[coop_thread_id(self)] = (int)AT(coop_ballot(g, true));
}

FAULTY_KERNEL(partition_of_a_block, two_warps)
{
    coop_group parent = coop_this_group(fixed ? COOP_WARP : COOP_BLOCK, self);
    coop_group g = AT(coop_split(COOP_THREAD, parent, coop_binary_partition(coop_lane_id(self) < 3)));
    memory.zeros[coop_thread_id(self)] = (int)coop_group_rank(g);
}

FAULTY_KERNEL(subgroup_within_level, one_warp)
{
    coop_group half = coop_split(COOP_THREAD, coop_this_warp(self), COOP_GROUP_BY(16));
    memory.zeros[coop_thread_id(self)] = (int)AT(coop_group_rank_in(fixed ? self : half, COOP_BLOCK));
}

FAULTY_KERNEL(plain_grid_sync, two_blocks)
{
    (void)memory;
    AT(coop_sync(coop_this_group(fixed ? COOP_BLOCK : COOP_GRID, self)));
}

FAULTY_KERNEL(plain_grid_arrive, two_blocks)
{
    (void)memory;
    coop_group g = coop_this_group(fixed ? COOP_BLOCK : COOP_GRID, self);
    AT(coop_wait(g, coop_arrive(g)));
}

FAULTY_KERNEL(reduce_across_clusters, two_clusters)
{
    coop_group g = coop_this_group(fixed ? COOP_CLUSTER : COOP_GRID, self);
    memory.zeros[coop_thread_grid_id(self)] = AT(coop_reduce(g, 1, COOP_SUM));
}

FAULTY_KERNEL(no_such_operator, one_warp)
{
    int value = fixed ? COOP_MAX : 7, op = COOP_MAX;
    memory.zeros[coop_thread_id(self)] =
        AT(coop_reduce(coop_this_warp(self), op, (coop_op)value)); /* NOLINT(*.Enum*) */
}

FAULTY_KERNEL(no_such_order, one_warp)
{
    int order = fixed ? (int)COOP_ACQ_REL : (int)COOP_GRID;
    AT(coop_atomic_add_explicit(memory.zeros, 1, (coop_order)order, COOP_BLOCK)); /* NOLINT(*.Enum*) */
}

FAULTY_KERNEL(copy_overlaps, one_warp)
{
    AT(coop_copy_bytes(coop_this_warp(self), memory.zeros + (fixed ? 4 : 3), memory.zeros, 16));
}

FAULTY_KERNEL(sync_between, two_warps)
{
    (void)memory;
    coop_group block = coop_this_block(self);
    coop_token token = coop_arrive(block);
    if (!fixed) AT(coop_sync(coop_this_warp(self)));
    coop_wait(block, token);
}

FAULTY_KERNEL(reduce_between, two_warps)
{
    coop_group block = coop_this_block(self);
    coop_token token = coop_arrive(block);
    if (!fixed) memory.zeros[coop_thread_id(self)] = AT(coop_reduce(block, 1, COOP_SUM));
    coop_wait(block, token);
}

FAULTY_KERNEL(arrive_twice, two_warps)
{
    (void)memory;
    coop_group block = coop_this_block(self);
    coop_token token = coop_arrive(block);
    if (fixed) coop_wait(block, token);
    coop_wait(block, AT(coop_arrive(block)));
}

FAULTY_KERNEL(wait_without_arrival, two_warps)
{
    (void)memory;
    coop_token token = COOP__ZEROS;
    if (fixed) token = coop_arrive(coop_this_block(self));
    AT(coop_wait(coop_this_block(self), token));
}

FAULTY_KERNEL(wait_for_another_group, two_warps)
{
    (void)memory;
    coop_token token = coop_arrive(coop_this_block(self));
    AT(coop_wait(coop_this_group(fixed ? COOP_BLOCK : COOP_WARP, self), token));
}

FAULTY_KERNEL(stale_token, two_warps)
{
    (void)memory;
    coop_group block = coop_this_block(self);
    coop_token first = coop_arrive(block);
    coop_wait(block, first);
    coop_token second = coop_arrive(block);
    AT(coop_wait(block, fixed ? second : first));
}

FAULTY_KERNEL(takes_too_many, two_warps)
{
    coop_group g = AT(coop_split(COOP_WARP, coop_this_block(self), coop_take(fixed ? 2 : 3)));
    memory.zeros[coop_thread_id(self)] = coop_is_member(g);
}

FAULTY_KERNEL(partition_of_warps, one_warp)
{
    coop_group g = AT(coop_split(fixed ? COOP_THREAD : COOP_WARP, coop_this_warp(self), coop_binary_partition(true)));
    memory.zeros[coop_thread_id(self)] = (int)coop_group_rank(g);
}

FAULTY_KERNEL(lane_is_no_member, one_warp)
{
    coop_group first = coop_split(COOP_THREAD, coop_this_warp(self), COOP_TAKE(8));
    if (coop_is_member(first)) AT(coop_share_per_warp_from(first, 1, memory.zeros, fixed ? 7 : 8));
}

FAULTY_KERNEL(position_in_a_warp, two_warps)
{
    coop_group g = fixed ? coop_this_block(self) : coop_this_warp(self);
    memory.zeros[coop_thread_id(self)] = AT(coop_broadcast_from(g, 1, coop_make_dim3(0, 0, 0)));
}

FAULTY_KERNEL(no_such_position, two_warps)
{
    memory.zeros[coop_thread_id(self)] =
        AT(coop_broadcast_from(coop_this_block(self), 1, coop_make_dim3(0, !fixed, 0)));
}

FAULTY_KERNEL(level_too_fine, two_warps)
{
    coop_index count = AT(coop_group_count_in(coop_this_block(self), fixed ? COOP_GRID : COOP_WARP));
    memory.zeros[coop_thread_id(self)] = (int)count;
}

FAULTY_COOPERATIVE_KERNEL(reduce_over_parts_of_blocks, two_blocks)
{
    coop_group g = coop_split(COOP_WARP, coop_this_grid(self), coop_take(fixed ? 4 : 3));
    if (coop_is_member(g)) memory.zeros[coop_thread_grid_id(self)] = AT(coop_reduce(g, 1, COOP_SUM));
}

FAULTY_KERNEL(async_copy_by_two_blocks, two_blocks)
{
    COOP_SHARED(int, tile, 128);
    coop_group g = fixed ? coop_this_block(self) : coop_this_grid(self);
    AT(coop_copy_async(g, tile, memory.zeros, 128 * sizeof *tile));
    coop_copy_wait(coop_this_block(self));
}

FAULTY_KERNEL(end_does_not_fit, one_warp)
{
    COOP_FOR_AS (unsigned char, i, coop_this_warp(self), AT(fixed ? 255 : 256)) memory.zeros[i] = 1;
}

#if COOP_HOST
int main(int argc, char **argv)
{
    static const fault_case cases[] = {
        CASE(does_not_divide, "bad-mapping", "group_by(5) does not divide 32"),
        CASE(empty_run, "bad-mapping", "group_by(0)"),
        CASE(sizes_do_not_add_up, "bad-mapping", "31"),
        CASE(virtual_leaves_out, "bad-mapping", "virtual"),
        CASE(unit_too_coarse, "bad-mapping", "coarser"),
        CASE(outsider_syncs, "not-a-member", "coop_is_member"),
        CASE(outsider_asks_rank, "not-a-member", "coop_is_member"),
        CASE(outsider_reduces, "not-a-member", "coop_is_member"),
        CASE(broadcast_past_end, "bad-rank", "rank 64"),
        CASE(shuffle_from_nowhere, "bad-rank", "rank -1"),
        CASE(no_such_peer, "bad-rank", "block 2", .needs_clusters = true),
        CASE(ballot_across_warps, "bad-group", "within one warp"),
        CASE(partition_of_a_block, "bad-group", "within one warp"),
        CASE(subgroup_within_level, "bad-group", "this-group"),
        CASE(plain_grid_sync, "not-cooperative", "COOP_COOPERATIVE_KERNEL"),
        CASE(plain_grid_arrive, "not-cooperative", "COOP_COOPERATIVE_KERNEL"),
        CASE(reduce_across_clusters, "not-cooperative", "COOP_COOPERATIVE_KERNEL", .needs_clusters = true),
        CASE(no_such_operator, "bad-argument", "no coop_op"),
        CASE(no_such_order, "bad-argument", "coop_order"),
        CASE(copy_overlaps, "bad-argument", "overlap"),
        CASE(sync_between, "mismatch", "between the two"),
        CASE(reduce_between, "mismatch", "between the two"),
        CASE(arrive_twice, "mismatch", "has had no coop_wait"),
        CASE(wait_without_arrival, "mismatch", "without having arrived"),
        CASE(wait_for_another_group, "mismatch", "another group"),
        CASE(stale_token, "mismatch", "token"),
        CASE(takes_too_many, "bad-mapping", "take(3)"),
        CASE(partition_of_warps, "bad-mapping", "COOP_THREAD"),
        CASE(lane_is_no_member, "bad-rank", "lane 8"),
        CASE(position_in_a_warp, "bad-group", "whole block"),
        CASE(no_such_position, "bad-rank", "(0, 1, 0)"),
        CASE(level_too_fine, "bad-group", "finer"),
        CASE(reduce_over_parts_of_blocks, "bad-group", "whole ones"),
        CASE(async_copy_by_two_blocks, "bad-group", "several blocks"),
        CASE(end_does_not_fit, "bad-argument", "256"),
    };
    (void)argc;
    return run_cases(cases, COUNT_OF(cases), argv);
}
#endif
