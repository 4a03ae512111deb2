/*
 * The whole-array cases that arrays.c and arrays.cu both time, on floats. Each side brings one function for each
 * kind of work, and its result is compared with a serial loop's before it is timed.
 */
#ifndef BENCH_ARRAYS_H
#define BENCH_ARRAYS_H

#include "../harness/bench.h"

#include <stdio.h>
#include <stdlib.h>

/* All pointers but `host` are the device's. Selects keep what is above 0. */
typedef struct {
    const float *host;
    float *input, *output;
    unsigned char *flags;
    int *offsets;
    coop_index *kept;
    int count, segments;
} arrays_case;

/* Each takes an arrays_case. */
typedef struct {
    const char *who;
    bench_work *reduce, *max, *scan, *select_if, *select_flagged, *segmented;
} arrays_side;

static inline int arrays_count(int log2) { return 1 << (bench_is_smoke() ? log2 / 2 + 2 : log2); }

static inline void *arrays_upload(const void *host, size_t bytes)
{
    void *device = bench_device_alloc(bytes);
    bench_must(coop_upload(device, host, bytes));
    return device;
}

/* Runs the work once over a poisoned output, and returns the first `count` results, which last until the next call. */
static inline const float *arrays_results(bench_work *work, arrays_case *c, int count)
{
    size_t bytes = (size_t)count * sizeof(float);
    static float *results;
    if (!results) results = (float *)bench_host_alloc((size_t)arrays_count(28) * sizeof(float));
    bench_must(coop_memset(c->output, 0xff, bytes));
    work(c);
    bench_must(coop_download(results, c->output, bytes));
    return results;
}

/* The terms are below 1 and of either sign, so both a sum and its rounding error grow as the root of their number. */
static inline bool arrays_near(float got, double want, int terms)
{
    return (got - want) * (got - want) <= 1e-8 * terms;
}

static inline bool arrays_sums_are_right(bench_work *work, arrays_case *c, const int *offsets, int segments)
{
    const float *got = arrays_results(work, c, segments);
    bool right = true;
    for (int s = 0; s < segments; s++) {
        double sum = 0;
        for (int i = offsets[s]; i < offsets[s + 1]; i++) sum += c->host[i];
        right = right && arrays_near(got[s], sum, offsets[s + 1] - offsets[s]);
    }
    return right;
}

static inline bool arrays_reduce_is_right(bench_work *work, arrays_case *c)
{
    const int whole[] = {0, c->count};
    return arrays_sums_are_right(work, c, whole, 1);
}

static inline bool arrays_max_is_right(bench_work *work, arrays_case *c)
{
    float largest = c->host[0];
    for (int i = 1; i < c->count; i++) largest = c->host[i] > largest ? c->host[i] : largest;
    return *arrays_results(work, c, 1) == largest;
}

static inline bool arrays_scan_is_right(bench_work *work, arrays_case *c)
{
    const float *got = arrays_results(work, c, c->count);
    bool right = true;
    double sum = 0;
    for (int i = 0; i < c->count; i++) {
        sum += c->host[i];
        right = right && arrays_near(got[i], sum, i + 1);
    }
    return right;
}

static inline bool arrays_select_is_right(bench_work *work, arrays_case *c)
{
    const float *got = arrays_results(work, c, c->count);
    coop_index kept, wanted = 0;
    bench_must(coop_download(&kept, c->kept, sizeof kept));
    bool right = true;
    for (int i = 0; i < c->count; i++) {
        /* A branch on random signs would take seconds. */
        right &= (c->host[i] <= 0) | (got[wanted] == c->host[i]);
        wanted += c->host[i] > 0;
    }
    return right && kept == wanted;
}

static inline void arrays_record(const char *row, const char *name, const char *who, bool right, bench_work *work,
                                 arrays_case *c)
{
    if (right)
        bench_record(row, name, BENCH_COMPILER, who, bench_time(work, c));
    else
        bench_wrong("%s, %s, by %s: the result differs from the serial loop's", row, name, who);
}

static inline void arrays_time_sizes(const char *algorithm, const char *form, const char *who, bench_work *work,
                                     bool (*is_right)(bench_work *, arrays_case *), arrays_case c)
{
    for (int log2 = 16; log2 <= 28; log2 += 4) {
        char row[32], name[64];
        snprintf(row, sizeof row, "%s_%s", algorithm, log2 <= 20 ? "small" : "large");
        snprintf(name, sizeof name, "2^%d%s", log2, form);
        c.count = arrays_count(log2);
        if (bench_wanted(row)) arrays_record(row, name, who, is_right(work, &c), work, &c);
    }
}

static inline void arrays_time_in_graph(const char *algorithm, const char *who, bench_work *work,
                                        bool (*is_right)(bench_work *, arrays_case *), arrays_case c)
{
    static const int sizes[] = {10, 16, 20, 22, 24};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes && bench_wanted("arrays_in_graph"); i++) {
        char name[64];
        snprintf(name, sizeof name, "%s of 2^%d", algorithm, sizes[i]);
        c.count = arrays_count(sizes[i]);
        arrays_record("arrays_in_graph", name, who, is_right(work, &c), work, &c);
    }
}

/* Length 0 stands for a power law: a share of 1 / n of the segments has at least n elements. */
static inline int arrays_cut(int *offsets, int count, int length)
{
    int segments = 0;
    uint32_t state = 1;
    for (offsets[0] = 0; offsets[segments] < count; segments++) {
        state = state * 1664525 + 1013904223;
        int drawn = length ? length : (1 << 24) / ((int)(state >> 8) + 1), left = count - offsets[segments];
        offsets[segments + 1] = offsets[segments] + (drawn < left ? drawn : left);
    }
    return segments;
}

/* Reads and writes as many bytes, together, as a segmented sum must. */
static inline void arrays_copy(void *context)
{
    const arrays_case *c = (const arrays_case *)context;
    size_t moved = ((size_t)c->count + 2 * (size_t)c->segments) * sizeof(float);
    bench_must(coop_copy(c->output, c->input, moved / 2 / 256 * 256, bench_stream()));
}

static inline void arrays_time_segments(const arrays_side *side, arrays_case c, bool with_copy)
{
    static const int lengths[] = {4, 16, 64, 256, 4096, 1 << 22, 0};
    c.count = arrays_count(26);
    int *offsets = (int *)bench_host_alloc(((size_t)c.count + 1) * sizeof *offsets);
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        char name[32] = "a power law";
        if (lengths[i]) snprintf(name, sizeof name, "length %d", lengths[i]);
        c.segments = arrays_cut(offsets, c.count, lengths[i]);
        c.offsets = (int *)arrays_upload(offsets, ((size_t)c.segments + 1) * sizeof *offsets);
        bool right = arrays_sums_are_right(side->segmented, &c, offsets, c.segments);
        arrays_record("segmented_sum", name, side->who, right, side->segmented, &c);
        if (with_copy) bench_record("segmented_sum", name, BENCH_COMPILER, "copy", bench_time(arrays_copy, &c));
        bench_must(coop_free(c.offsets));
    }
    free(offsets);
}

static inline void arrays_time_even_segments(const arrays_side *side, arrays_case c)
{
    enum { LENGTH = 4096 };
    int *offsets = (int *)bench_host_alloc(((size_t)arrays_count(28) / LENGTH + 2) * sizeof *offsets);
    for (int log2 = 16; log2 <= 28; log2 += 4) {
        char name[32];
        snprintf(name, sizeof name, "2^%d", log2);
        c.count = arrays_count(log2);
        c.segments = arrays_cut(offsets, c.count, LENGTH);
        c.offsets = (int *)arrays_upload(offsets, ((size_t)c.segments + 1) * sizeof *offsets);
        bool right = arrays_sums_are_right(side->segmented, &c, offsets, c.segments);
        arrays_record("segmented_even", name, side->who, right, side->segmented, &c);
        bench_must(coop_free(c.offsets));
    }
    free(offsets);
}

static inline bool arrays_wanted(void)
{
    static const char *const rows[] = {"reduce_small",  "reduce_large",   "scan_small",
                                       "scan_large",    "select_small",   "select_large",
                                       "segmented_sum", "segmented_even", "arrays_in_graph"};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        if (bench_wanted(rows[i])) return true;
    return false;
}

static inline void arrays_time(const arrays_side *side, bool with_copy)
{
    if (!arrays_wanted()) return;
    bench_device();
    size_t most = (size_t)arrays_count(28);
    float *host = (float *)bench_host_alloc(most * sizeof *host);
    unsigned char *flags = (unsigned char *)bench_host_alloc(most);
    for (size_t i = 0; i < most; i++) {
        host[i] = bench_random_float();
        flags[i] = host[i] > 0;
    }
    arrays_case c = {host,
                     (float *)arrays_upload(host, most * sizeof *host),
                     (float *)bench_device_alloc(most * sizeof *host),
                     (unsigned char *)arrays_upload(flags, most),
                     NULL,
                     (coop_index *)bench_device_alloc(sizeof(coop_index)),
                     0,
                     0};
    free(flags);

    arrays_time_sizes("reduce", "", side->who, side->reduce, arrays_reduce_is_right, c);
    arrays_time_sizes("scan", "", side->who, side->scan, arrays_scan_is_right, c);
    arrays_time_sizes("select", " by comparison", side->who, side->select_if, arrays_select_is_right, c);
    arrays_time_sizes("select", " by flags", side->who, side->select_flagged, arrays_select_is_right, c);
    if (bench_wanted("segmented_sum")) arrays_time_segments(side, c, with_copy);
    if (bench_wanted("segmented_even")) arrays_time_even_segments(side, c);
    arrays_time_in_graph("sum", side->who, side->reduce, arrays_reduce_is_right, c);
    arrays_time_in_graph("max", side->who, side->max, arrays_max_is_right, c);
    arrays_time_in_graph("scan", side->who, side->scan, arrays_scan_is_right, c);
    arrays_time_in_graph("select", side->who, side->select_if, arrays_select_is_right, c);

    void *allocated[] = {c.input, c.output, c.flags, c.kept};
    for (size_t i = 0; i < sizeof allocated / sizeof *allocated; i++) bench_must(coop_free(allocated[i]));
    free(host);
}

#endif
