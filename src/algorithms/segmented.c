#include "folds.h"

coop_status coop__reduce_segments(coop_index most_blocks, void *results, const void *input, coop_index count,
                                  const void *offsets, coop_type offset_type, coop_index segments, coop_type type,
                                  coop_op op, coop_stream stream)
{
    static const coop_kernel *const kernels[] = {FOR_FOLDS(LIST_KERNEL, segmented)};
    if (!segments) return COOP_OK;
    coop_index steps = count + segments, tile = elements_in(SEGMENTED_TILE_BYTES, type);
    coop__job job = coop__fold_job(results, input, count, type, op);
    job.segmented.offsets = offsets;
    job.segmented.segments = segments;
    job.segmented.wide_offsets = is_wide(offset_type);

    /* Only the kernel sees the offsets, so the launch must do whether or not the segments are even. */
    coop_index mean = count / segments;
    if (segments <= MOST_EVEN_SEGMENTS && mean >= SHORTEST_EVEN_SEGMENT && mean <= LONGEST_EVEN_SEGMENT) {
        job.segmented.even_length = 2 * (int)mean;
        most_blocks = at_most(most_blocks, EVEN_BLOCKS);
    }
    /* A share is a vector short of whole tiles, since its first tile may start before it. */
    job.segmented.share = pieces(steps, most_blocks * tile) * tile - elements_in(VECTOR_BYTES, type);
    job.segmented.shares = (unsigned)pieces(steps, job.segmented.share);
    coop_config config = {.grid = {job.segmented.shares}, .stream = stream};

    if (job.segmented.even_length) config.grid[0] = at_least(config.grid[0], at_most(segments, EVEN_BLOCKS));
    const coop_kernel *for_halves =
        op == COOP_SUM ? KERNEL(segmented_halves, sum_f32) : KERNEL(segmented_halves, least_u32);
    return coop__run_with_board(is_half(type) ? for_halves : kernels[coop__fold_instance(type, op)], config, job);
}

coop_status coop_device_segmented_reduce(void *results, const void *input, coop_index count, const void *offsets,
                                         coop_type offset_type, coop_index segments, coop_type type, coop_op op,
                                         coop_stream stream)
{
    coop__array written = {"results", results, segments, size_of(type)}, read = {"input", input, count, size_of(type)};
    coop_status status = coop__check_fold(__func__, type, op);
    if (!status) status = coop__check_offset_type(__func__, offset_type);
    if (!status) status = coop__check_apart(__func__, written, read);
    if (status) return status;

    coop__array bounds = {"offsets", offsets, segments ? segments + 1 : 0, size_of(offset_type)};
    status = coop__check_apart(__func__, written, bounds);
    if (!status) status = coop__check_places(__func__, stream, (coop__array[]){written, read, bounds}, 3);
    if (status) return status;
    return coop__reduce_segments(SEGMENTED_BLOCKS, results, input, count, offsets, offset_type, segments, type, op,
                                 stream);
}
