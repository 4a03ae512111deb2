/*
 * The sorts that sort.c and sort.cu both time. A group loads its keys, then sorts and scrambles them `steps`
 * times over, and stores them. Each side is timed with several divisions of the keys among threads, and its best one
 * counts.
 */
#ifndef BENCH_SORT_H
#define BENCH_SORT_H

#define SORT_SCRAMBLE(key) ((key) * 0x9e3779b1U + 1)

/* A group wider than a warp is a block. Narrower groups fill one warp for latency, and four for throughput. */
#define SORT_BLOCK(group_threads, throughput) ((group_threads) > 32 ? (group_threads) : (throughput) ? 128 : 32)

/* A peer has no GPU pass that hides its host code. */
#if !defined(COOP_KERNEL) || COOP_HOST
#include "../harness/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SORT_CHECKED_STEPS = 3,
    SORT_RANDOM_KEYS = 1 << 16,
    SORT_LATENCY_STEPS = 512,
    SORT_THROUGHPUT_STEPS = 32,
    SORT_KEYS_PER_MULTIPROCESSOR = 1 << 18, /* for throughput: several times what is resident */
};

typedef struct {
    int keys, group_threads;
    bool throughput;
    void (*launch)(unsigned *io, int steps, int blocks, int block_threads);
} sort_case;

typedef struct {
    sort_case what;
    unsigned *io;
    int steps, blocks, block_threads;
} sort_run;

static inline void sort_enqueue(void *context)
{
    const sort_run *run = (const sort_run *)context;
    run->what.launch(run->io, run->steps, run->blocks, run->block_threads);
}

static inline int sort_compare(const void *left, const void *right)
{
    unsigned a = *(const unsigned *)left, b = *(const unsigned *)right;
    return (a > b) - (a < b);
}

/* Runs a few steps on `period` random keys, repeated, and checks the first and last `period` against qsort. */
static inline bool sort_is_right(sort_run *run, size_t total, size_t period)
{
    size_t keys = (size_t)run->what.keys, bytes = period * sizeof(unsigned);
    unsigned *want = (unsigned *)bench_host_alloc(bytes), *got = (unsigned *)bench_host_alloc(bytes);
    for (size_t i = 0; i < period; i++) want[i] = bench_random();
    bench_must(coop_upload(run->io, want, bytes));
    bench_repeat(run->io, total * sizeof(unsigned), bytes);
    sort_enqueue(run);

    for (int step = 0; step < run->steps; step++) {
        for (size_t start = 0; start < period; start += keys) qsort(want + start, keys, sizeof *want, sort_compare);
        for (size_t i = 0; i < period; i++) want[i] = SORT_SCRAMBLE(want[i]);
    }
    bench_must(coop_download(got, run->io, bytes));
    bool right = memcmp(want, got, bytes) == 0;
    bench_must(coop_download(got, run->io + total - period, bytes));
    for (size_t i = 0; i < period; i++) right = right && got[i] == want[(total + i) % period];
    free(want);
    free(got);
    return right;
}

/* Nanoseconds a step, or infinity after a wrong result. */
static inline double sort_time(sort_case what, const char *who)
{
    int block_threads = SORT_BLOCK(what.group_threads, what.throughput);
    int block_keys = block_threads / what.group_threads * what.keys, blocks = bench_device()->multiprocessors;
    if (what.throughput && !bench_is_smoke()) blocks *= SORT_KEYS_PER_MULTIPROCESSOR / block_keys;

    size_t total = (size_t)blocks * (size_t)block_keys;
    sort_run run = {what, (unsigned *)bench_device_alloc(total * sizeof(unsigned)), SORT_CHECKED_STEPS, blocks,
                    block_threads};
    double nanoseconds = INFINITY;
    if (sort_is_right(&run, total, total < SORT_RANDOM_KEYS ? total : (size_t)SORT_RANDOM_KEYS)) {
        run.steps = bench_is_smoke() ? 1 : what.throughput ? SORT_THROUGHPUT_STEPS : SORT_LATENCY_STEPS;
        nanoseconds = bench_time(sort_enqueue, &run) / run.steps;
    } else {
        bench_wrong("group_sort, %d keys on %d threads, by %s: the keys differ from qsort's", what.keys,
                    what.group_threads, who);
    }
    bench_must(coop_free(run.io));
    return nanoseconds;
}

static inline void sort_record(sort_case what, const char *compiler, const char *who, double nanoseconds)
{
    char name[64];
    snprintf(name, sizeof name, "%d keys, %s", what.keys, what.throughput ? "throughput" : "latency");
    if (isfinite(nanoseconds)) bench_record("group_sort", name, compiler, who, nanoseconds);
}
#endif

#endif
