/* Memory and copies: the checks that both back ends share. */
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

void *coop_host_malloc(size_t bytes)
{
    const coop__backend *backend = coop__active_backend();
    void *host = NULL;
    if (!backend || check_size(__func__, bytes) || backend->allocate_pinned(&host, bytes ? bytes : 1)) return NULL;
    return host;
}

coop_status coop_host_free(void *host)
{
    if (!host) return COOP_OK;
    const coop__backend *backend = coop__active_backend();
    return backend ? backend->release_pinned(host) : COOP_NO_DEVICE;
}

static coop_status check_transfer(const coop__transfer *t, coop_stream stream)
{
    bool fills = t->kind == COOP__FILL;
    coop_status status = coop__check_stream(t->call, stream);
    if (!status) status = check_range(t->call, fills ? "device" : "destination", t->to, t->bytes);
    if (!status && !fills) status = check_range(t->call, "source", t->from, t->bytes);
    if (status || !t->bytes || fills) return status;

    if (t->kind == COOP__UPLOAD) return check_host_side(t->call, "source", t->from, t->to);
    if (t->kind == COOP__DOWNLOAD) return check_host_side(t->call, "destination", t->to, t->from);
    uintptr_t a = (uintptr_t)t->to, b = (uintptr_t)t->from;
    if ((a > b ? a - b : b - a) >= t->bytes) return COOP_OK;
    return coop__fail(COOP_INVALID, "%s: the %zu bytes at %p and at %p overlap", t->call, t->bytes, t->to, t->from);
}

static coop_status transfer_and_wait(coop__transfer t)
{
    coop_status status = check_transfer(&t, NULL);
    if (status) return status;
    const coop__backend *backend = coop__active_backend();
    if (!t.bytes) return backend->stream_synchronize(NULL);
    if (t.kind == COOP__FILL) return backend->fill(t.to, t.byte, t.bytes);
    return (t.kind == COOP__UPLOAD ? backend->upload : backend->download)(t.to, t.from, t.bytes);
}

static coop_status queue_transfer(coop__transfer t, coop_stream stream)
{
    coop_status status = check_transfer(&t, stream);
    return status || !t.bytes ? status : coop__active_backend()->transfer(&t, stream);
}

coop_status coop_upload(void *device, const void *host, size_t bytes)
{
    return transfer_and_wait((coop__transfer){__func__, COOP__UPLOAD, device, host, .bytes = bytes});
}

coop_status coop_download(void *host, const void *device, size_t bytes)
{
    return transfer_and_wait((coop__transfer){__func__, COOP__DOWNLOAD, host, device, .bytes = bytes});
}

coop_status coop_memset(void *device, int byte, size_t bytes)
{
    return transfer_and_wait((coop__transfer){__func__, COOP__FILL, device, .byte = byte, .bytes = bytes});
}

coop_status coop_upload_async(void *device, const void *host, size_t bytes, coop_stream stream)
{
    return queue_transfer((coop__transfer){__func__, COOP__UPLOAD, device, host, .bytes = bytes}, stream);
}

coop_status coop_download_async(void *host, const void *device, size_t bytes, coop_stream stream)
{
    return queue_transfer((coop__transfer){__func__, COOP__DOWNLOAD, host, device, .bytes = bytes}, stream);
}

coop_status coop_memset_async(void *device, int byte, size_t bytes, coop_stream stream)
{
    return queue_transfer((coop__transfer){__func__, COOP__FILL, device, .byte = byte, .bytes = bytes}, stream);
}

coop_status coop_copy(void *to, const void *from, size_t bytes, coop_stream stream)
{
    return queue_transfer((coop__transfer){__func__, COOP__COPY_ON_DEVICE, to, from, .bytes = bytes}, stream);
}
