/* Arithmetic on the hardware's three axes. */
#ifndef COOP__GROUP_PLACE_H
#define COOP__GROUP_PLACE_H

#include "../../target/target.h"
#include "../base/macros.h"

typedef struct {
    coop__u32 x, y, z;
} coop__triple;

/* A register's three axes. Each is read only where the shape's number is COOP_DYNAMIC. */
COOP__INLINE coop__triple coop__extents(coop__register which, int x, int y, int z)
{
    coop__triple extents = {x < 0 ? coop__read_register(which, 0) : (coop__u32)x,
                            y < 0 ? coop__read_register(which, 1) : (coop__u32)y,
                            z < 0 ? coop__read_register(which, 2) : (coop__u32)z};
    return extents;
}

/* Likewise an index, which is 0 on an axis of 1. */
COOP__INLINE coop__triple coop__places(coop__register which, int x, int y, int z)
{
    coop__triple places = coop__extents(which, -(x != 1), -(y != 1), -(z != 1));
    if (x > 1) COOP__ASSUME(places.x < (coop__u32)x);
    return places;
}

#define COOP__PRODUCT(extents) ((coop_index)(extents).x * (extents).y * (extents).z)
#define COOP__LINEAR(place, extents) ((place).x + (extents).x * ((place).y + (coop_index)(extents).y * (place).z))

/* Blocks within a cluster are ranked with x fastest, and so are the clusters of a grid. */
typedef struct {
    coop__u32 blocks, rank;
    coop_index id, count;
    coop__u32 row; /* aligned runs of this many linear blocks have consecutive ranks in one cluster */
} coop__cluster_place;

COOP__LAZY coop__cluster_place coop__place_cluster(coop__triple block, coop__triple grid, coop__triple dims)
{
    coop__triple within = {block.x % dims.x, block.y % dims.y, block.z % dims.z};
    coop__triple at = {block.x / dims.x, block.y / dims.y, block.z / dims.z};
    coop__triple clusters = {grid.x / dims.x, grid.y / dims.y, grid.z / dims.z};
    coop__cluster_place place = {(coop__u32)COOP__PRODUCT(dims), (coop__u32)COOP__LINEAR(within, dims),
                                 COOP__LINEAR(at, clusters), COOP__PRODUCT(clusters),
                                 dims.x * (grid.x != dims.x ? 1 : dims.y * (grid.y != dims.y ? 1 : dims.z))};
    return place;
}

/* The linear id of the block that comes at `position` when a cooperative grid is counted cluster by cluster. */
COOP__OUTLINE coop__u32 coop__block_at(coop__u32 position)
{
    coop__triple dims = coop__extents(COOP__CLUSTER_DIMS, -1, -1, -1),
                 grid = coop__extents(COOP__GRID_DIMS, -1, -1, -1);
    coop__u32 blocks = dims.x * dims.y * dims.z, cluster = position / blocks, rank = position % blocks;
    coop__u32 across = grid.x / dims.x, down = grid.y / dims.y;
    coop__triple at = {cluster % across * dims.x + rank % dims.x,
                       cluster / across % down * dims.y + rank / dims.x % dims.y,
                       cluster / across / down * dims.z + rank / dims.x / dims.y};
    return (coop__u32)COOP__LINEAR(at, grid);
}

#endif
