/* Conversions between float and the bits of the 16-bit formats. The host code of a .cu file has the CPU's. */
#ifndef COOP__TARGET_PTX_HALF_H
#define COOP__TARGET_PTX_HALF_H

#include "../../detail/base/rounding.h"

#if COOP_HOST
#include "../cpu/half.h"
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

/* As plain C, clang widens all that a thread holds ahead of its first use, and runs out of registers: softmax. */
COOP__LAZY float coop__widen_bf16_in_pair(coop__u32 pair, bool is_second)
{
    if (is_second)
        COOP__ASM("and.b32 %0, %0, 0xffff0000;" : "+r"(pair));
    else
        COOP__ASM("shl.b32 %0, %0, 16;" : "+r"(pair));
    return coop__word_float(pair);
}

#if COOP__ARCH < 80
COOP__ANYWHERE coop__u32 coop__narrow_bf16(float x) { return coop__round_to_bf16(x); }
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

#endif
