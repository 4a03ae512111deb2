#include "folds.h"

coop_status coop_device_reduce(void *result, const void *input, coop_index count, coop_type type, coop_op op,
                               coop_stream stream)
{
    static const coop_kernel *const kernels[] = {FOR_FOLDS(LIST_KERNEL, reduce)};
    coop_status status = coop__check_reduce(__func__, result, input, count, type, op, stream);
    if (status) return status;

    coop_index steps = pieces(count, REDUCE_STEP_BYTES / (coop_index)size_of(type));
    coop_config config = {.grid = {at_most(steps, REDUCE_THREADS)}, .stream = stream};
    return coop__run_with_board(kernels[coop__fold_instance(type, op)], config,
                                coop__fold_job(result, input, count, type, op));
}
