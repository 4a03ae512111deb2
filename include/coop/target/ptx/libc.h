/* printf and assert on a GPU. */
#ifndef COOP__TARGET_PTX_LIBC_H
#define COOP__TARGET_PTX_LIBC_H

#include "../../detail/base/compiler.h"

#if !COOP__CUDA
/* The driver's. It takes the arguments in a buffer, each at its natural alignment, which is what a va_list is here. */
extern int coop__vprintf(const char *format, __builtin_va_list arguments) __asm__("vprintf");

/* The driver's too. It prints the place, the thread and the text, and fails the launch. */
extern void coop__assert_failed(const char *text, const char *file, unsigned line, const char *function,
                                __SIZE_TYPE__ character_bytes) __asm__("__assertfail");

COOP__OUTLINE __attribute__((format(printf, 1, 2))) int coop__printf(const char *format, ...)
{
    __builtin_va_list arguments;
    __builtin_va_start(arguments, format);
    int result = coop__vprintf(format, arguments);
    __builtin_va_end(arguments);
    return result;
}

#define printf(...) coop__printf(__VA_ARGS__)
#elif !defined(__CUDACC_RTC__)
#include <stdio.h>
#endif

#endif
