/* The faults of addresses: out-of-bounds and misaligned. Each returns only if there is none, or it is silenced. */
#ifndef COOP__CHECK_STRAY_H
#define COOP__CHECK_STRAY_H

#include "region.h"

/* Null where the access is legal but untraced, or is silenced. */
region *coop__find_region(cpu_thread *self, const void *address, size_t bytes, bool writes, const void *pc);
void coop__refuse_unmapped(cpu_thread *self, const region *memory, bool writes, const void *pc);
void coop__check_alignment(cpu_thread *self, const void *address, size_t alignment, const void *pc);

#endif
