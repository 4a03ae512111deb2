/*
 * Keys of any type as unsigned integers of the same order, called ordinals. The mapping loses nothing: -0 is below +0,
 * and the NaNs of both signs follow +infinity. Bits and ordinals are zero-extended.
 */
#ifndef COOP__SORT_KEYS_H
#define COOP__SORT_KEYS_H

#include "../../target/min_max.h"
#include "../value/key_type.h"

#define COOP__KEY_TYPE_AT(keys) COOP__KEY_TYPE_OF(COOP__TYPEOF(*(keys)))

typedef unsigned short COOP__MAY_ALIAS coop__any_u16;
typedef coop__u32 COOP__MAY_ALIAS coop__any_u32;
typedef coop__u64 COOP__MAY_ALIAS coop__any_u64;

/* An array's element of 1, 2, 4 or 8 bytes. */
COOP__INLINE coop__u64 coop__element(const void *array, coop__u32 i, coop__u32 bytes)
{
    switch (bytes) {
    case 1: return ((const unsigned char *)array)[i];
    case 2: return ((const coop__any_u16 *)array)[i];
    case 4: return ((const coop__any_u32 *)array)[i];
    default: return ((const coop__any_u64 *)array)[i];
    }
}

COOP__INLINE void coop__set_element(void *array, coop__u32 i, coop__u32 bytes, coop__u64 bits)
{
    switch (bytes) {
    case 1: ((unsigned char *)array)[i] = (unsigned char)bits; break;
    case 2: ((coop__any_u16 *)array)[i] = (unsigned short)bits; break;
    case 4: ((coop__any_u32 *)array)[i] = (coop__u32)bits; break;
    default: ((coop__any_u64 *)array)[i] = bits;
    }
}

COOP_FN bool coop__key_is_wide(coop__scalar key) { return COOP__BYTES_IN(key) == 8; }
COOP__LAZY bool coop__key_is_float(coop__scalar key)
{
    return COOP__TYPE_IN(key) == COOP__F32 || COOP__TYPE_IN(key) == COOP__F64;
}
COOP_FN coop__u64 coop__key_sign(coop__scalar key) { return 1ULL << (8 * COOP__BYTES_IN(key) - 1); }
COOP_FN coop__u64 coop__key_mask(coop__scalar key) { return 2 * coop__key_sign(key) - 1; }

/* How many NaNs have each sign. */
COOP__LAZY coop__u64 coop__key_nans(coop__scalar key)
{
    return (1ULL << (key == COOP__KEY_BF16 ? 7 : key == COOP__KEY_F16 ? 10 : coop__key_is_wide(key) ? 52 : 23)) - 1;
}

/* The least ordinal of a NaN. */
COOP_FN coop__u64 coop__first_nan(coop__scalar key) { return coop__key_mask(key) - 2 * coop__key_nans(key) + 1; }

/* Compares in 32 bits where those are enough. */
COOP__LAZY bool coop__is_below(coop__scalar key, coop__u64 a, coop__u64 b)
{
    return coop__key_is_wide(key) ? a < b : (coop__u32)a < (coop__u32)b;
}

COOP__LAZY coop__u64 coop__lesser(coop__scalar key, coop__u64 a, coop__u64 b)
{
    return coop__key_is_wide(key) ? (a < b ? a : b) : coop__lesser_word((coop__u32)a, (coop__u32)b);
}

COOP__LAZY coop__u64 coop__greater(coop__scalar key, coop__u64 a, coop__u64 b)
{
    return coop__key_is_wide(key) ? (a < b ? b : a) : coop__greater_word((coop__u32)a, (coop__u32)b);
}

COOP__LAZY coop__u64 coop__pick_ordinal(coop__scalar key, bool greater, coop__u64 a, coop__u64 b)
{
    return coop__key_is_wide(key) ? ((a < b) == greater ? b : a) : coop__pick_word(greater, (coop__u32)a, (coop__u32)b);
}

/* All ones if the key's top bit is set. */
COOP__LAZY coop__u64 coop__spread_sign(coop__scalar key, coop__u64 bits)
{
    if (coop__key_is_wide(key)) return 0 - (bits >> 63);
    return 0U - ((coop__u32)bits >> (8 * COOP__BYTES_IN(key) - 1) & 1);
}

/* What sets an integer's bits apart from its ordinal. */
COOP__LAZY coop__u64 coop__integer_bias(coop__scalar key)
{
    return COOP__TYPE_IN(key) == COOP__I32 || COOP__TYPE_IN(key) == COOP__I64 ? coop__key_sign(key) : 0;
}

/* Negative floats are inverted. That leaves their NaNs at the bottom, and the subtraction wraps those to the top. */
COOP__LAZY coop__u64 coop__ordinal(coop__scalar key, coop__u64 bits)
{
    if (!coop__key_is_float(key)) return bits ^ coop__integer_bias(key);
    return ((bits ^ (coop__spread_sign(key, bits) | coop__key_sign(key))) - coop__key_nans(key)) & coop__key_mask(key);
}

COOP__LAZY coop__u64 coop__ordinal_bits(coop__scalar key, coop__u64 ordinal)
{
    if (!coop__key_is_float(key)) return ordinal ^ coop__integer_bias(key);
    coop__u64 ordered = ordinal + coop__key_nans(key);
    return (ordered ^ (coop__spread_sign(key, ~ordered) | coop__key_sign(key))) & coop__key_mask(key);
}

/* An ordinal under which all NaNs tie. */
COOP__LAZY coop__u64 coop__tying_ordinal(coop__scalar key, coop__u64 bits)
{
    coop__u64 ordinal = coop__ordinal(key, bits);
    return coop__key_is_float(key) ? coop__lesser(key, ordinal, coop__first_nan(key)) : ordinal;
}

#endif
