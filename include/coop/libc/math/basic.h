/* Exponents, rounding and remainders, and the tools that the other functions share. */
#ifndef COOP__LIBC_MATH_BASIC_H
#define COOP__LIBC_MATH_BASIC_H

#include "../../detail/base/bits.h"
#include "generated.h"

/* A number with twice a double's precision: high + low. */
typedef struct {
    double high, low;
} coop__wide;

/* a * b, exactly. The product is written as an fma so that no compiler fuses it into a later sum. */
COOP_FN coop__wide coop__exact_product(double a, double b)
{
    double high = fma(a, b, 0.0);
    coop__wide product = {high, fma(a, b, -high)};
    return product;
}

/* a + b, exactly, where a is zero or at least as large as b. */
COOP_FN coop__wide coop__exact_sum(double a, double b)
{
    double high = a + b;
    coop__wide sum = {high, b - (high - a)};
    return sum;
}

COOP_FN coop__wide coop__wide_product(coop__wide a, double b_high, double b_low)
{
    coop__wide product = coop__exact_product(a.high, b_high);
    product.low = fma(a.high, b_low, fma(a.low, b_high, product.low));
    return product;
}

/* The coefficients are an array, from the constant term up. */
#define COOP__POLYNOMIAL(x, coefficients) coop__horner(x, coefficients, (int)(sizeof(coefficients) / sizeof(double)))
COOP_FN double coop__horner(double x, const double *coefficients, int count)
{
    double sum = coefficients[count - 1];
    COOP_UNROLL
    for (int i = count - 2; i >= 0; i--) sum = fma(sum, x, coefficients[i]);
    return sum;
}

COOP_FN double coop__power_of_two(int n) { return coop__bits_f64((coop__u64)(n + 1023) << 52); }

/* x * 2^n, rounded once, for x near 1 and |n| up to 2000. */
COOP_FN double coop__scale(double x, int n) { return x * coop__power_of_two(n / 2) * coop__power_of_two(n - n / 2); }

COOP_FN double coop__frexp(double x, int *exponent)
{
    *exponent = 0;
    if (x == 0 || !isfinite(x)) return x;

    bool subnormal = fabs(x) < coop__power_of_two(-1022);
    coop__u64 bits = coop__f64_bits(subnormal ? x * coop__power_of_two(54) : x);
    *exponent = (int)(bits >> 52 & 0x7ff) - (subnormal ? 1022 + 54 : 1022);
    return coop__bits_f64((bits & ~(0x7ffULL << 52)) | 1022ULL << 52);
}

COOP_FN double coop__ldexp(double x, int n)
{
    int exponent;
    double fraction = coop__frexp(x, &exponent);
    long long total = (long long)exponent + n;
    return coop__scale(fraction, total < -1100 ? -1100 : total > 1100 ? 1100 : (int)total);
}

COOP_FN double coop__logb(double x)
{
    int exponent;
    coop__frexp(x, &exponent);
    return x == 0 ? -(double)INFINITY : isfinite(x) ? exponent - 1 : fabs(x);
}

/* Zero and NaN give the least int, as in CUDA. */
COOP_FN int coop__ilogb(double x) { return (int)fmin(fmax(coop__logb(x), -2147483648.0), 2147483647.0); }

COOP_FN double coop__nextafter(double x, double y)
{
    if (isnan(x) || isnan(y)) return x + y;
    if (x == y) return y;
    if (x == 0) return copysign(coop__bits_f64(1), y);
    return coop__bits_f64((x < y) == (x > 0) ? coop__f64_bits(x) + 1 : coop__f64_bits(x) - 1);
}

COOP_FN double coop__fdim(double x, double y) { return x <= y ? 0 : x - y; }

COOP_FN double coop__modf(double x, double *whole)
{
    *whole = trunc(x);
    return copysign(isinf(x) ? 0 : x - trunc(x), x);
}

/* Adds the largest number below a half: a half itself would carry that very number up to 1. */
COOP_FN double coop__round(double x) { return trunc(x + copysign(0.49999999999999994, x)); }
COOP_FN long coop__lround(double x) { return (long)coop__round(x); }
COOP_FN long coop__lrint(double x) { return (long)rint(x); }
COOP_FN long long coop__llround(double x) { return coop__lround(x); }
COOP_FN long long coop__llrint(double x) { return coop__lrint(x); }

/* Long division, 50 bits at a time. A quotient digit may be one too large, but every step is exact. */
COOP__OUTLINE double coop__fmod(double x, double y)
{
    if (!isfinite(x) || !(fabs(y) > 0)) return (double)NAN;

    double rest = fabs(x);
    int rest_exponent, y_exponent;
    coop__frexp(y, &y_exponent);
    while (rest >= fabs(y)) {
        coop__frexp(rest, &rest_exponent);
        int excess = rest_exponent - y_exponent - 50;
        double divisor = coop__ldexp(fabs(y), excess > 0 ? excess : 0);
        rest = fma(-trunc(rest / divisor), divisor, rest);
        if (rest < 0) rest += divisor;
    }
    return copysign(rest, x);
}

/* The quotient's last three bits come from three more steps of the division. */
COOP_FN double coop__remquo(double x, double y, int *bits)
{
    double divisor = fabs(y), rest = coop__fmod(fabs(x), 8 * divisor);
    int quotient = 0;
    for (int step = 4; step; step /= 2) {
        if (!(rest >= step * divisor)) continue;
        rest -= step * divisor;
        quotient += step;
    }
    bool rounds_up = rest > divisor - rest || (rest == divisor - rest && quotient % 2);
    *bits = (!signbit(x) == !signbit(y) ? 1 : -1) * ((quotient + rounds_up) % 8);
    return copysign(1.0, x) * (rounds_up ? rest - divisor : rest);
}

COOP_FN double coop__remainder(double x, double y)
{
    int bits;
    return coop__remquo(x, y, &bits);
}

COOP_FN double coop__hypot(double x, double y)
{
    if (isinf(x) || isinf(y)) return (double)INFINITY;

    /* Keeps the squares in range. */
    double larger = fmax(fabs(x), fabs(y));
    int shift = larger > 1e140 ? -600 : larger < 1e-140 ? 600 : 0;
    double a = x * coop__power_of_two(shift), b = y * coop__power_of_two(shift);
    return sqrt(fma(a, a, b * b)) * coop__power_of_two(-shift);
}

#endif
