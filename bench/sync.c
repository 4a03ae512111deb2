/* The barrier across a cooperative grid. */
#include "harness/chain_kernel.h"

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) block256;

COOP_COOPERATIVE_KERNEL(grid_barrier, block256, (void *, io), (int, steps))
{
    coop_group grid = coop_this_grid(self);
    coop_index thread = coop_thread_rank(grid);
    unsigned *values = (unsigned *)io;

    values[thread] += 1;
    for (int step = 1; step < steps; step++) coop_sync(grid); /* every value is raised before any is read */
    unsigned handed = values[(thread + 256) % coop_thread_count(grid)];
    coop_sync(grid); /* every value is read before any is replaced */
    values[thread] = handed;
}
BENCH_CHAIN_LAUNCHER(grid_barrier)

#if COOP_HOST
#include "sync.h"

int main(int argc, char **argv)
{
    bench_begin(argc, argv);
    bench_chain_run_coop(&GRID_BARRIER, launch_grid_barrier);
    return bench_end();
}
#endif
