/* The whole-array calls: each checks its arguments, borrows a board and launches one kernel. */
#include "device.h"
#include "arguments.h"
#include "kernels.h"
#include "order.h"

#include <coop/detail/runtime.h>

#pragma weak coop__checked_array_kernels

const char coop__boards = 0;

static const struct coop__array_kernels *kernels(void)
{
    const struct coop__array_kernels *checked = &coop__checked_array_kernels;
    return checked && coop__program_is_checked() ? checked : &coop__plain_array_kernels;
}

static const coop__fold_kernels *folds(coop_type type, coop_op op)
{
    if (op != COOP_SUM) return &kernels()->least[is_wide(type)];
    return is_float(type) ? &kernels()->float_sum[is_wide(type)] : &kernels()->integer_sum[is_wide(type)];
}

static coop__job fold_job(void *output, const void *input, coop_index count, coop_type type, coop_op op)
{
    return (coop__job){
        .output = output, .input = input, .count = count, .keys = coop__key_map_of(type, op == COOP_MAX)};
}

/* How many pieces of that size hold `count`, and at least one. */
static coop_index pieces(coop_index count, coop_index size) { return count ? (count - 1) / size + 1 : 1; }
static coop_index elements_in(int bytes, coop_type type) { return bytes / (coop_index)size_of(type); }

/* A launch has a notice for each block, and at most one more for each warp's worth of them. */
static coop_status run(coop__job_launcher *launch, coop_config config, coop__job job)
{
    coop_index notices = config.grid[0] + pieces(config.grid[0], COOP_WARP_SIZE);
    size_t bytes = (size_t)(BOARD_HEADER_WORDS + notices * NOTICE_WORDS) * sizeof *job.board;
    coop__loan *board = NULL;
    coop_status status = coop__scratch_borrow(&board, &coop__boards, bytes, config.stream);
    if (status) return status;

    job.board = coop__scratch_memory(board);
    if (!job.input) job.input = job.board; /* even adding 0 to null is undefined */
    if (!job.output) job.output = job.board;
    status = launch(config, job);
    coop__scratch_return(board, status);
    return status;
}

coop_status coop_device_reduce(void *result, const void *input, coop_index count, coop_type type, coop_op op,
                               coop_stream stream)
{
    coop_status status = coop__check_reduce(__func__, result, input, count, type, op, stream);
    if (status) return status;

    coop_index steps = pieces(count, elements_in(REDUCE_STEP_BYTES, type));
    coop_config config = {.grid = {steps < REDUCE_THREADS ? steps : REDUCE_THREADS}, .stream = stream};
    return run(folds(type, op)->reduce, config, fold_job(result, input, count, type, op));
}

coop_status coop__scan_from(const void *seed, bool exclusive, void *output, const void *input, coop_index count,
                            coop_type type, coop_op op, coop_stream stream)
{
    if (!count) return COOP_OK;
    coop__job job = fold_job(output, input, count, type, op);
    job.scan.seed = seed;
    job.scan.exclusive = exclusive;
    coop_config config = {.grid = {pieces(count, elements_in(SCAN_TILE_BYTES, type))}, .stream = stream};
    return run(folds(type, op)->scan, config, job);
}

coop_status coop_device_inclusive_scan(void *output, const void *input, coop_index count, coop_type type, coop_op op,
                                       coop_stream stream)
{
    coop_status status = coop__check_scan(__func__, output, input, count, type, op, stream);
    return status ? status : coop__scan_from(NULL, false, output, input, count, type, op, stream);
}

coop_status coop_device_exclusive_scan(void *output, const void *input, coop_index count, coop_type type, coop_op op,
                                       coop_stream stream)
{
    coop_status status = coop__check_scan(__func__, output, input, count, type, op, stream);
    return status ? status : coop__scan_from(NULL, true, output, input, count, type, op, stream);
}

/*
 * Only the kernel learns how long the output is, so only its first element is known not to overlap. If nothing is kept
 * it has none, and may lie just past an allocation.
 */
static coop_status check_select(const char *call, const coop__job *job, coop_type type, coop__array read,
                                coop_stream stream)
{
    coop__array output = {"output", job->output, job->count > 0, size_of(type)};
    coop__array kept = {"kept count", job->select.kept, 1, sizeof(coop_index)};
    coop_status status = coop__check_type(call, "type", type);
    if (!status) status = coop__check_apart(call, output, read);
    if (!status) status = coop__check_apart(call, kept, read);
    if (!status) status = coop__check_places(call, stream, (coop__array[]){kept, read}, 2);
    if (status || !output.count) return status;
    status = coop__check_on_device(call, "output", output.start, stream);
    if (!status || !coop__check_on_device(call, "output", (const char *)output.start - 1, stream)) return COOP_OK;
    return coop__check_on_device(call, "output", output.start, stream); /* for its message */
}

static coop_status run_select(coop__job job, coop_type type, coop_stream stream)
{
    coop_config config = {.grid = {pieces(job.count, elements_in(SCAN_TILE_BYTES, type))}, .stream = stream};
    if (job.select.flags) config.shared_bytes = (size_t)elements_in(SCAN_TILE_BYTES, type);
    return run(kernels()->select[is_wide(type)], config, job);
}

coop_status coop_device_select(void *output, coop_index *kept, const void *input, const unsigned char *flags,
                               coop_index count, coop_type type, coop_stream stream)
{
    coop__job job = {.output = output, .input = input, .count = count, .select = {.kept = kept, .flags = flags}};
    coop_status status =
        check_select(__func__, &job, type, (coop__array){"input", input, count, size_of(type)}, stream);
    if (!status) status = check_select(__func__, &job, type, (coop__array){"flags", flags, count, 1}, stream);
    return status ? status : run_select(job, type, stream);
}

coop_status coop_device_select_if(void *output, coop_index *kept, const void *input, coop_index count, coop_type type,
                                  coop_comparison comparison, const void *value, coop_stream stream)
{
    coop__job job = {.output = output, .input = input, .count = count, .select = {.kept = kept}};
    coop_status status =
        check_select(__func__, &job, type, (coop__array){"input", input, count, size_of(type)}, stream);
    if (status) return status;
    if ((unsigned)comparison > COOP_GREATER)
        return coop__fail(COOP_INVALID, "%s: the comparison is %d, which is no coop_comparison", __func__,
                          (int)comparison);
    if (!value) return coop__fail(COOP_INVALID, "%s: the value pointer is null", __func__);
    status = coop__check_on_host(__func__, "value", value);
    if (status) return status;

    coop__keep_where(&job, type, comparison, value);
    return run_select(job, type, stream);
}

static coop_status check_offset_type(const char *call, coop_type type)
{
    if (!is_float(type)) return coop__check_type(call, "offset type", type);
    return coop__fail(COOP_INVALID, "%s: the offset type is a float, %s, but must be an integer", call,
                      facts_of(type).name);
}

coop_status coop__reduce_segments(coop_index most_blocks, void *results, const void *input, coop_index count,
                                  const void *offsets, coop_type offset_type, coop_index segments, coop_type type,
                                  coop_op op, coop_stream stream)
{
    if (!segments) return COOP_OK;
    coop_index steps = count + segments, tile = elements_in(SEGMENTED_TILE_BYTES, type);
    coop__job job = fold_job(results, input, count, type, op);
    job.segmented.offsets = offsets;
    job.segmented.segments = segments;
    job.segmented.wide_offsets = is_wide(offset_type);
    /* A share is a vector short of whole tiles, since its first tile may start before it. */
    job.segmented.share = pieces(steps, most_blocks * tile) * tile - elements_in(VECTOR_BYTES, type);
    coop_config config = {.grid = {pieces(steps, job.segmented.share)}, .stream = stream};
    return run(folds(type, op)->segmented, config, job);
}

coop_status coop_device_segmented_reduce(void *results, const void *input, coop_index count, const void *offsets,
                                         coop_type offset_type, coop_index segments, coop_type type, coop_op op,
                                         coop_stream stream)
{
    coop__array written = {"results", results, segments, size_of(type)}, read = {"input", input, count, size_of(type)};
    coop_status status = coop__check_fold(__func__, type, op);
    if (!status) status = check_offset_type(__func__, offset_type);
    if (!status) status = coop__check_apart(__func__, written, read);
    if (status) return status;

    coop__array bounds = {"offsets", offsets, segments ? segments + 1 : 0, size_of(offset_type)};
    status = coop__check_apart(__func__, written, bounds);
    if (!status) status = coop__check_places(__func__, stream, (coop__array[]){written, read, bounds}, 3);
    if (status) return status;
    return coop__reduce_segments(SEGMENTED_BLOCKS, results, input, count, offsets, offset_type, segments, type, op,
                                 stream);
}
