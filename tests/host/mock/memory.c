/* Device memory, which is the host's. */
#include "internal.h"

static struct {
    char *start;
    size_t bytes;
} allocations[MOST_ALLOCATIONS];

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes)
{
    CUresult result = bytes > MOCK_MEMORY ? COOP__CUDA_ERROR_OUT_OF_MEMORY : mock_unsafe_call_error();
    if (result) return mock_answer(result);
    char *start = malloc(bytes);
    if (!start) abort();
    memset(start, 0xAB, bytes);

    pthread_mutex_lock(&mock_lock);
    int i = 0;
    while (allocations[i].start) {
        if (++i == MOST_ALLOCATIONS) abort();
    }
    allocations[i].start = start;
    allocations[i].bytes = bytes;
    pthread_mutex_unlock(&mock_lock);
    mock_cuda.allocations++;
    mock_cuda.live_allocations++;
    *address = (uintptr_t)start;
    return mock_answer(0);
}

/* The allocation that holds the whole range, or -1. */
static int find_allocation(CUdeviceptr address, size_t bytes)
{
    pthread_mutex_lock(&mock_lock);
    int i = MOST_ALLOCATIONS - 1;
    for (; i >= 0; i--) {
        CUdeviceptr start = (uintptr_t)allocations[i].start;
        if (start && address >= start && address + bytes <= start + allocations[i].bytes) break;
    }
    pthread_mutex_unlock(&mock_lock);
    return i;
}

char *mock_find_memory(CUdeviceptr address, size_t bytes)
{
    int i = find_allocation(address, bytes);
    return i < 0 ? NULL : allocations[i].start + (address - (uintptr_t)allocations[i].start);
}

CUresult cuMemFree_v2(CUdeviceptr address)
{
    int i = find_allocation(address, 1);
    CUresult result =
        i < 0 || address != (uintptr_t)allocations[i].start ? COOP__CUDA_ERROR_INVALID_VALUE : mock_wait_error();
    if (result) return mock_answer(result);
    pthread_mutex_lock(&mock_lock);
    free(allocations[i].start);
    allocations[i].start = NULL;
    pthread_mutex_unlock(&mock_lock);
    mock_cuda.live_allocations--;
    return mock_answer(0);
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr *start, size_t *bytes, CUdeviceptr address)
{
    int i = find_allocation(address, 1);
    if (i < 0) return mock_answer(NOT_FOUND);
    *start = (uintptr_t)allocations[i].start;
    *bytes = allocations[i].bytes;
    return mock_answer(0);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *names, void **values, CUdeviceptr address)
{
    bool is_managed = address == (uintptr_t)mock_cuda.managed;
    unsigned type = is_managed || find_allocation(address, 1) >= 0 ? COOP__CU_MEMORYTYPE_DEVICE : 0;
    for (unsigned i = 0; i < count; i++)
        *(unsigned *)values[i] = names[i] == COOP__CU_POINTER_ATTRIBUTE_IS_MANAGED ? is_managed : type;
    return mock_answer(0);
}

static CUresult copy(CUresult error, void *to, const void *from, size_t bytes)
{
    if (!error && to && from) memcpy(to, from, bytes);
    return mock_answer(to && from ? error : COOP__CUDA_ERROR_INVALID_VALUE);
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t bytes)
{
    return copy(mock_relaxed_captures ? mock_break_rule(CAPTURING) : mock_wait_error(), mock_find_memory(to, bytes),
                from, bytes);
}

CUresult cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t bytes)
{
    return copy(mock_relaxed_captures ? mock_break_rule(CAPTURING) : mock_wait_error(), to,
                mock_find_memory(from, bytes), bytes);
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    mock_cuda.last_stream = stream;
    return copy(mock_stream_error(stream), mock_find_memory(to, bytes), mock_find_memory(from, bytes), bytes);
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t bytes, CUstream stream)
{
    mock_cuda.last_stream = stream;
    return copy(mock_stream_error(stream), mock_find_memory(to, bytes), from, bytes);
}

CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    mock_cuda.last_stream = stream;
    return copy(mock_stream_error(stream), to, mock_find_memory(from, bytes), bytes);
}

static void *pinned[MOST_OBJECTS];

CUresult cuMemHostAlloc(void **host, size_t bytes, unsigned flags)
{
    CUresult result = bytes > MOCK_MEMORY ? COOP__CUDA_ERROR_OUT_OF_MEMORY : mock_unsafe_call_error();
    if (result || flags != COOP__CU_MEMHOSTALLOC_PORTABLE) return mock_answer(result ? result : mock_break_rule(1));
    pthread_mutex_lock(&mock_lock);
    int i = 0;
    while (pinned[i]) i++;
    *host = pinned[i] = malloc(bytes);
    pthread_mutex_unlock(&mock_lock);
    mock_cuda.live_pinned++;
    return mock_answer(0);
}

CUresult cuMemFreeHost(void *host)
{
    pthread_mutex_lock(&mock_lock);
    int i = 0;
    while (i < MOST_OBJECTS && pinned[i] != host) i++;
    if (i < MOST_OBJECTS) pinned[i] = NULL;
    pthread_mutex_unlock(&mock_lock);
    if (i == MOST_OBJECTS) return mock_answer(COOP__CUDA_ERROR_INVALID_VALUE);
    free(host);
    mock_cuda.live_pinned--;
    return mock_answer(mock_unsafe_call_error());
}
