/* A chain of calls gives the same bits on several streams at once, and at each replay of a graph, on new data too. */
#include "keys.h"

enum { STREAMS = 3, ROWS = 2, K = 40 };

typedef struct {
    array logits, draws, offsets, normal, sorted, positions, top, columns, tokens;
} chain;

static chain new_chain(coop_index cols)
{
    const coop_draw draws[ROWS] = {{0.3F, 1, 20, 0.9F, 0}, {0.8F, 2, 0, 0.5F, 0}};
    const int offsets[] = {0, 20, 100, ROWS * (int)cols};
    coop_index count = ROWS * cols;
    return (chain){new_array(COOP_BF16, count, 0),
                   {.device = test_upload(draws, sizeof draws)},
                   {.device = test_upload(offsets, sizeof offsets)},
                   new_array(COOP_BF16, count, 0),
                   new_array(COOP_BF16, count, 0),
                   new_array(COOP_U32, count, 0),
                   new_array(COOP_BF16, ROWS * K, 0),
                   new_array(COOP_I64, ROWS * K, 0),
                   new_array(COOP_I64, ROWS, 0)};
}

static void fill(chain c, uint64_t seed)
{
    for (coop_index i = 0; i < c.logits.count; i++) set(c.logits, i, real_value(COOP_BF16, test_uniform(&seed)));
    send(c.logits);
}

/* Each call reads what the one before it wrote. */
static void queue(chain c, coop_stream stream)
{
    coop_index count = c.logits.count, cols = count / ROWS;
    char *normal = c.normal.device, *sorted = c.sorted.device;
    CHECK_OK(coop_device_layer_norm(normal, c.logits.device, NULL, NULL, ROWS, cols, cols, 1e-5F, COOP_BF16, stream));
    CHECK_OK(coop_device_sample((coop_index *)c.tokens.device, normal, (const coop_draw *)c.draws.device, ROWS, cols,
                                cols, COOP_BF16, stream));
    CHECK_OK(coop_device_softmax(normal, normal, ROWS, cols, cols, COOP_BF16, stream));
    CHECK_OK(coop_device_segmented_sort_pairs(sorted, c.positions.device, normal, NULL, count, c.offsets.device,
                                              COOP_I32, 3, COOP_BF16, 4, COOP_ASCENDING, stream));
    CHECK_OK(coop_device_top_k(c.top.device, (coop_index *)c.columns.device, sorted, ROWS, cols, cols, K, COOP_BF16,
                               stream));
    if (test_on_gpu()) CHECK_OK(coop_device_sort(sorted, sorted, count, COOP_BF16, COOP_DESCENDING, stream));
}

static void check_same(chain c, chain expected)
{
    const array got[] = {c.normal, c.sorted, c.positions, c.top, c.columns, c.tokens};
    const array want[] = {expected.normal, expected.sorted,  expected.positions,
                          expected.top,    expected.columns, expected.tokens};
    for (int i = 0; i < COUNT_OF(got); i++) {
        array both = fetched(want[i]);
        both.device = got[i].device;
        check_bits(both);
    }
}

int main(void)
{
    coop_index cols = test_on_gpu() ? 1000003 : is_traced() ? 300 : 4200;
    chain alone[STREAMS], together[STREAMS];
    coop_stream streams[STREAMS];
    for (int i = 0; i < STREAMS; i++) {
        fill(alone[i] = new_chain(cols), (uint64_t)i);
        fill(together[i] = new_chain(cols), (uint64_t)i);
        queue(alone[i], NULL);
        REQUIRE_OK(coop_stream_create(&streams[i]));
    }
    REQUIRE_OK(coop_synchronize());
    for (int i = 0; i < STREAMS; i++) queue(together[i], streams[i]);
    REQUIRE_OK(coop_synchronize());
    for (int i = 0; i < STREAMS; i++) check_same(together[i], alone[i]);

    coop_graph graph = NULL;
    REQUIRE_OK(coop_graph_begin(streams[0]));
    queue(together[0], streams[0]);
    REQUIRE_OK(coop_graph_end(streams[0], &graph));
    for (int i = 1; i < STREAMS; i++) {
        fill(together[0], (uint64_t)i);
        REQUIRE_OK(coop_graph_launch(graph, streams[0]));
        REQUIRE_OK(coop_stream_synchronize(streams[0]));
        check_same(together[0], alone[i]);
    }
    CHECK_OK(coop_graph_destroy(graph));
    for (int i = 0; i < STREAMS; i++) CHECK_OK(coop_stream_destroy(streams[i]));
    return test_end();
}
