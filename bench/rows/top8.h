/*
 * The eight largest elements of each row of a matrix, with their columns. coop_top_k does it, on a tile of lanes, a
 * warp or a block according to the width. It streams the row, so no row is too wide for a block.
 */
#include <coop/coop.h>

enum { TOP_K = 8, TOP_TILED_THREADS = 128, TOP_MOST_THREADS = 256 };

typedef COOP_SHAPE(block(TOP_TILED_THREADS), grid(COOP_DYNAMIC)) top_tiled;
typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC), whole_warps, max_threads(TOP_MOST_THREADS)) top_block;

/* Each group of a block takes one row. */
#define TOP_KERNEL(name, type, shape, team)                                                                        \
    COOP_KERNEL(name, shape, (type *, top), (coop_index *, columns), (const type *, matrix), (coop_index, rows), \
                (int, width)) \
    {                                                                                                              \
        coop_group group = team;                                                                                   \
        coop_index i = coop_block_id(self) * coop_group_count(group) + coop_group_rank(group);                     \
        if (i < rows) coop_top_k(group, matrix + i * width, width, TOP_K, top + i * TOP_K, columns + i * TOP_K);   \
    }

#define TOP_TILE(lanes) coop_split(COOP_THREAD, coop_this_block(self), COOP_GROUP_BY(lanes))

TOP_KERNEL(top_tile_f32, float, top_tiled, TOP_TILE(4))
TOP_KERNEL(top_tile_bf16, coop_bf16, top_tiled, TOP_TILE(4))
TOP_KERNEL(top_warp_f32, float, top_tiled, TOP_TILE(32))
TOP_KERNEL(top_warp_bf16, coop_bf16, top_tiled, TOP_TILE(32))
TOP_KERNEL(top_block_f32, float, top_block, coop_this_block(self))
TOP_KERNEL(top_block_bf16, coop_bf16, top_block, coop_this_block(self))

#if COOP_HOST
#include "problem.h"

#define TOP_LAUNCH(kernel, config, p)                                                                       \
    ((p)->bf16 ? coop_launch(kernel##_bf16, config, (p)->out, (p)->indices, (p)->in, (p)->rows, (p)->width) \
               : coop_launch(kernel##_f32, config, (p)->out, (p)->indices, (p)->in, (p)->rows, (p)->width))

/* The top8 benchmark chose the numbers: a thread does best with some 128 bytes of a long row. */
static coop_status launch_top_k(const row_problem *p)
{
    coop_index warps = row_divide_up(p->width * (coop_index)row_element_bytes(p->bf16), 128LL * COOP_WARP_SIZE);
    if (warps > 1) {
        coop_index threads = warps * COOP_WARP_SIZE;
        coop_config config = {.grid = {p->rows},
                              .block = {threads < TOP_MOST_THREADS ? threads : TOP_MOST_THREADS},
                              .stream = bench_stream()};
        return TOP_LAUNCH(top_block, config, p);
    }
    bool is_narrow = p->width <= 128;
    coop_config config = {.grid = {coop_grid_for(p->rows, TOP_TILED_THREADS / (is_narrow ? 4 : 32))},
                          .stream = bench_stream()};
    return is_narrow ? TOP_LAUNCH(top_tile, config, p) : TOP_LAUNCH(top_warp, config, p);
}

/* Ties go to the earlier column. Places beyond the row's end get the column -1, and keep the NaN that they held. */
static void top_k_reference(row_values v)
{
    for (int place = 0; place < TOP_K; place++) {
        coop_index best = -1;
        for (int i = 0; i < v.width; i++) {
            bool left =
                place == 0 || v.in[i] < v.out[place - 1] || (v.in[i] == v.out[place - 1] && i > v.indices[place - 1]);
            if (left && (best < 0 || v.in[i] > v.in[best])) best = i;
        }
        v.indices[place] = best;
        v.out[place] = best < 0 ? NAN : v.in[best];
    }
}

static const row_operation TOP_8 = {"top8", launch_top_k, top_k_reference, TOP_K};
#endif
