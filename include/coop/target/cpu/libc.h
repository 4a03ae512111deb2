/* A kernel's standard names on the CPU are the C library's own, with the two changes below. Host code sees neither. */
#ifndef COOP__TARGET_CPU_LIBC_H
#define COOP__TARGET_CPU_LIBC_H

#include "../../detail/base/compiler.h"
#include "checked.h"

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

#ifdef COOP__CHECKED
/* More stand-ins, as in checked.h. A program may use these names for itself where the C library leaves them free. */
#if defined(__USE_XOPEN2K8)
__asm__(COOP__STAND_IN(strnlen) COOP__STAND_IN(stpcpy));
#endif
#if defined(__USE_MISC)
__asm__(COOP__STAND_IN(bzero) COOP__STAND_IN(lgamma_r) COOP__STAND_IN(lgammaf_r) COOP__STAND_IN(lgammal_r));
#endif
#if defined(__USE_GNU)
__asm__(COOP__STAND_IN(mempcpy) COOP__STAND_IN(sincosl));
#endif
__asm__(COOP__STAND_IN(sincos) COOP__STAND_IN(sincosf)); /* which kernels always have */

/* Only the compiler knows the size of an array of the thread's own. */
#ifndef __cplusplus
#undef memcpy
#undef memmove
#undef memset
#define memcpy(to, ...) coop__checked_move_into(__builtin_object_size(to, 0), to, __VA_ARGS__)
#define memmove(to, ...) coop__checked_move_into(__builtin_object_size(to, 0), to, __VA_ARGS__)
#define memset(to, ...) coop__checked_set_into(__builtin_object_size(to, 0), to, __VA_ARGS__)
#endif
#endif

COOP__END_C

#endif
