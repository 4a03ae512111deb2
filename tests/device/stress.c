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

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC), cluster(COOP_DYNAMIC), min_blocks(BLOCKS_TO_FILL)) fixed_shape;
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

/* A round's call is one of 8 numbers. Those below FIRST_SCAN are reduces, and the last is a sync. */
enum { FIRST_SCAN = 4, BROADCAST = 6 };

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

/* One constructor serves all the kinds that are runs of a parent, so that it is compiled once. */
COOP_FN coop_group make_group(coop_group self, round_plan plan)
{
    coop_level parent = COOP_BLOCK, unit = COOP_WARP;
    coop_mapping mapping;
    switch (plan.kind) {
    case TILE:
    case VIRTUAL_TILE: unit = COOP_THREAD, mapping = COOP_GROUP_BY(8); break;
    case TWO_WARPS:
    case VIRTUAL_WARPS: mapping = COOP_GROUP_BY(2); break;
    case FOUR_WARPS: mapping = COOP_GROUP_BY(4); break;
    case STRADDLING: unit = COOP_THREAD, mapping = runs_of(3 + plan.salt % 29); break;
    case STRADDLING_WIDE: unit = COOP_THREAD, mapping = runs_of(33 + plan.salt % 90); break;
    case RUN_TIME_WARPS: mapping = runs_of(2 + plan.salt % 4); break;
    case PART_OF_CLUSTER: parent = COOP_CLUSTER, unit = COOP_BLOCK, mapping = runs_of(2 + plan.salt % 2); break;
    case PART_OF_GRID: parent = COOP_GRID, unit = COOP_BLOCK, mapping = runs_of(2 + plan.salt % 9); break;
    case HALF_OF_GRID: parent = COOP_GRID, unit = COOP_BLOCK, mapping = runs_of((coop_num_blocks(self) + 1) / 2); break;
    default:
        return coop_this_group(plan.kind == BLOCK ? COOP_BLOCK : plan.kind == GRID ? COOP_GRID : COOP_CLUSTER, self);
    }
    if (plan.kind == VIRTUAL_TILE || plan.kind == VIRTUAL_WARPS)
        return coop_virtual_group(unit, coop_this_block(self), mapping);
    return coop_split(unit, coop_this_group(parent, self), mapping);
}

/* The member of rank r passes base + r. The functions below return how far a result is from the right one. */
COOP_FN unsigned base_of(coop_group g, round_plan plan)
{
    return plan.salt * (unsigned)(coop_thread_grid_id(g) - coop_thread_rank(g) + 1);
}
COOP_FN unsigned sum_below(unsigned base, coop_index rank)
{
    return base * (unsigned)rank + (unsigned)(rank * (rank - 1) / 2);
}

COOP_FN unsigned reduce_error(coop_group g, round_plan plan)
{
    unsigned base = base_of(g, plan);
    return coop_reduce(g, base + (unsigned)coop_thread_rank(g), COOP_SUM) - sum_below(base, coop_thread_count(g));
}

COOP_FN unsigned call_error(coop_group g, job j, round_plan plan)
{
    coop_index own = coop_thread_grid_id(g), rank = coop_thread_rank(g), count = coop_thread_count(g);
    unsigned base = base_of(g, plan), x = base + (unsigned)rank, source = plan.salt % (unsigned)count;

    if (plan.call < FIRST_SCAN) return reduce_error(g, plan);
    if (plan.call < BROADCAST) {
        unsigned total = 0, before = coop_exclusive_scan_total(g, x, COOP_SUM, &total);
        return (before - sum_below(base, rank)) | (total - sum_below(base, count));
    }
    if (plan.call == BROADCAST) return coop_broadcast(g, x, source) - (base + source);

    j.mail[own] = x;
    coop_sync(g); /* the mail is written before it is read */
    unsigned error = j.mail[own - rank + source] - (base + source);
    coop_wait(g, coop_arrive(g)); /* and read before a later round writes it */
    return error;
}

/* Reduces on constant groups are specialized, and so follow each other as closely as they can. */
COOP_FN unsigned round_error(coop_group self, job j, round_plan plan)
{
    coop_group block = coop_this_block(self);
    switch (plan.call < FIRST_SCAN ? plan.kind : KINDS) {
    case TILE: return reduce_error(coop_split(COOP_THREAD, block, COOP_GROUP_BY(8)), plan);
    case TWO_WARPS: return reduce_error(coop_split(COOP_WARP, block, COOP_GROUP_BY(2)), plan);
    case FOUR_WARPS: return reduce_error(coop_split(COOP_WARP, block, COOP_GROUP_BY(4)), plan);
    case BLOCK: return reduce_error(block, plan);
    default: break;
    }
    coop_group g = make_group(self, plan);
    return coop_is_member(g) ? call_error(g, j, plan) : 0;
}

COOP_FN void run_rounds(coop_group self, job j)
{
    test_report *report = j.report;
    int first_wrong_round = -1;
    for (int number = 0; number < j.rounds; number++) {
        round_plan plan = plan_round(number);
        unsigned luck = (plan.salt + (unsigned)coop_warp_grid_id(self)) * 0x9e3779b1U;
        if (luck >> 29 == 0) linger((luck >> 8) % j.longest_delay);

        if (round_error(self, j, plan) != 0 && first_wrong_round < 0) first_wrong_round = number;
    }
    /* A failure shows the round, the kind of group and the call, as the hexadecimal digits 0xR...RKC. */
    round_plan wrong = plan_round(first_wrong_round);
    EXPECT_EQUAL(first_wrong_round < 0 ? -1 : wrong.number * 256LL + wrong.kind * 16LL + wrong.call, -1);
}

COOP_COOPERATIVE_KERNEL(fixed_blocks, fixed_shape, (job, j)) { run_rounds(self, j); }
#if COMPILES_EVERYTHING
COOP_COOPERATIVE_KERNEL(dynamic_blocks, dynamic_shape, (job, j)) { run_rounds(self, j); }
#endif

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
    coop_config config = {.cluster = {1}};
    coop_index most = 5;
    coop_status status = test_on_gpu() ? coop_resident_blocks(fixed_blocks, &most, config) : COOP_OK;
    job j = make_job(0);
    uint64_t random = 1;
    for (int i = 0; i < (test_on_gpu() ? 100 : 6) && status == COOP_OK; i++) {
        config.grid[0] = i % 4 == 0 ? most : test_between(&random, 1, i % 2 ? (int)most : 4);
        j.rounds = test_between(&random, 20, 120);
        status = coop_launch(fixed_blocks, config, j);
    }
    return status;
}

int main(void)
{
    test_begin();
    int rounds = test_on_gpu() ? 100000 : 300;
    coop_config config = {.grid = {8}, .cluster = {has_clusters() ? 4 : 1}};
    if (test_on_gpu()) {
        config.grid[0] = COOP_FIT;
        REQUIRE_OK(coop_resident_blocks(fixed_blocks, &config.grid[0], config));
    }
    printf("%d rounds on %lld blocks of 256 threads\n", rounds, config.grid[0]);
    CHECK_KERNEL(coop_launch(fixed_blocks, config, make_job(rounds)));
    CHECK_KERNEL(launch_many_sizes());

    config = (coop_config){.block = {248}, .grid = {test_on_gpu() ? COOP_FIT : 6}, .cluster = {has_clusters() ? 3 : 1}};
    if (RUNS_EVERYTHING) CHECK_KERNEL(coop_launch(dynamic_blocks, config, make_job(rounds / 2)));
    return test_end();
}
#endif
