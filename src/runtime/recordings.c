#include "recordings.h"

#include "locks.h"
#include "runtime.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct recording {
    struct recording *next;
    coop_stream stream;
    int device;
} recording;

static recording *recordings; /* under LOCK_HANDLES */
static atomic_int count;

static int current_device(void)
{
    int device = 0;
    coop__active_backend()->get_device(&device);
    return device;
}

coop_status coop__add_recording(coop_stream stream)
{
    recording *added = malloc(sizeof *added);
    if (!added) return coop__fail(COOP_NO_MEMORY, "there is no host memory left for a graph");
    *added = (recording){.stream = stream, .device = current_device()};
    coop__lock(LOCK_HANDLES);
    added->next = recordings;
    recordings = added;
    count++;
    coop__unlock(LOCK_HANDLES);
    return COOP_OK;
}

bool coop__remove_recording(coop_stream stream)
{
    coop__lock(LOCK_HANDLES);
    recording **link = &recordings;
    while (*link && (*link)->stream != stream) link = &(*link)->next;
    recording *found = *link;
    if (found) {
        *link = found->next;
        count--;
    }
    coop__unlock(LOCK_HANDLES);
    bool was_recording = found;
    free(found);
    return was_recording;
}

/* The stream itself if it is recording or, for the default stream, any of the device's that is. Else null. */
static coop_stream recording_behind(coop_stream stream)
{
    if (!count) return NULL;
    int device = current_device();
    coop__lock(LOCK_HANDLES);
    const recording *r = recordings;
    while (r && (coop__is_default_stream(stream) ? r->device != device : r->stream != stream)) r = r->next;
    coop_stream found = r ? r->stream : NULL;
    coop__unlock(LOCK_HANDLES);
    return found;
}

coop_status coop__check_stream(const char *call, coop_stream stream)
{
    const coop__backend *backend = coop__active_backend();
    if (!backend) return COOP_NO_DEVICE;
    if (stream && backend->stream_is_destroyed(stream))
        return coop__fail(COOP_INVALID, "%s: the stream %p was already destroyed", call, (void *)stream);
    coop_stream busy = coop__is_default_stream(stream) ? recording_behind(stream) : NULL;
    if (!busy) return COOP_OK;
    return coop__fail(COOP_INVALID,
                      "%s: the stream %p is recording a graph, so nothing may use the default stream, or wait for the "
                      "device, until coop_graph_end",
                      call, (void *)busy);
}

coop_status coop__check_running_stream(const char *call, coop_stream stream)
{
    coop_status status = coop__check_stream(call, stream);
    if (status || !recording_behind(stream)) return status;
    return coop__fail(COOP_INVALID,
                      "%s: the stream %p is recording a graph, and takes only launches and copies until coop_graph_end",
                      call, (void *)stream);
}
