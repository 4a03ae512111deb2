/* Five collectives on unusual groups, each against the same collective on a warp, a block, a cluster or the grid. */
#include "sweep.h"

#define THREADS(...) coop_split(COOP_THREAD, coop_this_block(self), __VA_ARGS__)
#define BLOCKS(parent, ...) coop_split(COOP_BLOCK, coop_this_##parent(self), __VA_ARGS__)

GROUP(tile16, "a split of 16 lanes", FIXED, 256, LANES(COOP_GROUP_BY(16)), 16)
GROUP(late_tile, "8 lanes at run time", FIXED, 256, LANES(coop_group_by(8 + n)), 8)
GROUP(lanes5_27, "5 + 27 lanes", FIXED, 256, LANES(COOP_GROUP_AS(5, 27)), 5, 27)
GROUP(partition, "13 + 19 by predicate", FIXED, 256, LANES(coop_binary_partition(coop_lane_id(self) < 13)), 13, 19)
GROUP(coalesced, "32 coalesced lanes", FIXED, 256, coop_coalesced(self), 32)
GROUP(partial, "the warps of a block of 48", FIXED, 48, coop_this_warp(self), 32, 16)
GROUP(virtual3_5, "3 + 5 virtual warps", FIXED, 256, VIRTUAL(COOP_WARP, block, COOP_GROUP_AS(3, 5)), 96, 160)
GROUP(virtual40, "40 virtual threads", FIXED, 240, VIRTUAL(COOP_THREAD, block, COOP_GROUP_BY(40)), 40)
GROUP(threads40, "a split of 40 threads", FIXED, 240, THREADS(COOP_GROUP_BY(40)), 40)
GROUP(unbounded, "a dynamic block of 200", UNBOUNDED, 200, coop_this_block(self), 200)
GROUP(half_cluster, "2 blocks of a cluster of 4", CLUSTERS, 256, BLOCKS(cluster, COOP_GROUP_BY(2)), 512)
GROUP(grid_part, "4 blocks of the grid", COOPERATIVE, 256, BLOCKS(grid, COOP_GROUP_BY(4)), 1024)

#define PLAINS(define, sync, group)                    \
    PLAIN(define, sweep_groups, sum, f32, group)       \
    PLAIN(define, sweep_groups, scan, i32, group)      \
    PLAIN(define, sweep_groups, broadcast, i32, group) \
    PLAIN(define, sweep_groups, vote, i32, group)      \
    PLAIN(define, sweep_groups, sync, u32, group)
#define ODDS(define, sync, group, plain)                                    \
    ODD(define, sweep_groups, sum, f32, group, sum_f32_##plain)             \
    ODD(define, sweep_groups, scan, i32, group, scan_i32_##plain)           \
    ODD(define, sweep_groups, broadcast, i32, group, broadcast_i32_##plain) \
    ODD(define, sweep_groups, vote, i32, group, vote_i32_##plain)           \
    ODD(define, sweep_groups, sync, u32, group, sync##_u32_##plain)

PLAINS(COOP_KERNEL, sync, warp)
ODDS(COOP_KERNEL, sync, tile16, warp)
ODDS(COOP_KERNEL, sync, late_tile, warp)
ODDS(COOP_KERNEL, sync, lanes5_27, warp)
ODDS(COOP_KERNEL, sync, partition, warp)
ODDS(COOP_KERNEL, sync, coalesced, warp)
ODDS(COOP_KERNEL, sync, partial, warp)
ODDS(COOP_KERNEL, sync, virtual8, warp)

PLAINS(COOP_KERNEL, sync, block256)
ODDS(COOP_KERNEL, sync, block200, block256)
ODDS(COOP_KERNEL, sync, dynamic256, block256)
ODDS(COOP_KERNEL, sync, unbounded, block256)
ODDS(COOP_KERNEL, sync, warps4, block256)
ODDS(COOP_KERNEL, sync, warps3_5, block256)
ODDS(COOP_KERNEL, sync, threads40, block256)
ODDS(COOP_KERNEL, sync, virtual3_5, block256)
ODDS(COOP_KERNEL, sync, virtual40, block256)

PLAINS(COOP_KERNEL, far_sync, cluster)
ODDS(COOP_KERNEL, far_sync, half_cluster, cluster)

PLAINS(COOP_COOPERATIVE_KERNEL, far_sync, grid)
ODDS(COOP_COOPERATIVE_KERNEL, far_sync, grid_part, grid)
