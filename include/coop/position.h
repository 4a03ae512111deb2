/* The launch's sizes and the caller's place in it. Each takes any group, and is a constant where the shape's is. */
#ifndef COOP__POSITION_H
#define COOP__POSITION_H

#include "group.h"

COOP__INLINE coop_dim3 coop_make_dim3(coop_index x, coop_index y, coop_index z)
{
    coop_dim3 dims = {x, y, z};
    return dims;
}

COOP__INLINE coop_index coop_axis(coop_dim3 dims, int axis) { return axis == 0 ? dims.x : axis == 1 ? dims.y : dims.z; }

COOP__INLINE coop_dim3 coop__dim3_of(coop__triple axes) { return coop_make_dim3(axes.x, axes.y, axes.z); }

COOP__INLINE coop_dim3 coop_block_dims(coop_group g) { return coop__dim3_of(g.context->block_dims); }
COOP__INLINE coop_dim3 coop_grid_dims(coop_group g) { return coop__dim3_of(g.context->grid_dims); }
COOP__INLINE coop_dim3 coop_cluster_dims(coop_group g) { return coop__dim3_of(g.context->cluster_dims); }
COOP__INLINE coop_dim3 coop_thread_idx(coop_group g) { return coop__dim3_of(g.context->thread_idx); }
COOP__INLINE coop_dim3 coop_block_idx(coop_group g) { return coop__dim3_of(g.context->block_idx); }

COOP__INLINE coop_index coop_thread_id(coop_group g) { return g.context->thread; }
COOP__INLINE coop_index coop_block_id(coop_group g) { return g.context->block_id; }
COOP__INLINE coop_index coop_lane_id(coop_group g) { return g.context->lane; }
COOP__INLINE coop_index coop_warp_id(coop_group g) { return g.context->warp; }

COOP__INLINE coop_index coop_threads_per_block(coop_group g) { return g.context->threads; }
COOP__INLINE coop_index coop_warps_per_block(coop_group g) { return g.context->warps; }
COOP__INLINE coop_index coop_num_blocks(coop_group g) { return g.context->blocks; }
COOP__INLINE coop_index coop_threads_in_grid(coop_group g) { return coop_num_blocks(g) * coop_threads_per_block(g); }
COOP__INLINE coop_index coop_warps_in_grid(coop_group g) { return coop_num_blocks(g) * coop_warps_per_block(g); }

COOP__INLINE coop_index coop_thread_grid_id(coop_group g)
{
    return coop_block_id(g) * coop_threads_per_block(g) + coop_thread_id(g);
}
COOP__INLINE coop_index coop_warp_grid_id(coop_group g)
{
    return coop_block_id(g) * coop_warps_per_block(g) + coop_warp_id(g);
}

#endif
