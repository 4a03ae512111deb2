/* Scan, in one pass: each block scans a tile, and learns from the board what came before it. */
#ifndef COOP__ALGORITHMS_SCAN_H
#define COOP__ALGORITHMS_SCAN_H

#include "look_back.h"
#include "tile.h"

/* As many blocks as sm_90 has shared memory for: scan_large. */
typedef COOP_SHAPE(block(SCAN_THREADS), grid(COOP_DYNAMIC), min_blocks(5)) scanners;

COOP_FN int run_length(const coop__job *job) { return job->scan.run_vectors * PER_VECTOR; }

COOP_FN value fold_run(const coop__job *job, const element *run)
{
    value total = NEUTRAL;
    FOR_VECTORS(at, run_length(job))
    {
        coop_vector vector = coop_load_vector(run + at);
        COOP_UNROLL
        for (int i = 0; i < PER_VECTOR; i++) total = combine(total, to_value(job->keys, vector.VIEW[i]));
    }
    return total;
}

/* `before` joins each result last, so that a large prefix rounds once and does not swallow small elements. */
COOP_FN void scan_run(const coop__job *job, element *run, value before)
{
    value sum = NEUTRAL;
    FOR_VECTORS(at, run_length(job))
    {
        coop_vector vector = coop_load_vector(run + at);
        COOP_UNROLL
        for (int i = 0; i < PER_VECTOR; i++) {
            value next = combine(sum, to_value(job->keys, vector.VIEW[i]));
            vector.VIEW[i] = to_element(job->keys, combine(before, job->scan.exclusive ? sum : next));
            sum = next;
        }
        coop_store_vector(run + at, vector);
    }
}

COOP_KERNEL(KERNEL_NAME(scan, INSTANCE), scanners, (coop__job, job))
{
    COOP_SHARED(element, tile, SCAN_TILE);
    coop_group block = coop_this_block(self);
    begin_kernel(self);
    int run = run_length(&job);
    coop_index first = (coop_index)begin_turn(block, &job) * tile_size(block, run);
    int count = (int)lesser(job.count - first, tile_size(block, run));

    fetch_tile(block, &job, tile, run, first, count);
    continue_turn(block, &job);
    await_tile(block, &job, tile, run);

    value total, before_run = coop_exclusive_scan_total(block, fold_run(&job, own_run(block, tile, run)), FOLD, &total);
    value seed = job.scan.seed ? to_value(job.keys, load_element(job.storage, job.scan.seed, 0)) : NEUTRAL;
    value before_tile = combine(seed, look_back(block, ticket_of_turn(block, &job), total));
    scan_run(&job, own_run(block, tile, run), combine(before_tile, before_run));
    coop_sync_aligned(block); /* every run is scanned before other threads store it */
    store_tile(block, &job, first, tile, run, count);
}

#endif
