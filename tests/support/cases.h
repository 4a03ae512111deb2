/*
 * A fault's test is one kernel that is both the faulty case and its corrected twin:
 *
 *     FAULTY_KERNEL(name, shape) { if (!fixed) AT(statement); }
 *
 * With `fixed` false, the launch must fail with one report of the case's kind. The report must begin at a line marked
 * with AT, between this kernel's definition and the next one's, and must name all lines so marked. With `fixed` true,
 * the launch must succeed and print nothing. Both must hold under every schedule tried.
 */
#ifndef TESTS_SUPPORT_CASES_H
#define TESTS_SUPPORT_CASES_H

#include <coop/coop.h>

#include "test.h"

enum { CASE_INTS = 4096, CASE_DYNAMIC_BYTES = 256 };

/* Each has CASE_INTS elements. */
typedef struct {
    int *zeros, *fresh, *freed; /* device memory */
    int *host_heap, *host_stack;
} case_memory;

#define FAULTY_KERNEL(name, shape) COOP_KERNEL(name, shape, (case_memory, memory), (bool, fixed))
#define FAULTY_COOPERATIVE_KERNEL(name, shape) COOP_COOPERATIVE_KERNEL(name, shape, (case_memory, memory), (bool, fixed))

#if !COOP_HOST
#define AT(...) (__VA_ARGS__)
#else

#include "reports.h"

#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

/* The linker gathers the marked lines into one array. */
#define AT(...) (MARK_LINE(), __VA_ARGS__)
#define MARK_LINE()                                                                        \
    __extension__({                                                                        \
        static const int marked __attribute__((section("marked_lines"), used)) = __LINE__; \
        (void)marked;                                                                      \
    })
extern const int __start_marked_lines[], __stop_marked_lines[];

typedef struct {
    const coop__kernel *kernel;
    coop_status (*launch)(coop_config config, case_memory memory, bool fixed);
    const char *kind;
    const char *mentions; /* text that the report holds */
    bool more_reports;    /* other faults may follow from the first */
    bool needs_clusters;
    bool is_slow; /* so it is tried under one schedule only */
} fault_case;

#define CASE(name, ...) {&COOP__DESCRIPTOR(name), COOP__LAUNCHER(name), .kind = __VA_ARGS__}

typedef struct {
    coop_status status;
    char text[16384];
} outcome;

TEST_FN void launch_case(const fault_case *c, bool fixed, outcome *result)
{
    int on_stack[CASE_INTS] = {0};
    case_memory memory = {TEST_DEVICE(int, CASE_INTS), test_allocate(sizeof on_stack, true),
                          coop_malloc(sizeof on_stack), TEST_HOST(int, CASE_INTS), on_stack};
    REQUIRE_OK(coop_free(memory.freed));

    capture streams = begin_capture();
    result->status = c->launch((coop_config){.shared_bytes = CASE_DYNAMIC_BYTES}, memory, fixed);
    if (!result->status) result->status = coop_synchronize();
    end_capture(streams, result->text, sizeof result->text);
    if (getenv("SHOW_REPORTS")) fputs(result->text, stdout);
}

TEST_FN void check_lines(const fault_case *c, int end_line, const char *report)
{
    int marks = 0;
    bool begins_at_one = false;
    for (const int *line = __start_marked_lines; line < __stop_marked_lines; line++) {
        if (*line < c->kernel->line || *line >= end_line) continue;
        const char *found = find_line(report, c->kernel->file, *line);
        CHECK_THAT(found, "line %d is not in\n%s", *line, report);
        begins_at_one |= found == report;
        marks++;
    }
    CHECK_THAT(marks && begins_at_one, "no marked line begins\n%s", report);
}

TEST_FN void check_faulty(const fault_case *c, int end_line)
{
    static outcome result;
    const char *report = result.text;
    char label[64];
    snprintf(label, sizeof label, ": error: [%s] ", c->kind);
    launch_case(c, false, &result);
    if (!CHECK_THAT(result.status == COOP_FAULT && strstr(report, label), "status %d and no [%s] in\n%s",
                    (int)result.status, c->kind, report))
        return;
    CHECK_THAT(strstr(report, label) == strstr(report, ": error: ") && strstr(report, c->mentions)
                   && strstr(report, "block ") && strstr(report, "thread "),
               "the kind, the block, the thread or \"%s\" is not in\n%s", c->mentions, report);
    CHECK_THAT(c->more_reports || count_text(report, ": error: ") == 1, "there are several reports in\n%s", report);
    check_lines(c, end_line, report);
    if (test_on_gpu()) return;

    const char *seed = getenv("COOP_SEED");
    char seed_note[64];
    snprintf(seed_note, sizeof seed_note, seed ? "COOP_SEED=%s reproduces" : "COOP_SEED", seed);
    CHECK(strstr(report, c->kernel->name) && strstr(report, seed_note));
    CHECK(strstr(coop_error(), label + strlen(": error: ")) && strstr(coop_error(), c->kernel->name));
}

TEST_FN void check_twin(const fault_case *c)
{
    static outcome result;
    launch_case(c, true, &result);
    CHECK_THAT(result.status == COOP_OK && !result.text[0], "the twin gives status %d and\n%s", (int)result.status,
               result.text);
}

/* A trap spoils a GPU's context, so each case gets a process. Returns whether there is a GPU. */
TEST_FN bool check_on_gpu(const fault_case *c, int end_line)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        test_begin();
        test_state.failed = 0;
        if (!c->needs_clusters || test_properties().max_cluster_blocks > 1) {
            check_twin(c);
            check_faulty(c, end_line);
        }
        fflush(stdout);
        _exit(test_state.failed != 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    if (WIFEXITED(status) && WEXITSTATUS(status) == TEST_SKIPPED) return false;
    CHECK_EQUAL(status, 0);
    return true;
}

/* The cases are in the order of their kernels. A word on the command line picks the case of that name. */
TEST_FN int run_cases(const fault_case *cases, int count, char **arguments)
{
    static const char *const seeds[] = {NULL, "1", "2", "3"};
    const char *backend = getenv("COOP_BACKEND");
    bool on_gpu = backend && strcmp(backend, "cuda") == 0;
    for (const fault_case *c = cases; c < cases + count; c++) {
        int end_line = c + 1 < cases + count ? c[1].kernel->line : INT_MAX;
        if (arguments[1] && strcmp(arguments[1], c->kernel->name) != 0) continue;
        if (c->needs_clusters && !COOP__HAS_CLUSTERS) continue;
        test_context("%s", c->kernel->name);
        if (on_gpu && !check_on_gpu(c, end_line)) return TEST_SKIPPED;
        for (int s = 0; !on_gpu && s < (c->is_slow ? 1 : COUNT_OF(seeds)); s++) {
            test_context("%s, seed %s", c->kernel->name, seeds[s] ? seeds[s] : "unset");
            if (seeds[s] ? setenv("COOP_SEED", seeds[s], 1) : unsetenv("COOP_SEED")) abort();
            check_faulty(c, end_line);
            check_twin(c);
            test_release();
        }
    }
    return test_end();
}

#endif
#endif
