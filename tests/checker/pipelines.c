/* The rules of pipelines. */
#include "support/cases.h"

enum { STAGES = 2, INTS = 256, BYTES = INTS * sizeof(int) };

typedef COOP_SHAPE(block(64), grid(1)) two_warps;
typedef COOP_SHAPE(block(64), grid(2)) two_blocks;

#define DECLARE                                                                         \
    COOP_SHARED(coop_stage, state, STAGES);                                             \
    COOP_SHARED(int, tile, INTS);                                                       \
    COOP__UNUSED coop_group block = coop_this_block(self), warp = coop_this_warp(self); \
    COOP__UNUSED int t = (int)coop_thread_id(self), *out = memory.fresh + (t + !tile);  \
    COOP__UNUSED const int *in = memory.zeros
/* Warp 0 produces, and warp 1 consumes. */
#define START_APART(stages) \
    DECLARE;                \
    coop_pipeline pipe = coop_pipeline_start(block, state, stages, t < 32 ? COOP_PRODUCER : COOP_CONSUMER)
#define START_TOGETHER \
    DECLARE;           \
    coop_pipeline pipe = coop_pipeline_start(block, state, STAGES, COOP_BOTH)

COOP_FN void pass(coop_pipeline *pipe, bool produces)
{
    if (produces) {
        coop_pipeline_acquire(pipe);
        coop_pipeline_commit(pipe);
    } else {
        coop_pipeline_wait(pipe);
        coop_pipeline_release(pipe);
    }
}

/* Races. */

FAULTY_KERNEL(read_before_wait, two_warps)
{
    START_APART(1);
    if (t < 32) {
        coop_pipeline_acquire(&pipe);
        AT(coop_pipeline_copy(&pipe, warp, tile, in, BYTES));
        coop_pipeline_commit(&pipe);
        return;
    }
    if (!fixed) AT(*out = tile[t]);
    coop_pipeline_wait(&pipe);
    if (fixed) *out = tile[t];
}

FAULTY_KERNEL(read_after_release, two_warps)
{
    START_APART(1);
    for (int round = 0; round < 2; round++) {
        if (t < 32) {
            coop_pipeline_acquire(&pipe);
            AT(coop_pipeline_copy_rows(&pipe, warp, tile, 64, in, 128, 64, 16, 3));
            coop_pipeline_commit(&pipe);
            continue;
        }
        coop_pipeline_wait(&pipe);
        if (fixed) *out = tile[t];
        coop_pipeline_release(&pipe);
        if (!fixed) AT(*out = tile[t]);
    }
}

FAULTY_KERNEL(sync_for_a_wait, two_warps)
{
    START_TOGETHER;
    coop_pipeline_acquire(&pipe);
    AT(coop_pipeline_copy(&pipe, block, tile, in, 256));
    coop_pipeline_commit(&pipe);
    coop_copy_wait(block);
    if (!fixed) AT(*out = tile[t]);
    coop_pipeline_wait(&pipe);
    if (fixed) *out = tile[t];
}

/* The copy lands after the store, but must not pass it on. */
FAULTY_KERNEL(store_after_commit, two_warps)
{
    START_APART(1);
    if (t < 32) {
        coop_pipeline_acquire(&pipe);
        coop_pipeline_copy(&pipe, warp, tile + 128, in, 512);
        tile[t] = 1;
        coop_pipeline_commit(&pipe);
        if (!fixed) AT(tile[t] = 2);
        return;
    }
    coop_pipeline_wait(&pipe);
    AT(*out = tile[t - 32]);
}

FAULTY_KERNEL(source_overwritten, two_warps)
{
    START_TOGETHER;
    coop_pipeline_acquire(&pipe);
    AT(coop_pipeline_copy(&pipe, block, tile, in, BYTES));
    coop_pipeline_commit(&pipe);
    if (!fixed) AT(memory.zeros[t] = 1);
    coop_pipeline_wait(&pipe);
    if (fixed) memory.zeros[t] = 1;
}

FAULTY_KERNEL(count_past_the_end, two_warps)
{
    START_TOGETHER;
    coop_pipeline_acquire(&pipe);
    AT(coop_pipeline_copy_rows(&pipe, block, tile, 64, in + CASE_INTS - 32, 64, 64, 4, fixed ? 2 : 3));
    coop_pipeline_commit(&pipe);
    coop_pipeline_wait(&pipe);
    *out = tile[t];
}

/* Hangs. */

FAULTY_KERNEL(one_commit_short, two_warps)
{
    START_APART(STAGES);
    if (t < 32 && fixed) pass(&pipe, true);
    if (t >= 32) AT(coop_pipeline_wait(&pipe));
}

FAULTY_KERNEL(too_far_ahead, two_warps)
{
    START_TOGETHER;
    for (int i = 0; i < STAGES + !fixed; i++) {
        AT(coop_pipeline_acquire(&pipe));
        coop_pipeline_commit(&pipe);
    }
    for (int i = 0; i < STAGES; i++) pass(&pipe, false);
}

FAULTY_KERNEL(lane_returns, two_warps)
{
    START_APART(STAGES);
    if (t < 32) pass(&pipe, true);
    if (t < 32 || (t == 40 && !fixed)) return;
    AT(coop_pipeline_wait(&pipe));
}

/* The order of the calls. */

FAULTY_KERNEL(lanes_apart, two_warps)
{
    START_APART(STAGES);
    if (t < 32)
        pass(&pipe, true);
    else if (t % 2 || fixed)
        AT(coop_pipeline_wait(&pipe));
    else
        AT(coop_pipeline_wait(&pipe));
}

FAULTY_KERNEL(no_commit, two_warps)
{
    START_TOGETHER;
    coop_pipeline_acquire(&pipe);
    if (!fixed) AT(coop_pipeline_acquire(&pipe));
}

FAULTY_KERNEL(no_acquire, two_warps)
{
    START_TOGETHER;
    if (!fixed) AT(coop_pipeline_commit(&pipe));
}

FAULTY_KERNEL(no_release, two_warps)
{
    START_TOGETHER;
    for (int i = 0; i < STAGES; i++) pass(&pipe, true);
    coop_pipeline_wait(&pipe);
    if (fixed) coop_pipeline_release(&pipe);
    AT(coop_pipeline_wait(&pipe));
}

FAULTY_KERNEL(no_wait, two_warps)
{
    START_TOGETHER;
    pass(&pipe, true);
    if (fixed) coop_pipeline_wait(&pipe);
    AT(coop_pipeline_release(&pipe));
}

FAULTY_KERNEL(copy_outside_a_stage, two_warps)
{
    START_TOGETHER;
    if (fixed) coop_pipeline_acquire(&pipe);
    AT(coop_pipeline_copy(&pipe, block, tile, in, BYTES));
    coop_pipeline_commit(&pipe);
    pass(&pipe, false);
}

FAULTY_KERNEL(stage_left_over, two_warps)
{
    START_TOGETHER;
    coop_pipeline_acquire(&pipe);
    AT(coop_pipeline_commit(&pipe));
    if (fixed) coop_pipeline_wait(&pipe);
}

FAULTY_KERNEL(copy_left_over, two_warps)
{
    START_TOGETHER;
    coop_pipeline_acquire(&pipe);
    AT(coop_pipeline_copy(&pipe, block, tile, in, fixed ? 0 : 64));
}

/* Roles, groups and arguments. */

FAULTY_KERNEL(consumer_acquires, two_warps)
{
    START_APART(STAGES);
    if (t < 32 || !fixed) AT(coop_pipeline_acquire(&pipe));
}

FAULTY_KERNEL(producer_waits, two_warps)
{
    START_APART(STAGES);
    if (t < 32) pass(&pipe, true);
    if (t >= 32 || !fixed) AT(coop_pipeline_wait(&pipe));
}

FAULTY_KERNEL(copy_by_too_many, two_warps)
{
    START_APART(STAGES);
    if (t < 32) {
        coop_pipeline_acquire(&pipe);
        AT(coop_pipeline_copy(&pipe, fixed ? warp : block, tile, in, BYTES));
        coop_pipeline_commit(&pipe);
    } else {
        pass(&pipe, false);
    }
}

FAULTY_KERNEL(sources_differ, two_warps)
{
    START_TOGETHER;
    coop_pipeline_acquire(&pipe);
    AT(coop_pipeline_copy(&pipe, block, tile, in + (fixed ? 0 : t / 32 * 4), BYTES));
    coop_pipeline_commit(&pipe);
    pass(&pipe, false);
}

FAULTY_KERNEL(odd_pitch, two_warps)
{
    START_TOGETHER;
    coop_pipeline_acquire(&pipe);
    AT(coop_pipeline_copy_rows(&pipe, block, tile, 32, in, fixed ? 48 : 40, 32, 2, 2));
    coop_pipeline_commit(&pipe);
    pass(&pipe, false);
}

FAULTY_KERNEL(odd_rows, two_warps)
{
    START_TOGETHER;
    coop_pipeline_acquire(&pipe);
    AT(coop_pipeline_copy_rows(&pipe, block, tile, 32, in + (fixed ? 4 : 2), 32, 32, 2, 2));
    coop_pipeline_commit(&pipe);
    pass(&pipe, false);
}

FAULTY_KERNEL(rows_overlap, two_warps)
{
    START_TOGETHER;
    coop_pipeline_acquire(&pipe);
    AT(coop_pipeline_copy_rows(&pipe, block, tile, fixed ? 64 : 16, in, 64, 64, 2, 2));
    coop_pipeline_commit(&pipe);
    pass(&pipe, false);
}

FAULTY_KERNEL(copy_backwards, two_warps)
{
    START_TOGETHER;
    coop_pipeline_acquire(&pipe);
    AT(coop_pipeline_copy(&pipe, block, fixed ? tile : memory.zeros, fixed ? in : tile, BYTES));
    coop_pipeline_commit(&pipe);
    pass(&pipe, false);
}

FAULTY_KERNEL(second_start, two_warps)
{
    DECLARE;
    coop_pipeline_start(block, state, fixed ? 1 : 2, COOP_BOTH);
    AT(coop_pipeline_start(block, state + 1, 1, COOP_BOTH));
}

FAULTY_KERNEL(no_consumer, two_warps)
{
    DECLARE;
    AT(coop_pipeline_start(block, state, STAGES, fixed && t == 7 ? COOP_BOTH : COOP_PRODUCER));
}

FAULTY_KERNEL(no_role, two_warps)
{
    DECLARE;
    AT(coop_pipeline_start(block, state, STAGES, fixed ? COOP_BOTH : (coop_role)(t / 32)));
}

FAULTY_KERNEL(too_many_stages, two_warps)
{
    DECLARE;
    AT(coop_pipeline_start(block, state, fixed ? STAGES : 17, COOP_BOTH));
}

FAULTY_KERNEL(stages_differ, two_warps)
{
    DECLARE;
    AT(coop_pipeline_start(block, state, fixed ? STAGES : 1 + t / 32, COOP_BOTH));
}

FAULTY_KERNEL(state_too_short, two_warps)
{
    DECLARE;
    AT(coop_pipeline_start(block, state, STAGES + !fixed, COOP_BOTH));
}

FAULTY_KERNEL(state_in_device_memory, two_warps)
{
    DECLARE;
    AT(coop_pipeline_start(block, fixed ? state : (coop_stage *)(void *)memory.zeros, STAGES, COOP_BOTH));
}

FAULTY_KERNEL(virtual_parent, two_warps)
{
    DECLARE;
    coop_group half = coop_virtual_group(COOP_WARP, block, COOP_GROUP_BY(1));
    AT(coop_pipeline_start(fixed ? warp : half, state + t / 32, 1, COOP_BOTH));
}

FAULTY_KERNEL(grid_as_parent, two_blocks)
{
    DECLARE;
    AT(coop_pipeline_start(fixed ? block : coop_this_grid(self), state, STAGES, COOP_BOTH));
}

int main(int argc, char **argv)
{
    static const char stage_rule[] = "only from its coop_pipeline_wait to its coop_pipeline_release";
    const fault_case cases[] = {
        CASE(read_before_wait, "data-race", stage_rule, .more_reports = true),
        CASE(read_after_release, "data-race", stage_rule),
        CASE(sync_for_a_wait, "data-race", "nothing but that wait completes a copy"),
        CASE(store_after_commit, "data-race", "only from its acquire to its commit"),
        CASE(source_overwritten, "data-race", "device allocation"),
        CASE(count_past_the_end, "out-of-bounds", "read"),
        CASE(one_commit_short, "deadlock", "some producer never commits"),
        CASE(too_far_ahead, "deadlock", "some consumer never releases"),
        CASE(lane_returns, "exited", "thread 40"),
        CASE(lanes_apart, "mismatch", "from one statement"),
        CASE(no_commit, "mismatch", "has had no coop_pipeline_commit"),
        CASE(no_acquire, "mismatch", "no stage to commit"),
        CASE(no_release, "mismatch", "has had no coop_pipeline_release"),
        CASE(no_wait, "mismatch", "no stage to release"),
        CASE(copy_outside_a_stage, "mismatch", "a copy is part of a stage"),
        CASE(stage_left_over, "mismatch", "wait for every stage"),
        CASE(copy_left_over, "mismatch", "in flight"),
        CASE(consumer_acquires, "not-a-member", "for producers"),
        CASE(producer_waits, "not-a-member", "for consumers"),
        CASE(copy_by_too_many, "mismatch", "64 threads made 32 calls"),
        CASE(sources_differ, "mismatch", "sources"),
        CASE(odd_pitch, "bad-argument", "32, 40 and 32"),
        CASE(odd_rows, "bad-argument", "the source 8"),
        CASE(rows_overlap, "bad-argument", "overlap"),
        CASE(copy_backwards, "bad-argument", "must be in device memory"),
        CASE(second_start, "bad-argument", "already serves"),
        CASE(no_consumer, "bad-argument", "64 producers and 0 consumers"),
        CASE(no_role, "bad-argument", "the role is 0"),
        CASE(too_many_stages, "bad-argument", "not 17"),
        CASE(stages_differ, "mismatch", "numbers of stages"),
        CASE(state_too_short, "out-of-bounds", "`state`"),
        CASE(state_in_device_memory, "bad-argument", "a pipeline's state"),
        CASE(virtual_parent, "bad-group", "virtual"),
        CASE(grid_as_parent, "bad-group", "within one block"),
    };
    (void)argc;
    return run_cases(cases, COUNT_OF(cases), argv);
}
