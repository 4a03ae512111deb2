/*
 * Searching for a threshold by digits from the top. Keys are ordered by their ordinals, and equal ones by their
 * columns. A range holds the threshold. Each pass counts the range's keys by their next digit, and narrows it to one
 * digit. Once it is down to one ordinal, the digits are those of the column. So ties take no method of their own.
 */
#ifndef COOP__ALGORITHMS_SELECTION_RANGE_H
#define COOP__ALGORITHMS_SELECTION_RANGE_H

#include "slice.h"

/* The last key of some first part of the order. */
typedef struct {
    element key;
    unsigned column;
} bound;

COOP_FN bool is_within(bound b, element key, unsigned column)
{
    return key < b.key || (key == b.key && column <= b.column);
}

/* The ordinals from `key` on that differ in the low `key_bits`, and likewise the columns. */
typedef struct {
    element key;
    unsigned column;
    int key_bits, column_bits;
    int unused_bits; /* a half's ordinals have 16 zeros at the bottom */
    int digit_bits;  /* the most that a pass takes */
} range;

COOP_FN range whole_range(const coop__key_rows *rows, unsigned columns, int bins)
{
    range r = {0,
               0,
               8 * (int)sizeof(element),
               32 - coop_leading_zeros32(columns - 1),
               has_halves(rows->storage) ? 16 : 0,
               coop_trailing_zeros32((unsigned)bins)};
    return r;
}

/* Starts a range at the `least` ordinal, and lets it reach just past the `most`. */
COOP_FN void confine_range(range *r, element least, element most)
{
    int bits = 64 - coop_leading_zeros64(most - least);
    r->key = least;
    r->key_bits = bits > r->unused_bits ? bits : r->unused_bits;
}

/*
 * Cut the threads into k or more runs of lanes. The worst of the runs' best keys has at least k keys up to it, and
 * seldom many more. This gives the best key of the caller's run, or the worst ordinal if there are too few threads.
 */
COOP_FN element best_of_run(coop_group warp, element own, unsigned threads, unsigned k)
{
    COOP_UNROLL
    for (unsigned lanes = 1; lanes < COOP_WARP_SIZE; lanes *= 2) {
        element other = coop_shuffle_xor(warp, own, lanes);
        own = other < own && k <= threads / (2 * lanes) ? other : own;
    }
    return k <= threads ? own : ~(element)0;
}

COOP_FN element best_held(const held_keys *held)
{
    element best = held->keys[0];
    COOP_UNROLL
    for (int i = 1; i < SEARCH_ITEMS; i++) best = held->keys[i] < best ? held->keys[i] : best;
    return best;
}

COOP_FN bool is_by_column(const range *r) { return r->key_bits == r->unused_bits; }

/* How many bits this pass's digit has. */
COOP_FN int digit_width(const range *r)
{
    int left = is_by_column(r) ? r->column_bits : r->key_bits - r->unused_bits;
    return left < r->digit_bits ? left : r->digit_bits;
}

/* It stands for the digit of a key that is not in the range, and follows all others. */
COOP_FN unsigned outside(const range *r) { return 1U << digit_width(r); }

/* `by_column` is is_by_column(r), as a constant. */
COOP_FN unsigned digit_of(const range *r, bool by_column, element key, unsigned column)
{
    int width = digit_width(r);
    element digit =
        by_column ? (column - r->column) >> (r->column_bits - width) : (key - r->key) >> (r->key_bits - width);
    return digit < outside(r) && (!by_column || key == r->key) ? (unsigned)digit : outside(r);
}

/* Whether the thread may hold a key of the range. */
COOP_FN bool meets_range(const range *r, const element *keys)
{
    element nearest = ~(element)0;
    COOP_UNROLL
    for (int i = 0; i < SEARCH_ITEMS; i++) nearest = keys[i] - r->key < nearest ? keys[i] - r->key : nearest;
    return nearest >> 1 >> (r->key_bits ? r->key_bits - 1 : 0) == 0;
}

COOP_FN void narrow_range(range *r, unsigned digit)
{
    int width = digit_width(r);
    if (is_by_column(r)) {
        r->column_bits -= width;
        r->column += digit << r->column_bits;
    } else {
        r->key_bits -= width;
        r->key += (element)digit << r->key_bits;
    }
}

/* Whether the range has no digit left. A search ends sooner than that, unless its keys change under it. */
COOP_FN bool is_spent(const range *r) { return is_by_column(r) && r->column_bits == 0; }

/* The end of a range that has been narrowed. */
COOP_FN bound end_of(const range *r)
{
    bound b = {r->key + ((element)1 << r->key_bits) - ((element)1 << r->unused_bits),
               r->column + (1U << r->column_bits) - 1};
    if (b.key < r->key) b.key = ~(element)0;
    return b;
}

#endif
