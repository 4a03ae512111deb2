/*
 * The 16-bit floating-point formats, for storage: compute in float. Kernels and host code may both convert, and get
 * the same bits. Narrowing rounds to the nearest, ties to even, and turns every NaN into 0x7fff.
 */
#ifndef COOP__HALF_H
#define COOP__HALF_H

#include "target/half.h"

/* IEEE 754 binary16, as CUDA's __half. */
typedef struct {
    unsigned short bits;
} coop_f16;

/* The upper half of a float, as CUDA's __nv_bfloat16. */
typedef struct {
    unsigned short bits;
} coop_bf16;

COOP__ANYWHERE coop_f16 coop_f16_from_float(float x)
{
    coop_f16 narrow = {(unsigned short)coop__narrow_f16(x)};
    return narrow;
}

COOP__ANYWHERE coop_bf16 coop_bf16_from_float(float x)
{
    coop_bf16 narrow = {(unsigned short)coop__narrow_bf16(x)};
    return narrow;
}

COOP__ANYWHERE float coop_f16_to_float(coop_f16 x) { return coop__widen_f16(x.bits); }
COOP__ANYWHERE float coop_bf16_to_float(coop_bf16 x) { return coop__word_float((coop__u32)x.bits << 16); }

#endif
