/*
 * Keys of any type as unsigned integers of the same order, called ordinals. The mapping loses nothing: -0 is below +0,
 * and the NaNs of both signs follow +infinity. Bits and ordinals are zero-extended.
 */
#ifndef COOP__SORT_KEYS_H
#define COOP__SORT_KEYS_H

#include "../items/chunks.h"

/* An array's element of 1, 2, 4 or 8 bytes. */
COOP__INLINE coop__u64 coop__item(const void *array, coop__u32 i, coop__u32 bytes)
{
    switch (bytes) {
    case 1: return ((const unsigned char *)array)[i];
    case 2: return ((const coop__any_u16 *)array)[i];
    case 4: return ((const coop__any_u32 *)array)[i];
    default: return ((const coop__any_u64 *)array)[i];
    }
}

COOP__INLINE void coop__set_item(void *array, coop__u32 i, coop__u32 bytes, coop__u64 bits)
{
    switch (bytes) {
    case 1: ((unsigned char *)array)[i] = (unsigned char)bits; break;
    case 2: ((coop__any_u16 *)array)[i] = (unsigned short)bits; break;
    case 4: ((coop__any_u32 *)array)[i] = (coop__u32)bits; break;
    default: ((coop__any_u64 *)array)[i] = bits;
    }
}

/* The least ordinal of a NaN. There is one of each sign for each fraction but 0. */
COOP_FN coop__u64 coop__first_nan(coop__element key) { return COOP__ALL_BITS(key) - 2 * COOP__FRACTION_MASK(key) + 1; }

/* Compares in 32 bits where those are enough. */
COOP__LAZY bool coop__is_below(coop__element key, coop__u64 a, coop__u64 b)
{
    return COOP__IS_WIDE(key) ? a < b : (coop__u32)a < (coop__u32)b;
}

COOP__LAZY coop__u64 coop__lesser(coop__element key, coop__u64 a, coop__u64 b)
{
    return COOP__IS_WIDE(key) ? (a < b ? a : b) : coop__lesser_word((coop__u32)a, (coop__u32)b);
}

COOP__LAZY coop__u64 coop__greater(coop__element key, coop__u64 a, coop__u64 b)
{
    return COOP__IS_WIDE(key) ? (a < b ? b : a) : coop__greater_word((coop__u32)a, (coop__u32)b);
}

COOP__LAZY coop__u64 coop__pick_ordinal(coop__element key, bool greater, coop__u64 a, coop__u64 b)
{
    return COOP__IS_WIDE(key) ? ((a < b) == greater ? b : a) : coop__pick_word(greater, (coop__u32)a, (coop__u32)b);
}

/* An ordered key leaves the negative NaNs at the bottom, and the subtraction wraps those to the top. */
COOP__LAZY coop__u64 coop__ordinal(coop__element key, coop__u64 bits)
{
    coop__u64 sign = COOP__SIGN_BIT(key);
    if (!COOP__IS_FLOAT(key)) return COOP__IS_SIGNED(key) ? bits ^ sign : bits;
    return (coop__ordered_key(key, bits, false) + sign - COOP__FRACTION_MASK(key)) & COOP__ALL_BITS(key);
}

COOP__LAZY coop__u64 coop__ordinal_bits(coop__element key, coop__u64 ordinal)
{
    if (!COOP__IS_FLOAT(key)) return coop__ordinal(key, ordinal);
    return coop__ordered_key(key, (ordinal + COOP__SIGN_BIT(key) + COOP__FRACTION_MASK(key)) & COOP__ALL_BITS(key),
                             false);
}

#endif
