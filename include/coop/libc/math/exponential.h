/* Exponentials, hyperbolic functions and erf, in double precision. */
#ifndef COOP__LIBC_MATH_EXPONENTIAL_H
#define COOP__LIBC_MATH_EXPONENTIAL_H

#include "basic.h"

/* e^r - 1 for |r| up to ln(2) / 2. */
COOP_FN double coop__expm1_near_zero(double r)
{
    /* (e^r - 1 - r) / r^2, to 2^-61 */
    const double fit[] = {0.5,
                          0.16666666666666677,
                          0.041666666666666685,
                          0.008333333333321428,
                          0.0013888888888872936,
                          0.0001984126988663124,
                          2.4801587350463593e-05,
                          2.7557243702654612e-06,
                          2.755725036649088e-07,
                          2.510921427948639e-08,
                          2.0922306742422498e-09};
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

COOP_FN double coop__exp2(double x)
{
    coop__wide power = coop__exact_product(x, COOP__LN2);
    return coop__scaled_exp(power.high, fma(x, COOP__LN2_LOW, power.low), 0);
}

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
    /* erf(x) / x - 1 in x^2, for |x| up to 1, to 2^-55 */
    const double small[] = {0.12837916709551256,     -0.37612638903183476,    0.11283791670943444,
                            -0.02686617064306028,    0.0052239776059882035,   -0.0008548325931344448,
                            0.00012055293795958943,  -1.4924718545101979e-05, 1.6447225879713285e-06,
                            -1.6207128652673403e-07, 1.371478813965058e-08,   -7.786949217421836e-10};
    /* ln(1 - erf(x)) in x - 1, for x from 1 to 6, to 2^-56 in erf */
    const double large[] = {-1.8496055099332482,     -2.638967514234782,      -0.8431072563592066,
                            -0.04156109802824098,    0.010033825206166998,    -0.0019779013595897965,
                            0.00023731694244419455,  2.629508357013622e-05,   -2.7196798170455658e-05,
                            9.668609905072514e-06,   -2.1293508717959074e-06, 2.0302572721379964e-07,
                            5.8915638970173095e-08,  -3.3721860528006085e-08, 8.603563765769308e-09,
                            -1.3335387395725245e-09, 1.2078811340546858e-10,  -4.931592969020628e-12};
    if (!(fabs(x) >= 1)) return fma(x, COOP__POLYNOMIAL(x * x, small), x);
    return copysign(1 - coop__exp(COOP__POLYNOMIAL(fmin(fabs(x), 6.0) - 1, large)), x);
}

#endif
