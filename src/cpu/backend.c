/* The CPU as a device. Every call has finished when it returns, so streams have nothing to order. */
#include "machine.h"
#include "memory.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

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
    *properties = (coop_properties){.name = "CPU",
                                    .multiprocessors = MULTIPROCESSORS,
                                    .max_threads_per_multiprocessor = THREADS_PER_MULTIPROCESSOR,
                                    .max_cluster_blocks = CLUSTER_BLOCKS,
                                    .max_shared_bytes = MAX_SHARED_BYTES,
                                    .memory_bytes = coop__cpu_memory_bytes()};
    return COOP_OK;
}

static coop_status synchronize(void) { return COOP_OK; }

/* A stream needs only to differ from the others, so it is a serial number. CUDA's own handles are below the first. */
enum { FIRST_STREAM = 16 };
static atomic_uintptr_t next_stream = FIRST_STREAM;

static coop_status stream_create(coop_stream *stream)
{
    *stream = (coop_stream)next_stream++; /* NOLINT(performance-no-int-to-ptr) */
    return COOP_OK;
}

static coop_status stream_synchronize(coop_stream stream)
{
    (void)stream;
    return COOP_OK;
}

static coop_status stream_destroy(coop_stream stream)
{
    if ((uintptr_t)stream >= FIRST_STREAM && (uintptr_t)stream < next_stream) return COOP_OK;
    return coop__fail(COOP_INVALID, "coop_stream_destroy: %p does not come from coop_stream_create", (void *)stream);
}

static coop_status event_create(void **event)
{
    *event = calloc(1, sizeof(struct timespec));
    return *event ? COOP_OK : coop__fail(COOP_NO_MEMORY, "there is no memory for a timer");
}

static coop_status event_record(void *event, coop_stream stream)
{
    (void)stream;
    clock_gettime(CLOCK_MONOTONIC, event);
    return COOP_OK;
}

static coop_status event_seconds(void *start, void *stop, double *seconds)
{
    const struct timespec *from = start, *to = stop;
    *seconds = (double)(to->tv_sec - from->tv_sec) + (double)(to->tv_nsec - from->tv_nsec) * 1e-9;
    return COOP_OK;
}

static coop_status event_destroy(void *event)
{
    free(event);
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
    *blocks = coop__resident_clusters(launch) * coop__product_of(launch->cluster);
    return COOP_OK;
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
    .copy = coop__cpu_copy,
    .synchronize = synchronize,
    .stream_create = stream_create,
    .stream_synchronize = stream_synchronize,
    .stream_destroy = stream_destroy,
    .event_create = event_create,
    .event_record = event_record,
    .event_seconds = event_seconds,
    .event_destroy = event_destroy,
    .kernel_limits = kernel_limits,
    .resident_blocks = resident_blocks,
    .launch = coop__run_launch,
};
