#include "chain.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHECKED_STEPS = 11, /* passes through an unrolled loop's body and through its remainder */
    TIMED_STEPS = 4096, /* the quickest chain then takes 100 us, against 2 us between launches */
};

/* Values stay near 1, and one thread missing from a block of 1024 moves them by some 1e-4. */
static const float TOLERANCE = 4e-6F;

typedef struct {
    const bench_chain *chain;
    bench_chain_launch *launch;
    int blocks, steps;
    size_t words;
    void *inputs, *io;
} chain_run;

static void enqueue(void *context)
{
    const chain_run *run = context;
    run->launch(run->chain, run->io, run->steps, run->blocks);
}

static void *random_inputs(const bench_chain *chain, size_t words)
{
    void *inputs = bench_host_alloc(words * sizeof(uint32_t));
    for (size_t i = 0; i < words; i++) {
        if (chain->is_float)
            ((float *)inputs)[i] = bench_random_float();
        else
            ((uint32_t *)inputs)[i] = bench_random();
    }
    return inputs;
}

static void *serial_results(const chain_run *run)
{
    const bench_chain *chain = run->chain;
    int threads = chain->group_threads == BENCH_WHOLE_GRID ? run->blocks * chain->block_threads : chain->group_threads;
    size_t bytes = run->words * sizeof(uint32_t);
    size_t group_bytes = (size_t)threads * (size_t)chain->words * sizeof(uint32_t);

    char *values = memcpy(bench_host_alloc(bytes), run->inputs, bytes);
    for (size_t at = 0; at < bytes; at += group_bytes)
        for (int step = 0; step < run->steps; step++) chain->step(values + at, (char *)run->inputs + at, threads);
    return values;
}

static bool same_word(const bench_chain *chain, const void *got, const void *expected, size_t i)
{
    if (chain->is_float) return fabsf(((const float *)got)[i] - ((const float *)expected)[i]) <= TOLERANCE;
    return memcmp((const uint32_t *)got + i, (const uint32_t *)expected + i, sizeof(uint32_t)) == 0;
}

static size_t count_wrong_words(chain_run *run)
{
    size_t bytes = run->words * sizeof(uint32_t), wrong = 0;
    void *got = bench_host_alloc(bytes), *expected = serial_results(run);
    bench_must(coop_upload(run->io, run->inputs, bytes));
    enqueue(run);
    bench_must(coop_download(got, run->io, bytes));
    for (size_t i = 0; i < run->words; i++) wrong += !same_word(run->chain, got, expected, i);
    free(got);
    free(expected);
    return wrong;
}

/* One block for each multiprocessor, or as many as fill the device, rounded down to whole groups. */
static int count_blocks(const bench_chain *chain, bool full)
{
    const coop_properties *device = bench_device();
    int blocks = device->multiprocessors;
    if (full && !bench_is_smoke()) blocks *= device->max_threads_per_multiprocessor / chain->block_threads;

    int per_group = chain->group_threads > chain->block_threads ? chain->group_threads / chain->block_threads : 1;
    return blocks < per_group ? per_group : blocks - blocks % per_group;
}

static void measure(const bench_chain *chain, bool full, const char *compiler, const char *who,
                    bench_chain_launch *launch)
{
    const char *row = full ? chain->throughput_row : chain->latency_row;
    if (!row || !bench_wanted(row)) return;

    char name[128];
    snprintf(name, sizeof name, "%s, %s", chain->variant, full ? "throughput" : "latency");
    chain_run run = {.chain = chain, .launch = launch, .blocks = count_blocks(chain, full), .steps = CHECKED_STEPS};
    run.words = (size_t)run.blocks * (size_t)chain->block_threads * (size_t)chain->words;
    run.inputs = random_inputs(chain, run.words);
    run.io = bench_device_alloc(run.words * sizeof(uint32_t));

    size_t wrong = count_wrong_words(&run);
    if (wrong) {
        bench_wrong("%s, %s, by %s: %zu of %zu words differ from the reference", row, name, who, wrong, run.words);
    } else {
        run.steps = bench_is_smoke() ? 2 : TIMED_STEPS;
        bench_record(row, name, compiler, who, bench_time(enqueue, &run) / run.steps);
    }
    bench_must(coop_free(run.io));
    free(run.inputs);
}

void bench_chain_run(const bench_chain *chain, const char *compiler, const char *who, bench_chain_launch *launch)
{
    measure(chain, false, compiler, who, launch);
    measure(chain, true, compiler, who, launch);
}
