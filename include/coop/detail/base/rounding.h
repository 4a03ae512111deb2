/* Rounding a float to 16 bits in integer arithmetic, for both targets and for host code. */
#ifndef COOP__BASE_ROUNDING_H
#define COOP__BASE_ROUNDING_H

#include "bits.h"

/* As COOP_FN, for a function that host code may call too. */
#if COOP__CUDA && !defined(__CUDACC_RTC__)
#define COOP__ANYWHERE COOP_FN __host__
#include <string.h>
#else
#define COOP__ANYWHERE COOP_FN
#endif

/* What a GPU makes of every NaN, in both formats. */
#define COOP__HALF_NAN 0x7fffU

/* bits.h has these for kernels alone. */
COOP__ANYWHERE coop__u32 coop__float_word(float x)
{
    coop__u32 word;
    COOP__COPY_MEMORY(&word, &x, sizeof word);
    return word;
}

COOP__ANYWHERE float coop__word_float(coop__u32 word)
{
    float x;
    COOP__COPY_MEMORY(&x, &word, sizeof x);
    return x;
}

/* x / 2^shift, to the nearest and ties to even. */
COOP__ANYWHERE coop__u32 coop__shift_rounding(coop__u32 x, coop__u32 shift)
{
    return (x + (1U << (shift - 1)) - 1 + (x >> shift & 1)) >> shift;
}

COOP__ANYWHERE coop__u32 coop__round_to_bf16(float x)
{
    coop__u32 word = coop__float_word(x);
    return (word & 0x7fffffff) > 0x7f800000 ? COOP__HALF_NAN : coop__shift_rounding(word, 16);
}

#endif
