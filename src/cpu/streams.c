#include "streams.h"

#include "checker.h"

#include <stdatomic.h>
#include <stdlib.h>

static coop__handles streams;
static cpu_stream default_stream;

cpu_stream *coop__cpu_stream(coop_stream stream)
{
    return stream && coop__handle_was_given(&streams, stream) ? coop__handle_find(&streams, stream) : &default_stream;
}

coop_status coop__cpu_synchronize(void) { return trace_stream(NULL, WAIT_FOR_DEVICE, NULL); }

coop_status coop__cpu_stream_create(coop_stream *stream)
{
    static atomic_ulong made;
    *stream = coop__handle_create(&streams, sizeof(cpu_stream));
    if (!*stream) return coop__fail(COOP_NO_MEMORY, "there is no memory for a stream");
    coop__cpu_stream(*stream)->number = ++made;
    return COOP_OK;
}

bool coop__cpu_stream_is_destroyed(coop_stream stream) { return !coop__cpu_stream(stream); }

coop_status coop__cpu_stream_synchronize(coop_stream stream)
{
    return trace_stream(coop__cpu_stream(stream), WAIT_FOR_STREAM, NULL);
}

coop_status coop__cpu_stream_wait(coop_stream stream, coop_stream other)
{
    cpu_event event = {0};
    trace_stream(coop__cpu_stream(other), RECORD_EVENT, &event);
    trace_stream(coop__cpu_stream(stream), FOLLOW_EVENT, &event);
    return trace_stream(NULL, DESTROY_EVENT, &event);
}

coop_status coop__cpu_stream_destroy(coop_stream stream)
{
    cpu_stream *removed = coop__handle_remove(&streams, stream);
    if (!removed) {
        return coop__fail(COOP_INVALID, "coop_stream_destroy: %p does not come from coop_stream_create",
                          (void *)stream);
    }
    trace_stream(removed, DESTROY_STREAM, NULL);
    free(removed);
    return COOP_OK;
}

coop_status coop__cpu_event_create(void **event)
{
    *event = calloc(1, sizeof(cpu_event));
    return *event ? COOP_OK : coop__fail(COOP_NO_MEMORY, "there is no memory for a timer");
}

coop_status coop__cpu_event_record(void *event, coop_stream stream)
{
    clock_gettime(CLOCK_MONOTONIC, &((cpu_event *)event)->time);
    return trace_stream(coop__cpu_stream(stream), RECORD_EVENT, event);
}

coop_status coop__cpu_event_seconds(void *start, void *stop, double *seconds)
{
    const struct timespec *from = &((cpu_event *)start)->time, *to = &((cpu_event *)stop)->time;
    *seconds = (double)(to->tv_sec - from->tv_sec) + (double)(to->tv_nsec - from->tv_nsec) * 1e-9;
    return trace_stream(NULL, WAIT_FOR_EVENT, stop);
}

coop_status coop__cpu_event_destroy(void *event)
{
    trace_stream(NULL, DESTROY_EVENT, event);
    free(event);
    return COOP_OK;
}
