/* <math.h> for C on a GPU, with no toolkit. */
#ifndef COOP__LIBC_MATH_H
#define COOP__LIBC_MATH_H

#include "math/constants.h"

#ifndef INFINITY /* <float.h> may have both */
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#endif
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()

#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf(x)
#define isfinite(x) __builtin_isfinite(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)

/* The hardware's. */
#define sqrt(...) __builtin_sqrt(__VA_ARGS__)
#define sqrtf(...) __builtin_sqrtf(__VA_ARGS__)
#define fabs(...) __builtin_fabs(__VA_ARGS__)
#define fabsf(...) __builtin_fabsf(__VA_ARGS__)
#define fmin(...) __builtin_fmin(__VA_ARGS__)
#define fminf(...) __builtin_fminf(__VA_ARGS__)
#define fmax(...) __builtin_fmax(__VA_ARGS__)
#define fmaxf(...) __builtin_fmaxf(__VA_ARGS__)
#define fma(...) __builtin_fma(__VA_ARGS__)
#define fmaf(...) __builtin_fmaf(__VA_ARGS__)
#define floor(...) __builtin_floor(__VA_ARGS__)
#define floorf(...) __builtin_floorf(__VA_ARGS__)
#define ceil(...) __builtin_ceil(__VA_ARGS__)
#define ceilf(...) __builtin_ceilf(__VA_ARGS__)
#define trunc(...) __builtin_trunc(__VA_ARGS__)
#define truncf(...) __builtin_truncf(__VA_ARGS__)
#define rint(...) __builtin_rint(__VA_ARGS__)
#define rintf(...) __builtin_rintf(__VA_ARGS__)
#define nearbyint(...) __builtin_nearbyint(__VA_ARGS__)
#define nearbyintf(...) __builtin_nearbyintf(__VA_ARGS__)
#define copysign(...) __builtin_copysign(__VA_ARGS__)
#define copysignf(...) __builtin_copysignf(__VA_ARGS__)

/* The rest are built from those. To parse them takes 6% of a small kernel's pass, so coopcc leaves them out if it can.
 */
#include "math/calls.h"
#ifdef COOP__WITHOUT_MATH
#define COOP__MATH(name) (coop__math_was_left_out)
#else
#define COOP__MATH(name) coop__##name
#include "math/functions.h"
#endif

#endif
