/* Device memory. Pointers may come from any CUDA code, so the driver judges them, and coop only explains. */
#include "memory.h"
#include "context.h"

#include <string.h>

/* Fails with the reason if the range is not within one allocation. */
static coop_status explain_range(const char *call, const void *device, size_t bytes)
{
    CUdeviceptr base = 0;
    size_t size = 0;
    if (coop__driver.cuMemGetAddressRange(&base, &size, coop__cuda_address(device))) {
        return coop__fail(COOP_INVALID, "%s: %p is not device memory, or was already freed", call, device);
    }
    size_t offset = (size_t)(coop__cuda_address(device) - base);
    if (bytes <= size - offset) return COOP_OK;
    return coop__fail(COOP_INVALID, "%s: %zu bytes at offset %zu pass the end of an allocation of %zu bytes", call,
                      bytes, offset, size);
}

static coop_status access_status(CUresult result, const char *call, const void *device, size_t bytes)
{
    if (result == COOP__CUDA_ERROR_INVALID_VALUE && explain_range(call, device, bytes)) return COOP_INVALID;
    return coop__cuda_status(result, "do %s of %zu bytes at %p", call, bytes, device);
}

coop_status coop__cuda_allocate(void **device, size_t bytes)
{
    coop_status status = coop__cuda_enter(NULL);
    if (status) return status;
    CUdeviceptr address = 0;
    CUstreamCaptureMode mode = coop__cuda_relax_capture();
    CUresult result = coop__driver.cuMemAlloc(&address, bytes);
    coop__cuda_restore_capture(mode);
    memcpy((void *)device, &address, sizeof *device);
    return coop__cuda_status(result, "allocate %zu bytes of device memory", bytes);
}

coop_status coop__cuda_release(void *device)
{
    coop_status status = coop__cuda_enter(NULL);
    if (status) return status;
    CUstreamCaptureMode mode = coop__cuda_relax_capture();
    CUresult result = coop__driver.cuMemFree(coop__cuda_address(device));
    coop__cuda_restore_capture(mode);
    if (result == COOP__CUDA_ERROR_INVALID_VALUE) {
        return coop__fail(COOP_INVALID, "coop_free: %p is not the start of an allocation, or was already freed",
                          device);
    }
    return coop__cuda_status(result, "free device memory");
}

/* An upload and a fill may return before they are done. Waiting orders them before work on any stream. */

coop_status coop__cuda_upload(void *device, const void *host, size_t bytes)
{
    coop_status status = coop__cuda_enter(NULL);
    if (status) return status;
    CUresult result = coop__driver.cuMemcpyHtoD(coop__cuda_address(device), host, bytes);
    if (!result) result = coop__driver.cuStreamSynchronize(NULL);
    return access_status(result, "coop_upload", device, bytes);
}

coop_status coop__cuda_fill(void *device, int byte, size_t bytes)
{
    coop_status status = coop__cuda_enter(NULL);
    if (status) return status;
    CUresult result = coop__driver.cuMemsetD8Async(coop__cuda_address(device), (unsigned char)byte, bytes, NULL);
    if (!result) result = coop__driver.cuStreamSynchronize(NULL);
    return access_status(result, "coop_memset", device, bytes);
}

coop_status coop__cuda_download(void *host, const void *device, size_t bytes)
{
    coop_status status = coop__cuda_enter(NULL);
    if (status) return status;
    CUresult result = coop__driver.cuMemcpyDtoH(host, coop__cuda_address(device), bytes);
    return access_status(result, "coop_download", device, bytes);
}

static CUresult queue(const coop__transfer *t, CUstream stream)
{
    CUdeviceptr to = coop__cuda_address(t->to), from = coop__cuda_address(t->from);
    switch (t->kind) {
    case COOP__UPLOAD: return coop__driver.cuMemcpyHtoDAsync(to, t->from, t->bytes, stream);
    case COOP__DOWNLOAD: return coop__driver.cuMemcpyDtoHAsync(t->to, from, t->bytes, stream);
    case COOP__FILL: return coop__driver.cuMemsetD8Async(to, (unsigned char)t->byte, t->bytes, stream);
    default: return coop__driver.cuMemcpyDtoDAsync(to, from, t->bytes, stream);
    }
}

coop_status coop__cuda_transfer(const coop__transfer *transfer, coop_stream stream)
{
    bool is_on_device = transfer->kind == COOP__COPY_ON_DEVICE;
    coop_status status = is_on_device ? coop__cuda_enter(NULL) : coop__cuda_enter_whole();
    if (status) return status;
    CUresult result = queue(transfer, stream);
    if (result == COOP__CUDA_ERROR_INVALID_VALUE && is_on_device
        && explain_range(transfer->call, transfer->from, transfer->bytes))
        return COOP_INVALID;
    return access_status(result, transfer->call, transfer->kind == COOP__DOWNLOAD ? transfer->from : transfer->to,
                         transfer->bytes);
}

/* It is pinned for every device. */
coop_status coop__cuda_allocate_pinned(void **host, size_t bytes)
{
    coop_status status = coop__cuda_enter_whole();
    if (status) return status;
    CUstreamCaptureMode mode = coop__cuda_relax_capture();
    CUresult result = coop__driver.cuMemHostAlloc(host, bytes, COOP__CU_MEMHOSTALLOC_PORTABLE);
    coop__cuda_restore_capture(mode);
    return coop__cuda_status(result, "allocate %zu bytes of pinned memory", bytes);
}

coop_status coop__cuda_release_pinned(void *host)
{
    coop_status status = coop__cuda_enter_whole();
    if (status) return status;
    CUstreamCaptureMode mode = coop__cuda_relax_capture();
    CUresult result = coop__driver.cuMemFreeHost(host);
    coop__cuda_restore_capture(mode);
    if (result == COOP__CUDA_ERROR_INVALID_VALUE)
        return coop__fail(COOP_INVALID, "coop_host_free: %p does not come from coop_host_malloc, or was already freed",
                          host);
    return coop__cuda_status(result, "free pinned memory");
}

typedef enum { CANNOT_TELL, ORDINARY_HOST_MEMORY, DEVICE_MEMORY, PINNED_OR_MANAGED } memory_kind;

static memory_kind kind_of(const void *address)
{
    unsigned type = 0, is_managed = 0;
    CUpointer_attribute names[] = {COOP__CU_POINTER_ATTRIBUTE_MEMORY_TYPE, COOP__CU_POINTER_ATTRIBUTE_IS_MANAGED};
    void *values[] = {&type, &is_managed};
    coop__cuPointerGetAttributes_type *get = coop__driver.cuPointerGetAttributes;
    if (!get || get(2, names, values, coop__cuda_address(address))) return CANNOT_TELL;
    if (!type) return ORDINARY_HOST_MEMORY;
    return type == COOP__CU_MEMORYTYPE_DEVICE && !is_managed ? DEVICE_MEMORY : PINNED_OR_MANAGED;
}

bool coop__cuda_is_device_only(const void *address) { return kind_of(address) == DEVICE_MEMORY; }

/* Some systems let a GPU use all host memory. And what a graph allocates for itself exists only once it runs. */
bool coop__cuda_is_host_only(const void *address, coop_stream stream)
{
    if (kind_of(address) != ORDINARY_HOST_MEMORY) return false;
    CUdevice device = 0;
    int uses_host_memory = 0;
    CUstreamCaptureStatus capture = 0;
    coop__cuda_get_device(&device);
    coop__driver.cuDeviceGetAttribute(&uses_host_memory, COOP__CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, device);
    if (stream) coop__driver.cuStreamIsCapturing(stream, &capture);
    return !uses_host_memory && !capture;
}
