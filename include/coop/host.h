/* The host interface: memory, launches, streams, graphs, timers and devices. It stands alone, in C or C++. */
#ifndef COOP__HOST_H
#define COOP__HOST_H

#include "detail/base/require.h"
#include "types.h"

#include <stddef.h>

COOP__BEGIN_C

typedef enum {
    COOP_OK,
    COOP_INVALID,   /* an argument is wrong; nothing was done */
    COOP_NO_MEMORY, /* an allocation failed */
    COOP_NO_DEVICE, /* the back end or device that was asked for is not there */
    COOP_REFUSED,   /* a launch contradicts its shape or passes a limit; nothing ran */
    COOP_FAULT,     /* a kernel broke a rule, or trapped */
    COOP_FAILED,    /* the driver or the system failed */
} coop_status;

/* The same type as CUstream and cudaStream_t. Null is the default stream. */
typedef struct CUstream_st *coop_stream;
typedef struct coop__timer *coop_timer;
typedef struct coop__graph *coop_graph;
/* A kernel as a value, from coop_kernel_of. */
typedef struct coop__kernel coop_kernel;

/* As .grid[0]: as many blocks as are resident at once. */
#define COOP_FIT (-2)

/*
 * On any grid axis: the launch runs nothing, and succeeds. It is the least int, so an int can hold it, and a sum or a
 * product with it is refused.
 */
#define COOP_EMPTY (-2147483647LL - 1)
#define COOP__NO_GRID (-(1LL << 30))

/* A grid axis for `count` items. A negative count, or a `per_block` below 1, gives one that a launch refuses. */
static inline __attribute__((unused)) coop_index coop_grid_for(coop_index count, coop_index per_block)
{
    if (count < 0 || per_block < 1) return COOP__NO_GRID;
    return count ? (count - 1) / per_block + 1 : COOP_EMPTY;
}

/* An axis left 0 takes the shape's constant, or 1 for a dynamic y or z. */
typedef struct {
    coop_index grid[3], block[3], cluster[3];
    size_t shared_bytes;
    coop_stream stream;
    bool early; /* it may start before the stream's previous kernel has ended; see coop_await_previous */
} coop_config;

typedef struct {
    char name[256];
    int architecture; /* 90 for sm_90; 0 on the CPU */
    int multiprocessors;
    int max_threads_per_multiprocessor;
    int max_cluster_blocks;
    size_t max_shared_bytes; /* per block, static and dynamic together */
    size_t memory_bytes;
} coop_properties;

/* The calling thread's last failure, as a sentence. */
COOP__EXPORT const char *coop_error(void);
/* "cuda" or "cpu"; "none" where COOP_BACKEND names one that is not there, and coop_error() then says why. */
COOP__EXPORT const char *coop_backend_name(void);

/* A size of 0 is legal everywhere, and so is freeing null. */
COOP__EXPORT void *coop_malloc(size_t bytes);
COOP__EXPORT coop_status coop_free(void *device);
COOP__EXPORT coop_status coop_upload(void *device, const void *host, size_t bytes);
COOP__EXPORT coop_status coop_download(void *host, const void *device, size_t bytes);
COOP__EXPORT coop_status coop_memset(void *device, int byte, size_t bytes);
/* Device to device, in the stream's order and without waiting. */
COOP__EXPORT coop_status coop_copy(void *to, const void *from, size_t bytes, coop_stream stream);
COOP__EXPORT coop_status coop_synchronize(void);

/* Pinned host memory, which copies can use while the host goes on. It is not for kernels. */
COOP__EXPORT void *coop_host_malloc(size_t bytes);
COOP__EXPORT coop_status coop_host_free(void *host);
/* In the stream's order. `host` is in use until the stream has passed the copy. */
COOP__EXPORT coop_status coop_upload_async(void *device, const void *host, size_t bytes, coop_stream stream);
COOP__EXPORT coop_status coop_download_async(void *host, const void *device, size_t bytes, coop_stream stream);
COOP__EXPORT coop_status coop_memset_async(void *device, int byte, size_t bytes, coop_stream stream);

/* As coop_launch. `arguments[i]` points to the value of parameter i, whose type nothing checks. */
COOP__EXPORT coop_status coop_launch_kernel(const coop_kernel *kernel, coop_config config, void **arguments);

COOP__EXPORT coop_status coop_stream_create(coop_stream *stream);
COOP__EXPORT coop_status coop_stream_synchronize(coop_stream stream);
/* Later work on `stream` waits for all that is now queued on `other`. The host does not wait. */
COOP__EXPORT coop_status coop_stream_wait(coop_stream stream, coop_stream other);
COOP__EXPORT coop_status coop_stream_destroy(coop_stream stream);

/*
 * From begin to end, what is queued on a created stream is recorded, and does not run. Meanwhile nothing may wait for
 * that stream, or use the default one.
 */
COOP__EXPORT coop_status coop_graph_begin(coop_stream stream);
COOP__EXPORT coop_status coop_graph_end(coop_stream stream, coop_graph *graph);
COOP__EXPORT coop_status coop_graph_launch(coop_graph graph, coop_stream stream);
COOP__EXPORT coop_status coop_graph_destroy(coop_graph graph);

COOP__EXPORT coop_status coop_timer_create(coop_timer *timer);
COOP__EXPORT coop_status coop_timer_start(coop_timer timer, coop_stream stream);
/* Waits for the stream's work since the start, and gives the time that the device took. */
COOP__EXPORT coop_status coop_timer_stop(coop_timer timer, double *seconds);
#if !defined(__cplusplus) && !defined(COOP__LIBRARY)
#define coop_timer_stop(timer, seconds) (COOP__REQUIRE_TO(double, char, seconds), coop_timer_stop(timer, seconds))
#endif
COOP__EXPORT coop_status coop_timer_destroy(coop_timer timer);

/* The choice of device belongs to the calling thread. */
COOP__EXPORT coop_status coop_device_count(int *count);
COOP__EXPORT coop_status coop_set_device(int device);
COOP__EXPORT coop_status coop_get_device(int *device);
COOP__EXPORT coop_status coop_get_properties(coop_properties *properties);

COOP__END_C

#endif
