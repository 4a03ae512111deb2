/* The table of elements: all that the library knows of each type of number. */
#ifndef COOP__VALUE_ELEMENT_H
#define COOP__VALUE_ELEMENT_H

#include "../../target/target.h"

/* IEEE 754 binary16, as CUDA's __half; and the upper half of a float, as CUDA's __nv_bfloat16. */
typedef struct {
    unsigned short bits;
} coop_f16;

typedef struct {
    unsigned short bits;
} coop_bf16;

/*
 * An element describes a type in one integer, because a compiler drops the paths that a constant argument rules out
 * while it inlines, and those that a field of a struct rules out only afterwards.
 *
 *     bits 0 to 6     its size in bytes
 *     bits 7 and 8    its class
 *     bits 9 to 14    for a float, how many bits its fraction has
 */
typedef coop__u32 coop__element;

enum { COOP__UNSIGNED = 0 << 7, COOP__SIGNED = 1 << 7, COOP__FLOATING = 2 << 7, COOP__STRUCT = 3 << 7 };

#define COOP__ELEMENT_MASK 0x7fffU
#define COOP__BYTES(element) ((element) & 127)
#define COOP__CLASS(element) ((element) & 3 << 7)
#define COOP__FRACTION_BITS(element) ((element) >> 9 & 63)

enum {
    COOP__INT32 = 4 | COOP__SIGNED,
    COOP__UINT32 = 4 | COOP__UNSIGNED,
    COOP__INT64 = 8 | COOP__SIGNED,
    COOP__UINT64 = 8 | COOP__UNSIGNED,
    COOP__HALF = 2 | COOP__FLOATING | 10 << 9,
    COOP__BFLOAT = 2 | COOP__FLOATING | 7 << 9,
    COOP__FLOAT = 4 | COOP__FLOATING | 23 << 9,
    COOP__DOUBLE = 8 | COOP__FLOATING | 52 << 9,
};

/* clang-format off */
#define COOP__EACH_ELEMENT(row)                                                           \
    row(coop_f16, COOP__HALF)                                                             \
    row(coop_bf16, COOP__BFLOAT)                                                          \
    row(float, COOP__FLOAT)                                                               \
    row(double, COOP__DOUBLE)                                                             \
    row(char, 1 | ((char)-1 < 1 ? COOP__SIGNED : COOP__UNSIGNED))                         \
    row(signed char, 1 | COOP__SIGNED)  row(unsigned char, 1 | COOP__UNSIGNED)            \
    row(short, 2 | COOP__SIGNED)        row(unsigned short, 2 | COOP__UNSIGNED)           \
    row(int, COOP__INT32)               row(unsigned, COOP__UINT32)                       \
    row(long, COOP__INT64)              row(unsigned long, COOP__UINT64)                  \
    row(long long, COOP__INT64)         row(unsigned long long, COOP__UINT64)
/* clang-format on */

/* COOP__ELEMENT_OF(T) is T's element. A type that is not in the table does not compile. */
#ifdef __cplusplus
template <class T> struct coop__number;
#define COOP__ELEMENT_ROW(T, element)               \
    template <> struct coop__number<T> {            \
        enum : coop__element { value = (element) }; \
    };
COOP__EACH_ELEMENT(COOP__ELEMENT_ROW)
#define COOP__ELEMENT_OF(T) ((coop__element)coop__number<T>::value)
#else
#define COOP__ELEMENT_ROW(T, element) , T * : (coop__element)(element)
#define COOP__ELEMENT_OF(T) _Generic((T *)0 COOP__EACH_ELEMENT(COOP__ELEMENT_ROW))
#endif
#define COOP__ELEMENT_AT(pointer) COOP__ELEMENT_OF(COOP__TYPEOF(*(pointer)))

#define COOP__IS_FLOAT(element) (COOP__CLASS(element) == COOP__FLOATING)
#define COOP__IS_SIGNED(element) (COOP__CLASS(element) == COOP__SIGNED)
#define COOP__IS_STRUCT(element) (COOP__CLASS(element) == COOP__STRUCT)
#define COOP__IS_WIDE(element) (COOP__BYTES(element) == 8)

/* The element that a number is computed in, which has 32 or 64 bits. */
#define COOP__COMPUTED(element)                             \
    (COOP__BYTES(element) >= 4 ? (element)                  \
     : COOP__IS_FLOAT(element) ? (coop__element)COOP__FLOAT \
                               : 4 | COOP__CLASS(element))

/* Numbers travel as their bits, zero-extended to 64. These are the bits of some special ones. */
#define COOP__SIGN_BIT(element) (1ULL << (8 * COOP__BYTES(element) - 1))
#define COOP__ALL_BITS(element) (2 * COOP__SIGN_BIT(element) - 1)
#define COOP__FRACTION_MASK(element) ((1ULL << COOP__FRACTION_BITS(element)) - 1)
#define COOP__INFINITY(element) (COOP__SIGN_BIT(element) - 1 - COOP__FRACTION_MASK(element))
#define COOP__IS_NAN(element, bits) (((bits) & (COOP__SIGN_BIT(element) - 1)) > COOP__INFINITY(element))

/* A number of fewer than 32 bits as the element that it is computed in; and back, rounding a float once. */
COOP__LAZY coop__u32 coop__widen(coop__element element, coop__u32 bits)
{
    coop__u32 spare = 32 - 8 * COOP__BYTES(element);
    if (element == COOP__HALF) return coop__f32_bits(coop__widen_f16((unsigned short)bits));
    if (element == COOP__BFLOAT) return bits << 16;
    return COOP__IS_SIGNED(element) ? (coop__u32)((int)(bits << spare) >> spare) : bits;
}

COOP__LAZY coop__u32 coop__narrow(coop__element element, coop__u32 bits)
{
    if (element == COOP__HALF) return coop__narrow_f16(coop__bits_f32(bits));
    if (element == COOP__BFLOAT) return coop__narrow_bf16(coop__bits_f32(bits));
    return bits & (coop__u32)COOP__ALL_BITS(element);
}

/*
 * Turns a float's bits into its key: a signed integer of the same size and order, with -0 below +0 and the NaNs beyond
 * the infinities. It is its own inverse, and can negate the float on the way back.
 */
COOP_FN coop__u64 coop__ordered_key(coop__element element, coop__u64 bits, bool negate)
{
    coop__u64 sign = COOP__SIGN_BIT(element);
    if (element == COOP__FLOAT) return coop__float_key((coop__u32)bits, negate);
    return bits ^ (bits & sign ? sign - 1 : 0) ^ (negate ? sign : 0);
}

#endif
