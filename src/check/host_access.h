/*
 * Host code that touches device memory works on the CPU, where both are one memory, and crashes with a GPU. It may
 * touch pinned and managed memory, but that races with work that it has not waited for.
 */
#ifndef COOP__CHECK_HOST_ACCESS_H
#define COOP__CHECK_HOST_ACCESS_H

#include "cpu/checker.h"

/*
 * A bit for each page tells where all these lie, in tables that are made as they are needed. An allocation's
 * margins keep other memory out of its pages.
 */
enum { HOST_PAGE_BITS = 12, PAGE_TABLE_BITS = 20, PAGE_TABLES = 1 << (48 - HOST_PAGE_BITS - PAGE_TABLE_BITS) };
extern _Atomic uint8_t *_Atomic coop__device_pages[PAGE_TABLES];

static inline bool may_be_device_memory(const void *address)
{
    uintptr_t page = (uintptr_t)address >> HOST_PAGE_BITS;
    _Atomic uint8_t *table = coop__device_pages[(page >> PAGE_TABLE_BITS) % PAGE_TABLES];
    page %= 1 << PAGE_TABLE_BITS;
    return table && table[page / 8] >> page % 8 & 1;
}

/* False when out of memory. The caller holds LOCK_CHECKER. */
bool coop__mark_device_pages(const device_allocation *allocation, bool is_device);
/* A volatile access counts as atomic. */
void coop__trace_host_access(const void *address, size_t bytes, bool writes, bool is_atomic, const void *pc);
/* Call after queueing work or freeing memory: what the host could touch freely, it now may not. */
void coop__forget_quiet_ranges(void);
/* An access has no status to return, so the next call that launches, copies or waits gives its fault. */
void coop__take_host_fault(reporter *reports);

/* For a call of the host's. A bad setting is left for a launch to refuse. */
reporter coop__host_reporter(const char *call);

#endif
