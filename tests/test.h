/*
 * The tests' harness. A test is one program, run once per back end:
 *
 *     int main(void)
 *     {
 *         test_begin();
 *         int *sum = TEST_DEVICE(int, 1);
 *         REQUIRE_OK(coop_launch(kernel, (coop_config){0}, sum));
 *         CHECK_EQUAL(*TEST_DOWNLOAD(int, sum, 1), 42);
 *         return test_end();
 *     }
 *
 * Buffers last until test_release or test_end. A GPU pass sees nothing of this file.
 */
#ifndef TEST_H
#define TEST_H

#include <coop/types.h>

#if COOP_HOST
#include <coop/launch.h>

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEST_FN static inline __attribute__((unused))
#define TEST_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { TEST_SKIPPED = 77, TEST_MAX_REPORTS = 60 };

typedef struct test_buffer {
    struct test_buffer *next;
    void *memory;
    bool on_device;
} test_buffer;

static struct {
    long long passed, failed;
    char context[256];
    test_buffer *buffers;
} test_state;

/* Checks. Each counts once, returns whether it held, and lets the test go on. */

#define CHECK(condition) test_check(condition, __FILE__, __LINE__, "%s", #condition)
#define CHECK_THAT(condition, ...) test_check(condition, __FILE__, __LINE__, __VA_ARGS__)
#define CHECK_EQUAL(got, want) test_equal((long long)(got), (long long)(want), #got, __FILE__, __LINE__)
#define CHECK_NEAR(got, want, tolerance) test_near(got, want, tolerance, #got, __FILE__, __LINE__)
#define CHECK_OK(call) test_status(call, COOP_OK, "", __FILE__, __LINE__)
/* The call returns `status`, and coop_error() then holds `text`. */
#define CHECK_ERROR(call, status, text) test_status(call, status, text, __FILE__, __LINE__)
/* As CHECK_OK, but a failure ends the test. */
#define REQUIRE_OK(call) test_require(CHECK_OK(call))

/* Names the case at hand in the failures that follow. */
TEST_FN TEST_PRINTF(1) void test_context(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(test_state.context, sizeof test_state.context, format, arguments);
    va_end(arguments);
}

TEST_FN TEST_PRINTF(4) bool test_check(bool held, const char *file, int line, const char *format, ...)
{
    if (held) {
        test_state.passed++;
        return true;
    }
    if (++test_state.failed > TEST_MAX_REPORTS) return false;

    va_list arguments;
    va_start(arguments, format);
    printf("%s:%d: failed: ", file, line);
    vprintf(format, arguments);
    va_end(arguments);
    if (test_state.context[0]) printf(" [%s]", test_state.context);
    printf("\n");
    fflush(stdout);
    return false;
}

TEST_FN bool test_equal(long long got, long long want, const char *text, const char *file, int line)
{
    return test_check(got == want, file, line, "%s is %lld (0x%llx), not %lld (0x%llx)", text, got,
                      (unsigned long long)got, want, (unsigned long long)want);
}

TEST_FN bool test_near(double got, double want, double tolerance, const char *text, const char *file, int line)
{
    bool near = got - want <= tolerance && want - got <= tolerance;
    return test_check(near, file, line, "%s is %.17g, not within %g of %.17g", text, got, tolerance, want);
}

TEST_FN bool test_status(coop_status got, coop_status want, const char *text, const char *file, int line)
{
    const char *error = got == COOP_OK ? "" : coop_error();
    return test_check(got == want && strstr(error, text), file, line, "status %d \"%s\", not %d \"%s\"", (int)got,
                      error, (int)want, text);
}

/* Start and end. */

TEST_FN bool test_on_gpu(void) { return strcmp(coop_backend_name(), "cuda") == 0; }

/* On a GPU, or translated from PTX for the CPU, as tests/ptx does it. */
TEST_FN bool test_runs_gpu_code(void) { return test_on_gpu() || getenv("TEST_FROM_PTX"); }

/* Ends the test. A check that has already failed still fails it. */
TEST_FN void test_skip(const char *reason)
{
    printf("skipped: %s\n", reason);
    exit(test_state.failed ? EXIT_FAILURE : TEST_SKIPPED);
}

/* Skips the test if it is asked to run on a GPU and cannot. */
TEST_FN void test_begin(void)
{
    const char *backend = getenv("COOP_BACKEND");
    if (!backend || strcmp(backend, "cuda") != 0) return;

    coop_properties properties;
    const coop__module *gpu_code = COOP__MODULE;
    if (coop_get_properties(&properties) == COOP_NO_DEVICE) test_skip(coop_error());
    if (!gpu_code) test_skip("this program was built without GPU code");
}

/* Frees every buffer made so far. */
TEST_FN void test_release(void)
{
    while (test_state.buffers) {
        test_buffer *buffer = test_state.buffers;
        test_state.buffers = buffer->next;
        if (buffer->on_device)
            coop_free(buffer->memory);
        else
            free(buffer->memory);
        free(buffer);
    }
}

/* Returns main's exit status. A test that checked nothing fails. */
TEST_FN int test_end(void)
{
    test_release();
    printf("%lld passed, %lld failed\n", test_state.passed, test_state.failed);
    return test_state.passed > 0 && test_state.failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

TEST_FN void test_require(bool held)
{
    if (!held) exit(test_end());
}

TEST_FN coop_properties test_properties(void)
{
    coop_properties properties;
    REQUIRE_OK(coop_get_properties(&properties));
    return properties;
}

/* Buffers. Failing to make one ends the test. */

/* Zeroed host memory; zeroed device memory; a device copy of host memory; a host copy of device memory. */
#define TEST_HOST(type, count) ((type *)test_host(sizeof(type) * (size_t)(count)))
#define TEST_DEVICE(type, count) ((type *)test_device(sizeof(type) * (size_t)(count)))
#define TEST_UPLOAD(type, host, count) ((type *)test_upload(host, sizeof(type) * (size_t)(count)))
#define TEST_DOWNLOAD(type, device, count) ((type *)test_download(device, sizeof(type) * (size_t)(count)))

TEST_FN void *test_allocate(size_t bytes, bool on_device)
{
    size_t size = bytes ? bytes : 1;
    test_buffer *buffer = malloc(sizeof *buffer);
    if (buffer) {
        *buffer = (test_buffer){test_state.buffers, on_device ? coop_malloc(size) : calloc(size, 1), on_device};
        test_state.buffers = buffer;
        if (buffer->memory) return buffer->memory;
    }
    CHECK_THAT(false, "cannot allocate %zu bytes: %s", bytes, on_device ? coop_error() : "out of host memory");
    exit(test_end());
}

TEST_FN void *test_host(size_t bytes) { return test_allocate(bytes, false); }

TEST_FN void *test_device(size_t bytes)
{
    void *device = test_allocate(bytes, true);
    REQUIRE_OK(coop_memset(device, 0, bytes));
    return device;
}

TEST_FN void *test_upload(const void *host, size_t bytes)
{
    void *device = test_allocate(bytes, true);
    REQUIRE_OK(coop_upload(device, host, bytes));
    return device;
}

TEST_FN void *test_download(const void *device, size_t bytes)
{
    void *host = test_host(bytes);
    REQUIRE_OK(coop_download(host, device, bytes));
    return host;
}

/* A seeded generator (SplitMix64). Any value seeds `state`. */

TEST_FN uint64_t test_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15ULL;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31);
}

/* From `low` to `high`, both included. */
TEST_FN int test_between(uint64_t *state, int low, int high)
{
    return (int)(low + (long long)(test_random(state) % (uint64_t)((long long)high - low + 1)));
}

/* From 0 up to, but not including, 1. */
TEST_FN double test_uniform(uint64_t *state) { return (double)(test_random(state) >> 11) * 0x1p-53; }

#endif
#endif
