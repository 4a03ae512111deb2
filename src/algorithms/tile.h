/* A tile: consecutive elements in a block's shared memory, of which each thread owns one run. */
#ifndef COOP__ALGORITHMS_TILE_H
#define COOP__ALGORITHMS_TILE_H

#include "value.h"

enum { RUN = RUN_VECTORS * PER_VECTOR, SCAN_TILE = SCAN_THREADS * RUN, SEGMENTED_TILE = SEGMENTED_THREADS * RUN };

enum { LINE_BYTES = 128 };

/* Below, `run` is the number of elements in each run: RUN, or an odd number of vectors' worth below it. */
COOP_FN int tile_size(coop_group block, int run) { return (int)coop_thread_count(block) * run; }

COOP_FN element *own_run(coop_group block, element *tile, int run) { return tile + (int)coop_thread_rank(block) * run; }

/* Runs the statement after it with the place of each of a run's vectors. */
#define FOR_VECTORS(at, run)                     \
    COOP_UNROLL                                  \
    for (int at = 0; at < RUN; at += PER_VECTOR) \
        if (at == 0 || at < (run))

/* Starts to fill the tile with `count` elements of the input, and zeros after them. await_tile ends it. */
COOP_FN void fetch_tile(coop_group block, const coop__job *job, element *tile, int run, coop_index first, int count)
{
    int rank = (int)coop_thread_rank(block), size = has_halves(job->storage) ? 2 : (int)sizeof(element);
    int bytes = count * size, whole = (bytes + VECTOR_BYTES - 1) & -VECTOR_BYTES;
    coop_copy_async(block, tile, element_at(job->storage, job->input, first), (unsigned)bytes);
    if (count == tile_size(block, run)) return;

    coop_vector zeros = {{0}};
    if (bytes + rank < whole) ((char *)tile)[bytes + rank] = 0;
    COOP__ROLLED
    for (int at = whole + rank * VECTOR_BYTES; at < tile_size(block, run) * size;
         at += (int)coop_thread_count(block) * VECTOR_BYTES)
        coop_store_vector((char *)tile + at, zeros);
}

/* Synchronizes the block. Each thread may then read its own run. Halves arrive packed, and are spread out here. */
COOP_FN void await_tile(coop_group block, const coop__job *job, element *tile, int run)
{
    coop_copy_wait(block);
    if (!has_halves(job->storage)) return;

    unsigned pairs[RUN / 2];
    const unsigned *packed = (const unsigned *)tile + coop_thread_rank(block) * (run / 2);
    coop_load_items(coop_this_thread(block), pairs, RUN / 2, packed, run / 2, 0);
    coop_sync_aligned(block); /* every packed run is read before any is overwritten */
    FOR_VECTORS(at, run)
    {
        coop_vector vector;
        COOP_UNROLL
        for (int i = 0; i < PER_VECTOR; i++) vector.VIEW[i] = widened(job->storage, pairs[(at + i) / 2] >> i % 2 * 16);
        coop_store_vector(own_run(block, tile, run) + at, vector);
    }
}

/* Each thread packs two at a time, from the first whole word on. */
COOP_FN void store_halves(coop_group block, coop__storage storage, unsigned short *to, const element *tile, int count)
{
    int rank = (int)coop_thread_rank(block), lead = (int)((uintptr_t)to / 2 % 2);
    COOP__ROLLED
    for (int i = lead + 2 * rank; i + 1 < count; i += 2 * (int)coop_thread_count(block))
        *(unsigned *)(to + i) = narrowed(storage, tile[i]) | (unsigned)narrowed(storage, tile[i + 1]) << 16;
    if (rank == 0 && count > 0 && lead) to[0] = narrowed(storage, tile[0]);
    if (rank == 0 && count > lead && (count - lead) % 2) to[count - 1] = narrowed(storage, tile[count - 1]);
}

/* Writes `count` elements of the tile to the output, from `first` on. */
COOP_FN void store_tile(coop_group block, const coop__job *job, coop_index first, const element *tile, int run,
                        int count)
{
    if (has_halves(job->storage)) {
        store_halves(block, job->storage, (unsigned short *)job->output + first, tile, count);
        return;
    }
    element *to = (element *)job->output + first;
    int rank = (int)coop_thread_rank(block), threads = (int)coop_thread_count(block);
    if (count < tile_size(block, run) || !is_vector_aligned(to)) {
        int lead = (int)((uintptr_t)to % LINE_BYTES / sizeof(element)); /* so that each warp writes whole lines */
        COOP__ROLLED /* unrolled, it has nvcc spill registers on every path */
        for (int i = rank - lead + (rank < lead ? threads : 0); i < count; i += threads) to[i] = tile[i];
        return;
    }
    FOR_VECTORS(at, run)
    {
        int i = at * threads + rank * PER_VECTOR;
        coop_store_vector_streaming(to + i, coop_load_vector(tile + i));
    }
}

#endif
