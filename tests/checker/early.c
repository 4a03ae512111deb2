/* What an early kernel may overlap, and what it may not touch until it has awaited. */
#include "support/cases.h"

typedef COOP_SHAPE(block(64), grid(2)) two_blocks;

enum { COUNT = 128, WRITE_LINE = __LINE__ + 10, READ_LINE = __LINE__ + 7 };
enum { ALLOWS_FIRST = 1, READS_FIRST = 2, WRITES_FIRST = 4, NEVER_AWAITS = 8 };

COOP_KERNEL(step, two_blocks, (int *, to), (const volatile int *, from), (int, manner))
{
    coop_index i = coop_thread_grid_id(self);
    if (manner & ALLOWS_FIRST) coop_allow_next(self);
    int value = manner & READS_FIRST ? from[i] : 0;
    if (manner & WRITES_FIRST) ((volatile int *)to)[i] = 0;
    if (!(manner & NEVER_AWAITS)) coop_await_previous(self);
    to[i] = manner & NEVER_AWAITS ? 0 : value + from[i];
    coop_allow_next(self);
}

/* One thread of each block awaits for the others. */
COOP_KERNEL(delegate, two_blocks, (int *, values), (bool, syncs))
{
    if (coop_thread_id(self) == 0) coop_await_previous(self);
    if (syncs) coop_sync(coop_this_block(self));
    values[coop_thread_grid_id(self)] = 1;
}

COOP_KERNEL(count, two_blocks, (int *, total))
{
    coop_atomic_add(total, 1);
    coop_await_previous(self);
}

static coop_stream stream, other;
static int *a, *b, *c, *d;

#define PLAIN ((coop_config){.stream = stream})
#define EARLY ((coop_config){.stream = stream, .early = true})

/* Leaves a kernel running that reads a and writes b. */
static void start_afresh(void)
{
    int **all[] = {&a, &b, &c, &d};
    for (int i = 0; i < COUNT_OF(all); i++) *all[i] = TEST_DEVICE(int, COUNT);
    CHECK_CLEAN(coop_launch(step, PLAIN, b, a, 0));
}

static void test_the_previous_kernel(void)
{
    start_afresh();
    CHECK_FAULT(coop_launch(step, EARLY, c, b, READS_FIRST), "[data-race] this read of byte");
    CHECK(strstr(reported.text, "coop_await_previous"));
    CHECK_NAMES(READ_LINE);
    CHECK_NAMES(WRITE_LINE);
    start_afresh();
    CHECK_FAULT(coop_launch(step, EARLY, a, c, WRITES_FIRST), "races with the read");
    start_afresh();
    CHECK_FAULT(coop_launch(step, EARLY, b, b, READS_FIRST), "[data-race]"); /* a later write does not hide it */
    start_afresh();
    CHECK_FAULT(coop_launch(step, EARLY, c, d, NEVER_AWAITS), "[no-await]");

    start_afresh();
    CHECK_CLEAN(coop_launch(step, EARLY, c, b, 0));
    start_afresh();
    CHECK_CLEAN(coop_launch(step, EARLY, c, a, READS_FIRST | WRITES_FIRST));
    start_afresh();
    CHECK_CLEAN(coop_launch(step, PLAIN, c, b, READS_FIRST));
    CHECK_CLEAN(coop_launch(count, EARLY, d));
    CHECK_CLEAN(coop_launch(count, EARLY, d));

    start_afresh();
    CHECK_CLEAN(coop_launch(delegate, EARLY, b, true));
    CHECK_FAULT(coop_launch(delegate, EARLY, b, false), "[data-race]");

    start_afresh();
    CHECK_CLEAN(coop_device_inclusive_scan(c, b, COUNT, COOP_I32, COOP_SUM, stream));
    CHECK_FAULT(coop_launch(step, EARLY, d, c, READS_FIRST), "a whole-array call");
}

/* The third kernel reads too soon what the first wrote, if the second lets it start before awaiting. */
static void test_earlier_kernels(void)
{
    start_afresh();
    CHECK_CLEAN(coop_launch(step, EARLY, c, a, ALLOWS_FIRST));
    CHECK_FAULT(coop_launch(step, EARLY, d, b, READS_FIRST), "[data-race]");
    start_afresh();
    CHECK_CLEAN(coop_launch(step, EARLY, c, b, ALLOWS_FIRST));
    CHECK_FAULT(coop_launch(step, EARLY, d, b, READS_FIRST), "[data-race]");
    start_afresh();
    CHECK_CLEAN(coop_launch(step, EARLY, c, a, 0));
    CHECK_CLEAN(coop_launch(step, EARLY, d, b, READS_FIRST));
    start_afresh();
    CHECK_CLEAN(coop_launch(step, PLAIN, c, a, ALLOWS_FIRST));
    CHECK_CLEAN(coop_launch(step, EARLY, d, b, READS_FIRST));
}

static void test_what_comes_between(void)
{
    start_afresh();
    CHECK_CLEAN(coop_stream_synchronize(stream));
    CHECK_CLEAN(coop_launch(step, EARLY, c, b, READS_FIRST));
    start_afresh();
    CHECK_CLEAN(coop_memset_async(d, 0, 4, stream));
    CHECK_CLEAN(coop_launch(step, EARLY, c, b, READS_FIRST));
    start_afresh();
    CHECK_CLEAN(coop_launch(count, (coop_config){.stream = stream ? NULL : other}, d));
    CHECK_CLEAN(coop_launch(step, EARLY, c, b, READS_FIRST));
}

static void test_graphs(void)
{
    coop_graph graph = NULL;
    start_afresh();
    REQUIRE_OK(coop_graph_begin(other));
    CHECK_CLEAN(coop_launch(step, ((coop_config){.stream = other, .early = true}), c, b, READS_FIRST));
    CHECK_CLEAN(coop_launch(step, ((coop_config){.stream = other, .early = true}), d, c, READS_FIRST));
    REQUIRE_OK(coop_graph_end(other, &graph));
    CHECK_FAULT(coop_graph_launch(graph, stream), "device allocation");
    CHECK(strstr(reported.text, "argument 2") && count_text(reported.text, "[data-race]") == 1);
    CHECK_OK(coop_graph_destroy(graph));
}

int main(void)
{
    REQUIRE_OK(coop_stream_create(&other));
    for (int round = 0; round < 2; round++) {
        test_context(stream ? "a created stream" : "the default stream");
        test_the_previous_kernel();
        test_earlier_kernels();
        test_what_comes_between();
        test_graphs();
        REQUIRE_OK(coop_stream_create(&stream));
    }
    return test_end();
}
