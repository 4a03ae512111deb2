/* Reductions. Every member calls, from the same statement, and gets the result. The order of the operations is fixed.
 */
#ifndef COOP__REDUCE_H
#define COOP__REDUCE_H

#include "detail/blocks.h"

/* Calls f(g, &copy of x, its scalar code, ...), which works in place, and gives the copy's new value. */
#define COOP__ON_NUMBER(f, g, x, ...) COOP__ON_NUMBER_AS(COOP__TYPEOF(x), f, g, x, __VA_ARGS__)
#define COOP__ON_NUMBER_AS(T, f, g, x, ...) COOP__READ(T, f(g, COOP__TEMPORARY(T, x), COOP__SCALAR_OF(T), __VA_ARGS__))
#define COOP__SCALAR_AT(pointer) COOP__SCALAR_OF(COOP__TYPEOF(*(pointer)))
#define COOP__STRUCT_BYTES(pointer)                                         \
    (COOP__REQUIRE(sizeof(COOP__TYPEOF(*(pointer))) <= 4 * COOP__MAX_WORDS, \
                   "a value to combine has at most 64 bytes"),              \
     (coop__u32)sizeof(COOP__TYPEOF(*(pointer))))

#define coop_reduce(g, x, op) COOP__ON_NUMBER(coop__reduce, COOP__AT(g, "coop_reduce"), x, op)

/* n reductions at once, in place. Virtual siblings pass the same n. */
#define coop_reduce_n(g, xs, n, op) coop__reduce_n(COOP__AT(g, "coop_reduce_n"), xs, COOP__SCALAR_AT(xs), n, op)

/* In place, for a struct of up to 64 bytes. combine(left, right) is associative, and leaves its result in left. */
#define coop_reduce_with(g, value, combine) \
    coop__reduce_with(COOP__AT(g, "coop_reduce_with"), value, COOP__STRUCT_BYTES(value), combine)

/* In place: the best *x, and the lowest *index that came with it. NaN loses to any number. */
#define coop_arg_max(g, x, index) coop__arg_best(COOP__AT(g, "coop_arg_max"), x, COOP__SCALAR_AT(x), index, COOP_MAX)
#define coop_arg_min(g, x, index) coop__arg_best(COOP__AT(g, "coop_arg_min"), x, COOP__SCALAR_AT(x), index, COOP_MIN)

COOP_FN void coop__reduce_words(const coop_group *g, coop__fold fold, coop__u32 *x)
{
    coop__part part = coop__part_of_group(g);
    coop__announce(g->context, &g->members, g->site, true, coop__fold_detail(fold));
    if (!coop__spans_blocks(g->context, &g->members)) {
        coop__part_reduce(&part, fold, x);
        return;
    }
    coop__span span = coop__span_of(g->context, &g->members, g->site);
    coop__part_reduce(&part, fold, x);
    if (fold.user)
        coop__blocks_scan(&part, &span, fold, x, 0, true);
    else
        coop__blocks_reduce(&part, &span, fold, x);
}

COOP_FN coop__u64 coop__reduce_bits(const coop_group *g, coop__type type, coop_op op, coop__u64 bits)
{
    coop__u32 words[2];
    coop__set_number(type, words, bits);
    coop__reduce_words(g, coop__fold_of_numbers(type, op, 1), words);
    return coop__get_number(type, words);
}

COOP__INLINE void *coop__reduce(coop_group g, void *x, coop__scalar scalar, coop_op op)
{
    coop__write_number(scalar, x, coop__reduce_bits(&g, coop__type_of(scalar), op, coop__read_number(scalar, x)));
    return x;
}

COOP_FN void coop__reduce_n(coop_group g, void *xs, coop__scalar scalar, coop_index n, coop_op op)
{
    coop__type type = coop__type_of(scalar);
    coop__u32 each = coop__type_words(type), most = COOP__MAX_WORDS / each, words[COOP__MAX_WORDS];
    coop__visit(g.site);
    for (coop_index done = 0; done < n; done += most) {
        coop__u32 count = n - done < most ? (coop__u32)(n - done) : most;
        char *first = (char *)xs + done * coop__bytes_of(scalar);
        for (coop__u32 i = 0; i < count; i++)
            coop__set_number(type, words + (coop__u32)(i * each),
                             coop__read_number(scalar, first + (coop__u32)(i * coop__bytes_of(scalar))));
        coop__reduce_words(&g, coop__fold_of_numbers(type, op, count), words);
        for (coop__u32 i = 0; i < count; i++)
            coop__write_number(scalar, first + (coop__u32)(i * coop__bytes_of(scalar)),
                               coop__get_number(type, words + (coop__u32)(i * each)));
    }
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
    coop__reduce_words(&g, coop__fold_of_struct(bytes, combine), words);
    COOP__COPY_MEMORY(value, words, bytes);
}

/* Two exact reductions, which redux serves, beat one of pairs. */
COOP_FN void coop__arg_best(coop_group g, void *x, coop__scalar scalar, coop_index *index, coop_op op)
{
    coop__type type = coop__type_of(scalar);
    coop__visit(g.site);
    coop__u64 own = coop__read_number(scalar, x), best = coop__reduce_bits(&g, type, op, own);
    bool all_nan =
        type == COOP__F32 ? (best & 0x7fffffff) > 0xffULL << 23 : type == COOP__F64 && best << 1 > 0x7ffULL << 53;
    *index =
        (coop_index)coop__reduce_bits(&g, COOP__I64, COOP_MIN, own == best || all_nan ? (coop__u64)*index : ~0ULL >> 1);
    coop__write_number(scalar, x, best);
}

#endif
