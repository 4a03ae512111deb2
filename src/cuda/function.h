/* A kernel, loaded in one context. */
#ifndef COOP__CUDA_FUNCTION_H
#define COOP__CUDA_FUNCTION_H

#include "context.h"

#include <pthread.h>
#include <stdatomic.h>

enum { COOP__REMEMBERED_OCCUPANCIES = 8 };

typedef struct {
    coop_index threads, cluster_blocks;
    size_t shared_bytes;
    coop_index resident_blocks;
} coop__occupancy;

typedef struct coop__cuda_function {
    struct coop__cuda_function *next;
    const coop__kernel *kernel;
    coop__u64 context;
    CUfunction handle;
    coop__limits limits;
    const coop__image *code;
    bool from_cubin;
    int architecture, multiprocessors; /* of the GPU */
    size_t default_shared_bytes;       /* more needs an opt-in */
    atomic_bool takes_more_shared, takes_larger_clusters;

    pthread_mutex_t lock; /* over the rest */
    coop__occupancy occupancies[COOP__REMEMBERED_OCCUPANCIES];
    unsigned oldest;
    int barriers; /* that a block reserves: at least 1, or 0 until they are counted */
} coop__cuda_function;

/* As backend.h describes them. The handle is a coop__cuda_function, which is never freed. */
coop_status coop__cuda_kernel_limits(const coop__kernel *kernel, coop__limits *limits);
coop_status coop__cuda_resident_blocks(const coop__resolved_launch *launch, coop_index *blocks);
coop_status coop__cuda_launch(const coop__resolved_launch *launch);

#endif
