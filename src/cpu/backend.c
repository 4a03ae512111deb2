/* The CPU as a device. */
#include "graphs.h"
#include "machine.h"
#include "memory.h"
#include "streams.h"
#include "transfers.h"

/* A build may stand in for an older GPU, whose kernels have no clusters. */
enum { CLUSTER_BLOCKS = COOP__HAS_CLUSTERS ? COOP__MAX_CLUSTER_BLOCKS : 1 };

static coop_status device_count(int *count)
{
    *count = 1;
    return COOP_OK;
}

static coop_status set_device(int device)
{
    (void)device;
    return COOP_OK;
}

static coop_status get_device(int *device)
{
    *device = 0;
    return COOP_OK;
}

static coop_status get_properties(coop_properties *properties)
{
    int multiprocessors = 0;
    if (coop__read_multiprocessors(&multiprocessors)) return COOP_INVALID;
    *properties = (coop_properties){.name = "CPU",
                                    .multiprocessors = multiprocessors,
                                    .max_threads_per_multiprocessor = THREADS_PER_MULTIPROCESSOR,
                                    .max_cluster_blocks = CLUSTER_BLOCKS,
                                    .max_shared_bytes = MAX_SHARED_BYTES,
                                    .memory_bytes = coop__cpu_memory_bytes()};
    return COOP_OK;
}

static coop_status kernel_limits(const coop__kernel *kernel, coop__limits *limits)
{
    (void)kernel;
    *limits = (coop__limits){COOP__MAX_BLOCK_THREADS, CLUSTER_BLOCKS, MAX_SHARED_BYTES, NULL};
    return COOP_OK;
}

static coop_status resident_blocks(const coop__resolved_launch *launch, coop_index *blocks)
{
    int multiprocessors = 0;
    if (coop__read_multiprocessors(&multiprocessors)) return COOP_INVALID;
    *blocks = coop__resident_clusters(launch, multiprocessors) * coop__product_of(launch->cluster);
    return COOP_OK;
}

static bool is_device_only(const void *address)
{
    device_allocation found;
    return coop__find_allocation(address, &found) && found.kind == DEVICE_ONLY;
}

static bool is_host_only(const void *address, coop_stream stream)
{
    (void)stream;
    device_allocation found;
    return !coop__find_allocation(address, &found) || found.freed || found.kind == PINNED;
}

const coop__backend coop__cpu_backend = {
    .name = "cpu",
    .device_count = device_count,
    .set_device = set_device,
    .get_device = get_device,
    .get_properties = get_properties,
    .allocate = coop__cpu_allocate,
    .release = coop__cpu_release,
    .upload = coop__cpu_upload,
    .download = coop__cpu_download,
    .fill = coop__cpu_fill,
    .transfer = coop__cpu_transfer,
    .synchronize = coop__cpu_synchronize,
    .allocate_pinned = coop__cpu_allocate_pinned,
    .release_pinned = coop__cpu_release_pinned,
    .is_device_only = is_device_only,
    .is_host_only = is_host_only,
    .stream_create = coop__cpu_stream_create,
    .stream_is_destroyed = coop__cpu_stream_is_destroyed,
    .stream_synchronize = coop__cpu_stream_synchronize,
    .stream_wait = coop__cpu_stream_wait,
    .stream_destroy = coop__cpu_stream_destroy,
    .graph_begin = coop__cpu_graph_begin,
    .graph_end = coop__cpu_graph_end,
    .graph_launch = coop__cpu_graph_launch,
    .graph_destroy = coop__cpu_graph_destroy,
    .event_create = coop__cpu_event_create,
    .event_record = coop__cpu_event_record,
    .event_seconds = coop__cpu_event_seconds,
    .event_destroy = coop__cpu_event_destroy,
    .kernel_limits = kernel_limits,
    .resident_blocks = resident_blocks,
    .launch = coop__cpu_launch,
    .scratch = &coop__cpu_scratch,
};
