/*
 * Conversions between float and the bits of the 16-bit formats: by the GPU's instructions where it has them, else in
 * integer arithmetic with the same results. A pair holds its first number in the low half.
 */
#ifndef COOP__TARGET_HALF_H
#define COOP__TARGET_HALF_H

#include "../detail/base/bits.h"

/* As COOP_FN, for a function that host code may call too. */
#if COOP__CUDA && !defined(__CUDACC_RTC__)
#define COOP__ANYWHERE COOP_FN __host__
#else
#define COOP__ANYWHERE COOP_FN
#endif

#if COOP__CUDA && COOP_HOST
#include <string.h>
#endif

/* What a GPU makes of every NaN, in both formats. */
#define COOP__HALF_NAN 0x7fffU

/* target/bits.h has these for kernels alone. */
COOP__ANYWHERE coop__u32 coop__float_word(float x)
{
    coop__u32 word;
    COOP__COPY_MEMORY(&word, &x, sizeof word);
    return word;
}

COOP__ANYWHERE float coop__word_float(coop__u32 word)
{
    float x;
    COOP__COPY_MEMORY(&x, &word, sizeof x);
    return x;
}

/* x / 2^shift, to the nearest and ties to even. */
COOP__ANYWHERE coop__u32 coop__shift_rounding(coop__u32 x, coop__u32 shift)
{
    return (x + (1U << (shift - 1)) - 1 + (x >> shift & 1)) >> shift;
}

#if COOP_HOST
COOP__ANYWHERE coop__u32 coop__narrow_f16(float x)
{
    coop__u32 word = coop__float_word(x), sign = word >> 16 & 0x8000, size = word & 0x7fffffff, exponent = size >> 23;
    if (size > 0x7f800000) return COOP__HALF_NAN;
    if (exponent >= 127 + 16) return sign | 0x7c00;
    if (exponent >= 127 - 14) return sign | coop__shift_rounding(size - ((127 - 15) << 23), 13);
    if (exponent >= 127 - 25) return sign | coop__shift_rounding((size & 0x7fffff) | 0x800000, 126 - exponent);
    return sign;
}

COOP__ANYWHERE float coop__widen_f16(unsigned short bits)
{
    coop__u32 sign = (bits & 0x8000U) << 16, size = bits & 0x7fffU;
    if (size > 0x7c00) return coop__word_float(0x7fffffff);
    if (size == 0x7c00) return coop__word_float(sign | 0x7f800000);
    if (size >= 0x400) return coop__word_float(sign | ((size << 13) + ((127 - 15) << 23)));
    return coop__word_float(sign | coop__float_word((float)size / (1 << 24)));
}
#else
/* Through a float register, for the reason that COOP__ON_FLOATS gives. */
COOP__ANYWHERE coop__u32 coop__narrow_f16(float x)
{
    unsigned short bits;
    COOP__ASM("{ .reg .f16 h; cvt.rn.f16.f32 h, %1; mov.b16 %0, h; }" : "=h"(bits) : "f"(x));
    return bits;
}

COOP__ANYWHERE float coop__widen_f16(unsigned short bits)
{
    float x;
    COOP__ASM("{ .reg .f16 h; mov.b16 h, %1; cvt.f32.f16 %0, h; }" : "=f"(x) : "h"(bits));
    return x;
}
#endif

#if COOP_HOST || COOP__ARCH < 80
COOP__ANYWHERE coop__u32 coop__narrow_bf16(float x)
{
    coop__u32 word = coop__float_word(x);
    return (word & 0x7fffffff) > 0x7f800000 ? COOP__HALF_NAN : coop__shift_rounding(word, 16);
}

COOP_FN coop__u32 coop__narrow_f16_pair(float a, float b) { return coop__narrow_f16(a) | coop__narrow_f16(b) << 16; }
COOP_FN coop__u32 coop__narrow_bf16_pair(float a, float b) { return coop__narrow_bf16(a) | coop__narrow_bf16(b) << 16; }
#else
COOP_FN coop__u32 coop__narrow_f16_pair(float a, float b)
{
    coop__u32 pair;
    COOP__ASM("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(a), "f"(b));
    return pair;
}

COOP_FN coop__u32 coop__narrow_bf16_pair(float a, float b)
{
    coop__u32 pair;
    COOP__ASM("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(a), "f"(b));
    return pair;
}

/* Zero narrows to zero bits. */
COOP__ANYWHERE coop__u32 coop__narrow_bf16(float x) { return coop__narrow_bf16_pair(x, 0); }
#endif

#endif
