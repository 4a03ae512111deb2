/* Stacks on a system that runs out of guard pages. This program's madvise and mprotect stand in for that system's. */
#include "support/cases.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>

typedef COOP_SHAPE(block(32), grid(1)) one_warp;

static int guards_left = 5;

int madvise(void *start, size_t bytes, int advice) /* NOLINT(readability-inconsistent-declaration-parameter-name) */
{
    (void)start;
    (void)bytes;
    (void)advice;
    errno = EINVAL;
    return -1;
}

int mprotect(void *start, size_t bytes, int access) /* NOLINT(readability-inconsistent-declaration-parameter-name) */
{
    if (access != PROT_NONE || guards_left-- > 0) return (int)syscall(SYS_mprotect, start, bytes, access);
    errno = ENOMEM;
    return -1;
}

static int descend(int levels)
{
    volatile char frame[512];
    for (size_t i = 0; i < sizeof frame; i++) frame[i] = 1;
    return levels ? descend(levels - 1) + frame[0] : 0;
}

COOP_KERNEL(use_stack, one_warp, (int *, result), (int, lane), (int, levels))
{
    if (coop_lane_id(self) == lane) *result = descend(levels);
}

static coop_status quiet_launch(int lane, int levels)
{
    static char report[4096];
    int *result = TEST_DEVICE(int, 1);
    capture streams = begin_capture();
    coop_status status = coop_launch(use_stack, (coop_config){0}, result, lane, levels);
    end_capture(streams, report, sizeof report);
    return status;
}

int main(void)
{
    enum { GUARDED_LANE = 1, UNGUARDED_LANE = 20, JUST_TOO_DEEP = 150 };
    setenv("COOP_STACK_KB", "64", 1);
    CHECK_OK(quiet_launch(GUARDED_LANE, 1));
    CHECK(guards_left < 0);
    CHECK_ERROR(quiet_launch(GUARDED_LANE, JUST_TOO_DEEP), COOP_FAULT, "[stack-overflow]");
    CHECK_ERROR(quiet_launch(UNGUARDED_LANE, JUST_TOO_DEEP), COOP_FAULT, "[stack-overflow]");
    CHECK_OK(quiet_launch(UNGUARDED_LANE, 1));
    return test_end();
}
