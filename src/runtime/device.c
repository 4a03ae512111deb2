/* Devices, streams and timers: the checks that both back ends share. */
#include "runtime.h"

#include <stdlib.h>

struct coop__timer {
    const coop__backend *backend;
    void *start, *stop;
    coop_stream stream;
    bool started;
};

/* Finds the back end for a call whose `argument` must not be null. */
static coop_status begin(const coop__backend **backend, const char *call, const void *argument)
{
    *backend = coop__active_backend();
    if (!*backend) return COOP_NO_DEVICE;
    if (argument) return COOP_OK;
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
    const coop__backend *backend = coop__active_backend();
    return backend ? backend->synchronize() : COOP_NO_DEVICE;
}

coop_status coop_stream_create(coop_stream *stream)
{
    const coop__backend *backend;
    coop_status status = begin(&backend, __func__, stream);
    return status ? status : backend->stream_create(stream);
}

coop_status coop_stream_synchronize(coop_stream stream)
{
    const coop__backend *backend = coop__active_backend();
    return backend ? backend->stream_synchronize(stream) : COOP_NO_DEVICE;
}

coop_status coop_stream_destroy(coop_stream stream)
{
    if (!stream) return COOP_OK;
    const coop__backend *backend = coop__active_backend();
    return backend ? backend->stream_destroy(stream) : COOP_NO_DEVICE;
}

coop_status coop_timer_create(coop_timer *timer)
{
    const coop__backend *backend;
    coop_status status = begin(&backend, __func__, (const void *)timer);
    if (status) return status;

    *timer = calloc(1, sizeof **timer);
    if (!*timer) return coop__fail(COOP_NO_MEMORY, "there is no host memory left for a timer");
    (*timer)->backend = backend;
    status = backend->event_create(&(*timer)->start);
    if (!status) status = backend->event_create(&(*timer)->stop);
    if (status) {
        coop_timer_destroy(*timer);
        *timer = NULL;
    }
    return status;
}

coop_status coop_timer_start(coop_timer timer, coop_stream stream)
{
    if (!timer) return coop__fail(COOP_INVALID, "coop_timer_start: the timer is null");
    coop_status status = timer->backend->event_record(timer->start, stream);
    timer->stream = stream;
    timer->started = !status;
    return status;
}

coop_status coop_timer_stop(coop_timer timer, double *seconds)
{
    if (!timer || !seconds) return coop__fail(COOP_INVALID, "coop_timer_stop: an argument is null");
    if (!timer->started) return coop__fail(COOP_INVALID, "coop_timer_stop: the timer was never started");
    coop_status status = timer->backend->event_record(timer->stop, timer->stream);
    return status ? status : timer->backend->event_seconds(timer->start, timer->stop, seconds);
}

coop_status coop_timer_destroy(coop_timer timer)
{
    if (!timer) return COOP_OK;
    coop_status first = timer->start ? timer->backend->event_destroy(timer->start) : COOP_OK;
    coop_status second = timer->stop ? timer->backend->event_destroy(timer->stop) : COOP_OK;
    free(timer);
    return second ? second : first;
}
