/* Select, in one pass: each block packs a tile, and learns from the board how many elements were kept before it. */
#ifndef COOP__ALGORITHMS_SELECT_H
#define COOP__ALGORITHMS_SELECT_H

#include "look_back.h"
#include "tile.h"

#include "key.h"

/* A run fills most of the registers that four blocks leave: select_large. */
typedef COOP_SHAPE(block(SCAN_THREADS), grid(COOP_DYNAMIC), min_blocks(4)) selectors;

/* These give one bit for each element of a run. */

COOP_FN unsigned choose_by_flag(const unsigned char *flags)
{
    unsigned chosen = 0;
    COOP_UNROLL
    for (int i = 0; i < RUN; i++) chosen |= flags[i] ? 1U << i : 0;
    return chosen;
}

COOP_FN unsigned choose_by_key(const coop__job *job, const coop_vector *run)
{
    unsigned inside = 0;
    COOP_UNROLL
    for (int i = 0; i < RUN; i++) {
        element key = key_of(job->keys, run[i / PER_VECTOR].VIEW[i % PER_VECTOR]);
        inside |= key - (element)job->select.least <= (element)job->select.span ? 1U << i : 0;
    }
    return job->select.outside ? ~inside : inside;
}

COOP_FN unsigned lowest_bits(int count) { return count > 0 ? (1U << lesser(count, RUN)) - 1 : 0; }

/* With flags, the launch has SCAN_TILE bytes of dynamic shared memory for them. */
COOP_KERNEL(KERNEL_NAME(select, INSTANCE), selectors, (coop__job, job))
{
    COOP_SHARED(element, tile, SCAN_TILE);
    unsigned char *flags = (unsigned char *)coop_dynamic_shared(self);
    coop_group block = coop_this_block(self);
    begin_kernel(self);
    coop_index first = (coop_index)begin_turn(block, &job) * SCAN_TILE;
    int count = (int)lesser(job.count - first, SCAN_TILE), rank = (int)coop_thread_rank(block);

    fetch_tile(block, &job, tile, RUN, first, count);
    if (job.select.flags) {
        coop_copy_async(block, flags, job.select.flags + first, count);
        COOP__ROLLED
        for (int i = count + rank; i < SCAN_TILE; i += SCAN_THREADS) flags[i] = 0;
    }
    continue_turn(block, &job);
    await_tile(block, &job, tile, RUN);
    ticket own = ticket_of_turn(block, &job);

    coop_vector run[RUN_VECTORS];
    COOP_UNROLL
    for (int i = 0; i < RUN_VECTORS; i++) run[i] = coop_load_vector(own_run(block, tile, RUN) + i * PER_VECTOR);
    unsigned chosen = job.select.flags ? choose_by_flag(flags + rank * RUN) : choose_by_key(&job, run);
    chosen &= lowest_bits(count - rank * RUN);

    int kept, place = coop_exclusive_scan_total(block, coop_popcount32(chosen), COOP_SUM, &kept);
    coop_sync_aligned(block); /* every run is in registers before the tile is overwritten */
    COOP_UNROLL
    for (int i = 0; i < RUN; i++)
        if (chosen & 1U << i) tile[place++] = run[i / PER_VECTOR].VIEW[i % PER_VECTOR];

    coop_index kept_before = (coop_index)look_back(block, own, (value)kept); /* its barrier ends the packing */
    store_tile(block, &job, kept_before, tile, RUN, kept);
    if (own.number == own.count - 1 && rank == 0) *job.select.kept = kept_before + kept;
}

#endif
