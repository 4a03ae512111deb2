/* Circular functions and their inverses, in double precision. */
#ifndef COOP__LIBC_MATH_TRIGONOMETRIC_H
#define COOP__LIBC_MATH_TRIGONOMETRIC_H

#include "basic.h"

/* quadrant * pi/2 + rest, where |rest| is at most about pi/4. Only the quadrant's last two bits count. */
typedef struct {
    double rest;
    coop__u32 quadrant;
} coop__angle;

/* 64 binary digits of 2/pi. Digit 64 is the first after the point. */
COOP_FN coop__u64 coop__two_over_pi_digits(int first)
{
    static const coop__u64 digits[] = {0, COOP__TWO_OVER_PI_DIGITS};
    int word = first / 64, shift = first % 64;
    return digits[word] << shift | digits[word + 1] >> 1 >> (63 - shift);
}

/* The upper 64 bits of a * b. */
COOP_FN coop__u64 coop__high_product(coop__u64 a, coop__u64 b)
{
    const coop__u64 mask = 0xffffffff;
    coop__u64 middle = (a >> 32) * (b & mask) + ((a & mask) * (b & mask) >> 32);
    return (a >> 32) * (b >> 32) + (middle >> 32) + (((a & mask) * (b >> 32) + (middle & mask)) >> 32);
}

/*
 * Payne and Hanek's reduction, for a large, positive x. Of 2/pi it takes 192 digits: earlier ones add whole turns, and
 * later ones too little. The product is a fraction of a turn in fixed point.
 */
COOP__OUTLINE coop__angle coop__reduce_large_angle(double x)
{
    coop__u64 bits = coop__f64_bits(x), mantissa = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
    int first = (int)(bits >> 52) - 1075 + 62;
    coop__u64 middle_digits = coop__two_over_pi_digits(first + 64), middle = mantissa * middle_digits;
    coop__u64 low = middle + coop__high_product(mantissa, coop__two_over_pi_digits(first + 128));
    coop__u64 high =
        mantissa * coop__two_over_pi_digits(first) + coop__high_product(mantissa, middle_digits) + (low < middle);

    /* Past half a quadrant, measure back from the next one. */
    coop__u64 backward = high >> 61 & 1, flip = 0 - backward;
    coop__u64 steps = (high ^ flip) & ((1ULL << 62) - 1);
    double coarse = (double)(steps & ~0x3ffULL);
    double fine = fma((double)(low ^ flip), coop__power_of_two(-64), (double)(steps & 0x3ff));
    double rest = fma(coarse, COOP__HALF_PI, fma(fine, COOP__HALF_PI, coarse * COOP__HALF_PI_LOW));
    coop__angle angle = {(backward ? -rest : rest) * coop__power_of_two(-62), (coop__u32)((high >> 62) + backward)};
    return angle;
}

/* For x >= 0, or NaN. */
COOP_FN coop__angle coop__reduce_angle(double x)
{
    coop__angle angle = {(double)NAN, 0};
    if (!isfinite(x)) return angle;
    if (x > 1e9) return coop__reduce_large_angle(x);

    double k = rint(x * (1 / COOP__HALF_PI));
    angle.rest = fma(k, -COOP__HALF_PI_LOWEST, fma(k, -COOP__HALF_PI_LOW, fma(k, -COOP__HALF_PI, x)));
    angle.quadrant = (coop__u32)k;
    return angle;
}

/* The sine of `angle` plus that many right angles. */
COOP_FN double coop__turned_sine(coop__angle angle, coop__u32 right_angles)
{
    const double sine[] = {COOP__FIT_SINE};
    const double cosine[] = {COOP__FIT_COSINE};
    coop__u32 quadrant = angle.quadrant + right_angles;
    double r = angle.rest, square = r * r;
    double y = quadrant & 1 ? fma(square, COOP__POLYNOMIAL(square, cosine), 1.0)
                            : fma(r * square, COOP__POLYNOMIAL(square, sine), r);
    return quadrant & 2 ? -y : y;
}

COOP_FN double coop__sin(double x) { return copysign(1.0, x) * coop__turned_sine(coop__reduce_angle(fabs(x)), 0); }
COOP_FN double coop__cos(double x) { return coop__turned_sine(coop__reduce_angle(fabs(x)), 1); }

COOP_FN void coop__sincos(double x, double *sine, double *cosine)
{
    coop__angle angle = coop__reduce_angle(fabs(x));
    *sine = copysign(1.0, x) * coop__turned_sine(angle, 0);
    *cosine = coop__turned_sine(angle, 1);
}

COOP_FN double coop__tan(double x)
{
    coop__angle angle = coop__reduce_angle(fabs(x));
    return copysign(1.0, x) * coop__turned_sine(angle, 0) / coop__turned_sine(angle, 1);
}

COOP_FN double coop__atan2(double y, double x)
{
    const double fit[] = {COOP__FIT_ATAN};
    if (isnan(x) || isnan(y)) return x + y;

    double smaller = fmin(fabs(x), fabs(y)), larger = fmax(fabs(x), fabs(y));
    double t = smaller == 0 ? 0.0 : smaller == larger ? 1.0 : smaller / larger;
    double angle = fma(t * (t * t), COOP__POLYNOMIAL(t * t, fit), t);

    /* Mirrors the first octant into the one that holds (x, |y|). */
    bool steep = fabs(y) > fabs(x), left = signbit(x);
    double right_angles = steep ? 1.0 : left ? 2.0 : 0.0;
    return copysign(
        fma(right_angles, COOP__HALF_PI, fma(right_angles, COOP__HALF_PI_LOW, steep == left ? angle : -angle)), y);
}

COOP_FN double coop__atan(double x) { return coop__atan2(x, 1); }
COOP_FN double coop__asin(double x) { return coop__atan2(x, sqrt(fma(-x, x, 1.0))); }
COOP_FN double coop__acos(double x) { return coop__atan2(sqrt(fma(-x, x, 1.0)), x); }

#endif
