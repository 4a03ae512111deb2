/*
 * Chooses a sort's kernels. The host never reads the offsets, so with them it launches the kernels for every length
 * that could occur, and each takes the segments that the first has listed for it.
 */
#include "plan.h"
#include "../order.h"
#include "job.h"

enum {
    RESERVED_SHARED_BYTES = 6144, /* for the shifts and the collectives */
    RESIDENT_THREADS = 1024,      /* on a multiprocessor, at 64 registers each */
    LOOKING_WARPS = 64,           /* for each multiprocessor, before a warp takes several segments */
    LEAST_TILE_ITEMS = 4,
};

typedef struct {
    const coop_kernel *clear, *in_warp, *in_block, *count, *pass;
} sort_kernels;

#define SORT_KERNELS(unused, instance)                                                              \
    {KERNEL(sort_clear, instance), KERNEL(sort_in_warp, instance), KERNEL(sort_in_block, instance), \
     KERNEL(sort_count, instance), KERNEL(sort_pass, instance)},

typedef struct {
    const coop__sort_call *call;
    const sort_kernels *kernels;
    coop__room room;
    coop__sort_job job;
} plan;

/* The shared memory that a key takes in a block's own sort, and in a pass. Tags have 2 bytes. */
static coop_index bytes_in_block(const plan *p) { return held_bytes(p->call->type) + (p->job.value_words ? 4 : 0); }
static coop_index bytes_in_pass(const plan *p) { return held_bytes(p->call->type) + 4 * p->job.value_words + 2; }

/* The most keys for each thread that leave room for so many blocks, or failing that for one. */
static int items_that_fit(const plan *p, coop_index threads, coop_index blocks, coop_index bytes_each)
{
    coop_index most = is_wide(p->call->type) ? WIDE_SORT_ITEMS : SORT_ITEMS, items = 0;
    for (; blocks > 0 && items < most / 2; blocks--)
        items = (p->room.shared_bytes / blocks - RESERVED_SHARED_BYTES - COUNTER_BYTES(threads))
                / (SPREAD_SIZE(threads) * bytes_each);
    return (int)at_most(items / ITEM_STEP * ITEM_STEP, most);
}

static coop_index longest_in_block(const plan *p, int size) { return THREADS_OF_SIZE(size) * p->job.block_items; }
static coop_index shortest_in_block(const plan *p, int size)
{
    return (size ? longest_in_block(p, size - 1) : COOP_WARP_SIZE) + 1;
}

/* The length that a segment may have. */
static coop_index longest(const plan *p) { return p->job.offsets ? p->job.count : p->job.length; }
static bool has_long_ones(const plan *p) { return longest(p) > longest_in_block(p, BLOCK_SIZES - 1); }

static void lay_out_tiles(plan *p, coop__layout *scratch)
{
    coop__sort_job *job = &p->job;
    /* A small array has smaller tiles, so that more multiprocessors take part: sort_small. */
    coop_index spread =
        at_least(pieces(job->count, p->room.multiprocessors * PASS_BLOCKS * PASS_THREADS * ITEM_STEP) * ITEM_STEP,
                 LEAST_TILE_ITEMS);
    job->tile_items = (int)at_most(items_that_fit(p, PASS_THREADS, PASS_BLOCKS, bytes_in_pass(p)), spread);
    coop_index tile = (coop_index)PASS_THREADS * job->tile_items, slots = job->segments;
    if (job->offsets) slots = at_most(slots, job->count / shortest_in_block(p, BLOCK_SIZES));
    coop_index tiles = job->offsets ? job->count / tile + slots : slots * pieces(job->length, tile);

    job->slot_room = (unsigned)slots;
    job->tile_room = (unsigned)tiles;
    if (job->offsets) job->tiles = lay_out(scratch, tiles, sizeof *job->tiles);
    job->slots = lay_out(scratch, slots * SLOT_WORDS(held_bytes(p->call->type)), sizeof *job->slots);
    job->statuses = lay_out(scratch, tiles * DIGITS, sizeof *job->statuses);
    job->spare_keys = lay_out(scratch, job->count, size_of(p->call->type));
    job->spare_values = lay_out(scratch, job->count, p->call->value_bytes);
}

static void lay_out_scratch(plan *p, coop__layout *scratch)
{
    coop__sort_job *job = &p->job;
    if (job->offsets || has_long_ones(p)) job->counters = lay_out(scratch, 1, sizeof *job->counters);
    for (int size = 0; job->offsets && size < BLOCK_SIZES; size++) {
        job->list_room[size] = at_most(job->segments, job->count / shortest_in_block(p, size));
        job->lists[size] = lay_out(scratch, job->list_room[size], sizeof **job->lists);
    }
    if (has_long_ones(p)) lay_out_tiles(p, scratch);
}

static coop_status launch(const plan *p, const coop_kernel *kernel, coop_config config)
{
    config.stream = p->call->stream;
    return coop__queue(kernel, config, &p->job);
}

static coop_status sort_in_warps(plan *p)
{
    coop_index each = pieces(p->job.segments, LOOKING_WARPS * p->room.multiprocessors);
    each = at_most(at_least(each, COOP_WARP_SIZE / pieces(p->job.count, p->job.segments)), COOP_WARP_SIZE);
    p->job.segments_each = (int)each;
    coop_index blocks = pieces(p->job.segments, each * (IN_WARP_THREADS / COOP_WARP_SIZE));
    return launch(p, p->kernels->in_warp, (coop_config){.grid = {blocks}});
}

static coop_status sort_in_blocks(plan *p, int size, coop_index segments)
{
    coop_index threads = THREADS_OF_SIZE(size), resident = p->room.multiprocessors * (RESIDENT_THREADS / threads);
    coop_index bytes = COUNTER_BYTES(threads) + longest_in_block(p, size) * bytes_in_block(p);
    p->job.block_size = size;
    return launch(
        p, p->kernels->in_block,
        (coop_config){.grid = {at_most(segments, resident)}, .block = {threads}, .shared_bytes = (size_t)bytes});
}

static coop_status sort_in_passes(plan *p)
{
    coop_config config = {.grid = {at_most(p->job.tile_room, p->room.multiprocessors * PASS_BLOCKS)}};
    coop_status status = launch(p, p->kernels->count, config);
    config.shared_bytes = (size_t)(bytes_in_pass(p) * SPREAD_SIZE(PASS_THREADS) * p->job.tile_items);
    int end = (int)held_bytes(p->call->type);
    for (p->job.pass = end - (int)size_of(p->call->type); !status && p->job.pass < end; p->job.pass++)
        status = launch(p, p->kernels->pass, config);
    return status;
}

/* The smallest block that holds the segment is the most efficient. A larger one is sooner done, while some are idle. */
static int block_size_for(const plan *p)
{
    int size = 0;
    while (longest_in_block(p, size) < p->job.length) size++;
    while (size + 1 < BLOCK_SIZES && p->job.length > 2 * THREADS_OF_SIZE(size)
           && p->job.segments * THREADS_OF_SIZE(size + 1) <= p->room.multiprocessors * IN_BLOCK_THREADS)
        size++;
    return size;
}

static coop_status queue_kernels(plan *p)
{
    const coop__sort_job *job = &p->job;
    if (!job->counters)
        return job->length <= COOP_WARP_SIZE ? sort_in_warps(p) : sort_in_blocks(p, block_size_for(p), job->segments);

    coop_index clearers = job->offsets ? 1 : at_most(job->segments, p->room.multiprocessors);
    coop_status status = launch(p, p->kernels->clear, (coop_config){.grid = {clearers}});
    if (!status && job->offsets) status = sort_in_warps(p);
    for (int size = 0; !status && size < BLOCK_SIZES; size++)
        if (job->list_room[size]) status = sort_in_blocks(p, size, job->list_room[size]);
    return status || !has_long_ones(p) ? status : sort_in_passes(p);
}

coop_status coop__sort_in(const void *context, coop__layout *scratch, bool queues)
{
    const coop__sort_call *call = context;
    static const sort_kernels kernels[] = {FOR_WIDTHS(SORT_KERNELS, ~)};
    plan p = {.call = call, .kernels = &kernels[is_wide(call->type)]};
    p.job = (coop__sort_job){
        .output = call->output,
        .values_out = call->values_out,
        .input = call->input,
        .values = call->values,
        .value_words = (int)(call->value_bytes / 4),
        .is_in_place = call->output == call->input || (call->values && call->values_out == call->values),
        .keys = coop__key_map_of(call->type, call->direction == COOP_DESCENDING),
        .storage = bits_storage(call->type),
        .count = call->count,
        .segments = call->segments,
        .offsets = call->offsets,
        .length = call->count / call->segments,
        .wide_offsets = is_wide(call->offset_type),
    };
    coop_status status = coop__find_room(&p.room, p.kernels->pass);
    if (status) return status;
    p.job.block_items = items_that_fit(&p, IN_BLOCK_THREADS, RESIDENT_THREADS / IN_BLOCK_THREADS, bytes_in_block(&p));
    lay_out_scratch(&p, scratch);
    return queues ? queue_kernels(&p) : COOP_OK;
}
