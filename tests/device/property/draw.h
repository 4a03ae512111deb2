/* Random launch shapes and constructors. They are likely to be legal; the model turns down those that are not. */
#ifndef TEST_DRAW_H
#define TEST_DRAW_H

#include "support/script.h"

#define AS_ELEMENT(n) n,
#define DRAW_FROM(random, array) (array)[test_between(random, 0, COUNT_OF(array) - 1)]

TEST_FN bool one_in(uint64_t *random, int n) { return test_between(random, 1, n) == 1; }

TEST_FN int draw_divisor(uint64_t *random, int n)
{
    int chosen = 1;
    for (int divisor = 2, seen = 1; divisor <= n; divisor++)
        if (n % divisor == 0 && one_in(random, ++seen)) chosen = divisor;
    return chosen;
}

/* Launches. */

TEST_FN int draw_block_threads(uint64_t *random, bool whole_warps)
{
    int most = one_in(random, 8) ? (whole_warps ? 512 : 1024) : 224;
    if (whole_warps || one_in(random, 3)) return COOP_WARP_SIZE * test_between(random, 1, most / COOP_WARP_SIZE);
    return test_between(random, 1, most);
}

/* Factors `product` into up to `most_axes` axes. A block's z is at most 64. */
TEST_FN void draw_axes(uint64_t *random, int axes[3], int product, int most_axes)
{
    int count = test_between(random, 1, most_axes);
    axes[2] = count > 2 ? draw_divisor(random, product) : 1;
    if (axes[2] > 64) axes[2] = 1;
    axes[1] = count > 1 ? draw_divisor(random, product / axes[2]) : 1;
    axes[0] = product / axes[1] / axes[2];
}

TEST_FN void draw_grid(uint64_t *random, launch_shape *shape, int most_axes)
{
    int budget = one_in(random, 10) ? 4096 : 1024, room = budget / volume(shape->block);
    int cluster = one_in(random, 2) ? 1 : test_between(random, 1, room < 8 ? room : 8);
    int most_clusters = budget == 4096 ? 40 : 6, clusters[3];
    if (most_clusters > room / cluster) most_clusters = room / cluster;

    draw_axes(random, shape->cluster, cluster, most_axes);
    draw_axes(random, clusters, test_between(random, 1, most_clusters), most_axes);
    for (int axis = 0; axis < 3; axis++) shape->grid[axis] = clusters[axis] * shape->cluster[axis];
}

/* Mappings. Each is drawn for a group of `count` units, and returns the size of one of the subgroups. */

TEST_FN int draw_runs(uint64_t *random, map_spec *map, int count)
{
    static const int constants[] = {STATIC_RUNS(AS_ELEMENT)};
    map->kind = MAP_BY;
    map->n = map->non_exhaustive ? test_between(random, 1, count + 1) : draw_divisor(random, count);
    for (int attempt = 0; attempt < 6 && map->is_static; attempt++) {
        map->n = DRAW_FROM(random, constants);
        if (map->n > 1 && map->n <= count && (count % map->n == 0 || map->non_exhaustive)) break;
    }
    return map->n;
}

TEST_FN int draw_sizes(uint64_t *random, map_spec *map, int count)
{
    static const int constants[][MAX_SIZES] = {{STATIC_SIZES_1}, {STATIC_SIZES_2}, {STATIC_SIZES_3}, {STATIC_SIZES_4}};
    map->kind = MAP_AS;
    if (map->is_static) {
        map->n = count >= 32 ? 4 : count >= 6 ? 3 : test_between(random, 1, 2);
        memcpy(map->sizes, constants[map->n - 1], sizeof map->sizes);
        return map->sizes[0];
    }
    int left = map->non_exhaustive ? test_between(random, 1, count) : count;
    for (map->n = 0; left > 0; left -= map->sizes[map->n++])
        map->sizes[map->n] =
            map->n == MAX_SIZES - 1 || (map->n > 0 && one_in(random, 3)) ? left : test_between(random, 1, left);
    return map->sizes[map->n - 1];
}

TEST_FN int draw_take(uint64_t *random, map_spec *map, int count)
{
    static const int constants[] = {STATIC_TAKES(AS_ELEMENT)};
    map->kind = MAP_TAKE;
    map->non_exhaustive = false;
    map->n = map->is_static ? DRAW_FROM(random, constants) : test_between(random, 0, count);
    return map->n;
}

TEST_FN int draw_partition(uint64_t *random, map_spec *map, int count)
{
    *map = (map_spec){.kind = one_in(random, 2) ? MAP_BINARY : MAP_LABELED};
    map->n = test_between(random, 1, map->kind == MAP_BINARY ? 3 : 9);
    return count / map->n;
}

/* Constructors. */

/* Newer groups are deeper in the nest, so they are drawn more often. */
TEST_FN int draw_group(uint64_t *random)
{
    int a = test_between(random, 0, script.groups - 1), b = test_between(random, 0, script.groups - 1);
    return a > b ? a : b;
}

TEST_FN step draw_this_group(uint64_t *random)
{
    static const coop_level levels[] = {COOP_THREAD, COOP_WARP,    COOP_WARP,    COOP_BLOCK, COOP_BLOCK, COOP_BLOCK,
                                        COOP_BLOCK,  COOP_CLUSTER, COOP_CLUSTER, COOP_GRID,  COOP_GRID,  COOP_GRID};
    return (step){.action = THIS, .level = DRAW_FROM(random, levels)};
}

/* Mostly a unit of which the parent has several. */
TEST_FN int draw_unit(uint64_t *random, const model_group *parent, coop_level *unit)
{
    static int numbers[MAX_THREADS];
    if (parent->members.count == 0) return 1;

    int sample = test_between(random, 0, parent->members.count - 1), count = 1;
    for (int attempt = 0; attempt < 3 && count == 1; attempt++) {
        *unit = (coop_level)test_between(random, COOP_THREAD, (int)parent->unit);
        count = number_units(list_at(&parent->members, sample), list_size(&parent->members, sample), *unit, numbers);
    }
    return count;
}

TEST_FN step draw_subgroup(uint64_t *random)
{
    step s = {.action = one_in(random, 3) ? VIRTUAL : SPLIT};
    s.group = test_between(random, 0, script.groups - 1);
    const model_group *parent = &script.group_at[s.group];
    int count = draw_unit(random, parent, &s.level), maps = one_in(random, 2) ? 1 : test_between(random, 2, MAX_MAPS);
    bool can_partition = parent->within_warp && s.level == COOP_THREAD;
    if (parent->within_block && one_in(random, 5)) {
        s.level = COOP_THREAD;
        s.maps[0] = (map_spec){.kind = MAP_AT, .n = 1 << test_between(random, 0, 7)};
        return s;
    }

    for (int i = 0; i < maps && count > 0; i++) {
        map_spec *map = &s.maps[i];
        int kind = test_between(random, 0, can_partition ? 14 : 9);
        if (kind == 0) continue; /* the identity */
        map->is_static = one_in(random, 3);
        map->non_exhaustive = s.action == SPLIT && one_in(random, 3);
        if (kind <= 5)
            count = draw_runs(random, map, count);
        else if (kind <= 8)
            count = draw_sizes(random, map, count);
        else if (kind == 9)
            count = draw_take(random, map, count);
        else
            count = draw_partition(random, map, count);
    }
    return s;
}

#endif
