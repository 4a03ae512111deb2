#include "switch.h"
#include "fiber.h"

#if ASSEMBLY_FIBERS

#define BEGIN(name) \
    ".pushsection .text\n.p2align 4\n.globl " #name "\n.hidden " #name "\n.type " #name ", %function\n" #name ":\n"
#define END(name) ".size " #name ", . - " #name "\n.popsection\n"

/* clang-format off */
#if defined(__x86_64__)

__asm__(BEGIN(coop__swap_stacks)
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi)\n"
        "mov %rsi, %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "ret\n"
        END(coop__swap_stacks));

__asm__(BEGIN(coop__fiber_base)
        ".cfi_startproc\n"
        ".cfi_undefined rip\n"
        "mov %r12, %rdi\n"
        "call *%rbx\n"
        "ud2\n"
        ".cfi_endproc\n"
        END(coop__fiber_base));

#else

_Static_assert(sizeof(saved_registers) == 160, "the offsets below follow this struct");

__asm__(BEGIN(coop__swap_stacks)
        "hint #34\n" /* bti c, for a call through the linker's veneer */
        "sub sp, sp, #160\n"
        "stp x19, x20, [sp, #0]; stp x21, x22, [sp, #16]; stp x23, x24, [sp, #32]\n"
        "stp x25, x26, [sp, #48]; stp x27, x28, [sp, #64]; stp x29, x30, [sp, #80]\n"
        "stp d8, d9, [sp, #96]; stp d10, d11, [sp, #112]; stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]\n"
        "mov x2, sp\n"
        "str x2, [x0]\n"
        "mov sp, x1\n"
        "ldp x19, x20, [sp, #0]; ldp x21, x22, [sp, #16]; ldp x23, x24, [sp, #32]\n"
        "ldp x25, x26, [sp, #48]; ldp x27, x28, [sp, #64]; ldp x29, x30, [sp, #80]\n"
        "ldp d8, d9, [sp, #96]; ldp d10, d11, [sp, #112]; ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]\n"
        "add sp, sp, #160\n"
        "ret\n"
        END(coop__swap_stacks));

__asm__(BEGIN(coop__fiber_base)
        ".cfi_startproc\n"
        ".cfi_undefined x30\n"
        "mov x0, x19\n"
        "blr x20\n"
        "brk #0\n"
        ".cfi_endproc\n"
        END(coop__fiber_base));

#endif
/* clang-format on */

#endif
