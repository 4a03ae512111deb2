/*
 * The kinds of group that collectives are timed on. kernel.h and kernel.cuh each define GROUP, and include this list.
 *
 *     GROUP(identifier, name, launch, threads in a block, coop's group, the groups' sizes in threads...)
 */
#define LANES(...) coop_split(COOP_THREAD, coop_this_warp(self), __VA_ARGS__)
#define WARPS(...) coop_split(COOP_WARP, coop_this_block(self), __VA_ARGS__)
#define VIRTUAL(unit, parent, ...) coop_virtual_group(unit, coop_this_##parent(self), __VA_ARGS__)

#define BLOCK_SIZES(m) m(48) m(96) m(160) m(200) m(256) m(384) m(512) m(640) m(768) m(1024)
#define BLOCK_GROUP(threads) \
    GROUP(block##threads, "a block of " #threads, FIXED, threads, coop_this_block(self), threads)
BLOCK_SIZES(BLOCK_GROUP)

GROUP(warp, "a warp", FIXED, 256, coop_this_warp(self), 32)
GROUP(tile8, "a split of 8 lanes", FIXED, 256, LANES(COOP_GROUP_BY(8)), 8)
GROUP(virtual8, "8 virtual lanes", FIXED, 256, VIRTUAL(COOP_THREAD, warp, COOP_GROUP_BY(8)), 8)
GROUP(warps4, "4 warps", FIXED, 256, WARPS(COOP_GROUP_BY(4)), 128)
GROUP(warps8_4, "8 + 4 warps", FIXED, 384, WARPS(COOP_GROUP_AS(8, 4)), 256, 128)
GROUP(warps1_8, "1 + 8 warps", FIXED, 288, WARPS(COOP_GROUP_AS(1, 8)), 32, 256)
GROUP(warps3_5, "3 + 5 warps", FIXED, 256, WARPS(COOP_GROUP_AS(3, 5)), 96, 160)
GROUP(warps3, "3 warps", FIXED, 384, WARPS(COOP_GROUP_BY(3)), 96)
GROUP(late3_5, "3 + 5 warps at run time", FIXED, 256, WARPS(coop_group_as(n, 8 - n)), 96, 160)
GROUP(late4, "4 warps at run time", FIXED, 256, WARPS(coop_group_by(n)), 128)
GROUP(dynamic_warp, "a warp of a dynamic block", DYNAMIC, 256, coop_this_warp(self), 32)
GROUP(dynamic256, "a dynamic block of 256", DYNAMIC, 256, coop_this_block(self), 256)
GROUP(dynamic1024, "a dynamic block of 1024", DYNAMIC, 1024, coop_this_block(self), 1024)
GROUP(cluster, "a cluster of 4 blocks of 256", CLUSTERS, 256, coop_this_cluster(self), 1024)
GROUP(grid, "a grid of blocks of 256", COOPERATIVE, 256, coop_this_grid(self), 0)
