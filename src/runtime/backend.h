/*
 * What a back end gives the runtime. The runtime has checked every argument that it can: pointers are not null, sizes
 * are not 0, and a launch agrees with its shape and with the limits. Any thread may call any function at any time.
 * A function that fails returns through coop__fail.
 */
#ifndef COOP__RUNTIME_BACKEND_H
#define COOP__RUNTIME_BACKEND_H

#include <coop/detail/runtime.h>
#include <coop/launch.h>

/* What the current device allows one kernel. The limits on each axis are the same everywhere, and the runtime's. */
typedef struct {
    coop_index block_threads;  /* a kernel's registers may keep it below 1024 */
    coop_index cluster_blocks; /* 1 on a device without clusters */
    size_t shared_bytes;       /* dynamic: what the kernel's static shared memory leaves */
    void *handle;              /* the back end's own; it comes back in the launch */
} coop__limits;

/* A launch with every axis known. `grid` counts blocks, and is a multiple of `cluster`. */
typedef struct {
    const coop__kernel *kernel;
    void *handle;
    coop__u32 grid[3], block[3], cluster[3];
    size_t shared_bytes;
    size_t static_shared_bytes; /* where that is known before the kernel runs; else 0 */
    coop_stream stream;
    bool early;
    const void *const *arguments; /* valid until `launch` returns */
    void *workspace;              /* of a cooperative kernel, from `allocate` and ready for use; else null */
} coop__resolved_launch;

/* A copy or a fill in a stream's order. The two ranges never overlap. */
typedef struct {
    const char *call;
    enum { COOP__UPLOAD, COOP__DOWNLOAD, COOP__COPY_ON_DEVICE, COOP__FILL } kind;
    void *to;
    const void *from; /* null for a fill */
    int byte;         /* of a fill */
    size_t bytes;
} coop__transfer;

static inline coop_index coop__product_of(const coop__u32 axes[3]) { return (coop_index)axes[0] * axes[1] * axes[2]; }

typedef struct {
    const char *name;

    coop_status (*device_count)(int *count);
    coop_status (*set_device)(int device); /* below the count */
    coop_status (*get_device)(int *device);
    coop_status (*get_properties)(coop_properties *properties); /* which arrive zeroed */

    /* Aligned to 256 bytes. The functions below refuse, as COOP_INVALID, what they can tell is not device memory. */
    coop_status (*allocate)(void **device, size_t bytes);
    coop_status (*release)(void *device);
    coop_status (*upload)(void *device, const void *host, size_t bytes);
    coop_status (*download)(void *host, const void *device, size_t bytes);
    coop_status (*fill)(void *device, int byte, size_t bytes);
    coop_status (*transfer)(const coop__transfer *transfer, coop_stream stream);
    coop_status (*synchronize)(void);
    coop_status (*allocate_pinned)(void **host, size_t bytes);
    coop_status (*release_pinned)(void *host);
    /* Whether the host, or a kernel on the stream, surely cannot use the address. Some memory suits both. */
    bool (*is_device_only)(const void *address);
    bool (*is_host_only)(const void *address, coop_stream stream);

    coop_status (*stream_create)(coop_stream *stream);
    bool (*stream_is_destroyed)(coop_stream stream); /* as far as it can tell; no other function gets such a stream */
    coop_status (*stream_synchronize)(coop_stream stream); /* null is the default stream */
    coop_status (*stream_wait)(coop_stream stream, coop_stream other);
    coop_status (*stream_destroy)(coop_stream stream);

    /* A recording stream gets only launches, transfers and `graph_end`, which ends the recording even if it fails. */
    coop_status (*graph_begin)(coop_stream stream);
    coop_status (*graph_end)(coop_stream stream, void **graph);
    coop_status (*graph_launch)(void *graph, coop_stream stream);
    coop_status (*graph_destroy)(void *graph);

    /* An event records when a stream got to it. `event_seconds` first waits for `stop`. */
    coop_status (*event_create)(void **event);
    coop_status (*event_record)(void *event, coop_stream stream);
    coop_status (*event_seconds)(void *start, void *stop, double *seconds);
    coop_status (*event_destroy)(void *event);

    /* The first call of every launch. */
    coop_status (*kernel_limits)(const coop__kernel *kernel, coop__limits *limits);
    /* How many such blocks run at once, in whole clusters. Of the grid, nothing may be known yet. */
    coop_status (*resident_blocks)(const coop__resolved_launch *launch, coop_index *blocks);
    coop_status (*launch)(const coop__resolved_launch *launch);

    /* See scratch.h. */
    const struct coop__scratch_source *scratch;
} coop__backend;

extern const coop__backend coop__cpu_backend;

#endif
