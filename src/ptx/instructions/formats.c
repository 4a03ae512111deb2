#include "formats.h"

#include <math.h>

typedef union {
    uint32_t bits;
    float x;
} single;

static int bias_of(ptx_type type) { return (int)(mask_of((unsigned)coop__ptx_types[type].exponent_bits) / 2); }

/* A tf32 is a float whose last bits do not count. */
static int padding_of(ptx_type type) { return type == TYPE_tf32 ? 13 : 0; }

/* e4m3 has no infinity: its highest exponent holds numbers, all but the last, which is NaN. */
static uint64_t first_beyond_range(ptx_type type)
{
    const ptx_type_facts *format = &coop__ptx_types[type];
    return type == TYPE_e4m3 ? 0x7f : mask_of((unsigned)format->exponent_bits) << format->fraction_bits;
}

double coop__ptx_widen(ptx_type type, uint64_t bits)
{
    if (type == TYPE_f64) return as_double(bits);
    if (type == TYPE_f32) return (single){.bits = (uint32_t)bits}.x;
    int fraction_bits = coop__ptx_types[type].fraction_bits;
    uint64_t size = (bits & (sign_bit(type) - 1)) >> padding_of(type);
    double sign = bits & sign_bit(type) ? -1 : 1;
    if (size >= first_beyond_range(type))
        return copysign(size == first_beyond_range(type) && type != TYPE_e4m3 ? INFINITY : NAN, sign);
    /* With its fields in a double's places, only the bias is wrong, for subnormal numbers too. */
    return sign * as_double(size << (52 - fraction_bits)) * as_double((uint64_t)(2 * 1023 - bias_of(type)) << 52);
}

static bool rounds_away(ptx_rounding rounding, bool is_negative, uint64_t kept, uint64_t lost)
{
    const uint64_t half = (uint64_t)1 << 63;
    switch (rounding) {
    case TO_NEAREST: return lost > half || (lost == half && kept & 1);
    case TIES_AWAY: return lost >= half;
    case TO_ZERO: return false;
    default: return lost && is_negative == (rounding == DOWNWARD);
    }
}

uint64_t coop__ptx_round(ptx_type type, bool is_negative, uint64_t size, int exponent, ptx_rounding rounding)
{
    uint64_t sign = is_negative ? sign_bit(type) : 0, beyond = first_beyond_range(type);
    if (!size) return sign;
    int fraction_bits = coop__ptx_types[type].fraction_bits, zeros = __builtin_clzll(size);
    int biased = exponent + 63 - zeros + bias_of(type), shift = 63 - fraction_bits + (biased < 1 ? 1 - biased : 0);
    size <<= zeros;
    uint64_t kept = shift < 64 ? size >> shift : 0, lost = shift <= 64 ? size << (64 - shift) : 1;

    /* The leading bit of `kept` adds one to the exponent's field, and so does a carry. */
    uint64_t bits = (uint64_t)(biased < 1 ? 0 : biased - 1) << fraction_bits;
    bits += kept + rounds_away(rounding, is_negative, kept, lost);
    if (bits >= beyond)
        bits = type != TYPE_e4m3 && rounds_away(rounding, is_negative, 1, UINT64_MAX) ? beyond : beyond - 1;
    return sign | bits << padding_of(type);
}

uint64_t coop__ptx_narrow(ptx_type type, double x, ptx_rounding rounding)
{
    uint64_t bits = double_bits(x), fraction = bits & mask_of(52);
    if (type == TYPE_f64) return bits;
    if (isnan(x)) return (sign_bit(type) - 1) & ~mask_of((unsigned)padding_of(type));
    if (type == TYPE_f32 && rounding == TO_NEAREST) return (single){.x = (float)x}.bits;
    int field = (int)(bits >> 52 & 0x7ff);
    return coop__ptx_round(type, signbit(x), field ? fraction | (uint64_t)1 << 52 : fraction,
                           (field ? field : 1) - 1023 - 52, isinf(x) ? TO_NEAREST : rounding);
}

uint64_t coop__ptx_narrow_flushing(ptx_type type, double x, ptx_rounding rounding)
{
    uint64_t bits = coop__ptx_narrow(type, x, rounding), size = bits & (sign_bit(type) - 1);
    uint64_t least_normal = (uint64_t)1 << coop__ptx_types[type].fraction_bits;
    bool is_tiny =
        size < least_normal || (size == least_normal && coop__ptx_narrow(type, 2 * x, rounding) != bits + least_normal);
    return is_tiny ? bits & sign_bit(type) : bits;
}

uint64_t coop__ptx_flush(ptx_type type, uint64_t bits)
{
    bool is_small = !((bits & (sign_bit(type) - 1)) >> coop__ptx_types[type].fraction_bits);
    return is_small ? bits & sign_bit(type) : bits;
}

/* An inexact sum is moved to whichever neighbor has an odd last bit, where no narrower format has a value or a tie. */
double coop__ptx_sum(double a, double b, ptx_rounding rounding)
{
    double sum = a + b;
    if (sum == 0 && rounding == DOWNWARD) return -(-a - b);
    double b_part = sum - a, error = (a - (sum - b_part)) + (b - b_part);
    if (!isfinite(sum) || error == 0 || double_bits(sum) & 1) return sum;
    return as_double((error < 0) == (sum < 0) ? double_bits(sum) + 1 : double_bits(sum) - 1);
}
