/*
 * The part of the C library that kernels have, under its standard names: printf, assert, memcpy, memset, and
 * <stdint.h>, <stdbool.h>, <stddef.h>, <limits.h>, <float.h> and the common <math.h>. Host code keeps libc's own.
 */
#ifndef COOP__LIBC_H
#define COOP__LIBC_H

#include "libc/names.h"
#include "math.h"

#endif
