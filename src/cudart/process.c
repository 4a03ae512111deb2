/* The checked program as a whole: its settings, the count of its reports, and its exit status. */
#include "runtime.h"
#include "sarif.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { STATUS_OF_ERRORS = 66, STATUS_OF_BAD_SETTING = 2 };

/* The lock of stderr guards the first line. */
static unsigned long errors, warnings, reports_in_libraries;
static bool has_launched, has_matched;

static void hear_report(bool is_error, const char *place, const char *kind, const char *message)
{
    ++*(is_error ? &errors : &warnings);
    reports_in_libraries += coop__is_library_file(place);
    coop__sarif_result(is_error, place, kind, message);
}

unsigned long coop__reports_in_libraries(void)
{
    flockfile(stderr);
    unsigned long count = reports_in_libraries;
    funlockfile(stderr);
    return count;
}

static const char *kernel_pattern(void)
{
    const char *pattern = getenv("COOP_KERNELS");
    return pattern && *pattern ? pattern : "*";
}

bool coop__checks_launch(const char *kernel, unsigned long long earlier)
{
    unsigned long long most = 0;
    bool matches = fnmatch(kernel_pattern(), kernel, 0) == 0;
    has_launched = true;
    has_matched |= matches;
    return matches && (coop__read_launch_limit(&most) || earlier < most);
}

/* It is registered before the program's own handlers and destructors, so it runs after them. */
static void finish(int status, void *unused)
{
    (void)unused;
    if (!coop__was_called()) return; /* as in a tool that a CUDA project builds for itself */
    fflush(NULL);
    flockfile(stderr);
    if (has_launched && !has_matched)
        fprintf(stderr, "coop: COOP_KERNELS is \"%s\", which matches no kernel that ran\n", kernel_pattern());
    bool is_saved = coop__sarif_close();
    if (!is_saved) fprintf(stderr, "coop: error: %s\n", coop_error());
    fprintf(stderr, "coop: %lu errors, %lu warnings\n", errors, warnings);
    fflush(stderr);
    funlockfile(stderr);
    if ((status & UINT8_MAX) == 0 && (errors || !is_saved)) _exit(errors ? STATUS_OF_ERRORS : STATUS_OF_BAD_SETTING);
}

/* The parent answers for what came before the fork. */
static void start_child(void)
{
    errors = warnings = 0;
    coop__sarif_abandon();
}

__attribute__((constructor)) static void start(void)
{
    static const cuda_listener listener = {.report = hear_report, .note = coop__sarif_note, .stop = coop__set_fault};
    coop__cuda_listener = &listener;

    cpu_settings settings;
    report_filter filter;
    unsigned long long launches = 0;
    if (coop__read_settings(&settings) || coop__read_filter(&filter) || coop__read_launch_limit(&launches)
        || coop__sarif_open(getenv("COOP_REPORT"))) {
        fprintf(stderr, "coop: error: %s\n", coop_error());
        _exit(STATUS_OF_BAD_SETTING);
    }
    on_exit(finish, NULL);
    pthread_atfork(NULL, NULL, start_child);
}
