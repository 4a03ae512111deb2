/* Exact reductions through the hardware's 32-bit integer one. They need no fixed order. */
#ifndef COOP__EXCHANGE_REDUX_H
#define COOP__EXCHANGE_REDUX_H

#include "../value/fold.h"

#define COOP__REDUX_SERVES(fold)                                                 \
    (COOP__HAS_REDUX && !COOP__IS_STRUCT(fold) && COOP__OP(fold) != COOP_PRODUCT \
     && (COOP__OP(fold) != COOP_SUM || !COOP__IS_FLOAT(COOP__TYPE(fold))))

/* As coop__float_key. */
COOP__INLINE coop__u64 coop__double_key(coop__u64 bits) { return bits ^ ((coop__u64)((coop_index)bits >> 63) >> 1); }

/* The best upper half, and then the best lower half among the lanes that have it. */
COOP_FN coop__u64 coop__redux_best(coop__u32 lanes, coop_op op, bool is_signed, coop__u64 x)
{
    coop__u32 upper = coop__redux(lanes, op, is_signed, (coop__u32)(x >> 32)), worst = op == COOP_MIN ? ~0U : 0;
    return (coop__u64)upper << 32 | coop__redux(lanes, op, false, upper == x >> 32 ? (coop__u32)x : worst);
}

COOP_FN coop__u64 coop__redux_number(coop__u32 lanes, coop__type type, coop_op op, coop__u64 x)
{
    coop__u32 lower = (coop__u32)x, upper = (coop__u32)(x >> 32);
    bool picks = op == COOP_MIN || op == COOP_MAX;
    /* A float max is the min of the negations. NaN becomes the highest key, which loses to every number. */
    if (picks && type == COOP__F32) {
        coop__u32 key =
            coop__redux(lanes, COOP_MIN, true, coop__float_key(coop__float_canonical(lower, op == COOP_MAX), false));
        return coop__float_key(key, op == COOP_MAX);
    }
    if (picks && type == COOP__F64) {
        coop__u64 flip = op == COOP_MAX ? 1ULL << 63 : 0,
                  key = x << 1 > 0x7ffULL << 53 ? ~0ULL >> 1 : coop__double_key(x ^ flip);
        return coop__double_key(coop__redux_best(lanes, COOP_MIN, true, key)) ^ flip;
    }
    if (type < COOP__I64) return coop__redux(lanes, op, type == COOP__I32, lower);
    if (picks) return coop__redux_best(lanes, op, type == COOP__I64, x);

    coop__u32 lowers = coop__redux(lanes, op, false, lower), uppers = coop__redux(lanes, op, false, upper);
    if (op == COOP_SUM) {
        /* The sum of the top 16 bits cannot wrap, and tells how often the sum of the lower halves did. */
        coop__u32 tops = coop__redux(lanes, COOP_SUM, false, lower >> 16);
        uppers += (tops >> 16) + (lowers < tops << 16);
    }
    return (coop__u64)uppers << 32 | lowers;
}

COOP_FN void coop__redux_words(coop__u32 lanes, coop__fold fold, coop__u32 *x)
{
    coop__type type = COOP__TYPE(fold);
    coop__u32 i = 0;
    do
        coop__set_number(
            type, x + i,
            COOP__ONCE_KNOWN(fold, coop__redux_number)(lanes, type, COOP__OP(fold), coop__get_number(type, x + i)));
    while (COOP__NEXT(i, COOP__STEP(fold), COOP__WORDS(fold)));
}

#endif
