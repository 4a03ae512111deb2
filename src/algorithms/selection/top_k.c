/*
 * Top-k in levels. Each level cuts the rows into slices and keeps the k best of each, so that the next has a small part
 * of the keys. A sort puts the last level's in order, unless that level has done so.
 */
#include "../sort/plan.h"
#include "key_rows.h"

#include <coop/detail/runtime.h>

enum {
    TOP_TILE = TOP_THREADS * SEARCH_ITEMS,
    FEW_TILE = COOP_WARP_SIZE * FEW_ITEMS,
    LONGEST_SLICE = 1 << 24,
    SLICES_EACH = 32,    /* a multiprocessor is kept busy by this many warps */
    MOST_ROWS = 1 << 30, /* in one launch */
};

typedef struct {
    void *keys;
    coop_index *indices;
} pairs;

typedef struct {
    coop__key_rows input;
    coop_type type;
    coop_index k, multiprocessors;
    pairs top;
    coop_stream stream;
} top_call;

typedef struct {
    coop_index slice, slices, k; /* a slice gives k keys */
    coop_index cols;             /* of the results */
    bool is_last, orders;        /* its results need no sort */
} level;

static level level_for(const top_call *call, coop_index cols)
{
    coop_index k = call->k;
    /* A longer slice leaves fewer keys, but there must be enough slices for the device. */
    coop_index filling = call->input.rows * cols / (2 * call->multiprocessors);
    level l = {.slice = pieces(at_least(4 * k, at_most(at_most(32 * k, filling), LONGEST_SLICE)), TOP_TILE) * TOP_TILE,
               .k = k};
    if (k <= FEW_KEYS) {
        coop_index even = pieces(call->input.rows * cols, SLICES_EACH * call->multiprocessors);
        l.slice = at_most(pieces(at_least(even, 128 * k), FEW_TILE) * FEW_TILE, LONGEST_SLICE);
    } else if (k > TOP_TILE && (cols < 64 * k || l.slice > LONGEST_SLICE)) {
        /* So few blocks would take longer than the sort, which gets all the keys. */
        return (level){TOP_TILE, pieces(cols, TOP_TILE), TOP_TILE, cols, true, false};
    }
    l.slices = pieces(cols, l.slice);
    l.cols = (l.slices - 1) * k + at_most(k, cols - (l.slices - 1) * l.slice);
    l.is_last = l.slices == 1;
    l.orders = l.is_last && (k <= FEW_KEYS || (k <= ORDERED_KEYS && k < cols && cols <= TOP_TILE));
    return l;
}

static coop_status run_level(const top_call *call, level l, coop__key_rows input, const coop_index *indices, pairs to)
{
    static const coop_kernel *const few[] = {FOR_WIDTHS(LIST_KERNEL, top_few)};
    static const coop_kernel *const many[] = {FOR_WIDTHS(LIST_KERNEL, top_many)};
    coop__top_job job = {input, indices, to.keys, to.indices, l.cols, l.slices, (int)l.slice, (int)l.k, l.orders};
    coop_config config = {.grid = {input.rows * l.slices}, .stream = call->stream};
    if (call->k <= FEW_KEYS)
        config.grid[0] = pieces(config.grid[0], FEW_THREADS / COOP_WARP_SIZE);
    else
        config.block[0] =
            searchers_for(at_least(at_most(input.cols, l.slice), l.orders ? l.k * SEARCH_ITEMS : 0), TOP_THREADS);
    return coop__queue((call->k <= FEW_KEYS ? few : many)[is_wide(call->type)], config, &job);
}

/* The sort of the last level's results. Where those are more than k, their first k are then copied. */
static coop__sort_call last_sort(const top_call *call, pairs last, coop_index cols)
{
    return (coop__sort_call){.output = last.keys,
                             .values_out = last.indices,
                             .input = last.keys,
                             .values = last.indices,
                             .count = call->input.rows * cols,
                             .segments = call->input.rows,
                             .type = call->type,
                             .value_bytes = sizeof(coop_index),
                             .direction = COOP_DESCENDING,
                             .stream = call->stream};
}

static coop_status run(const void *context, coop__layout *scratch, bool queues)
{
    const top_call *call = context;
    coop__key_rows keys = call->input;
    pairs from = {0};
    coop_status status = COOP_OK;
    level l = {0};
    while (!l.is_last && !status) {
        l = level_for(call, keys.cols);
        pairs to = call->top;
        if (!l.is_last || l.cols != call->k) {
            to.keys = lay_out(scratch, keys.rows * l.cols, size_of(call->type));
            to.indices = lay_out(scratch, keys.rows * l.cols, sizeof(coop_index));
        }
        if (queues) status = run_level(call, l, keys, from.indices, to);
        keys = key_rows_of(to.keys, keys.rows, l.cols, l.cols, call->type);
        from = to;
    }
    if (status || l.orders) return status;

    coop__sort_call sort = last_sort(call, from, keys.cols);
    status = coop__sort_in(&sort, scratch, queues);
    if (status || !queues || keys.cols == call->k) return status;
    keys.cols = call->k;
    level copy = {TOP_TILE, pieces(call->k, TOP_TILE), TOP_TILE, call->k, true, false};
    return run_level(call, copy, keys, from.indices, call->top);
}

static coop_status check(const char *name, const top_call *call, coop_index span)
{
    if (call->k < 0 || call->k > call->input.cols)
        return coop__fail(COOP_INVALID, "%s: k is %lld, but must be from 0 to cols, %lld", name, call->k,
                          call->input.cols);
    const coop__array arrays[] = {
        {"top keys", call->top.keys, call->input.rows * call->k, size_of(call->type)},
        {"top indices", call->top.indices, call->input.rows * call->k, sizeof(coop_index)},
        {"input", call->input.start, span, size_of(call->type)},
    };
    coop_status status = coop__check_apart(name, arrays[0], arrays[2]);
    if (!status) status = coop__check_apart(name, arrays[1], arrays[2]);
    if (!status) status = coop__check_apart(name, arrays[0], arrays[1]);
    return status ? status : coop__check_places(name, call->stream, arrays, sizeof arrays / sizeof *arrays);
}

coop_status coop_device_top_k(void *top_keys, coop_index *top_indices, const void *input, coop_index rows,
                              coop_index cols, coop_index stride, coop_index k, coop_type type, coop_stream stream)
{
    coop_index span = 0;
    coop_status status = coop__check_type(__func__, "type", type);
    if (!status) status = coop__check_rows(__func__, rows, cols, stride, &span);
    if (status) return status;

    top_call call = {key_rows_of(input, rows, cols, stride, type), type, k, 0, {top_keys, top_indices}, stream};
    coop__room room = {0};
    status = check(__func__, &call, span);
    if (!status) status = coop__find_room(&room, KERNEL(top_few, bits32));
    call.multiprocessors = room.multiprocessors;

    coop_index size = (coop_index)size_of(type);
    for (coop_index first = 0; !status && k && first < rows; first += MOST_ROWS) {
        call.input.start = (const char *)input + first * stride * size;
        call.input.rows = at_most(rows - first, MOST_ROWS);
        call.top = (pairs){(char *)top_keys + first * k * size, top_indices + first * k};
        status = coop__run_in_scratch(run, &call, stream);
    }
    return status;
}
