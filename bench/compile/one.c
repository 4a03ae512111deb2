/* One block reduce, for speed.py to compile. one.cu is its twin. */
#include <coop/coop.h>

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) shape;

COOP_KERNEL(timed_kernel, shape, (float *, io))
{
    coop_index i = coop_thread_grid_id(self);
    io[i] = coop_reduce(coop_this_block(self), io[i], COOP_SUM);
}
