/* The lesser and the greater of two words, as assembly: in a sort, nvcc would make a compare and a select of each. */
#ifndef COOP__TARGET_MIN_MAX_H
#define COOP__TARGET_MIN_MAX_H

#include "../types.h"

#if COOP__PTX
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
#else
COOP_FN coop__u32 coop__pick_word(bool greater, coop__u32 a, coop__u32 b) { return (a < b) == greater ? b : a; }
COOP_FN coop__u32 coop__lesser_word(coop__u32 a, coop__u32 b) { return coop__pick_word(false, a, b); }
COOP_FN coop__u32 coop__greater_word(coop__u32 a, coop__u32 b) { return coop__pick_word(true, a, b); }
#endif

#endif
