/* The CUDA back end, as the runtime sees it. */
#ifndef COOP__CUDA_CUDA_BACKEND_H
#define COOP__CUDA_CUDA_BACKEND_H

#include "runtime/backend.h"

/* Loads the driver, once. Where there is no GPU that coop can use, returns false and writes why. */
bool coop__cuda_open(char *reason, size_t bytes);

extern const coop__backend coop__cuda_backend;

#endif
