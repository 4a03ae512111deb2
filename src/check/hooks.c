/*
 * The calls that -fsanitize=thread puts before each access. Host code in the same file makes them too, and passes
 * straight through. The names are the compilers'.
 */
#include "trace.h"

#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* An address within the calling instruction. */
#define CALLER ((const char *)__builtin_return_address(0) - 1)

static inline void note(const void *address, size_t bytes, size_t alignment, bool writes, const void *pc)
{
    cpu_thread *self = coop__current;
    if (!self || !self->trace || on_own_stack(self, address) || !bytes) return;
    if ((uintptr_t)address & (alignment - 1)) coop__check_alignment(self, address, alignment, pc);
    coop__trace_plain(self, address, bytes, writes, pc);
}

#define HOOK(name, bytes, alignment, writes)        \
    COOP__EXPORT void __tsan_##name(void *address); \
    void __tsan_##name(void *address) { note(address, bytes, alignment, writes, CALLER); }

#define HOOKS(bytes, alignment)                           \
    HOOK(read##bytes, bytes, alignment, false)            \
    HOOK(write##bytes, bytes, alignment, true)            \
    HOOK(unaligned_read##bytes, bytes, 1, false)          \
    HOOK(unaligned_write##bytes, bytes, 1, true)          \
    HOOK(volatile_read##bytes, bytes, bytes, false)       \
    HOOK(volatile_write##bytes, bytes, bytes, true)       \
    HOOK(unaligned_volatile_read##bytes, bytes, 1, false) \
    HOOK(unaligned_volatile_write##bytes, bytes, 1, true)

HOOKS(1, 1)
HOOKS(2, 2)
HOOKS(4, 4)
HOOKS(8, 8)
HOOKS(16, 8) /* a plain one may be a pair of doubles; the library's vectors are volatile */

#define DEFINE(type, name, ...)          \
    COOP__EXPORT type name(__VA_ARGS__); \
    type name(__VA_ARGS__)

DEFINE(void, __tsan_read_range, void *address, size_t bytes) { note(address, bytes, 1, false, CALLER); }
DEFINE(void, __tsan_write_range, void *address, size_t bytes) { note(address, bytes, 1, true, CALLER); }

DEFINE(void, __tsan_init, void) { coop__install_checker(); }
DEFINE(void, __tsan_func_entry, void *caller) { (void)caller; }
DEFINE(void, __tsan_func_exit, void) {}

DEFINE(void *, coop__checked_memmove, void *to, const void *from, size_t bytes)
{
    note(from, bytes, 1, false, CALLER);
    note(to, bytes, 1, true, CALLER);
    return memmove(to, from, bytes);
}

DEFINE(void *, coop__checked_memset, void *to, int byte, size_t bytes)
{
    note(to, bytes, 1, true, CALLER);
    return memset(to, byte, bytes);
}

DEFINE(int, coop__checked_memcmp, const void *left, const void *right, size_t bytes)
{
    note(left, bytes, 1, false, CALLER);
    note(right, bytes, 1, false, CALLER);
    return memcmp(left, right, bytes);
}

#define ALIAS(name, target) COOP__EXPORT __typeof__(target) name __attribute__((alias(#target)))

ALIAS(coop__checked_memcpy, coop__checked_memmove);
ALIAS(__tsan_memcpy, coop__checked_memmove);
ALIAS(__tsan_memmove, coop__checked_memmove);
ALIAS(__tsan_memset, coop__checked_memset);

/* NOLINTEND(bugprone-macro-parentheses) */
