/* Deals a row's columns to threads. That fixes the order of additions, so it never looks at the other rows. */
#include "plan.h"

enum {
    SHORT_VECTORS = 32, /* the most in a short row of floats, and of halves: layer_norm */
    SHORT_HALF_VECTORS = 8,
    /* A longer row goes to a cluster, so that a multiprocessor has several blocks at different steps: softmax. */
    LONE_BLOCK_THREADS = 512,
    FEW_ROWS_EACH = 2,            /* for a multiprocessor */
    RESERVED_SHARED_BYTES = 8192, /* for the reductions */
    MOST_BLOCKS = 1 << 30,        /* in one launch */
};

coop_status coop__check_rows_call(const coop__rows_call *call)
{
    coop_index span = 0;
    coop_status status = coop__check_row_type(call->name, call->type);
    if (!status) status = coop__check_rows(call->name, call->rows, call->cols, call->stride, &span);
    if (status) return status;

    size_t size = size_of(call->type);
    const coop__array arrays[] = {
        {"output", call->output, call->output == call->input ? span : call->rows * call->cols, size},
        {"input", call->input, span, size},
        {"weights", call->weights, call->weights && span ? call->cols : 0, size},
        {"biases", call->biases, call->biases && span ? call->cols : 0, size},
    };
    status = coop__check_apart_or_same(call->name, arrays[0], arrays[1]);
    if (!status) status = coop__check_apart(call->name, arrays[0], arrays[2]);
    if (!status) status = coop__check_apart(call->name, arrays[0], arrays[3]);
    return status ? status : coop__check_places(call->name, call->stream, arrays, sizeof arrays / sizeof *arrays);
}

static coop_index whole_warps_for(coop_index threads) { return pieces(threads, COOP_WARP_SIZE) * COOP_WARP_SIZE; }

/* Gives each row a run of at least so many lanes. */
static coop_index share_block(coop__rows_job *job, coop_config *config, coop_index lanes)
{
    job->shares_block = true;
    for (job->lane_bits = 0; 1 << job->lane_bits < lanes;) job->lane_bits++;
    config->block[0] = SHARED_BLOCK_THREADS;
    return 1 << job->lane_bits;
}

static row_kind plan_short(coop__rows_job *job, coop_config *config)
{
    share_block(job, config, job->vectors);
    job->pieces = 1;
    return SHORT;
}

/* Two lanes fill a 32-byte sector, and each element of the tail needs a thread. */
static row_kind plan_narrow(coop__rows_job *job, coop_config *config)
{
    coop_index threads = pieces(job->vectors, NARROW_PIECES);
    if (threads <= COOP_WARP_SIZE)
        threads = share_block(job, config, at_least(at_least(threads, 2), job->tail));
    else
        threads = config->block[0] = whole_warps_for(threads);
    job->pieces = (int)pieces(job->vectors, threads);
    return NARROW;
}

/* Of the larger clusters, the one with which a multiprocessor has the fewest idle threads: odd_widths. */
static coop_index cluster_for(coop_index needed, coop_index most, coop__room room)
{
    coop_index best = room.cluster_blocks, most_busy = 0;
    for (coop_index blocks = room.cluster_blocks; 2 * blocks > room.cluster_blocks && needed <= blocks * most;
         blocks--) {
        coop_index each = pieces(needed, blocks), busy = WIDE_THREADS / whole_warps_for(each) * each;
        if (busy > most_busy) best = blocks, most_busy = busy;
    }
    return best;
}

/* A block must have room to stage its part of a row, whether or not this one needs that. */
static row_kind plan_wide(coop__rows_job *job, coop_config *config, coop__room room)
{
    coop_index staged_warps = (room.shared_bytes - RESERVED_SHARED_BYTES) / STAGE_BYTES(COOP_WARP_SIZE, WIDE_PIECES);
    coop_index most = at_most(staged_warps * COOP_WARP_SIZE, WIDE_THREADS), needed = pieces(job->vectors, WIDE_PIECES);
    coop_index blocks = config->cluster[0] =
        needed > at_most(most, LONE_BLOCK_THREADS) ? cluster_for(needed, most, room) : 1;
    bool fits = needed <= blocks * most;
    job->pieces = fits ? WIDE_PIECES : LONG_PIECES;
    config->block[0] = fits ? whole_warps_for(pieces(needed, blocks)) : WIDE_THREADS;
    job->rounds = (int)pieces(job->vectors, blocks * config->block[0] * job->pieces);
    return fits ? WIDE : LONG;
}

coop_status coop__run_rows(const coop__rows_call *call, const coop__rows_kernels *kernels, coop__rows_job job)
{
    if (!call->rows || !call->cols) return COOP_OK;
    coop_index size = (coop_index)size_of(call->type), per_vector = VECTOR_BYTES / size;
    job.vectors = call->cols / per_vector;
    job.tail = (int)(call->cols % per_vector);
    job.input_stride = (call->rows > 1 ? call->stride : 0) * size;
    job.output_stride = call->output == call->input || call->rows == 1 ? job.input_stride : call->cols * size;
    uintptr_t starts = (uintptr_t)call->input | (uintptr_t)call->output;
    job.is_skewed = (starts | (uintptr_t)(job.input_stride | job.output_stride)) % VECTOR_BYTES != 0;
    job.lane_bits = 5;

    coop_config config = {.cluster = {1}, .stream = call->stream};
    coop__room room;
    coop_status status = coop__find_room(&room, kernels->of[WIDE][0]);
    if (status) return status;
    bool is_short = !job.tail && job.vectors <= (is_half(call->type) ? SHORT_HALF_VECTORS : SHORT_VECTORS);
    row_kind kind = is_short                                        ? plan_short(&job, &config)
                    : job.vectors <= NARROW_PIECES * NARROW_THREADS ? plan_narrow(&job, &config)
                                                                    : plan_wide(&job, &config, room);
    bool is_few = kind == NARROW && call->rows <= FEW_ROWS_EACH * room.multiprocessors;
    const coop_kernel *kernel = (is_few ? kernels->few : kernels->of[kind])[facts_of(call->type).storage];
    coop_index runs = config.block[0] >> job.lane_bits;
    if (job.is_skewed && kind != SHORT)
        config.shared_bytes = (size_t)(runs * STAGE_BYTES(1 << job.lane_bits, job.pieces));

    coop_index batch = MOST_BLOCKS / config.cluster[0];
    for (coop_index first = 0; first < call->rows && !status; first += batch) {
        job.rows = at_most(call->rows - first, batch);
        job.input = (const char *)call->input + first * job.input_stride;
        job.output = (char *)call->output + first * job.output_stride;
        config.grid[0] = job.shares_block ? pieces(job.rows, kind == SHORT ? runs * SHORT_ROWS : runs)
                                          : job.rows * config.cluster[0];
        status = coop__queue(kernel, config, &job);
    }
    return status;
}
