/* coop_top_k against a serial stable sort, on every kind of group, at every alignment and for k below and above n. */
#include "keys.h"

COOP_KERNEL(top_floats, any_block, (const float *, keys), (int, k), (float *, top), (coop_index *, indices), (coop_index *, last), (const slice *, own_slices), (layout, l))
{
    slice s = own_slices[coop_thread_id(self)];
    coop_index first = (coop_index)s.group * k;
    coop_top_k(divide(self, l), keys + s.start, s.n, k, top + first, indices + first);
    if (k > 0) last[coop_thread_id(self)] = indices[first + k - 1];
}

typedef COOP_SHAPE(block(32), grid(1)) one_warp;

COOP_KERNEL(top_others, one_warp, (const void *, keys), (int, n), (int, k), (void *, top), (coop_index *, indices), (key_type, type))
{
    coop_group warp = coop_this_warp(self);
    int few =
        COMPILES_EVERYTHING ? k : (int)((unsigned)k % 32); /* which spares a GPU compiler the code for a large k */
    if (type == DOUBLE_KEYS) coop_top_k(warp, (const double *)keys, n, k, (double *)top, indices);
    if (type == INT8_KEYS) coop_top_k(warp, (const int8_t *)keys, n, few, (int8_t *)top, indices);
    if (type == INT64_KEYS) coop_top_k(warp, (const int64_t *)keys, n, few, (int64_t *)top, indices);
    if (type == UNSIGNED_KEYS) coop_top_k(warp, (const unsigned *)keys, n, few, (unsigned *)top, indices);
    if (type == F16_KEYS) coop_top_k(warp, (const coop_f16 *)keys, n, few, (coop_f16 *)top, indices);
    if (type == BF16_KEYS) coop_top_k(warp, (const coop_bf16 *)keys, n, k, (coop_bf16 *)top, indices);
}

#if COOP_HOST
/* `top` starts as zeros, which the places beyond n must keep. */
static void check_slice(key_type type, const void *keys, slice s, int k, const void *top, const coop_index *indices)
{
    const int *order = stable_order(type, keys, s, true);
    const uint64_t zero = 0;
    for (int j = 0; j < k; j++) {
        int at = s.group * k + j;
        CHECK_EQUAL(indices[at], j < s.n ? order[j] - s.start : -1);
        CHECK(j < s.n ? same_key(type, top, at, keys, order[j]) : same_key(type, top, at, &zero, 0));
    }
}

static void check_floats(layout l, int n, int k, bool all_nan, uint64_t *state)
{
    test_context("division %d, %d threads by %d, top %d of %d", l.kind, l.threads, l.run, k, n);
    slices s = cut_slices(l, n, state);
    float *keys = draw_keys(FLOAT_KEYS, s.total, state), *top = TEST_DEVICE(float, s.groups *k);
    for (int i = 0; all_nan && i < s.total; i++) keys[i] = i % 3 ? NAN : -NAN;

    coop_index *indices = TEST_DEVICE(coop_index, s.groups *k), *last = TEST_DEVICE(coop_index, l.threads);
    REQUIRE_OK(coop_launch(top_floats, (coop_config){.block = {l.threads}}, TEST_UPLOAD(float, keys, s.total), k, top,
                           indices, last, TEST_UPLOAD(slice, s.of_thread, l.threads), l));
    top = TEST_DOWNLOAD(float, top, s.groups *k);
    indices = TEST_DOWNLOAD(coop_index, indices, s.groups *k);
    last = TEST_DOWNLOAD(coop_index, last, l.threads);

    for (int g = 0; g < s.groups; g++) check_slice(FLOAT_KEYS, keys, s.of_group[g], k, top, indices);
    for (int t = 0; k > 0 && t < l.threads; t++) CHECK_EQUAL(last[t], indices[(s.of_thread[t].group + 1) * k - 1]);
    test_release();
}

static void check_other(key_type type, slice s, int k, uint64_t *state)
{
    if (!RUNS_EVERYTHING && type != DOUBLE_KEYS && type != BF16_KEYS) k %= 32;
    test_context("key type %d, top %d of %d from %d", type, k, s.n, s.start);
    size_t bytes = key_bytes(type);
    void *keys = draw_keys(type, s.start + s.n, state), *top = test_device(bytes * (size_t)k);
    const void *row = key_at(type, test_upload(keys, bytes * (size_t)(s.start + s.n)), s.start);
    coop_index *indices = TEST_DEVICE(coop_index, k);
    REQUIRE_OK(coop_launch(top_others, (coop_config){0}, row, s.n, k, top, indices, type));
    check_slice(type, keys, s, k, test_download(top, bytes * (size_t)k), TEST_DOWNLOAD(coop_index, indices, k));
    test_release();
}

int main(void)
{
    test_begin();
    uint64_t state = 1;
    for (int i = 0; i < COUNT_OF(LAYOUTS); i++) {
        int run = LAYOUTS[i].run;
        const int lengths[] = {0, 1, 3, 8, 4 * run, 4 * run + 5, 16 * run, 43 * run + 2};
        for (int j = 0; j < COUNT_OF(lengths); j++) check_floats(LAYOUTS[i], lengths[j], 8, false, &state);
        check_floats(LAYOUTS[i], 128, 8, true, &state);
        check_floats(LAYOUTS[i], 40, 0, false, &state);
        check_floats(LAYOUTS[i], 40, 40, false, &state);
        check_floats(LAYOUTS[i], 20, 50, false, &state);
        check_floats(LAYOUTS[i], 300, 33, true, &state);
        check_floats(LAYOUTS[i], test_between(&state, 17 * run, 40 * run),
                     test_between(&state, 33, 40 + 12 * run * (run % 32 == 0)), false, &state);
    }
    for (int round = 0; round < 8; round++) {
        for (int type = DOUBLE_KEYS; type <= BF16_KEYS; type++) {
            check_other((key_type)type, (slice){0, round, test_between(&state, 1, 40)}, 40, &state);
            check_other((key_type)type, (slice){0, round, test_between(&state, 100, 4000)}, 12, &state);
            check_other((key_type)type, (slice){0, round, test_between(&state, 100, 2000)},
                        test_between(&state, 33, 700), &state);
        }
    }

    if (!test_runs_gpu_code()) {
        coop_status status = coop_launch(top_others, (coop_config){0}, NULL, 5, -2, NULL, NULL, F16_KEYS);
        CHECK_ERROR(status ? status : coop_synchronize(), COOP_FAULT, "top -2");
    }
    return test_end();
}
#endif
