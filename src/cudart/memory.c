/* Plain, pitched, pinned, managed and stream-ordered memory. The host and a kernel have the same address for each. */
#include "modules.h"

#include <stdlib.h>

bool coop__find_live_allocation(const void *address, device_allocation *found)
{
    return coop__find_allocation(address, found) && !found->freed
           && (uintptr_t)address - (uintptr_t)found->start < found->bytes;
}

static cuda_error allocate(void **memory, size_t bytes, memory_kind kind)
{
    if (!memory) return cudaErrorInvalidValue;
    *memory = NULL;
    return bytes && coop__cpu_allocate_as(memory, bytes, kind) ? cudaErrorMemoryAllocation : cudaSuccess;
}

static cuda_error allocate_rows(void **memory, size_t *pitch, size_t width, size_t height, size_t depth)
{
    enum { PITCH_ALIGNMENT = 512 };
    size_t bytes = 0;
    if (!pitch) return cudaErrorInvalidValue;
    *pitch = width + -width % PITCH_ALIGNMENT;
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &bytes)
        || __builtin_mul_overflow(bytes, depth, &bytes))
        return cudaErrorMemoryAllocation;
    return allocate(memory, bytes, DEVICE_ONLY);
}

static cuda_error allocate_3d(cuda_pitched *memory, cuda_extent extent)
{
    if (!memory) return cudaErrorInvalidValue;
    *memory = (cuda_pitched){.width = extent.x, .height = extent.y};
    return allocate_rows(&memory->start, &memory->pitch, extent.x, extent.y, extent.z);
}

/* Finds what a call may free. cudaFree takes device and managed memory alike. */
static cuda_error find_whole(const void *memory, memory_kind kind, device_allocation *found)
{
    static const char *const calls[] = {[DEVICE_ONLY] = "cudaFree",
                                        [MANAGED] = "cudaFree",
                                        [PINNED] = "cudaFreeHost",
                                        [REGISTERED] = "cudaHostUnregister"};
    cuda_error error = kind == REGISTERED ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue;
    if (!coop__find_allocation(memory, found) || found->name)
        return coop__refuse_call(error, "%p does not come from CUDA, or was already freed", memory);
    phrase name = coop__allocation_name(found, "");
    if (found->freed) return coop__refuse_call(error, "%s was already freed", name.text);
    if (found->start != memory) return coop__refuse_call(error, "the pointer is not the start of %s", name.text);
    if ((found->kind == MANAGED ? DEVICE_ONLY : found->kind) == kind) return cudaSuccess;
    return coop__refuse_call(error, "%s needs %s", name.text, calls[found->kind]);
}

static cuda_error release(void *memory, memory_kind kind)
{
    if (!memory && kind != REGISTERED) return cudaSuccess;
    device_allocation found;
    cuda_error error = coop__learn_of_fault();
    if (!error) error = find_whole(memory, kind, &found);
    if (!error) coop__cpu_release(memory);
    return error;
}

static cuda_error register_memory(void *memory, size_t bytes)
{
    if (!memory || !bytes || bytes > PTRDIFF_MAX) return cudaErrorInvalidValue;
    coop_status status = coop__cpu_register(memory, bytes);
    if (status == COOP_INVALID) return cudaErrorHostMemoryAlreadyRegistered;
    return status ? cudaErrorMemoryAllocation : cudaSuccess;
}

CALL(cudaMalloc, QUEUES, allocate(memory, bytes, DEVICE_ONLY), void **memory, size_t bytes)
CALL(cudaMallocManaged, QUEUES, allocate(memory, bytes, MANAGED), void **memory, size_t bytes)
CALL(cudaMallocHost, QUEUES, allocate(memory, bytes, PINNED), void **memory, size_t bytes)
CALL(cudaHostAlloc, QUEUES, allocate(memory, bytes, PINNED), void **memory, size_t bytes)
CALL(cudaMallocPitch, QUEUES, allocate_rows(memory, pitch, width, height, 1), void **memory, size_t *pitch,
     size_t width, size_t height)
CALL(cudaMalloc3D, QUEUES, allocate_3d(memory, extent), cuda_pitched *memory, cuda_extent extent)
CALL(cudaHostRegister, QUEUES, register_memory(memory, bytes), void *memory, size_t bytes)
CALL(cudaFree, QUEUES, release(memory, DEVICE_ONLY), void *memory)
CALL(cudaFreeHost, QUEUES, release(memory, PINNED), void *memory)
CALL(cudaHostUnregister, QUEUES, release(memory, REGISTERED), void *memory)

/* To allocate or free in a stream is to write all of the memory there. Another stream's use must be ordered with it. */
static void trace_ownership(const device_allocation *allocation, cpu_stream *stream)
{
    coop__cpu_checker->transfer(&(cpu_transfer){.call = coop__current_call(),
                                                .stream = stream,
                                                .to = {.allocation = allocation},
                                                .bytes = allocation->bytes,
                                                .rows = 1,
                                                .keeps_contents = true});
}

static cuda_error allocate_in_stream(void **memory, size_t bytes, coop_stream stream)
{
    cpu_stream *found = NULL;
    device_allocation allocation;
    cuda_error error = coop__find_stream(&stream, &found);
    if (!error) error = allocate(memory, bytes, DEVICE_ONLY);
    if (!error && coop__find_allocation(*memory, &allocation)) trace_ownership(&allocation, found);
    return error;
}

static cuda_error release_in_stream(void *memory, coop_stream stream)
{
    cpu_stream *found = NULL;
    device_allocation allocation;
    cuda_error error = coop__find_stream(&stream, &found);
    if (error || !memory) return error;
    error = find_whole(memory, DEVICE_ONLY, &allocation);
    if (error) return error;
    trace_ownership(&allocation, found);
    coop__cpu_remove(memory);
    return cudaSuccess;
}

/* Every pool takes straight from the device, and keeps nothing. So one handle stands for all. */
static char pool;

STREAM_CALL(cudaMallocAsync, _ptsz, QUEUES, allocate_in_stream(memory, bytes, stream), void **memory, size_t bytes,
            coop_stream stream)
STREAM_CALL(cudaMallocFromPoolAsync, _ptsz, QUEUES,
            from == &pool ? allocate_in_stream(memory, bytes, stream) : cudaErrorInvalidValue, void **memory,
            size_t bytes, const void *from, coop_stream stream)
STREAM_CALL(cudaFreeAsync, _ptsz, QUEUES, release_in_stream(memory, stream), void *memory, coop_stream stream)
CALL(cudaDeviceGetDefaultMemPool, QUEUES, device ? cudaErrorInvalidDevice : GIVE(handle, &pool), void **handle,
     int device)
CALL(cudaDeviceGetMemPool, QUEUES, device ? cudaErrorInvalidDevice : GIVE(handle, &pool), void **handle, int device)
CALL(cudaDeviceSetMemPool, QUEUES, check_device(device), int device)
CALL(cudaMemPoolCreate, QUEUES, GIVE(handle, &pool), void **handle)

#define POOL_CALL(name) CALL(name, QUEUES, handle == &pool ? cudaSuccess : cudaErrorInvalidValue, const void *handle)
POOL_CALL(cudaMemPoolDestroy)
POOL_CALL(cudaMemPoolSetAttribute)
POOL_CALL(cudaMemPoolSetAccess)
POOL_CALL(cudaMemPoolTrimTo)

static cuda_error get_pointer_attributes(cuda_pointer_attributes *attributes, void *pointer)
{
    enum { NO_DEVICE = -2 };
    device_allocation found;
    cuda_pointer_attributes result = {IS_UNREGISTERED, NO_DEVICE, NULL, pointer};
    if (coop__find_live_allocation(pointer, &found)) {
        result = (cuda_pointer_attributes){IS_HOST, 0, pointer, found.kind == DEVICE_ONLY ? NULL : pointer};
        if (found.kind == DEVICE_ONLY) result.type = IS_DEVICE;
        if (found.kind == MANAGED) result.type = IS_MANAGED;
    }
    return GIVE(attributes, result);
}

static bool has_kind(const void *pointer, memory_kind kind)
{
    device_allocation found;
    return coop__find_live_allocation(pointer, &found) && found.kind == kind;
}

static cuda_error get_device_pointer(void **device, void *host)
{
    return has_kind(host, PINNED) || has_kind(host, REGISTERED) ? GIVE(device, host) : cudaErrorInvalidValue;
}

static cuda_error get_memory_info(size_t *unused, size_t *total)
{
    size_t all = coop__cpu_memory_bytes(), used = coop__cpu_live_bytes();
    if (unused) *unused = used < all ? all - used : 0;
    if (total) *total = all;
    return cudaSuccess;
}

static cuda_error check_managed(const void *pointer)
{
    return has_kind(pointer, MANAGED) ? cudaSuccess : cudaErrorInvalidValue;
}

CALL(cudaPointerGetAttributes, QUEUES, get_pointer_attributes(attributes, pointer), cuda_pointer_attributes *attributes,
     void *pointer)
CALL(cudaHostGetDevicePointer, QUEUES, get_device_pointer(device, host), void **device, void *host)
CALL(cudaMemGetInfo, QUEUES, get_memory_info(unused, total), size_t *unused, size_t *total)
CALL(cudaGetSymbolAddress, QUEUES, memory ? coop__find_variable(symbol, memory, &(size_t){0}) : cudaErrorInvalidValue,
     void **memory, const void *symbol)
CALL(cudaGetSymbolSize, QUEUES, bytes ? coop__find_variable(symbol, &(void *){NULL}, bytes) : cudaErrorInvalidValue,
     size_t *bytes, const void *symbol)
/* Where pages lie changes no result, so the further arguments are not read. */
CALL(cudaMemAdvise, QUEUES, check_managed(pointer), const void *pointer)
STREAM_CALL(cudaMemPrefetchAsync, _ptsz, QUEUES, check_managed(pointer), const void *pointer)
CALL(cudaMemAdvise_v2, QUEUES, check_managed(pointer), const void *pointer)
STREAM_CALL(cudaMemPrefetchAsync_v2, _ptsz, QUEUES, check_managed(pointer), const void *pointer)
