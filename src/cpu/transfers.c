#include "transfers.h"

#include "checker.h"

#include <string.h>

/* Copies of the records of the allocations that hold each side. Ordinary host memory has a null start. */
typedef struct {
    device_allocation to, from;
} sides;

static coop_status find_side(const coop__transfer *transfer, const void *address, memory_kind kind,
                             device_allocation *found)
{
    bool is_listed = coop__find_allocation(address, found);
    if (!is_listed && kind == PINNED) return COOP_OK;
    size_t offset = (uintptr_t)address - (uintptr_t)found->start;
    if (!is_listed || found->freed || (found->kind == PINNED) != (kind == PINNED) || offset >= found->bytes)
        return coop__fail(COOP_INVALID, "%s: %p is not %s memory, or was already freed", transfer->call, address,
                          kind == PINNED ? "pinned" : "device");
    if (transfer->bytes <= found->bytes - offset) return COOP_OK;
    return coop__fail(COOP_INVALID, "%s: %zu bytes at offset %zu pass the end of an allocation of %zu bytes",
                      transfer->call, transfer->bytes, offset, found->bytes);
}

static coop_status find_sides(const coop__transfer *transfer, sides *found)
{
    *found = (sides){0};
    coop_status status =
        find_side(transfer, transfer->to, transfer->kind == COOP__DOWNLOAD ? PINNED : DEVICE_ONLY, &found->to);
    if (status || !transfer->from) return status;
    return find_side(transfer, transfer->from, transfer->kind == COOP__UPLOAD ? PINNED : DEVICE_ONLY, &found->from);
}

coop_status coop__check_transfer(const coop__transfer *transfer)
{
    sides found;
    return find_sides(transfer, &found);
}

static device_range range_in(const device_allocation *allocation, const void *address)
{
    if (!allocation->start) return (device_range){0};
    return (device_range){.allocation = allocation, .offset = (size_t)((const char *)address - allocation->start)};
}

coop_status coop__run_transfer(const coop__transfer *transfer, cpu_stream *stream)
{
    sides found;
    coop_status status = find_sides(transfer, &found);
    if (status) return status;
    bool lands_later = false;
    if (coop__cpu_checker)
        status = coop__cpu_checker->transfer(&(cpu_transfer){
            .call = transfer->call,
            .stream = stream,
            .to = range_in(&found.to, transfer->to),
            .from = range_in(&found.from, transfer->from),
            .bytes = transfer->bytes,
            .rows = 1,
            .lands_later = stream && found.to.kind == PINNED ? &lands_later : NULL,
        });
    if (!transfer->from)
        memset(transfer->to, transfer->byte, transfer->bytes);
    else if (!lands_later)
        memmove(transfer->to, transfer->from, transfer->bytes);
    return status;
}

coop_status coop__cpu_upload(void *device, const void *host, size_t bytes)
{
    return coop__run_transfer(&(coop__transfer){"coop_upload", COOP__UPLOAD, device, host, .bytes = bytes}, NULL);
}

coop_status coop__cpu_download(void *host, const void *device, size_t bytes)
{
    return coop__run_transfer(&(coop__transfer){"coop_download", COOP__DOWNLOAD, host, device, .bytes = bytes}, NULL);
}

coop_status coop__cpu_fill(void *device, int byte, size_t bytes)
{
    return coop__run_transfer(&(coop__transfer){"coop_memset", COOP__FILL, device, .byte = byte, .bytes = bytes}, NULL);
}

/* A GPU's driver does not promise to clear it. */
coop_status coop__cpu_allocate_pinned(void **host, size_t bytes)
{
    coop_status status = coop__cpu_allocate_as(host, bytes, PINNED);
    if (status) return coop__fail(status, "there is no room for %zu bytes of pinned memory", bytes);
    if (coop__cpu_checker) memset(*host, GARBAGE_BYTE, bytes);
    return COOP_OK;
}

coop_status coop__cpu_release_pinned(void *host)
{
    device_allocation found;
    bool is_pinned = coop__find_allocation(host, &found) && found.kind == PINNED && !found.freed && found.start == host;
    coop_status status = is_pinned && coop__cpu_checker ? coop__cpu_checker->free_pinned(&found) : COOP_OK;
    if (is_pinned && coop__cpu_remove(host)) return status;
    return coop__fail(COOP_INVALID, "coop_host_free: %p does not come from coop_host_malloc, or was already freed",
                      host);
}
