/* For tests of what the checker says about the host's calls. */
#ifndef TESTS_SUPPORT_REPORTS_H
#define TESTS_SUPPORT_REPORTS_H

#include "cases.h"

static struct {
    capture streams;
    coop_status status;
    char text[8192];
} reported;

/* Makes a call, and keeps what it prints in reported.text. */
#define CAPTURED(call)                                             \
    (reported.streams = begin_capture(), reported.status = (call), \
     end_capture(reported.streams, reported.text, sizeof reported.text), reported.status)

TEST_FN bool check_report(bool held, const char *file, int line)
{
    return test_check(held, file, line, "status %d and\n%s", (int)reported.status, reported.text);
}

/* The call prints nothing; prints one error with that text, and fails; or prints one such warning, and succeeds. */
#define CHECK_CLEAN(call) check_report(CAPTURED(call) == COOP_OK && !*reported.text, __FILE__, __LINE__)
#define CHECK_FAULT(call, wanted) CHECK_ONE(CAPTURED(call) == COOP_FAULT, ": error: ", wanted)
#define CHECK_WARNING(call, wanted) CHECK_ONE(CAPTURED(call) == COOP_OK, ": warning: ", wanted)
#define CHECK_ONE(held, label, wanted) \
    check_report((held) && count_text(reported.text, label) == 1 && strstr(reported.text, wanted), __FILE__, __LINE__)
/* The last report names this line of the calling file. */
#define CHECK_NAMES(line) check_report(find_line(reported.text, __FILE__, line), __FILE__, __LINE__)

#endif
