/* Conversions between float and the bits of the 16-bit formats. A pair holds its first number in the low half. */
#ifndef COOP__TARGET_CPU_HALF_H
#define COOP__TARGET_CPU_HALF_H

#include "../../detail/base/rounding.h"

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

COOP_FN float coop__widen_bf16_in_pair(coop__u32 pair, bool is_second)
{
    return coop__word_float(is_second ? pair & 0xffff0000 : pair << 16);
}

COOP__ANYWHERE coop__u32 coop__narrow_bf16(float x) { return coop__round_to_bf16(x); }
COOP_FN coop__u32 coop__narrow_f16_pair(float a, float b) { return coop__narrow_f16(a) | coop__narrow_f16(b) << 16; }
COOP_FN coop__u32 coop__narrow_bf16_pair(float a, float b) { return coop__narrow_bf16(a) | coop__narrow_bf16(b) << 16; }

#endif
