/* Scans in rank order. Every member calls, from the same statement. The order of the operations is fixed. */
#ifndef COOP__SCAN_H
#define COOP__SCAN_H

#include "reduce.h"

#define coop_inclusive_scan(g, x, op) \
    COOP__ON_NUMBER(coop__scan, COOP__AT(g, "coop_inclusive_scan"), x, op, 0, false, false, 0)

/* Rank 0 gets the operator's identity. */
#define coop_exclusive_scan(g, x, op) \
    COOP__ON_NUMBER(coop__scan, COOP__AT(g, "coop_exclusive_scan"), x, op, 0, true, false, 0)

/* The same; *total, of x's type, gets the fold of all members. */
#define coop_exclusive_scan_total(g, x, op, total)                                              \
    COOP__ON_NUMBER(coop__scan, COOP__AT(g, "coop_exclusive_scan_total"), x, op, 0, true, true, \
                    COOP__POINTER_TO(COOP__NUMBER_TYPEOF(x), total))

/* Inclusive and in place, with the struct and the function of coop_reduce_with. */
#define coop_scan_with(g, value, combine) \
    ((void)coop__scan(COOP__AT(g, "coop_scan_with"), value, COOP__STRUCT_AT(value), COOP_SUM, combine, false, false, 0))

/* In place, on a number or a struct. As with coop__reduce, the macros call it with no function between. */
COOP__LAZY void *coop__scan(COOP__IN(coop_group) g, void *value, coop__scalar scalar, coop_op op, coop__combiner *user,
                            bool exclusive, bool totals, void *total_value)
{
    coop__context *c = g.context;
    coop__part part = coop__part_of_group(&g);
    coop__fold fold = COOP__FOLD_OF(scalar, op, 1);
    coop__u32 x[COOP__MAX_WORDS], total[COOP__MAX_WORDS], prefix[COOP__MAX_WORDS];
    coop__announce(c, &g.members, g.site, true, fold);
    coop__read_value(scalar, 1, x, value);
    coop__part_scan(&part, fold, user, x, exclusive, total, totals || part.spans);
    if (part.spans) {
        if (g.members.is_cluster)
            coop__fold_slots(fold, user, coop__gather_cluster(c, total, COOP__WORDS(fold)), c->cluster.blocks, total,
                             true, c->cluster.rank, prefix);
        else
            coop__send_errand(c, &g.members, g.site, fold, user, total, true, prefix);
        if (g.members.rank >= part.count) coop__extend_scan(fold, user, prefix, x, exclusive && part.rank == 0);
    }
    if (exclusive && g.members.rank == 0)
        coop__set_number(COOP__TYPE(fold), x, coop__identity(COOP__TYPE(fold), op, COOP__BYTES_IN(scalar)));
    coop__write_value(scalar, 1, value, x);
    if (totals) coop__write_value(scalar, 1, total_value, total);
    return value;
}

#endif
