/* What the tests of sort.h and top_k.h share: ways to divide a block, and keys of each type with their true order. */
#ifndef TEST_KEYS_H
#define TEST_KEYS_H

#include "support/device.h"

typedef enum { WHOLE_BLOCK, SPLIT_RUNS, VIRTUAL_RUNS, EVERY_THIRD_LANE } division;
typedef enum { FLOAT_KEYS, DOUBLE_KEYS, INT8_KEYS, INT64_KEYS, UNSIGNED_KEYS, F16_KEYS, BF16_KEYS } key_type;

typedef struct {
    division kind;
    int threads, run;
} layout;

/* A group's part of the arrays. Each thread is given its group's. */
typedef struct {
    int group, start, n;
} slice;

typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(1), max_threads(256)) any_block;

COOP_FN coop_group divide(coop_group self, layout l)
{
    coop_group block = coop_this_block(self);
    if (l.kind == SPLIT_RUNS) return coop_split(COOP_THREAD, block, coop_group_by(l.run));
    if (l.kind == VIRTUAL_RUNS) return coop_virtual_group(COOP_THREAD, block, coop_group_by(l.run));
    if (l.kind == WHOLE_BLOCK) return block;
    return coop_split(COOP_THREAD, coop_this_warp(self), coop_labeled_partition((int)(coop_lane_id(self) % 3)));
}

#if COOP_HOST
static const layout LAYOUTS[] = {
    {WHOLE_BLOCK, 1, 1},    {WHOLE_BLOCK, 32, 32},   {WHOLE_BLOCK, 72, 72},      {WHOLE_BLOCK, 128, 128},
    {SPLIT_RUNS, 16, 4},    {SPLIT_RUNS, 49, 7},     {SPLIT_RUNS, 128, 64},      {VIRTUAL_RUNS, 32, 8},
    {VIRTUAL_RUNS, 72, 24}, {VIRTUAL_RUNS, 128, 64}, {EVERY_THIRD_LANE, 32, 11},
};

typedef struct {
    int groups, total;
    slice of_group[8], of_thread[256];
} slices;

/* Group 0 gets n keys, and its siblings fewer. Gaps between the slices vary their alignment. */
TEST_FN slices cut_slices(layout l, int n, uint64_t *state)
{
    slices s = {.groups = l.kind == EVERY_THIRD_LANE ? 3 : l.threads / l.run};
    for (int g = 0; g < s.groups; g++) {
        int start = s.total + (test_between(state, 0, 1) ? test_between(state, 1, 15) : 16 - s.total % 16);
        s.of_group[g] = (slice){g, start, g == 0 ? n : test_between(state, 0, n) / g};
        s.total = start + s.of_group[g].n;
    }
    s.total++;
    for (int t = 0; t < l.threads; t++) s.of_thread[t] = s.of_group[l.kind == EVERY_THIRD_LANE ? t % 3 : t / l.run];
    return s;
}

TEST_FN size_t key_bytes(key_type type)
{
    static const size_t bytes[] = {4, 8, 1, 8, 4, 2, 2};
    return bytes[type];
}

TEST_FN const void *key_at(key_type type, const void *keys, int i)
{
    return (const char *)keys + (size_t)i * key_bytes(type);
}

TEST_FN bool same_key(key_type type, const void *a, int i, const void *b, int j)
{
    return memcmp(key_at(type, a, i), key_at(type, b, j), key_bytes(type)) == 0;
}

/* Exact, but for 64-bit integers. */
TEST_FN double key_value(key_type type, const void *keys, int i)
{
    switch (type) {
    case FLOAT_KEYS: return ((const float *)keys)[i];
    case DOUBLE_KEYS: return ((const double *)keys)[i];
    case INT8_KEYS: return ((const int8_t *)keys)[i];
    case INT64_KEYS: return (double)((const int64_t *)keys)[i];
    case UNSIGNED_KEYS: return ((const unsigned *)keys)[i];
    case F16_KEYS: return coop_f16_to_float(((const coop_f16 *)keys)[i]);
    default: return coop_bf16_to_float(((const coop_bf16 *)keys)[i]);
    }
}

/* Whether key i comes strictly before key j. NaN is last in both directions. */
TEST_FN bool precedes(key_type type, const void *keys, int i, int j, bool descending)
{
    int low = descending ? j : i, high = descending ? i : j;
    if (type == INT64_KEYS) return ((const int64_t *)keys)[low] < ((const int64_t *)keys)[high];

    double a = key_value(type, keys, low), b = key_value(type, keys, high);
    if (isnan(a) || isnan(b)) return !isnan(key_value(type, keys, i));
    return a < b || (a == b && signbit(a) && !signbit(b));
}

/* The positions of the slice's keys in a stable order, by insertion. */
TEST_FN int *stable_order(key_type type, const void *keys, slice s, bool descending)
{
    int *order = TEST_HOST(int, s.n);
    for (int i = 0; i < s.n; i++) {
        int low = 0;
        for (int high = i; low < high;) {
            int middle = (low + high) / 2;
            if (precedes(type, keys, s.start + i, order[middle], descending))
                high = middle;
            else
                low = middle + 1;
        }
        memmove(order + low + 1, order + low, (size_t)(i - low) * sizeof *order);
        order[low] = s.start + i;
    }
    return order;
}

/* Random bits, among them repeats and, with either sign: zero, infinity, the first NaN and all ones. */
TEST_FN void *draw_keys(key_type type, int count, uint64_t *state)
{
    size_t bytes = key_bytes(type);
    int fraction_bits = type == FLOAT_KEYS ? 23 : type == DOUBLE_KEYS ? 52 : type == F16_KEYS ? 10 : 7;
    uint64_t sign = 1ULL << (8 * bytes - 1), infinity = (sign - 1) >> fraction_bits << fraction_bits;
    const uint64_t special[] = {0, infinity, infinity + 1, sign - 1, test_random(state), test_random(state)};
    int special_share = test_between(state, 0, 3);

    char *keys = TEST_HOST(char, bytes *(size_t)count);
    for (int i = 0; i < count; i++) {
        uint64_t bits = test_random(state);
        if (test_between(state, 0, 2) < special_share) bits = special[test_between(state, 0, 5)] ^ (bits & sign);
        memcpy(keys + (size_t)i * bytes, &bits, bytes);
    }
    return keys;
}
#endif

#endif
