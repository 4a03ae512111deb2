/* What every entry from instrumented code does with an access. Host code in a checked file makes the same calls. */
#ifndef COOP__CHECK_HOOKS_H
#define COOP__CHECK_HOOKS_H

#include "host.h"
#include "own.h"

/* An address within the calling instruction. */
#define CALLER ((const char *)__builtin_return_address(0) - 1)

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define ENTRY(type, name, ...)           \
    COOP__EXPORT type name(__VA_ARGS__); \
    type name(__VA_ARGS__)
#define ALIAS(name, target) COOP__EXPORT __typeof__(target) name __attribute__((alias(#target)))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The running thread of a checked launch, or null. */
static inline cpu_thread *traced_thread_now(void)
{
    cpu_thread *self = coop__current;
    return self && self->trace ? self : NULL;
}

static inline void note_access(const void *address, size_t bytes, size_t alignment, bool writes, const void *pc)
{
    cpu_thread *self = coop__current;
    if (!self && may_be_device_memory(address) && bytes) coop__trace_host_access(address, bytes, writes, pc);
    if (!self || !self->trace || !bytes) return;
    if ((uintptr_t)address & (alignment - 1)) coop__check_alignment(self, address, alignment, pc);
    if (on_own_stack(self, address))
        check_own_access(self, address, bytes, writes, pc);
    else
        coop__trace_plain(self, address, bytes, writes, pc);
}

#define NOTE_READ(address, bytes) note_access(address, bytes, 1, false, CALLER)
#define NOTE_WRITE(address, bytes) note_access(address, bytes, 1, true, CALLER)

#endif
