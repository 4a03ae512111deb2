/* Small cases that are easy to get wrong, most of them forms of faults that have been reported against GPU projects. */
#include "support/expect.h"

typedef COOP_SHAPE(block(256), grid(1)) threads_256;
typedef COOP_SHAPE(block(180), grid(1)) threads_180;
typedef COOP_SHAPE(block(128), grid(COOP_DYNAMIC)) threads_128;
typedef COOP_SHAPE(block(49), grid(1)) threads_49;
typedef COOP_SHAPE(block(48), grid(1)) threads_48;
typedef COOP_SHAPE(block(32), grid(1)) threads_32;

COOP_KERNEL(two_reduces_with_no_barrier, threads_256, (test_report *, report))
{
    coop_group block = coop_this_block(self);
    int x = (int)coop_thread_rank(block), max = coop_reduce(block, x, COOP_MAX), sum = coop_reduce(block, x, COOP_SUM);
    EXPECT_EQUAL(max, 255);
    EXPECT_EQUAL(sum, 32640);
}

COOP_KERNEL(partial_warp_counts, threads_180, (test_report *, report))
{
    EXPECT_EQUAL(coop_reduce(coop_this_block(self), 1.0F, COOP_SUM), 180);
}

/* A store of a float's low bits alone must not become a conversion to an integer. */
COOP_KERNEL(low_bits_of_floats, threads_32, (uint32_t *, low), (uint16_t *, lowest), (uint8_t *, byte), (double *, total), (double, x))
{
    double sum = coop_reduce(coop_this_warp(self), x, COOP_SUM);
    float narrow_sum = coop_reduce(coop_this_warp(self), (float)x, COOP_SUM);
    if (coop_thread_id(self) != 0) return;
    double before = coop_atomic_add(total, x);
    uint64_t sum_bits, before_bits;
    uint32_t narrow_bits;
    memcpy(&sum_bits, &sum, sizeof sum);
    memcpy(&before_bits, &before, sizeof before);
    memcpy(&narrow_bits, &narrow_sum, sizeof narrow_sum);
    low[0] = (uint32_t)sum_bits;
    low[2] = (uint32_t)before_bits;
    *lowest = (uint16_t)narrow_bits;
    *byte = (uint8_t)coop_f16_from_float((float)x).bits;
}

COOP_KERNEL(padding_never_shows, threads_48, (test_report *, report))
{
    coop_group block = coop_this_block(self);
    int x = (int)coop_thread_rank(block) + 1;
    EXPECT_EQUAL(coop_reduce(block, (float)-x, COOP_MAX), -1);
    EXPECT_EQUAL(coop_reduce(block, x, COOP_MIN), 1);
}

COOP_KERNEL(group_straddles_warps, threads_49, (test_report *, report))
{
    coop_group seven = coop_split(COOP_THREAD, coop_this_block(self), COOP_GROUP_BY(7));
    EXPECT_EQUAL(coop_group_count(seven), 7);
    EXPECT_EQUAL(coop_reduce(seven, 1, COOP_SUM), 7);
}

COOP_KERNEL(half_warps_stay_apart, threads_32, (test_report *, report))
{
    coop_group half = coop_split(COOP_THREAD, coop_this_warp(self), COOP_GROUP_BY(16));
    int lane = (int)coop_lane_id(self);
    EXPECT_EQUAL(coop_reduce(half, lane, COOP_MAX), lane < 16 ? 15 : 31);
}

/* Both factors are ints, but a rank or a count makes the product 64-bit. */
COOP_KERNEL(offsets_do_not_wrap, threads_128, (test_report *, report), (int, first_row), (int, cols))
{
    coop_group warp = coop_this_warp(self);
    EXPECT_EQUAL((first_row + coop_block_id(self)) * cols, 1LL << 32);
    EXPECT_EQUAL(coop_thread_count(warp) * (first_row / 32) * cols, 1LL << 32);
}

COOP_COOPERATIVE_KERNEL(whole_grid_meets, threads_128, (test_report *, report))
{
    coop_group grid = coop_this_grid(self);
    EXPECT_EQUAL(coop_count_if(grid, true), coop_threads_in_grid(self));
}

COOP_KERNEL(groups_sync_unequally_often, threads_128, (test_report *, report), (int *, rounds_done))
{
    coop_group team = coop_split(COOP_THREAD, coop_this_block(self), COOP_GROUP_BY(64));
    int *done = &rounds_done[coop_group_rank(team)], rounds = coop_group_rank(team) == 0 ? 3 : 100;
    for (int round = 0; round < rounds; round++) {
        if (coop_thread_rank(team) == round % 64) ++*done;
        coop_sync(team); /* the count is written before the next round's thread reads it */
    }
    EXPECT_EQUAL(*done, rounds);
}

COOP_KERNEL(running_sums, threads_256, (float *, sums), (float *, repaired), (const float *, values))
{
    coop_group block = coop_this_block(self);
    coop_index i = coop_thread_rank(block);
    sums[i] = coop_inclusive_scan(block, values[i], COOP_SUM);
    repaired[i] = coop_inclusive_scan(block, sums[i], COOP_MAX);
}

typedef enum { EVEN, ODD } parity;

/* C++ gives these other types than C does. */
COOP_KERNEL(truths_and_enumerators_are_integers, threads_32, (test_report *, report))
{
    coop_group warp = coop_this_warp(self);
    coop_index lane = coop_lane_id(self);
    bool is_odd = lane % 2;
    EXPECT_EQUAL(coop_exclusive_scan(warp, lane >= 8, COOP_SUM), lane < 8 ? 0 : lane - 8);
    EXPECT_EQUAL(coop_reduce(warp, is_odd, COOP_SUM), 16);
    EXPECT_EQUAL(coop_match(warp, is_odd ? ODD : EVEN), is_odd ? 0xaaaaaaaa : 0x55555555);
}

COOP_KERNEL(bitwise_operators_take_a_floats_bits, threads_32, (test_report *, report))
{
    EXPECT(coop_reduce(coop_this_warp(self), coop_lane_id(self) == 3 ? -0.0F : 1.5F, COOP_OR) == -1.5F);
}

COOP_FN void add_fours(void *left, const void *right)
{
    for (int i = 0; i < 4; i++) ((int *)left)[i] += ((const int *)right)[i];
}

COOP_KERNEL(an_array_is_combined_whole, threads_32, (test_report *, report))
{
    int four[4] = {1, 2, 3, 4};
    coop_reduce_with(coop_this_warp(self), &four, add_fours);
    EXPECT_EQUAL(four[3], 4 * 32);
}

COOP_KERNEL(nested_virtual_group_shares_alone, threads_256, (test_report *, report))
{
    COOP_SHARED(coop_index, slots, 4);
    coop_group half = coop_virtual_group(COOP_WARP, coop_this_block(self), COOP_GROUP_BY(4));
    if (coop_group_rank(half) == 0) return;
    coop_group pair = coop_virtual_group(COOP_WARP, half, COOP_GROUP_BY(2));
    coop_index *own = slots + 2 * coop_group_rank(pair);
    coop_share_per_warp(pair, coop_warp_id(self), own);
    EXPECT_EQUAL(own[1], coop_warp_id(self) | 1);
}

COOP_KERNEL(empty_groups_have_no_static_subgroups, threads_32, (test_report *, report))
{
    coop_group pair =
        coop_split(COOP_THREAD, coop_this_warp(self), coop_binary_partition(true), COOP_TAKE(4), COOP_GROUP_BY(2));
    EXPECT_EQUAL(coop_group_count(pair), 2);
    EXPECT_EQUAL(coop_static_group_count(pair), COOP_DYNAMIC);
}

#if COOP_HOST
static void check_too_many_blocks(void)
{
    coop_index fit = 0;
    REQUIRE_OK(coop_resident_blocks(whole_grid_meets, &fit, (coop_config){0}));
    char number[32];
    snprintf(number, sizeof number, " %lld", fit);
    CHECK_ERROR(coop_launch(whole_grid_meets, (coop_config){.grid = {fit + 1}}, NULL), COOP_REFUSED, number);
    CHECK_KERNEL(coop_launch(whole_grid_meets, (coop_config){.grid = {fit}}, device_report));
}

/* A scan adds in a tree, so sums of non-negative values can step down. A max-scan over them repairs that. */
static void check_scan_repair(void)
{
    enum { N = COOP_THREADS_PER_BLOCK(threads_256) };
    uint64_t random = 1;
    float values[N];
    for (int i = 0; i < N; i++) values[i] = (float)test_uniform(&random) * (i % 3 == 0 ? 1e4F : 1e-5F);

    float *device = TEST_DEVICE(float, 2 * N);
    CHECK_OK(coop_launch(running_sums, (coop_config){0}, device, device + N, TEST_UPLOAD(float, values, N)));
    const float *sums = TEST_DOWNLOAD(float, device, 2 * N), *repaired = sums + N;

    int steps_down = 0;
    double exact = values[0];
    for (int i = 1; i < N; i++) {
        exact += values[i];
        steps_down += sums[i] < sums[i - 1];
        CHECK(repaired[i] >= repaired[i - 1]);
        CHECK_NEAR(repaired[i], exact, exact * 1e-6);
    }
    CHECK_THAT(steps_down > 0, "these values never make the scan step down, so they show no repair");
}

static void check_low_bits(void)
{
    /* 0x3fc2492492492492, 0x3e124925 as a float and 0x3092 as a half. 32 times as much has the same low bits. */
    const double seventh = 1.0 / 7;
    uint32_t *low = TEST_DEVICE(uint32_t, 3);
    uint16_t *lowest = TEST_DEVICE(uint16_t, 1);
    uint8_t *byte = TEST_DEVICE(uint8_t, 1);
    CHECK_OK(coop_launch(low_bits_of_floats, (coop_config){0}, low, lowest, byte, TEST_UPLOAD(double, &seventh, 1),
                         seventh));
    CHECK_EQUAL(*TEST_DOWNLOAD(uint32_t, low, 1), 0x92492492);
    CHECK_EQUAL(*TEST_DOWNLOAD(uint32_t, low + 2, 1), 0x92492492);
    CHECK_EQUAL(*TEST_DOWNLOAD(uint16_t, lowest, 1), 0x4925);
    CHECK_EQUAL(*TEST_DOWNLOAD(uint8_t, byte, 1), 0x92);
}

int main(void)
{
    const coop_config fixed = {0}, one_block = {.grid = {1}};
    test_begin();
    CHECK_KERNEL(coop_launch(two_reduces_with_no_barrier, fixed, device_report));
    CHECK_KERNEL(coop_launch(partial_warp_counts, fixed, device_report));
    CHECK_KERNEL(coop_launch(padding_never_shows, fixed, device_report));
    CHECK_KERNEL(coop_launch(truths_and_enumerators_are_integers, fixed, device_report));
    CHECK_KERNEL(coop_launch(bitwise_operators_take_a_floats_bits, fixed, device_report));
    CHECK_KERNEL(coop_launch(an_array_is_combined_whole, fixed, device_report));
    CHECK_KERNEL(coop_launch(nested_virtual_group_shares_alone, fixed, device_report));
    CHECK_KERNEL(coop_launch(empty_groups_have_no_static_subgroups, fixed, device_report));
    CHECK_KERNEL(coop_launch(group_straddles_warps, fixed, device_report));
    CHECK_KERNEL(coop_launch(half_warps_stay_apart, fixed, device_report));
    CHECK_KERNEL(coop_launch(offsets_do_not_wrap, one_block, device_report, 1048576, 4096));
    CHECK_KERNEL(coop_launch(groups_sync_unequally_often, one_block, device_report, TEST_DEVICE(int, 2)));
    check_too_many_blocks();
    check_low_bits();
    check_scan_repair();
    return test_end();
}
#endif
