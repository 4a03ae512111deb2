/*
 * Device memory that the library keeps from one call to the next, for cooperative workspaces and whole-array
 * algorithms.
 *
 * Borrow it, queue the work that uses it on the same stream, and return it, without waiting for that work. It is zero
 * when new and after a failure, and otherwise as the last work for the same `purpose` left it. So work that leaves it
 * zero finds it zero. No other work touches it between the first and the last launch of one loan, whatever other
 * threads queue on that stream. A loan on a stream that is being captured belongs to the graph for as long as that
 * lives.
 */
#ifndef COOP__RUNTIME_SCRATCH_H
#define COOP__RUNTIME_SCRATCH_H

#include "backend.h"

/* Work with the same context and id runs in the order in which it was queued. Neither number is ever used again. */
typedef struct {
    coop__u64 context, id;
    bool capturing; /* the id then means nothing */
} coop__stream_identity;

/* The CPU has one context. */
#define CPU_CONTEXT UINT64_MAX

/* What a back end gives for it. None of these may disturb a capture, in any thread. */
typedef struct coop__scratch_source {
    coop_status (*identify)(coop_stream stream, coop__stream_identity *identity);
    coop_status (*allocate)(void **device, size_t bytes);
    /* Waits for all work that may use the memory. */
    coop_status (*release)(void *device);
    /* Takes effect once, before any work that is queued or captured on the stream later. */
    coop_status (*clear)(void *device, size_t bytes, coop_stream stream, bool capturing);
    /* Has any thread call `done` when the graph being captured, and every copy of it, is gone. Also after a failure. */
    coop_status (*give_to_graph)(coop_stream stream, void (*done)(void *argument), void *argument);
} coop__scratch_source;

#endif
