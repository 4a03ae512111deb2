/* Median times, of work on the device and of work on the host. */
#include "bench.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SAMPLES = 7 };

/* A sample repeats its work until it lasts this long, so that the first launch's latency is lost in it. */
static const double SAMPLE_SECONDS = 2e-3;
/* An idle GPU runs at a low clock. */
static const double WAKE_SECONDS = 50e-3;

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_median(double *times, int count)
{
    qsort(times, (size_t)count, sizeof *times, compare_times);
    return times[count / 2];
}

static double device_seconds(bench_work *enqueue, void *context, int repeats)
{
    static coop_timer timer;
    if (!timer) bench_must(coop_timer_create(&timer));

    double seconds;
    bench_must(coop_timer_start(timer, NULL));
    for (int i = 0; i < repeats; i++) enqueue(context);
    bench_must(coop_timer_stop(timer, &seconds));
    return seconds / repeats;
}

double bench_time(bench_work *enqueue, void *context)
{
    if (bench_is_smoke()) return device_seconds(enqueue, context, 1) * 1e9;

    static double busy;
    double once;
    do {
        once = device_seconds(enqueue, context, 1);
        busy += once + 1e-6; /* ends even if the work is empty */
    } while (busy < WAKE_SECONDS);

    int repeats = 1 + (int)(SAMPLE_SECONDS / (once + 1e-6));
    double times[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) times[i] = device_seconds(enqueue, context, repeats);
    return bench_median(times, SAMPLES) * 1e9;
}

static double now_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double bench_time_host(bench_work *work, void *context, int runs)
{
    double *times = bench_host_alloc((size_t)runs * sizeof *times);
    for (int i = 0; i < runs; i++) {
        double start = now_nanoseconds();
        work(context);
        times[i] = now_nanoseconds() - start;
    }
    double middle = bench_median(times, runs);
    free(times);
    return middle;
}

void bench_run_command(const char *const *command)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO); /* standard output is for measurements */

    pid_t child;
    int error = posix_spawnp(&child, command[0], &actions, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) bench_fail("cannot run %s: %s", command[0], strerror(error));

    int status;
    if (waitpid(child, &status, 0) != child || !WIFEXITED(status) || WEXITSTATUS(status) != 0)
        bench_fail("%s failed", command[0]);
}

static void run_command(void *command) { bench_run_command((const char *const *)command); }

double bench_time_command(const char *const *command, int runs)
{
    return bench_time_host(run_command, (void *)command, runs);
}
