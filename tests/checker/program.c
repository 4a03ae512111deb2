/* The checker around a launch: its settings, the host's calls, and host code in a checked file. */
#include "support/cases.h"

#include <pthread.h>
#include <stdatomic.h>

typedef COOP_SHAPE(block(32), grid(COOP_DYNAMIC)) warps;

static char report[8192];

COOP_KERNEL(gather, warps, (int *, to), (const int *, from), (int, stride))
{
    to[coop_thread_grid_id(self) * stride] = from[coop_thread_grid_id(self)];
}

static coop_status quiet_gather(int *to, const int *from, int stride)
{
    capture streams = begin_capture();
    coop_status status = coop_launch(gather, (coop_config){.grid = {1}}, to, from, stride);
    end_capture(streams, report, sizeof report);
    return status;
}

static int *fresh_ints(int count) { return test_allocate((size_t)count * sizeof(int), true); }

static void test_one_run_shows_every_kind_that_is_on(void)
{
    int *to = fresh_ints(32), *fresh = fresh_ints(32);
    CHECK_ERROR(quiet_gather(to, fresh, 0), COOP_FAULT, "[data-race]");
    CHECK(count_text(report, "[data-race]") == 1 && count_text(report, "[uninitialized]") == 1);
    CHECK(strstr(report, "the kernel's argument 1") && strstr(report, "the kernel's argument 2"));

    setenv("COOP_IGNORE", "data-race", 1);
    CHECK_ERROR(quiet_gather(to, fresh, 0), COOP_FAULT, "[uninitialized]");
    CHECK(!strstr(report, "[data-race]"));
    setenv("COOP_IGNORE", "uninitialized,data-race", 1);
    CHECK_OK(quiet_gather(to, fresh, 0));
    setenv("COOP_IGNORE", "out-of-bounds", 1);
    CHECK_OK(quiet_gather(to, TEST_HOST(int, 32), 1));
    setenv("COOP_IGNORE", "data", 1);
    CHECK_ERROR(quiet_gather(to, fresh, 0), COOP_INVALID, "COOP_IGNORE names \"data\"");
    unsetenv("COOP_IGNORE");
}

static void test_what_initializes(void)
{
    int *to = fresh_ints(32), *from = fresh_ints(32), *copy = fresh_ints(32), host[32];
    CHECK_OK(coop_download(host, from, sizeof host));

    /* The bytes are those of fresh memory, so only the record of the writes tells. */
    CHECK_OK(coop_upload(from, host, 31 * sizeof(int)));
    CHECK_OK(coop_copy(copy, from, sizeof host, NULL));
    CHECK_ERROR(quiet_gather(to, copy, 1), COOP_FAULT, "byte 124");
    CHECK_OK(coop_memset(from + 31, host[0] & 0xff, sizeof(int)));
    CHECK_OK(coop_copy(copy, from, sizeof host, NULL));
    CHECK_OK(quiet_gather(to, copy, 1));

    /* The end of a kernel orders it before the next, whose other threads now read what it wrote. */
    int *first = fresh_ints(64);
    CHECK_OK(coop_launch(gather, (coop_config){.grid = {2}}, first, TEST_DEVICE(int, 64), 1));
    CHECK_OK(quiet_gather(to, first + 17, 1));
}

static void test_without_addr2line(void)
{
    const char *old_path = getenv("PATH");
    char *path = strdup(old_path ? old_path : ""), line[32];
    snprintf(line, sizeof line, ":%d: error: [data-race]", COOP__DESCRIPTOR(gather).line);
    setenv("PATH", "/nonexistent", 1);
    CHECK_ERROR(quiet_gather(fresh_ints(1), TEST_DEVICE(int, 32), 0), COOP_FAULT, "[data-race]");
    CHECK(strstr(report, line) && strstr(report, "install addr2line"));
    if (path) setenv("PATH", path, 1);
    free(path);
}

/* A kernel that acts on garbage might never end. */
COOP_KERNEL(loop_on_garbage, warps, (const volatile int *, fresh), (int *, to))
{
    while (fresh[0] != 1 && fresh[1] != 1) to[coop_thread_id(self)] = 0;
}

static void test_a_finding_ends_an_endless_kernel(void)
{
    int *fresh = fresh_ints(2), *to = fresh_ints(32);
    capture streams = begin_capture();
    coop_status status = coop_launch(loop_on_garbage, (coop_config){.grid = {1}}, fresh, to);
    end_capture(streams, report, sizeof report);
    CHECK_ERROR(status, COOP_FAULT, "[uninitialized]");
}

enum { ADDITIONS = 20000 };

static atomic_llong total;
static atomic_uchar small;

static void *add_often(void *unused)
{
    for (int i = 0; i < ADDITIONS; i++) {
        atomic_fetch_add(&total, 3);
        for (long long seen = atomic_load(&total); !atomic_compare_exchange_weak(&total, &seen, seen - 1);) continue;
    }
    return unused;
}

static void test_host_atomics_still_work(void)
{
    pthread_t other;
    if (pthread_create(&other, NULL, add_often, NULL)) abort();
    add_often(NULL);
    pthread_join(other, NULL);
    CHECK_EQUAL(atomic_load(&total), 2 * 2 * ADDITIONS);
    atomic_store(&small, 0xf0);
    CHECK_EQUAL(atomic_fetch_or(&small, 0x1c), 0xf0);
    CHECK_EQUAL(atomic_fetch_and(&small, 0x3f), 0xfc);
    CHECK_EQUAL(atomic_fetch_xor(&small, 0x0f), 0x3c);
    CHECK_EQUAL(atomic_fetch_sub(&small, 0x34), 0x33);
    CHECK_EQUAL(atomic_exchange(&small, 1), 0xff);
}

int main(void)
{
    test_one_run_shows_every_kind_that_is_on();
    test_what_initializes();
    test_without_addr2line();
    test_a_finding_ends_an_endless_kernel();
    test_host_atomics_still_work();
    return test_end();
}
