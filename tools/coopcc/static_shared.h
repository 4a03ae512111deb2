/* How much static shared memory the kernels in a PTX file use. */
#ifndef COOPCC_STATIC_SHARED_H
#define COOPCC_STATIC_SHARED_H

#include <stddef.h>

enum { MOST_STATIC_SHARED_BYTES = 48 * 1024 };

/* The first kernel that uses more than that, with the functions that it calls, or null. Sets `bytes` to its use. */
const char *kernel_with_too_much_shared(const char *ptx, size_t *bytes);

#endif
