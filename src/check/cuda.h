/* How translated CUDA code tells the checker what it does. Each function takes a thread that is traced. */
#ifndef COOP__CHECK_CUDA_H
#define COOP__CHECK_CUDA_H

#include "clock.h"
#include "cpu/checker.h"

/* What CUDA's rules need to know of an access, beyond what shadow memory keeps. */
typedef enum { ORDINARY, READ_MODIFY_WRITE, VOLATILE_SHARED, FENCED_VOLATILE_SHARED, MANNERS } access_manner;

/* Every site of a CUDA kernel is one of these. A line has an array of them, with one for each manner. */
typedef struct {
    coop__source source;
    access_manner manner;
    bool seeds_swap; /* a plain read here has been seen to start an atomicCAS loop */
} cuda_site;

/* Plain accesses to anything but the caller's stack. `value` is what is about to be stored. */
void coop__trace_cuda_read(cpu_thread *self, const void *address, size_t bytes, bool needs_value);
void coop__trace_cuda_write(cpu_thread *self, const void *address, size_t bytes, const void *value);

/* `block_has_fenced` tells whether some thread of its block has run a fence for the whole device. */
void coop__trace_cuda_atomic(cpu_thread *self, const void *address, uint32_t bytes, atomic_kind kind, coop_order order,
                             coop_level scope, bool block_has_fenced);
/* Sets `seeds_swap`, and takes back what was found against it. */
void coop__trace_seed(cpu_thread *self, cuda_site *site);

/* For a barrier at which some arrive without waiting: the thread adds its time to `clock`, or takes all from it. */
void coop__trace_arrival(cpu_thread *thread, vector_clock *clock);
void coop__trace_departure(cpu_thread *thread, vector_clock *clock);

#endif
