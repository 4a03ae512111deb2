/* Float arithmetic on bits, as assembly with explicit rounding, which no compiler fuses or flushes to zero. */
#ifndef COOP__TARGET_PTX_ARITHMETIC_H
#define COOP__TARGET_PTX_ARITHMETIC_H

#include "../../detail/base/types.h"

/*
 * %0 = %1 op %2, on floats of `size` bits in integer registers. They are moved through float registers, or ptxas would
 * take the result's register for one, and a store of its low half for a conversion.
 */
#define COOP__ON_FLOATS(op, size) \
    "{ .reg .f" size " a, b; mov.b" size " a, %1; mov.b" size " b, %2; " op ".f" size " a, a, b; mov.b" size " %0, a; }"

#define COOP__RETURN_FLOAT(op)                                                                      \
    do {                                                                                            \
        coop__u32 narrow;                                                                           \
        coop__u64 wide;                                                                             \
        if (is_double) {                                                                            \
            COOP__ASM(COOP__ON_FLOATS(op, "64") : "=l"(wide) : "l"(a), "l"(b));                     \
            return wide;                                                                            \
        }                                                                                           \
        COOP__ASM(COOP__ON_FLOATS(op, "32") : "=r"(narrow) : "r"((coop__u32)a), "r"((coop__u32)b)); \
        return narrow;                                                                              \
    } while (0)

COOP__INLINE coop__u64 coop__float_add(bool is_double, coop__u64 a, coop__u64 b) { COOP__RETURN_FLOAT("add.rn"); }
COOP__INLINE coop__u64 coop__float_multiply(bool is_double, coop__u64 a, coop__u64 b) { COOP__RETURN_FLOAT("mul.rn"); }

COOP__INLINE coop__u64 coop__float_pick(bool is_double, bool greater, coop__u64 a, coop__u64 b)
{
    if (greater) COOP__RETURN_FLOAT("max");
    COOP__RETURN_FLOAT("min");
}

/* A GPU's float addition returns 0x7fffffff for every NaN, and adding -0 changes nothing else. */
COOP__INLINE coop__u32 coop__float_canonical(coop__u32 bits, bool negate)
{
    if (negate)
        COOP__ASM(COOP__ON_FLOATS("sub.rn", "32") : "=r"(bits) : "r"(0x80000000U), "r"(bits));
    else
        COOP__ASM(COOP__ON_FLOATS("add.rn", "32") : "=r"(bits) : "r"(0x80000000U), "r"(bits));
    return bits;
}

/* Two instructions; compilers make three of the C expression. */
COOP__INLINE coop__u32 coop__float_key(coop__u32 bits, bool negate)
{
    if (negate)
        COOP__ASM("lop3.b32 %0, %1, %2, 0x7fffffff, 0x2d;" : "=r"(bits) : "r"(bits), "r"((int)bits >> 31));
    else
        COOP__ASM("lop3.b32 %0, %1, %2, 0x7fffffff, 0x78;" : "=r"(bits) : "r"(bits), "r"((int)bits >> 31));
    return bits;
}

#endif
