/*
 * The part of the C library that kernels have, under its standard names: printf, assert, memcpy, memset, and
 * <stdint.h>, <stdbool.h>, <stddef.h>, <limits.h>, <float.h> and the common <math.h>. Host code keeps libc's own.
 */
#ifndef COOP__LIBC_H
#define COOP__LIBC_H

/* Under -std=gnu99, compilers have what coop needs of C11 as extensions. */
#if !defined(__cplusplus) && (!defined(__STDC_VERSION__) || (__STDC_VERSION__ < 201112L && defined(__STRICT_ANSI__)))
#error "coop needs C11 or later: compile with -std=c11 or -std=gnu11"
#endif

#include "libc/names.h"
#include "math.h"

/* coopcc looks for this mark in the preprocessor's output, to learn whether a file calls math functions. */
#ifdef COOP__MARK_KERNELS
#include "libc/math/calls.h"
#define COOP__MATH(name) coop__math_is_called
#endif

#endif
