/* The calls that -fsanitize=thread puts before each access, under the compilers' names, and those that coop adds. */
#include "hooks.h"

#include "launch.h"
#include "trial.h"

#include <string.h>

#define HOOK(note, name, bytes, alignment, writes) \
    ENTRY(void, __tsan_##name, void *address) { note(address, bytes, alignment, writes, CALLER); }

#define HOOKS(bytes, alignment)                                                 \
    HOOK(note_access, read##bytes, bytes, alignment, false)                     \
    HOOK(note_access, write##bytes, bytes, alignment, true)                     \
    HOOK(note_access, unaligned_read##bytes, bytes, 1, false)                   \
    HOOK(note_access, unaligned_write##bytes, bytes, 1, true)                   \
    HOOK(note_volatile_access, volatile_read##bytes, bytes, bytes, false)       \
    HOOK(note_volatile_access, volatile_write##bytes, bytes, bytes, true)       \
    HOOK(note_volatile_access, unaligned_volatile_read##bytes, bytes, 1, false) \
    HOOK(note_volatile_access, unaligned_volatile_write##bytes, bytes, 1, true)

HOOKS(1, 1)
HOOKS(2, 2)
HOOKS(4, 4)
HOOKS(8, 8)
HOOKS(16, 8) /* a plain one may be a pair of doubles; the library's vectors are volatile */

ENTRY(void, __tsan_read_range, void *address, size_t bytes) { NOTE_READ(address, bytes); }
ENTRY(void, __tsan_write_range, void *address, size_t bytes) { NOTE_WRITE(address, bytes); }
ALIAS(coop__checked_read, __tsan_read_range);

/* A C++ object's pointer to its virtual functions. */
ENTRY(void, __tsan_vptr_read, void *address) { NOTE_READ(address, sizeof(void *)); }
ENTRY(void, __tsan_vptr_update, void *address, void *table)
{
    (void)table;
    NOTE_WRITE(address, sizeof(void *));
}

ENTRY(void, __tsan_init, void) { coop__install_checker(); }
/* As early as an instrumented file's own call, for a program that has none. */
__attribute__((used, section(".init_array.00099"))) static void (*install)(void) = coop__install_checker;
ENTRY(void, __tsan_func_entry, void *caller) { (void)caller; }
ENTRY(void, __tsan_func_exit, void) {}

ENTRY(void, coop__checked_vector, const void *address, int loads)
{
    cpu_thread *self = traced_thread_now();
    if (!self) return;
    coop__check_alignment(self, address, VECTOR_BYTES, CALLER);
    if (loads && !on_own_stack(self, address)) coop__check_vector_is_whole(self, address, CALLER);
}

ENTRY(void, coop__checked_source, const void *from, size_t bytes)
{
    cpu_thread *self = traced_thread_now();
    if (self && bytes && !on_own_stack(self, from)) coop__check_copy_source(self, from, bytes);
}

ENTRY(void, coop__checked_chunk, void *to, const void *from, size_t bytes)
{
    cpu_thread *self = traced_thread_now();
    if (self) coop__trace_chunk(self, to, from, bytes, CALLER);
    memmove(to, from, bytes);
}

ENTRY(void *, coop__checked_carve, void *start, size_t bytes, const char *file, int line)
{
    cpu_thread *self = traced_thread_now();
    return self ? coop__trace_carve(self, start, bytes, file, line, CALLER) : start;
}
