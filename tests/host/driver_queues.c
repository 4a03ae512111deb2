/* What the driver is asked for early launches, waits, asynchronous copies and graphs. */
#include "fixtures.h"

#include <coop/detail/runtime.h>

static coop_stream first, second;

static bool is_launched_early(const coop__kernel *kernel, coop_index cluster)
{
    CHECK_OK(launch(kernel, (coop_config){.grid = {4}, .block = {32}, .cluster = {cluster}, .early = true}));
    return mock_last_launch().early;
}

static void test_early(void)
{
    coop__kernel *clustered = new_kernel(), *cooperative = new_kernel(), *old = new_kernel();
    clustered->cluster[0] = COOP_DYNAMIC;
    cooperative->cooperative = true;
    old->module->count = 2;
    CHECK(is_launched_early(clustered, 2) && mock_last_launch().cluster[0] == 2);
    CHECK(!is_launched_early(cooperative, 1));
    CHECK(!is_launched_early(old, 1));
    CHECK_OK(launch_on(new_kernel(), first));
    CHECK(!mock_last_launch().early);
}

typedef struct {
    coop_index grid[3], block[3], cluster[3];
    size_t shared_bytes;
    coop_stream stream;
} first_config;

coop_status first_launch(const coop__kernel *, const first_config *, const void *const *) __asm__("coop__launch");
coop_status first_resident_blocks(const coop__kernel *, coop_index *, first_config) __asm__("coop__resident_blocks");

static void test_programs_built_with_the_first_headers(void)
{
    struct {
        first_config config;
        bool whatever_follows;
    } given = {{.grid = {3}, .block = {256}, .stream = first}, true};
    int argument = 0;
    coop_index blocks = 0;
    CHECK_OK(first_launch(new_kernel(), &given.config, (const void *[]){&argument}));
    CHECK(mock_last_launch().grid[0] == 3 && mock_last_launch().stream == first && !mock_last_launch().early);
    CHECK_OK(first_resident_blocks(new_kernel(), &blocks, given.config));
    CHECK_EQUAL(blocks, MOCK_MULTIPROCESSORS * MOCK_THREADS_PER_MULTIPROCESSOR / 256);
}

static void test_nothing_waits(void)
{
    int *host = coop_host_malloc(sizeof *host), *device = TEST_DEVICE(int, 1), waits = mock_cuda.waits;
    test_require(CHECK(host && mock_cuda.live_pinned == 1));
    *host = 7;
    CHECK(!coop_upload_async(device, host, sizeof *host, first) && mock_cuda.last_stream == first);
    CHECK(!coop_stream_wait(second, first) && mock_cuda.waiter == second && mock_cuda.awaited == first);
    CHECK_OK(coop_memset_async(device, 1, 1, second));
    CHECK(!coop_download_async(host, device, sizeof *host, second) && mock_cuda.last_stream == second);
    CHECK(*host == 1 && mock_cuda.waits == waits && mock_cuda.live_events == 0);
    CHECK(!coop_host_free(host) && mock_cuda.live_pinned == 0);
    CHECK_ERROR(coop_host_free(host), COOP_INVALID, "already freed");
    CHECK(!coop_host_malloc(MOCK_MEMORY + 1) && strstr(coop_error(), "pinned memory: out of memory"));
}

static void test_graphs(void)
{
    coop__kernel *kernel = new_kernel();
    kernel->cooperative = true;
    coop_graph graph = NULL;
    int host = 0, *device = TEST_DEVICE(int, 1);
    REQUIRE_OK(coop_graph_begin(first));
    CHECK_OK(launch_on(kernel, first));
    CHECK(launch_on(kernel, NULL) && launch_on(kernel, (coop_stream)1) && coop_synchronize());
    CHECK(coop_stream_synchronize(first) && coop_stream_wait(second, first) && coop_download(&host, device, 4));

    /* Another device has a default stream of its own. */
    CHECK_OK(coop_set_device(1));
    CHECK_OK(coop__check_stream("a call", NULL));
    CHECK_OK(coop_set_device(0));
    REQUIRE_OK(coop_graph_end(first, &graph));
    CHECK(!coop_graph_launch(graph, second) && mock_cuda.graph_launches == 1 && mock_cuda.last_stream == second);
    CHECK(mock_cuda.live_graphs == 1 && !coop_graph_destroy(graph) && mock_cuda.live_graphs == 0);

    mock_cuda.rejects_graphs = true;
    REQUIRE_OK(coop_graph_begin(first));
    CHECK_ERROR(coop_graph_end(first, &graph), COOP_NO_MEMORY, "cannot end a graph");
    CHECK(!graph && mock_cuda.live_graphs == 0 && !coop_synchronize());
}

int main(void)
{
    REQUIRE_OK(coop_stream_create(&first));
    REQUIRE_OK(coop_stream_create(&second));
    test_early();
    test_programs_built_with_the_first_headers();
    test_nothing_waits();
    test_graphs();
    CHECK_EQUAL(mock_cuda.broken_rules, 0);
    return test_end();
}
