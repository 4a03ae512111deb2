/* Pinned memory, asynchronous copies, streams that wait, graphs, early launches and kernels as values. */
#include <coop/coop.h>

#include "test.h"

enum { THREADS = 64, BLOCKS = 4, COUNT = THREADS * BLOCKS, BYTES = COUNT * 4 };

typedef COOP_SHAPE(block(THREADS), grid(BLOCKS)) tiles;

/* The delay lets work on a GPU overtake this kernel, unless something orders the two. */
COOP_KERNEL(add, tiles, (int *, to), (const int *, from), (int, term), (int, delay))
{
    coop_index i = coop_thread_grid_id(self);
    coop_allow_next(self);
    coop_await_previous(self);
    int value = from[COUNT - 1 - i];
    for (volatile int spin = 0; spin < delay; spin++) continue;
    to[COUNT - 1 - i] = value + term;
}

typedef struct {
    __attribute__((aligned(16))) char small;
    double wide;
} terms;

COOP_KERNEL(add_terms, tiles, (int *, to), (char, first), (terms, more))
{
    to[coop_thread_grid_id(self)] += first + more.small + (int)more.wide;
}

COOP_COOPERATIVE_KERNEL(add_total, tiles, (int *, values))
{
    coop_index i = coop_thread_grid_id(self);
    coop_await_previous(self);
    values[i] += coop_reduce(coop_this_grid(self), values[i], COOP_MAX);
}

#if COOP_HOST
static coop_stream first, second;
static int delay;

#define ON(...) ((coop_config){.stream = __VA_ARGS__})

static bool all_are(const int *values, int step, int offset)
{
    int i = 0;
    while (i < COUNT && values[i] == step * i + offset) i++;
    return CHECK_THAT(i == COUNT, "value %d is %d, not %d", i, values[i % COUNT], step * i + offset);
}

static int *pinned_ramp(void)
{
    int *host = coop_host_malloc(BYTES);
    test_require(CHECK(host));
    for (int i = 0; i < COUNT; i++) host[i] = i;
    return host;
}

static void test_copies_and_waits(void)
{
    int *host = pinned_ramp(), *a = TEST_DEVICE(int, COUNT), *b = TEST_DEVICE(int, COUNT);
    CHECK_OK(coop_upload_async(a, host, BYTES, first));
    CHECK_OK(coop_launch(add, ON(first), b, a, 5, delay));
    CHECK_OK(coop_stream_wait(second, first));
    CHECK_OK(coop_download_async(host, b, BYTES, second));
    CHECK_OK(coop_memset_async(b, 1, BYTES, second));
    CHECK_OK(coop_stream_synchronize(second));
    all_are(host, 1, 5);

    /* Any host memory will do, and so will the default stream. */
    int *ordinary = TEST_HOST(int, COUNT);
    CHECK_OK(coop_stream_wait(NULL, second));
    CHECK_OK(coop_download_async(ordinary, b, BYTES, NULL));
    CHECK_OK(coop_stream_wait(first, NULL));
    CHECK_OK(coop_stream_wait(first, first));
    CHECK_OK(coop_stream_synchronize(first));
    all_are(ordinary, 0, 0x01010101);
    CHECK_OK(coop_download(host, a, BYTES));
    all_are(host, 1, 0);

    CHECK_ERROR(coop_upload_async(host, a, BYTES, first), COOP_INVALID, "device memory, but must be on the host");
    CHECK_ERROR(coop_download_async(host, a + 1, BYTES, first), COOP_INVALID, "pass the end");
    CHECK_ERROR(coop_memset_async(NULL, 0, 1, first), COOP_INVALID, "null");
    CHECK_OK(coop_upload_async(NULL, NULL, 0, first));
    CHECK_ERROR(coop_host_free(a), COOP_INVALID, "coop_host_malloc");
    CHECK_ERROR(coop_host_free(ordinary), COOP_INVALID, "coop_host_malloc");
    CHECK_ERROR(coop_free(host), COOP_INVALID, "coop_free");
    CHECK_OK(coop_host_free(host));
    CHECK_ERROR(coop_host_free(host), COOP_INVALID, "already freed");
    CHECK_OK(coop_host_free(NULL));
    CHECK_OK(coop_host_free(coop_host_malloc(0)));
    CHECK(!coop_host_malloc((size_t)-1) && strstr(coop_error(), "negative"));
}

static void queue_early_chain(int *values, int length)
{
    for (int i = 0; i < length; i++) CHECK_OK(coop_launch(add, ON(first, .early = true), values, values, 1, delay));
}

static void test_early_launches(void)
{
    int *values = TEST_DEVICE(int, COUNT);
    queue_early_chain(values, 5);
    CHECK_OK(coop_launch(add_total, ON(first, .early = true), values));
    queue_early_chain(values, 1);
    all_are(TEST_DOWNLOAD(int, values, COUNT), 0, 11);
}

static void test_graphs(void)
{
    int *host = pinned_ramp(), *a = TEST_DEVICE(int, COUNT), *b = TEST_DEVICE(int, COUNT);
    terms more = {1, 2};
    coop_graph graph = NULL;
    REQUIRE_OK(coop_graph_begin(first));
    CHECK_OK(coop_upload_async(a, host, BYTES, first));
    queue_early_chain(a, 2);
    CHECK_OK(coop_launch(add_terms, ON(first), a, 3, more));
    CHECK_OK(coop_launch(add_total, ON(first), a));
    CHECK_OK(coop_memset_async(b, 0, BYTES, first));
    CHECK_OK(coop_device_reduce(b, a, COUNT, COOP_I32, COOP_MIN, first));
    CHECK_OK(coop_copy(b + 1, a + 1, BYTES - 4, first));
    CHECK_OK(coop_download_async(host, b, BYTES, first));
    REQUIRE_OK(coop_graph_end(first, &graph));
    all_are(TEST_DOWNLOAD(int, a, COUNT), 0, 0);
    all_are(host, 1, 0);

    /* A replay reads memory as it is then. It adds 8, and then the largest value. */
    more.wide = 100;
    CHECK_OK(coop_graph_launch(graph, second));
    CHECK_OK(coop_stream_synchronize(second));
    int offset = 8 + (COUNT - 1 + 8);
    all_are(host, 1, offset);

    /* Launches of one graph follow each other, on any streams, and outlast it. */
    const coop_stream streams[] = {first, second, NULL};
    for (int i = 0; i < COUNT_OF(streams); i++) {
        CHECK_OK(coop_graph_launch(graph, streams[i]));
        offset = 2 * (offset + 8) + COUNT - 1;
    }
    CHECK_OK(coop_graph_destroy(graph));
    CHECK_OK(coop_synchronize());
    all_are(host, 1, offset);
    CHECK_ERROR(coop_graph_launch(graph, first), COOP_INVALID, "already destroyed");
    CHECK_ERROR(coop_graph_destroy(graph), COOP_INVALID, "already destroyed");
    CHECK_OK(coop_graph_destroy(NULL));
    CHECK_OK(coop_host_free(host));
}

#define CHECK_REFUSED(call) CHECK_ERROR(call, COOP_INVALID, "is recording a graph")

static void test_a_refusal_leaves_the_recording_whole(void)
{
    int host = 0, *a = TEST_DEVICE(int, COUNT), *b = TEST_DEVICE(int, COUNT);
    coop_graph empty = NULL, graph = NULL;
    coop_timer timer = NULL;
    coop_index blocks = 0;
    CHECK_ERROR(coop_graph_begin(NULL), COOP_INVALID, "default stream");
    CHECK_ERROR(coop_graph_end(first, &graph), COOP_INVALID, "not recording");
    REQUIRE_OK(coop_timer_create(&timer));
    REQUIRE_OK(coop_graph_begin(first));
    REQUIRE_OK(coop_graph_end(first, &empty));

    REQUIRE_OK(coop_graph_begin(first));
    CHECK_OK(coop_launch(add, ON(first), a, a, 1, 0));
    CHECK_REFUSED(coop_graph_begin(first));
    CHECK_REFUSED(coop_stream_synchronize(first));
    CHECK_REFUSED(coop_stream_synchronize(NULL));
    CHECK_REFUSED(coop_synchronize());
    CHECK_REFUSED(coop_stream_wait(second, first));
    CHECK_REFUSED(coop_stream_wait(first, second));
    CHECK_REFUSED(coop_stream_destroy(first));
    CHECK_REFUSED(coop_timer_start(timer, first));
    CHECK_REFUSED(coop_graph_launch(empty, first));
    CHECK_REFUSED(coop_graph_launch(empty, NULL));
    CHECK_REFUSED(coop_launch(add, ON(NULL), a, a, 1, 0));
    CHECK_REFUSED(coop_device_reduce(b, a, COUNT, COOP_I32, COOP_SUM, NULL));
    CHECK_REFUSED(coop_download(&host, a, sizeof host));
    CHECK_REFUSED(coop_upload(a, &host, 0));
    CHECK_REFUSED(coop_memset_async(a, 0, BYTES, NULL));
    CHECK_ERROR(coop_launch(add, ON(first, .block = {1}), a, a, 1, 0), COOP_REFUSED, "shape");
    CHECK_ERROR(coop_graph_end(first, NULL), COOP_INVALID, "null");

    /* All else goes on. */
    CHECK_OK(coop_resident_blocks(add, &blocks, (coop_config){0}));
    CHECK_OK(coop_free(coop_malloc(1)));
    CHECK_OK(coop_host_free(coop_host_malloc(1)));
    CHECK_OK(coop_launch(add, ON(second), b, b, 7, 0));
    CHECK_OK(coop_stream_synchronize(second));
    REQUIRE_OK(coop_graph_end(first, &graph));

    CHECK_OK(coop_graph_launch(empty, NULL));
    CHECK_OK(coop_graph_launch(graph, NULL));
    all_are(TEST_DOWNLOAD(int, a, COUNT), 0, 1);
    all_are(TEST_DOWNLOAD(int, b, COUNT), 0, 7);
    CHECK(!coop_graph_destroy(empty) && !coop_graph_destroy(graph) && !coop_timer_destroy(timer));
}

static void test_kernels_as_values(void)
{
    static const coop_kernel *const table[] = {coop_kernel_of(add_terms), coop_kernel_of(add_total)};
    int *values = TEST_DEVICE(int, COUNT);
    char small = 1;
    terms more = {2, 3};
    void *arguments[] = {(void *)&values, &small, &more};
    for (int i = 0; i < COUNT_OF(table); i++) CHECK_OK(coop_launch_kernel(table[i], ON(first), arguments));
    all_are(TEST_DOWNLOAD(int, values, COUNT), 0, 12);

    CHECK_ERROR(coop_launch_kernel(NULL, ON(first), arguments), COOP_INVALID, "null");
    CHECK_ERROR(coop_launch_kernel(table[0], ON(first), NULL), COOP_INVALID, "arguments[0]");
    CHECK_ERROR(coop_launch_kernel(table[1], ON(first), (void *[]){values}), COOP_INVALID, "host variable");
}

int main(void)
{
    test_begin();
    delay = test_on_gpu() ? 100000 : 0;
    REQUIRE_OK(coop_stream_create(&first));
    REQUIRE_OK(coop_stream_create(&second));
    test_copies_and_waits();
    test_early_launches();
    test_graphs();
    test_a_refusal_leaves_the_recording_whole();
    test_kernels_as_values();
    return test_end();
}
#endif
