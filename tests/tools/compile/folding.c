/* Groups of constant size must dissolve into instructions: the PTX of this file has no call and no local memory. */
#include <coop/coop.h>

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) tiles;

COOP_FN void use_group(coop_group group, float *floats, int *ints)
{
    coop_index i = coop_thread_grid_id(group);
    float sum = coop_reduce(group, floats[i], COOP_SUM);
    int largest = coop_reduce(group, ints[i], COOP_MAX);
    coop_sync(group);
    floats[i] = coop_broadcast_first(group, sum + floats[i + 1]);
    ints[i] = coop_inclusive_scan(group, largest + (int)coop_thread_rank(group), COOP_SUM);
}

COOP_KERNEL(split_lanes, tiles, (float *, floats), (int *, ints))
{
    use_group(coop_split(COOP_THREAD, coop_this_warp(self), COOP_GROUP_BY(8)), floats, ints);
}

COOP_KERNEL(virtual_lanes, tiles, (float *, floats), (int *, ints))
{
    use_group(coop_virtual_group(COOP_THREAD, coop_this_warp(self), COOP_GROUP_BY(8)), floats, ints);
}

COOP_KERNEL(whole_warp, tiles, (float *, floats), (int *, ints)) { use_group(coop_this_warp(self), floats, ints); }

COOP_KERNEL(split_warps, tiles, (float *, floats), (int *, ints))
{
    use_group(coop_split(COOP_WARP, coop_this_block(self), COOP_GROUP_BY(4)), floats, ints);
}

COOP_KERNEL(uneven_in_a_loop, tiles, (float *, floats), (int *, ints), (int, steps))
{
    for (int step = 0; step < steps; step++)
        use_group(coop_split(COOP_WARP, coop_this_block(self), COOP_GROUP_AS(3, 5)), floats, ints);
}

COOP_COOPERATIVE_KERNEL(whole_grid, tiles, (float *, floats), (int *, ints))
{
    float sums[4] = {floats[0], floats[1], floats[2], floats[3]};
    coop_reduce_n(coop_this_grid(self), sums, 4, COOP_SUM);
    floats[4] = sums[0] * sums[1] * sums[2] * sums[3];
    *ints = coop_inclusive_scan(coop_this_grid(self), *ints, COOP_SUM);
}

COOP_KERNEL(whole_block, tiles, (float *, floats), (int *, ints)) { use_group(coop_this_block(self), floats, ints); }

/* An operator that is known only at run time leaves branches, and still no call. */
COOP_KERNEL(any_operator, tiles, (float *, floats), (coop_op, op))
{
    coop_index i = coop_thread_grid_id(self);
    floats[i] = coop_inclusive_scan(coop_this_warp(self), coop_reduce(coop_this_block(self), floats[i], op), op);
}

/* In C++ too, a group is a plain enough value for a union. */
COOP_KERNEL(in_a_union, tiles, (int *, ints))
{
    union {
        coop_group group;
        int none;
    } either, copy;
    either.group = coop_this_warp(self);
    copy = either;
    *ints = coop_reduce(copy.group, 1, COOP_SUM);
}

/* A thread's items stay in registers, however they are transposed. */
COOP_KERNEL(items, tiles, (int *, ints), (coop_index, count))
{
    COOP_SHARED(char, scratch, COOP_RANK_BYTES(256, 6, 40));
    COOP_SHARED(int, starts, 41);
    coop_group block = coop_this_block(self);
    int xs[6];
    coop_load_items(block, xs, 6, ints, count, -1);
    coop_rank_items(block, xs, xs, 6, starts, 40, scratch);
    coop_group run = coop_virtual_group(COOP_THREAD, block, coop_group_at(xs[0] < 0));
    xs[0] = coop_reduce_items(run, xs, 6, COOP_MAX);
    coop_store_items(block, ints, xs, 6, count);
}
