/* What the CPU back end must let run, and what a seed does to the order of things. */
#include "support/cases.h"

#include <pthread.h>

typedef COOP_SHAPE(block(128), grid(2)) two_blocks;
typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) tiles;
typedef COOP_SHAPE(block(32), grid(1)) one_warp;
typedef COOP_SHAPE(block(1), grid(1)) one_thread;

enum { THREADS = 256, RESIDENT_TILES = 32, POLLS = 200000 };

/* Each block waits for the next, so all must be resident, on whichever workers. */
COOP_KERNEL(wait_for_next_block, tiles, (int *, flags))
{
    coop_index block = coop_block_id(self);
    if (coop_thread_id(self) != 0) return;
    while (block + 1 < coop_num_blocks(self) && !coop_atomic_load(&flags[block + 1])) continue;
    coop_atomic_store(&flags[block], 1);
}

static void test_resident_blocks_run_together(void)
{
    static const char *const workers[] = {"1", "3", "64"};
    coop_index resident = 0;
    CHECK_OK(coop_resident_blocks(wait_for_next_block, &resident, (coop_config){0}));
    CHECK_EQUAL(resident, RESIDENT_TILES);
    for (int i = 0; i < COUNT_OF(workers); i++) {
        int *flags = TEST_DEVICE(int, RESIDENT_TILES);
        setenv("COOP_THREADS", workers[i], 1);
        CHECK_OK(coop_launch(wait_for_next_block, (coop_config){.grid = {RESIDENT_TILES}}, flags));
        CHECK_EQUAL(*TEST_DOWNLOAD(int, flags, 1), 1);
    }
    unsetenv("COOP_THREADS");
}

COOP_KERNEL(poll_while_counting, one_thread, (const int *, stop), (unsigned *, result))
{
    unsigned x = 1;
    for (int i = 0; i < POLLS && !coop_atomic_load(stop); i++) x = 3 * x + 1;
    *result = x;
}

/* Its registers and stack are the same at each poll, and only memory shows that it gets anywhere. */
__attribute__((noinline)) static bool count_in_memory(volatile int *count) { return ++*count < 10 * POLLS; }

COOP_KERNEL(poll_while_counting_in_memory, one_thread, (const int *, stop), (int *, count))
{
    while (!coop_atomic_load(stop) && count_in_memory(count)) continue;
}

static void test_bounded_polling_is_no_deadlock(void)
{
    int *stop = TEST_DEVICE(int, 1), *count = TEST_DEVICE(int, 1);
    unsigned *result = TEST_DEVICE(unsigned, 1), x = 1;
    for (int i = 0; i < POLLS; i++) x = 3 * x + 1;
    CHECK_OK(coop_launch(poll_while_counting, (coop_config){0}, stop, result));
    CHECK_EQUAL(*TEST_DOWNLOAD(unsigned, result, 1), x);
    CHECK_OK(coop_launch(poll_while_counting_in_memory, (coop_config){0}, stop, count));
    CHECK_EQUAL(*TEST_DOWNLOAD(int, count, 1), 10 * POLLS);
}

/* The count is in more memory than the back end compares, so it cannot know that nothing changes. */
static void test_polling_beside_much_memory(void)
{
    int *stop = TEST_DEVICE(int, 1), *count = coop_malloc((size_t)300 << 20);
    test_require(CHECK(count != NULL));
    CHECK_OK(coop_memset(count, 0, sizeof *count));
    CHECK_OK(coop_launch(poll_while_counting_in_memory, (coop_config){0}, stop, count));
    CHECK_OK(coop_free(count));
}

typedef struct {
    int tickets[THREADS], lanes[THREADS];
} schedule;

COOP_KERNEL(observe, two_blocks, (int *, next), (schedule *, seen))
{
    coop_index t = coop_thread_grid_id(self);
    seen->tickets[t] = coop_atomic_add(next, 1);
    seen->lanes[t] = (int)coop_thread_count(coop_coalesced(self));
}

static const schedule *schedule_of(const char *seed)
{
    schedule *seen = TEST_DEVICE(schedule, 1);
    setenv("COOP_SEED", seed, 1);
    REQUIRE_OK(coop_launch(observe, (coop_config){0}, TEST_DEVICE(int, 1), seen));
    unsetenv("COOP_SEED");
    return TEST_DOWNLOAD(schedule, seen, 1);
}

static int partial_masks(const schedule *seen)
{
    int count = 0;
    for (int t = 0; t < THREADS; t++) count += seen->lanes[t] < COOP_WARP_SIZE;
    return count;
}

static void test_seeds(void)
{
    CHECK_EQUAL(partial_masks(schedule_of("")), 0);
    CHECK(memcmp(schedule_of("7"), schedule_of("7"), sizeof(schedule)) == 0);
    CHECK(memcmp(schedule_of("7"), schedule_of("8"), sizeof(schedule)) != 0);

    int partial = 0, blocks_swapped = 0, lanes_far_apart = 0;
    for (int seed = 0; seed < 20; seed++) {
        char text[16];
        snprintf(text, sizeof text, "%d", seed);
        const schedule *seen = schedule_of(text);
        partial += partial_masks(seen);
        blocks_swapped += seen->tickets[THREADS / 2] < seen->tickets[0];
        lanes_far_apart += abs(seen->tickets[0] - seen->tickets[1]) > 2 * COOP_WARP_SIZE;
    }
    CHECK(partial > 0 && partial < 20 * THREADS);
    CHECK(blocks_swapped > 0 && blocks_swapped < 20);
    CHECK(lanes_far_apart > 0);
}

COOP_KERNEL(read_fresh_shared, one_warp, (int *, seen))
{
    COOP_SHARED(int, fresh, 32);
    seen[coop_lane_id(self)] = fresh[coop_lane_id(self)];
    fresh[coop_lane_id(self)] = 0;
}

static void test_shared_memory_starts_as_garbage(void)
{
    int *seen = TEST_DEVICE(int, 32);
    setenv("COOP_IGNORE", "uninitialized", 1);
    for (int launch = 0; launch < 2; launch++) {
        CHECK_OK(coop_launch(read_fresh_shared, (coop_config){0}, seen));
        CHECK(TEST_DOWNLOAD(int, seen, 32)[31] != 0);
    }
    unsetenv("COOP_IGNORE");
}

static void test_bad_settings(void)
{
    static const char *const settings[][2] = {
        {"COOP_SEED", "abc"},  {"COOP_SEED", "-1"},    {"COOP_SEED", "99999999999999999999"},
        {"COOP_THREADS", "0"}, {"COOP_STACK_KB", "1"}, {"COOP_HANG_SECONDS", "1.5"},
    };
    for (int i = 0; i < COUNT_OF(settings); i++) {
        setenv(settings[i][0], settings[i][1], 1);
        CHECK_ERROR(coop_launch(wait_for_next_block, (coop_config){.grid = {1}}, NULL), COOP_INVALID, settings[i][0]);
        unsetenv(settings[i][0]);
    }
}

COOP_KERNEL(sum_or_leave, tiles, (int *, total), (bool, leave))
{
    if (leave && coop_thread_id(self) == 3) return;
    int sum = coop_reduce(coop_this_block(self), 1, COOP_SUM);
    if (coop_thread_id(self) == 0) coop_atomic_add(total, sum);
}

/* Returns its argument if every launch did as it should. */
static void *launch_often(void *total)
{
    for (int i = 0; i < 12; i++) {
        bool leave = i % 4 == 1;
        coop_status status = coop_launch(sum_or_leave, (coop_config){.grid = {20}}, total, leave);
        if (leave ? status != COOP_FAULT || !strstr(coop_error(), "[exited]") : status != COOP_OK) return NULL;
    }
    return total;
}

static void test_host_threads_fault_apart(void)
{
    enum { HOSTS = 3 };
    static char reports[1 << 16];
    pthread_t hosts[HOSTS];
    void *totals[HOSTS];
    for (int i = 0; i < HOSTS; i++) totals[i] = TEST_DEVICE(int, 1);
    capture streams = begin_capture();
    for (int i = 0; i < HOSTS; i++)
        if (pthread_create(&hosts[i], NULL, launch_often, totals[i])) abort();
    for (int i = 0; i < HOSTS; i++) pthread_join(hosts[i], &totals[i]);
    end_capture(streams, reports, sizeof reports);
    CHECK_EQUAL(count_text(reports, "error: [exited]"), 3 * HOSTS);
    for (int i = 0; i < HOSTS; i++)
        if (CHECK(totals[i])) CHECK_EQUAL(*TEST_DOWNLOAD(int, totals[i], 1), 9 * 20 * 256);
}

int main(void)
{
    unsetenv("COOP_SEED");
    test_resident_blocks_run_together();
    test_bounded_polling_is_no_deadlock();
    test_polling_beside_much_memory();
    test_seeds();
    test_shared_memory_starts_as_garbage();
    test_bad_settings();
    test_host_threads_fault_apart();
    return test_end();
}
