/* The CUDA back end's table, with its events. */
#include "function.h"
#include "graphs.h"
#include "memory.h"
#include "streams.h"

static coop_status synchronize(void)
{
    coop_status status = coop__cuda_enter(NULL);
    return status ? status : coop__cuda_status(coop__driver.cuCtxSynchronize(), "wait for the GPU");
}

static coop_status event_create(void **event)
{
    CUevent created = NULL;
    coop_status status = coop__cuda_enter(NULL);
    if (!status) status = coop__cuda_status(coop__driver.cuEventCreate(&created, 0), "create a timer");
    *event = created;
    return status;
}

static coop_status event_record(void *event, coop_stream stream)
{
    coop_status status = coop__cuda_enter(NULL);
    return status ? status : coop__cuda_status(coop__driver.cuEventRecord(event, stream), "put a timer on a stream");
}

static coop_status event_seconds(void *start, void *stop, double *seconds)
{
    float milliseconds = 0;
    CUresult result = coop__driver.cuEventSynchronize(stop);
    if (!result) result = coop__driver.cuEventElapsedTime(&milliseconds, start, stop);
    *seconds = (double)milliseconds / 1000;
    return coop__cuda_status(result, "read a timer");
}

static coop_status event_destroy(void *event)
{
    return coop__cuda_status(coop__driver.cuEventDestroy(event), "destroy a timer");
}

const coop__backend coop__cuda_backend = {
    .name = "cuda",
    .device_count = coop__cuda_device_count,
    .set_device = coop__cuda_set_device,
    .get_device = coop__cuda_get_device,
    .get_properties = coop__cuda_get_properties,
    .allocate = coop__cuda_allocate,
    .release = coop__cuda_release,
    .upload = coop__cuda_upload,
    .download = coop__cuda_download,
    .fill = coop__cuda_fill,
    .transfer = coop__cuda_transfer,
    .synchronize = synchronize,
    .allocate_pinned = coop__cuda_allocate_pinned,
    .release_pinned = coop__cuda_release_pinned,
    .is_device_only = coop__cuda_is_device_only,
    .is_host_only = coop__cuda_is_host_only,
    .stream_create = coop__cuda_stream_create,
    .stream_is_destroyed = coop__cuda_stream_is_destroyed,
    .stream_synchronize = coop__cuda_stream_synchronize,
    .stream_wait = coop__cuda_stream_wait,
    .stream_destroy = coop__cuda_stream_destroy,
    .graph_begin = coop__cuda_graph_begin,
    .graph_end = coop__cuda_graph_end,
    .graph_launch = coop__cuda_graph_launch,
    .graph_destroy = coop__cuda_graph_destroy,
    .event_create = event_create,
    .event_record = event_record,
    .event_seconds = event_seconds,
    .event_destroy = event_destroy,
    .kernel_limits = coop__cuda_kernel_limits,
    .resident_blocks = coop__cuda_resident_blocks,
    .launch = coop__cuda_launch,
    .scratch = &coop__cuda_scratch,
};
