/* coop_grid_for, COOP_EMPTY and COOP_VERSION. */
#include <coop/host.h>

#if COOP_VERSION != EXPECTED_VERSION
#error "COOP_VERSION is not the version of the build"
#endif

#include <coop/coop.h>

#include "test.h"

typedef COOP_SHAPE(block(32), grid(COOP_DYNAMIC, COOP_DYNAMIC, COOP_DYNAMIC)) any_grid;
typedef COOP_SHAPE(block(32), grid(2)) fixed_grid;

COOP_KERNEL(count_blocks, any_grid, (int *, count))
{
    if (coop_thread_id(self) == 0) coop_atomic_add(count, 1);
}

COOP_COOPERATIVE_KERNEL(get_version, fixed_grid, (int *, version))
{
    if (coop_thread_grid_id(self) == 0) *version = COOP_VERSION;
}

#if COOP_HOST
#include <limits.h>

#define LAUNCH(...) coop_launch(count_blocks, ((coop_config){__VA_ARGS__}), word)

static void test_quotients(void)
{
    for (int count = 1; count < 40; count++) {
        for (int each = 1; each < 12; each++) CHECK_EQUAL(coop_grid_for(count, each), (count + each - 1) / each);
    }
    CHECK_EQUAL(coop_grid_for(0, 256), COOP_EMPTY);
    CHECK_EQUAL(coop_grid_for(LLONG_MAX, 2), LLONG_MAX / 2 + 1);
    CHECK_EQUAL(coop_grid_for(LLONG_MAX, LLONG_MAX), 1);
    CHECK_EQUAL(coop_grid_for(2, LLONG_MAX), 1);
}

static void test_nothing_runs(int *word)
{
    int narrow = (int)coop_grid_for(0, 32);
    coop_index blocks = -1;
    CHECK_OK(LAUNCH(.grid = {COOP_EMPTY}));
    CHECK_OK(LAUNCH(.grid = {3, narrow}));
    CHECK_OK(LAUNCH(.grid = {COOP_FIT, 2, COOP_EMPTY}));
    CHECK_OK(coop_launch(get_version, (coop_config){.grid = {COOP_EMPTY}}, word));
    CHECK_OK(coop_resident_blocks(count_blocks, &blocks, (coop_config){.grid = {0, COOP_EMPTY}}));
    CHECK_EQUAL(blocks, 0);

    const coop_index bad[][2] = {{-1, 32}, {-64, 32}, {LLONG_MIN, -1}, {5, 0}, {0, 0}, {5, -1}, {-5, -1}};
    for (int i = 0; i < COUNT_OF(bad); i++)
        CHECK_ERROR(LAUNCH(.grid = {1, coop_grid_for(bad[i][0], bad[i][1])}), COOP_REFUSED,
                    "y comes from coop_grid_for");
    CHECK_ERROR(LAUNCH(.grid = {COOP_EMPTY + 1000000}), COOP_REFUSED, "negative");
    CHECK_ERROR(LAUNCH(.grid = {COOP_EMPTY * COOP_EMPTY}), COOP_REFUSED, "the limit");
    CHECK_ERROR(LAUNCH(.grid = {1}, .block = {COOP_EMPTY}), COOP_REFUSED, "only a grid axis");
    CHECK_ERROR(LAUNCH(.grid = {0}), COOP_REFUSED, "or COOP_EMPTY");

    coop_stream stream = NULL;
    REQUIRE_OK(coop_stream_create(&stream));
    CHECK_OK(coop_stream_destroy(stream));
    CHECK_ERROR(LAUNCH(.grid = {1}, .stream = stream), COOP_INVALID, "count_blocks: the stream");
    CHECK_ERROR(LAUNCH(.grid = {COOP_EMPTY}, .stream = stream), COOP_INVALID, "was already destroyed");
    CHECK_ERROR(coop_resident_blocks(count_blocks, (coop_index *)(void *)word, (coop_config){0}), COOP_INVALID,
                "must be on the host");
    CHECK_EQUAL(*TEST_DOWNLOAD(int, word, 1), 0);
}

int main(void)
{
    test_begin();
    int *word = TEST_DEVICE(int, 2);
    test_quotients();
    test_nothing_runs(word);
    CHECK_OK(LAUNCH(.grid = {coop_grid_for(65, 32), coop_grid_for(4, 2)}));
    CHECK_EQUAL(*TEST_DOWNLOAD(int, word, 1), 6);
    CHECK_OK(coop_launch(get_version, (coop_config){0}, word));
    CHECK_EQUAL(*TEST_DOWNLOAD(int, word, 1), EXPECTED_VERSION);
    return test_end();
}
#endif
