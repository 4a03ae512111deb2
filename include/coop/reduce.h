/* Reductions. Every member calls, from the same statement, and gets the result. The order of the operations is fixed.
 */
#ifndef COOP__REDUCE_H
#define COOP__REDUCE_H

#include "detail/block.h"
#include "detail/cluster.h"
#include "detail/errand.h"

/* Calls f(g, &copy of x, its scalar code, ...), which works in place, and gives the copy's new value. */
#define COOP__ON_NUMBER(f, g, x, ...) COOP__ON_NUMBER_AS(COOP__NUMBER_TYPEOF(x), f, g, x, __VA_ARGS__)
#define COOP__ON_NUMBER_AS(T, f, g, x, ...) COOP__READ(T, f(g, COOP__TEMPORARY(T, x), COOP__SCALAR_OF(T), __VA_ARGS__))
#define COOP__SCALAR_AT(pointer) COOP__SCALAR_OF(COOP__TYPEOF(*(pointer)))
#define COOP__STRUCT_BYTES(pointer)                                                                           \
    (COOP__REQUIRE(COOP__SIZE_AT(pointer) <= 4 * COOP__MAX_WORDS, "a value to combine has at most 64 bytes"), \
     (coop__u32)COOP__SIZE_AT(pointer))

#define coop_reduce(g, x, op) COOP__ON_NUMBER(coop__reduce, COOP__AT(g, "coop_reduce"), x, op)

/* n reductions at once, in place. Virtual siblings pass the same n. */
#define coop_reduce_n(g, xs, n, op) coop__reduce_n(COOP__AT(g, "coop_reduce_n"), xs, COOP__SCALAR_AT(xs), n, op)

/* In place, for a struct of up to 64 bytes. combine(left, right) is associative, and leaves its result in left. */
#define coop_reduce_with(g, value, combine) \
    coop__reduce_with(COOP__AT(g, "coop_reduce_with"), value, COOP__STRUCT_BYTES(value), combine)

/* In place: the best *x, and the lowest *index that came with it. NaN loses to any number. */
#define coop_arg_max(g, x, index) coop__arg_best(COOP__AT(g, "coop_arg_max"), x, COOP__SCALAR_AT(x), index, COOP_MAX)
#define coop_arg_min(g, x, index) coop__arg_best(COOP__AT(g, "coop_arg_min"), x, COOP__SCALAR_AT(x), index, COOP_MIN)

COOP_FN void coop__reduce_words(const coop_group *g, coop__fold fold, coop__combiner *user, coop__u32 *x)
{
    coop__context *c = g->context;
    coop__part part = coop__part_of_group(g);
    bool over_grid = !COOP__IS_STRUCT(fold) && g->members.is_grid;
    coop__announce(c, &g->members, g->site, true, fold);
    /* The grid's numbers go through the block twice, which a loop lets the compiler read once. */
    for (bool again = over_grid;; again = false) {
        coop__part_reduce(&part, fold, user, x);
        if (!again) break;
        coop__trade_with_grid(c, fold, x);
    }
    if (over_grid)
        coop__answer_grid(c, x, COOP__WORDS(fold));
    else if (!part.spans)
        return;
    else if (g->members.is_cluster)
        coop__fold_slots(fold, user, coop__gather_cluster(c, x, COOP__WORDS(fold)), c->cluster.blocks, x, false, 0, 0);
    else
        coop__send_errand(c, &g->members, g->site, fold, user, x, false, 0);
}

COOP_FN coop__u64 coop__reduce_bits(const coop_group *g, coop__type type, coop_op op, coop__u64 bits)
{
    coop__u32 words[2];
    coop__set_number(type, words, bits);
    coop__reduce_words(g, COOP__NUMBERS(type, op, 1), 0, words);
    return coop__get_number(type, words);
}

COOP__INLINE void *coop__reduce(coop_group g, void *x, coop__scalar scalar, coop_op op)
{
    coop__write_number(scalar, x, coop__reduce_bits(&g, COOP__TYPE_IN(scalar), op, coop__read_number(scalar, x)));
    return x;
}

/* As many numbers as fit in a value. */
COOP_FN void coop__reduce_some(const coop_group *g, char *xs, coop__scalar scalar, coop__u32 count, coop_op op)
{
    coop__type type = COOP__TYPE_IN(scalar);
    coop__u32 each = COOP__TYPE_WORDS(type), bytes = COOP__BYTES_IN(scalar), words[COOP__MAX_WORDS];
    for (coop__u32 i = 0; i < count; i++)
        coop__set_number(type, words + (coop__u32)(i * each), coop__read_number(scalar, xs + (coop__u32)(i * bytes)));
    coop__reduce_words(g, COOP__NUMBERS(type, op, count), 0, words);
    for (coop__u32 i = 0; i < count; i++)
        coop__write_number(scalar, xs + (coop__u32)(i * bytes), coop__get_number(type, words + (coop__u32)(i * each)));
}

COOP_FN void coop__reduce_n(coop_group g, void *xs, coop__scalar scalar, coop_index n, coop_op op)
{
    coop_index most = COOP__MAX_WORDS / COOP__TYPE_WORDS(COOP__TYPE_IN(scalar)), done = 0;
    coop__visit(g.site);
    if (n <= 0) return;
    do
        coop__reduce_some(&g, (char *)xs + done * COOP__BYTES_IN(scalar), scalar,
                          (coop__u32)(n <= most ? n : COOP__MIN(n - done, most)), op);
    while (COOP__NEXT(done, most, n));
}

/* A user's bytes as words, the last one padded with zeros. */
COOP__INLINE void coop__read_words(coop__u32 *words, const void *value, coop__u32 bytes)
{
    words[(bytes - 1) / 4] = 0;
    COOP__COPY_MEMORY(words, value, bytes);
}

COOP_FN void coop__reduce_with(coop_group g, void *value, coop__u32 bytes, coop__combiner *combine)
{
    coop__u32 words[COOP__MAX_WORDS];
    coop__visit(g.site);
    coop__read_words(words, value, bytes);
    coop__reduce_words(&g, COOP__STRUCT(bytes), combine, words);
    COOP__COPY_MEMORY(value, words, bytes);
}

/* Two exact reductions, which redux serves, beat one of pairs. */
COOP_FN void coop__arg_best(coop_group g, void *x, coop__scalar scalar, coop_index *index, coop_op op)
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
