/* Float arithmetic that gives a GPU's bits, whatever the compiler's flags would fuse or reorder. */
#ifndef COOP__TARGET_CPU_ARITHMETIC_H
#define COOP__TARGET_CPU_ARITHMETIC_H

#include "../../detail/base/bits.h"

/* Hides where a value came from and where it goes. */
COOP__INLINE coop__u64 coop__opaque(coop__u64 bits)
{
    volatile coop__u64 hidden = bits;
    return hidden;
}

/* Each takes and returns bits. */
COOP_FN coop__u64 coop__float_add(bool is_double, coop__u64 a, coop__u64 b)
{
    a = coop__opaque(a);
    b = coop__opaque(b);
    return coop__opaque(is_double ? coop__f64_bits(coop__bits_f64(a) + coop__bits_f64(b))
                                  : coop__f32_bits(coop__bits_f32(a) + coop__bits_f32(b)));
}

COOP_FN coop__u64 coop__float_multiply(bool is_double, coop__u64 a, coop__u64 b)
{
    a = coop__opaque(a);
    b = coop__opaque(b);
    return coop__opaque(is_double ? coop__f64_bits(coop__bits_f64(a) * coop__bits_f64(b))
                                  : coop__f32_bits(coop__bits_f32(a) * coop__bits_f32(b)));
}

/* The lesser or the greater. NaN loses to any number, and -0 is below +0. */
COOP_FN coop__u64 coop__float_pick(bool is_double, bool greater, coop__u64 a, coop__u64 b)
{
    coop__u64 sign = is_double ? 1ULL << 63 : 1ULL << 31, infinity = is_double ? 0x7ffULL << 52 : 0xffULL << 23;
    if ((a & ~sign) > infinity) return b;
    if ((b & ~sign) > infinity) return a;
    bool a_is_greater = (a | b) & sign ? a < b : a > b;
    return a_is_greater == greater ? a : b;
}

/* A float's bits, negated on request; any NaN becomes 0x7fffffff. */
COOP_FN coop__u32 coop__float_canonical(coop__u32 bits, bool negate)
{
    if ((bits & 0x7fffffff) > 0x7f800000) return 0x7fffffff;
    return negate ? bits ^ 0x80000000 : bits;
}

/* Turns a float's bits into a signed integer of the same order, and back; on the way back it can negate the float. */
COOP__INLINE coop__u32 coop__float_key(coop__u32 bits, bool negate)
{
    return (bits >> 31 ? bits ^ 0x7fffffff : bits) ^ (negate ? 0x80000000 : 0);
}

#endif
