/* For tests of what the checker prints. */
#ifndef TESTS_SUPPORT_REPORTS_H
#define TESTS_SUPPORT_REPORTS_H

#include "../test.h"

#if COOP_HOST
#include <unistd.h>

/* Between these two, both standard streams go to `text`. A GPU prints its faults on standard output. */
typedef struct {
    FILE *file;
    int output, errors;
} capture;

TEST_FN capture begin_capture(void)
{
    fflush(stdout);
    capture c = {tmpfile(), dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    if (!c.file || c.output < 0 || c.errors < 0) abort();
    dup2(fileno(c.file), STDOUT_FILENO);
    dup2(fileno(c.file), STDERR_FILENO);
    return c;
}

TEST_FN void end_capture(capture c, char *text, size_t size)
{
    fflush(stdout);
    dup2(c.output, STDOUT_FILENO);
    dup2(c.errors, STDERR_FILENO);
    close(c.output);
    close(c.errors);
    text[fseek(c.file, 0, SEEK_SET) ? 0 : fread(text, 1, size - 1, c.file)] = '\0';
    fclose(c.file);
}

TEST_FN int count_text(const char *text, const char *wanted)
{
    int count = 0;
    for (; (text = strstr(text, wanted)); text++) count++;
    return count;
}

/* Whether `text` has "file:line", and not just the start of a longer number. */
TEST_FN const char *find_line(const char *text, const char *file, int line)
{
    char place[1024];
    size_t length = (size_t)snprintf(place, sizeof place, "%s:%d", file, line);
    while ((text = strstr(text, place)) && text[length] >= '0' && text[length] <= '9') text++;
    return text;
}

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
#endif
