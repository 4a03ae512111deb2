/* The edges of happens-before. checker.h says when each of these is called. */
#ifndef COOP__CHECK_ORDER_H
#define COOP__CHECK_ORDER_H

#include "trace.h"

/* barriers.c */
/* Whether the library call that the thread is in orders the user's memory. */
bool coop__call_promises_order(const cpu_thread *self);
void coop__trace_barrier(cpu_thread *self, uint32_t warps, const uint32_t *lanes);
void coop__trace_mark_arrival(cpu_thread *self);
void coop__trace_rewind(cpu_thread *self, bool on);
void coop__trace_cluster_arrive(cpu_thread *self, bool relaxed);
void coop__trace_cluster_end_phase(cpu_thread *self);
void coop__trace_cluster_wait(cpu_thread *self);
void coop__trace_mbarrier(cpu_thread *self, const void *barrier, mbarrier_event event, coop_level level);

/* atomics.c */
void coop__trace_atomic(cpu_thread *self, const void *address, uint32_t bytes, atomic_kind kind, coop_order order,
                        coop_level level);
/* The second half of that, for an access that has been checked. */
void coop__order_atomic(const probe *p, atomic_kind kind, coop_order order, coop_level level);
/* What a release at the grid's scope would pass on, but as an order that nothing promises. */
void coop__release_unpromised(const probe *p);
void coop__trace_fence(cpu_thread *self, coop_order order, coop_level level);

#endif
