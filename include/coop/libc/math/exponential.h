/* Exponentials, hyperbolic functions, erf and erfc, in double precision. */
#ifndef COOP__LIBC_MATH_EXPONENTIAL_H
#define COOP__LIBC_MATH_EXPONENTIAL_H

#include "basic.h"

/* e^r - 1 for |r| up to ln(2) / 2. */
COOP_FN double coop__expm1_near_zero(double r)
{
    const double fit[] = {COOP__FIT_EXPM1};
    return fma(r * r, COOP__POLYNOMIAL(r, fit), r);
}

/* Returns f, where e^(high + low) = 2^exponent * (1 + f). Arguments far past overflow or underflow are clamped. */
COOP_FN double coop__exp_fraction(double high, double low, int *exponent)
{
    bool clamped = fabs(high) > 800;
    double x = clamped ? copysign(800.0, high) : high;
    double k = rint(x * COOP__LOG2E);
    *exponent = isnan(x) ? 0 : (int)k;
    return coop__expm1_near_zero(fma(k, -COOP__LN2, x) + fma(k, -COOP__LN2_LOW, clamped ? 0.0 : low));
}

/* e^(high + low) * 2^shift */
COOP_FN double coop__scaled_exp(double high, double low, int shift)
{
    int exponent;
    double fraction = coop__exp_fraction(high, low, &exponent);
    return coop__scale(1 + fraction, exponent + shift);
}

COOP_FN double coop__exp(double x) { return coop__scaled_exp(x, 0, 0); }

/* e^(x * (high + low)) */
COOP_FN double coop__exp_of_product(double x, double high, double low)
{
    coop__wide power = coop__exact_product(x, high);
    return coop__scaled_exp(power.high, fma(x, low, power.low), 0);
}

COOP_FN double coop__exp2(double x) { return coop__exp_of_product(x, COOP__LN2, COOP__LN2_LOW); }
COOP_FN double coop__exp10(double x) { return coop__exp_of_product(x, COOP__LN10, COOP__LN10_LOW); }

COOP_FN double coop__expm1(double x)
{
    int exponent;
    double fraction = coop__exp_fraction(x, 0, &exponent);
    if (exponent > 60 || exponent < -60) return coop__scale(1 + fraction, exponent) - 1;

    double power = coop__power_of_two(exponent);
    return copysign(fma(fraction, power, power - 1), x);
}

COOP_FN double coop__sinh(double x)
{
    if (fabs(x) > 20) return copysign(coop__scaled_exp(fabs(x), 0, -1), x);

    double e = coop__expm1(fabs(x));
    return copysign(0.5 * (e + e / (e + 1)), x);
}

COOP_FN double coop__cosh(double x)
{
    double half = coop__scaled_exp(fabs(x), 0, -1);
    return half + 0.25 / half;
}

COOP_FN double coop__tanh(double x)
{
    double e = coop__expm1(fabs(x) > 20 ? 40 : 2 * fabs(x));
    return copysign(e / (e + 2), x);
}

COOP_FN double coop__erf(double x)
{
    const double small[] = {COOP__FIT_SMALL_ERF};
    const double large[] = {COOP__FIT_LARGE_ERF};
    if (!(fabs(x) >= 1)) return fma(x, COOP__POLYNOMIAL(x * x, small), x);
    return copysign(1 - coop__exp(COOP__POLYNOMIAL(fmin(fabs(x), 6.0) - 1, large)), x);
}

/* With the factor exp(-x^2) taken out, the rest is smooth in a variable that maps all positive x to [-1, 1]. */
COOP_FN double coop__erfc(double x)
{
    const double fit[] = {COOP__FIT_ERFC};
    double a = fabs(x) > 27.5 ? 27.5 : fabs(x);
    coop__wide square = coop__exact_product(a, a);
    double y = COOP__POLYNOMIAL((a - 4) / (a + 4), fit) / (a + 4) * coop__scaled_exp(-square.high, -square.low, 0);
    return x < 0 ? 2 - y : y;
}

#endif
