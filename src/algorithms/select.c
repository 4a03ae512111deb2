#include "folds.h"
#include "order.h"

#include <coop/detail/runtime.h>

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
    static const coop_kernel *const kernels[] = {FOR_WIDTHS(LIST_KERNEL, select)};
    job.storage = bits_storage(type);
    job.is_tiled = true;
    coop_config config = {.grid = {pieces(job.count, elements_in(SCAN_TILE_BYTES, type))}, .stream = stream};
    if (job.select.flags) config.shared_bytes = (size_t)elements_in(SCAN_TILE_BYTES, type);
    return coop__run_with_board(kernels[is_wide(type)], config, job);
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
