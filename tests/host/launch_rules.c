/* Which launches the runtime accepts, what it makes of them, and what it says of the rest. */
#include "fixtures.h"

#define CHECK_REFUSED(kernel, text, ...) CHECK_ERROR(launch(kernel, (coop_config){__VA_ARGS__}), COOP_REFUSED, text)

static bool has_axes(const unsigned axes[3], unsigned x, unsigned y, unsigned z)
{
    return axes[0] == x && axes[1] == y && axes[2] == z;
}

static void set_axes(coop_index axes[3], coop_index x, coop_index y, coop_index z)
{
    axes[0] = x;
    axes[1] = y;
    axes[2] = z;
}

static void test_shapes(void)
{
    coop__kernel *kernel = new_kernel();
    set_axes(kernel->block, 16, 8, 1);
    set_axes(kernel->grid, COOP_DYNAMIC, COOP_DYNAMIC, 1);
    CHECK_OK(launch(kernel, (coop_config){.grid = {5}}));
    CHECK(has_axes(mock_last_launch().grid, 5, 1, 1) && has_axes(mock_last_launch().block, 16, 8, 1));
    CHECK_OK(launch(kernel, (coop_config){.grid = {5, 7, 1}, .block = {16, 8}, .cluster = {1}}));
    CHECK(has_axes(mock_last_launch().grid, 5, 7, 1) && !mock_last_launch().cooperative);

    CHECK_REFUSED(kernel, "cannot launch kernel: block x is 32, but its shape fixes it at 16", .grid = {1},
                  .block = {32});
    CHECK_REFUSED(kernel, "grid z is 2, but its shape fixes it at 1", .grid = {1, 1, 2});
    CHECK_REFUSED(kernel, "cluster x is 2, but its shape fixes it at 1", .grid = {2}, .cluster = {2});
    CHECK_REFUSED(kernel, "grid x is 0", .grid = {0, 3});
    CHECK_REFUSED(kernel, "grid x is -1, which is negative", .grid = {-1});
    CHECK_REFUSED(kernel, "grid y is COOP_FIT", .grid = {1, COOP_FIT});
    kernel->grid[0] = 4;
    CHECK_REFUSED(kernel, "grid x is COOP_FIT", .grid = {COOP_FIT});
    CHECK_OK(launch(kernel, (coop_config){0}));
}

static void test_promises(void)
{
    coop__kernel *kernel = new_kernel();
    kernel->max_threads = 256;
    kernel->whole_warps = true;
    CHECK_OK(launch(kernel, (coop_config){.grid = {1}, .block = {16, 16}}));
    CHECK_REFUSED(kernel, "288 threads, but its shape promises max_threads(256)", .grid = {1}, .block = {288});
    CHECK_REFUSED(kernel, "48 threads, but its shape promises whole_warps", .grid = {1}, .block = {16, 3});
    CHECK_REFUSED(kernel, "block x is 0", .grid = {1});
}

static void test_limits(void)
{
    coop__kernel *kernel = new_kernel();
    CHECK_OK(launch(kernel, (coop_config){.grid = {2147483647, 65535, 65535}, .block = {8, 1, 64}}));
    CHECK_REFUSED(kernel, "the limit is 2147483647", .grid = {(1LL << 32) + 1}, .block = {1});
    CHECK_REFUSED(kernel, "grid y is 65536, and the limit is 65535", .grid = {1, 65536}, .block = {1});
    CHECK_REFUSED(kernel, "block z is 65, and the limit is 64", .grid = {1}, .block = {1, 1, 65});
    CHECK_REFUSED(kernel, "2048 threads, and the limit is 1024", .grid = {1}, .block = {64, 32});
    CHECK_REFUSED(kernel, "on this device is 512", .grid = {1}, .block = {513});

    size_t most = MOCK_MAX_SHARED - MOCK_STATIC_SHARED;
    CHECK_OK(launch(kernel, (coop_config){.grid = {1}, .block = {1}, .shared_bytes = MOCK_DEFAULT_SHARED + 1}));
    CHECK_OK(launch(kernel, (coop_config){.grid = {1}, .block = {1}, .shared_bytes = most}));
    CHECK_EQUAL(mock_last_launch().shared_bytes, most);
    CHECK_REFUSED(kernel, "on this device is 231424", .grid = {1}, .block = {1}, .shared_bytes = most + 1);
    CHECK_REFUSED(kernel, "on this device is 231424", .grid = {1}, .block = {1}, .shared_bytes = (size_t)1 << 32);
}

static coop__kernel *new_cluster_kernel(void)
{
    coop__kernel *kernel = new_kernel();
    set_axes(kernel->cluster, COOP_DYNAMIC, COOP_DYNAMIC, 1);
    return kernel;
}

static void test_clusters(void)
{
    coop__kernel *kernel = new_cluster_kernel();
    CHECK_OK(launch(kernel, (coop_config){.grid = {8, 4}, .block = {1}, .cluster = {4, 4}}));
    CHECK(has_axes(mock_last_launch().cluster, 4, 4, 1));
    CHECK_REFUSED(kernel, "grid y is 3 blocks, which is not a multiple of cluster y, 2", .grid = {2, 3}, .block = {1},
                  .cluster = {2, 2});
    CHECK_REFUSED(kernel, "20 blocks, and the limit is 16", .grid = {5, 4}, .block = {1}, .cluster = {5, 4});

    kernel = new_cluster_kernel();
    kernel->module->count = 2; /* the newest code is for sm_80 */
    CHECK_REFUSED(kernel, "sm_90", .grid = {2}, .block = {1}, .cluster = {2});

    mock_cuda.architecture[0] = 86;
    kernel = new_cluster_kernel();
    CHECK_REFUSED(kernel, "sm_90", .grid = {2}, .block = {1}, .cluster = {2});
    CHECK_OK(launch(kernel, (coop_config){.grid = {2}, .block = {1}, .cluster = {1}}));
    mock_cuda.architecture[0] = 90;
}

static void check_fit(const coop__kernel *kernel, coop_config config, unsigned x, coop_index total)
{
    coop_index blocks = 0;
    CHECK_OK(coop__resident_blocks(kernel, &blocks, config));
    CHECK_EQUAL(blocks, total);
    config.grid[0] = COOP_FIT;
    CHECK_OK(launch(kernel, config));
    CHECK_EQUAL(mock_last_launch().grid[0], x);
}

/* 80 blocks of 256 threads fit, or 72 in clusters. */
static void test_fit(void)
{
    coop__kernel *kernel = new_cluster_kernel();
    check_fit(kernel, (coop_config){.block = {256}, .cluster = {1}}, 80, 80);
    check_fit(kernel, (coop_config){.grid = {0, 3, 2}, .block = {256}, .cluster = {1}}, 13, 78);
    check_fit(kernel, (coop_config){.block = {256}, .cluster = {16}}, 64, 64);
    check_fit(kernel, (coop_config){.grid = {0, 4}, .block = {256}, .cluster = {4, 2}}, 16, 64);
    check_fit(kernel, (coop_config){.block = {256}, .cluster = {1}, .shared_bytes = 100000}, 20, 20);
    CHECK_REFUSED(kernel, "81 blocks at once, but only 80 fit", .grid = {COOP_FIT, 81}, .block = {256}, .cluster = {1});
    CHECK_ERROR(coop__resident_blocks(kernel, NULL, (coop_config){0}), COOP_INVALID, "null");

    kernel->cooperative = true;
    CHECK_REFUSED(kernel, "all its 81 blocks resident at once, but only 80 fit", .grid = {27, 3}, .block = {256},
                  .cluster = {1});
    CHECK_REFUSED(kernel, "only 72 fit", .grid = {80}, .block = {256}, .cluster = {4});
    CHECK_OK(launch(kernel, (coop_config){.grid = {72}, .block = {256}, .cluster = {4}}));
    CHECK(mock_last_launch().cooperative && has_axes(mock_last_launch().cluster, 4, 1, 1));
}

int main(void)
{
    test_shapes();
    test_promises();
    test_limits();
    test_clusters();
    test_fit();
    return test_end();
}
