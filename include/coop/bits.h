/* Bit counts, bit reversal and a product of bytes. Zero has as many leading and trailing zeros as it has bits. */
#ifndef COOP__BITS_H
#define COOP__BITS_H

#include "target/target.h"

COOP_FN int coop_popcount32(unsigned x) { return (int)coop__popc(x); }
COOP_FN int coop_leading_zeros32(unsigned x) { return x ? (int)coop__leading_zeros(x) : 32; }
COOP_FN int coop_trailing_zeros32(unsigned x) { return x ? (int)coop__lowest_bit(x) : 32; }
COOP_FN unsigned coop_reverse_bits32(unsigned x) { return coop__reverse_bits(x); }

COOP_FN int coop_popcount64(unsigned long long x)
{
    return coop_popcount32((unsigned)x) + coop_popcount32((unsigned)(x >> 32));
}

COOP_FN int coop_leading_zeros64(unsigned long long x)
{
    return x >> 32 ? coop_leading_zeros32((unsigned)(x >> 32)) : 32 + coop_leading_zeros32((unsigned)x);
}

COOP_FN int coop_trailing_zeros64(unsigned long long x)
{
    return (unsigned)x ? coop_trailing_zeros32((unsigned)x) : 32 + coop_trailing_zeros32((unsigned)(x >> 32));
}

COOP_FN unsigned long long coop_reverse_bits64(unsigned long long x)
{
    return (unsigned long long)coop_reverse_bits32((unsigned)x) << 32 | coop_reverse_bits32((unsigned)(x >> 32));
}

/* `sum` plus the four products of a's and b's signed bytes. It wraps. */
COOP_FN int coop_dot4(int a, int b, int sum) { return coop__dot4(a, b, sum); }

#endif
