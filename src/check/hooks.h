/* What every entry from instrumented code does with an access. Host code in a checked file makes the same calls. */
#ifndef COOP__CHECK_HOOKS_H
#define COOP__CHECK_HOOKS_H

#include "access.h"
#include "entry.h"
#include "host_access.h"
#include "own.h"
#include "stray.h"

static inline void note_access(const void *address, size_t bytes, size_t alignment, bool writes, const void *pc)
{
    cpu_thread *self = coop__current;
    if (!self && may_be_device_memory(address) && bytes) coop__trace_host_access(address, bytes, writes, false, pc);
    if (!self || !self->trace || !bytes) return;
    if ((uintptr_t)address & (alignment - 1)) coop__check_alignment(self, address, alignment, pc);
    if (on_own_stack(self, address))
        check_own_access(self, address, bytes, writes, pc);
    else
        coop__trace_plain(self, address, bytes, writes, pc);
}

static inline void note_volatile_access(const void *address, size_t bytes, size_t alignment, bool writes,
                                        const void *pc)
{
    if (coop__current)
        note_access(address, bytes, alignment, writes, pc);
    else if (may_be_device_memory(address))
        coop__trace_host_access(address, bytes, writes, true, pc);
}

#define NOTE_READ(address, bytes) note_access(address, bytes, 1, false, CALLER)
#define NOTE_WRITE(address, bytes) note_access(address, bytes, 1, true, CALLER)

#endif
