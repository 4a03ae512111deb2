/* Streams. The checker keeps their order, with that of the default stream; see check/queues.h. */
#include "runtime.h"

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

static cuda_error create(coop_stream *stream, unsigned flags, int priority)
{
    if (!stream || flags > STREAM_IS_NON_BLOCKING) return cudaErrorInvalidValue;
    if (coop__cpu_stream_create(stream)) return cudaErrorMemoryAllocation;
    cpu_stream *made = coop__cpu_stream(*stream);
    made->is_non_blocking = flags;
    made->priority = priority < GREATEST_PRIORITY ? GREATEST_PRIORITY
                     : priority > LEAST_PRIORITY  ? LEAST_PRIORITY
                                                  : priority;
    return cudaSuccess;
}

/* A thread's own default stream is like any blocking one. */
cuda_error coop__find_stream(coop_stream *stream, cpu_stream **found)
{
    static _Thread_local coop_stream own;
    uintptr_t number = (uintptr_t)*stream;
    if (number == PER_THREAD_STREAM || (!number && coop__call_is_per_thread())) {
        if (!own && create(&own, 0, LEAST_PRIORITY)) return cudaErrorMemoryAllocation;
        *stream = own;
    } else if (number == LEGACY_STREAM) {
        *stream = NULL;
    }
    *found = coop__cpu_stream(*stream);
    if (*found && (!*stream || (*found)->number)) return cudaSuccess;
    return coop__refuse_call(cudaErrorInvalidResourceHandle, "the stream %s",
                             *found ? "was never created" : "was already destroyed");
}

static cuda_error check(coop_stream stream) { return coop__find_stream(&stream, &(cpu_stream *){NULL}); }

static cuda_error destroy(coop_stream stream)
{
    if ((uintptr_t)stream <= PER_THREAD_STREAM) return cudaErrorInvalidResourceHandle;
    cuda_error error = check(stream);
    if (!error) coop__cpu_stream_destroy(stream);
    return error;
}

static cuda_error wait_for(coop_stream stream)
{
    cpu_stream *found = NULL;
    cuda_error error = coop__find_stream(&stream, &found);
    if (!error) trace_stream(found, WAIT_FOR_STREAM, NULL);
    return error;
}

CALL(cudaStreamCreate, QUEUES, create(stream, 0, LEAST_PRIORITY), coop_stream *stream)
CALL(cudaStreamCreateWithFlags, QUEUES, create(stream, flags, LEAST_PRIORITY), coop_stream *stream, unsigned flags)
CALL(cudaStreamCreateWithPriority, QUEUES, create(stream, flags, priority), coop_stream *stream, unsigned flags,
     int priority)
CALL(cudaStreamDestroy, QUEUES, destroy(stream), coop_stream stream)
STREAM_CALL(cudaStreamSynchronize, _ptsz, WAITS, wait_for(stream), coop_stream stream)
/* The work is always done, and a query that succeeds orders as a wait does. */
STREAM_CALL(cudaStreamQuery, _ptsz, WAITS, wait_for(stream), coop_stream stream)

#define STREAM_PROPERTY(name, type, value)                         \
    static cuda_error get_##name(coop_stream stream, type *result) \
    {                                                              \
        cpu_stream *found = NULL;                                  \
        cuda_error error = coop__find_stream(&stream, &found);     \
        return error ? error : GIVE(result, value);                \
    }                                                              \
    STREAM_CALL(name, _ptsz, QUEUES, get_##name(stream, result), coop_stream stream, type *result)

STREAM_PROPERTY(cudaStreamGetFlags, unsigned, found->is_non_blocking)
STREAM_PROPERTY(cudaStreamGetPriority, int, found->priority)
STREAM_PROPERTY(cudaStreamGetId, unsigned long long, found->number)
STREAM_PROPERTY(cudaStreamGetDevice, int, 0)
/* No capture can begin. */
STREAM_PROPERTY(cudaStreamIsCapturing, int, 0)
STREAM_PROPERTY(cudaStreamGetCaptureInfo, int, 0)
STREAM_PROPERTY(cudaStreamGetCaptureInfo_v2, int, 0)

static cuda_error get_priority_range(int *least, int *greatest)
{
    if (least) *least = LEAST_PRIORITY;
    if (greatest) *greatest = GREATEST_PRIORITY;
    return cudaSuccess;
}

CALL(cudaDeviceGetStreamPriorityRange, ANSWERS, get_priority_range(least, greatest), int *least, int *greatest)

/* These only tune caches and the placement of pages, so their further arguments are not read. */
STREAM_CALL(cudaStreamSetAttribute, _ptsz, QUEUES, check(stream), coop_stream stream)
STREAM_CALL(cudaStreamCopyAttributes, _ptsz, QUEUES, check(stream), coop_stream stream)
STREAM_CALL(cudaStreamAttachMemAsync, _ptsz, QUEUES, check(stream), coop_stream stream)

/*
 * A host function runs at once, without the lock. It may signal any host thread, in ways that the checker cannot see,
 * so the whole host counts as having waited for the stream.
 */
static cuda_error await_turn(const char *call, bool per_thread, coop_stream stream, cuda_error *fault)
{
    cuda_error error = coop__begin_call(call, QUEUES, per_thread);
    *fault = coop__learn_of_fault();
    return coop__end_call(error ? error : wait_for(stream));
}

#define HOST_FUNCTION_CALLS(suffix, per_thread)                                                                \
    EXPORTED(cuda_error, cudaLaunchHostFunc##suffix, coop_stream stream, void (*function)(void *), void *data) \
    {                                                                                                          \
        cuda_error fault, error = await_turn("cudaLaunchHostFunc", per_thread, stream, &fault);                \
        if (!error && !fault) function(data);                                                                  \
        return error;                                                                                          \
    }                                                                                                          \
    EXPORTED(cuda_error, cudaStreamAddCallback##suffix, coop_stream stream,                                    \
             void (*function)(coop_stream, cuda_error, void *), void *data)                                    \
    {                                                                                                          \
        cuda_error fault, error = await_turn("cudaStreamAddCallback", per_thread, stream, &fault);             \
        if (!error) function(stream, fault, data);                                                             \
        return error;                                                                                          \
    }

HOST_FUNCTION_CALLS(, false)
HOST_FUNCTION_CALLS(_ptsz, true)
