/* The hardware's approximate float instructions. */
#ifndef COOP__TARGET_PTX_MATH_H
#define COOP__TARGET_PTX_MATH_H

#include "../../detail/base/types.h"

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

COOP_FN float coop__saturating_fma(float a, float b, float c)
{
    COOP__ASM("fma.rn.sat.f32 %0, %0, %1, %2;" : "+f"(a) : "f"(b), "f"(c));
    return a;
}

#endif
