/* Integer instructions that C has no operator for. */
#ifndef COOP__TARGET_PTX_INTEGER_H
#define COOP__TARGET_PTX_INTEGER_H

#include "../../detail/base/types.h"

/* In a sort, nvcc would make a compare and a select of the same in C. */
COOP_FN coop__u32 coop__lesser_word(coop__u32 a, coop__u32 b)
{
    COOP__ASM("min.u32 %0, %1, %2;" : "=r"(a) : "r"(a), "r"(b));
    return a;
}

COOP_FN coop__u32 coop__greater_word(coop__u32 a, coop__u32 b)
{
    COOP__ASM("max.u32 %0, %1, %2;" : "=r"(a) : "r"(a), "r"(b));
    return a;
}

/* Either, with no branch and no third register. */
COOP_FN coop__u32 coop__pick_word(bool greater, coop__u32 a, coop__u32 b)
{
    COOP__ASM(
        "{ .reg .pred p; setp.ne.u32 p, %2, 0; @p max.u32 %0, %0, %1; @!p min.u32 %0, %0, %1; }" : "+r"(a) : "r"(b),
        "r"((coop__u32)greater));
    return a;
}

COOP__LAZY coop__u32 coop__fresh(coop__u32 x)
{
    COOP__ASM volatile("" : "+r"(x));
    return x;
}

COOP__LAZY coop__u32 coop__highest_bit(coop__u32 x)
{
    COOP__ASM("bfind.u32 %0, %1;" : "=r"(x) : "r"(x));
    return x;
}

COOP__LAZY coop__u32 coop__reverse_bits(coop__u32 x)
{
#if COOP__CUDA
    return __brev(x);
#else
    return __builtin_bitreverse32(x);
#endif
}

COOP__LAZY int coop__dot4(int a, int b, int sum)
{
    COOP__ASM("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
}

#endif
