/* A cooperative grid of more than 256 blocks takes paths of its own, which the default device is too small for. */
#include <coop/coop.h>

#include "test.h"

typedef COOP_SHAPE(block(4), grid(COOP_DYNAMIC)) small_blocks;

/* Counts the threads that see a wrong result. */
COOP_COOPERATIVE_KERNEL(collectives, small_blocks, (int *, cells), (int *, wrong))
{
    coop_group grid = coop_this_grid(self);
    int rank = (int)coop_thread_grid_id(self), count = (int)coop_count(COOP_THREAD, grid);
    cells[rank] = rank;
    coop_sync(grid);
    bool right = cells[count - 1 - rank] == count - 1 - rank;
    right &= coop_reduce(grid, rank, COOP_SUM) == count * (count - 1) / 2;
    right &= coop_reduce(grid, rank, COOP_MAX) == count - 1;
    right &= coop_exclusive_scan(grid, 2, COOP_SUM) == 2 * rank;
    right &= coop_broadcast(grid, rank, count - 1) == count - 1;
    if (!right) coop_atomic_add(wrong, 1);
}

#if COOP_HOST
static void test_size(const char *multiprocessors, coop_index blocks)
{
    coop_index resident = 0;
    setenv("COOP_MULTIPROCESSORS", multiprocessors, 1);
    CHECK_EQUAL(test_properties().multiprocessors, blocks / 32);
    CHECK_OK(coop_resident_blocks(collectives, &resident, (coop_config){0}));
    CHECK_EQUAL(resident, blocks);

    int *cells = TEST_DEVICE(int, 4 * blocks), *wrong = TEST_DEVICE(int, 1);
    CHECK_OK(coop_launch(collectives, (coop_config){.grid = {COOP_FIT}}, cells, wrong));
    CHECK_EQUAL(*TEST_DOWNLOAD(int, wrong, 1), 0);
    CHECK_EQUAL(*TEST_DOWNLOAD(int, cells + 4 * blocks - 1, 1), 4 * blocks - 1);
    CHECK_ERROR(coop_launch(collectives, (coop_config){.grid = {blocks + 1}}, cells, wrong), COOP_REFUSED, "resident");
}

int main(void)
{
    _Static_assert(COOP__FEW_BLOCKS < 288, "the grids below no longer take the paths for many blocks");
    test_size("9", 288);
    test_size("1", 32); /* the workspace goes from one path to the other */
    test_size("33", 1056);

    coop_properties properties;
    setenv("COOP_MULTIPROCESSORS", "257", 1);
    CHECK_ERROR(coop_get_properties(&properties), COOP_INVALID, "COOP_MULTIPROCESSORS");
    setenv("COOP_MULTIPROCESSORS", "0", 1);
    CHECK_ERROR(coop_launch(collectives, (coop_config){.grid = {1}}, NULL, NULL), COOP_INVALID, "from 1 to 256");
    return test_end();
}
#endif
