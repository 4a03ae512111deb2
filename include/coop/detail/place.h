/* Where the calling thread is, in 32 bits where the hardware's limits allow. What the shape fixes is a constant. */
#ifndef COOP__DETAIL_PLACE_H
#define COOP__DETAIL_PLACE_H

#include "context.h"

COOP__INLINE coop__u32 coop__min(coop__u32 a, coop__u32 b) { return a < b ? a : b; }
COOP__INLINE bool coop__is_power_of_two(coop__u32 n) { return (n & (n - 1)) == 0; }

COOP__INLINE coop__u32 coop__extent(int fixed, coop__register which, int axis)
{
    return fixed == COOP_DYNAMIC ? coop__read_register(which, axis) : (coop__u32)fixed;
}

COOP__INLINE coop__u32 coop__place(int extent, coop__register which, int axis)
{
    if (extent == 1) return 0;
    coop__u32 place = coop__read_register(which, axis);
    COOP__ASSUME(place < (coop__u32)extent);
    return place;
}

/* Three axes, as the hardware has them. */
typedef struct {
    coop__u32 x, y, z;
} coop__triple;

COOP__INLINE coop__triple coop__extents(coop__axes axes, coop__register which)
{
    coop__triple extents = {coop__extent(axes.x, which, 0), coop__extent(axes.y, which, 1),
                            coop__extent(axes.z, which, 2)};
    return extents;
}

COOP__INLINE coop__triple coop__places(coop__axes axes, coop__register which)
{
    coop__triple places = {coop__place(axes.x, which, 0), coop__place(axes.y, which, 1), coop__place(axes.z, which, 2)};
    return places;
}

COOP__INLINE coop_index coop__volume(coop__triple extents) { return (coop_index)extents.x * extents.y * extents.z; }

COOP__INLINE coop_index coop__linear(coop__triple place, coop__triple extents)
{
    return place.x + extents.x * (place.y + (coop_index)extents.y * place.z);
}

/* The product of the axes, or COOP_DYNAMIC. */
COOP__INLINE coop_index coop__fixed_volume(coop__axes axes)
{
    return (axes.x | axes.y | axes.z) < 0 ? COOP_DYNAMIC : (coop_index)axes.x * axes.y * axes.z;
}

COOP__INLINE coop__triple coop__block_dims(const coop__context *c) { return coop__extents(c->block, COOP__BLOCK_DIMS); }
COOP__INLINE coop__triple coop__grid_dims(const coop__context *c) { return coop__extents(c->grid, COOP__GRID_DIMS); }
COOP__INLINE coop__triple coop__cluster_dims(const coop__context *c)
{
    return coop__extents(c->cluster, COOP__CLUSTER_DIMS);
}
COOP__INLINE coop__triple coop__thread_idx(const coop__context *c) { return coop__places(c->block, COOP__THREAD_IDX); }
COOP__INLINE coop__triple coop__block_idx(const coop__context *c) { return coop__places(c->grid, COOP__BLOCK_IDX); }

COOP__INLINE coop__u32 coop__warps_for(coop__u32 threads) { return (threads + 31) / 32; }

/* Blocks within a cluster are ranked with x fastest, and so are the clusters of a grid. */
COOP_FN coop__u32 coop__rank_in_cluster(const coop__context *c)
{
    coop__triple at = coop__block_idx(c), dims = coop__cluster_dims(c);
    return at.x % dims.x + dims.x * (at.y % dims.y + dims.y * (at.z % dims.z));
}

COOP_FN coop__triple coop__divide_axes(coop__triple a, coop__triple b)
{
    coop__triple quotient = {a.x / b.x, a.y / b.y, a.z / b.z};
    return quotient;
}

COOP_FN coop__triple coop__clusters_in_grid(const coop__context *c)
{
    return coop__divide_axes(coop__grid_dims(c), coop__cluster_dims(c));
}

COOP_FN coop_index coop__cluster_id(const coop__context *c)
{
    return coop__linear(coop__divide_axes(coop__block_idx(c), coop__cluster_dims(c)), coop__clusters_in_grid(c));
}

/* The linear id of the block that comes at `position` when a cooperative grid is counted cluster by cluster. */
COOP_FN coop__u32 coop__block_at(const coop__context *c, coop__u32 position)
{
    coop__triple dims = coop__cluster_dims(c), clusters = coop__clusters_in_grid(c);
    coop__u32 cluster = position / c->cluster_blocks, rank = position % c->cluster_blocks;
    coop__triple at = {cluster % clusters.x * dims.x + rank % dims.x,
                       cluster / clusters.x % clusters.y * dims.y + rank / dims.x % dims.y,
                       cluster / clusters.x / clusters.y * dims.z + rank / dims.x / dims.y};
    return (coop__u32)coop__linear(at, coop__grid_dims(c));
}

/* Aligned runs of this many linear blocks have consecutive ranks in one cluster. */
COOP_FN coop__u32 coop__cluster_row(const coop__context *c)
{
    coop__triple dims = coop__cluster_dims(c), grid = coop__grid_dims(c);
    return dims.x * (grid.x != dims.x ? 1 : dims.y * (grid.y != dims.y ? 1 : dims.z));
}

#endif
