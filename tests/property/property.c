/*
 * Draws launch shapes, chains of mappings and sequences of calls on overlapping groups, and compares every thread with
 * the serial model. A case depends on its seed alone, as long as the device can run it.
 *
 *     property [CASES [FIRST_SEED]]
 */
#include "../support/calls.h"

typedef COOP_SHAPE(block(ANY_AXES), grid(ANY_AXES), cluster(ANY_AXES), max_threads(512), whole_warps) whole_warps_shape;
typedef COOP_SHAPE(block(16, 16), grid(COOP_DYNAMIC), cluster(COOP_DYNAMIC)) fixed_shape;

/* The kernels, as repertoires. */
enum { OPEN = 1, COOPERATIVE = 2, WHOLE_WARPS = 4, FIXED = 8, EVERY_KERNEL = 15 };

/* Every call that can be drawn: the kernels that are compiled with it, its action and type, and how it is made. */
#define OFFERS(X)                                                            \
    X(EVERY_KERNEL, REDUCE, F32, REDUCE_AS(f32))                             \
    X(OPEN | FIXED, REDUCE, I32, REDUCE_AS(i32))                             \
    X(COOPERATIVE | WHOLE_WARPS, REDUCE, I64, REDUCE_AS(i64))                \
    X(OPEN, REDUCE, U8, REDUCE_AS(u8))                                       \
    X(FIXED, REDUCE, F64, REDUCE_AS(f64))                                    \
    X(COOPERATIVE | FIXED, REDUCE_N, U32, REDUCE_N_AS(uint32_t, u32, 4))     \
    X(OPEN | FIXED, REDUCE_WITH, U64, call_with_16_bytes(g, c))              \
    X(COOPERATIVE, ARG_MAX, F32, ARG_MAX_AS(f32))                            \
    X(WHOLE_WARPS, ARG_MIN, I8, ARG_MIN_AS(i8))                              \
    X(OPEN | WHOLE_WARPS, INCLUSIVE_SCAN, F64, INCLUSIVE_SCAN_AS(f64))       \
    X(COOPERATIVE, EXCLUSIVE_SCAN, I16, EXCLUSIVE_SCAN_AS(i16))              \
    X(COOPERATIVE | FIXED, SCAN_TOTAL, U32, SCAN_TOTAL_AS(u32))              \
    X(EVERY_KERNEL, BROADCAST, U64, BROADCAST_AS(u64))                       \
    X(OPEN, BROADCAST_FIRST, U16, BROADCAST_FIRST_AS(u16))                   \
    X(OPEN | FIXED, ANY, U64, call_vote(g, c))                               \
    X(OPEN | COOPERATIVE, SHARE_PER_WARP, U64, call_share_per_warp(g, c))    \
    X(OPEN | WHOLE_WARPS, SHUFFLE, U32, SHUFFLE_AS(u32))                     \
    X(OPEN | FIXED, BALLOT, U64, c.x->bits = coop_ballot(g, c.x->bits != 0)) \
    X(OPEN, MATCH, I64, MATCH_AS(i64))                                       \
    X(EVERY_KERNEL, SYNC, U64, call_sync(g, c))                              \
    X(EVERY_KERNEL, COUNT, U64, call_count(g, c))

/* An offer also stands for the actions that follow it in step_action and are made by the same code. */
COOP_FN int actions_in_offer(step_action first)
{
    return first == ANY || first == SHUFFLE ? 4 : first == SYNC ? 3 : first == REDUCE_WITH ? 2 : 1;
}

COOP_FN bool is_offer(const step *s, step_action first, value_type type)
{
    return s->type == type && s->action >= first && (int)s->action < (int)first + actions_in_offer(first);
}

#define PERFORM_OFFER(kernels, action, type, statement) \
    if (which & (kernels) && is_offer(c.s, action, type)) statement;

COOP_FN void perform(coop_group g, call c, repertoire which) { OFFERS(PERFORM_OFFER); }

COOP_KERNEL(open_kernel, open_shape, (program, p)) { follow(self, p, OPEN); }
COOP_COOPERATIVE_KERNEL(cooperative_kernel, open_shape, (program, p)) { follow(self, p, COOPERATIVE); }
COOP_KERNEL(whole_warps_kernel, whole_warps_shape, (program, p)) { follow(self, p, WHOLE_WARPS); }
COOP_COOPERATIVE_KERNEL(fixed_kernel, fixed_shape, (program, p)) { follow(self, p, FIXED); }

#if COOP_HOST
#include "draw.h"

#include <errno.h>

DEFINE_LAUNCHER(launch_open, open_kernel)
DEFINE_LAUNCHER(launch_cooperative, cooperative_kernel)
DEFINE_LAUNCHER(launch_whole_warps, whole_warps_kernel)
DEFINE_LAUNCHER(launch_fixed, fixed_kernel)

#define LIST_OFFER(kernels, action, type, statement) {kernels, action, type},

static const struct {
    repertoire kernels;
    step_action action;
    value_type type;
} offers[] = {OFFERS(LIST_OFFER)};

static bool device_can_run(const launch_shape *shape, repertoire kernel, bool clusters)
{
    if (volume(shape->cluster) > 1 && !clusters) return false;
    if (!shape->cooperative) return true;

    coop_index fit = 0;
    if (kernel == FIXED)
        REQUIRE_OK(coop_resident_blocks(fixed_kernel, &fit, config_of(shape)));
    else
        REQUIRE_OK(coop_resident_blocks(cooperative_kernel, &fit, config_of(shape)));
    return volume(shape->grid) <= fit;
}

static launch_shape draw_launch(uint64_t *random, repertoire kernel)
{
    int threads = kernel == FIXED ? 256 : draw_block_threads(random, kernel == WHOLE_WARPS);
    launch_shape shape = {.block = {16, 16, 1}, .cooperative = kernel == COOPERATIVE || kernel == FIXED};
    if (kernel != FIXED) draw_axes(random, shape.block, threads, 3);
    draw_grid(random, &shape, kernel == FIXED ? 1 : 3);
    return shape;
}

static step draw_call(uint64_t *random, repertoire kernel)
{
    int i;
    do i = test_between(random, 0, COUNT_OF(offers) - 1);
    while (!(offers[i].kernels & kernel));

    step s = {.type = offers[i].type, .group = draw_group(random)};
    s.action = (step_action)((int)offers[i].action + test_between(random, 0, actions_in_offer(offers[i].action) - 1));
    s.level = (coop_level)test_between(random, COOP_THREAD, COOP_GRID);
    s.op = (coop_op)test_between(random, COOP_SUM, is_float(s.type) ? COOP_MAX : COOP_XOR);
    s.flavor = one_in(random, 4) ? EXTREME : PLAIN;
    s.n = test_between(random, 0, EXTREMES - 1);
    if (s.action == REDUCE_N) s.n = 4;
    if (s.action == REDUCE_WITH || s.action == SCAN_WITH) s.n = 16;
    if (one_in(random, 4) && test_on_gpu()) s.delay = 100;
    return s;
}

/* How much the cases have covered. */
static struct {
    long long calls, on_virtual, across_warps, across_blocks;
} tally;

static void tally_call(const step *s)
{
    const model_group *g = &script.group_at[s->group];
    if (s->action < SYNC || g->members.count == 0) return;
    tally.calls++;
    tally.on_virtual += g->real != g;
    tally.across_warps += !g->within_warp;
    tally.across_blocks += list_size(&g->members, 0) > model.block_threads;
}

static bool run_case(uint64_t seed, bool clusters)
{
    enum { STEPS = 24, ATTEMPTS = 100 };
    static const program_launcher launchers[] = {launch_open, launch_cooperative, launch_whole_warps, launch_fixed};
    uint64_t state = scramble(seed), *random = &state;
    int which = test_between(random, 0, 5) % COUNT_OF(launchers);
    repertoire kernel = 1 << which;

    launch_shape shape;
    do shape = draw_launch(random, kernel);
    while (!device_can_run(&shape, kernel, clusters));

    test_context("run it alone with: property 1 %llu; kernel %d", (unsigned long long)seed, kernel);
    script_begin(shape, test_random(random));
    script_add(draw_this_group(random));
    for (int attempt = 0; attempt < ATTEMPTS && script.steps < STEPS; attempt++) {
        if (script.groups < MAX_GROUPS && one_in(random, script.groups < 4 ? 1 : 5)) {
            step s = one_in(random, 4) ? draw_this_group(random) : draw_subgroup(random);
            if (script_add(s)) script_add((step){.action = SIBLINGS, .group = script.groups - 1});
        } else {
            step s = draw_call(random, kernel);
            if (script_add(s)) tally_call(&s);
        }
    }
    return script_run(launchers[which]);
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
    bool clusters = has_clusters();
    int failed = 0;
    for (; done < cases && failed < MAX_FAILED_CASES; done++) failed += !run_case(first + done, clusters);

    printf("%llu cases from seed %llu, %d failed; %lld syncs and collectives, "
           "of which %lld on virtual groups, %lld across warps and %lld across blocks\n",
           done, first, failed, tally.calls, tally.on_virtual, tally.across_warps, tally.across_blocks);
    return test_end();
}
#endif
