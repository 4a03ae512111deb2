/* A stand-in for libcuda.so.1 that runs no kernel. It keeps the driver's rules, and records what it is asked. */
#ifndef MOCK_CUDA_H
#define MOCK_CUDA_H

#include "cuda/driver.h"

#include <stdatomic.h>
#include <stdbool.h>

enum {
    MOCK_DEVICES = 2,
    MOCK_MULTIPROCESSORS = 10,
    MOCK_THREADS_PER_MULTIPROCESSOR = 2048,
    MOCK_KERNEL_THREADS = 512, /* as if registers limited every kernel */
    MOCK_STATIC_SHARED = 1024,
    MOCK_DEFAULT_SHARED = 48 * 1024 - MOCK_STATIC_SHARED,
    MOCK_MAX_SHARED = 227 * 1024,
    MOCK_MEMORY = 1 << 26,
};

typedef struct {
    unsigned grid[3], block[3], cluster[3], shared_bytes;
    bool cooperative, early;
    CUstream stream;
    const char *kernel, *image;
    int device;
    void **parameters; /* valid only in `on_launch` */
} mock_launch;

typedef struct {
    /* Set by a test. */
    int architecture[MOCK_DEVICES];
    CUresult init_result, launch_result;
    CUresult fault; /* as after a kernel's failure, every call that waits returns it */
    bool rejects_cubins, rejects_graphs, uses_host_memory;
    const void *managed; /* an address that both the host and the GPU can use */
    void (*on_launch)(const mock_launch *launch);

    /* Counted by the mock. `calls` counts them all. */
    atomic_int calls, module_loads, allocations, live_allocations, waits, captured_fills, broken_rules;
    atomic_int live_pinned, live_events, live_graphs, graph_launches;
    CUstream waiter, awaited; /* in the last cuStreamWaitEvent */
    CUstream last_stream;     /* of a copy or a graph */
} mock_state;

extern mock_state mock_cuda;

/* The calling thread's last launch. */
mock_launch mock_last_launch(void);

/* What other CUDA code in the process might do. */
CUstream mock_per_thread_stream(void);
void mock_reset_context(void);
void mock_begin_capture(CUstream stream);
CUgraph mock_end_capture(CUstream stream);
void mock_destroy_graph(CUgraph graph);

#define MOCK_DECLARE(name, suffix, version, parameters) coop__##name##_type name##suffix;
COOP__CUDA_FUNCTIONS(MOCK_DECLARE)

#endif
