/* What would hang on a GPU: exited, mismatch and deadlock. */
#include "support/cases.h"

typedef COOP_SHAPE(block(32), grid(1)) one_warp;
typedef COOP_SHAPE(block(96), grid(1)) three_warps;
typedef COOP_SHAPE(block(32, 4), grid(1)) four_rows;
typedef COOP_SHAPE(block(32), grid(2), cluster(2)) pair;
typedef COOP_SHAPE(block(32), grid(3)) three_blocks;
typedef COOP_SHAPE(block(256), grid(40)) more_than_fit;

FAULTY_KERNEL(row_returns, four_rows)
{
    if (!fixed && coop_thread_idx(self).y == 2) return;
    AT(coop_sync(coop_this_block(self)));
    memory.zeros[coop_thread_id(self)] = 1;
}

FAULTY_KERNEL(lanes_return_before_reduce, one_warp)
{
    if (!fixed && coop_lane_id(self) >= 20) return;
    memory.zeros[coop_lane_id(self)] = AT(coop_reduce(coop_this_warp(self), 1, COOP_SUM));
}

/* A group that straddles warps waits in software, by spinning. */
FAULTY_KERNEL(member_of_split_returns, three_warps)
{
    coop_group half = coop_split(COOP_THREAD, coop_this_block(self), coop_group_by(48));
    if (!fixed && coop_thread_id(self) >= 64) return;
    AT(coop_sync(half));
    memory.zeros[coop_thread_id(self)] = 1;
}

/* The hardware's cluster barrier overlooks threads that have returned. */
FAULTY_KERNEL(block_leaves_cluster, pair)
{
    if (!fixed && coop_block_id(self) == 1) return;
    AT(coop_sync(coop_this_cluster(self)));
    memory.zeros[coop_thread_grid_id(self)] = 1;
}

FAULTY_COOPERATIVE_KERNEL(block_leaves_grid, three_blocks)
{
    if (!fixed && coop_block_id(self) == 1) return;
    AT(coop_sync(coop_this_grid(self)));
    memory.zeros[coop_thread_grid_id(self)] = 1;
}

FAULTY_KERNEL(vote_against_barrier, one_warp)
{
    if (fixed || coop_lane_id(self) % 2) memory.zeros[coop_lane_id(self)] = AT(coop_any(coop_this_warp(self), true));
    AT(coop_sync(coop_this_block(self)));
}

FAULTY_KERNEL(vote_against_wider_barrier, three_warps)
{
    if (fixed || coop_lane_id(self) % 2) memory.zeros[coop_thread_id(self)] = AT(coop_any(coop_this_warp(self), true));
    AT(coop_sync(coop_this_block(self)));
}

FAULTY_KERNEL(reduce_in_both_branches, three_warps)
{
    coop_group block = coop_this_block(self);
    if (fixed || coop_warp_id(self) == 0)
        memory.zeros[coop_thread_id(self)] = AT(coop_reduce(block, 1, COOP_SUM));
    else
        memory.zeros[coop_thread_id(self)] = AT(coop_reduce(block, 2, COOP_SUM));
}

FAULTY_KERNEL(operators_differ, one_warp)
{
    coop_op op = fixed || coop_lane_id(self) < 16 ? COOP_SUM : COOP_MAX;
    memory.zeros[coop_lane_id(self)] = AT(coop_reduce(coop_this_warp(self), 1, op));
}

FAULTY_COOPERATIVE_KERNEL(blocks_disagree, three_blocks)
{
    coop_group grid = coop_this_grid(self);
    if (fixed || coop_block_id(self) > 0)
        AT(coop_sync(grid));
    else
        memory.zeros[coop_thread_id(self)] = AT(coop_all(grid, true));
}

FAULTY_KERNEL(barrier_over_too_many_blocks, more_than_fit)
{
    int blocks = fixed ? 32 : 40;
    if (coop_thread_id(self) == 0) {
        coop_atomic_add(memory.zeros, 1);
        while (AT(coop_atomic_load(memory.zeros)) < blocks) continue;
    }
    coop_sync(coop_this_block(self));
}

FAULTY_KERNEL(flag_set_after_barrier, three_warps)
{
    if (fixed && coop_thread_id(self) == 95) coop_atomic_store(memory.zeros, 1);
    if (coop_thread_id(self) == 0)
        while (!AT(coop_atomic_load(memory.zeros))) continue;
    coop_sync(coop_this_block(self));
    coop_atomic_store(memory.zeros, 1);
}

FAULTY_KERNEL(lock_is_never_released, one_warp)
{
    while (AT(coop_atomic_exchange_explicit(memory.zeros, 1, COOP_ACQUIRE, COOP_GRID))) continue;
    memory.zeros[1]++;
    if (fixed) coop_atomic_store_explicit(memory.zeros, 0, COOP_RELEASE, COOP_GRID);
}

/* A loop that counts never repeats itself, so this one is found by its time. */
FAULTY_KERNEL(spin_that_counts, one_warp)
{
    unsigned spins = 0;
    if (fixed) coop_atomic_store(memory.zeros, 1);
    while (!AT(coop_atomic_load(memory.zeros))) spins++;
    memory.zeros[1 + coop_lane_id(self)] = (int)spins;
}

#if COOP_HOST
int main(int argc, char **argv)
{
    static const fault_case cases[] = {
        CASE(row_returns, "exited",
             "warp  1  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\n    warp  2  ................................\n"),
        CASE(lanes_return_before_reduce, "exited", "threads 20-31"),
        CASE(member_of_split_returns, "exited", "threads 64-95"),
        CASE(block_leaves_cluster, "exited", "of block 1", .needs_clusters = true),
        CASE(block_leaves_grid, "exited", "of block 1"),
        CASE(vote_against_barrier, "mismatch", "coop_any"),
        CASE(vote_against_wider_barrier, "mismatch", "ABABABABABABABABABABABABABABABAB"),
        CASE(reduce_in_both_branches, "mismatch", "one statement"),
        CASE(operators_differ, "mismatch", "operator"),
        CASE(blocks_disagree, "mismatch", "coop_all"),
        CASE(barrier_over_too_many_blocks, "deadlock", "8 of the 40 blocks cannot start"),
        CASE(flag_set_after_barrier, "deadlock", "would go round for ever"),
        CASE(lock_is_never_released, "deadlock", "has returned"),
        CASE(spin_that_counts, "deadlock", "COOP_HANG_SECONDS", .is_slow = true),
    };
    (void)argc;
    setenv("COOP_HANG_SECONDS", "1", 1);
    return run_cases(cases, COUNT_OF(cases), argv);
}
#endif
