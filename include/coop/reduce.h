/* Reductions. Every member calls, from the same statement, and gets the result. The order of operations is fixed. */
#ifndef COOP__REDUCE_H
#define COOP__REDUCE_H

#include "detail/exchange/block.h"
#include "detail/exchange/cluster.h"
#include "detail/exchange/errand.h"
#include "detail/value/value.h"

#define coop_reduce(g, x, op) COOP__ON_NUMBER(coop__reduce, COOP__AT(g, "coop_reduce"), x, 1, op, 0)

/* n reductions at once, in place. Virtual siblings pass the same n. */
#define coop_reduce_n(g, xs, n, op) coop__reduce_n(COOP__AT(g, "coop_reduce_n"), xs, COOP__SCALAR_AT(xs), n, op)

/* In place, for a struct of up to 64 bytes. combine(left, right) is associative, and leaves its result in left. */
#define coop_reduce_with(g, value, combine) \
    ((void)coop__reduce(COOP__AT(g, "coop_reduce_with"), value, COOP__STRUCT_AT(value), 1, COOP_SUM, combine))

/* In place: the best *x, and the lowest *index that came with it. NaN loses to any number. */
#define coop_arg_max(g, x, index) coop__arg_best(COOP__AT(g, "coop_arg_max"), x, COOP__SCALAR_AT(x), index, COOP_MAX)
#define coop_arg_min(g, x, index) coop__arg_best(COOP__AT(g, "coop_arg_min"), x, COOP__SCALAR_AT(x), index, COOP_MIN)

/*
 * In place, on a struct or on `count` numbers that fit in a value. coop_reduce calls this with no function between,
 * since a compiler would copy the code for every type and operator into that one: compile_nvrtc.
 */
COOP_FN void *coop__reduce(COOP__IN(coop_group) g, void *value, coop__scalar scalar, coop__u32 count, coop_op op,
                           coop__combiner *user)
{
    coop__context *c = g.context;
    coop__part part = coop__part_of_group(&g);
    coop__fold fold = COOP__FOLD_OF(scalar, op, count);
    coop__u32 x[COOP__MAX_WORDS];
    bool over_grid = !COOP__IS_STRUCT(fold) && g.members.is_grid;
    coop__announce(c, &g.members, g.site, true, fold);
    coop__read_value(scalar, count, x, value);
    /* The grid's numbers go through the block twice, which a loop lets the compiler read once. */
    for (bool again = over_grid;; again = false) {
        coop__part_reduce(&part, fold, user, x);
        if (!again) break;
        coop__trade_with_grid(c, fold, x);
    }
    if (over_grid)
        coop__answer_grid(c, x, COOP__WORDS(fold));
    else if (part.spans && g.members.is_cluster)
        coop__fold_slots(fold, user, coop__gather_cluster(c, x, COOP__WORDS(fold)), c->cluster.blocks, x, false, 0, 0);
    else if (part.spans)
        coop__send_errand(c, &g.members, g.site, fold, user, x, false, 0);
    coop__write_value(scalar, count, value, x);
    return value;
}

COOP__LAZY coop__u64 coop__reduce_bits(const coop_group *g, coop__type type, coop_op op, coop__u64 bits)
{
    coop__reduce(*g, &bits, COOP__SCALAR(type, 4 * COOP__TYPE_WORDS(type)), 1, op, 0);
    return bits;
}

COOP__LAZY void coop__reduce_n(coop_group g, void *xs, coop__scalar scalar, coop_index n, coop_op op)
{
    coop_index most = COOP__MAX_WORDS / COOP__TYPE_WORDS(COOP__TYPE_IN(scalar)), done = 0;
    coop__visit(g.site);
    if (n <= 0) return;
    do
        coop__reduce(g, (char *)xs + done * COOP__BYTES_IN(scalar), scalar,
                     (coop__u32)(n <= most ? n : COOP__MIN(n - done, most)), op, 0);
    while (COOP__NEXT(done, most, n));
}

/* Two exact reductions, which redux serves, beat one of pairs. */
COOP__LAZY void coop__arg_best(coop_group g, void *x, coop__scalar scalar, coop_index *index, coop_op op)
{
    coop__type type = COOP__TYPE_IN(scalar);
    coop__visit(g.site);
    coop__u64 own = coop__read_number(scalar, x), best = coop__reduce_bits(&g, type, op, own);
    bool all_nan =
        type == COOP__F32 ? (best & 0x7fffffff) > 0xffULL << 23 : type == COOP__F64 && best << 1 > 0x7ffULL << 53;
    *index =
        (coop_index)coop__reduce_bits(&g, COOP__I64, COOP_MIN, own == best || all_nan ? (coop__u64)*index : ~0ULL >> 1);
    coop__write_number(scalar, x, best);
}

#endif
