/* Devices, streams and timers: the checks that both back ends share. */
#include "handles.h"
#include "recordings.h"
#include "runtime.h"

#include <stdlib.h>

typedef struct {
    coop__handle handle;
    const coop__backend *backend;
    void *start, *stop;
    coop_stream stream;
    bool started;
} timer_state;

static coop__handles timers;

/* Finds the back end for a call that gives its result through `argument`. */
static coop_status begin(const coop__backend **backend, const char *call, const void *argument)
{
    *backend = coop__active_backend();
    if (!*backend) return COOP_NO_DEVICE;
    if (argument) return coop__check_on_host(call, "result", argument);
    coop__fail(COOP_INVALID, "%s: an argument is null", call);
    return COOP_INVALID;
}

coop_status coop_device_count(int *count)
{
    const coop__backend *backend;
    coop_status status = begin(&backend, __func__, count);
    return status ? status : backend->device_count(count);
}

coop_status coop_set_device(int device)
{
    int count = 0;
    coop_status status = coop_device_count(&count);
    if (status) return status;
    if (device < 0 || device >= count) {
        return coop__fail(COOP_NO_DEVICE, "there is no device %d: the %s back end has %d, numbered from 0", device,
                          coop_backend_name(), count);
    }
    return coop__active_backend()->set_device(device);
}

coop_status coop_get_device(int *device)
{
    const coop__backend *backend;
    coop_status status = begin(&backend, __func__, device);
    return status ? status : backend->get_device(device);
}

coop_status coop_get_properties(coop_properties *properties)
{
    const coop__backend *backend;
    coop_status status = begin(&backend, __func__, properties);
    if (status) return status;
    *properties = (coop_properties){0};
    return backend->get_properties(properties);
}

coop_status coop_synchronize(void)
{
    coop_status status = coop__check_stream(__func__, NULL);
    return status ? status : coop__active_backend()->synchronize();
}

coop_status coop_stream_create(coop_stream *stream)
{
    const coop__backend *backend;
    coop_status status = begin(&backend, __func__, stream);
    return status ? status : backend->stream_create(stream);
}

coop_status coop_stream_synchronize(coop_stream stream)
{
    coop_status status = coop__check_running_stream(__func__, stream);
    return status ? status : coop__active_backend()->stream_synchronize(stream);
}

coop_status coop_stream_wait(coop_stream stream, coop_stream other)
{
    coop_status status = coop__check_running_stream(__func__, stream);
    if (!status) status = coop__check_running_stream(__func__, other);
    return status || stream == other ? status : coop__active_backend()->stream_wait(stream, other);
}

coop_status coop_stream_destroy(coop_stream stream)
{
    if (!stream) return COOP_OK;
    coop_status status = coop__check_running_stream(__func__, stream);
    return status ? status : coop__active_backend()->stream_destroy(stream);
}

static coop_status refuse_timer(const char *call, coop_timer timer)
{
    if (!timer) return coop__fail(COOP_INVALID, "%s: the timer is null", call);
    return coop__fail(COOP_INVALID, "%s: the timer %p %s", call, (void *)timer,
                      coop__handle_was_given(&timers, timer) ? "was already destroyed"
                                                             : "does not come from coop_timer_create");
}

coop_status coop_timer_create(coop_timer *timer)
{
    const coop__backend *backend;
    coop_status status = begin(&backend, __func__, (const void *)timer);
    if (status) return status;

    *timer = coop__handle_create(&timers, sizeof(timer_state));
    timer_state *state = coop__handle_find(&timers, *timer);
    if (!state) return coop__fail(COOP_NO_MEMORY, "there is no host memory left for a timer");
    state->backend = backend;
    status = backend->event_create(&state->start);
    if (!status) status = backend->event_create(&state->stop);
    if (status) {
        coop_timer_destroy(*timer);
        *timer = NULL;
    }
    return status;
}

coop_status coop_timer_start(coop_timer timer, coop_stream stream)
{
    timer_state *state = coop__handle_find(&timers, timer);
    if (!state) return refuse_timer(__func__, timer);
    coop_status status = coop__check_running_stream(__func__, stream);
    if (status) return status;
    status = state->backend->event_record(state->start, stream);
    state->stream = stream;
    state->started = !status;
    return status;
}

coop_status coop_timer_stop(coop_timer timer, double *seconds)
{
    if (!timer || !seconds) return coop__fail(COOP_INVALID, "coop_timer_stop: an argument is null");
    const timer_state *state = coop__handle_find(&timers, timer);
    if (!state) return refuse_timer(__func__, timer);
    if (!state->started) return coop__fail(COOP_INVALID, "coop_timer_stop: the timer was never started");
    coop_status status = coop__check_on_host(__func__, "result", seconds);
    if (!status) status = coop__check_running_stream(__func__, state->stream);
    if (!status) status = state->backend->event_record(state->stop, state->stream);
    return status ? status : state->backend->event_seconds(state->start, state->stop, seconds);
}

coop_status coop_timer_destroy(coop_timer timer)
{
    if (!timer) return COOP_OK;
    timer_state *state = coop__handle_remove(&timers, timer);
    if (!state) return refuse_timer(__func__, timer);
    coop_status first = state->start ? state->backend->event_destroy(state->start) : COOP_OK;
    coop_status second = state->stop ? state->backend->event_destroy(state->stop) : COOP_OK;
    free(state);
    return second ? second : first;
}
