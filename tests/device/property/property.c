/*
 * Draws launch shapes, chains of mappings and sequences of calls on overlapping groups, and compares every thread with
 * the serial model. A case depends on its seed alone, as long as the device can run it.
 *
 *     property [CASES [FIRST_SEED]]
 */
#define CHAINS_MAPPINGS
#include "support/calls.h"

/* Every call that can be drawn: a function's name, the action and type, and how the call is made. */
#define OFFERS(X)                                                      \
    X(reduce_f32, REDUCE, F32, REDUCE_AS(f32))                         \
    X(reduce_i64, REDUCE, I64, REDUCE_AS(i64))                         \
    X(reduce_i16, REDUCE, I16, REDUCE_AS(i16))                         \
    X(reduce_bf16, REDUCE, BF16, REDUCE_AS(bf16))                      \
    X(reduce_4_u32, REDUCE_N, U32, REDUCE_N_AS(uint32_t, u32, 4))      \
    X(fold_structs, REDUCE_WITH, U64, call_with_16_bytes(g, c))        \
    X(arg_min_u8, ARG_MIN, U8, ARG_MIN_AS(u8))                         \
    X(inclusive_scan_f64, INCLUSIVE_SCAN, F64, INCLUSIVE_SCAN_AS(f64)) \
    X(scan_total_i32, SCAN_TOTAL, I32, SCAN_TOTAL_AS(i32))             \
    X(broadcast_u64, BROADCAST, U64, BROADCAST_AS(u64))                \
    X(vote, ANY, U64, call_vote(g, c))                                 \
    X(share_per_warp, SHARE_PER_WARP, U64, call_share_per_warp(g, c))  \
    X(shuffle_u32, SHUFFLE, U32, SHUFFLE_AS(u32))                      \
    X(ballot, BALLOT, U64, c.x->bits = coop_ballot(g, c.x->bits != 0)) \
    X(match_i64, MATCH, I64, MATCH_AS(i64))                            \
    X(synchronize, SYNC, U64, call_sync(g, c))                         \
    X(count_units, COUNT, U64, call_count(g, c))

/* An offer also stands for the actions that follow it in step_action and are made by the same code. */
COOP_FN int actions_in_offer(step_action first)
{
    return first == ANY || first == SHUFFLE ? 4 : first == SYNC ? 3 : first == REDUCE_WITH ? 2 : 1;
}

COOP_FN bool is_offer(const step *s, step_action first, value_type type)
{
    return s->type == type && s->action >= first && (int)s->action < (int)first + actions_in_offer(first);
}

/* A function for each, as a GPU compiler's time grows faster than the size of a function. */
#define DEFINE_OFFER(name, action, type, statement) \
    COOP__OUTLINE void name(coop_group g, call c) { statement; }
#define CALL_OFFER(name, action, type, statement) \
    if (is_offer(c.s, action, type)) name(g, c);

OFFERS(DEFINE_OFFER)

COOP_FN void perform(coop_group g, call c) { OFFERS(CALL_OFFER); }

typedef COOP_SHAPE(block(ANY_AXES), grid(ANY_AXES), cluster(ANY_AXES), max_threads(512), whole_warps) whole_warps_shape;
typedef COOP_SHAPE(block(16, 16), grid(COOP_DYNAMIC), cluster(COOP_DYNAMIC)) fixed_shape;

/* The first kernel can run the cases of all the others, and does so where they are not compiled. */
COOP_COOPERATIVE_KERNEL(cooperative_kernel, open_shape, (program, p)) { follow(self, p, perform); }
#if COMPILES_EVERYTHING
COOP_KERNEL(plain_kernel, open_shape, (program, p)) { follow(self, p, perform); }
COOP_KERNEL(whole_warps_kernel, whole_warps_shape, (program, p)) { follow(self, p, perform); }
COOP_COOPERATIVE_KERNEL(fixed_kernel, fixed_shape, (program, p)) { follow(self, p, perform); }
#endif

#if COOP_HOST
#include "draw.h"

#include <errno.h>
#include <signal.h>
#include <time.h>

typedef enum { COOPERATIVE, PLAIN_KERNEL, WHOLE_WARPS, FIXED, KERNELS } kernel_kind;

DEFINE_LAUNCHER(launch_cooperative, cooperative_kernel)
DEFINE_LAUNCHER(launch_plain, plain_kernel)
DEFINE_LAUNCHER(launch_whole_warps, whole_warps_kernel)
DEFINE_LAUNCHER(launch_fixed, fixed_kernel)

#define LIST_OFFER(name, action, type, statement) {action, type},

static const struct {
    step_action action;
    value_type type;
} offers[] = {OFFERS(LIST_OFFER)};

static bool device_can_run(const launch_shape *shape, bool clusters)
{
    if (volume(shape->cluster) > 1 && !clusters) return false;

    coop_index fit = 0;
    coop_config row_of_clusters = config_of(shape);
    memcpy(row_of_clusters.grid, row_of_clusters.cluster, sizeof row_of_clusters.grid);
    REQUIRE_OK(coop_resident_blocks(cooperative_kernel, &fit, row_of_clusters));
    return volume(shape->grid) <= fit;
}

static launch_shape draw_launch(uint64_t *random, kernel_kind kernel)
{
    int threads = kernel == FIXED ? 256 : draw_block_threads(random, kernel == WHOLE_WARPS);
    launch_shape shape = {.block = {16, 16, 1}, .cooperative = kernel == COOPERATIVE || kernel == FIXED};
    if (kernel != FIXED) draw_axes(random, shape.block, threads, 3);
    draw_grid(random, &shape, kernel == FIXED ? 1 : 3);
    return shape;
}

static step draw_call(uint64_t *random)
{
    int i = test_between(random, 0, COUNT_OF(offers) - 1);
    step s = {.type = offers[i].type, .group = draw_group(random)};
    s.action = (step_action)((int)offers[i].action + test_between(random, 0, actions_in_offer(offers[i].action) - 1));
    s.level = (coop_level)test_between(random, COOP_THREAD, COOP_GRID);
    s.op = (coop_op)test_between(random, COOP_SUM, COOP_XOR);
    s.flavor = one_in(random, 4) ? EXTREME : PLAIN;
    s.n = test_between(random, 0, EXTREMES - 1);
    if (s.action == REDUCE_N) s.n = 4;
    if (s.action == REDUCE_WITH || s.action == SCAN_WITH) s.n = 16;
    if (one_in(random, 4) && test_on_gpu()) s.delay = 100;
    return s;
}

/* How much the cases have covered. */
static struct {
    long long calls, on_virtual, across_warps, runs_of_warps, across_blocks;
} tally;

static void tally_call(const step *s)
{
    const model_group *g = &script.group_at[s->group];
    if (s->action < SYNC || g->members.count == 0) return;
    tally.calls++;
    tally.on_virtual += g->real != g;
    tally.across_warps += !g->within_warp;
    tally.runs_of_warps +=
        g->real == g && g->unit == COOP_WARP && !g->within_warp && list_size(&g->members, 0) < model.block_threads;
    tally.across_blocks += list_size(&g->members, 0) > model.block_threads;
}

static struct {
    unsigned long long seed;
    time_t began;
} running;

static void name_case(void) { printf("    to run this case alone: property 1 %llu\n", running.seed); }

/* A GPU does not report a hang, so a run that is interrupted says where it was. */
/* NOLINTBEGIN(bugprone-signal-handler) */
static void stop(int signal_number)
{
    signal(signal_number, SIG_IGN); /* timeout sends it twice */
    printf("stopped after %.0f seconds in this case:\n", difftime(time(NULL), running.began));
    script_print(script.steps - 1);
    name_case();
    fflush(stdout);
    _Exit(128 + signal_number);
}
/* NOLINTEND(bugprone-signal-handler) */

static bool run_case(uint64_t seed, bool clusters)
{
    running.seed = seed;
    running.began = time(NULL);
    enum { STEPS = 24, ATTEMPTS = 100 };
    static const program_launcher launchers[] = {launch_cooperative, launch_plain, launch_whole_warps, launch_fixed};
    uint64_t state = scramble(seed), *random = &state;
    kernel_kind kernel = (kernel_kind)(test_between(random, 0, KERNELS) % KERNELS); /* the first, twice as often */

    launch_shape shape;
    do shape = draw_launch(random, kernel);
    while (!device_can_run(&shape, clusters));

    test_context("kernel %d", (int)kernel);
    script_begin(shape, test_random(random));
    script_add(draw_this_group(random));
    for (int attempt = 0; attempt < ATTEMPTS && script.steps < STEPS; attempt++) {
        if (script.groups < MAX_GROUPS && one_in(random, script.groups < 4 ? 1 : 5)) {
            step s = one_in(random, 4) ? draw_this_group(random) : draw_subgroup(random);
            if (script_add(s)) script_add((step){.action = SIBLINGS, .group = script.groups - 1});
        } else {
            step s = draw_call(random);
            if (script_add(s)) tally_call(&s);
        }
    }
    if (script_run(launchers[RUNS_EVERYTHING ? kernel : COOPERATIVE])) return true;

    name_case();
    return false;
}

static bool parse_number(const char *text, unsigned long long *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end && errno == 0;
}

int main(int argc, char **argv)
{
    enum { MAX_FAILED_CASES = 5 };
    unsigned long long cases = 200, first = 1, done = 0;
    if (argc > 3 || (argc > 1 && !parse_number(argv[1], &cases)) || (argc > 2 && !parse_number(argv[2], &first))) {
        fprintf(stderr, "usage: property [CASES [FIRST_SEED]], with whole numbers\n");
        return EXIT_FAILURE;
    }
    test_begin();
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    bool clusters = has_clusters();
    int failed = 0;
    for (; done < cases && failed < MAX_FAILED_CASES; done++) failed += !run_case(first + done, clusters);

    printf("%llu cases from seed %llu, %d failed; %lld syncs and collectives, "
           "of which %lld on virtual groups, %lld across warps, %lld on runs of warps and %lld across blocks\n",
           done, first, failed, tally.calls, tally.on_virtual, tally.across_warps, tally.runs_of_warps,
           tally.across_blocks);
    return test_end();
}
#endif
