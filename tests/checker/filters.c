/* Warnings, and the settings that silence reports or make them errors. */
#include "support/cases.h"

typedef COOP_SHAPE(block(32), grid(1)) warp;

static char report[8192];

/* The lines of the statements below. */
enum { WARNING_LINE = __LINE__ + 5, WRITE_LINE = __LINE__ + 10, READ_LINE };

COOP_KERNEL(warn, warp, (int *, cells))
{
    coop_index t = coop_block_id(self) + *cells;
    coop__warn(COOP__SITE("a call"), "overflow", "block %lld wraps", t, 0, 0);
}

COOP_KERNEL(race, warp, (volatile int *, cells))
{
    if (coop_thread_id(self) == 0) cells[0] = 1;
    if (coop_thread_id(self) == 1) cells[1] = cells[0];
}

static coop_status run(bool racing, const char *ignored, int line)
{
    char value[256];
    snprintf(value, sizeof value, ignored, line);
    setenv("COOP_IGNORE", value, 1);
    int *cells = TEST_DEVICE(int, 2);
    capture streams = begin_capture();
    coop_status status =
        racing ? coop_launch(race, (coop_config){0}, cells) : coop_launch(warn, (coop_config){0}, cells);
    end_capture(streams, report, sizeof report);
    return status;
}

static void test_a_warning_leaves_the_status(void)
{
    CHECK_OK(run(false, "", 0));
    CHECK_THAT(find_line(report, __FILE__, WARNING_LINE) == report
                   && count_text(report, ": warning: [overflow] block 0 wraps") == 1,
               "%s", report);
    CHECK(strstr(report, "seen 32 times") && strstr(report, "in kernel warn") && !strstr(report, "error"));

    int printed = 1;
    for (int launch = 0; launch < 20; launch++) {
        CHECK_OK(run(false, "", 0));
        printed += count_text(report, "warning: [");
    }
    CHECK_EQUAL(printed, 10);
}

static void test_strict_and_silenced_warnings(void)
{
    setenv("COOP_STRICT", "1", 1);
    CHECK_ERROR(run(false, "", 0), COOP_FAULT, "[overflow]");
    CHECK(strstr(report, ": error: [overflow]") && !strstr(report, "warning"));
    static const char *const silencers[] = {"overflow", "filters.c:%d", "data-race, overflow@checker/filters.c:%d"};
    for (int i = 0; i < COUNT_OF(silencers); i++) CHECK(run(false, silencers[i], WARNING_LINE) == COOP_OK && !*report);
    static const char *const others[] = {"unchecked", "ilters.c:%d", "filters.c:%d0", "data-race@filters.c:%d"};
    for (int i = 0; i < COUNT_OF(others); i++) CHECK_EQUAL(run(false, others[i], WARNING_LINE), COOP_FAULT);
    setenv("COOP_STRICT", "yes", 1);
    CHECK_ERROR(run(false, "", 0), COOP_INVALID, "COOP_STRICT");
    unsetenv("COOP_STRICT");
}

static void test_either_line_silences_a_race(void)
{
    CHECK_OK(run(true, "filters.c:%d", WRITE_LINE));
    CHECK_OK(run(true, "data-race@filters.c:%d", READ_LINE));
    CHECK_EQUAL(run(true, "uninitialized@filters.c:%d", READ_LINE), COOP_FAULT);
    CHECK_EQUAL(run(true, "filters.c:%d", WARNING_LINE), COOP_FAULT);
}

static void test_bad_entries(void)
{
    static const char *const bad[] = {"deadlock",   "filters.c", "filters.c:", ":3",
                                      "race@a.c:3", "overflow@", "a.c:3x",     ",overflow"};
    for (int i = 0; i < COUNT_OF(bad); i++) CHECK_ERROR(run(true, bad[i], 0), COOP_INVALID, "COOP_IGNORE names");
}

int main(void)
{
    test_a_warning_leaves_the_status();
    test_strict_and_silenced_warnings();
    test_either_line_silences_a_race();
    test_bad_entries();
    return test_end();
}
