/*
 * The sorts that sort.c and sort.cu both time. A group loads its keys, then sorts and scrambles them `steps`
 * times over, and stores them. Each side is timed with several divisions of the keys among threads, and its best one
 * counts; with BENCH_DIVISIONS set, coop's others are noted too. The values of pairs follow all the keys in memory.
 */
#ifndef BENCH_SORT_H
#define BENCH_SORT_H

#include "../harness/work.h"

typedef unsigned long long u64;

/* The kinds of sort, with the type and the bits of their keys. Pairs have a u32 for a value. */
typedef enum { SORT_u32, SORT_f32, SORT_u64, SORT_pairs } sort_kind;
typedef u32 key_u32, key_pairs, bits_u32, bits_f32, bits_pairs;
typedef f32 key_f32;
typedef u64 key_u64, bits_u64;

/* On a key's bits. A float loses the top bit of its exponent, so that it is no NaN. */
#define SORT_SCRAMBLE(kind, bits)                            \
    ((kind) == SORT_u64 ? (bits) * 0x9e3779b97f4a7c15ULL + 1 \
                        : ((u32)(bits) * 0x9e3779b1U + 1) & ((kind) == SORT_f32 ? 0xbfffffffU : ~0U))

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
    SORT_RANDOM_KEYS = 1 << 15,
    SORT_LATENCY_STEPS = 512,
    SORT_THROUGHPUT_STEPS = 32,
    SORT_KEYS_PER_MULTIPROCESSOR = 1 << 18, /* for throughput: several times what is resident */
};

typedef struct {
    sort_kind kind;
    int keys, group_threads;
    bool throughput;
    void (*launch)(void *io, u32 *values, int steps, int blocks, int block_threads);
} sort_case;

typedef struct {
    sort_case what;
    char *io;
    u32 *values;
    int steps, blocks, block_threads;
} sort_run;

static inline const char *sort_row(sort_kind kind) { return kind == SORT_pairs ? "group_sort_pairs" : "group_sort"; }
static inline size_t sort_key_bytes(sort_kind kind) { return kind == SORT_u64 ? 8 : 4; }

static inline void sort_enqueue(void *context)
{
    const sort_run *run = (const sort_run *)context;
    run->what.launch(run->io, run->values, run->steps, run->blocks, run->block_threads);
}

/* An item on the host. `order` sorts as its key does, and `place` makes qsort stable. */
typedef struct {
    u64 bits, order;
    u32 value, place;
} sort_item;

static inline int sort_compare(const void *left, const void *right)
{
    const sort_item *a = (const sort_item *)left, *b = (const sort_item *)right;
    return a->order != b->order ? (a->order < b->order ? -1 : 1) : (a->place > b->place) - (a->place < b->place);
}

static inline void sort_step_on_host(sort_case what, sort_item *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        u64 bits = items[i].bits;
        items[i].order = what.kind != SORT_f32 ? bits : bits ^ (bits >> 31 ? 0xffffffff : 0x80000000);
        items[i].place = (u32)i;
    }
    for (size_t start = 0; start < count; start += (size_t)what.keys)
        qsort(items + start, (size_t)what.keys, sizeof *items, sort_compare);
    for (size_t i = 0; i < count; i++) items[i].bits = SORT_SCRAMBLE(what.kind, items[i].bits);
}

/* Whether the `count` results from `first` on are those of `items`, which repeat. */
static inline bool sort_gave(const sort_run *run, const sort_item *items, size_t first, size_t count)
{
    size_t size = sort_key_bytes(run->what.kind), wrong = 0;
    char *keys = (char *)bench_host_alloc(count * size);
    u32 *values = (u32 *)bench_host_alloc(count * sizeof(u32));
    bench_must(coop_download(keys, run->io + first * size, count * size));
    bench_must(coop_download(values, run->values + first, count * sizeof(u32)));
    for (size_t i = 0; i < count; i++) {
        const sort_item *want = &items[(first + i) % count];
        wrong += memcmp(keys + i * size, &want->bits, size) != 0;
        wrong += run->what.kind == SORT_pairs && values[i] != want->value;
    }
    free(keys);
    free(values);
    return wrong == 0;
}

/* Runs a few steps on `period` random keys, repeated, and checks the first and last `period` against qsort. */
static inline bool sort_is_right(sort_run *run, size_t total, size_t period)
{
    size_t size = sort_key_bytes(run->what.kind);
    sort_item *items = (sort_item *)bench_host_alloc(period * sizeof(sort_item));
    char *keys = (char *)bench_host_alloc(period * size);
    u32 *values = (u32 *)bench_host_alloc(period * sizeof(u32));
    for (size_t i = 0; i < period; i++) {
        u64 bits = bench_random();
        items[i].bits = SORT_SCRAMBLE(run->what.kind, bits);
        values[i] = items[i].value = (u32)i;
        memcpy(keys + i * size, &items[i].bits, size);
    }
    bench_must(coop_upload(run->io, keys, period * size));
    bench_must(coop_upload(run->values, values, period * sizeof(u32)));
    bench_repeat(run->io, total * size, period * size);
    bench_repeat(run->values, total * sizeof(u32), period * sizeof(u32));
    sort_enqueue(run);

    for (int step = 0; step < run->steps; step++) sort_step_on_host(run->what, items, period);
    bool right = sort_gave(run, items, 0, period) && sort_gave(run, items, total - period, period);
    free(items);
    free(keys);
    free(values);
    return right;
}

/* Nanoseconds a step, or infinity after a wrong result. */
static inline double sort_time(sort_case what, const char *who)
{
    int block_threads = SORT_BLOCK(what.group_threads, what.throughput);
    int block_keys = block_threads / what.group_threads * what.keys;
    int blocks = bench_is_smoke() ? 1 : bench_device()->multiprocessors;
    if (what.throughput && !bench_is_smoke()) blocks *= SORT_KEYS_PER_MULTIPROCESSOR / block_keys;

    size_t total = (size_t)blocks * (size_t)block_keys,
           period = (size_t)(SORT_RANDOM_KEYS / what.keys) * (size_t)what.keys;
    char *io = (char *)bench_device_alloc(total * (sort_key_bytes(what.kind) + sizeof(u32)));
    sort_run run = {what,   io,           (u32 *)(io + total * sort_key_bytes(what.kind)), SORT_CHECKED_STEPS,
                    blocks, block_threads};
    double nanoseconds = INFINITY;
    if (sort_is_right(&run, total, total < period ? total : period)) {
        run.steps = bench_is_smoke() ? 1 : what.throughput ? SORT_THROUGHPUT_STEPS : SORT_LATENCY_STEPS;
        nanoseconds = bench_time(sort_enqueue, &run) / run.steps;
    } else {
        bench_wrong("%s, %d keys on %d threads, by %s: the order differs from qsort's", sort_row(what.kind), what.keys,
                    what.group_threads, who);
    }
    bench_must(coop_free(io));
    return nanoseconds;
}

static inline void sort_record(sort_case what, const char *compiler, const char *who, double nanoseconds)
{
    static const char *const kinds[] = {"keys", "f32 keys", "u64 keys", "pairs"};
    char name[64];
    snprintf(name, sizeof name, "%d %s, %s", what.keys, kinds[what.kind], what.throughput ? "throughput" : "latency");
    if (isfinite(nanoseconds)) bench_record(sort_row(what.kind), name, compiler, who, nanoseconds);
}
#endif

#endif
