/* Device memory: the checks that both back ends share. */
#include "runtime.h"

#include <stdint.h>

/* The largest sizes are nearly always negative numbers that were converted. */
static coop_status check_size(const char *call, size_t bytes)
{
    if (bytes <= PTRDIFF_MAX) return COOP_OK;
    return coop__fail(COOP_INVALID, "%s: %zu bytes is too large for any memory; was the size negative?", call, bytes);
}

static coop_status check_range(const char *call, const char *role, const void *start, size_t bytes)
{
    if (bytes && !start) return coop__fail(COOP_INVALID, "%s: the %s pointer is null", call, role);
    return check_size(call, bytes);
}

static coop_status check_transfer(const char *call, const void *to, const void *from, size_t bytes)
{
    coop_status status = check_range(call, "destination", to, bytes);
    return status ? status : check_range(call, "source", from, bytes);
}

void *coop_malloc(size_t bytes)
{
    const coop__backend *backend = coop__active_backend();
    void *device = NULL;
    /* Null must mean failure, so an empty allocation still gets an address. */
    if (!backend || check_size("coop_malloc", bytes) || backend->allocate(&device, bytes ? bytes : 1)) return NULL;
    return device;
}

coop_status coop_free(void *device)
{
    if (!device) return COOP_OK;
    const coop__backend *backend = coop__active_backend();
    return backend ? backend->release(device) : COOP_NO_DEVICE;
}

coop_status coop_upload(void *device, const void *host, size_t bytes)
{
    const coop__backend *backend = coop__active_backend();
    coop_status status = backend ? check_transfer("coop_upload", device, host, bytes) : COOP_NO_DEVICE;
    if (status) return status;
    return bytes ? backend->upload(device, host, bytes) : backend->stream_synchronize(NULL);
}

coop_status coop_download(void *host, const void *device, size_t bytes)
{
    const coop__backend *backend = coop__active_backend();
    coop_status status = backend ? check_transfer("coop_download", host, device, bytes) : COOP_NO_DEVICE;
    if (status) return status;
    return bytes ? backend->download(host, device, bytes) : backend->stream_synchronize(NULL);
}

coop_status coop_memset(void *device, int byte, size_t bytes)
{
    const coop__backend *backend = coop__active_backend();
    coop_status status = backend ? check_range("coop_memset", "device", device, bytes) : COOP_NO_DEVICE;
    if (status) return status;
    return bytes ? backend->fill(device, byte, bytes) : backend->stream_synchronize(NULL);
}

coop_status coop_copy(void *to, const void *from, size_t bytes, coop_stream stream)
{
    coop_status status = coop__check_stream("coop_copy", stream);
    if (!status) status = check_transfer("coop_copy", to, from, bytes);
    if (status || !bytes) return status;

    uintptr_t a = (uintptr_t)to, b = (uintptr_t)from;
    if ((a > b ? a - b : b - a) < bytes) {
        return coop__fail(COOP_INVALID, "coop_copy: the %zu bytes at %p and at %p overlap", bytes, to, from);
    }
    return coop__active_backend()->copy(to, from, bytes, stream);
}
