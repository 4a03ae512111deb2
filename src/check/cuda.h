/*
 * CUDA's rules for memory, which are milder than coop's own: some races are only warnings, and some are clean.
 * Each function takes a thread of a translated kernel that is traced.
 */
#ifndef COOP__CHECK_CUDA_H
#define COOP__CHECK_CUDA_H

#include "trace.h"

/* What the rules need to know of an access, beyond what shadow memory keeps. */
typedef enum { ORDINARY, READ_MODIFY_WRITE, VOLATILE_SHARED, FENCED_VOLATILE_SHARED, MANNERS } access_manner;

/* Every site of a translated kernel is one of these. A line has an array of them, with one for each manner. */
typedef struct cuda_site {
    coop__source source;
    access_manner manner;
    bool in_toolkit; /* no line of the user's is known */
    bool seeds_swap; /* a plain read here has been seen to start an atomicCAS loop */
} cuda_site;

/* `block_has_fenced` tells whether some thread of its block has run a fence for the whole device. */
void coop__trace_cuda_atomic(cpu_thread *self, const void *address, uint32_t bytes, atomic_kind kind, coop_order order,
                             coop_level scope, bool block_has_fenced);
/* Sets `seeds_swap`, and takes back what was found against it. */
void coop__trace_seed(cpu_thread *self, cuda_site *site);

/* For a barrier at which some arrive without waiting: the thread adds its time to `clock`, or takes all from it. */
void coop__trace_arrival(cpu_thread *thread, vector_clock *clock);
void coop__trace_departure(cpu_thread *thread, vector_clock *clock);

race_judge coop__judge_cuda_race;

#endif
