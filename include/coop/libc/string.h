/* <string.h> for C on a GPU: the functions that the compiler expands in place. */
#ifndef COOP__LIBC_STRING_H
#define COOP__LIBC_STRING_H

#include <stddef.h>

#define memcpy(...) __builtin_memcpy(__VA_ARGS__)
#define memset(...) __builtin_memset(__VA_ARGS__)

#endif
