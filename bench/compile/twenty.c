/* Twenty collectives, five for each of four types, for speed.py to compile. twenty.cu is its twin. */
#include <coop/coop.h>

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) shape;

#define FIVE_COLLECTIVES(x)                      \
    x += coop_reduce(warp, x, COOP_SUM);         \
    x += coop_inclusive_scan(warp, x, COOP_SUM); \
    x += coop_reduce(block, x, COOP_SUM);        \
    x += coop_reduce(block, x, COOP_MAX);        \
    x += coop_exclusive_scan(block, x, COOP_SUM)

COOP_KERNEL(timed_kernel, shape, (int *, ints), (long long *, longs), (float *, floats), (double *, doubles))
{
    coop_group warp = coop_this_warp(self), block = coop_this_block(self);
    coop_index i = coop_thread_grid_id(self);
    FIVE_COLLECTIVES(ints[i]);
    FIVE_COLLECTIVES(longs[i]);
    FIVE_COLLECTIVES(floats[i]);
    FIVE_COLLECTIVES(doubles[i]);
}
