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

coop_status coop__check_on_host(const char *call, const char *role, const void *pointer)
{
    const coop__backend *backend = coop__active_backend();
    if (!backend) return COOP_NO_DEVICE;
    if (!backend->is_device_only(pointer)) return COOP_OK;
    return coop__fail(COOP_INVALID, "%s: the %s pointer %p is device memory, but must be on the host", call, role,
                      pointer);
}

coop_status coop__check_on_device(const char *call, const char *role, const void *pointer, coop_stream stream)
{
    const coop__backend *backend = coop__active_backend();
    if (!backend) return COOP_NO_DEVICE;
    if (!backend->is_host_only(pointer, stream)) return COOP_OK;
    return coop__fail(COOP_INVALID, "%s: the %s pointer %p is not device memory, or was already freed", call, role,
                      pointer);
}

/* Where both pointers are wrong, the two were probably swapped, and the message says so. */
static coop_status check_host_side(const char *call, const char *role, const void *host, const void *device)
{
    coop_status status = coop__check_on_host(call, role, host);
    if (!status || !coop__active_backend()->is_host_only(device, NULL)) return status;
    return coop__fail(status, "%s, and %p is not device memory; the destination comes first", coop_error(), device);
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
    if (!status && bytes) status = check_host_side("coop_upload", "source", host, device);
    if (status) return status;
    return bytes ? backend->upload(device, host, bytes) : backend->stream_synchronize(NULL);
}

coop_status coop_download(void *host, const void *device, size_t bytes)
{
    const coop__backend *backend = coop__active_backend();
    coop_status status = backend ? check_transfer("coop_download", host, device, bytes) : COOP_NO_DEVICE;
    if (!status && bytes) status = check_host_side("coop_download", "destination", host, device);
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
