/* The CUDA back end, as the runtime sees it. */
#ifndef COOP__CUDA_CUDA_BACKEND_H
#define COOP__CUDA_CUDA_BACKEND_H

#include "runtime/backend.h"

typedef enum {
    GPU_READY,
    GPU_ABSENT,   /* there is no driver, or no device */
    GPU_UNUSABLE, /* there is a driver, but it fails, or it or the GPU is too old */
} coop__gpu_state;

/* Loads the driver, once. Unless the GPU is ready, it writes why. */
coop__gpu_state coop__cuda_open(char *reason, size_t bytes);

extern const coop__backend coop__cuda_backend;

#endif
