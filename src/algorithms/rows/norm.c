#include "plan.h"

#include <coop/detail/runtime.h>

static const coop__rows_kernels kernels = ROWS_KERNELS(norm, norm_few);

typedef struct {
    const coop__rows_call *call;
    coop__rows_job job;
} norm_call;

/* The kernels read weights and biases in vectors, so those that are not aligned are copied first. */
static coop_status run(const void *context, coop__layout *scratch, bool queues)
{
    const coop__rows_call *call = ((const norm_call *)context)->call;
    coop__rows_job job = ((const norm_call *)context)->job;
    const char **arrays[] = {&job.weights, &job.biases};
    coop_status status = COOP_OK;
    for (int i = 0; i < 2 && !status; i++) {
        if ((uintptr_t)*arrays[i] % VECTOR_BYTES == 0) continue;
        char *copy = lay_out(scratch, call->cols, size_of(call->type));
        if (queues) status = coop_copy(copy, *arrays[i], (size_t)call->cols * size_of(call->type), call->stream);
        *arrays[i] = copy;
    }
    return status || !queues ? status : coop__run_rows(call, &kernels, job);
}

static coop_status normalize(coop__rows_call call, coop__rows_job job)
{
    coop_status status = coop__check_rows_call(&call);
    if (!status && !(job.epsilon >= 0))
        status = coop__fail(COOP_INVALID, "%s: epsilon is %g, but must be 0 or more", call.name, (double)job.epsilon);
    if (status || !call.rows || !call.cols) return status;

    job.weights = call.weights;
    job.biases = call.biases;
    job.share = (float)(1 / (double)call.cols);
    return coop__run_in_scratch(run, &(norm_call){&call, job}, call.stream);
}

coop_status coop_device_rms_norm(void *output, const void *input, const void *weights, coop_index rows, coop_index cols,
                                 coop_index stride, float epsilon, coop_type type, coop_stream stream)
{
    return normalize((coop__rows_call){__func__, output, input, weights, NULL, rows, cols, stride, type, stream},
                     (coop__rows_job){.epsilon = epsilon});
}

coop_status coop_device_layer_norm(void *output, const void *input, const void *weights, const void *biases,
                                   coop_index rows, coop_index cols, coop_index stride, float epsilon, coop_type type,
                                   coop_stream stream)
{
    return normalize((coop__rows_call){__func__, output, input, weights, biases, rows, cols, stride, type, stream},
                     (coop__rows_job){.epsilon = epsilon, .is_centered = true});
}
