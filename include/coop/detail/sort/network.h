/*
 * Sorts keys alone, with a bitonic network in which every comparator puts the lesser key first. Keys past the end are
 * taken as the greatest; they never move, so they need no memory.
 *
 * A chunk is what one tile holds in registers: `each` keys a lane. Comparators within a lane cost one instruction a
 * key, those between lanes a shuffle and two, and those between chunks go through the array. Until the last pass the
 * array holds ordinals.
 */
#ifndef COOP__SORT_NETWORK_H
#define COOP__SORT_NETWORK_H

#include "sorter.h"

/* Comparators in registers. Partners differ in the bits of `pattern`. */

COOP__LAZY void coop__order_pair(coop__element key, coop__u64 *first, coop__u64 *second)
{
    coop__u64 lesser = coop__lesser(key, *first, *second);
    *second = coop__greater(key, *first, *second);
    *first = lesser;
}

COOP__LAZY void coop__order_in_lane(coop__element key, coop__u64 *x, coop__u32 each, coop__u32 pattern)
{
    COOP_UNROLL
    for (coop__u32 r = 0; r < each; r++)
        if (r < (r ^ pattern)) coop__order_pair(key, &x[r], &x[r ^ pattern]);
}

/* Between lanes `distance` apart or, if `mirrored`, between mirror images within runs of twice as many lanes. */
COOP__LAZY void coop__order_across_lanes(const coop__sorter *s, coop__u64 *x, coop__u32 each, coop__u32 distance,
                                         bool mirrored)
{
    coop__u32 partner = s->lane ^ (mirrored ? 2 * distance - 1 : distance);
    coop__u64 theirs[COOP__MOST_KEYS_EACH];
    COOP_UNROLL
    for (coop__u32 r = 0; r < each; r++) {
        coop__u64 sent = x[mirrored ? each - 1 - r : r];
        theirs[r] = coop__shuffle(s->tile_lanes, (coop__u32)sent, partner);
        if (COOP__IS_WIDE(s->key))
            theirs[r] |= (coop__u64)coop__shuffle(s->tile_lanes, (coop__u32)(sent >> 32), partner) << 32;
    }
    COOP_UNROLL
    for (coop__u32 r = 0; r < each; r++) x[r] = coop__pick_ordinal(s->key, (s->lane & distance) != 0, x[r], theirs[r]);
}

/* These two sort bitonic runs of `size` registers, and of `size` lanes. */

COOP__LAZY void coop__settle_in_lane(coop__element key, coop__u64 *x, coop__u32 each, coop__u32 size)
{
    COOP_UNROLL
    for (int bit = COOP__KEYS_EACH_BITS - 1; bit >= 0; bit--)
        if (1U << bit < size) coop__order_in_lane(key, x, each, 1U << bit);
}

COOP__LAZY void coop__settle_across_lanes(const coop__sorter *s, coop__u64 *x, coop__u32 each, coop__u32 size)
{
    COOP_UNROLL
    for (int bit = 4; bit >= 0; bit--)
        if (1U << bit < size) coop__order_across_lanes(s, x, each, 1U << bit, false);
}

/* Between the array and registers. */

/* Whether position i of a chunk that has begun exists. The first test folds where n is a constant. */
COOP__LAZY bool coop__is_in_array(const coop__sorter *s, coop__u32 each, coop__u32 i)
{
    return (s->n & (each * s->width - 1)) == 0 || i < s->n;
}

/* Neighbouring lanes read neighbouring keys. */
COOP__LAZY void coop__load_keys(const coop__sorter *s, coop__u64 *x, coop__u32 each, coop__u32 first, bool from_bits)
{
    COOP_UNROLL
    for (coop__u32 r = 0; r < each; r++) {
        coop__u32 i = first + s->place + r * s->width;
        x[r] = COOP__ALL_BITS(s->key);
        if (!coop__is_in_array(s, each, i)) continue;
        x[r] = coop__key_at(s, i);
        if (from_bits) x[r] = coop__ordinal(s->key, x[r]);
    }
}

COOP__LAZY void coop__restore_bits(coop__element key, coop__u64 *x, coop__u32 each)
{
    COOP_UNROLL
    for (coop__u32 r = 0; r < each; r++) x[r] = coop__ordinal_bits(key, x[r]);
}

COOP__LAZY void coop__store_spaced(const coop__sorter *s, const coop__u64 *x, coop__u32 each, coop__u32 first,
                                   coop__u32 step)
{
    COOP_UNROLL
    for (coop__u32 r = 0; r < each; r++)
        if (coop__is_in_array(s, each, first + r * step)) coop__set_key(s, first + r * step, x[r]);
}

/* A lane's consecutive keys. Stored one by one, up to 16 lanes would hit each bank of shared memory. */
COOP__LAZY void coop__store_run(const coop__sorter *s, const coop__u64 *x, coop__u32 each, coop__u32 first)
{
    coop__u32 bytes = COOP__BYTES(s->key), words = each * bytes / 4;
    if (bytes < 4 || words < 4 || (coop__u64)s->keys % 16 != 0 || !coop__is_in_array(s, each, first + each - 1)) {
        coop__store_spaced(s, x, each, first, 1);
        return;
    }
    COOP_UNROLL
    for (coop__u32 start = 0; start < words; start += 4) {
        coop__u32 quad[4];
        COOP_UNROLL
        for (coop__u32 w = 0; w < 4; w++)
            quad[w] = (coop__u32)(bytes == 8 ? x[(start + w) / 2] >> w % 2 * 32 : x[start + w]);
        coop__store_words((char *)s->keys + (coop__u64)first * bytes + 4ULL * start, quad);
    }
}

/* Passes over the array. */

/* Sorts a chunk. Each lane ends with consecutive keys, so that the commonest comparators stay within a lane. */
COOP__LAZY void coop__sort_chunk(const coop__sorter *s, coop__u32 each, coop__u32 first, bool is_last_pass)
{
    coop__u64 x[COOP__MOST_KEYS_EACH];
    coop__load_keys(s, x, each, first, true);
    if (each > 1 && s->width > 1) coop__sync_lanes(s->tile_lanes); /* lanes read their keys before others store there */

    COOP_UNROLL
    for (int bit = 0; bit < COOP__KEYS_EACH_BITS; bit++) {
        if (1U << bit >= each) continue;
        coop__order_in_lane(s->key, x, each, (2U << bit) - 1);
        coop__settle_in_lane(s->key, x, each, 1U << bit);
    }
    for (coop__u32 bit = 0; bit < 5; bit++) {
        coop__u32 lanes = 1U << bit;
        if (lanes >= s->width || lanes * each >= s->n) break;
        coop__order_across_lanes(s, x, each, lanes, true);
        coop__settle_across_lanes(s, x, each, lanes);
        coop__settle_in_lane(s->key, x, each, each);
    }

    if (is_last_pass) coop__restore_bits(s->key, x, each);
    coop__store_run(s, x, each, first + s->place * each);
}

/* Sorts a bitonic chunk. */
COOP__LAZY void coop__settle_chunk(const coop__sorter *s, coop__u32 each, coop__u32 first, bool is_last_pass)
{
    coop__u64 x[COOP__MOST_KEYS_EACH];
    coop__load_keys(s, x, each, first, false);
    coop__settle_in_lane(s->key, x, each, each);
    coop__settle_across_lanes(s, x, each, s->width);
    if (is_last_pass) coop__restore_bits(s->key, x, each);
    coop__store_spaced(s, x, each, first + s->place, s->width);
}

/* As coop__order_across_lanes, for a distance of whole chunks. A lane takes `pairs` comparators at a time. */
COOP__LAZY void coop__order_across_chunks(const coop__sorter *s, coop__u32 each, coop__u32 distance, bool mirrored)
{
    coop__u32 pairs = (each + 1) / 2, span = pairs * s->width, step = mirrored ? 0 - s->width : s->width;
    COOP__ROLLED
    for (coop__u32 done = s->tile * span;; done += s->tiles * span) {
        coop__u32 start = done + (done & (0 - distance));
        if (start >= s->n) return;

        coop__u32 low = start + s->place, high = low ^ (mirrored ? 2 * distance - 1 : distance);
        if ((high & (0 - span)) >= s->n) continue;

        coop__u64 x[COOP__MOST_KEYS_EACH / 2], y[COOP__MOST_KEYS_EACH / 2];
        COOP_UNROLL
        for (coop__u32 r = 0; r < pairs; r++) {
            x[r] = coop__key_at(s, low + r * s->width);
            y[r] =
                coop__is_in_array(s, each, high + r * step) ? coop__key_at(s, high + r * step) : COOP__ALL_BITS(s->key);
            coop__order_pair(s->key, &x[r], &y[r]);
        }
        coop__store_spaced(s, x, pairs, low, s->width);
        coop__store_spaced(s, y, pairs, high, step);
    }
}

COOP__LAZY void coop__sort_by_network(const coop__sorter *s, coop__u32 each)
{
    coop__u32 chunk = each * s->width, own = s->tile * chunk, stride = s->tiles * chunk;
    bool in_tile = s->tile < s->tiles;

    COOP__ROLLED
    for (coop__u32 first = own; in_tile && first < s->n; first += stride)
        coop__sort_chunk(s, each, first, s->n <= chunk);

    for (coop__u32 run = chunk; run < s->n; run *= 2) {
        for (coop__u32 distance = run; distance >= chunk; distance /= 2) {
            coop__pass_part(s->members); /* the pass before is stored */
            if (in_tile) coop__order_across_chunks(s, each, distance, distance == run);
        }
        coop__pass_part(s->members); /* each chunk holds the keys that belong in it */
        COOP__ROLLED
        for (coop__u32 first = own; in_tile && first < s->n; first += stride)
            coop__settle_chunk(s, each, first, 2 * run >= s->n);
    }
    coop__pass_part(s->members); /* the result is stored before any member reads it */
}

#endif
