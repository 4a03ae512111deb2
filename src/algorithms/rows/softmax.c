#include "plan.h"

coop_status coop_device_softmax(void *output, const void *input, coop_index rows, coop_index cols, coop_index stride,
                                coop_type type, coop_stream stream)
{
    static const coop__rows_kernels kernels = ROWS_KERNELS(softmax, softmax_narrow);
    coop__rows_call call = {__func__, output, input, NULL, NULL, rows, cols, stride, type, stream};
    coop_status status = coop__check_rows_call(&call);
    return status ? status : coop__run_rows(&call, &kernels, (coop__rows_job){0});
}
