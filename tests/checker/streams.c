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
    case 3: return coop_launch(count, ON(NULL), a + 32);
    default: return coop_free(coop_malloc(1));
    }
}

static void test_what_orders(void)
{
    for (int way = 0; way < 5; way++) {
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

static coop_status peek(const volatile int *device) { return *device ? COOP_INVALID : coop_synchronize(); }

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
    return test_end();
}
