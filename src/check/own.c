/*
 * Overruns of a thread's own arrays. The compiler checks an index against its array's type, and a pointer against its
 * variable where it can see which that is. What is left is caught where it reaches the end of its function's variables.
 */
#include "own.h"

#include "entry.h"
#include "origins.h"

#include <dlfcn.h>
#include <stdlib.h>

#define FIX "check the index, and the array's size"

/* The thread that is to be stopped for an overrun at `pc`, or null. */
static cpu_thread *culprit(const void *pc)
{
    cpu_thread *self = traced_thread_now();
    return self && !coop__is_silenced(self, OUT_OF_BOUNDS, pc) ? self : NULL;
}

void coop__overran_variable(const void *address, size_t room, size_t bytes, const void *pc)
{
    cpu_thread *self = culprit(pc);
    if (self && on_own_stack(self, address))
        coop__raise_at(self, pc, "out-of-bounds",
                       "this write of %zu bytes passes the end of the thread's own variable, which has %zu bytes left; "
                       "check the size",
                       bytes, room);
}

#ifdef __x86_64__
/* A function that has returned leaves its guard behind, perhaps within a later array. A frame's own is its highest. */
void coop__touched_guard(cpu_thread *self, const char *word, bool writes, const void *pc)
{
    enum { MOST_WORDS_ABOVE_GUARD = 12 }; /* saved registers, and padding */
    const uintptr_t *frame = __builtin_frame_address(0);
    while ((const char *)frame < word) {
        const uintptr_t *caller = *(const uintptr_t *const *)frame;
        if (caller <= frame || !on_own_stack(self, caller)) return;
        frame = caller;
    }
    const uintptr_t *guard = frame - 1;
    while (guard > frame - MOST_WORDS_ABOVE_GUARD && *guard != guard_value()) guard--;
    if ((const char *)guard == word && culprit(pc))
        coop__raise_at(self, pc, "out-of-bounds", "this %s passes the end of the thread's own array; " FIX,
                       writes ? "write" : "read");
}
#endif

/* As UndefinedBehaviorSanitizer's instrumentation describes a type and a check. */
typedef struct {
    uint16_t kind, info; /* for an integer, `info` is twice the logarithm of its bits, plus 1 if it is signed */
    char name[];
} type_description;

typedef struct {
    const char *file;
    uint32_t line, column;
    const type_description *array, *index;
} bounds_check;

/* Host code gets what it would have got: the report of the sanitizer's own library, if the program has that. */
static void pass_on(const char *handler, const void *check, uintptr_t value)
{
    void (*next)(const void *, uintptr_t) = NULL;
    void *found = coop__current ? NULL : dlsym(RTLD_NEXT, handler);
    memcpy((void *)&next, (const void *)&found, sizeof next);
    if (next) next(check, value);
}

/* These are weak, since clang links that library whole where the user asks for it. */
__attribute__((weak)) ENTRY(void, __ubsan_handle_out_of_bounds, const bounds_check *check, uintptr_t index)
{
    pass_on(__func__, check, index);
    cpu_thread *self = culprit(CALLER);
    if (!self) return;
    unsigned bits = 1U << check->index->info / 2, unused = bits < 64 && check->index->info % 2 ? 64 - bits : 0;
    coop__raise_at(self, CALLER, "out-of-bounds", "the index %lld is outside an array of the type %s; " FIX,
                   (long long)(index << unused) >> unused, check->array->name);
}

/* Addresses in other memory are left to the usual checks, which know more. */
__attribute__((weak)) ENTRY(void, __ubsan_handle_type_mismatch_v1, const void *check, const void *address)
{
    pass_on(__func__, check, (uintptr_t)address);
    cpu_thread *self = culprit(CALLER);
    if (self && on_own_stack(self, address) && (uintptr_t)address)
        coop__raise_at(self, CALLER, "out-of-bounds", "this access is outside the thread's own array; " FIX);
}

__attribute__((weak, noreturn, visibility("hidden"))) void __stack_chk_fail(void);
void __stack_chk_fail(void)
{
    cpu_thread *self = coop__current;
    if (self)
        coop__raise_at(self, CALLER, "out-of-bounds",
                       "the function that returns here, or one that it called, wrote past the end of one of its "
                       "arrays; " FIX);
    pass_on(__func__, NULL, 0);
    abort();
}
