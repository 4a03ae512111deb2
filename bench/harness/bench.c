/* Choosing rows, reporting, memory and random data. */
#include "bench.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_SKIPPED = 77 };

static char **arguments;
static int argument_count;
static bool any_wrong;

static void (**functions)(void);
static size_t function_count;

void bench_add(void (*function)(void))
{
    void *grown = realloc((void *)functions, (function_count + 1) * sizeof *functions);
    if (!grown) bench_fail("cannot list the benchmarks");
    functions = (void (**)(void))grown;
    functions[function_count++] = function;
}

void bench_run_all(void)
{
    for (size_t i = 0; i < function_count; i++) functions[i]();
}

void bench_begin(int argc, char **argv)
{
    argument_count = argc;
    arguments = argv;
}

bool bench_wanted(const char *row)
{
    for (int i = 1; i < argument_count; i++)
        if (strcmp(arguments[i], row) == 0) return true;
    return argument_count <= 1;
}

int bench_end(void) { return any_wrong ? EXIT_FAILURE : EXIT_SUCCESS; }

void bench_record(const char *row, const char *name, const char *compiler, const char *who, double nanoseconds)
{
    printf("%s\t%s\t%s\t%s\t%.2f\n", row, name, compiler, who, nanoseconds);
    if (fflush(stdout)) bench_fail("cannot write a measurement");
}

void bench_note(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    printf("# ");
    vprintf(format, values);
    printf("\n");
    va_end(values);
}

static void say(const char *verdict, const char *format, va_list values)
{
    const char *program = arguments ? arguments[0] : "bench";
    const char *slash = strrchr(program, '/');
    fprintf(stderr, "%s: %s: ", slash ? slash + 1 : program, verdict);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
}

void bench_wrong(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say("wrong result", format, values);
    va_end(values);
    any_wrong = true;
}

void bench_fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say("error", format, values);
    va_end(values);
    exit(EXIT_FAILURE);
}

void bench_skip(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say("skipped", format, values);
    va_end(values);
    exit(any_wrong ? EXIT_FAILURE : EXIT_SKIPPED);
}

void bench_must(coop_status status)
{
    if (status != COOP_OK) bench_fail("%s", coop_error());
}

bool bench_is_smoke(void) { return getenv("BENCH_SMOKE") != NULL; }

const coop_properties *bench_device(void)
{
    static coop_properties properties;
    if (!properties.multiprocessors) bench_must(coop_get_properties(&properties));
    if (!properties.architecture && !bench_is_smoke()) bench_skip("there is no GPU");
    return &properties;
}

void *bench_device_alloc(size_t bytes)
{
    bench_device();
    void *memory = coop_malloc(bytes);
    if (!memory) bench_fail("%s", coop_error());
    return memory;
}

void *bench_host_alloc(size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory) bench_fail("cannot allocate %zu bytes on the host", bytes);
    return memory;
}

void bench_repeat(void *array, size_t bytes, size_t period)
{
    for (size_t done = period; done < bytes; done *= 2)
        bench_must(coop_copy((char *)array + done, array, done < bytes - done ? done : bytes - done, NULL));
}

uint32_t bench_random(void)
{
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 32);
}

float bench_random_float(void) { return (float)(bench_random() >> 8) * 0x1p-23F - 1; }
