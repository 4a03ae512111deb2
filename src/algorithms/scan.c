#include "folds.h"

coop_status coop__scan_from(const void *seed, bool exclusive, void *output, const void *input, coop_index count,
                            coop_type type, coop_op op, coop_stream stream)
{
    static const coop_kernel *const kernels[] = {FOR_FOLDS(LIST_KERNEL, scan)};
    if (!count) return COOP_OK;
    coop__job job = coop__fold_job(output, input, count, type, op);
    job.is_tiled = true;
    job.scan.seed = seed;
    job.scan.exclusive = exclusive;
    coop_index rows = pieces(count, elements_in(SCAN_TILE_BYTES / RUN_VECTORS, type));
    job.scan.run_vectors = (int)at_most(pieces(rows, FEW_SCAN_TILES) | 1, RUN_VECTORS);
    coop_config config = {.grid = {pieces(rows, job.scan.run_vectors)}, .stream = stream};
    return coop__run_with_board(kernels[coop__fold_instance(type, op)], config, job);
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
