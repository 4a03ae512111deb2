/*
 * What the back end tells the checker. The checker is a library of its own, which only a program built with --check
 * links. A checked launch has one worker, but several host threads may each be running one.
 */
#ifndef COOP__CPU_CHECKER_H
#define COOP__CPU_CHECKER_H

#include "machine.h"
#include "memory.h"

typedef enum { ATOMIC_LOAD, ATOMIC_STORE, ATOMIC_UPDATE } atomic_kind;
typedef enum { MBARRIER_INIT, MBARRIER_ARRIVE, MBARRIER_END_PHASE, MBARRIER_LOOK, MBARRIER_ACQUIRE } mbarrier_event;

typedef struct cpu_checker {
    /* Of device memory. `allocated` is false when out of memory. `copied` has a null source for the host's writes. */
    bool (*allocated)(device_allocation *allocation);
    void (*released)(device_allocation *allocation);
    void (*copied)(device_allocation *to, size_t to_offset, const device_allocation *from, size_t from_offset,
                   size_t bytes);

    /* `report` prints what it found. Clusters that a fault cut short get `drop_cluster` without `end_block`. */
    coop_status (*begin_launch)(cpu_launch *launch);
    void (*report)(cpu_launch *launch);
    void (*report_warnings)(cpu_launch *launch);
    void (*end_launch)(cpu_launch *launch);
    bool (*begin_cluster)(cpu_launch *launch, cpu_cluster *cluster);
    void (*end_block)(cpu_thread *last);
    void (*drop_cluster)(cpu_launch *launch, cpu_cluster *cluster);

    /* Called by the last to arrive. `lanes` is indexed from the lowest of `warps`. */
    void (*barrier)(cpu_thread *self, uint32_t warps, const uint32_t *lanes);
    void (*mark_arrival)(cpu_thread *self);
    void (*rewind_to_arrival)(cpu_thread *self, bool on);
    void (*cluster_arrive)(cpu_thread *self, bool relaxed);
    void (*cluster_end_phase)(cpu_thread *self);
    void (*cluster_wait)(cpu_thread *self);

    /* Each of these comes before the access that it describes, and may raise a fault. */
    void (*atomic)(cpu_thread *self, const void *address, uint32_t bytes, atomic_kind kind, coop_order order,
                   coop_level scope);
    void (*fence)(cpu_thread *self, coop_order order, coop_level scope);
    void (*mbarrier)(cpu_thread *self, const void *barrier, mbarrier_event event, coop_level scope);
    void (*store)(cpu_thread *self, const void *address, uint32_t bytes);
    void (*copy)(cpu_thread *self, const async_copy *copy, bool landing);

    void (*warn)(cpu_thread *self, const char *kind, const char *format, coop_index a, coop_index b, coop_index c);
} cpu_checker;

/* Set before main, or null. */
extern const cpu_checker *coop__cpu_checker;

/* Tells the checker of a thread's event, if the thread is traced. */
#define TRACE(self, call)                           \
    do {                                            \
        if ((self)->trace) coop__cpu_checker->call; \
    } while (0)

#endif
