/*
 * Random pipelines: any parent, roles, stages, sizes and alignments. Each stage gets a copy, some rows, and a plain
 * store by each producer. Consumers hash it, and may then overwrite it. The arguments are the number of cases and a
 * seed.
 */
#include <coop/coop.h>

#include "test.h"

enum { MOST_THREADS = 160, MOST_TEAMS = 2, MOST_STAGES = 16, INPUT_BYTES = 1 << 15 };
enum { COPY_ROOM = 768, ROWS_ROOM = 512, STAGE_BYTES = COPY_ROOM + ROWS_ROOM + MOST_THREADS, STEP_BYTES = 48 };

typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC), max_threads(MOST_THREADS)) any_blocks;

/* A block has `teams` pipelines. In each, the ranks below `producers` produce, and those from `first_consumer` consume.
 */
typedef struct {
    int teams, threads, producers, first_consumer;
    bool is_reversed; /* ranks count from the team's end */
    bool overwrites;
    int stages, ahead, steps;
    int copiers; /* 0 for all the producers, 1 for the first alone, 2 for each on its own */
    int to, from, bytes;
    int rows, row_bytes, to_pitch, from_pitch, first_count;
} plan;

#define WEIGHT(step, at) (((unsigned)(step) * 2003U + (unsigned)(at)) * 2654435761U | 1)
#define COUNT_AT(p, step) ((p).first_count + (step) % 5)
#define COPY_SOURCE(p, step) ((p).from + (step) * STEP_BYTES)
#define ROWS_SOURCE(step) (INPUT_BYTES / 2 + (step) * STEP_BYTES)

COOP_FN void produce(coop_pipeline *pipe, coop_group producers, plan p, unsigned char *ring, const unsigned char *input,
                     int step)
{
    unsigned char *stage = ring + coop_pipeline_acquire(pipe) * STAGE_BYTES;
    int rank = (int)coop_thread_rank(producers), start = 0, end = p.bytes;
    coop_group g = p.copiers ? coop_this_thread(producers) : producers;
    if (p.copiers == 2) start = p.bytes * rank / p.producers, end = p.bytes * (rank + 1) / p.producers;
    if (p.copiers != 1 || rank == 0)
        coop_pipeline_copy(pipe, g, stage + p.to + start, input + COPY_SOURCE(p, step) + start, end - start);
    if (p.copiers == 0 || rank == 0)
        coop_pipeline_copy_rows(pipe, g, stage + COPY_ROOM, p.to_pitch, input + ROWS_SOURCE(step), p.from_pitch,
                                p.row_bytes, p.rows, COUNT_AT(p, step));
    stage[COPY_ROOM + ROWS_ROOM + rank] = (unsigned char)(step + rank);
    coop_pipeline_commit(pipe);
}

COOP_FN bool is_filled(plan p, int at)
{
    if (at < COPY_ROOM) return at >= p.to && at < p.to + p.bytes;
    if (at >= COPY_ROOM + ROWS_ROOM) return at - COPY_ROOM - ROWS_ROOM < p.producers;
    return (at - COPY_ROOM) / p.to_pitch < p.rows && (at - COPY_ROOM) % p.to_pitch < p.row_bytes;
}

COOP_KERNEL(run_plan, any_blocks, (unsigned *, hashes), (const unsigned char *, input), (plan, p))
{
    COOP_SHARED(coop_stage, states, MOST_TEAMS * MOST_STAGES);
    coop_group team = coop_split(COOP_THREAD, coop_this_block(self), coop_group_by(p.threads));
    int which = (int)coop_group_rank(team), rank = (int)coop_thread_rank(team), rest = p.threads - p.producers;
    int sizes[2] = {p.is_reversed ? rest : p.producers, p.is_reversed ? p.producers : rest};
    coop_group producers = rest ? coop_split(COOP_THREAD, team, coop_group_as_array(sizes, 2)) : team;
    if (p.is_reversed) rank = p.threads - 1 - rank;
    unsigned char *ring = (unsigned char *)coop_dynamic_shared(self) + which * p.stages * STAGE_BYTES;

    coop_role role = rank >= p.producers ? COOP_CONSUMER : rank < p.first_consumer ? COOP_PRODUCER : COOP_BOTH;
    coop_pipeline pipe = coop_pipeline_start(team, states + which * MOST_STAGES, p.stages, role);
    unsigned hash = 0;
    for (int step = -p.ahead; step < p.steps; step++) {
        if (role != COOP_CONSUMER && step + p.ahead < p.steps)
            produce(&pipe, producers, p, ring, input, step + p.ahead);
        if (role == COOP_PRODUCER || step < 0) continue;
        int s = coop_pipeline_wait(&pipe);
        hash += s != step % p.stages;
        for (int at = rank - p.first_consumer; at < STAGE_BYTES; at += p.threads - p.first_consumer) {
            if (is_filled(p, at)) hash += WEIGHT(step, at) * ring[s * STAGE_BYTES + at];
            if (p.overwrites) ring[s * STAGE_BYTES + at] = 0xee;
        }
        coop_pipeline_release(&pipe);
    }
    if (role != COOP_PRODUCER) coop_atomic_add(&hashes[coop_block_id(self) * p.teams + which], hash);
}

#if COOP_HOST
static plan draw_plan(uint64_t *seed)
{
    plan p = {.teams = test_between(seed, 1, MOST_TEAMS)};
    int unit = test_between(seed, 0, 1) ? 32 : 1, units = test_between(seed, 1, MOST_THREADS / p.teams / unit);
    int producers = test_between(seed, 0, 3) ? test_between(seed, 1, units) : units;
    p.threads = unit * units;
    p.producers = unit * producers;
    p.first_consumer =
        unit * (producers < units && test_between(seed, 0, 1) ? producers : test_between(seed, 0, producers - 1));
    p.is_reversed = test_between(seed, 0, 1);
    p.overwrites = test_between(seed, 0, 1);
    p.stages = test_between(seed, 1, test_between(seed, 0, 3) ? 4 : MOST_STAGES);
    p.ahead = test_between(seed, 0, p.stages - 1);
    p.steps = test_between(seed, 0, 3 * p.stages + 1);
    p.copiers = test_between(seed, 0, 2);

    int alignment = (int[]){1, 4, 16, 16}[test_between(seed, 0, 3)];
    p.to = alignment * test_between(seed, 0, 32 / alignment);
    p.from = test_between(seed, 0, 1) ? p.to : alignment * test_between(seed, 0, 32 / alignment);
    p.bytes = alignment * test_between(seed, alignment == 16 ? 24 : 0, (COPY_ROOM - p.to) / alignment);

    p.row_bytes = 16 * test_between(seed, 0, 7);
    p.to_pitch = p.row_bytes + 16 * test_between(seed, !p.row_bytes, 2);
    p.from_pitch = 16 * test_between(seed, -8, 16);
    p.rows = test_between(seed, 0, ROWS_ROOM / p.to_pitch);
    p.first_count = test_between(seed, -3, p.rows);
    return p;
}

static unsigned expected_hash(plan p, const unsigned char *input)
{
    unsigned hash = 0;
    for (int step = 0; step < p.steps; step++) {
        for (int i = 0; i < p.bytes; i++) hash += WEIGHT(step, p.to + i) * input[COPY_SOURCE(p, step) + i];
        for (int row = 0; row < p.rows && row < COUNT_AT(p, step); row++)
            for (int i = 0; i < p.row_bytes; i++)
                hash +=
                    WEIGHT(step, COPY_ROOM + row * p.to_pitch + i) * input[ROWS_SOURCE(step) + row * p.from_pitch + i];
        for (int rank = 0; rank < p.producers; rank++)
            hash += WEIGHT(step, COPY_ROOM + ROWS_ROOM + rank) * (unsigned char)(step + rank);
    }
    return hash;
}

int main(int argc, char **argv)
{
    static unsigned char input[INPUT_BYTES];
    test_begin();
    long cases = argc > 1 ? strtol(argv[1], NULL, 10) : test_on_gpu() ? 3000 : 120;
    uint64_t first = argc > 2 ? strtoull(argv[2], NULL, 10) : 1, seed = first;
    int blocks = test_on_gpu() ? 600 : 2;
    for (int i = 0; i < INPUT_BYTES; i++) input[i] = (unsigned char)test_random(&seed);

    for (long c = 0; c < cases; c++) {
        seed = first + (uint64_t)c;
        test_context("the case of seed %llu", (unsigned long long)seed);
        plan p = draw_plan(&seed);
        unsigned *hashes = TEST_DEVICE(unsigned, blocks *p.teams), want = expected_hash(p, input);
        coop_config config = {.grid = {blocks},
                              .block = {p.teams * p.threads},
                              .shared_bytes = (size_t)(p.teams * p.stages) * STAGE_BYTES};
        REQUIRE_OK(coop_launch(run_plan, config, hashes, TEST_UPLOAD(unsigned char, input, INPUT_BYTES), p));
        const unsigned *got = TEST_DOWNLOAD(unsigned, hashes, blocks *p.teams);
        for (int i = 0; i < blocks * p.teams && CHECK_EQUAL(got[i], want); i++) continue;
        test_release();
    }
    return test_end();
}
#endif
