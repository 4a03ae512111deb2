/*
 * Back-to-back collectives on every kind of group, in a random order, with uneven delays and a full device. Every
 * group is a run of threads, so each thread can work out its results by itself.
 */
#include "support/device.h"
#include "support/expect.h"

/* min_blocks holds the registers down to what lets 2,048 threads share a multiprocessor. */
#if COOP__ARCH == 80 || COOP__ARCH >= 90
#define BLOCKS_TO_FILL 8
#else
#define BLOCKS_TO_FILL 4
#endif

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC), cluster(4), min_blocks(BLOCKS_TO_FILL)) fixed_shape;
typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC), cluster(COOP_DYNAMIC), max_threads(256),
                   min_blocks(BLOCKS_TO_FILL)) dynamic_shape;

/* The kinds from CLUSTER on are drawn less often: they are slow, and stop the warps from drifting apart. */
typedef enum {
    TILE,
    TWO_WARPS,
    FOUR_WARPS,
    BLOCK,
    VIRTUAL_TILE,
    VIRTUAL_WARPS,
    STRADDLING,
    STRADDLING_WIDE,
    RUN_TIME_WARPS,
    CLUSTER,
    PART_OF_CLUSTER,
    GRID,
    PART_OF_GRID,
    HALF_OF_GRID,
    KINDS
} group_kind;

typedef struct {
    test_report *report;
    unsigned *mail; /* a word for each thread */
    int rounds;
    unsigned longest_delay;
} job;

/* One round's draw, the same in every thread. */
typedef struct {
    int number;
    group_kind kind;
    unsigned call, salt;
} round_plan;

COOP_FN round_plan plan_round(int number)
{
    uint64_t bits = scramble(scramble((uint64_t)number));
    unsigned pick = (unsigned)bits >> 8, is_wide = (bits & 7) == 0;
    round_plan plan = {number, (group_kind)(is_wide ? CLUSTER + pick % (KINDS - CLUSTER) : pick % CLUSTER),
                       (unsigned)(bits >> 3) & 7, (unsigned)(bits >> 32)};
    return plan;
}

COOP_FN coop_mapping runs_of(coop_index n) { return coop_non_exhaustive(coop_group_by(n)); }

COOP_FN coop_group make_group(coop_group self, round_plan plan)
{
    coop_group block = coop_this_block(self), cluster = coop_this_cluster(self), grid = coop_this_grid(self);
    switch (plan.kind) {
    case TILE: return coop_split(COOP_THREAD, block, COOP_GROUP_BY(8));
    case TWO_WARPS: return coop_split(COOP_WARP, block, COOP_GROUP_BY(2));
    case FOUR_WARPS: return coop_split(COOP_WARP, block, COOP_GROUP_BY(4));
    case BLOCK: return block;
    case VIRTUAL_TILE: return coop_virtual_group(COOP_THREAD, coop_this_warp(self), COOP_GROUP_BY(4));
    case VIRTUAL_WARPS: return coop_virtual_group(COOP_WARP, block, COOP_GROUP_AS(2, 5, 1));
    case STRADDLING: return coop_split(COOP_THREAD, block, runs_of(3 + plan.salt % 29));
    case STRADDLING_WIDE: return coop_split(COOP_THREAD, block, runs_of(33 + plan.salt % 90));
    case RUN_TIME_WARPS: return coop_split(COOP_WARP, block, runs_of(2 + plan.salt % 4));
    case CLUSTER: return cluster;
    case PART_OF_CLUSTER: return coop_split(COOP_BLOCK, cluster, runs_of(2 + plan.salt % 2));
    case GRID: return grid;
    case PART_OF_GRID: return coop_split(COOP_BLOCK, grid, runs_of(2 + plan.salt % 9));
    default: return coop_split(COOP_BLOCK, grid, runs_of((coop_num_blocks(self) + 1) / 2));
    }
}

/* Member r passes base + r. Returns how far the result is from the right one. */
COOP_FN unsigned call_error(coop_group g, job j, round_plan plan)
{
    coop_index own = coop_thread_grid_id(g), rank = coop_thread_rank(g), count = coop_thread_count(g);
    unsigned base = plan.salt * (unsigned)(own - rank + 1), x = base + (unsigned)rank;
    unsigned source = plan.salt % (unsigned)count, sum = base * (unsigned)count + (unsigned)(count * (count - 1) / 2);

    if (plan.call < 3) return coop_reduce(g, x, COOP_SUM) - sum;
    if (plan.call < 5) {
        unsigned total = 0, before = coop_exclusive_scan_total(g, x, COOP_SUM, &total);
        return (before - base * (unsigned)rank - (unsigned)(rank * (rank - 1) / 2)) | (total - sum);
    }
    if (plan.call == 5) return coop_broadcast(g, (uint64_t)x << 16, source) != (uint64_t)(base + source) << 16;
    if (plan.call == 6) return (unsigned)coop_count_if(g, rank < source) - source;

    j.mail[own] = x;
    coop_sync(g); /* the mail is written before it is read */
    unsigned error = j.mail[own - rank + source] - (base + source);
    coop_wait(g, coop_arrive(g)); /* and read before a later round writes it */
    return error;
}

/* With a constant `kind`, the compiler specializes the round for that group. */
COOP_FN unsigned round_error(coop_group self, job j, round_plan plan, group_kind kind)
{
    plan.kind = kind;
    coop_group g = make_group(self, plan);
    return coop_is_member(g) ? call_error(g, j, plan) : 0;
}

COOP_FN void run_rounds(coop_group self, job j, bool specialized)
{
    test_report *report = j.report;
    int first_wrong_round = -1;
    for (int number = 0; number < j.rounds; number++) {
        round_plan plan = plan_round(number);
        unsigned luck = (plan.salt + (unsigned)coop_warp_grid_id(self)) * 0x9e3779b1U, error;
        if (luck >> 29 == 0) linger((luck >> 8) % j.longest_delay);

        switch (specialized ? plan.kind : KINDS) {
        case TILE: error = round_error(self, j, plan, TILE); break;
        case TWO_WARPS: error = round_error(self, j, plan, TWO_WARPS); break;
        case FOUR_WARPS: error = round_error(self, j, plan, FOUR_WARPS); break;
        case BLOCK: error = round_error(self, j, plan, BLOCK); break;
        case CLUSTER: error = round_error(self, j, plan, CLUSTER); break;
        case GRID: error = round_error(self, j, plan, GRID); break;
        default: error = round_error(self, j, plan, plan.kind); break;
        }
        if (error != 0 && first_wrong_round < 0) first_wrong_round = number;
    }
    /* A failure shows the round, the kind of group and the call, as the hexadecimal digits 0xR...RKC. */
    round_plan wrong = plan_round(first_wrong_round);
    EXPECT_EQUAL(first_wrong_round < 0 ? -1 : wrong.number * 256LL + wrong.kind * 16LL + wrong.call, -1);
}

COOP_COOPERATIVE_KERNEL(fixed_blocks, fixed_shape, (job, j)) { run_rounds(self, j, true); }
COOP_COOPERATIVE_KERNEL(dynamic_blocks, dynamic_shape, (job, j)) { run_rounds(self, j, false); }

#if COOP_HOST
static job make_job(int rounds)
{
    coop_properties device = test_properties();
    unsigned *mail = TEST_DEVICE(unsigned, device.multiprocessors *device.max_threads_per_multiprocessor);
    return (job){device_report, mail, rounds, test_on_gpu() ? 64 : 1};
}

/* The launches share a workspace, and nothing waits between them. */
static coop_status launch_many_sizes(void)
{
    coop_config config = {.block = {232}, .cluster = {1}};
    coop_index most = 5;
    coop_status status = test_on_gpu() ? coop_resident_blocks(dynamic_blocks, &most, config) : COOP_OK;
    job j = make_job(0);
    uint64_t random = 1;
    for (int i = 0; i < (test_on_gpu() ? 100 : 6) && status == COOP_OK; i++) {
        config.grid[0] = i % 4 == 0 ? most : test_between(&random, 1, i % 2 ? (int)most : 4);
        j.rounds = test_between(&random, 20, 120);
        status = coop_launch(dynamic_blocks, config, j);
    }
    return status;
}

/* A GPU is filled. The CPU gets two clusters, or six blocks. */
int main(void)
{
    test_begin();
    int rounds = test_on_gpu() ? 100000 : 300;
    coop_config fixed = {.grid = {8}};
    coop_config dynamic = {.block = {248}, .grid = {6}, .cluster = {has_clusters() ? 3 : 1}};

    if (has_clusters()) {
        if (test_on_gpu()) REQUIRE_OK(coop_resident_blocks(fixed_blocks, &fixed.grid[0], (coop_config){0}));
        printf("%d rounds on %lld blocks of 256 threads\n", rounds, fixed.grid[0]);
        CHECK_KERNEL(coop_launch(fixed_blocks, fixed, make_job(rounds)));
        if (test_on_gpu()) rounds /= 5;
    }
    if (test_on_gpu()) dynamic.grid[0] = COOP_FIT;
    CHECK_KERNEL(coop_launch(dynamic_blocks, dynamic, make_job(rounds)));
    CHECK_KERNEL(launch_many_sizes());
    return test_end();
}
#endif
