/* The CPU's streams and events. Every call has finished when it returns, so they order nothing but for the checker. */
#ifndef COOP__CPU_STREAMS_H
#define COOP__CPU_STREAMS_H

#include "runtime/backend.h"
#include "runtime/handles.h"

#include <time.h>

typedef struct cpu_stream {
    coop__handle handle;
    unsigned long number;     /* 1 for the program's first, and 0 for the default stream */
    struct work_queue *queue; /* the checker's */
    struct cpu_graph *recording;
    bool is_non_blocking; /* CUDA's default stream orders nothing with it */
    int priority;         /* it is only kept */
} cpu_stream;

/* One end of a timer. */
typedef struct cpu_event {
    struct timespec time;
    struct queue_clock *mark; /* the checker's */
} cpu_event;

/* Null if the stream was destroyed. A handle that coop did not give, such as CUDA's, stands for the default stream. */
cpu_stream *coop__cpu_stream(coop_stream stream);

/* As backend.h describes them. */
coop_status coop__cpu_synchronize(void);
coop_status coop__cpu_stream_create(coop_stream *stream);
bool coop__cpu_stream_is_destroyed(coop_stream stream);
coop_status coop__cpu_stream_synchronize(coop_stream stream);
coop_status coop__cpu_stream_wait(coop_stream stream, coop_stream other);
coop_status coop__cpu_stream_destroy(coop_stream stream);
coop_status coop__cpu_event_create(void **event);
coop_status coop__cpu_event_record(void *event, coop_stream stream);
coop_status coop__cpu_event_seconds(void *start, void *stop, double *seconds);
coop_status coop__cpu_event_destroy(void *event);

#endif
