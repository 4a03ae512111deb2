/* Reductions. Every member calls, from the same statement, and gets the result. The order of operations is fixed. */
#ifndef COOP__REDUCE_H
#define COOP__REDUCE_H

#include "detail/exchange/across.h"
#include "detail/value/value.h"
#include "group.h"

#define coop_reduce(g, x, op) COOP__ON_NUMBER(coop__reduce, COOP__AT(g, "coop_reduce"), x, 1, COOP__OP_AFTER(op, x), 0)

/* n reductions at once, in place. Virtual siblings pass the same n. */
#define coop_reduce_n(g, xs, n, op) \
    coop__reduce_n(COOP__AT(g, "coop_reduce_n"), xs, COOP__ELEMENT_AT(xs), n, COOP__OP_AFTER(op, n))

/* In place, for a struct of up to 64 bytes. combine(left, right) is associative, and leaves its result in left. */
#define coop_reduce_with(g, value, combine) \
    ((void)coop__reduce(COOP__AT(g, "coop_reduce_with"), value, COOP__STRUCT_AT(value), 1, COOP_SUM, combine))

/* In place: the best *x, and the lowest *index that came with it. NaN loses to any number. */
#define coop_arg_max(g, x, index) \
    coop__arg_best(COOP__AT(g, "coop_arg_max"), x, COOP__ELEMENT_AT(x), COOP__INDICES(index), COOP_MAX)
#define coop_arg_min(g, x, index) \
    coop__arg_best(COOP__AT(g, "coop_arg_min"), x, COOP__ELEMENT_AT(x), COOP__INDICES(index), COOP_MIN)

/* In place, on a struct or on `count` numbers that fit in a value. */
COOP_FN void *coop__reduce(COOP__IN(coop_group) g, void *value, coop__element element, coop__u32 count, coop_op op,
                           coop__combiner *user)
{
    coop__fold fold = COOP__FOLD_OF(element, op, count);
    coop__u32 x[COOP__MAX_WORDS];
    COOP__CHECK_OPERATOR(&g, op);
    COOP__COLLECTIVE(&g, "operators,counts,types,functions", op, count, element, user);
    coop__read_value(element, fold, x, value);
    coop__group_reduce(&g, fold, user, x);
    coop__write_value(g.site, element, fold, value, x);
    return value;
}

/* The same on the bits of one number. */
COOP__LAZY coop__u64 coop__reduce_bits(const coop_group *g, coop__element element, coop_op op, coop__u64 bits)
{
    coop__reduce(*g, &bits, element, 1, op, 0);
    return bits;
}

COOP__LAZY void coop__reduce_n(coop_group g, void *xs, coop__element element, coop_index n, coop_op op)
{
    coop_index most = COOP__MAX_WORDS / COOP__NUMBER_WORDS(element), done = 0;
    COOP__SHARED_WORK(&g, "counts", n);
    COOP__SIBLINGS(&g, "counts", n);
    if (n <= 0) return;
    do
        coop__reduce(g, (char *)xs + done * COOP__BYTES(element), element,
                     (coop__u32)(n <= most ? n : COOP__MIN(n - done, most)), op, 0);
    while (COOP__NEXT(done, most, n));
}

/* Two exact reductions, which redux serves, beat one of pairs. */
COOP__LAZY void coop__arg_best(coop_group g, void *x, coop__element element, coop_index *index, coop_op op)
{
    coop__visit(g.site);
    coop__u64 own = coop__read_bits(element, x), best = coop__reduce_bits(&g, element, op, own);
    bool is_best = own == best || (COOP__IS_FLOAT(element) && COOP__IS_NAN(element, best));
    coop__u64 offered = is_best ? coop__read_bits(COOP__INT64, index) : coop__identity(COOP__INT64, COOP_MIN);
    coop__write_bits(COOP__INT64, index, coop__reduce_bits(&g, COOP__INT64, COOP_MIN, offered));
    coop__write_bits(element, x, best);
}

#endif
