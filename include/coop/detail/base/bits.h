/* Bit counts and reinterpretation, as each compiler spells them. */
#ifndef COOP__BASE_BITS_H
#define COOP__BASE_BITS_H

#include "types.h"

/* coop__lowest_bit and coop__leading_zeros need a bit to be set. */
#if COOP__CUDA
#define COOP__COPY_MEMORY memcpy
COOP__INLINE coop__u32 coop__popc(coop__u32 x) { return (coop__u32)__popc(x); }
COOP__INLINE coop__u32 coop__lowest_bit(coop__u32 x) { return (coop__u32)__ffs((int)x) - 1; }
COOP__INLINE coop__u32 coop__leading_zeros(coop__u32 x) { return (coop__u32)__clz((int)x); }

COOP__INLINE coop__u32 coop__f32_bits(float x) { return __float_as_uint(x); }
COOP__INLINE coop__u64 coop__f64_bits(double x) { return (coop__u64)__double_as_longlong(x); }
COOP__INLINE float coop__bits_f32(coop__u64 bits) { return __uint_as_float((coop__u32)bits); }
COOP__INLINE double coop__bits_f64(coop__u64 bits) { return __longlong_as_double((long long)bits); }
#else
#define COOP__COPY_MEMORY __builtin_memcpy
COOP__INLINE coop__u32 coop__popc(coop__u32 x) { return (coop__u32)__builtin_popcount(x); }
COOP__INLINE coop__u32 coop__lowest_bit(coop__u32 x) { return (coop__u32)__builtin_ctz(x); }
COOP__INLINE coop__u32 coop__leading_zeros(coop__u32 x) { return (coop__u32)__builtin_clz(x); }

typedef union {
    float number;
    coop__u32 bits;
} coop__f32_view;

typedef union {
    double number;
    coop__u64 bits;
} coop__f64_view;

COOP__INLINE coop__u32 coop__f32_bits(float x) { return (coop__f32_view){.number = x}.bits; }
COOP__INLINE coop__u64 coop__f64_bits(double x) { return (coop__f64_view){.number = x}.bits; }
COOP__INLINE float coop__bits_f32(coop__u64 bits) { return (coop__f32_view){.bits = (coop__u32)bits}.number; }
COOP__INLINE double coop__bits_f64(coop__u64 bits) { return (coop__f64_view){.bits = bits}.number; }
#endif

#endif
