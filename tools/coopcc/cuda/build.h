/* Builds a CUDA program for the checker: kernels as PTX, the host's code traced, and coop's stand-in for the runtime.
 */
#ifndef COOPCC_CUDA_BUILD_H
#define COOPCC_CUDA_BUILD_H

#include "../support.h"

/*
 * Does the whole of coopcc's work, and returns true, if the arguments are those of a CUDA build. `own_name` is the name
 * under which coopcc was started.
 */
bool build_if_cuda(const char *own_name, list arguments);

/* So that a file which is compiled by itself finds the toolkit's headers, as it would under nvcc. */
void add_toolkit_headers(list *command);

#endif
