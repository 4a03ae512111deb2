#include "memory.h"

#include "checker.h"

#include "runtime/locks.h"

#include <search.h>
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

static void *allocations; /* a tree, by address */
static size_t live_bytes;
static unsigned long allocations_made;
static device_allocation *oldest_freed, **after_newest_freed = &oldest_freed;
static size_t freed_bytes;

static size_t footprint(const device_allocation *allocation) { return allocation->bytes + 2 * allocation->margin; }

/* Allocations do not overlap, margins included. So only a probe, which is one byte long, equals another. */
static int compare(const void *a, const void *b)
{
    const device_allocation *left = a, *right = b;
    uintptr_t left_start = (uintptr_t)left->start - left->margin, right_start = (uintptr_t)right->start - right->margin;
    if (left_start < right_start) return right_start - left_start < footprint(left) ? 0 : -1;
    return left_start - right_start < footprint(right) ? 0 : 1;
}

static device_allocation *find(const void *address)
{
    device_allocation probe = {.start = (char *)address, .bytes = 1};
    device_allocation **node = (device_allocation **)tfind(&probe, &allocations, compare);
    return node ? *node : NULL;
}

bool coop__find_allocation(const void *address, device_allocation *found)
{
    coop__lock(LOCK_CPU_MEMORY);
    const device_allocation *allocation = find(address);
    if (allocation) *found = *allocation;
    coop__unlock(LOCK_CPU_MEMORY);
    return allocation;
}

phrase coop__allocation_name(const device_allocation *allocation, const char *remark)
{
    static const char *const kinds[] = {
        [DEVICE_ONLY] = "device", [MANAGED] = "managed", [PINNED] = "pinned", [REGISTERED] = "registered"};
    if (allocation->name) return coop__phrase("`%s` (%zu bytes%s)", allocation->name, allocation->bytes, remark);
    return coop__phrase("%s allocation %lu (%zu bytes%s)", kinds[allocation->kind], allocation->number,
                        allocation->bytes, remark);
}

static bool insert(device_allocation *allocation)
{
    device_allocation **node = (device_allocation **)tsearch(allocation, &allocations, compare);
    if (!node || *node != allocation) return false;
    live_bytes += allocation->bytes;
    allocation->number = ++allocations_made;
    return true;
}

static void destroy(device_allocation *allocation)
{
    if (coop__cpu_checker) coop__cpu_checker->released(allocation);
    if (allocation->kind != REGISTERED) free(allocation->start - allocation->margin);
    free(allocation);
}

static void remove_and_destroy(device_allocation *allocation)
{
    tdelete(allocation, &allocations, compare);
    destroy(allocation);
}

/* As large as the allocation, within bounds, so that an index that is a row or two off still lands in it. */
static size_t margin_for(size_t bytes)
{
    if (!coop__cpu_checker) return 0;
    return bytes >= MOST_MARGIN ? MOST_MARGIN : (bytes / LEAST_MARGIN + 1) * LEAST_MARGIN;
}

static device_allocation *create(size_t bytes, size_t skew, memory_kind kind)
{
    size_t margin = margin_for(bytes) + skew;
    void *memory = NULL;
    if (bytes > coop__cpu_memory_bytes() || posix_memalign(&memory, ALIGNMENT, bytes + 2 * margin)) return NULL;
    device_allocation *allocation = malloc(sizeof *allocation);
    if (!allocation) {
        free(memory);
        return NULL;
    }
    *allocation = (device_allocation){.start = (char *)memory + margin, .bytes = bytes, .margin = margin, .kind = kind};
    if (kind != DEVICE_ONLY) memset(allocation->start, 0, bytes);
    if (!coop__cpu_checker || coop__cpu_checker->allocated(allocation)) return allocation;
    destroy(allocation);
    return NULL;
}

static coop_status enlist(void **device, size_t bytes, device_allocation *allocation)
{
    coop__lock(LOCK_CPU_MEMORY);
    bool listed = allocation && insert(allocation);
    if (listed) *device = allocation->start;
    coop__unlock(LOCK_CPU_MEMORY);
    if (listed) return COOP_OK;
    if (allocation) destroy(allocation);
    return coop__fail(COOP_NO_MEMORY, "there is no room for %zu bytes of device memory", bytes);
}

static coop_status allocate(void **device, size_t bytes, memory_kind kind, bool is_scratch)
{
    device_allocation *allocation = create(bytes, 0, kind);
    if (allocation) allocation->is_scratch = is_scratch;
    return enlist(device, bytes, allocation);
}

coop_status coop__cpu_allocate_skewed(void **device, size_t bytes, size_t skew)
{
    return enlist(device, bytes, create(bytes, skew, DEVICE_ONLY));
}

coop_status coop__cpu_allocate(void **device, size_t bytes) { return allocate(device, bytes, DEVICE_ONLY, false); }

coop_status coop__cpu_allocate_scratch(void **device, size_t bytes)
{
    return allocate(device, bytes, DEVICE_ONLY, true);
}

coop_status coop__cpu_allocate_as(void **memory, size_t bytes, memory_kind kind)
{
    return allocate(memory, bytes, kind, false);
}

coop_status coop__cpu_register(void *host, size_t bytes)
{
    device_allocation wanted = {.start = host, .bytes = bytes, .kind = REGISTERED};
    coop__lock(LOCK_CPU_MEMORY);
    bool overlaps = tfind(&wanted, &allocations, compare);
    device_allocation *allocation = overlaps ? NULL : malloc(sizeof *allocation);
    if (allocation) *allocation = wanted;
    bool listed = allocation && (!coop__cpu_checker || coop__cpu_checker->allocated(allocation)) && insert(allocation);
    if (allocation && !listed) destroy(allocation);
    coop__unlock(LOCK_CPU_MEMORY);
    if (listed) return COOP_OK;
    return coop__fail(overlaps ? COOP_INVALID : COOP_NO_MEMORY, "cannot register the %zu bytes at %p", bytes, host);
}

void coop__cpu_note_written(const void *memory, size_t bytes)
{
    coop__lock(LOCK_CPU_MEMORY);
    const device_allocation *allocation = coop__cpu_checker ? find(memory) : NULL;
    size_t offset = allocation ? (uintptr_t)memory - (uintptr_t)allocation->start : 0;
    if (allocation && offset <= allocation->bytes && bytes <= allocation->bytes - offset)
        coop__cpu_checker->written(allocation, offset, bytes);
    coop__unlock(LOCK_CPU_MEMORY);
}

void coop__cpu_label(const void *memory, memory_kind kind, const char *name)
{
    coop__lock(LOCK_CPU_MEMORY);
    device_allocation *allocation = find(memory);
    if (allocation) allocation->kind = kind;
    if (allocation) allocation->name = name;
    coop__unlock(LOCK_CPU_MEMORY);
}

static void destroy_oldest_freed(void)
{
    device_allocation *oldest = oldest_freed;
    oldest_freed = oldest->next_freed;
    if (!oldest_freed) after_newest_freed = &oldest_freed;
    freed_bytes -= footprint(oldest);
    remove_and_destroy(oldest);
}

/* While its address is not reused, the checker can tell a use after coop_free. The newest is kept at any size. */
static void hold_back(device_allocation *allocation)
{
    allocation->freed = true;
    *after_newest_freed = allocation;
    after_newest_freed = &allocation->next_freed;
    freed_bytes += footprint(allocation);
    while (freed_bytes > HELD_BACK_BYTES && oldest_freed != allocation) destroy_oldest_freed();
}

COOP__AT_UNLOAD static void destroy_all_freed(void)
{
    coop__lock(LOCK_CPU_MEMORY);
    while (oldest_freed) destroy_oldest_freed();
    coop__unlock(LOCK_CPU_MEMORY);
}

static void retire(device_allocation *allocation)
{
    live_bytes -= allocation->bytes;
    if (coop__cpu_checker && allocation->kind != REGISTERED)
        hold_back(allocation);
    else
        remove_and_destroy(allocation);
}

bool coop__cpu_remove(void *memory)
{
    coop__lock(LOCK_CPU_MEMORY);
    device_allocation *allocation = find(memory);
    bool live = allocation && !allocation->freed && allocation->start == memory;
    if (live) retire(allocation);
    coop__unlock(LOCK_CPU_MEMORY);
    if (live && coop__cpu_checker) coop__cpu_checker->freed();
    return live;
}

static device_allocation *doomed; /* under LOCK_CPU_MEMORY, since twalk passes nothing along */

static void doom(const void *node, VISIT visit, int depth)
{
    (void)depth;
    device_allocation *allocation = *(device_allocation *const *)node;
    if ((visit != postorder && visit != leaf) || allocation->freed || allocation->is_scratch || allocation->name)
        return;
    allocation->next_freed = doomed;
    doomed = allocation;
}

void coop__cpu_remove_all(void)
{
    coop__lock(LOCK_CPU_MEMORY);
    twalk(allocations, doom);
    for (device_allocation *allocation; (allocation = doomed); retire(allocation)) {
        doomed = allocation->next_freed;
        allocation->next_freed = NULL;
    }
    coop__unlock(LOCK_CPU_MEMORY);
    if (coop__cpu_checker) coop__cpu_checker->freed();
}

size_t coop__cpu_live_bytes(void)
{
    coop__lock(LOCK_CPU_MEMORY);
    size_t bytes = live_bytes;
    coop__unlock(LOCK_CPU_MEMORY);
    return bytes;
}

coop_status coop__cpu_release(void *device)
{
    device_allocation found;
    if (coop__find_allocation(device, &found) && found.kind == PINNED && !is_cuda_program())
        return coop__fail(COOP_INVALID, "coop_free: %p is pinned host memory; give it to coop_host_free", device);
    if (coop__cpu_remove(device)) return trace_stream(NULL, WAIT_TO_FREE, NULL);
    return coop__fail(COOP_INVALID, "coop_free: %p is not the start of an allocation, or was already freed", device);
}

size_t coop__cpu_memory_bytes(void) { return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE); }

static uint64_t running_hash; /* under LOCK_CPU_MEMORY, since twalk passes nothing along */

static void hash_allocation(const void *node, VISIT visit, int depth)
{
    (void)depth;
    const device_allocation *allocation = *(device_allocation *const *)node;
    if ((visit == postorder || visit == leaf) && !allocation->freed)
        running_hash = coop__hash_memory(running_hash, allocation->start, allocation->bytes);
}

bool coop__hash_device_memory(uint64_t *hash)
{
    coop__lock(LOCK_CPU_MEMORY);
    bool affordable = live_bytes <= HASHED_BYTES;
    running_hash = *hash;
    if (affordable) twalk(allocations, hash_allocation);
    *hash = running_hash;
    coop__unlock(LOCK_CPU_MEMORY);
    return affordable;
}
