/* The gamma function and its logarithm, in double precision. */
#ifndef COOP__LIBC_MATH_GAMMA_H
#define COOP__LIBC_MATH_GAMMA_H

#include "logarithm.h"
#include "trigonometric.h"

/* Below this magnitude, an argument is moved to near 2 in steps of 1. From it on, Stirling's formula serves. */
#define COOP__STIRLING_FROM 24

/* gamma(x) is e^logarithm times `factors` where x rounds to 2 or more, and divided by them elsewhere. */
typedef struct {
    double logarithm, factors;
} coop__gamma_parts;

COOP_FN coop__gamma_parts coop__small_gamma(double x)
{
    const double fit[] = {COOP__FIT_LOG_GAMMA};
    int nearest = (int)rint(x);
    double rest = x - nearest;
    coop__gamma_parts parts = {rest * COOP__POLYNOMIAL(rest, fit), nearest < 2 ? x : 1};
    for (int i = 2; i < nearest; i++) parts.factors *= rest + i;
    for (int i = nearest + 1; i < 2; i++) parts.factors *= rest + i;
    return parts;
}

/* ln(gamma(x)) for a large x, as (x - 1/2) (ln(x) - 1) and the rest. An overflow leaves `low` meaningless. */
COOP_FN coop__wide coop__large_log_gamma(double x)
{
    const double fit[] = {COOP__FIT_STIRLING};
    coop__wide logarithm = coop__wide_log(x);
    logarithm.high -= 1;
    coop__wide product = coop__wide_product(logarithm, x - 0.5, 0);
    if (isinf(product.high)) return product;
    return coop__exact_sum(product.high, product.low + (COOP__POLYNOMIAL(1 / (x * x), fit) / x + COOP__STIRLING_TERM));
}

/* gamma(x) gamma(-x), which is -pi / (x sin(pi x)), for an x that is not whole. */
COOP_FN double coop__reflection(double x)
{
    double nearest = rint(x), sine = coop__sin(2 * COOP__HALF_PI * (x - nearest));
    return (trunc(nearest / 2) == nearest / 2 ? -2 : 2) * COOP__HALF_PI / (x * sine);
}

COOP__OUTLINE double coop__lgamma(double x)
{
    if (!isfinite(x)) return fabs(x);
    if (x <= 0 && x == trunc(x)) return (double)INFINITY;
    if (fabs(x) < COOP__STIRLING_FROM) {
        coop__gamma_parts parts = coop__small_gamma(x);
        return fma(x < 1.5 ? -1.0 : 1.0, coop__log(fabs(parts.factors)), parts.logarithm);
    }
    double logarithm = coop__large_log_gamma(fabs(x)).high;
    return x > 0 ? logarithm : coop__log(fabs(coop__reflection(x))) - logarithm;
}

COOP__OUTLINE double coop__tgamma(double x)
{
    if (isnan(x) || (x < 0 && x == trunc(x))) return (double)NAN;
    if (x > 172) return (double)INFINITY;
    if (fabs(x) < COOP__STIRLING_FROM) {
        coop__gamma_parts parts = coop__small_gamma(x);
        double near_two = coop__exp(parts.logarithm);
        return x < 1.5 ? near_two / parts.factors : near_two * parts.factors;
    }
    coop__wide logarithm = coop__large_log_gamma(fabs(x));
    if (x > 0) return coop__scaled_exp(logarithm.high, logarithm.low, 0);
    /* The shift keeps the exponential from underflowing where the result does not. */
    return coop__scaled_exp(-logarithm.high, -logarithm.low, 200) * coop__reflection(x) * coop__power_of_two(-200);
}

#endif
