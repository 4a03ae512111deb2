/* Bit reversal, which only a GPU has an instruction for. */
#ifndef COOP__TARGET_REVERSE_BITS_H
#define COOP__TARGET_REVERSE_BITS_H

#include "../types.h"

#if COOP__CUDA
COOP_FN coop__u32 coop__reverse_bits(coop__u32 x) { return __brev(x); }
#elif COOP__PTX
COOP_FN coop__u32 coop__reverse_bits(coop__u32 x) { return __builtin_bitreverse32(x); }
#else
COOP_FN coop__u32 coop__reverse_bits(coop__u32 x)
{
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    return __builtin_bswap32((x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f));
}
#endif

#endif
