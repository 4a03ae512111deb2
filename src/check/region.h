/* What an address points to. */
#ifndef COOP__CHECK_REGION_H
#define COOP__CHECK_REGION_H

#include "trace.h"

typedef enum { NEAR_REGION, FREED, HOST_VARIABLE, UNKNOWN } address_kind;
/* Describes the region that an address lies in or near. The description has no shadow. */
address_kind coop__classify(const cpu_thread *self, const void *address, region *found);
/* The launch's own region of that description, which is made on first use. */
region *coop__adopt_region(traced_launch *trace, const region *description);

void coop__trace_mapping(cpu_thread *self, const void *mapped);
/* "`partial` (128 bytes of shared memory)". */
phrase coop__region_name(const traced_launch *trace, const region *memory);

static inline region **recent_region(traced_launch *trace, const void *address)
{
    return &trace->recent[(uintptr_t)address / SHARED_GAP_BYTES % RECENT_REGIONS];
}

static inline bool holds(const region *memory, const void *address, size_t bytes)
{
    return bytes <= memory->bytes && (uintptr_t)address - (uintptr_t)memory->start <= memory->bytes - bytes;
}

#endif
