/* The program that gdb.sh stops in. */
#include <coop/coop.h>

typedef COOP_SHAPE(block(64), grid(2)) two_blocks;

COOP_KERNEL(squares, two_blocks, (int *, results))
{
    int id = (int)coop_thread_grid_id(self);
    int square = id * id;
    coop_sync(coop_this_block(self));
    results[id] = square; /* break here */
}

int main(void)
{
    int *results = coop_malloc(128 * sizeof *results);
    return !results || coop_launch(squares, (coop_config){0}, results) || coop_free(results);
}
