/* Logarithms, powers, cube roots and inverse hyperbolic functions, in double precision. */
#ifndef COOP__LIBC_MATH_LOGARITHM_H
#define COOP__LIBC_MATH_LOGARITHM_H

#include "exponential.h"

/* ln(m) for m from sqrt(1/2) to sqrt(2), as 2 atanh(s) with s = (m - 1) / (m + 1). */
COOP_FN coop__wide coop__log_near_one(double m)
{
    const double fit[] = {COOP__FIT_LOG};
    double f = m - 1, reciprocal = 1 / (m + 1);
    coop__wide s = {fma(f, reciprocal, 0.0), 0};
    s.low = fma(-s.high, f, fma(-2.0, s.high, f)) * reciprocal;

    coop__wide square = coop__wide_product(s, s.high, s.low);
    coop__wide factor = coop__exact_sum(COOP__TWO_THIRDS, square.high * COOP__POLYNOMIAL(square.high, fit));
    factor.low += COOP__TWO_THIRDS_LOW;
    coop__wide tail = coop__wide_product(coop__wide_product(square, s.high, s.low), factor.high, factor.low);

    coop__wide sum = coop__exact_sum(2 * s.high, tail.high);
    sum.low += fma(2.0, s.low, tail.low);
    return sum;
}

/* ln(x) for a positive, finite x, to about 63 bits: pow multiplies the error by up to 745. */
COOP_FN coop__wide coop__wide_log(double x)
{
    int exponent;
    double m = coop__frexp(x, &exponent);
    bool doubled = m < 0.7071067811865476;
    coop__wide fraction = coop__log_near_one(doubled ? 2 * m : m);
    coop__wide twos = {(double)(exponent - doubled), 0};
    coop__wide whole = coop__wide_product(twos, COOP__LN2, COOP__LN2_LOW);
    coop__wide sum = coop__exact_sum(whole.high, fraction.high);
    return coop__exact_sum(sum.high, sum.low + (whole.low + fraction.low));
}

COOP_FN bool coop__has_finite_log(double x) { return x > 0 && isfinite(x); }
COOP_FN double coop__special_log(double x) { return x == 0 ? -(double)INFINITY : x < 0 ? (double)NAN : x; }

COOP_FN double coop__log(double x) { return coop__has_finite_log(x) ? coop__wide_log(x).high : coop__special_log(x); }

/* ln(x) * (high + low) */
COOP_FN double coop__scaled_log(double x, double high, double low)
{
    if (!coop__has_finite_log(x)) return coop__special_log(x);

    coop__wide product = coop__wide_product(coop__wide_log(x), high, low);
    return product.high + product.low;
}

COOP_FN double coop__log2(double x) { return coop__scaled_log(x, COOP__LOG2E, COOP__LOG2E_LOW); }
COOP_FN double coop__log10(double x) { return coop__scaled_log(x, COOP__LOG10E, COOP__LOG10E_LOW); }

COOP_FN double coop__log1p(double x)
{
    double sum = 1 + x;
    if (sum == 1) return x;
    if (!coop__has_finite_log(sum)) return coop__special_log(sum);

    coop__wide logarithm = coop__wide_log(sum);
    double rounded_away = x - (sum - 1);
    return logarithm.high + (logarithm.low + rounded_away / sum);
}

/* ln(a + sqrt(a^2 + 1)), written so that nothing cancels. Where the square could overflow, it is ln(2 a). */
COOP_FN double coop__asinh(double x)
{
    double a = fabs(x), square = a * a;
    bool large = a > 1e18;
    return copysign(coop__log1p(large ? a : a + square / (1 + sqrt(1 + square))) + (large ? COOP__LN2 : 0), x);
}

COOP_FN double coop__acosh(double x)
{
    double t = x < 1 ? (double)NAN : x - 1;
    bool large = x > 1e18;
    return coop__log1p(large ? x : t + sqrt(fma(t, t, 2 * t))) + (large ? COOP__LN2 : 0);
}

COOP_FN double coop__atanh(double x) { return copysign(0.5 * coop__log1p(2 * fabs(x) / (1 - fabs(x))), x); }

COOP__OUTLINE double coop__pow(double x, double y)
{
    double base = fabs(x);
    if (y == 0 || x == 1 || (base == 1 && isinf(y))) return 1;
    if (isnan(x) || isnan(y)) return x + y;

    bool whole = trunc(y) == y, odd = whole && trunc(y / 2) != y / 2;
    double sign = odd ? copysign(1.0, x) : 1.0;
    if (!coop__has_finite_log(base)) return sign * ((base == 0) == (y < 0) ? (double)INFINITY : 0.0);
    if (x < 0 && !whole) return (double)NAN;

    coop__wide power = coop__wide_product(coop__wide_log(base), y, 0);
    return sign * coop__scaled_exp(power.high, power.low, 0);
}

COOP__OUTLINE double coop__cbrt(double x)
{
    if (!coop__has_finite_log(fabs(x))) return x;

    double root = copysign(coop__exp(coop__wide_log(fabs(x)).high / 3), x);
    return fma(x / (root * root) - root, 1.0 / 3, root); /* a step of Newton's method */
}

#endif
