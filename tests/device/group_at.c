/* Groups cut by data, in kernels that are specialized for them. The property test has them among all other groups. */
#include "support/calls.h"

typedef COOP_SHAPE(block(256), grid(2)) eight_warps;
typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(2)) any_block;

COOP_FN void perform(coop_group g, call c)
{
    step_action action = c.s->action;
    if (action == COUNT) c.x->i64 = coop_thread_count(g), c.y->i64 = coop_thread_rank(g);
    if (action == SIBLINGS) call_siblings(g, c);
    if (action == REDUCE) c.x->f32 = coop_reduce(g, c.x->f32, COOP_SUM);
    if (action == SCAN_TOTAL) c.x->i64 = coop_exclusive_scan_total(g, c.x->i64, COOP_SUM, &c.y->i64);
    if (action == BROADCAST) BROADCAST_AS(u32);
    if (action == SHUFFLE) c.x->u32 = coop_shuffle(g, c.x->u32, c.y->i64);
#if COMPILES_EVERYTHING
    if (action == REDUCE_WITH || action == SCAN_WITH) call_with_16_bytes(g, c);
    if (action == COUNT_IF) call_vote(g, c);
#endif
}

/* The program's first step makes the parent, and each later constructor cuts that anew. */
#define RUNS_KERNEL(name, shape, constructor, parent)                                                            \
    COOP_KERNEL(name##_kernel, shape, (program, p))                                                                                                  \
    {                                                                                                            \
        for (int index = 1; index < p.count;) {                                                                  \
            bool starts = label_of(*begin_step(self, p, index++).x, 0) == 0;                                     \
            coop_group g = constructor(COOP_THREAD, parent(self), coop_group_at(starts));                        \
            while (index < p.count && p.steps[index].action > VIRTUAL) perform(g, begin_step(self, p, index++)); \
        }                                                                                                        \
    }                                                                                                            \
    DEFINE_LAUNCHER(name, name##_kernel)

RUNS_KERNEL(in_warp, eight_warps, coop_virtual_group, coop_this_warp)
RUNS_KERNEL(in_any_block, any_block, coop_virtual_group, coop_this_block)
#if COMPILES_EVERYTHING
RUNS_KERNEL(in_block, eight_warps, coop_virtual_group, coop_this_block)
RUNS_KERNEL(split_of_block, any_block, coop_split, coop_this_block)
#endif

#if COOP_HOST
/* One thread in `odds` starts a run. */
static void run_script(program_launcher launch, int threads, step_action constructor, coop_level level, uint64_t seed)
{
    static const int odds[] = {1, 2, 7, 30, 100, 256};
    static const step calls[] = {{.action = COUNT},
                                 {.action = SIBLINGS},
                                 {.action = REDUCE, .type = F32},
                                 {.action = REDUCE, .type = F32, .flavor = ROUGH},
                                 {.action = SCAN_TOTAL, .type = I64},
                                 {.action = BROADCAST, .type = U32},
                                 {.action = SHUFFLE, .type = U32},
                                 {.action = REDUCE_WITH, .type = U64, .n = 16},
                                 {.action = SCAN_WITH, .type = U64, .n = 16},
                                 {.action = COUNT_IF, .type = U64}};
    test_context("%d threads, seed %d", threads, (int)seed);
    script_begin((launch_shape){{threads, 1, 1}, {2, 1, 1}, {1, 1, 1}, false}, seed);
    script_add((step){.action = THIS, .level = level});
    for (int i = 0; i < COUNT_OF(odds); i++) {
        CHECK(script_add((step){.action = constructor, .maps = {{.kind = MAP_AT, .n = odds[i]}}}));
        for (int k = 0; k < COUNT_OF(calls) - (RUNS_EVERYTHING ? 0 : 3); k++) {
            step s = calls[k];
            s.group = i + 1;
            s.delay = test_on_gpu() && (seed + (uint64_t)k) % 3 == 0 ? 200 : 0;
            CHECK(script_add(s));
        }
    }
    script_run(launch);
}

int main(void)
{
    static const int sizes[] = {1, 20, 33, 96, 200, 1024};
    test_begin();
    for (uint64_t seed = 0; seed < (test_on_gpu() ? 60 : COUNT_OF(sizes)); seed++) {
        int threads = sizes[seed % COUNT_OF(sizes)];
        run_script(in_warp, 256, VIRTUAL, COOP_WARP, seed);
        run_script(in_any_block, threads, VIRTUAL, COOP_BLOCK, seed);
        if (!RUNS_EVERYTHING) continue;
        run_script(in_block, 256, VIRTUAL, COOP_BLOCK, seed);
        run_script(split_of_block, threads, SPLIT, COOP_BLOCK, seed);
    }
    return test_end();
}
#endif
