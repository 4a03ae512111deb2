/*
 * The driver does not check a stream's handle, and soon gives a destroyed one to the next stream that anyone makes. So
 * coop holds its own last few back from the driver: while it does, such a handle can only be a mistake.
 *
 * Other CUDA code may destroy one of coop's streams, or its whole context. A record therefore counts only while the
 * handle still has the id that it had when coop made it.
 */
#include "streams.h"
#include "context.h"

#include "runtime/handles.h"
#include "runtime/locks.h"

#include <search.h>
#include <stdlib.h>

typedef struct own_stream {
    union {
        coop__handle key;
        CUstream handle;
    };
    coop__u64 context, id;
    bool destroyed;
    struct own_stream *next_held_back;
} own_stream;

static void *own_streams;     /* a tree, by handle */
static own_stream *held_back; /* last destroyed first */

static own_stream *find(CUstream handle)
{
    own_stream **node = (own_stream **)tfind(&(own_stream){.handle = handle}, &own_streams, coop__compare_handles);
    return node ? *node : NULL;
}

static void forget(own_stream *own)
{
    own_stream **link = &held_back;
    while (*link && *link != own) link = &(*link)->next_held_back;
    if (*link) *link = own->next_held_back;
    tdelete(own, &own_streams, coop__compare_handles);
    free(own);
}

/* Asking for the id would spoil a capture. */
static bool is_unchanged(const own_stream *own)
{
    CUstreamCaptureStatus capture = 0;
    coop__u64 id = 0;
    return !coop__driver.cuStreamIsCapturing(own->handle, &capture) && !capture
           && !coop__driver.cuStreamGetId(own->handle, &id) && id == own->id;
}

/* Without a record, the stream is as one of another library's. */
static void remember(CUstream handle, coop__u64 context)
{
    own_stream *stale = find(handle), *own = malloc(sizeof *own);
    if (stale) forget(stale);
    if (!own) return;
    *own = (own_stream){.handle = handle, .context = context};
    if (coop__driver.cuStreamGetId(handle, &own->id) || !tsearch(own, &own_streams, coop__compare_handles)) free(own);
}

/* Such a stream is ordered with the default one, so a download sees its work, as on the CPU. */
coop_status coop__cuda_stream_create(coop_stream *stream)
{
    coop__u64 context = 0;
    coop_status status = coop__cuda_enter(&context);
    if (!status) status = coop__cuda_status(coop__driver.cuStreamCreate(stream, 0), "create a stream");
    if (status) return status;
    coop__lock(LOCK_CUDA_STREAMS);
    remember(*stream, context);
    coop__unlock(LOCK_CUDA_STREAMS);
    return COOP_OK;
}

bool coop__cuda_stream_is_destroyed(coop_stream stream)
{
    coop__lock(LOCK_CUDA_STREAMS);
    own_stream *own = find(stream);
    bool was_destroyed = own && own->destroyed, is_destroyed = was_destroyed && is_unchanged(own);
    if (was_destroyed && !is_destroyed) forget(own);
    coop__unlock(LOCK_CUDA_STREAMS);
    return is_destroyed;
}

coop_status coop__cuda_stream_synchronize(coop_stream stream)
{
    coop_status status = coop__cuda_enter(NULL);
    return status ? status : coop__cuda_status(coop__driver.cuStreamSynchronize(stream), "wait for a stream");
}

/* The driver keeps a destroyed event until the wait is over. */
coop_status coop__cuda_stream_wait(coop_stream stream, coop_stream other)
{
    coop_status status = coop__cuda_enter_whole();
    if (status) return status;
    CUevent event = NULL;
    CUresult result = coop__driver.cuEventCreate(&event, COOP__CU_EVENT_DISABLE_TIMING);
    if (!result) {
        result = coop__driver.cuEventRecord(event, other);
        if (!result) result = coop__driver.cuStreamWaitEvent(stream, event, 0);
        coop__driver.cuEventDestroy(event);
    }
    return coop__cuda_status(result, "make a stream wait for another");
}

/* Gives the one that the driver must now destroy, or null. It is of the same context, which is known to be alive. */
static own_stream *hold_back(own_stream *own)
{
    own->destroyed = true;
    own->next_held_back = held_back;
    held_back = own;
    int kept = 0;
    for (own_stream *other = own; other; other = other->next_held_back) {
        if (other->context == own->context && ++kept > COOP__HELD_BACK_STREAMS) return other;
    }
    return NULL;
}

coop_status coop__cuda_stream_destroy(coop_stream stream)
{
    coop__lock(LOCK_CUDA_STREAMS);
    own_stream *own = find(stream);
    if (own && !own->destroyed && is_unchanged(own)) {
        own = hold_back(own);
        stream = own ? own->handle : NULL;
    }
    if (own) forget(own);
    coop__unlock(LOCK_CUDA_STREAMS);
    return stream ? coop__cuda_status(coop__driver.cuStreamDestroy(stream), "destroy a stream") : COOP_OK;
}
