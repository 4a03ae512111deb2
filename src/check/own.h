/* A thread's own variables, which lie on its stack. */
#ifndef COOP__CHECK_OWN_H
#define COOP__CHECK_OWN_H

#include "trace.h"

#include <string.h>

/* A function of the C library is about to touch `bytes` of a variable that has only `room` left. */
void coop__overran_variable(const void *address, size_t room, size_t bytes, const void *pc);

#ifdef __x86_64__
/* Reports the access if `word` is the guard of a function that has not returned. */
void coop__touched_guard(cpu_thread *self, const char *word, bool writes, const void *pc);

/* What the stack protector keeps between each function's variables and its saved registers. */
static inline uintptr_t guard_value(void)
{
    uintptr_t guard = 0;
    __asm__("mov %%fs:0x28, %0" : "=r"(guard));
    return guard;
}

static inline void check_own_access(cpu_thread *self, const char *address, size_t bytes, bool writes, const void *pc)
{
    size_t room = (size_t)(self->fiber->high - address), skipped = (uintptr_t)address % sizeof(uintptr_t);
    const char *end = address + (bytes < room ? bytes : room);
    for (const char *word = address - skipped; word < end; word += sizeof(uintptr_t)) {
        uintptr_t value = 0;
        memcpy(&value, word, sizeof value);
        if (value == guard_value()) coop__touched_guard(self, word, writes, pc);
    }
}
#else
/* Where a frame's layout is not known, the stack protector itself finds a write, when the function returns. */
#define check_own_access(self, address, bytes, writes, pc) ((void)0)
#endif

#endif
