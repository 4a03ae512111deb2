/* What the parts of the CUDA back end share: the loaded driver, its errors and the calling thread's context. */
#ifndef COOP__CUDA_CONTEXT_H
#define COOP__CUDA_CONTEXT_H

#include "cuda_backend.h"
#include "driver.h"

#include <stdint.h>

#define COOP__CUDA_MEMBER(name, suffix, version, parameters) coop__##name##_type *name;
typedef struct {
    COOP__CUDA_FUNCTIONS(COOP__CUDA_MEMBER)
} coop__cuda_driver;

extern coop__cuda_driver coop__driver;
extern const char *coop__missing_option; /* an optional function that it lacks, or null */

/* COOP_OK for 0. Otherwise fails with "cannot ACTION: cause", where `action` is a format. */
__attribute__((format(printf, 2, 3))) coop_status coop__cuda_status(CUresult result, const char *action, ...);

/* Keeps the context that the thread has, or else gives it a primary one. `id` may be null. */
coop_status coop__cuda_enter(coop__u64 *id);
/* The same, before a call of an optional function. */
coop_status coop__cuda_enter_whole(void);

/*
 * While any thread captures a graph, the driver by default forbids allocating, loading and waiting. Between these two
 * calls it allows them: what coop does there is meant to happen at once, and not to be part of a graph.
 */
CUstreamCaptureMode coop__cuda_relax_capture(void);
void coop__cuda_restore_capture(CUstreamCaptureMode mode);

enum { COOP__PORTABLE_CLUSTER_BLOCKS = 8 };

CUresult coop__cuda_architecture(int *architecture, CUdevice device);
coop_status coop__cuda_device_count(int *count);
coop_status coop__cuda_set_device(int ordinal);
coop_status coop__cuda_get_device(int *ordinal);
coop_status coop__cuda_get_properties(coop_properties *properties);

static inline CUdeviceptr coop__cuda_address(const void *device) { return (uintptr_t)device; }

#endif
