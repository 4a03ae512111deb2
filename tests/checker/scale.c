/* A large launch checks in bounded memory and linear time, and one that is too large is refused. */
#include <coop/coop.h>

#include "test.h"

#include <sys/resource.h>
#include <time.h>

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) tiles;

/* The ticket makes each block learn of all the blocks before it, which is the hard case for vector clocks. */
COOP_KERNEL(sum_with_ticket, tiles, (const int *, values), (int *, partials), (int *, tickets), (int *, total))
{
    COOP_SHARED(int, tile, 256);
    coop_group block = coop_this_block(self);
    coop_index t = coop_thread_id(self), blocks = coop_num_blocks(self);
    tile[t] = values[coop_thread_grid_id(self)] + values[0];
    coop_sync(block);
    if (t != 0) return;

    int sum = 0;
    for (int i = 0; i < 256; i++) sum += tile[i];
    partials[coop_block_id(self)] = sum;
    if (coop_atomic_add_explicit(tickets, 1, COOP_ACQ_REL, COOP_GRID) < blocks - 1) return;
    for (coop_index b = 0; b < blocks; b++) *total += partials[b];
}

/* Here every thread learns of all those before it. */
COOP_KERNEL(everyone_takes_a_ticket, tiles, (const int *, values), (int *, partials), (int *, tickets), (int *, total))
{
    (void)partials;
    int ticket = coop_atomic_add_explicit(tickets, 1, COOP_ACQ_REL, COOP_GRID);
    coop_atomic_add(total, values[ticket] + values[0]);
}

typedef coop_status launcher(coop_config config, const int *values, int *partials, int *tickets, int *total);

/* The least processor time of a few launches. */
static double seconds_for(launcher *launch, int blocks, int runs)
{
    double least = 1e9;
    int *values = TEST_DEVICE(int, 256 * blocks);
    REQUIRE_OK(coop_upload(values, &(int){1}, sizeof(int)));
    while (runs--) {
        int *partials = TEST_DEVICE(int, blocks), *tickets = TEST_DEVICE(int, 1), *total = TEST_DEVICE(int, 1);
        clock_t start = clock();
        CHECK_OK(launch((coop_config){.grid = {blocks}}, values, partials, tickets, total));
        double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        if (seconds < least) least = seconds;
        CHECK_EQUAL(*TEST_DOWNLOAD(int, total, 1), 256 * blocks + 1);
    }
    test_release();
    return least;
}

static void test_scaling(const char *name, launcher *launch)
{
    double small = seconds_for(launch, 410, 3), large = seconds_for(launch, 4100, 2);
    printf("%s: 104,960 threads in %.3f s, and 1,049,600 in %.3f s\n", name, small, large);
    /* Quadratic cost would give 100. The rest of the allowance is for caches, and for a busy machine. */
    CHECK_THAT(large < 25 * small, "%s takes %.1f times as long for ten times the threads", name, large / small);
}

int main(void)
{
    unsetenv("COOP_SEED");
    test_scaling("sum_with_ticket", COOP__LAUNCHER(sum_with_ticket));
    test_scaling("everyone_takes_a_ticket", COOP__LAUNCHER(everyone_takes_a_ticket));

    struct rusage usage;
    CHECK(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss < 1024 * 1024);
    printf("peak memory: %ld MiB\n", usage.ru_maxrss / 1024);

    /* Had any thread run, the null pointers would make this a fault. */
    CHECK_ERROR(coop_launch(sum_with_ticket, (coop_config){.grid = {262145}}, NULL, NULL, NULL, NULL), COOP_REFUSED,
                "the limit is 67108864 threads");
    return test_end();
}
