/* Integer instructions that C has no operator for. */
#ifndef COOP__TARGET_CPU_INTEGER_H
#define COOP__TARGET_CPU_INTEGER_H

#include "../../detail/base/types.h"

COOP_FN coop__u32 coop__pick_word(bool greater, coop__u32 a, coop__u32 b) { return (a < b) == greater ? b : a; }
COOP_FN coop__u32 coop__lesser_word(coop__u32 a, coop__u32 b) { return coop__pick_word(false, a, b); }
COOP_FN coop__u32 coop__greater_word(coop__u32 a, coop__u32 b) { return coop__pick_word(true, a, b); }

/* x, as a value from which a GPU's compiler computes anew. */
COOP_FN coop__u32 coop__fresh(coop__u32 x) { return x; }

/* The number of the highest bit that is set; all ones if none is. */
COOP_FN coop__u32 coop__highest_bit(coop__u32 x) { return x ? 31 - (coop__u32)__builtin_clz(x) : ~0U; }

COOP_FN coop__u32 coop__reverse_bits(coop__u32 x)
{
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    return __builtin_bswap32((x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f));
}

/* `sum` plus the four products of signed bytes. It wraps. */
COOP_FN int coop__dot4(int a, int b, int sum)
{
    int products = 0;
    for (int shift = 0; shift < 32; shift += 8) products += (signed char)(a >> shift) * (signed char)(b >> shift);
    return (int)((coop__u32)sum + (coop__u32)products);
}

#endif
