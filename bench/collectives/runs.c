/* coop_group_at and a sum. See runs.h. */
#include <coop/coop.h>

#include "runs.h"

typedef COOP_SHAPE(block(RUNS_THREADS), grid(COOP_DYNAMIC)) runs_shape;

#if COOP_HOST
#define LAUNCHER(name)                                                                    \
    static void launch_##name(const void *context)                                        \
    {                                                                                     \
        const runs_run *run = context;                                                    \
        coop_config config = {.grid = {run->blocks}, .stream = bench_stream()};           \
        bench_must(coop_launch(name, config, run->out, run->in, run->steps, run->scale)); \
    }
#else
#define LAUNCHER(name)
#endif

#define KERNEL(name, in_block, once)                                                                         \
    COOP_KERNEL(name, runs_shape, (float *, out), (const unsigned *, in), (unsigned, steps), (float, scale))                                                                                              \
    {                                                                                                        \
        coop_group parent = (in_block) ? coop_this_block(self) : coop_this_warp(self);                       \
        unsigned thread = (unsigned)coop_thread_grid_id(self);                                               \
        RUNS_BODY(thread, in_block, once,                                                                    \
                  coop_reduce(coop_virtual_group(COOP_THREAD, parent, coop_group_at(starts)), v, COOP_SUM)); \
    }                                                                                                        \
    LAUNCHER(name)

KERNEL(runs_in_warp, false, false)
KERNEL(runs_in_warp_once, false, true)
KERNEL(runs_in_block, true, false)
KERNEL(runs_in_block_once, true, true)

#if COOP_HOST
BENCH(runs)
{
    runs_measure(false, launch_runs_in_warp, launch_runs_in_warp_once, BENCH_COMPILER, "coop");
    runs_measure(true, launch_runs_in_block, launch_runs_in_block_once, BENCH_COMPILER, "coop");
}
#endif
