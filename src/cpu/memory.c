#include "memory.h"

#include "checker.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    ALIGNMENT = 256,
    LEAST_MARGIN = 4096,
    MOST_MARGIN = 1 << 20,
    HELD_BACK_BYTES = 256 << 20,
    HASHED_BYTES = 256 << 20,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static device_allocation **allocations; /* by address */
static size_t count, capacity;
static unsigned long allocations_made;
static device_allocation *oldest_freed, **after_newest_freed = &oldest_freed;
static size_t freed_bytes;

static size_t footprint(const device_allocation *allocation) { return allocation->bytes + 2 * allocation->margin; }

/* How many allocations, with their margins, start at or before `address`. */
static size_t count_up_to(const void *address)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)(allocations[middle]->start - allocations[middle]->margin) <= (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static device_allocation *find(const void *address)
{
    size_t before = count_up_to(address);
    if (!before) return NULL;
    device_allocation *found = allocations[before - 1];
    return (uintptr_t)address - (uintptr_t)(found->start - found->margin) < footprint(found) ? found : NULL;
}

bool coop__find_allocation(const void *address, device_allocation *found)
{
    pthread_mutex_lock(&lock);
    const device_allocation *allocation = find(address);
    if (allocation) *found = *allocation;
    pthread_mutex_unlock(&lock);
    return allocation;
}

static bool insert(device_allocation *allocation)
{
    if (count == capacity) {
        device_allocation **grown =
            (device_allocation **)realloc((void *)allocations, (2 * capacity + 16) * sizeof *grown);
        if (!grown) return false;
        allocations = grown;
        capacity = 2 * capacity + 16;
    }
    size_t at = count_up_to(allocation->start);
    memmove((void *)(allocations + at + 1), (const void *)(allocations + at), (count++ - at) * sizeof *allocations);
    allocations[at] = allocation;
    allocation->number = ++allocations_made;
    return true;
}

static void destroy(device_allocation *allocation)
{
    if (coop__cpu_checker) coop__cpu_checker->released(allocation);
    free(allocation->start - allocation->margin);
    free(allocation);
}

static void remove_and_destroy(device_allocation *allocation)
{
    size_t after = count_up_to(allocation->start);
    memmove((void *)(allocations + after - 1), (const void *)(allocations + after),
            (count-- - after) * sizeof *allocations);
    destroy(allocation);
}

/* As large as the allocation, within bounds, so that an index that is a row or two off still lands in it. */
static size_t margin_for(size_t bytes)
{
    if (!coop__cpu_checker) return 0;
    return bytes >= MOST_MARGIN ? MOST_MARGIN : (bytes / LEAST_MARGIN + 1) * LEAST_MARGIN;
}

static device_allocation *create(size_t bytes)
{
    size_t margin = margin_for(bytes);
    void *memory = NULL;
    if (bytes > coop__cpu_memory_bytes() || posix_memalign(&memory, ALIGNMENT, bytes + 2 * margin)) return NULL;
    device_allocation *allocation = malloc(sizeof *allocation);
    if (!allocation) {
        free(memory);
        return NULL;
    }
    *allocation = (device_allocation){.start = (char *)memory + margin, .bytes = bytes, .margin = margin};
    if (!coop__cpu_checker || coop__cpu_checker->allocated(allocation)) return allocation;
    destroy(allocation);
    return NULL;
}

coop_status coop__cpu_allocate(void **device, size_t bytes)
{
    device_allocation *allocation = create(bytes);
    pthread_mutex_lock(&lock);
    bool listed = allocation && insert(allocation);
    if (listed) *device = allocation->start;
    pthread_mutex_unlock(&lock);
    if (listed) return COOP_OK;
    if (allocation) destroy(allocation);
    return coop__fail(COOP_NO_MEMORY, "there is no room for %zu bytes of device memory", bytes);
}

/* While its address is not reused, the checker can tell a use after coop_free. The newest is kept at any size. */
static void hold_back(device_allocation *allocation)
{
    allocation->freed = true;
    *after_newest_freed = allocation;
    after_newest_freed = &allocation->next_freed;
    freed_bytes += footprint(allocation);
    while (freed_bytes > HELD_BACK_BYTES && oldest_freed != allocation) {
        device_allocation *oldest = oldest_freed;
        oldest_freed = oldest->next_freed;
        freed_bytes -= footprint(oldest);
        remove_and_destroy(oldest);
    }
}

coop_status coop__cpu_release(void *device)
{
    pthread_mutex_lock(&lock);
    device_allocation *allocation = find(device);
    bool live = allocation && !allocation->freed && allocation->start == device;
    if (live && coop__cpu_checker)
        hold_back(allocation);
    else if (live)
        remove_and_destroy(allocation);
    pthread_mutex_unlock(&lock);
    if (live) return COOP_OK;
    return coop__fail(COOP_INVALID, "coop_free: %p is not the start of an allocation, or was already freed", device);
}

/* Gives a copy of the record of the live allocation that holds the whole range. */
static coop_status find_range(const char *call, const void *device, size_t bytes, device_allocation *found)
{
    if (!coop__find_allocation(device, found) || found->freed
        || (uintptr_t)device - (uintptr_t)found->start >= found->bytes)
        return coop__fail(COOP_INVALID, "%s: %p is not device memory, or was already freed", call, device);
    size_t offset = (size_t)((const char *)device - found->start);
    if (bytes <= found->bytes - offset) return COOP_OK;
    return coop__fail(COOP_INVALID, "%s: %zu bytes at offset %zu pass the end of an allocation of %zu bytes", call,
                      bytes, offset, found->bytes);
}

/* Checks the ranges of a write to device memory, and tells the checker. `from` is null unless it is device memory. */
static coop_status begin_write(const char *call, void *to, const void *from, size_t bytes)
{
    device_allocation target = {0}, source = {0};
    if (find_range(call, to, bytes, &target) || (from && find_range(call, from, bytes, &source))) return COOP_INVALID;
    if (coop__cpu_checker)
        coop__cpu_checker->copied(&target, (size_t)((char *)to - target.start), from ? &source : NULL,
                                  from ? (size_t)((const char *)from - source.start) : 0, bytes);
    return COOP_OK;
}

coop_status coop__cpu_upload(void *device, const void *host, size_t bytes)
{
    coop_status status = begin_write("coop_upload", device, NULL, bytes);
    if (!status) memmove(device, host, bytes);
    return status;
}

coop_status coop__cpu_download(void *host, const void *device, size_t bytes)
{
    device_allocation source;
    coop_status status = find_range("coop_download", device, bytes, &source);
    if (!status) memmove(host, device, bytes);
    return status;
}

coop_status coop__cpu_fill(void *device, int byte, size_t bytes)
{
    coop_status status = begin_write("coop_memset", device, NULL, bytes);
    if (!status) memset(device, byte, bytes);
    return status;
}

coop_status coop__cpu_copy(void *to, const void *from, size_t bytes, coop_stream stream)
{
    (void)stream;
    coop_status status = begin_write("coop_copy", to, from, bytes);
    if (!status) memcpy(to, from, bytes);
    return status;
}

size_t coop__cpu_memory_bytes(void) { return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE); }

bool coop__hash_device_memory(uint64_t *hash)
{
    size_t live_bytes = 0;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < count; i++) live_bytes += allocations[i]->freed ? 0 : allocations[i]->bytes;
    bool affordable = live_bytes <= HASHED_BYTES;
    for (size_t i = 0; affordable && i < count; i++)
        if (!allocations[i]->freed) *hash = coop__hash_memory(*hash, allocations[i]->start, allocations[i]->bytes);
    pthread_mutex_unlock(&lock);
    return affordable;
}
