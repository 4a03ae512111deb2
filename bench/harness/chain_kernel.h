/* coop's side of a chain: see chain.h. */
#ifndef BENCH_CHAIN_KERNEL_H
#define BENCH_CHAIN_KERNEL_H

#include <coop/coop.h>

/*
 * Defines a kernel with `define`, which is COOP_KERNEL or COOP_COOPERATIVE_KERNEL. It makes the group `g` from `self`,
 * once, and then evaluates `next`, an expression of g, x and v, at every step.
 */
#define BENCH_CHAIN_KERNEL(define, name, shape, type, group, next) \
    define(name, shape, (void *, io), (int, steps))                \
    {                                                              \
        coop_group g = group;                                      \
        type x = ((type *)io)[coop_thread_grid_id(self)], v = x;   \
        for (int step = 0; step < steps; step++) v = next;         \
        ((type *)io)[coop_thread_grid_id(self)] = v;               \
    }                                                              \
    BENCH_CHAIN_LAUNCHER(name)

#if COOP_HOST
#include "chain.h"

/* Defines launch_NAME, a bench_chain_launch for a kernel of those two parameters. */
#define BENCH_CHAIN_LAUNCHER(name)                                                       \
    static void launch_##name(const bench_chain *chain, void *io, int steps, int blocks) \
    {                                                                                    \
        coop_config config = {.grid = {blocks}, .block = {chain->block_threads}};        \
        bench_must(coop_launch(name, config, io, steps));                                \
    }

static inline void bench_chain_run_coop(const bench_chain *chain, bench_chain_launch *launch)
{
    bench_chain_run(chain, BENCH_COMPILER, "coop", launch);
}
#else
#define BENCH_CHAIN_LAUNCHER(name)
#endif

#endif
