/* Device memory on a GPU, as backend.h and scratch.h describe these functions. */
#ifndef COOP__CUDA_MEMORY_H
#define COOP__CUDA_MEMORY_H

#include "runtime/scratch.h"

coop_status coop__cuda_allocate(void **device, size_t bytes);
coop_status coop__cuda_release(void *device);
coop_status coop__cuda_upload(void *device, const void *host, size_t bytes);
coop_status coop__cuda_download(void *host, const void *device, size_t bytes);
coop_status coop__cuda_fill(void *device, int byte, size_t bytes);
coop_status coop__cuda_transfer(const coop__transfer *transfer, coop_stream stream);
coop_status coop__cuda_allocate_pinned(void **host, size_t bytes);
coop_status coop__cuda_release_pinned(void *host);
bool coop__cuda_is_device_only(const void *address);
bool coop__cuda_is_host_only(const void *address, coop_stream stream);

extern const coop__scratch_source coop__cuda_scratch;

#endif
