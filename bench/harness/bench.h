/*
 * What every benchmark program shares, in C or CUDA C++: choosing rows, timing and recording.
 *
 * A program takes row names as its arguments, none meaning all, and ignores the rows of other programs. It prints one
 * measurement a line on standard output, and bench.py pairs coop's with the peers' by row and case.
 */
#ifndef BENCH_H
#define BENCH_H

#include <coop/host.h>

#include <stdbool.h>
#include <stdint.h>

/* The build names the compiler of coop's kernels. A peer's measurement stands against every compiler's. */
#define BENCH_ANY_COMPILER "any"
#ifndef BENCH_COMPILER
#define BENCH_COMPILER BENCH_ANY_COMPILER
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Starts a function that main.c will run. A program runs those of all its files. */
#define BENCH(name)                                                                     \
    static void name(void);                                                             \
    __attribute__((constructor)) static void name##_register(void) { bench_add(name); } \
    static void name(void)
void bench_add(void (*function)(void));
void bench_run_all(void);

void bench_begin(int argc, char **argv);
bool bench_wanted(const char *row);
/* The exit status: a failure if bench_wrong was called. */
int bench_end(void);

/* `who` is "coop" or a peer's name. */
void bench_record(const char *row, const char *name, const char *compiler, const char *who, double nanoseconds);

/* Says something that the report should repeat, such as a peer's version. */
void bench_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Reports a wrong result. The caller records no time for it, and goes on to its next case. */
void bench_wrong(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* These end the program: as failed, and as skipped. */
void bench_fail(const char *format, ...) __attribute__((format(printf, 1, 2), noreturn));
void bench_skip(const char *format, ...) __attribute__((format(printf, 1, 2), noreturn));
/* Fails with coop's own message unless the call succeeded. */
void bench_must(coop_status status);

/* Whether BENCH_SMOKE is set. A smoke run checks results at small sizes on any back end; its times mean nothing. */
bool bench_is_smoke(void);
/* Opens the device. Without a GPU it skips the program, unless this is a smoke run. */
const coop_properties *bench_device(void);
void *bench_device_alloc(size_t bytes);
void *bench_host_alloc(size_t bytes);
/* Repeats the first `period` bytes of a device array to its end. */
void bench_repeat(void *array, size_t bytes, size_t period);

/* The same sequence in every program. Floats lie in [-1, 1). */
uint32_t bench_random(void);
float bench_random_float(void);

/* Sorts the times. */
double bench_median(double *times, int count);

typedef void bench_work(void *context);

/* Where all timed work goes. It is not the default stream, which a CUDA graph cannot capture. */
coop_stream bench_stream(void);
/* The nanoseconds that the device takes for what `enqueue` puts on that stream, once. */
double bench_time_once(bench_work *enqueue, void *context);
/* Their median after a warm-up. Work of less than 50 microseconds is timed inside a CUDA graph. */
double bench_time(bench_work *enqueue, void *context);

#ifdef __cplusplus
}
#endif

#endif
