/* Fast float functions that standard C has no name for. */
#ifndef COOP__MATH_H
#define COOP__MATH_H

#include "target/target.h"

/* 1 / sqrt(x) within 2 ulps, in one instruction. A subnormal x counts as zero. */
COOP_FN float coop_rsqrt(float x) { return coop__approximate_rsqrt(x); }

/* 2 to the x within 2 ulps, in one instruction. A subnormal result becomes zero. */
COOP_FN float coop_fast_exp2(float x) { return coop__approximate_exp2(x); }

#endif
