/* A kernel's standard names on the CPU are the C library's own, with the two changes below. Host code sees neither. */
#ifndef COOP__TARGET_CPU_LIBC_H
#define COOP__TARGET_CPU_LIBC_H

#include "../../detail/base/compiler.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

COOP__BEGIN_C

/*
 * A failed assert in a kernel is a fault. <assert.h> defines assert afresh each time that it is included, so this
 * renames the function that assert calls. A later <assert.h> declares it again, and must agree.
 */
#ifdef __GLIBC__
COOP__EXPORT __attribute__((noreturn)) void coop__assert_fail(const char *condition, const char *file, unsigned line,
                                                              const char *function) __THROW;
#else
COOP__EXPORT __attribute__((noreturn)) void coop__assert_fail(const char *condition, const char *file, int line,
                                                              const char *function);
#endif
#define __assert_fail coop__assert_fail

/* The checker cannot see into the C library, so these go through it. */
#ifdef COOP__CHECKED
void *coop__checked_memcpy(void *to, const void *from, size_t bytes);
void *coop__checked_memmove(void *to, const void *from, size_t bytes);
void *coop__checked_memset(void *to, int byte, size_t bytes);
int coop__checked_memcmp(const void *left, const void *right, size_t bytes);
#undef memcpy
#undef memmove
#undef memset
#undef memcmp
#define memcpy coop__checked_memcpy
#define memmove coop__checked_memmove
#define memset coop__checked_memset
#define memcmp coop__checked_memcmp
#ifndef __clang__ /* gcc traces this only where it makes one load and one store of it */
#define COOP__IS_SCALAR_SIZE(bytes) (__builtin_constant_p(bytes) && (bytes) <= 8 && ((bytes) & ((bytes) - 1)) == 0)
#define __builtin_memcpy(to, from, bytes) \
    (COOP__IS_SCALAR_SIZE(bytes) ? __builtin_memcpy(to, from, bytes) : coop__checked_memcpy(to, from, bytes))
#endif
#endif

COOP__END_C

#endif
