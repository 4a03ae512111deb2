/*
 * What the back end tells the checker. The checker is a library of its own, which only a program built with --check
 * links. A checked launch has one worker, but several host threads may each be running one.
 */
#ifndef COOP__CPU_CHECKER_H
#define COOP__CPU_CHECKER_H

#include "machine.h"
#include "memory.h"
#include "streams.h"

typedef enum { ATOMIC_LOAD, ATOMIC_STORE, ATOMIC_UPDATE } atomic_kind;
typedef enum { MBARRIER_INIT, MBARRIER_ARRIVE, MBARRIER_END_PHASE, MBARRIER_LOOK, MBARRIER_ACQUIRE } mbarrier_event;

typedef enum {
    WAIT_FOR_STREAM,
    WAIT_FOR_DEVICE,
    WAIT_TO_FREE,
    DESTROY_STREAM,
    RECORD_EVENT,
    WAIT_FOR_EVENT,
    FOLLOW_EVENT, /* the stream waits, and not the host */
    DESTROY_EVENT,
    END_OVERLAP, /* no early kernel that comes later can overlap the stream's work so far */
} stream_action;

typedef struct {
    const device_allocation *allocation; /* null for the host's own memory, and for the source of a fill */
    size_t offset;
    size_t pitch; /* from one row to the next */
} device_range;

/* A copy or a fill that the host asks for. */
typedef struct {
    const char *call;
    cpu_stream *stream; /* null for one that blocks */
    device_range to, from;
    size_t bytes, rows;  /* `bytes` is in each row */
    bool is_awaited;     /* the host then waits for the stream */
    bool keeps_contents; /* it conflicts as a write does, but writes nothing */
    bool *lands_later;   /* unless null, the checker may set it, and then moves the bytes itself */
} cpu_transfer;

typedef struct cpu_checker {
    /* Of device memory. `allocated` is false when out of memory. */
    bool (*allocated)(device_allocation *allocation);
    void (*written)(const device_allocation *allocation, size_t offset, size_t bytes);
    void (*freed)(void); /* the program has given up some, which may be held back for a while */
    void (*released)(device_allocation *allocation);

    /* These may return COOP_FAULT, and the call then still does its work. A stream or event not involved is null. */
    coop_status (*transfer)(const cpu_transfer *transfer);
    coop_status (*stream)(cpu_stream *stream, stream_action action, cpu_event *event);
    coop_status (*free_pinned)(const device_allocation *allocation);
    /* After every launch, checked or not. It may add reports. */
    void (*launched)(cpu_launch *launch);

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
    uint32_t (*epoch)(const cpu_thread *self);

    void (*await_previous)(cpu_thread *self);
    void (*allow_next)(cpu_thread *self);
    void (*map)(cpu_thread *self, const void *mapped);
    void (*warn)(cpu_thread *self, const char *kind, const char *format, coop_index a, coop_index b, coop_index c);
} cpu_checker;

/* Set before main, or null. */
extern const cpu_checker *coop__cpu_checker;

static inline coop_status trace_stream(cpu_stream *stream, stream_action action, cpu_event *event)
{
    return coop__cpu_checker ? coop__cpu_checker->stream(stream, action, event) : COOP_OK;
}

/* Tells the checker of a thread's event, if the thread is traced. */
#define TRACE(self, call)                           \
    do {                                            \
        if ((self)->trace) coop__cpu_checker->call; \
    } while (0)

#endif
