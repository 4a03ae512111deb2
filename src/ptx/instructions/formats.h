/* The floating-point formats. A double holds any value of the narrower ones. */
#ifndef COOP__PTX_FORMATS_H
#define COOP__PTX_FORMATS_H

#include "ptx/types.h"

#include <string.h>

typedef enum { TO_NEAREST, TO_ZERO, DOWNWARD, UPWARD, TIES_AWAY } ptx_rounding;

static inline double as_double(uint64_t bits)
{
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline uint64_t double_bits(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

/* These take the type of one number, never of a pair. */

static inline uint64_t sign_bit(ptx_type type) { return (uint64_t)1 << (bits_of(type) - 1); }

double coop__ptx_widen(ptx_type type, uint64_t bits);
/* Rounds once. Every NaN becomes the format's one NaN, which has all bits set but the sign; a double keeps its own. */
uint64_t coop__ptx_narrow(ptx_type type, double x, ptx_rounding rounding);
/* The same, but gives zero where a format with more exponents would round to less than this one's normal numbers. */
uint64_t coop__ptx_narrow_flushing(ptx_type type, double x, ptx_rounding rounding);
/* Rounds size * 2^exponent. */
uint64_t coop__ptx_round(ptx_type type, bool is_negative, uint64_t size, int exponent, ptx_rounding rounding);
/* A subnormal number becomes a zero of its sign. */
uint64_t coop__ptx_flush(ptx_type type, uint64_t bits);

/* a + b, such that narrowing it in this way gives the exact sum, rounded once. */
double coop__ptx_sum(double a, double b, ptx_rounding rounding);

#endif
