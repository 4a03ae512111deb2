/* Scans in rank order. Every member calls, from the same statement. The order of the operations is fixed. */
#ifndef COOP__SCAN_H
#define COOP__SCAN_H

#include "reduce.h"

#define COOP__SCAN(call, g, x, op, form, total) \
    COOP__ON_NUMBER(coop__scan, COOP__AT(g, call), x, COOP__OP_AFTER(op, x), 0, form, total)

#define coop_inclusive_scan(g, x, op) COOP__SCAN("coop_inclusive_scan", g, x, op, COOP__INCLUSIVE, 0)

/* Rank 0 gets the operator's identity. */
#define coop_exclusive_scan(g, x, op) COOP__SCAN("coop_exclusive_scan", g, x, op, COOP__EXCLUSIVE, 0)

/* The same; *total, of x's type, gets the fold of all members. */
#define coop_exclusive_scan_total(g, x, op, total)                                        \
    COOP__SCAN("coop_exclusive_scan_total", g, x, op, COOP__EXCLUSIVE | COOP__WITH_TOTAL, \
               COOP__POINTER_TO(COOP__NUMBER_TYPEOF(x), total))

/* Inclusive and in place, with the struct and the function of coop_reduce_with. */
#define coop_scan_with(g, value, combine)                                                              \
    ((void)coop__scan(COOP__AT(g, "coop_scan_with"), value, COOP__STRUCT_AT(value), COOP_SUM, combine, \
                      COOP__INCLUSIVE, 0))

/* In place, on a number or a struct. */
COOP__LAZY void *coop__scan(COOP__IN(coop_group) g, void *value, coop__element element, coop_op op,
                            coop__combiner *user, coop__u32 form, void *total_value)
{
    coop__fold fold = COOP__FOLD_OF(element, op, 1);
    coop__u32 x[COOP__MAX_WORDS], total[COOP__MAX_WORDS];
    COOP__CHECK_OPERATOR(&g, op);
    COOP__COLLECTIVE(&g, "operators,types,functions", op, element, user);
    coop__read_value(element, fold, x, value);
    coop__group_scan(&g, fold, user, x, form, total);
    if (form & COOP__EXCLUSIVE && g.members.rank == 0) {
        coop__u64 identity = coop__identity(element, op);
        coop__read_value(element, fold, x, &identity);
    }
    coop__write_value(g.site, element, fold, value, x);
    if (form & COOP__WITH_TOTAL) coop__write_value(g.site, element, fold, total_value, total);
    return value;
}

#endif
