/*
 * The 16-bit floating-point formats, coop_f16 and coop_bf16, are for storage: compute in float. Kernels and host code
 * may both convert, and get the same bits. Narrowing rounds to the nearest, ties to even, and turns every NaN into
 * 0x7fff.
 */
#ifndef COOP__HALF_H
#define COOP__HALF_H

#include "detail/value/element.h"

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
