/* Scans in rank order. Every member calls, from the same statement. The order of the operations is fixed. */
#ifndef COOP__SCAN_H
#define COOP__SCAN_H

#include "reduce.h"

#define coop_inclusive_scan(g, x, op) \
    COOP__ON_NUMBER(coop__scan, COOP__AT(g, "coop_inclusive_scan"), x, op, false, false, 0)

/* Rank 0 gets the operator's identity. */
#define coop_exclusive_scan(g, x, op) \
    COOP__ON_NUMBER(coop__scan, COOP__AT(g, "coop_exclusive_scan"), x, op, true, false, 0)

/* The same; *total, of x's type, gets the fold of all members. */
#define coop_exclusive_scan_total(g, x, op, total)                                           \
    COOP__ON_NUMBER(coop__scan, COOP__AT(g, "coop_exclusive_scan_total"), x, op, true, true, \
                    COOP__POINTER_TO(COOP__NUMBER_TYPEOF(x), total))

/* Inclusive and in place, with the struct and the function of coop_reduce_with. */
#define coop_scan_with(g, value, combine) \
    coop__scan_with(COOP__AT(g, "coop_scan_with"), value, COOP__STRUCT_BYTES(value), combine)

/* `total` is room for a value, and holds the total afterwards only if `totals`. */
COOP_FN void coop__scan_words(const coop_group *g, coop__fold fold, coop__combiner *user, coop__u32 *x, bool exclusive,
                              coop__u32 *total, bool totals)
{
    coop__context *c = g->context;
    coop__part part = coop__part_of_group(g);
    coop__u32 prefix[COOP__MAX_WORDS];
    coop__announce(c, &g->members, g->site, true, fold);
    coop__part_scan(&part, fold, user, x, exclusive, total, totals || part.spans);
    if (!part.spans) return;
    if (g->members.is_cluster)
        coop__fold_slots(fold, user, coop__gather_cluster(c, total, COOP__WORDS(fold)), c->cluster.blocks, total, true,
                         c->cluster.rank, prefix);
    else
        coop__send_errand(c, &g->members, g->site, fold, user, total, true, prefix);
    if (g->members.rank >= part.count) coop__extend_scan(fold, user, prefix, x, exclusive && part.rank == 0);
}

COOP_FN void *coop__scan(coop_group g, void *x, coop__scalar scalar, coop_op op, bool exclusive, bool totals,
                         void *total)
{
    coop__type type = COOP__TYPE_IN(scalar);
    coop__u32 words[2], total_words[2];
    coop__set_number(type, words, coop__read_number(scalar, x));
    coop__scan_words(&g, COOP__NUMBERS(type, op, 1), 0, words, exclusive, total_words, totals);
    bool is_first = exclusive && g.members.rank == 0;
    coop__write_number(scalar, x,
                       is_first ? coop__identity(type, op, COOP__BYTES_IN(scalar)) : coop__get_number(type, words));
    if (totals) coop__write_number(scalar, total, coop__get_number(type, total_words));
    return x;
}

COOP_FN void coop__scan_with(coop_group g, void *value, coop__u32 bytes, coop__combiner *combine)
{
    coop__u32 words[COOP__MAX_WORDS], total[COOP__MAX_WORDS];
    coop__visit(g.site);
    coop__read_words(words, value, bytes);
    coop__scan_words(&g, COOP__STRUCT(bytes), combine, words, false, total, false);
    COOP__COPY_MEMORY(value, words, bytes);
}

#endif
