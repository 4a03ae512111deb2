/* The hardware's approximate float instructions. Each takes a subnormal argument or result as zero. */
#ifndef COOP__TARGET_MATH_H
#define COOP__TARGET_MATH_H

#include "../types.h"

#if COOP__PTX
COOP_FN float coop__approximate_exp2(float x)
{
    COOP__ASM("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

COOP_FN float coop__approximate_rsqrt(float x)
{
    COOP__ASM("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

COOP_FN float coop__approximate_reciprocal(float x)
{
    COOP__ASM("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

/* a * b + c, clamped to [0, 1]. NaN gives 0. */
COOP_FN float coop__saturating_fma(float a, float b, float c)
{
    COOP__ASM("fma.rn.sat.f32 %0, %0, %1, %2;" : "+f"(a) : "f"(b), "f"(c));
    return a;
}
#else
#include <float.h>
#include <math.h>

COOP_FN float coop__flush_subnormal(float x) { return fabsf(x) < FLT_MIN ? copysignf(0, x) : x; }
COOP_FN float coop__approximate_exp2(float x) { return coop__flush_subnormal(exp2f(x)); }
COOP_FN float coop__approximate_rsqrt(float x) { return (float)(1 / sqrt((double)coop__flush_subnormal(x))); }
COOP_FN float coop__approximate_reciprocal(float x) { return coop__flush_subnormal(1 / coop__flush_subnormal(x)); }
COOP_FN float coop__saturating_fma(float a, float b, float c) { return fminf(fmaxf(fmaf(a, b, c), 0), 1); }
#endif

#endif
