/* The float functions. Those that inner loops use compute in float; the others round the double function's result. */
#ifndef COOP__LIBC_MATH_SINGLE_H
#define COOP__LIBC_MATH_SINGLE_H

#include "../../target/target.h"
#include "gamma.h"

/* Adding this rounds a small float to a whole number, and leaves that in the sum's low bits. */
#define COOP__ROUNDER_F 12582912.0F

#define COOP__POLYNOMIAL_F(x, coefficients) coop__hornerf(x, coefficients, (int)(sizeof(coefficients) / sizeof(float)))
COOP_FN float coop__hornerf(float x, const float *coefficients, int count)
{
    float sum = coefficients[count - 1];
    COOP_UNROLL
    for (int i = count - 2; i >= 0; i--) sum = fmaf(sum, x, coefficients[i]);
    return sum;
}

/*
 * 2^(x * (high + low)), for a positive `low`, as 2^k * 2^rest. The saturation keeps k within a normal float's
 * exponents, and the rest then overflows or underflows.
 */
COOP_FN float coop__scaled_exp2f(float x, float high, float low)
{
    float biased = fmaf(coop__saturating_fma(x, high / 252, 0.5F), 252.0F, COOP__ROUNDER_F + 1);
    float k = biased - (COOP__ROUNDER_F + 127);
    float rest = fmaf(x, low, fmaf(x, high, -k));
    return coop__approximate_exp2(rest) * coop__bits_f32(coop__f32_bits(biased) << 23);
}

COOP_FN float coop__expf(float x) { return coop__scaled_exp2f(x, COOP__LOG2E_F, COOP__LOG2E_LOW_F); }
COOP_FN float coop__exp10f(float x) { return coop__scaled_exp2f(x, COOP__LOG2_10_F, COOP__LOG2_10_LOW_F); }

COOP_FN float coop__exp2f(float x)
{
    bool subnormal = x < -126;
    return coop__approximate_exp2(subnormal ? x + 32 : x) * (subnormal ? 1 / 4294967296.0F : 1.0F);
}

COOP_FN float coop__tanhf(float x)
{
    const float fit[] = {COOP__FIT_TANH_F};
    float square = x * x, small = fmaf(x, square * COOP__POLYNOMIAL_F(square, fit), x);
    float e = coop__approximate_exp2(fabsf(x) * (2 * COOP__LOG2E_F));
    float large = fmaf(coop__approximate_reciprocal(e + 1), -2.0F, 1.0F);
    return copysignf(fabsf(x) >= 0.6F ? large : small, x);
}

COOP_FN float coop__erff(float x)
{
    const float small[] = {COOP__FIT_SMALL_ERF_F};
    const float large[] = {COOP__FIT_LARGE_ERF_F};
    if (!(fabsf(x) >= 1)) return fmaf(x, COOP__POLYNOMIAL_F(x * x, small), x);
    return copysignf(1 - coop__approximate_exp2(COOP__POLYNOMIAL_F(fminf(fabsf(x), 4.0F) - 1, large)), x);
}

/* As coop__erfc. The exponential is that of the rounded square, and `scaled` makes up for the rounding. */
COOP_FN float coop__erfcf(float x)
{
    const float fit[] = {COOP__FIT_ERFC_F};
    float a = fabsf(x) > 10.5F ? 10.5F : fabsf(x), square = fmaf(a, a, 0.0F), reciprocal = 1 / (a + 2);
    float scaled = COOP__POLYNOMIAL_F((a - 2) * reciprocal, fit) * reciprocal;
    float y = fmaf(fmaf(-a, a, square), scaled, scaled) * coop__expf(-square);
    return x < 0 ? 2 - y : y;
}

/* The logarithm of x in the base where ln(2) and 1 become `of_two` and `of_e`. */
COOP_FN float coop__scaled_logf(float x, float of_two, float of_e)
{
    const float fit[] = {COOP__FIT_LOG_F};
    const float two_to_23 = 8388608.0F;
    bool subnormal = x < 1.17549435e-38F;
    float normal = subnormal ? x * two_to_23 : x;

    /* normal = 2^exponent * (1 + f) */
    coop__u32 bits = coop__f32_bits(normal), field = (bits - coop__f32_bits(2.0F / 3)) & 0xff800000;
    float exponent = fmaf((float)(int)field, 1 / two_to_23, subnormal ? -23.0F : 0.0F);
    float f = coop__bits_f32(bits - field) - 1;
    float y = fmaf(exponent, of_two, fmaf(f * COOP__POLYNOMIAL_F(f, fit), f, f) * of_e);

    /* Infinity stays; negative numbers and NaN give NaN. */
    if (bits >= 0x7f800000) y = fmaf(normal, INFINITY, INFINITY);
    return normal == 0 ? -INFINITY : y;
}

COOP_FN float coop__logf(float x) { return coop__scaled_logf(x, COOP__LN2_F, 1); }
COOP_FN float coop__log2f(float x) { return coop__scaled_logf(x, 1, COOP__LOG2E_F); }
COOP_FN float coop__log10f(float x) { return coop__scaled_logf(x, COOP__LOG10_2_F, COOP__LOG10E_F); }

COOP_FN float coop__log1pf(float x)
{
    float sum = 1 + x, y = coop__logf(sum), rounded_away = x - (sum - 1);
    return sum == 1 ? x : isfinite(y) ? fmaf(rounded_away, coop__approximate_reciprocal(sum), y) : y;
}

/* These three are as their double forms. */
COOP_FN float coop__asinhf(float x)
{
    float a = fabsf(x), square = a * a;
    bool large = a > 1e9F;
    return copysignf(coop__log1pf(large ? a : a + square / (1 + sqrtf(1 + square))) + (large ? COOP__LN2_F : 0), x);
}

COOP_FN float coop__acoshf(float x)
{
    float t = x < 1 ? NAN : x - 1;
    bool large = x > 1e9F;
    return coop__log1pf(large ? x : t + sqrtf(fmaf(t, t, 2 * t))) + (large ? COOP__LN2_F : 0);
}

COOP_FN float coop__atanhf(float x) { return copysignf(0.5F * coop__log1pf(2 * fabsf(x) / (1 - fabsf(x))), x); }

COOP__OUTLINE float coop__turned_large_sinef(float x, coop__u32 right_angles)
{
    return (float)coop__turned_sine(coop__reduce_angle((double)x), right_angles);
}

/* The sine of x, which is not negative, plus that many right angles. */
COOP_FN float coop__turned_sinef(float x, coop__u32 right_angles)
{
    const float sine[] = {COOP__FIT_SINE_F};
    const float cosine[] = {COOP__FIT_COSINE_F};
    if (x > 1e5F) return coop__turned_large_sinef(x, right_angles);

    float rounded = fmaf(x, 1 / COOP__HALF_PI_F, COOP__ROUNDER_F), k = rounded - COOP__ROUNDER_F;
    float r = fmaf(k, -COOP__HALF_PI_LOWEST_F, fmaf(k, -COOP__HALF_PI_LOW_F, fmaf(k, -COOP__HALF_PI_F, x)));
    float square = r * r;
    coop__u32 quadrant = coop__f32_bits(rounded) + right_angles;
    float y = quadrant & 1 ? fmaf(square, COOP__POLYNOMIAL_F(square, cosine), 1.0F)
                           : fmaf(r * square, COOP__POLYNOMIAL_F(square, sine), r);
    return quadrant & 2 ? -y : y;
}

COOP_FN float coop__sinf(float x) { return copysignf(1.0F, x) * coop__turned_sinef(fabsf(x), 0); }
COOP_FN float coop__cosf(float x) { return coop__turned_sinef(fabsf(x), 1); }

COOP_FN void coop__sincosf(float x, float *sine, float *cosine)
{
    *sine = coop__sinf(x);
    *cosine = coop__cosf(x);
}

/* As coop__round. */
COOP_FN float coop__roundf(float x) { return truncf(x + copysignf(0.49999997F, x)); }
COOP_FN long coop__lroundf(float x) { return (long)coop__roundf(x); }
COOP_FN long coop__lrintf(float x) { return (long)rintf(x); }
COOP_FN long long coop__llroundf(float x) { return coop__lroundf(x); }
COOP_FN long long coop__llrintf(float x) { return coop__lrintf(x); }
COOP_FN float coop__fdimf(float x, float y) { return x <= y ? 0 : x - y; }

COOP_FN float coop__modff(float x, float *whole)
{
    *whole = truncf(x);
    return copysignf(isinf(x) ? 0 : x - truncf(x), x);
}

COOP_FN float coop__nextafterf(float x, float y)
{
    if (isnan(x) || isnan(y)) return x + y;
    if (x == y) return y;
    if (x == 0) return copysignf(coop__bits_f32(1), y);
    return coop__bits_f32((x < y) == (x > 0) ? coop__f32_bits(x) + 1 : coop__f32_bits(x) - 1);
}

COOP_FN float coop__frexpf(float x, int *exponent) { return (float)coop__frexp((double)x, exponent); }
COOP_FN float coop__ldexpf(float x, int n) { return (float)coop__ldexp((double)x, n); }
COOP_FN float coop__fmodf(float x, float y) { return (float)coop__fmod((double)x, (double)y); }
COOP_FN float coop__remainderf(float x, float y) { return (float)coop__remainder((double)x, (double)y); }
COOP_FN float coop__remquof(float x, float y, int *bits) { return (float)coop__remquo((double)x, (double)y, bits); }
COOP_FN float coop__logbf(float x) { return (float)coop__logb((double)x); }
COOP_FN int coop__ilogbf(float x) { return coop__ilogb((double)x); }
COOP_FN float coop__lgammaf(float x) { return (float)coop__lgamma((double)x); }
COOP_FN float coop__tgammaf(float x) { return (float)coop__tgamma((double)x); }
COOP_FN float coop__hypotf(float x, float y) { return (float)coop__hypot((double)x, (double)y); }
COOP_FN float coop__powf(float x, float y) { return (float)coop__pow((double)x, (double)y); }
COOP_FN float coop__atan2f(float y, float x) { return (float)coop__atan2((double)y, (double)x); }
COOP_FN float coop__cbrtf(float x) { return (float)coop__cbrt((double)x); }
COOP_FN float coop__expm1f(float x) { return (float)coop__expm1((double)x); }
COOP_FN float coop__sinhf(float x) { return (float)coop__sinh((double)x); }
COOP_FN float coop__coshf(float x) { return (float)coop__cosh((double)x); }
COOP_FN float coop__tanf(float x) { return (float)coop__tan((double)x); }
COOP_FN float coop__asinf(float x) { return (float)coop__asin((double)x); }
COOP_FN float coop__acosf(float x) { return (float)coop__acos((double)x); }
COOP_FN float coop__atanf(float x) { return (float)coop__atan((double)x); }

#endif
