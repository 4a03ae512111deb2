/* Which thread of a block runs next. Threads switch to each other directly, and to the worker once all of them wait. */
#ifndef COOP__CPU_SCHEDULER_H
#define COOP__CPU_SCHEDULER_H

#include "machine.h"

/* From the worker: runs the block's threads until none is ready. Under a seed it may return sooner. */
void coop__run_block(cpu_worker *worker, cpu_block *block);

/* Returns once something has made the caller ready again. */
void coop__suspend(cpu_thread *self);
/* Goes to the worker for good, once the launch has been stopped. */
_Noreturn void coop__abandon(cpu_thread *self);

void coop__wait_in(cpu_thread *self, thread_set *set);
/* Makes the set's threads ready, and empties it. */
void coop__wake_all(cpu_block *block, thread_set *set);

/* Lets everything else run as far as it can, for a caller that seems to spin. */
void coop__poll(cpu_thread *self);

/* warp.c: readies some converging lanes of a warp in which nothing else is ready. False if they wait on. */
bool coop__converge(cpu_warp *warp);

/* warp.c: the head of what each of 32 lanes brings to an instruction. The last to come executes it for all. */
typedef struct warp_job {
    void (*execute)(struct warp_job *const *lanes);
} warp_job;
void coop__run_warp_job(warp_job *own);

/* atomics.c: these go around an atomic access. The first lets others run, and returns the caller. */
cpu_thread *coop__begin_atomic(const void *address, uint32_t bytes);
void coop__end_atomic(cpu_thread *self, const void *address, bool changed);

void coop__delay_at_random(cpu_thread *self);

/* A step at which a seeded schedule may hold the caller back. */
static inline void maybe_delay(cpu_thread *self)
{
    if (self->worker->shuffling) coop__delay_at_random(self);
}

static inline void add_to_set(thread_set *set, const cpu_thread *thread)
{
    set->warps |= 1U << thread->warp->id;
    set->lanes[thread->warp->id] |= thread->lane_bit;
}

#endif
