/* Circular functions and their inverses, in double precision. */
#ifndef COOP__LIBC_MATH_TRIGONOMETRIC_H
#define COOP__LIBC_MATH_TRIGONOMETRIC_H

#include "basic.h"

#define COOP__HALF_PI 1.5707963267948966
#define COOP__HALF_PI_LOW 6.123233995736766e-17

/* quadrant * pi/2 + rest, where |rest| is at most about pi/4. Only the quadrant's last two bits count. */
typedef struct {
    double rest;
    coop__u32 quadrant;
} coop__angle;

/* 64 binary digits of 2/pi. Digit 64 is the first after the point. */
COOP_FN coop__u64 coop__two_over_pi_digits(int first)
{
    static const coop__u64 digits[] = {0,
                                       0xa2f9836e4e441529,
                                       0xfc2757d1f534ddc0,
                                       0xdb6295993c439041,
                                       0xfe5163abdebbc561,
                                       0xb7246e3a424dd2e0,
                                       0x06492eea09d1921c,
                                       0xfe1deb1cb129a73e,
                                       0xe88235f52ebb4484,
                                       0xe99c7026b45f7e41,
                                       0x3991d639835339f4,
                                       0x9c845f8bbdf9283b,
                                       0x1ff897ffde05980f,
                                       0xef2f118b5a0a6d1f,
                                       0x6d367ecf27cb09b7,
                                       0x4f463f669e5fea2d,
                                       0x7527bac7ebe5f17b,
                                       0x3d0739f78a5292ea,
                                       0x6bfb5fb11f8d5d08,
                                       0x56033046fc7b6bab};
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
    angle.rest = fma(k, 1.4973849048591698e-33, fma(k, -COOP__HALF_PI_LOW, fma(k, -COOP__HALF_PI, x)));
    angle.quadrant = (coop__u32)k;
    return angle;
}

/* The sine of `angle` plus that many right angles. */
COOP_FN double coop__turned_sine(coop__angle angle, coop__u32 right_angles)
{
    /* (sin(r) - r) / r^3 and (cos(r) - 1) / r^2 in r^2, to 2^-57 and 2^-63 */
    const double sine[] = {-0.16666666666666627,  0.008333333333321138,    -0.00019841269828775945,
                           2.755731332869388e-06, -2.5050700354994034e-08, 1.5893396105809415e-10};
    const double cosine[] = {-0.5,
                             0.04166666666666659,
                             -0.001388888888887216,
                             2.4801587288256162e-05,
                             -2.7557313996585534e-07,
                             2.087567458886843e-09,
                             -1.1357107158203656e-11};
    coop__u32 quadrant = angle.quadrant + right_angles;
    double r = angle.rest, square = r * r;
    double y = quadrant & 1 ? fma(square, COOP__POLYNOMIAL(square, cosine), 1.0)
                            : fma(r * square, COOP__POLYNOMIAL(square, sine), r);
    return quadrant & 2 ? -y : y;
}

COOP_FN double coop__sin(double x) { return copysign(1.0, x) * coop__turned_sine(coop__reduce_angle(fabs(x)), 0); }
COOP_FN double coop__cos(double x) { return coop__turned_sine(coop__reduce_angle(fabs(x)), 1); }

COOP_FN double coop__tan(double x)
{
    coop__angle angle = coop__reduce_angle(fabs(x));
    return copysign(1.0, x) * coop__turned_sine(angle, 0) / coop__turned_sine(angle, 1);
}

COOP_FN double coop__atan2(double y, double x)
{
    /* (atan(t) - t) / t^3 in t^2, for t up to 1, to 2^-57 */
    const double fit[] = {
        -0.33333333333333093,   0.19999999999955398,   -0.14285714282797804,    0.11111111013478807,
        -0.09090907115698424,   0.07692281140810853,   -0.06666414594276807,    0.05880590024408898,
        -0.052537938101372,     0.04723252120753426,   -0.04221606605673357,    0.036691205095512505,
        -0.029981807821800117,  0.02208043822709826,   -0.013990472795952327,   0.007260114077916042,
        -0.0029176502973934783, 0.0008428801752100971, -0.00015466473769771568, 1.3475899648077347e-05};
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
