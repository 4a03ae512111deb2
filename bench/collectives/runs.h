/*
 * The segmented sums that runs.c and runs.cu both time, over runs of 1 to 100 threads that end at the latest with their
 * warp or block. Each step cuts the threads anew. In a warp a run's first thread takes the sum, and in a block its
 * last, as that is where the peers leave it.
 */
#ifndef BENCH_RUNS_H
#define BENCH_RUNS_H

enum { RUNS_THREADS = 256, RUNS_CUTS = 8 };

/* A thread's word has its number in the top byte. Bit c says that it starts a run in cut c, and bit 8 + c ends one. */
#define RUNS_NUMBER(word) ((float)((int)(word) >> 24))
#define RUNS_STARTS(word, step) (((word) & 1U << (step) % RUNS_CUTS) != 0)
#define RUNS_ENDS(word, step) RUNS_STARTS((word) >> RUNS_CUTS, step)

/* Both sides' chains are unrolled by hand, since the compilers would do that only for CUB's. `steps` is a multiple
 * of 4. */
#define RUNS_STEP(offset, in_block, sum)                                                                           \
    {                                                                                                              \
        const unsigned step = done + (offset);                                                                     \
        const bool starts = RUNS_STARTS(word, step);                                                               \
        const float total = sum;                                                                                   \
        v = ((in_block) ? RUNS_ENDS(word, step) : starts) ? RUNS_NUMBER(word) + scale * total : RUNS_NUMBER(word); \
    }

/* `sum` is an expression of v, `starts` and `step`. */
#define RUNS_BODY(thread, in_block, once, sum)                        \
    const unsigned word = in[thread];                                 \
    float v = RUNS_NUMBER(word);                                      \
    for (unsigned done = 0; done < ((once) ? 1 : steps); done += 4) { \
        RUNS_STEP(0, in_block, sum)                                   \
        if (once) break;                                              \
        RUNS_STEP(1, in_block, sum)                                   \
        RUNS_STEP(2, in_block, sum)                                   \
        RUNS_STEP(3, in_block, sum)                                   \
    }                                                                 \
    out[thread] = v

/* A peer has no GPU pass that hides its host code. */
#if !defined(COOP_KERNEL) || COOP_HOST
#include "../harness/bench.h"

#include <stdio.h>
#include <stdlib.h>

enum { RUNS_LONGEST = 100, RUNS_RANDOM_BLOCKS = 256, RUNS_ITEMS = 1 << 26, RUNS_CHECKED_STEPS = 4, RUNS_STEPS = 1024 };

typedef struct {
    float *out;
    const unsigned *in;
    unsigned steps;
    float scale;
    int blocks;
    void (*launch)(const void *run);
} runs_run;

static inline void runs_enqueue(void *context) { ((const runs_run *)context)->launch(context); }

/* Draws the words of `count` threads, in parents of `width`, and takes them through `steps` steps with a scale of 1. */
static inline void runs_draw(unsigned *words, float *want, int count, int width, unsigned steps)
{
    for (int i = 0; i < count; i++) words[i] = bench_random() & 0xff000000, want[i] = RUNS_NUMBER(words[i]);
    for (unsigned cut = 0; cut < RUNS_CUTS; cut++) {
        for (int start = 0, end; start < count; start = end) {
            end = start + 1 + (int)(bench_random() % RUNS_LONGEST);
            if (end > (start / width + 1) * width) end = (start / width + 1) * width;
            words[start] |= 1U << cut;
            words[end - 1] |= 1U << (RUNS_CUTS + cut);
            float total = 0;
            for (int i = start; cut < steps && i < end; i++) total += want[i], want[i] = RUNS_NUMBER(words[i]);
            want[width > COOP_WARP_SIZE ? end - 1 : start] += total;
        }
    }
}

static inline bool runs_are_right(runs_run *run, unsigned *in, int width)
{
    int count = RUNS_THREADS * (run->blocks < RUNS_RANDOM_BLOCKS ? run->blocks : RUNS_RANDOM_BLOCKS), wrong = 0;
    size_t bytes = (size_t)count * sizeof *in;
    unsigned *words = (unsigned *)bench_host_alloc(bytes);
    float *want = (float *)bench_host_alloc(2 * bytes), *got = want + count;
    runs_draw(words, want, count, width, run->steps);
    bench_must(coop_upload(in, words, bytes));
    bench_repeat(in, (size_t)run->blocks * RUNS_THREADS * sizeof *in, bytes);
    bench_must(coop_memset(run->out, 0xff, bytes));
    runs_enqueue(run);
    bench_must(coop_download(got, run->out, bytes));
    for (int i = 0; i < count; i++) wrong += got[i] != want[i];
    free(words);
    free(want);
    return wrong == 0;
}

/* Times a chain with one block on each multiprocessor and with many, and then the kernel that makes one call. */
static inline void runs_measure(bool in_block, void (*chain)(const void *), void (*once)(const void *),
                                const char *compiler, const char *who)
{
    static const char *const forms[] = {"latency", "throughput", "only call"};
    static unsigned *in;
    static float *out;
    if (!bench_wanted("runs_sum")) return;
    int units = bench_device()->multiprocessors, blocks[] = {units, 32 * units, RUNS_ITEMS / RUNS_THREADS};
    size_t room = sizeof *in * (bench_is_smoke() ? RUNS_THREADS : (size_t)RUNS_ITEMS);
    if (!in) in = (unsigned *)bench_device_alloc(room), out = (float *)bench_device_alloc(room);

    for (int form = 0; form < 3; form++) {
        bool is_chain = form < 2;
        char name[64];
        snprintf(name, sizeof name, "%s, %s", in_block ? "block" : "warp", forms[form]);
        runs_run run = {out,
                        in,
                        is_chain ? RUNS_CHECKED_STEPS : 1U,
                        1,
                        bench_is_smoke() ? 1 : blocks[form],
                        is_chain ? chain : once};
        if (!runs_are_right(&run, in, in_block ? RUNS_THREADS : COOP_WARP_SIZE)) {
            bench_wrong("runs_sum, %s, by %s: the sums differ from a serial loop's", name, who);
            continue;
        }
        if (is_chain && !bench_is_smoke()) run.steps = RUNS_STEPS;
        run.scale = 0.5F / (float)RUNS_LONGEST; /* keeps the chain bounded */
        bench_record("runs_sum", name, compiler, who, bench_time(runs_enqueue, &run) / run.steps);
    }
}
#endif

#endif
