/* Stacks, and switching between them. Nothing here knows about kernels. */
#ifndef COOP__CPU_FIBER_H
#define COOP__CPU_FIBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Tests define COOP__PORTABLE_FIBERS, to run what other processors get. */
#if (defined(__x86_64__) || defined(__aarch64__)) && defined(__ELF__) && !defined(COOP__PORTABLE_FIBERS)
#define ASSEMBLY_FIBERS 1
#else
#define ASSEMBLY_FIBERS 0
#include <ucontext.h>
#endif

enum { STACKS_PER_SLAB = 32 };

/* A zeroed fiber stands for the stack of the host thread that first switches from it. */
typedef struct {
    void *sp;         /* while suspended, nothing below this is in use */
    char *low, *high; /* the stack's bounds */
    void *fake_stack; /* AddressSanitizer's */
    void (*entry)(void);
    unsigned valgrind_id;
    bool guarded; /* false where the system had run out of mappings */
#if !ASSEMBLY_FIBERS
    ucontext_t context;
#endif
} cpu_fiber;

/* One mapping, which holds a warp's stacks with a guard below each. */
typedef struct stack_slab {
    struct stack_slab *next;
    size_t stack_bytes, mapped_bytes;
    cpu_fiber fibers[STACKS_PER_SLAB];
} stack_slab;

/* Slabs are costly to make, so the process keeps those that are given back. Null when out of memory. */
stack_slab *coop__slab_take(size_t stack_bytes);
void coop__slab_give(stack_slab *slab);

/* Makes the next switch to `fiber` call `entry`, which must not return. Whatever the fiber was doing is forgotten. */
void coop__fiber_prepare(cpu_fiber *fiber, void (*entry)(void));
/* Clears what a sanitizer knows of the frames that the fiber never returned from. */
void coop__fiber_forget(cpu_fiber *fiber);
void coop__fiber_switch(cpu_fiber *from, cpu_fiber *to);

/* For a fiber without a guard: whether it wrote just below its stack. Clears the evidence. */
bool coop__fiber_overflowed(const cpu_fiber *fiber);

/* Mixes memory, or a suspended fiber's registers and stack, into a hash. Sanitizers do not see the reads. */
uint64_t coop__hash_memory(uint64_t hash, const void *memory, size_t bytes);
uint64_t coop__hash_fiber(uint64_t hash, const cpu_fiber *fiber);

#endif
