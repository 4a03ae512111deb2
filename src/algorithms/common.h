/* What the host's side and the kernels of all the algorithms share. */
#ifndef COOP__ALGORITHMS_COMMON_H
#define COOP__ALGORITHMS_COMMON_H

#include <coop/types.h>

enum { VECTOR_BYTES = 16, HALVES_PER_VECTOR = VECTOR_BYTES / 2 };

/* How an array's elements become a kernel's. The kernels for 32 bits also serve the 16-bit floats. */
typedef enum {
    STORED_WHOLE,
    STORED_F16, /* these two become floats, and results are rounded */
    STORED_BF16,
    STORED_HALF_BITS, /* the upper half of a word, for what is only compared and moved */
} coop__storage;

/*
 * Turns an element's bits into an unsigned key of the same order: x ^ flip, and also ^ magnitude if x is negative.
 * `magnitude` is all bits but the sign for floats, and 0 for integers. The NaNs' keys lie at both ends. Subtracting
 * `rotation` gives an ordinal, under which they all come last, from `first_nan` on.
 */
typedef struct {
    unsigned long long flip, magnitude, rotation, first_nan;
} coop__key_map;

/* A checked program links two copies of each kernel. */
#ifdef COOP__CHECKED
#define KERNEL_NAME(algorithm, instance) KERNEL_NAME_WITH(coop__checked_, algorithm, instance)
#else
#define KERNEL_NAME(algorithm, instance) KERNEL_NAME_WITH(coop__, algorithm, instance)
#endif
#define KERNEL_NAME_WITH(prefix, algorithm, instance) prefix##algorithm##_##instance

#endif
