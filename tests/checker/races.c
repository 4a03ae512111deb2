/* Data races that barriers settle. */
#include "support/cases.h"

typedef COOP_SHAPE(block(32), grid(1)) one_warp;
typedef COOP_SHAPE(block(128), grid(1)) one_block;
typedef COOP_SHAPE(block(64), grid(3)) three_blocks;

COOP_FN int sum_by_hand(coop_group block, int x, int *partial);

FAULTY_KERNEL(reduce_twice_through_one_array, one_block)
{
    COOP_SHARED(int, partial, 4);
    coop_group block = coop_this_block(self);
    int first = sum_by_hand(block, 1, partial);
    if (fixed) coop_sync(block);
    memory.zeros[coop_thread_id(self)] = first + sum_by_hand(block, 2, partial);
}

COOP_FN int sum_by_hand(coop_group block, int x, int *partial)
{
    int sum = coop_reduce(coop_this_warp(block), x, COOP_SUM);
    if (coop_lane_id(block) == 0) AT(partial[coop_warp_id(block)] = sum);
    coop_sync(block);
    return AT(partial[0] + partial[1] + partial[2] + partial[3]);
}

FAULTY_KERNEL(clear_while_others_store, one_block)
{
    (void)memory;
    COOP_SHARED(int, slots, 32);
    if (coop_warp_id(self) == 0) AT(slots[coop_lane_id(self)] = 0);
    if (fixed) coop_sync(coop_this_block(self));
    if (coop_lane_id(self) == 0) AT(slots[coop_warp_id(self)] = 7);
}

FAULTY_KERNEL(vote_orders_nothing, one_warp)
{
    COOP_SHARED(int, counter, 1);
    coop_group warp = coop_this_warp(self);
    if (coop_lane_id(self) == 0) AT(*counter = 0);
    if (fixed) coop_sync(warp);
    if (coop_all(warp, true) && coop_lane_id(self) > 0) AT(memory.zeros[coop_lane_id(self)] = *counter);
}

/* A block's reduce has a barrier in it, but does not promise one. */
FAULTY_KERNEL(block_reduce_orders_nothing, one_block)
{
    coop_group block = coop_this_block(self);
    if (coop_thread_id(self) == 0) AT(memory.zeros[0] = 1);
    if (fixed) coop_sync(block);
    int sum = coop_reduce(block, 1, COOP_SUM);
    if (coop_thread_id(self) == 100) AT(memory.zeros[1] = sum + memory.zeros[0]);
}

FAULTY_KERNEL(barrier_of_the_wrong_group, one_block)
{
    coop_group half = coop_split(COOP_WARP, coop_this_block(self), COOP_GROUP_BY(2));
    coop_index t = coop_thread_id(self);
    AT(memory.zeros[t] = 1);
    coop_sync(half);
    AT(memory.zeros[128 + t] = memory.zeros[t ^ (fixed ? 32 : 64)]);
}

/* The write comes after a barrier that holds every reader but one. */
FAULTY_KERNEL(one_reader_among_many, one_block)
{
    coop_group most = coop_split(COOP_THREAD, coop_this_block(self), coop_take(fixed ? 128 : 127));
    AT(memory.zeros[1 + coop_thread_id(self)] = memory.zeros[0]);
    if (coop_is_member(most)) coop_sync(most);
    if (coop_thread_id(self) == 0) AT(memory.zeros[0] = 1);
}

FAULTY_KERNEL(neighbouring_bytes, one_block)
{
    char *bytes = (char *)memory.zeros;
    coop_index t = coop_thread_id(self);
    AT(bytes[fixed || t != 77 ? t : 78] = 1);
}

FAULTY_KERNEL(byte_within_a_word, one_warp)
{
    if (coop_lane_id(self) == 0) AT(((char *)memory.zeros)[fixed ? 8 : 7] = 1);
    if (coop_lane_id(self) == 1) AT(memory.zeros[100] = (int)(*(long long *)memory.zeros % 3));
}

FAULTY_KERNEL(blocks_write_the_same, three_blocks)
{
    AT(memory.zeros[fixed ? coop_thread_grid_id(self) : coop_thread_id(self)] = 1);
}

/* The first round sets the barrier up, and the later ones use it. */
FAULTY_KERNEL(write_after_first_arrive, one_block)
{
    coop_group block = coop_this_block(self);
    if (fixed && coop_thread_id(self) == 0) memory.zeros[0] = 1;
    coop_token token = coop_arrive(block);
    if (!fixed && coop_thread_id(self) == 0) AT(memory.zeros[0] = 2);
    coop_wait(block, token);
    if (coop_thread_id(self) == 99) AT(memory.zeros[1] = memory.zeros[0]);
}

FAULTY_KERNEL(read_before_later_wait, one_block)
{
    coop_group block = coop_this_block(self);
    coop_wait(block, coop_arrive(block));
    if (coop_thread_id(self) == 0) AT(memory.zeros[0] = 1);
    coop_token token = coop_arrive(block);
    if (!fixed && coop_thread_id(self) == 99) AT(memory.zeros[1] = memory.zeros[0]);
    coop_wait(block, token);
    if (fixed && coop_thread_id(self) == 99) memory.zeros[2] = memory.zeros[0];
}

FAULTY_COOPERATIVE_KERNEL(block_sync_for_grid_sync, three_blocks)
{
    coop_index t = coop_thread_grid_id(self);
    AT(memory.zeros[t] = 1);
    coop_sync(coop_this_group(fixed ? COOP_GRID : COOP_BLOCK, self));
    AT(memory.zeros[192 + t] = memory.zeros[191 - t]);
}

/* The access is in the library, and the report is at the call. */
FAULTY_KERNEL(read_during_group_copy, one_block)
{
    coop_group block = coop_this_block(self);
    AT(coop_copy_bytes(block, memory.zeros, memory.zeros + 1024, 2048));
    if (fixed) coop_sync(block);
    if (coop_thread_id(self) == 0) AT(memory.zeros[2000] = memory.zeros[300]);
}

FAULTY_KERNEL(read_before_copy_wait, one_block)
{
    COOP_SHARED(int, tile, 512);
    coop_group block = coop_this_block(self);
    coop_index t = coop_thread_id(self);
    AT(coop_copy_async(block, tile, memory.zeros, 512 * sizeof(int)));
    coop_sync(block);
    if (!fixed) AT(memory.zeros[1024 + t] = tile[4 * t]);
    coop_sync(block);
    coop_copy_wait(block);
    memory.zeros[2048 + t] = tile[t];
}

FAULTY_KERNEL(overlapping_memsets, one_warp) { AT(memset(memory.zeros + 10 * coop_lane_id(self), 1, fixed ? 40 : 41)); }

int main(int argc, char **argv)
{
    static const fault_case cases[] = {
        CASE(reduce_twice_through_one_array, "data-race", "a coop_sync of a group that holds both threads"),
        CASE(clear_while_others_store, "data-race", "`slots` (128 bytes of shared memory)"),
        CASE(vote_orders_nothing, "data-race", "votes", .more_reports = true),
        CASE(block_reduce_orders_nothing, "data-race", "a collective is not enough"),
        CASE(barrier_of_the_wrong_group, "data-race", "seen 128 times"),
        CASE(one_reader_among_many, "data-race", "thread 127"),
        CASE(neighbouring_bytes, "data-race", "byte 78 of device allocation"),
        CASE(byte_within_a_word, "data-race", "even within a warp"),
        CASE(blocks_write_the_same, "data-race", "between blocks"),
        CASE(write_after_first_arrive, "data-race", "thread 99"),
        CASE(read_before_later_wait, "data-race", "thread 99"),
        CASE(block_sync_for_grid_sync, "data-race", "between blocks"),
        CASE(read_during_group_copy, "data-race", "byte 1200"),
        CASE(read_before_copy_wait, "data-race", "wait for the copy"),
        CASE(overlapping_memsets, "data-race", "seen 31 times"),
    };
    (void)argc;
    return run_cases(cases, COUNT_OF(cases), argv);
}
