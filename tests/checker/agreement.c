/* Who must make a call, and with what. Where no member waits for another, only --check can tell. */
#include "support/cases.h"

typedef COOP_SHAPE(block(64), grid(1)) one_block;
typedef COOP_SHAPE(block(64), grid(20)) many_blocks;

#define OWN memory.zeros[coop_thread_grid_id(self)]
#define THREAD coop_thread_id(self)

COOP_FN void add(void *left, const void *right) { *(int *)left += *(const int *)right; }
COOP_FN void multiply(void *left, const void *right) { *(int *)left *= *(const int *)right; }

FAULTY_KERNEL(split_by_some, one_block)
{
    if (!fixed && coop_lane_id(self) >= 8) return;
    coop_group eight = AT(coop_split(COOP_THREAD, coop_this_block(self), COOP_GROUP_BY(8)));
    OWN = coop_reduce(eight, 1, COOP_SUM);
}

FAULTY_KERNEL(virtual_group_by_some, many_blocks)
{
    if (fixed || coop_block_id(self) != 7)
        OWN = (int)coop_group_rank(AT(coop_virtual_group(COOP_BLOCK, coop_this_grid(self), coop_group_by(2))));
}

FAULTY_KERNEL(mappings_differ, one_block)
{
    int size = fixed || coop_lane_id(self) < 16 ? 8 : 16;
    OWN = coop_reduce(AT(coop_split(COOP_THREAD, coop_this_warp(self), coop_group_by(size))), 1, COOP_SUM);
}

FAULTY_KERNEL(listed_sizes_differ, one_block)
{
    int first = fixed || THREAD > 0 ? 40 : 41;
    OWN = (int)coop_group_rank(AT(coop_split(COOP_THREAD, coop_this_block(self), coop_group_as(first, 64 - first))));
}

FAULTY_KERNEL(units_differ, one_block)
{
    OWN = (int)coop_group_rank(
        AT(coop_virtual_group(fixed || THREAD ? COOP_THREAD : COOP_WARP, coop_this_block(self), coop_group_by(1))));
}

FAULTY_KERNEL(one_sibling_reduces, one_block)
{
    coop_group warp = coop_virtual_group(COOP_WARP, coop_this_block(self), COOP_GROUP_BY(1));
    if (fixed || coop_group_rank(warp) == 0) OWN = AT(coop_reduce(warp, 1, COOP_SUM));
}

FAULTY_KERNEL(siblings_pass_other_counts, one_block)
{
    int xs[2] = {1, 2};
    coop_group warp = coop_virtual_group(COOP_WARP, coop_this_block(self), COOP_GROUP_BY(1));
    AT(coop_reduce_n(warp, xs, fixed ? 2 : 1 + coop_group_rank(warp), COOP_SUM));
    OWN = xs[0];
}

FAULTY_KERNEL(siblings_pass_other_sizes, one_block)
{
    coop_group warp = coop_virtual_group(COOP_WARP, coop_this_block(self), COOP_GROUP_BY(1));
    AT(coop_broadcast_bytes(warp, &OWN, fixed ? 4 : 1 + coop_group_rank(warp), 0));
}

FAULTY_KERNEL(ranks_differ, one_block) { OWN = AT(coop_broadcast(coop_this_warp(self), 1, fixed ? 1 : THREAD % 2)); }

FAULTY_KERNEL(functions_differ, one_block)
{
    AT(coop_reduce_with(coop_this_block(self), &OWN, fixed || THREAD < 40 ? add : multiply));
}

FAULTY_KERNEL(sort_own_row, one_block)
{
    AT(coop_sort(coop_this_warp(self), memory.zeros + 32 * (fixed ? coop_warp_id(self) : THREAD), 32));
}

FAULTY_KERNEL(top_k_of_own_length, one_block)
{
    int *best = memory.zeros + 128;
    AT(coop_top_k(coop_this_block(self), memory.zeros, fixed ? 64 : 64 + THREAD, 1, best, (coop_index *)(best + 2)));
}

FAULTY_KERNEL(slots_differ, one_block)
{
    AT(coop_share_per_warp(coop_this_block(self), 1, memory.zeros + (fixed ? 0 : THREAD)));
}

FAULTY_KERNEL(fill_own_value, one_block)
{
    AT(coop_fill(coop_this_block(self), memory.zeros, fixed ? 1 : (int)THREAD, 100));
}

FAULTY_KERNEL(fill_by_one_block, many_blocks)
{
    if (fixed || coop_block_id(self) == 0) AT(coop_fill(coop_this_grid(self), memory.zeros, 1, 2000));
}

FAULTY_KERNEL(copy_own_size, one_block)
{
    AT(coop_copy_bytes(coop_this_block(self), memory.zeros, memory.zeros + 1024, fixed ? 1024 : 16 * THREAD));
}

/* Each thread's own copy of a table is a fair source, and two statements are one call. */
FAULTY_KERNEL(one_thread_copies, one_block)
{
    COOP_SHARED(int, tile, 64);
    int table[4] = {1, 2, 3, 4};
    coop_group block = coop_this_block(self);
    if (THREAD < 32) coop_copy_bytes(block, memory.zeros + 64, table, sizeof table);
    if (THREAD >= 32) coop_copy_bytes(block, memory.zeros + 64, table, sizeof table);
    if (fixed || THREAD == 0) AT(coop_copy_async(block, tile, memory.zeros, 64 * sizeof *tile));
    coop_copy_wait(block);
}

FAULTY_KERNEL(arrival_without_wait, one_block)
{
    coop_group block = coop_this_block(self);
    coop_wait(block, coop_arrive(block));
    coop_token token = coop_arrive(block);
    if (fixed || THREAD > 0) AT(coop_wait(block, token));
    OWN = 1;
}

/* Threads that have no index may stay away. */
FAULTY_KERNEL(loop_to_own_end, one_block)
{
    if (fixed && THREAD >= 50) return;
    COOP_FOR (i, coop_this_block(self), AT(fixed ? 50 : 100 + THREAD % 2)) memory.zeros[i] = 1;
}

int main(int argc, char **argv)
{
    static const fault_case cases[] = {
        CASE(split_by_some, "mismatch", "must call coop_split, and equally often, but its 64 threads made 16 calls"),
        CASE(virtual_group_by_some, "mismatch", "must call coop_virtual_group"),
        CASE(mappings_differ, "mismatch", "the mappings of coop_split differ"),
        CASE(listed_sizes_differ, "mismatch", "the mappings of coop_split differ"),
        CASE(units_differ, "mismatch", "the units of coop_virtual_group differ"),
        CASE(one_sibling_reduces, "mismatch", "needs the whole parent"),
        CASE(siblings_pass_other_counts, "mismatch", "the counts of coop_reduce_n differ"),
        CASE(siblings_pass_other_sizes, "mismatch", "the sizes of coop_broadcast_bytes differ"),
        CASE(ranks_differ, "mismatch", "the ranks of coop_broadcast differ"),
        CASE(functions_differ, "mismatch", "the functions of coop_reduce_with differ"),
        CASE(sort_own_row, "mismatch", "the key arrays of coop_sort differ"),
        CASE(top_k_of_own_length, "mismatch", "the counts of coop_top_k differ"),
        CASE(slots_differ, "mismatch", "the slots of coop_share_per_warp differ"),
        CASE(fill_own_value, "mismatch", "the values of coop_fill differ"),
        CASE(fill_by_one_block, "mismatch", "its 1280 threads made 64 calls"),
        CASE(copy_own_size, "mismatch", "the sizes of coop_copy_bytes differ"),
        CASE(one_thread_copies, "mismatch", "must call coop_copy_async"),
        CASE(arrival_without_wait, "mismatch", "must call coop_wait"),
        CASE(loop_to_own_end, "mismatch", "the ends of COOP_FOR differ"),
    };
    (void)argc;
    return run_cases(cases, COUNT_OF(cases), argv);
}
