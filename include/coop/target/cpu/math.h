/* Approximate float instructions. Each takes a subnormal argument or result as zero. */
#ifndef COOP__TARGET_CPU_MATH_H
#define COOP__TARGET_CPU_MATH_H

#include "../../detail/base/types.h"

#include <float.h>
#include <math.h>

COOP_FN float coop__flush_subnormal(float x) { return fabsf(x) < FLT_MIN ? copysignf(0, x) : x; }
COOP_FN float coop__approximate_exp2(float x) { return coop__flush_subnormal(exp2f(x)); }
COOP_FN float coop__approximate_rsqrt(float x) { return (float)(1 / sqrt((double)coop__flush_subnormal(x))); }
COOP_FN float coop__approximate_reciprocal(float x) { return coop__flush_subnormal(1 / coop__flush_subnormal(x)); }

/* a * b + c, clamped to [0, 1]. NaN gives 0. */
COOP_FN float coop__saturating_fma(float a, float b, float c) { return fminf(fmaxf(fmaf(a, b, c), 0), 1); }

#endif
