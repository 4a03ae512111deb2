/* Races between streams, host code that touches device memory, and downloads of what nothing wrote. */
#include "support/cases.h"

typedef COOP_SHAPE(block(32), grid(1)) one_warp;

enum { BYTES = 32 * sizeof(int), MOVE_LINE = __LINE__ + 2 };

COOP_KERNEL(move, one_warp, (int *, to), (const int *, from)) { to[coop_thread_id(self)] = from[coop_thread_id(self)]; }

COOP_KERNEL(count, one_warp, (int *, total)) { coop_atomic_add(total, 1); }

COOP_KERNEL(publish, one_warp, (int *, values), (int *, flag), (coop_order, order))
{
    values[coop_thread_id(self)] = 1;
    coop_sync(coop_this_block(self));
    if (coop_thread_id(self) == 0) coop_atomic_store_explicit(flag, 1, order, COOP_GRID);
}

COOP_KERNEL(take, one_warp, (int *, values), (int *, flag))
{
    while (!coop_atomic_load_explicit(flag, COOP_ACQUIRE, COOP_GRID)) continue;
    values[coop_thread_id(self)]++;
}

typedef struct {
    char tag;
    double value;
} padded;

COOP_KERNEL(set_members, one_warp, (padded *, items), (int, count))
{
    if (coop_thread_id(self) >= count) return;
    items[coop_thread_id(self)].tag = 1;
    items[coop_thread_id(self)].value = 2;
}

typedef COOP_SHAPE(block(32), grid(3)) three_warps;

COOP_COOPERATIVE_KERNEL(add_up, three_warps, (int *, total), (const int *, fails))
{
    coop_group grid = coop_this_grid(self);
    assert(!*fails || coop_block_id(self) < 2);
    coop_sync(grid);
    int sum = coop_reduce(grid, 1, COOP_SUM);
    if (coop_thread_grid_id(self) == 0) *total = sum;
}

static coop_stream first, second;
static int *a, *b, *c;

#define ON(s) ((coop_config){.stream = (s)})

static void start_afresh(void)
{
    a = TEST_DEVICE(int, 64);
    b = TEST_DEVICE(int, 64);
    c = TEST_DEVICE(int, 64);
}

static void test_kernels(void)
{
    start_afresh();
    CHECK_CLEAN(coop_launch(move, ON(first), b, a));
    CHECK_FAULT(coop_launch(move, ON(second), c, b), "[data-race] this read of byte 0");
    CHECK_NAMES(MOVE_LINE);
    CHECK(strstr(reported.text, "on stream 1") && strstr(reported.text, "on stream 2"));
    CHECK_FAULT(coop_launch(move, ON(second), a, c), "races with the read");

    /* Both may read, write apart, or update atomically. */
    start_afresh();
    CHECK_CLEAN(coop_launch(move, ON(first), b, a));
    CHECK_CLEAN(coop_launch(move, ON(second), b + 32, a));
    CHECK_CLEAN(coop_launch(count, ON(first), c));
    CHECK_CLEAN(coop_launch(count, ON(second), c));
    CHECK_FAULT(coop_launch(move, ON(second), a + 32, c), "[data-race]");
}

static void test_copies(void)
{
    start_afresh();
    CHECK_CLEAN(coop_launch(move, ON(first), b, a));
    CHECK_FAULT(coop_copy(c, b + 31, sizeof(int), second), "byte 124");
    CHECK_NAMES(__LINE__ - 1);
    CHECK_CLEAN(coop_copy(c + 32, b + 32, BYTES, second));
    CHECK_FAULT(coop_launch(move, ON(first), a, c + 32), "coop_copy, on stream 2");
    CHECK_NAMES(__LINE__ - 2);

    start_afresh();
    CHECK_CLEAN(coop_device_inclusive_scan(b, a, 64, COOP_I32, COOP_SUM, first));
    CHECK_CLEAN(coop_device_inclusive_scan(c, a, 64, COOP_I32, COOP_SUM, second));
    CHECK_FAULT(coop_copy(a, c, BYTES, second), "a whole-array call");
    CHECK_NAMES(__LINE__ - 3);
}

static coop_status wait_in_some_way(int way)
{
    int host = 0;
    switch (way) {
    case 0: return coop_stream_synchronize(first);
    case 1: return coop_synchronize();
    case 2: return coop_download(&host, a, sizeof host);
    case 4: return coop_stream_wait(second, first);
    case 3: return coop_launch(count, ON(NULL), a + 32);
    default: return coop_free(coop_malloc(1));
    }
}

static void test_what_orders(void)
{
    for (int way = 0; way < 6; way++) {
        start_afresh();
        CHECK_CLEAN(coop_launch(move, ON(first), b, a));
        CHECK_CLEAN(wait_in_some_way(way));
        CHECK_CLEAN(coop_launch(move, ON(second), c, b));
    }

    /* Neither the wrong stream's end nor a stream's destruction does. */
    coop_stream brief = NULL;
    start_afresh();
    REQUIRE_OK(coop_stream_create(&brief));
    CHECK_CLEAN(coop_launch(move, ON(brief), b, a));
    CHECK_CLEAN(coop_stream_synchronize(first));
    CHECK_CLEAN(coop_stream_destroy(brief));
    CHECK_FAULT(coop_launch(move, ON(second), c, b), "[data-race]");

    start_afresh();
    CHECK_CLEAN(coop_launch(publish, ON(first), a, c, COOP_RELEASE));
    CHECK_CLEAN(coop_launch(take, ON(second), a, c));
    start_afresh();
    CHECK_CLEAN(coop_launch(publish, ON(first), a, c, COOP_RELAXED));
    CHECK_FAULT(coop_launch(take, ON(second), a, c), "[data-race]");
}

static coop_status peek(const volatile int *device) { return *device < 0 ? COOP_INVALID : coop_synchronize(); }

static void test_the_host_stays_out(void)
{
    int host[4] = {0};
    start_afresh();
    CHECK_FAULT(peek(a + 1), "[out-of-bounds] this read of 4 bytes by the host is at byte 4");
    CHECK_NAMES(__LINE__ - 7);
    CHECK_CLEAN(coop_synchronize());
    CHECK_FAULT((memcpy(a, host, sizeof host), coop_launch(move, ON(NULL), b, a)), "coop_upload");
    CHECK_NAMES(__LINE__ - 1);
}

static void test_downloads(void)
{
    padded host[32], *items = test_allocate(sizeof host, true);
    CHECK_WARNING(coop_download(host, items, sizeof host), "[uninitialized] this download takes 512 bytes");
    CHECK_NAMES(__LINE__ - 1);
    CHECK_CLEAN(coop_launch(set_members, ON(NULL), items, 31));
    CHECK_WARNING(coop_download(host, items, sizeof host), "16 bytes that nothing has written, from byte 496");
    CHECK_CLEAN(coop_download(host, items, 31 * sizeof *host));
}

/* As a library that was built without --check would. */
__attribute__((no_sanitize("thread"), noinline)) static int unseen_read(const int *host) { return *host; }

static coop_status poke(int *host)
{
    *host = 3;
    return coop_stream_synchronize(second);
}

static void test_pinned_memory(void)
{
    int *host = coop_host_malloc(2 * BYTES);
    memset(host, 1, 2 * BYTES);
    start_afresh();
    CHECK_CLEAN(coop_upload_async(a, host, BYTES, first));
    CHECK_FAULT(poke(host), "[data-race] this write by the host of byte 0 of pinned allocation");
    CHECK_NAMES(__LINE__ - 2);
    CHECK_CLEAN(poke(host + 32));
    CHECK_FAULT(coop_download_async(host, b, BYTES, second), "races with the read");
    CHECK_CLEAN(coop_synchronize());

    /* A launch on the default stream follows the copy, but the host does not. */
    CHECK_CLEAN(coop_download_async(host, a, BYTES, first));
    CHECK_CLEAN(coop_launch(move, ON(NULL), b, a));
    CHECK_EQUAL(unseen_read(host), 0);
    CHECK_FAULT(peek(host), "this read by the host");
    CHECK_EQUAL(host[0], 0x01010101);

    /* Another copy gets what the first brought. */
    CHECK_CLEAN(coop_download_async(host, c, BYTES, NULL));
    CHECK_CLEAN(coop_upload_async(a, host, BYTES, NULL));
    CHECK_EQUAL(*TEST_DOWNLOAD(int, a, 1), 0);

    CHECK_FAULT(coop_launch(move, ON(first), host, a), "for copies and not for kernels");
    CHECK_ERROR(coop_upload_async(a, host + 33, BYTES, first), COOP_INVALID, "pass the end");
    CHECK_CLEAN(coop_upload_async(a, host, BYTES, first));
    CHECK_FAULT(coop_host_free(host), "[data-race]");
    CHECK_NAMES(__LINE__ - 1);
    CHECK_ERROR(coop_upload_async(a, host, BYTES, first), COOP_INVALID, "already freed");
}

static void test_graphs(void)
{
    coop_graph graph = NULL;
    start_afresh();
    REQUIRE_OK(coop_graph_begin(first));
    CHECK_CLEAN(coop_launch(move, ON(first), b, a));
    REQUIRE_OK(coop_graph_end(first, &graph));
    CHECK_CLEAN(coop_launch(move, ON(second), c, b));
    CHECK_FAULT(coop_graph_launch(graph, first), "[data-race]");
    CHECK_NAMES(MOVE_LINE);
    CHECK_CLEAN(coop_graph_launch(graph, second));
    CHECK_OK(coop_graph_destroy(graph));

    /* A fault in the middle of a grid's barrier does not spoil the next replay. */
    start_afresh();
    CHECK_OK(coop_memset(b, 1, 1));
    REQUIRE_OK(coop_graph_begin(first));
    CHECK_OK(coop_launch(add_up, ON(first), a, b));
    CHECK_OK(coop_memset_async(c, 1, 1, first));
    REQUIRE_OK(coop_graph_end(first, &graph));
    CHECK_FAULT(coop_graph_launch(graph, first), "[assertion]");
    CHECK_EQUAL(*TEST_DOWNLOAD(int, c, 1), 0);
    CHECK_OK(coop_memset(b, 0, 1));
    CHECK_CLEAN(coop_graph_launch(graph, first));
    CHECK_EQUAL(*TEST_DOWNLOAD(int, a, 1), 96);
    CHECK_OK(coop_graph_destroy(graph));
}

int main(void)
{
    unsetenv("COOP_STRICT");
    REQUIRE_OK(coop_stream_create(&first));
    REQUIRE_OK(coop_stream_create(&second));
    test_kernels();
    test_copies();
    test_what_orders();
    test_the_host_stays_out();
    test_downloads();
    test_pinned_memory();
    test_graphs();
    return test_end();
}
