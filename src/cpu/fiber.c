#include "fiber.h"
#include "switch.h"
#include "valgrind.h"

/* Weak, so that a program built with AddressSanitizer works with a library built without it. */
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **fake_stack, const void *low, size_t bytes);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *fake_stack, const void **old_low, size_t *old_bytes);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *memory, size_t bytes);

/* The switch in progress on this host thread, where its far side needs to know. */
static _Thread_local cpu_fiber *leaving, *entering __attribute__((unused));

/* The sanitizer is also how the bounds of a host thread's own stack become known. */
static void finish_sanitized_switch(cpu_fiber *fiber)
{
    const void *low = NULL;
    size_t bytes = 0;
    __sanitizer_finish_switch_fiber(fiber->fake_stack, &low, &bytes);
    if (leaving->low) return;
    leaving->low = (char *)low;
    leaving->high = leaving->low + bytes;
}

/* A fiber keeps its fake stack from one life to the next: making one costs a mapping. */
static void start_fiber(cpu_fiber *fiber)
{
    if (__sanitizer_finish_switch_fiber) finish_sanitized_switch(fiber);
    fiber->entry();
}

#if ASSEMBLY_FIBERS

static void prepare_context(cpu_fiber *fiber)
{
    saved_registers *saved = (saved_registers *)(void *)fiber->high - 1;
    *saved = (saved_registers){
        .argument = (uintptr_t)fiber, .function = (uintptr_t)start_fiber, .resume = (uintptr_t)coop__fiber_base};
    fiber->sp = saved;
}

static void swap_contexts(cpu_fiber *from, cpu_fiber *to) { coop__swap_stacks(&from->sp, to->sp); }

#else

static void start_entering(void) { start_fiber(entering); }

static void prepare_context(cpu_fiber *fiber)
{
    getcontext(&fiber->context);
    fiber->context.uc_stack = (stack_t){.ss_sp = fiber->low, .ss_size = (size_t)(fiber->high - fiber->low)};
    fiber->context.uc_link = NULL;
    makecontext(&fiber->context, start_entering, 0);
    fiber->sp = fiber->high;
}

/* A frame of its own lies below whatever its caller has saved. */
__attribute__((noinline)) static void note_stack_pointer(cpu_fiber *fiber) { fiber->sp = __builtin_frame_address(0); }

static void swap_contexts(cpu_fiber *from, cpu_fiber *to)
{
    entering = to;
    note_stack_pointer(from);
    swapcontext(&from->context, &to->context);
}

#endif

void coop__fiber_forget(cpu_fiber *fiber)
{
    char *used = fiber->sp; /* the last life's frames never returned, so their red zones are still there */
    if (__asan_unpoison_memory_region && used) {
        if (used < fiber->low || used > fiber->high) used = fiber->low;
        __asan_unpoison_memory_region(used, (size_t)(fiber->high - used));
    }
}

void coop__fiber_prepare(cpu_fiber *fiber, void (*entry)(void))
{
    coop__fiber_forget(fiber);
    fiber->entry = entry;
    prepare_context(fiber);
}

__attribute__((noinline)) static void switch_sanitized(cpu_fiber *from, cpu_fiber *to)
{
    leaving = from;
    entering = to;
    __sanitizer_start_switch_fiber(&from->fake_stack, to->low, (size_t)(to->high - to->low));
    swap_contexts(from, to);
    finish_sanitized_switch(from);
}

void coop__fiber_switch(cpu_fiber *from, cpu_fiber *to)
{
    if (__sanitizer_start_switch_fiber)
        switch_sanitized(from, to);
    else
        swap_contexts(from, to);
}

/* Other workers may be writing device memory meanwhile, which only makes two hashes differ. */
__attribute__((no_sanitize("address", "thread"))) uint64_t coop__hash_memory(uint64_t hash, const void *memory,
                                                                             size_t bytes)
{
    typedef uint32_t __attribute__((may_alias)) word;
    const uint64_t prime = 0x9e3779b97f4a7c15;
    const word *words = memory;
    for (size_t i = 0; i < bytes / sizeof(word); i++) hash = ((hash << 23 | hash >> 41) ^ words[i]) * prime;
    uint64_t result = hash; /* it covers bytes that nothing wrote */
    ask_valgrind(VALGRIND_MARK_DEFINED, (uintptr_t)&result, sizeof result);
    return result;
}

uint64_t coop__hash_fiber(uint64_t hash, const cpu_fiber *fiber)
{
#if !ASSEMBLY_FIBERS
    hash = coop__hash_memory(hash, &fiber->context.uc_mcontext, sizeof fiber->context.uc_mcontext);
#endif
    return coop__hash_memory(hash, fiber->sp, (size_t)(fiber->high - (char *)fiber->sp));
}
