/* The whole-array sorts. See sorts.h. */
#include "sort_case.h"

typedef COOP_SHAPE(block(SORT_CHECK_THREADS), grid(COOP_DYNAMIC)) flat;

COOP_KERNEL(draw_keys, flat, (sort_case, c))
{
    COOP_FOR_AS (int, i, coop_this_grid(self), c.count) sort_draw(&c, i);
}
COOP_KERNEL(check_keys, flat, (sort_case, c))
{
    sort_check(&c, (int)coop_thread_grid_id(self), (int)coop_threads_in_grid(self));
}

#if COOP_HOST
#include "sorts.h"

static coop_config config(void) { return (coop_config){.grid = {bench_is_smoke() ? 1 : SORT_CHECK_BLOCKS}}; }
static void draw(void *context) { bench_must(coop_launch(draw_keys, config(), *(sort_case *)context)); }
static void check(void *context) { bench_must(coop_launch(check_keys, config(), *(sort_case *)context)); }

static void sort(void *context)
{
    const sort_case *c = context;
    coop_type type = c->kind == KEYS_U64 ? COOP_U64 : c->kind == KEYS_F32 ? COOP_F32 : COOP_U32;
    if (c->offsets) {
        bench_must(coop_device_segmented_sort(c->output, c->input, c->count, c->offsets, COOP_I32, c->segments, type,
                                              COOP_ASCENDING, bench_stream()));
    } else if (c->kind == PAIRS_U32) {
        bench_must(coop_device_sort_pairs(c->output, c->values_out, c->input, c->values, c->count, type, 4,
                                          COOP_ASCENDING, bench_stream()));
    } else {
        bench_must(coop_device_sort(c->output, c->input, c->count, type, COOP_ASCENDING, bench_stream()));
    }
}

BENCH(run)
{
    const sorts_side side = {"coop", draw, check, sort};
    sorts_time_whole(&side);
    sorts_time_segmented(&side);
}
#endif
