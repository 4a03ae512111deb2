/* <stdlib.h> for C on a GPU: absolute values. */
#ifndef COOP__LIBC_STDLIB_H
#define COOP__LIBC_STDLIB_H

#include <stddef.h>

#define abs(x) __builtin_abs(x)
#define labs(x) __builtin_labs(x)
#define llabs(x) __builtin_llabs(x)

#endif
