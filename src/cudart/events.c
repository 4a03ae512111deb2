/* Events. Their times are the CPU's, and say nothing of a GPU's speed. */
#include "runtime.h"

#include <stdlib.h>

typedef struct {
    coop__handle handle;
    cpu_event event;
    bool has_timing, is_recorded;
} cuda_event;

static coop__handles events;

static cuda_error create(void **handle, unsigned flags)
{
    if (!handle || flags > EVENT_FLAGS) return cudaErrorInvalidValue;
    *handle = coop__handle_create(&events, sizeof(cuda_event));
    cuda_event *event = coop__handle_find(&events, *handle);
    if (!event) return cudaErrorMemoryAllocation;
    event->has_timing = !(flags & EVENT_HAS_NO_TIMING);
    return cudaSuccess;
}

static cuda_event *find(const void *handle)
{
    cuda_event *event = coop__handle_find(&events, handle);
    if (!event)
        coop__refuse_call(cudaErrorInvalidResourceHandle, "the event %s",
                          coop__handle_was_given(&events, handle) ? "was already destroyed" : "was never created");
    return event;
}

static cuda_error destroy(const void *handle)
{
    cuda_event *event = find(handle);
    if (!event) return cudaErrorInvalidResourceHandle;
    trace_stream(NULL, DESTROY_EVENT, &event->event);
    free(coop__handle_remove(&events, handle));
    return cudaSuccess;
}

cuda_error coop__record_event(const void *handle, coop_stream stream)
{
    cuda_event *event = find(handle);
    cuda_error error = event ? coop__find_stream(&stream, &(cpu_stream *){NULL}) : cudaErrorInvalidResourceHandle;
    if (error) return error;
    coop__cpu_event_record(&event->event, stream);
    event->is_recorded = true;
    return cudaSuccess;
}

/* An event that was never recorded orders nothing. */
static cuda_error follow(coop_stream stream, const void *handle)
{
    cpu_stream *found = NULL;
    cuda_event *event = find(handle);
    cuda_error error = event ? coop__find_stream(&stream, &found) : cudaErrorInvalidResourceHandle;
    if (!error) trace_stream(found, FOLLOW_EVENT, &event->event);
    return error;
}

static cuda_error wait_for(const void *handle)
{
    cuda_event *event = find(handle);
    if (!event) return cudaErrorInvalidResourceHandle;
    trace_stream(NULL, WAIT_FOR_EVENT, &event->event);
    return cudaSuccess;
}

/* It succeeds only when both events have passed, so it orders as a query does. */
static cuda_error get_elapsed_time(float *milliseconds, const void *start_handle, const void *stop_handle)
{
    cuda_event *start = find(start_handle), *stop = start ? find(stop_handle) : NULL;
    if (!stop || !start->has_timing || !stop->has_timing || !start->is_recorded || !stop->is_recorded)
        return cudaErrorInvalidResourceHandle;
    double seconds = 0;
    trace_stream(NULL, WAIT_FOR_EVENT, &start->event);
    coop__cpu_event_seconds(&start->event, &stop->event, &seconds);
    return GIVE(milliseconds, (float)(seconds * 1000));
}

CALL(cudaEventCreate, QUEUES, create(event, 0), void **event)
CALL(cudaEventCreateWithFlags, QUEUES, create(event, flags), void **event, unsigned flags)
CALL(cudaEventDestroy, QUEUES, destroy(event), const void *event)
STREAM_CALL(cudaEventRecord, _ptsz, QUEUES, coop__record_event(event, stream), const void *event, coop_stream stream)
STREAM_CALL(cudaEventRecordWithFlags, _ptsz, QUEUES, coop__record_event(event, stream), const void *event,
            coop_stream stream)
STREAM_CALL(cudaStreamWaitEvent, _ptsz, QUEUES, follow(stream, event), coop_stream stream, const void *event)
CALL(cudaEventSynchronize, WAITS, wait_for(event), const void *event)
CALL(cudaEventQuery, WAITS, wait_for(event), const void *event)
CALL(cudaEventElapsedTime, WAITS, get_elapsed_time(milliseconds, start, stop), float *milliseconds, const void *start,
     const void *stop)
CALL(cudaEventElapsedTime_v2, WAITS, get_elapsed_time(milliseconds, start, stop), float *milliseconds,
     const void *start, const void *stop)
