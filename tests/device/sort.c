/* The sorts against a serial stable sort, on every kind of group and around every size of chunk and window. */
#include "keys.h"

typedef struct {
    bool pairs, descending, staged; /* staged: the keys are sorted in shared memory */
} variant;

/* Each thread then copies the last key to `last`, to show that the result is readable at once. */
COOP_KERNEL(sort_floats, any_block, (float *, keys), (int *, values), (float *, last), (const slice *, own_slices), (layout, l), (variant, v))
{
    coop_group g = divide(self, l);
    slice s = own_slices[coop_thread_id(self)];
    float *own = (v.staged ? (float *)coop_dynamic_shared(self) : keys) + s.start;
    if (v.staged)
        COOP_FOR (i, g, s.n) own[i] = keys[s.start + i];
    if (v.pairs && !v.descending) coop_sort_pairs(g, own, values + s.start, s.n);
    if (!v.pairs && !v.descending) coop_sort(g, own, s.n);
#if COMPILES_EVERYTHING
    if (v.pairs && v.descending) coop_sort_pairs_descending(g, own, values + s.start, s.n);
    if (!v.pairs && v.descending) coop_sort_descending(g, own, s.n);
#endif
    if (s.n > 0) last[coop_thread_id(self)] = own[s.n - 1];
    if (v.staged)
        COOP_FOR (i, g, s.n) keys[s.start + i] = own[i];
}

typedef COOP_SHAPE(block(64), grid(1)) two_warps;
enum { FIXED_N = 570 };

COOP_KERNEL(sort_others, two_warps, (void *, keys), (int *, values), (key_type, type))
{
    coop_group block = coop_this_block(self);
    COOP_SHARED(uint16_t, small_values, FIXED_N);
    COOP_SHARED(double, wide_keys, FIXED_N);
    if (type == DOUBLE_KEYS) {
        COOP_FOR (i, block, FIXED_N) wide_keys[i] = ((double *)keys)[i];
        coop_sort_descending(block, wide_keys, FIXED_N);
        COOP_FOR (i, block, FIXED_N) ((double *)keys)[i] = wide_keys[i];
    }
    if (type == INT8_KEYS) coop_sort_descending(block, (int8_t *)keys, FIXED_N);
    if (type == BF16_KEYS) coop_sort(block, (coop_bf16 *)keys, FIXED_N);
    if (type == F16_KEYS) coop_sort_pairs_descending(block, (coop_f16 *)keys, values, FIXED_N);
    if (type == INT64_KEYS) {
        COOP_FOR (i, block, FIXED_N) small_values[i] = (uint16_t)values[i];
        coop_sort_pairs(block, (int64_t *)keys, small_values, FIXED_N);
        COOP_FOR (i, block, FIXED_N) values[i] = small_values[i];
    }
}

typedef COOP_SHAPE(block(128), grid(1)) four_warps;
enum { STAGED_N = 2048 };

/* No barrier before or after the sort: it has its own. */
COOP_KERNEL(sort_staged, four_warps, (unsigned *, keys), (bool, by_warp))
{
    coop_group block = coop_this_block(self), warp = coop_this_warp(self);
    COOP_SHARED(unsigned, staged, STAGED_N);
    if (by_warp) {
        coop_index start = 32 * coop_warp_id(self), lane = coop_lane_id(self);
        staged[start + 31 - lane] = keys[start + lane];
        coop_sort(warp, staged + start, 32);
        keys[start + 31 - lane] = staged[start + 31 - lane];
    } else {
        COOP_FOR (i, block, STAGED_N) staged[STAGED_N - 1 - i] = keys[i];
        coop_sort(block, staged, STAGED_N);
        COOP_FOR (i, block, STAGED_N) keys[STAGED_N - 1 - i] = staged[STAGED_N - 1 - i];
    }
}

#if COOP_HOST
/* Without values, NaNs may change places with each other, but none may change its bits. */
static void check_slice(key_type type, const void *input, const void *keys, const int *values, slice s, bool descending)
{
    const int *order = stable_order(type, input, s, descending);
    int wrong = 0;
    uint64_t balance = 0;
    for (int i = 0; i < s.n; i++) {
        int at = s.start + i;
        bool both_nan = isnan(key_value(type, keys, at)) && isnan(key_value(type, input, order[i]));
        wrong += !same_key(type, keys, at, input, order[i]) && (values || !both_nan);
        wrong += values && values[at] != order[i];

        uint64_t before = 0, after = 0;
        memcpy(&before, key_at(type, input, at), key_bytes(type));
        memcpy(&after, key_at(type, keys, at), key_bytes(type));
        balance += test_random(&before) - test_random(&after);
    }
    CHECK_EQUAL(wrong, 0);
    CHECK_EQUAL(balance, 0);
}

static int *upload_positions(int count)
{
    int *positions = TEST_HOST(int, count);
    for (int i = 0; i < count; i++) positions[i] = i;
    return TEST_UPLOAD(int, positions, count);
}

static void check_floats(layout l, int n, bool pairs, uint64_t *state)
{
    variant v = {.pairs = pairs, .descending = test_between(state, 0, 1) && RUNS_EVERYTHING};
    v.staged = test_between(state, 0, 2);
    test_context("pairs %d, descending %d, staged %d, division %d, %d threads by %d, n = %d", pairs, v.descending,
                 v.staged, l.kind, l.threads, l.run, n);
    slices s = cut_slices(l, n, state);
    float *input = draw_keys(FLOAT_KEYS, s.total, state), *keys = TEST_UPLOAD(float, input, s.total);
    float *last = TEST_DEVICE(float, l.threads);
    int *values = pairs ? upload_positions(s.total) : NULL;
    coop_config config = {.block = {l.threads}, .shared_bytes = (size_t)s.total * sizeof *keys};
    REQUIRE_OK(coop_launch(sort_floats, config, keys, values, last, TEST_UPLOAD(slice, s.of_thread, l.threads), l, v));
    keys = TEST_DOWNLOAD(float, keys, s.total);
    last = TEST_DOWNLOAD(float, last, l.threads);
    if (pairs) values = TEST_DOWNLOAD(int, values, s.total);

    for (int g = 0; g < s.groups; g++) check_slice(FLOAT_KEYS, input, keys, values, s.of_group[g], v.descending);
    for (int t = 0; t < l.threads; t++) {
        int start = s.of_thread[t].start, end = start + s.of_thread[t].n;
        CHECK(end == start || same_key(FLOAT_KEYS, last, t, keys, end - 1));
        CHECK(same_key(FLOAT_KEYS, keys, start - 1, input, start - 1) && same_key(FLOAT_KEYS, keys, end, input, end));
    }
    test_release();
}

static void check_other(key_type type, variant v, uint64_t *state)
{
    test_context("key type %d", type);
    size_t bytes = FIXED_N * key_bytes(type);
    void *input = draw_keys(type, FIXED_N, state), *keys = test_upload(input, bytes);
    int *values = upload_positions(FIXED_N);
    REQUIRE_OK(coop_launch(sort_others, (coop_config){0}, keys, values, type));
    check_slice(type, input, test_download(keys, bytes), v.pairs ? TEST_DOWNLOAD(int, values, FIXED_N) : NULL,
                (slice){0, 0, FIXED_N}, v.descending);
}

static void check_staged(int groups, int n, uint64_t *state)
{
    test_context("%d keys in shared memory", n);
    unsigned *input = draw_keys(UNSIGNED_KEYS, STAGED_N, state), *keys = TEST_UPLOAD(unsigned, input, STAGED_N);
    REQUIRE_OK(coop_launch(sort_staged, (coop_config){0}, keys, groups > 1));
    keys = TEST_DOWNLOAD(unsigned, keys, STAGED_N);
    for (int g = 0; g < groups; g++) check_slice(UNSIGNED_KEYS, input, keys, NULL, (slice){g, g * n, n}, false);
}

int main(void)
{
    test_begin();
    uint64_t state = 1;
    for (int i = 0; i < COUNT_OF(LAYOUTS); i++) {
        int run = LAYOUTS[i].run;
        const int lengths[] = {0,
                               1,
                               2,
                               5,
                               run - 1,
                               run,
                               run + 1,
                               3 * run,
                               8 * run,
                               8 * run + 1,
                               16 * run,
                               17 * run,
                               18 * run,
                               9 * run,
                               19 * run,
                               19 * run + 1,
                               77 * run + 3,
                               test_between(&state, 4 * run, 19 * run)};
        for (int j = 0; j < COUNT_OF(lengths); j++) {
            check_floats(LAYOUTS[i], lengths[j], false, &state);
            check_floats(LAYOUTS[i], lengths[j], true, &state);
        }
    }
    for (int round = 0; round < 4; round++) {
        check_floats(LAYOUTS[0], test_between(&state, 100, 3000), round % 2, &state);
        check_other(DOUBLE_KEYS, (variant){.descending = true}, &state);
        check_other(INT8_KEYS, (variant){.descending = true}, &state);
        check_other(BF16_KEYS, (variant){0}, &state);
        check_other(F16_KEYS, (variant){.pairs = true, .descending = true}, &state);
        check_other(INT64_KEYS, (variant){.pairs = true}, &state);
        check_staged(4, 32, &state);
        check_staged(1, STAGED_N, &state);
    }

    if (!test_runs_gpu_code()) {
        slice negative = {0, 0, -1};
        coop_status status = coop_launch(sort_floats, (coop_config){.block = {1}}, TEST_DEVICE(float, 1), NULL, NULL,
                                         TEST_UPLOAD(slice, &negative, 1), LAYOUTS[0], (variant){0});
        CHECK_ERROR(status ? status : coop_synchronize(), COOP_FAULT, "-1 keys");
    }
    return test_end();
}
#endif
