/* Top-k and sampling. See selection.h. */
#include <coop/device.h>

#include "selection.h"

static void top_k(void *context)
{
    const selection_case *c = context;
    bench_must(coop_device_top_k(c->top, (coop_index *)c->columns, c->input, c->rows, c->cols, c->cols, c->k, COOP_F32,
                                 bench_stream()));
}

/* The draws without top-k, and then those with it. */
enum { MOST_ROWS = 64 };
static coop_draw *draws;

static void sample(void *context)
{
    const selection_case *c = context;
    bench_must(coop_device_sample((coop_index *)c->columns, c->input, draws + (c->k ? MOST_ROWS : 0), c->rows, c->cols,
                                  c->cols, COOP_F32, bench_stream()));
}

BENCH(run)
{
    selection_time_top_k(&(selection_side){"coop", top_k, sizeof(coop_index), 0, 0});
    if (!bench_wanted("sample")) return;

    coop_draw host[2 * MOST_ROWS];
    for (int i = 0; i < 2 * MOST_ROWS; i++)
        host[i] = (coop_draw){(bench_random_float() + 1) / 2, 1, i / MOST_ROWS * 50, SELECTION_TOP_P, 0};
    draws = bench_device_alloc(sizeof host);
    bench_must(coop_upload(draws, host, sizeof host));
    selection_time_sample(&(selection_side){"coop", sample, sizeof(coop_index), 0, 0});
}
