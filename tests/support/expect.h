/* Checks made inside a kernel, which takes a `test_report *report`. The host prints the first few that failed. */
#ifndef TEST_EXPECT_H
#define TEST_EXPECT_H

#include <coop/coop.h>

#include "../test.h"

enum { REPORTED_FAILURES = 8 };

typedef struct {
    int line;
    coop_index block, thread;
    long long got, want;
} test_failure;

typedef struct {
    unsigned checks, failures;
    test_failure first[REPORTED_FAILURES];
} test_report;

/* Both need `self` and `report` in scope. They order no memory. */
#define EXPECT_EQUAL(got, want) expect_equal(self, report, __LINE__, (long long)(got), (long long)(want))
#define EXPECT(condition) EXPECT_EQUAL((condition) ? 1 : 0, 1)

COOP_FN void expect_equal(coop_group self, test_report *report, int line, long long got, long long want)
{
    coop_atomic_add(&report->checks, 1U);
    if (got == want) return;

    unsigned earlier = coop_atomic_add(&report->failures, 1U);
    test_failure failure = {line, coop_block_id(self), coop_thread_id(self), got, want};
    if (earlier < REPORTED_FAILURES) report->first[earlier] = failure;
}

#if COOP_HOST
/* The report that a launch inside CHECK_KERNEL passes to its kernel. */
static test_report *device_report;

/* The launch succeeds, makes at least one check and fails none. */
#define CHECK_KERNEL(launch) (begin_report(), end_report(launch, __FILE__, __LINE__))

TEST_FN void begin_report(void) { device_report = TEST_DEVICE(test_report, 1); }

TEST_FN void end_report(coop_status launched, const char *file, int line)
{
    if (!test_status(launched ? launched : coop_synchronize(), COOP_OK, "", file, line)) return;

    const test_report *report = TEST_DOWNLOAD(test_report, device_report, 1);
    test_check(report->checks > 0 && report->failures == 0, file, line, "%u of the kernel's %u checks",
               report->failures, report->checks);
    for (unsigned i = 0; i < report->failures && i < REPORTED_FAILURES; i++) {
        test_failure failure = report->first[i];
        printf("    line %d, block %lld, thread %lld: %lld (0x%llx), not %lld\n", failure.line, failure.block,
               failure.thread, failure.got, (unsigned long long)failure.got, failure.want);
    }
}
#endif

#endif
