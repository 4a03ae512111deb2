/* Exact reductions through the hardware's 32-bit integer one. They need no fixed order. */
#ifndef COOP__EXCHANGE_REDUX_H
#define COOP__EXCHANGE_REDUX_H

#include "../value/fold.h"

#define COOP__REDUX_SERVES(fold)                                                  \
    (COOP__HAS_REDUX && (fold) & COOP__COMMUTES && COOP__OP(fold) != COOP_PRODUCT \
     && (COOP__OP(fold) != COOP_SUM || !COOP__IS_FLOAT(fold)))

/* Of 64 bits, the best upper half, and then the best lower half among the lanes that have it. */
COOP_FN coop__u64 coop__redux_best(coop__lane_mask lanes, coop_op op, bool is_signed, coop__u64 x)
{
    coop__u32 upper = coop__redux(lanes, op, is_signed, (coop__u32)(x >> 32)), worst = op == COOP_MIN ? ~0U : 0;
    return (coop__u64)upper << 32 | coop__redux(lanes, op, false, upper == x >> 32 ? (coop__u32)x : worst);
}

COOP_FN coop__u64 coop__redux_number(coop__lane_mask lanes, coop__fold fold, coop__u64 x)
{
    coop_op op = COOP__OP(fold);
    coop__u32 lower = (coop__u32)x, upper = (coop__u32)(x >> 32);
    bool picks = op == COOP_MIN || op == COOP_MAX, negates = op == COOP_MAX;
    /* A float max is the min of the negations. NaN becomes the highest key, which loses to every number. */
    if (picks && COOP__ELEMENT(fold) == COOP__FLOAT) {
        coop__u64 key = coop__ordered_key(COOP__FLOAT, coop__float_canonical(lower, negates), false);
        return coop__ordered_key(COOP__FLOAT, coop__redux(lanes, COOP_MIN, true, (coop__u32)key), negates);
    }
    if (picks && COOP__ELEMENT(fold) == COOP__DOUBLE) {
        coop__u64 sign = COOP__SIGN_BIT(COOP__DOUBLE), bits = COOP__IS_NAN(COOP__DOUBLE, x) ? sign - 1
                                                              : negates                     ? x ^ sign
                                                                                            : x;
        return coop__ordered_key(COOP__DOUBLE,
                                 coop__redux_best(lanes, COOP_MIN, true, coop__ordered_key(COOP__DOUBLE, bits, false)),
                                 negates);
    }
    if (!COOP__IS_WIDE(fold)) return coop__redux(lanes, op, COOP__IS_SIGNED(fold), lower);
    if (picks) return coop__redux_best(lanes, op, COOP__IS_SIGNED(fold), x);

    coop__u32 lowers = coop__redux(lanes, op, false, lower), uppers = coop__redux(lanes, op, false, upper);
    if (op == COOP_SUM) {
        /* The sum of the top 16 bits cannot wrap, and tells how often the sum of the lower halves did. */
        coop__u32 tops = coop__redux(lanes, COOP_SUM, false, lower >> 16);
        uppers += (tops >> 16) + (lowers < tops << 16);
    }
    return (coop__u64)uppers << 32 | lowers;
}

COOP_FN void coop__redux_words(coop__lane_mask lanes, coop__fold fold, coop__u32 *x)
{
    coop__u32 i = 0;
    do
        coop__set_number(fold, x + i,
                         COOP__ONCE_KNOWN(fold, coop__redux_number)(lanes, fold, coop__get_number(fold, x + i)));
    while (COOP__NEXT(i, COOP__NUMBER_WORDS(fold), COOP__WORDS(fold)));
}

#endif
