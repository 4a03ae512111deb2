/* Median times of work on the device. */
#include "bench.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 7, GRAPH_CALLS = 100 };

/* A sample repeats its work until it lasts this long. */
static const double SAMPLE_NANOSECONDS = 400e3;
/* An idle GPU runs at a low clock. */
static const double WAKE_NANOSECONDS = 50e6;
/* Work of under 50 microseconds goes into a graph. The first estimate includes a launch, so this leaves a margin. */
static const double GRAPH_NANOSECONDS = 55e3;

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

coop_stream bench_stream(void)
{
    static coop_stream stream;
    if (!stream) bench_must(coop_stream_create(&stream));
    return stream;
}

static double time_repeats(bench_work *enqueue, void *context, int repeats)
{
    static coop_timer timer;
    if (!timer) bench_must(coop_timer_create(&timer));

    double seconds;
    bench_must(coop_timer_start(timer, bench_stream()));
    for (int i = 0; i < repeats; i++) enqueue(context);
    bench_must(coop_timer_stop(timer, &seconds));
    return seconds * 1e9 / repeats;
}

double bench_time_once(bench_work *enqueue, void *context) { return time_repeats(enqueue, context, 1); }

static double time_samples(bench_work *enqueue, void *context, double estimate)
{
    double times[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        enqueue(context); /* keeps the device busy while the host queues the sample */
        times[i] = time_repeats(enqueue, context, 1 + (int)(SAMPLE_NANOSECONDS / estimate));
    }
    return bench_median(times, SAMPLES);
}

/* The driver's calls for graphs. They are looked up by name, so that coop's side builds without a CUDA toolkit. */
static struct {
    int (*begin_capture)(coop_stream stream, int mode);
    int (*end_capture)(coop_stream stream, void **graph);
    int (*instantiate)(void **executable, void *graph, unsigned long long flags);
    int (*launch)(void *executable, coop_stream stream);
    int (*destroy_executable)(void *executable);
    int (*destroy)(void *graph);
} driver;

static void look_up(void *function, const char *name)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW), *address = library ? dlsym(library, name) : NULL;
    if (!address) bench_fail("the driver has no %s", name);
    memcpy(function, (const void *)&address, sizeof address);
}

static void open_driver(void)
{
    look_up((void *)&driver.begin_capture, "cuStreamBeginCapture_v2");
    look_up((void *)&driver.end_capture, "cuStreamEndCapture");
    look_up((void *)&driver.instantiate, "cuGraphInstantiateWithFlags");
    look_up((void *)&driver.launch, "cuGraphLaunch");
    look_up((void *)&driver.destroy_executable, "cuGraphExecDestroy");
    look_up((void *)&driver.destroy, "cuGraphDestroy");
}

static void must(int error)
{
    if (error) bench_fail("a CUDA graph failed with the driver's error %d", error);
}

static void launch_graph(void *executable) { must(driver.launch(executable, bench_stream())); }

static double time_in_graph(bench_work *enqueue, void *context, double estimate)
{
    if (!driver.launch) open_driver();
    /* An estimate near the launch's own cost says little, so such work gets the longest graph. */
    int calls = estimate < 12e3 ? GRAPH_CALLS : 1 + (int)(SAMPLE_NANOSECONDS / estimate);
    void *graph, *executable;
    must(driver.begin_capture(bench_stream(), 0));
    for (int i = 0; i < calls; i++) enqueue(context);
    must(driver.end_capture(bench_stream(), &graph));
    must(driver.instantiate(&executable, graph, 0));
    double nanoseconds = time_samples(launch_graph, executable, bench_time_once(launch_graph, executable));
    must(driver.destroy_executable(executable));
    must(driver.destroy(graph));
    return nanoseconds / calls;
}

double bench_time(bench_work *enqueue, void *context)
{
    if (bench_is_smoke()) return bench_time_once(enqueue, context);

    static double busy;
    double estimate;
    do {
        estimate = bench_time_once(enqueue, context) + 1e3; /* ends even if the work is empty */
        busy += estimate;
    } while (busy < WAKE_NANOSECONDS);
    if (estimate < SAMPLE_NANOSECONDS) estimate = time_repeats(enqueue, context, 4) + 1e3;
    return (estimate < GRAPH_NANOSECONDS ? time_in_graph : time_samples)(enqueue, context, estimate);
}
