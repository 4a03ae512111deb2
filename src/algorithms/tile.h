/* A tile: consecutive elements in a block's shared memory, of which each thread owns one run. */
#ifndef COOP__ALGORITHMS_TILE_H
#define COOP__ALGORITHMS_TILE_H

#include "value.h"

enum { RUN = RUN_VECTORS * PER_VECTOR, SCAN_TILE = SCAN_THREADS * RUN, SEGMENTED_TILE = SEGMENTED_THREADS * RUN };

enum { LINE_BYTES = 128 };

COOP_FN int tile_size(coop_group block) { return (int)coop_thread_count(block) * RUN; }

/* Starts to fill the tile with `count` elements, and zeros after them. coop_copy_wait ends it. */
COOP_FN void fetch_tile(coop_group block, element *tile, const element *from, int count)
{
    coop_copy_async(block, tile, from, (unsigned)count * sizeof(element));
    for (int i = count + (int)coop_thread_rank(block); i < tile_size(block); i += (int)coop_thread_count(block))
        tile[i] = 0;
}

COOP_FN element *own_run(coop_group block, element *tile) { return tile + (int)coop_thread_rank(block) * RUN; }

COOP_FN void store_tile(coop_group block, element *to, const element *tile, int count)
{
    int rank = (int)coop_thread_rank(block), threads = (int)coop_thread_count(block);
    if (count < tile_size(block) || !is_vector_aligned(to)) {
        int lead = (int)((uintptr_t)to % LINE_BYTES / sizeof(element)); /* so that each warp writes whole lines */
        for (int i = rank - lead + (rank < lead ? threads : 0); i < count; i += threads) to[i] = tile[i];
        return;
    }
    COOP_UNROLL
    for (int row = 0; row < RUN_VECTORS; row++) {
        int i = (row * threads + rank) * PER_VECTOR;
        coop_store_vector_streaming(to + i, coop_load_vector(tile + i));
    }
}

#endif
