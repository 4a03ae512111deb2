#include "key_rows.h"

#include <coop/detail/runtime.h>

enum { MOST_COLS = 1 << 30, MOST_ROWS = 1 << 27 /* in one launch */ };

static coop_status check(const char *call, const coop_index *tokens, coop__array logits, const coop_draw *draws,
                         coop_index rows, coop_stream stream)
{
    const coop__array arrays[] = {
        {"tokens", tokens, rows, sizeof *tokens},
        logits,
        {"draws", draws, rows * (coop_index)(sizeof *draws / sizeof(float)), sizeof(float)},
    };
    coop_status status = coop__check_apart(call, arrays[0], arrays[1]);
    if (!status) status = coop__check_apart(call, arrays[0], arrays[2]);
    return status ? status : coop__check_places(call, stream, arrays, sizeof arrays / sizeof *arrays);
}

/* Weights have 40 bits after the point, or fewer where their sum would overflow. */
static float unit_for(coop_index cols)
{
    coop_index finest = 1LL << 40, room = (1LL << 62) / power_of_two_for(cols);
    return (float)at_most(finest, room);
}

static int list_room_for(coop_index cols, coop__room room)
{
    enum { STATIC_SHARED_BYTES = 38 << 10 };
    bool fits = room.shared_bytes >= STATIC_SHARED_BYTES + 8 * LISTED_KEYS;
    return (int)at_most(power_of_two_for(cols), fits ? LISTED_KEYS : LISTED_KEYS / 2);
}

/* The NaNs follow -infinity, and that follows this. */
static unsigned last_finite_of(coop_type type)
{
    return (unsigned)coop__key_map_of(type, true).first_nan - (is_half(type) ? 2U << 16 : 2);
}

coop_status coop_device_sample(coop_index *tokens, const void *logits, const coop_draw *draws, coop_index rows,
                               coop_index cols, coop_index stride, coop_type type, coop_stream stream)
{
    coop_index span = 0;
    coop__room room = {0};
    coop_status status = coop__check_row_type(__func__, type);
    if (!status) status = coop__check_rows(__func__, rows, cols, stride, &span);
    if (!status && cols > MOST_COLS)
        status = coop__fail(COOP_INVALID, "%s: cols is %lld, but must be at most %d", __func__, cols, MOST_COLS);
    if (!status)
        status = check(__func__, tokens, (coop__array){"logits", logits, span, size_of(type)}, draws, rows, stream);
    if (!status) status = coop__find_room(&room, KERNEL(sample, bits32));
    if (status) return status;
    if (!cols) return coop_memset_async(tokens, 0xff, (size_t)rows * sizeof *tokens, stream);

    /* A row is spread over more blocks while each still has work, and multiprocessors are idle: sample. */
    coop_index blocks = 1;
    while (blocks < room.cluster_blocks && cols / blocks > SAMPLE_THREADS * SEARCH_ITEMS
           && 2 * blocks * rows <= room.multiprocessors)
        blocks *= 2;
    coop_index slice = pieces(cols, blocks * SEARCH_ITEMS) * SEARCH_ITEMS,
               threads = searchers_for(slice, SAMPLE_THREADS);
    coop_index full_warps = (cols - (blocks - 1) * slice) / (COOP_WARP_SIZE * SEARCH_ITEMS); /* in the last slice */
    coop__sample_job job = {.slice = slice,
                            .stretch = (unsigned)(pieces(slice, threads * SEARCH_ITEMS) * SEARCH_ITEMS),
                            .full_threads = (int)at_most(full_warps * COOP_WARP_SIZE, threads),
                            .list_room = list_room_for(cols, room),
                            .last_finite = last_finite_of(type),
                            .unit = unit_for(cols),
                            .is_f16 = type == COOP_F16};

    for (coop_index first = 0; first < rows && !status; first += MOST_ROWS) {
        const char *start = (const char *)logits + first * stride * (coop_index)size_of(type);
        job.logits = key_rows_of(start, at_most(rows - first, MOST_ROWS), cols, stride, type);
        job.tokens = tokens + first;
        job.draws = draws + first;
        coop_config config = {.grid = {job.logits.rows * blocks},
                              .block = {threads},
                              .cluster = {blocks},
                              .shared_bytes = 8 * (size_t)job.list_room,
                              .stream = stream};
        status = coop__queue(KERNEL(sample, bits32), config, &job);
    }
    return status;
}
