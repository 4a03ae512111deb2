/* The switch between two stacks, for the processors that have one in assembly. */
#ifndef COOP__CPU_SWITCH_H
#define COOP__CPU_SWITCH_H

#include <stdint.h>

/* Pushes the registers that a call must keep, stores the stack pointer in `from`, and pops them at `to`. */
void coop__swap_stacks(void **from, void *to);
/* Where a new fiber resumes. It calls `function(argument)`, and a debugger's backtrace ends there. */
void coop__fiber_base(void);

/* What coop__swap_stacks leaves at a suspended fiber's stack pointer. */
#if defined(__x86_64__)
typedef struct {
    uintptr_t r15, r14, r13, argument /* r12 */, function /* rbx */, rbp, resume;
} saved_registers;
#elif defined(__aarch64__)
typedef struct {
    uintptr_t argument /* x19 */, function /* x20 */, x21_to_x28[8], x29, resume /* x30 */, d8_to_d15[8];
} saved_registers;
#endif

#endif
