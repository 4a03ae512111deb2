/*
 * Times a collective as a dependent chain: each thread loads its input x, sets v = x, and then replaces v, `steps`
 * times over, with a function of x and of the collective's result on v. coop and the peers share one bench_chain, so
 * they do the same work and are checked against the same serial reference.
 */
#ifndef BENCH_CHAIN_H
#define BENCH_CHAIN_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As group_threads: the group is the whole grid. */
#define BENCH_WHOLE_GRID 0

typedef struct {
    const char *latency_row;    /* timed at one block a multiprocessor */
    const char *throughput_row; /* timed at full occupancy; may be null */
    const char *variant;        /* tells a row's cases apart */
    int block_threads;
    int group_threads;
    int words;     /* the 32-bit words of one thread's value */
    bool is_float; /* floats are compared to within rounding, and anything else exactly */
    /* One step of one group, serially. */
    void (*step)(void *values, const void *inputs, int threads);
} bench_chain;

/* Enqueues the kernel. `io` holds one value a thread, and takes the final v in place of x. */
typedef void bench_chain_launch(const bench_chain *chain, void *io, int steps, int blocks);

/* Checks, times and records whichever of the chain's rows are wanted, in nanoseconds a step. */
void bench_chain_run(const bench_chain *chain, const char *compiler, const char *who, bench_chain_launch *launch);

#ifdef __cplusplus
}
#endif

#endif
