/* Builds a program step by step, keeping only steps that the manual allows, then runs it and compares every thread. */
#ifndef TEST_SCRIPT_H
#define TEST_SCRIPT_H

#include "serial.h"

#if COOP_HOST
enum { MAX_STEPS = 200, MAX_CELLS = 1 << 20 };

/* Launches a kernel that follows the program. */
typedef coop_status (*program_launcher)(coop_config config, program p);

static struct {
    uint64_t random;
    int steps, groups;
    step step_at[MAX_STEPS];
    model_group group_at[MAX_GROUPS];
    cell *operands, *results;
    program on_device;
    uint64_t digest; /* of every rough result so far */
} script;

TEST_FN void script_begin(launch_shape shape, uint64_t seed)
{
    if (!script.operands) {
        script.operands = TEST_HOST(cell, MAX_CELLS);
        script.results = TEST_HOST(cell, MAX_CELLS);
        script.on_device.steps = TEST_DEVICE(step, MAX_STEPS);
        script.on_device.cells = test_allocate(MAX_CELLS * sizeof(cell), true);
        script.on_device.mail = test_allocate(MAX_CELLS * sizeof(uint64_t), true);
    }
    script.random = seed;
    script.steps = script.groups = 0;
    model_launch(shape);
}

TEST_FN cell *cells_of(cell *cells, int step_index) { return cells + (size_t)step_index * (size_t)model.threads; }

TEST_FN bool add_constructor(const step *s, cell *operands)
{
    if (script.groups == MAX_GROUPS) return false;
    for (int i = 0; i < MAX_MAPS; i++)
        for (int t = 0; s->maps[i].kind >= MAP_BINARY && t < model.threads; t++)
            operands[t].x.bits |= (uint64_t)test_between(&script.random, 0, s->maps[i].n - 1) << (8 * i);

    model_group *made = &script.group_at[script.groups];
    if (s->action == THIS)
        model_this_group(made, s->level);
    else if (!model_subgroup(made, &script.group_at[s->group], s, operands))
        return false;
    script.groups++;
    return true;
}

TEST_FN bool is_sync(step_action action) { return action >= SYNC && action <= ARRIVE_WAIT; }

/* Clusters of several axes are not consecutive in a run of linear blocks, so it cannot count them. */
TEST_FN bool can_count(const model_group *g, coop_level unit)
{
    bool clusters_are_rows = volume(model.shape.cluster) == model.shape.cluster[0];
    return unit != COOP_CLUSTER || clusters_are_rows || !g->by_linear_block || g->unit == COOP_GRID;
}

TEST_FN bool add_call(const step *s, cell *operands)
{
    const model_group *g = &script.group_at[s->group];
    if (s->action == COUNT && !can_count(g, s->level)) return false;
    if (s->action >= SYNC && !g->can_meet) return false;
    if (s->action >= SHUFFLE && !(s->action >= BALLOT ? g->within_warp : g->within_block)) return false;

    const thread_lists *lists = is_sync(s->action) ? &g->real->members : &g->members;
    for (int i = 0; i < lists->count; i++) {
        const int *threads = list_at(lists, i);
        int count = list_size(lists, i), source = test_between(&script.random, 0, count - 1);
        for (int rank = 0; rank < count; rank++) {
            cell *c = &operands[threads[rank]];
            *c = draw_operands(&script.random, s, count, source);
            if (is_sync(s->action)) c->y.bits = (uint64_t)threads[test_between(&script.random, 0, count - 1)];
            if (s->action == SHARE_PER_WARP) c->y.bits = (uint64_t)lists->start[i]; /* the group's own slots */
        }
    }
    return true;
}

/* Returns false, and adds nothing, if the step would break a rule. */
TEST_FN bool script_add(step s)
{
    if (script.steps == MAX_STEPS || (script.steps + 1) * model.threads > MAX_CELLS) {
        CHECK_THAT(false, "no room for step %d of %d threads", script.steps, model.threads);
        exit(test_end());
    }
    cell *operands = cells_of(script.operands, script.steps);
    memset(operands, 0, (size_t)model.threads * sizeof *operands);
    if (!(s.action <= VIRTUAL ? add_constructor(&s, operands) : add_call(&s, operands))) return false;
    script.step_at[script.steps++] = s;
    return true;
}

/* Prints the launch and the steps up to `last`; of a long script's calls, only that one. */
TEST_FN void script_print(int last)
{
    const launch_shape *shape = &model.shape;
    printf("    block %dx%dx%d, grid %dx%dx%d, cluster %dx%dx%d%s\n", shape->block[0], shape->block[1], shape->block[2],
           shape->grid[0], shape->grid[1], shape->grid[2], shape->cluster[0], shape->cluster[1], shape->cluster[2],
           shape->cooperative ? ", cooperative" : "");
    for (int i = 0, groups = 0; i <= last; i++) {
        const step *s = &script.step_at[i];
        if (s->action > VIRTUAL && i < last && script.steps > 32) continue;
        printf("    %2d: ", i);
        if (s->action <= VIRTUAL) printf("g%d = ", groups++);
        print_step(s);
    }
}

/* What every thread should hold after a step. Those outside the group keep their operands. */
TEST_FN void expect_step(int index, cell *want)
{
    static roster r;
    const step *s = &script.step_at[index];
    const model_group *g = &script.group_at[s->group];
    const cell *operands = cells_of(script.operands, index), *results = cells_of(script.results, index);

    memcpy(want, operands, (size_t)model.threads * sizeof *want);
    for (int t = 0; s->action == SIBLINGS && t < model.threads; t++)
        if (g->group_count[t] != NONE) want[t] = (cell){{(uint64_t)g->group_count[t]}, {(uint64_t)g->group_rank[t]}};

    for (int i = 0; s->action > SIBLINGS && i < g->members.count; i++) {
        r.count = list_size(&g->members, i);
        r.thread = list_at(&g->members, i);
        for (int rank = 0; rank < r.count; rank++) {
            r.in[rank] = r.want[rank] = operands[r.thread[rank]];
            r.got[rank] = results[r.thread[rank]];
        }
        serial_call(s, &r, operands);
        for (int rank = 0; rank < r.count; rank++) want[r.thread[rank]] = r.want[rank];
    }
}

TEST_FN void print_cell(const char *name, cell c)
{
    printf(" %s (%#llx, %#llx)", name, (unsigned long long)c.x.bits, (unsigned long long)c.y.bits);
}

TEST_FN bool check_step(int index)
{
    static cell want[MAX_THREADS];
    const cell *got = cells_of(script.results, index);
    expect_step(index, want);

    int wrong = 0, first[3] = {0};
    for (int t = 0; t < model.threads; t++) {
        if (script.step_at[index].flavor == ROUGH)
            script.digest = scramble(scramble(script.digest ^ got[t].x.bits) ^ got[t].y.bits);
        if (got[t].x.bits == want[t].x.bits && got[t].y.bits == want[t].y.bits) continue;
        if (wrong < COUNT_OF(first)) first[wrong] = t;
        wrong++;
    }
    if (CHECK_THAT(wrong == 0, "step %d is wrong in %d of %d threads", index, wrong, model.threads)) return true;
    if (test_state.failed > TEST_MAX_REPORTS) return false;

    script_print(index);
    for (int i = 0; i < wrong && i < COUNT_OF(first); i++) {
        printf("    block %d, thread %d:", first[i] / model.block_threads, first[i] % model.block_threads);
        print_cell("from", cells_of(script.operands, index)[first[i]]);
        print_cell("got", got[first[i]]);
        print_cell("want", want[first[i]]);
        printf("\n");
    }
    return false;
}

TEST_FN coop_config config_of(const launch_shape *shape)
{
    coop_config config = {0};
    for (int axis = 0; axis < 3; axis++) {
        config.block[axis] = shape->block[axis];
        config.grid[axis] = shape->grid[axis];
        config.cluster[axis] = shape->cluster[axis];
    }
    return config;
}

/* Returns whether every thread agreed with the model in every step. */
TEST_FN bool script_run(program_launcher launch)
{
    program p = script.on_device;
    p.count = script.steps;
    size_t cells = (size_t)script.steps * (size_t)model.threads;
    REQUIRE_OK(coop_upload((void *)p.steps, script.step_at, (size_t)script.steps * sizeof(step)));
    REQUIRE_OK(coop_upload(p.cells, script.operands, cells * sizeof(cell)));

    coop_status status = launch(config_of(&model.shape), p);
    if (!CHECK_OK(status ? status : coop_download(script.results, p.cells, cells * sizeof(cell)))) {
        script_print(script.steps - 1);
        return false;
    }
    for (int i = 0; i < script.steps; i++)
        if (!check_step(i)) return false;
    return true;
}
#endif

#endif
