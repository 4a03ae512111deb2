/* The grid barrier of sync.h in cooperative_groups. */
#include "../sync.h"
#include "chain.cuh"

__global__ void __launch_bounds__(256) grid_barrier(void *io, int steps)
{
    cg::grid_group grid = cg::this_grid();
    unsigned thread = blockIdx.x * 256 + threadIdx.x, *values = static_cast<unsigned *>(io);

    values[thread] += 1;
    for (int step = 1; step < steps; step++) grid.sync();
    unsigned handed = values[(thread + 256) % (gridDim.x * 256)];
    grid.sync();
    values[thread] = handed;
}

static void launch(const bench_chain *, void *io, int steps, int blocks)
{
    launch_peer<Peer<unsigned, 256, 1, true>>(grid_barrier, io, steps, blocks);
}

int main(int argc, char **argv)
{
    bench_begin(argc, argv);
    bench_chain_run(&GRID_BARRIER, BENCH_ANY_COMPILER, "cooperative_groups", launch);
    return bench_end();
}
