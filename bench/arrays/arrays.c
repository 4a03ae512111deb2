/* The whole-array algorithms. See arrays.h. */
#include <coop/device.h>

#include "arrays.h"

static void reduce(void *context)
{
    const arrays_case *c = context;
    bench_must(coop_device_reduce(c->output, c->input, c->count, COOP_F32, COOP_SUM, bench_stream()));
}

static void largest(void *context)
{
    const arrays_case *c = context;
    bench_must(coop_device_reduce(c->output, c->input, c->count, COOP_F32, COOP_MAX, bench_stream()));
}

static void scan(void *context)
{
    const arrays_case *c = context;
    bench_must(coop_device_inclusive_scan(c->output, c->input, c->count, COOP_F32, COOP_SUM, bench_stream()));
}

static void select_if(void *context)
{
    const arrays_case *c = context;
    bench_must(coop_device_select_if(c->output, c->kept, c->input, c->count, COOP_F32, COOP_GREATER, &(float){0},
                                     bench_stream()));
}

static void select_flagged(void *context)
{
    const arrays_case *c = context;
    bench_must(coop_device_select(c->output, c->kept, c->input, c->flags, c->count, COOP_F32, bench_stream()));
}

static void segmented(void *context)
{
    const arrays_case *c = context;
    bench_must(coop_device_segmented_reduce(c->output, c->input, c->count, c->offsets, COOP_I32, c->segments, COOP_F32,
                                            COOP_SUM, bench_stream()));
}

BENCH(run) { arrays_time(&(arrays_side){"coop", reduce, largest, scan, select_if, select_flagged, segmented}, true); }
