/* Checks and times a collective's case, in each of its forms. */
#include "reference.h"
#include "work.h"

#include <stdio.h>
#include <string.h>

/*
 * A GPU starts one block in some 0.6 ns, which hides all the work of a small one. With only a few resident on each
 * multiprocessor, a block must wait for another to end, and so the collective's latency shows: that is SPARSE_CALL.
 */
typedef enum { LATENCY, THROUGHPUT, ONLY_CALL, SPARSE_CALL } form;
static const char *const FORM_NAMES[] = {"latency", "throughput", "only call", "sparse only call"};

enum {
    CHECKED_STEPS = 11, /* passes through an unrolled loop's body and through its remainder */
    SMOKE_STEPS = 2,
    LEAST_STEPS = 128,
    /* Some 16 waves of blocks, so that starting the kernel is a small part of its time. */
    ONLY_CALL_THREADS = 1 << 22,
    SMALL_BLOCK = 256,
    SPARSE_RESIDENT = 4,
    SPARSE_WAVES = 16,
    MOST_BYTES = BENCH_DISTINCT_BLOCKS * 1024 * 32,
};

/* A chain is made this long, against about 2 microseconds between launches. */
static const double CHAIN_NANOSECONDS = 500e3;

typedef struct {
    bench_launcher *launcher;
    bench_launch launch;
} job;

static void enqueue(void *context)
{
    const job *j = context;
    j->launcher(&j->launch);
}

static int count_blocks(const bench_group *group, form how)
{
    const coop_properties *device = bench_device();
    int blocks = device->multiprocessors, per_group = group->sizes[0] / group->block_threads;
    if (group->launch == BENCH_CLUSTERS) per_group = BENCH_CLUSTER_BLOCKS;
    if (group->launch == BENCH_COOPERATIVE)
        blocks = blocks < (int)BENCH_DISTINCT_BLOCKS ? blocks : (int)BENCH_DISTINCT_BLOCKS;
    else if (how == THROUGHPUT)
        blocks *= device->max_threads_per_multiprocessor / group->block_threads;
    else if (how == ONLY_CALL)
        blocks = ONLY_CALL_THREADS / group->block_threads;
    else if (how == SPARSE_CALL)
        blocks *= SPARSE_RESIDENT * SPARSE_WAVES;
    if (bench_is_smoke()) blocks = 2;
    return per_group <= 1 ? blocks : blocks < per_group ? per_group : blocks - blocks % per_group;
}

/* Runs the kernel once on fresh inputs, and leaves `j` ready to run it again. */
static size_t count_wrong(job *j, const bench_case *c, form how)
{
    static void *in, *out, *inputs, *results;
    if (!in) {
        in = bench_device_alloc(MOST_BYTES), out = bench_device_alloc(MOST_BYTES);
        inputs = bench_host_alloc(MOST_BYTES), results = bench_host_alloc(MOST_BYTES);
    }
    int blocks = count_blocks(c->group, how), block = c->group->block_threads;
    bench_problem problem = {.what = c, .stride = (int)BENCH_DISTINCT_BLOCKS * block};
    problem.threads = blocks * block < problem.stride ? blocks * block : problem.stride;
    problem.steps = how >= ONLY_CALL ? 0 : bench_is_smoke() ? SMOKE_STEPS : CHECKED_STEPS;
    bool adds = c->op->kind == BENCH_SUM || c->op->kind == BENCH_SCAN;
    problem.scale = adds ? 0.5F / (float)bench_largest_group(&problem) : 0.5F; /* keeps a chain of floats bounded */
    j->launch = (bench_launch){out, in, problem.steps, problem.scale, c->group->sizes[0] / 32, blocks, c->group, 0};
    /* With the driver's own share of each block, this is too much for one more. */
    if (how == SPARSE_CALL) j->launch.shared_bytes = bench_device()->max_shared_bytes / (SPARSE_RESIDENT + 1);

    size_t column = (size_t)problem.stride * (size_t)c->bytes;
    size_t bytes = (size_t)(c->op->width - 1) * column + (size_t)problem.threads * (size_t)c->bytes;
    if (bytes + column > MOST_BYTES) bench_fail("%s on %s has too many values", c->op->name, c->group->name);
    bench_draw_inputs(&problem, inputs);
    bench_must(coop_upload(in, inputs, bytes));
    bench_must(coop_memset(out, 0xff, bytes + column)); /* a barrier across blocks keeps its cells in the last column */
    enqueue(j);
    bench_must(coop_download(results, out, bytes));
    return bench_count_wrong(&problem, inputs, results);
}

static double time_step(job *j)
{
    if (!bench_is_smoke()) {
        j->launch.steps = LEAST_STEPS;
        j->launch.steps *= 1 + (int)(CHAIN_NANOSECONDS / bench_time_once(enqueue, j));
    }
    return bench_time(enqueue, j) / j->launch.steps;
}

static bool has_form(const bench_group *group, form how)
{
    if (group->launch == BENCH_COOPERATIVE) return how == LATENCY || how == ONLY_CALL;
    return how != SPARSE_CALL || group->block_threads <= SMALL_BLOCK;
}

/* Moves `rows` past its next wanted row, and copies that. */
static bool next_wanted(const char **rows, char row[static 64])
{
    for (int length; sscanf(*rows, "%63s%n", row, &length) == 1;) {
        *rows += length;
        if (bench_wanted(row)) return true;
    }
    return false;
}

void bench_measure(const char *rows, const bench_case *named, const char *compiler, const char *who,
                   const bench_case *timed)
{
    for (form how = LATENCY; how <= SPARSE_CALL; how++) {
        job j = {.launcher = how >= ONLY_CALL ? timed->once : timed->chain};
        const char *left = rows;
        char row[64], name[128];
        if (!j.launcher || !has_form(timed->group, how) || !next_wanted(&left, row)) continue;

        snprintf(name, sizeof name, "%c%d %s, %s, %s", named->is_float ? 'f' : 'i', 8 * named->bytes, named->op->name,
                 named->group->name, FORM_NAMES[how]);
        if (named->op->kind == BENCH_SYNC) snprintf(name, sizeof name, "%s, %s", named->group->name, FORM_NAMES[how]);
        size_t wrong = count_wrong(&j, timed, how);
        if (wrong) {
            bench_wrong("%s, %s, by %s: %zu values differ from the reference", row, name, who, wrong);
            continue;
        }
        double nanoseconds = how >= ONLY_CALL ? bench_time(enqueue, &j) : time_step(&j);
        for (left = rows; next_wanted(&left, row);) bench_record(row, name, compiler, who, nanoseconds);
    }
}
