/* The manual's recipe for sampling, in a block and over a whole array: no draw gives an item of weight 0. */
#include <coop/coop.h>

#include "test.h"

enum { THREADS = 1024, LONG_COUNT = 30011 };

typedef COOP_SHAPE(block(THREADS), grid(COOP_DYNAMIC)) blocks;

COOP_KERNEL(bounds_in_block, blocks, (float *, sums), (float *, bounds), (const float *, weights))
{
    coop_group block = coop_this_block(self);
    coop_index t = coop_thread_id(self);
    sums[t] = coop_inclusive_scan(block, weights[t], COOP_SUM);
    bounds[t] = coop_inclusive_scan(block, weights[t] > 0 ? sums[t] : 0.0F, COOP_MAX);
}

COOP_KERNEL(drop_weightless, blocks, (float *, bounds), (const float *, sums), (const float *, weights))
{
    COOP_FOR (i, coop_this_grid(self), LONG_COUNT) bounds[i] = weights[i] == 0 ? 0 : sums[i];
}

#if COOP_HOST
static int draw(const float *bounds, int count, float point)
{
    int low = 0, high = count - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (bounds[middle] > point || bounds[middle] == bounds[count - 1])
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The item changes only at a bound, so 0 and the bounds stand for all draws. */
static int count_weightless_draws(const float *bounds, const float *weights, int count)
{
    int drawn = weights[draw(bounds, count, 0)] == 0;
    for (int i = 0; i < count; i++) drawn += weights[draw(bounds, count, bounds[i])] == 0;
    return drawn;
}

/* Gives how often the plain sums would have drawn such an item. */
static int check_recipe(int count, uint64_t seed)
{
    test_context("%d items, seed %d", count, (int)seed);
    float *host = TEST_HOST(float, count);
    double total = 0;
    for (int i = 2; i < count - 2; i++) total += host[i] = test_random(&seed) % 3 ? (float)test_uniform(&seed) : 0;
    float *weights = TEST_UPLOAD(float, host, count), *sums = TEST_DEVICE(float, count);
    float *bounds = TEST_DEVICE(float, count);

    coop_config config = {.grid = {1}};
    if (count == THREADS) {
        REQUIRE_OK(coop_launch(bounds_in_block, config, sums, bounds, weights));
    } else {
        REQUIRE_OK(coop_device_inclusive_scan(sums, weights, count, COOP_F32, COOP_SUM, NULL));
        REQUIRE_OK(coop_launch(drop_weightless, config, bounds, sums, weights));
        REQUIRE_OK(coop_device_inclusive_scan(bounds, bounds, count, COOP_F32, COOP_MAX, NULL));
    }
    const float *got = TEST_DOWNLOAD(float, bounds, count);
    CHECK_EQUAL(count_weightless_draws(got, host, count), 0);
    CHECK_NEAR(got[count - 1], total, 1e-6 * total);
    return count_weightless_draws(TEST_DOWNLOAD(float, sums, count), host, count);
}

int main(void)
{
    test_begin();
    int in_block = 0, in_array = 0;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        in_block += check_recipe(THREADS, seed);
        in_array += check_recipe(LONG_COUNT, seed);
    }
    CHECK(in_block > 0 && in_array > 0); /* or these weights would not need the recipe */
    return test_end();
}
#endif
