/*
 * A serial model of groups, written from the manual and sharing nothing with the library: a group is a list of
 * threads. Threads are numbered through the grid, block by block.
 */
#ifndef TEST_MODEL_H
#define TEST_MODEL_H

#include "step.h"

#if COOP_HOST
enum { MAX_THREADS = 16384, NONE = -1 };

typedef struct {
    int block[3], grid[3], cluster[3];
    bool cooperative;
} launch_shape;

/* Lists of threads: list i is thread[start[i]] up to thread[start[i + 1]]. */
typedef struct {
    int count, start[MAX_THREADS + 1], thread[MAX_THREADS];
} thread_lists;

/* All that one constructor makes, across the launch. */
typedef struct model_group {
    thread_lists members;         /* in rank order; empty groups are left out */
    int group_count[MAX_THREADS]; /* by thread; NONE outside the parents */
    int group_rank[MAX_THREADS];  /* by thread; NONE for a non-member */
    coop_level unit;
    const struct model_group *real; /* whose synchronization it has: its own, unless it is virtual */
    bool within_warp, within_block, can_meet;
    bool by_linear_block; /* it comes from the grid, and has not been cut into clusters */
} model_group;

static struct {
    launch_shape shape;
    int block_threads, threads;
    int unit_of[COOP_GRID + 1][MAX_THREADS]; /* by level and thread */
} model;

TEST_FN int volume(const int axes[3]) { return axes[0] * axes[1] * axes[2]; }
TEST_FN int list_size(const thread_lists *lists, int i) { return lists->start[i + 1] - lists->start[i]; }
TEST_FN const int *list_at(const thread_lists *lists, int i) { return lists->thread + lists->start[i]; }

TEST_FN int cluster_of_block(const launch_shape *shape, int block)
{
    int cluster = 0, stride = 1;
    for (int axis = 0; axis < 3; axis++) {
        cluster += block % shape->grid[axis] / shape->cluster[axis] * stride;
        stride *= shape->grid[axis] / shape->cluster[axis];
        block /= shape->grid[axis];
    }
    return cluster;
}

TEST_FN void model_launch(launch_shape shape)
{
    model.shape = shape;
    model.block_threads = volume(shape.block);
    model.threads = 0;
    int warps = (model.block_threads + COOP_WARP_SIZE - 1) / COOP_WARP_SIZE;
    for (int block = 0; block < volume(shape.grid); block++) {
        int cluster = cluster_of_block(&shape, block);
        for (int t = 0; t < model.block_threads; t++, model.threads++) {
            model.unit_of[COOP_THREAD][model.threads] = model.threads;
            model.unit_of[COOP_WARP][model.threads] = block * warps + t / COOP_WARP_SIZE;
            model.unit_of[COOP_BLOCK][model.threads] = block;
            model.unit_of[COOP_CLUSTER][model.threads] = cluster;
        }
    }
}

/* Numbers the units that `threads` touch, as they first appear. Gives each thread's number and returns the count. */
TEST_FN int number_units(const int *threads, int count, coop_level level, int *number)
{
    static int known[MAX_THREADS];
    const int *unit = model.unit_of[level];
    int units = 0;
    for (int i = 0; i < count; i++) known[unit[threads[i]]] = NONE;
    for (int i = 0; i < count; i++) {
        if (known[unit[threads[i]]] == NONE) known[unit[threads[i]]] = units++;
        number[i] = known[unit[threads[i]]];
    }
    return units;
}

/* Appends one list for each key in use, in the order of the keys. A thread whose key is NONE joins none. */
TEST_FN void append_by_key(thread_lists *lists, const int *threads, const int *key, int count, int keys)
{
    static int next[MAX_THREADS];
    memset(next, 0, (size_t)keys * sizeof *next);
    for (int i = 0; i < count; i++)
        if (key[i] != NONE) next[key[i]]++;
    for (int k = 0; k < keys; k++) {
        int size = next[k];
        next[k] = lists->start[lists->count];
        if (size > 0) lists->start[++lists->count] = next[k] + size;
    }
    for (int i = 0; i < count; i++)
        if (key[i] != NONE) lists->thread[next[key[i]]++] = threads[i];
}

TEST_FN void list_units(thread_lists *units, const int *threads, int count, coop_level level)
{
    static int number[MAX_THREADS];
    units->count = 0;
    append_by_key(units, threads, number, count, number_units(threads, count, level, number));
}

/* One parent's units, part of the way through a chain of mappings. */
typedef struct {
    int units, groups;
    int group[MAX_THREADS];                                 /* by unit; NONE once it is left out */
    int position[MAX_THREADS], label[MAX_THREADS];          /* by unit */
    int size[MAX_THREADS], first_subgroup[MAX_THREADS + 1]; /* by group */
} division;

TEST_FN void measure_groups(division *d)
{
    memset(d->size, 0, (size_t)d->groups * sizeof *d->size);
    for (int u = 0; u < d->units; u++)
        if (d->group[u] != NONE) d->position[u] = d->size[d->group[u]]++;
}

/* How many subgroups a mapping by position makes of `size` units, or NONE if it is not allowed there. */
TEST_FN int subgroups_of(const map_spec *map, int size)
{
    if (map->kind == MAP_TAKE) return map->n <= size ? 1 : NONE;
    if (map->kind == MAP_BY) return size % map->n == 0 || map->non_exhaustive ? size / map->n : NONE;

    for (int i = 0; i < map->n; i++) size -= map->sizes[i];
    return size == 0 || (size > 0 && map->non_exhaustive) ? map->n : NONE;
}

TEST_FN int subgroup_at(const map_spec *map, int size, int position)
{
    if (map->kind == MAP_TAKE) return position < map->n ? 0 : NONE;
    if (map->kind == MAP_BY) return position / map->n < size / map->n ? position / map->n : NONE;

    for (int i = 0; i < map->n; i++) {
        position -= map->sizes[i];
        if (position < 0) return i;
    }
    return NONE;
}

TEST_FN bool divide_by_position(division *d, const map_spec *map)
{
    measure_groups(d);
    for (int g = 0; g < d->groups; g++) {
        int subgroups = subgroups_of(map, d->size[g]);
        if (subgroups == NONE) return false;
        d->first_subgroup[g + 1] = d->first_subgroup[g] + subgroups;
    }
    for (int u = 0; u < d->units; u++) {
        int g = d->group[u];
        int subgroup = g == NONE ? NONE : subgroup_at(map, d->size[g], d->position[u]);
        d->group[u] = subgroup == NONE ? NONE : d->first_subgroup[g] + subgroup;
    }
    d->groups = d->first_subgroup[d->groups];
    return true;
}

TEST_FN void divide_in_two(division *d)
{
    for (int u = 0; u < d->units; u++)
        if (d->group[u] != NONE && d->label[u]) d->group[u] += d->groups;
    d->groups *= 2;
}

TEST_FN void divide_by_label(division *d)
{
    int before[COOP_WARP_SIZE], groups = 0;
    memcpy(before, d->group, sizeof before);
    for (int g = 0; g < d->groups; g++) {
        for (int u = 0; u < d->units; u++) {
            if (before[u] != g) continue;
            int lowest = 0;
            while (before[lowest] != g || d->label[lowest] != d->label[u]) lowest++;
            d->group[u] = lowest == u ? groups++ : d->group[lowest];
        }
    }
    d->groups = groups;
}

TEST_FN void divide_at_heads(division *d)
{
    for (int u = 1; u < d->units; u++) d->group[u] = d->group[u - 1] + (d->label[u] == 0);
    d->groups = d->group[d->units - 1] + 1;
}

TEST_FN bool divide(division *d, const thread_lists *units, const step *s, const cell *operands)
{
    d->units = units->count;
    d->groups = 1;
    memset(d->group, 0, (size_t)d->units * sizeof *d->group);
    for (int i = 0; i < MAX_MAPS; i++) {
        map_kind kind = s->maps[i].kind;
        for (int u = 0; kind >= MAP_BINARY && u < d->units; u++)
            d->label[u] = label_of(operands[units->thread[u]].x, i);
        if (kind == MAP_BINARY)
            divide_in_two(d);
        else if (kind == MAP_LABELED)
            divide_by_label(d);
        else if (kind == MAP_AT)
            divide_at_heads(d);
        else if (kind != MAP_IDENTITY && !divide_by_position(d, &s->maps[i]))
            return false;
    }
    return true;
}

TEST_FN bool divide_parent(model_group *made, const int *threads, int count, const step *s, const cell *operands)
{
    static thread_lists units;
    static division d;
    static int rank[MAX_THREADS];

    list_units(&units, threads, count, s->level);
    if (!divide(&d, &units, s, operands)) return false;
    for (int u = 0; u < units.count; u++) {
        if (d.group[u] == NONE && s->action == VIRTUAL) return false;
        for (int i = units.start[u]; i < units.start[u + 1]; i++) {
            made->group_count[units.thread[i]] = d.groups;
            made->group_rank[units.thread[i]] = rank[i] = d.group[u];
        }
    }
    append_by_key(&made->members, units.thread, rank, count, d.groups);
    return true;
}

/* Finds which calls the manual allows on all of these groups. */
TEST_FN void classify(model_group *made)
{
    static int number[MAX_THREADS];
    made->within_warp = made->within_block = true;
    made->can_meet = made->real == made || made->real->can_meet;
    for (int i = 0; i < made->members.count; i++) {
        const int *threads = list_at(&made->members, i);
        int count = list_size(&made->members, i);
        if (number_units(threads, count, COOP_WARP, number) == 1) continue;

        made->within_warp = false;
        int blocks = number_units(threads, count, COOP_BLOCK, number);
        if (blocks > 1) made->within_block = false;
        if (blocks > 1 && count != blocks * model.block_threads) made->can_meet = false;
        if (!model.shape.cooperative && number_units(threads, count, COOP_CLUSTER, number) > 1) made->can_meet = false;
    }
}

TEST_FN void model_this_group(model_group *made, coop_level level)
{
    made->unit = level;
    made->real = made;
    made->by_linear_block = level == COOP_GRID;
    list_units(&made->members, model.unit_of[COOP_THREAD], model.threads, level);
    for (int t = 0; t < model.threads; t++) made->group_count[t] = 1;
    memset(made->group_rank, 0, (size_t)model.threads * sizeof *made->group_rank);
    classify(made);
}

/* Returns false if the step breaks a rule in any of the parents. */
TEST_FN bool model_subgroup(model_group *made, const model_group *parent, const step *s, const cell *operands)
{
    if (s->level > parent->unit) return false;
    for (int i = 0; i < MAX_MAPS; i++) {
        bool is_near = s->maps[i].kind == MAP_AT ? parent->within_block && parent->can_meet : parent->within_warp;
        if (s->maps[i].kind >= MAP_BINARY && (s->level != COOP_THREAD || !is_near)) return false;
    }

    made->unit = s->level;
    made->real = s->action == VIRTUAL ? parent->real : made;
    made->by_linear_block = parent->by_linear_block && s->level != COOP_CLUSTER;
    made->members.count = 0;
    for (int t = 0; t < model.threads; t++) made->group_count[t] = made->group_rank[t] = NONE;
    for (int i = 0; i < parent->members.count; i++)
        if (!divide_parent(made, list_at(&parent->members, i), list_size(&parent->members, i), s, operands))
            return false;
    classify(made);
    return true;
}
#endif

#endif
