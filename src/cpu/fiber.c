#include "fiber.h"

#include "runtime/locks.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__linux__) && !defined(MADV_GUARD_INSTALL)
#define MADV_GUARD_INSTALL 102 /* Linux 6.13 */
#endif

enum {
    GUARD_BYTES = 64 * 1024, /* wide, so that few frames can step over it */
    CANARY_BYTES = 1024,
    CACHE_LINE = 64,
    STAGGER_LINES = 64,
};

/* Weak, so that a program built with AddressSanitizer works with a library built without it. */
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **fake_stack, const void *low, size_t bytes);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *fake_stack, const void **old_low, size_t *old_bytes);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *memory, size_t bytes);

static stack_slab *pool;

/* Guard regions cost nothing. Each mprotect costs two of the process's mappings, which run out near 32,000 stacks. */
static bool install_guard(char *guard)
{
#ifdef MADV_GUARD_INSTALL
    if (madvise(guard, GUARD_BYTES, MADV_GUARD_INSTALL) == 0) return true;
#endif
    return mprotect(guard, GUARD_BYTES, PROT_NONE) == 0;
}

/* An odd number of pages between stacks, and tops staggered by lines, keep the hot ends apart in the caches. */
static stack_slab *make_slab(size_t stack_bytes)
{
    static unsigned stagger; /* under LOCK_STACKS */
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t stride = ((GUARD_BYTES + stack_bytes + (size_t)STAGGER_LINES * CACHE_LINE + page - 1) / page | 1) * page;
    stack_slab *slab = calloc(1, sizeof *slab);
    if (!slab) return NULL;
    char *memory = mmap(NULL, stride * STACKS_PER_SLAB, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        free(slab);
        return NULL;
    }
#ifdef MADV_NOHUGEPAGE
    madvise(memory, stride * STACKS_PER_SLAB, MADV_NOHUGEPAGE);
#endif
    slab->stack_bytes = stack_bytes;
    for (size_t i = 0; i < STACKS_PER_SLAB; i++) {
        char *guard = memory + i * stride;
        slab->fibers[i].guarded = install_guard(guard);
        slab->fibers[i].low = guard + GUARD_BYTES;
        slab->fibers[i].high = guard + stride - (size_t)(stagger++ * 7 % STAGGER_LINES) * CACHE_LINE;
    }
    return slab;
}

stack_slab *coop__slab_take(size_t stack_bytes)
{
    coop__lock(LOCK_STACKS);
    stack_slab **link = &pool;
    while (*link && (*link)->stack_bytes != stack_bytes) link = &(*link)->next;
    stack_slab *slab = *link;
    if (slab)
        *link = slab->next;
    else
        slab = make_slab(stack_bytes);
    coop__unlock(LOCK_STACKS);
    return slab;
}

void coop__slab_give(stack_slab *slab)
{
    coop__lock(LOCK_STACKS);
    slab->next = pool;
    pool = slab;
    coop__unlock(LOCK_STACKS);
}

bool coop__fiber_overflowed(const cpu_fiber *fiber)
{
    static const char untouched[CANARY_BYTES];
    if (memcmp(fiber->low - CANARY_BYTES, untouched, CANARY_BYTES) == 0) return false;
    memset(fiber->low - CANARY_BYTES, 0, CANARY_BYTES);
    return true;
}

/* The switch in progress on this host thread, where its far side needs to know. */
static _Thread_local cpu_fiber *leaving, *entering;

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

void coop__swap_stacks(void **from, void *to);
void coop__fiber_base(void);

/* What coop__swap_stacks leaves at a suspended fiber's `sp`. */
typedef struct {
    uintptr_t r15, r14, r13, r12, rbx, rbp, resume;
} saved_registers;

__asm__(".pushsection .text\n"
        ".p2align 4\n"
        ".globl coop__swap_stacks\n"
        ".hidden coop__swap_stacks\n"
        ".type coop__swap_stacks, @function\n"
        "coop__swap_stacks:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov %rsi, %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    ret\n"
        ".size coop__swap_stacks, . - coop__swap_stacks\n"
        ".globl coop__fiber_base\n"
        ".hidden coop__fiber_base\n"
        ".type coop__fiber_base, @function\n"
        "coop__fiber_base:\n"
        "    .cfi_startproc\n"
        "    .cfi_undefined rip\n" /* a debugger's backtrace ends here */
        "    mov %r12, %rdi\n"
        "    call *%rbx\n"
        "    ud2\n"
        "    .cfi_endproc\n"
        ".size coop__fiber_base, . - coop__fiber_base\n"
        ".popsection\n");

static void prepare_context(cpu_fiber *fiber)
{
    saved_registers *saved = (saved_registers *)(void *)fiber->high - 1;
    *saved = (saved_registers){
        .r12 = (uintptr_t)fiber, .rbx = (uintptr_t)start_fiber, .resume = (uintptr_t)coop__fiber_base};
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

void coop__fiber_prepare(cpu_fiber *fiber, void (*entry)(void))
{
    char *used = fiber->sp; /* the last life's frames never returned, so their red zones are still there */
    if (__asan_unpoison_memory_region && used) {
        if (used < fiber->low || used > fiber->high) used = fiber->low;
        __asan_unpoison_memory_region(used, (size_t)(fiber->high - used));
    }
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
    return hash;
}

uint64_t coop__hash_fiber(uint64_t hash, const cpu_fiber *fiber)
{
#if !ASSEMBLY_FIBERS
    hash = coop__hash_memory(hash, &fiber->context.uc_mcontext, sizeof fiber->context.uc_mcontext);
#endif
    return coop__hash_memory(hash, fiber->sp, (size_t)(fiber->high - (char *)fiber->sp));
}
