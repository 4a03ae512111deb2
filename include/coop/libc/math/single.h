/* The float functions. Those that inner loops use compute in float; the others round the double function's result. */
#ifndef COOP__LIBC_MATH_SINGLE_H
#define COOP__LIBC_MATH_SINGLE_H

#include "../../target/math.h"
#include "logarithm.h"
#include "trigonometric.h"

#define COOP__LOG2E_F 1.44269502F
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

/* 2^k * 2^rest. The saturation keeps k within a normal float's exponents, and the rest then overflows or underflows. */
COOP_FN float coop__expf(float x)
{
    float biased = fmaf(coop__saturating_fma(x, COOP__LOG2E_F / 252, 0.5F), 252.0F, COOP__ROUNDER_F + 1);
    float k = biased - (COOP__ROUNDER_F + 127);
    float rest = fmaf(x, 1.92596303e-08F, fmaf(x, COOP__LOG2E_F, -k));
    return coop__approximate_exp2(rest) * coop__bits_f32(coop__f32_bits(biased) << 23);
}

COOP_FN float coop__exp2f(float x)
{
    bool subnormal = x < -126;
    return coop__approximate_exp2(subnormal ? x + 32 : x) * (subnormal ? 1 / 4294967296.0F : 1.0F);
}

COOP_FN float coop__tanhf(float x)
{
    /* (tanh(x) - x) / x^3 in x^2, for |x| up to 0.6, to 2^-23 */
    const float fit[] = {-0.333326191F, 0.133134827F, -0.0522294044F, 0.0156381261F};
    float square = x * x, small = fmaf(x, square * COOP__POLYNOMIAL_F(square, fit), x);
    float e = coop__approximate_exp2(fabsf(x) * (2 * COOP__LOG2E_F));
    float large = fmaf(coop__approximate_reciprocal(e + 1), -2.0F, 1.0F);
    return copysignf(fabsf(x) >= 0.6F ? large : small, x);
}

COOP_FN float coop__erff(float x)
{
    /* erf(x) / x - 1 in x^2, for |x| up to 1, to 2^-29 */
    const float small[] = {0.128379166F,   -0.376126289F,   0.11283619F,    -0.0268551745F,
                           0.00519084465F, -0.00080318359F, 7.92413048e-05F};
    /* log2(1 - erf(x)) in x - 1, for x from 1 to 4, to 2^-27 in erf */
    const float large[] = {-2.66841674F,  -3.80722332F,    -1.21637094F,   -0.059846174F,
                           0.0142307896F, -0.00260924571F, 0.000261708017F};
    if (!(fabsf(x) >= 1)) return fmaf(x, COOP__POLYNOMIAL_F(x * x, small), x);
    return copysignf(1 - coop__approximate_exp2(COOP__POLYNOMIAL_F(fminf(fabsf(x), 4.0F) - 1, large)), x);
}

/* The logarithm of x in the base where ln(2) and 1 become `of_two` and `of_e`. */
COOP_FN float coop__scaled_logf(float x, float of_two, float of_e)
{
    /* (ln(1 + f) - f) / f^2, for |f| up to 1/3, to 2^-27 */
    const float fit[] = {-0.5F,        0.333332062F,  -0.249997497F, 0.200108528F, -0.166828454F,
                         0.139996737F, -0.121500492F, 0.140112877F,  -0.130445763F};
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

COOP_FN float coop__logf(float x) { return coop__scaled_logf(x, 0.693147182F, 1); }
COOP_FN float coop__log2f(float x) { return coop__scaled_logf(x, 1, COOP__LOG2E_F); }
COOP_FN float coop__log10f(float x) { return coop__scaled_logf(x, 0.30103001F, 0.434294492F); }

COOP_FN float coop__log1pf(float x)
{
    float sum = 1 + x, y = coop__logf(sum), rounded_away = x - (sum - 1);
    return sum == 1 ? x : isfinite(y) ? fmaf(rounded_away, coop__approximate_reciprocal(sum), y) : y;
}

COOP__OUTLINE float coop__turned_large_sinef(float x, coop__u32 right_angles)
{
    return (float)coop__turned_sine(coop__reduce_angle((double)x), right_angles);
}

/* The sine of x, which is not negative, plus that many right angles. */
COOP_FN float coop__turned_sinef(float x, coop__u32 right_angles)
{
    /* (sin(r) - r) / r^3 and (cos(r) - 1) / r^2 in r^2, to 2^-27 and 2^-33 */
    const float sine[] = {-0.166666538F, 0.00833211001F, -0.000195085624F};
    const float cosine[] = {-0.5F, 0.0416666456F, -0.00138873025F, 2.44308812e-05F};
    if (x > 1e5F) return coop__turned_large_sinef(x, right_angles);

    float rounded = fmaf(x, 0.636619747F, COOP__ROUNDER_F), k = rounded - COOP__ROUNDER_F;
    float r = fmaf(k, 1.71512451e-15F, fmaf(k, 4.37113883e-08F, fmaf(k, -1.57079637F, x))), square = r * r;
    coop__u32 quadrant = coop__f32_bits(rounded) + right_angles;
    float y = quadrant & 1 ? fmaf(square, COOP__POLYNOMIAL_F(square, cosine), 1.0F)
                           : fmaf(r * square, COOP__POLYNOMIAL_F(square, sine), r);
    return quadrant & 2 ? -y : y;
}

COOP_FN float coop__sinf(float x) { return copysignf(1.0F, x) * coop__turned_sinef(fabsf(x), 0); }
COOP_FN float coop__cosf(float x) { return coop__turned_sinef(fabsf(x), 1); }

/* As coop__round. */
COOP_FN float coop__roundf(float x) { return truncf(x + copysignf(0.49999997F, x)); }
COOP_FN long coop__lroundf(float x) { return (long)coop__roundf(x); }
COOP_FN long coop__lrintf(float x) { return (long)rintf(x); }

COOP_FN float coop__frexpf(float x, int *exponent) { return (float)coop__frexp((double)x, exponent); }
COOP_FN float coop__ldexpf(float x, int n) { return (float)coop__ldexp((double)x, n); }
COOP_FN float coop__fmodf(float x, float y) { return (float)coop__fmod((double)x, (double)y); }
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
