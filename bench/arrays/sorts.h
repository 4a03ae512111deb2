/* The sorts that sorts.c and sorts.cu both time. Each side brings functions that take a sort_case. */
#ifndef BENCH_SORTS_H
#define BENCH_SORTS_H

#include "../harness/bench.h"
#include "sort_case.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *who;
    bench_work *draw, *check, *sort;
} sorts_side;

static inline int sorts_count(int log2) { return 1 << (bench_is_smoke() ? log2 / 2 : log2); }

static inline void sorts_measure(const char *row, const char *name, const sorts_side *side, sort_case *c)
{
    unsigned long long verdict[2];
    bench_must(coop_memset(c->output, 0xff, (size_t)c->count * sizeof(unsigned)));
    bench_must(coop_memset(c->verdict, 0, sizeof verdict));
    side->draw(c);
    side->sort(c);
    side->check(c);
    bench_must(coop_download(verdict, c->verdict, sizeof verdict));
    if (verdict[0] || verdict[1])
        bench_wrong("%s, %s, by %s: the result is not the input in order", row, name, side->who);
    else
        bench_record(row, name, BENCH_COMPILER, side->who, bench_time(side->sort, c));
}

static inline sort_case sorts_arrays(void)
{
    static sort_case c;
    size_t most = (size_t)sorts_count(28);
    if (c.input) return c;
    c.input = bench_device_alloc(8 * most);
    c.output = bench_device_alloc(8 * most);
    c.values = (unsigned *)bench_device_alloc(4 * most);
    c.values_out = (unsigned *)bench_device_alloc(4 * most);
    c.verdict = (unsigned long long *)bench_device_alloc(2 * sizeof *c.verdict);
    return c;
}

static inline void sorts_time_whole(const sorts_side *side)
{
    static const char *const kinds[] = {"u32", "f32", "u64", "u32 pairs"};
    static const char *const distributions[] = {"uniform", "normal", "few distinct", "sorted"};
    static const int sizes[] = {10, 16, 20, 24, 28};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        const char *row = sizes[i] <= 20 ? "sort_small" : "sort_large";
        int cases = !bench_wanted(row) ? 0 : sizes[i] <= 20 ? SORT_KINDS : SORT_KINDS * (int)DISTRIBUTIONS;
        for (int j = 0; j < cases; j++) {
            char name[64];
            sort_case c = sorts_arrays();
            c.kind = (sort_kind)(j % SORT_KINDS);
            c.distribution = (sort_distribution)(j / SORT_KINDS);
            c.count = sorts_count(sizes[i]);
            snprintf(name, sizeof name, "2^%d %s, %s", sizes[i], kinds[c.kind], distributions[c.distribution]);
            sorts_measure(row, name, side, &c);
        }
    }
}

/* In the power law, a share of 1 / n of the segments has at least n keys. */
static inline void sorts_time_segmented(const sorts_side *side)
{
    static const char *const names[] = {"length 32", "length 1000", "lengths 1 to 4096", "a power law"};
    if (!bench_wanted("segmented_sort")) return;
    sort_case c = sorts_arrays();
    c.count = sorts_count(24);
    int *offsets = (int *)bench_host_alloc(((size_t)c.count + 1) * sizeof *offsets);
    for (int shape = 0; shape < 4; shape++) {
        uint32_t state = 1;
        for (offsets[c.segments = 0] = 0; offsets[c.segments] < c.count; c.segments++) {
            state = state * 1664525 + 1013904223;
            const int lengths[] = {32, 1000, (int)(state >> 20) + 1, (1 << 24) / ((int)(state >> 8) + 1)};
            int end = offsets[c.segments] + lengths[shape];
            offsets[c.segments + 1] = end < c.count ? end : c.count;
        }
        size_t bytes = ((size_t)c.segments + 1) * sizeof *offsets;
        c.offsets = (int *)bench_device_alloc(bytes);
        bench_must(coop_upload(c.offsets, offsets, bytes));
        sorts_measure("segmented_sort", names[shape], side, &c);
        bench_must(coop_free(c.offsets));
    }
    free(offsets);
}

#endif
