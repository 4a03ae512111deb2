/*
 * Sorts keys alone, with a network in which every comparator puts the lesser key first. Beyond a lane it is bitonic.
 * Keys past the end are taken as the greatest; they never move, so they need no memory.
 *
 * A chunk is what one tile holds in registers: `each` keys a lane. Comparators within a lane cost one instruction a
 * key, those between lanes a shuffle and two, and those between chunks go through the array. Where merging the chunks
 * is cheaper than that, the network stops at them. Until the last pass the array holds ordinals.
 */
#ifndef COOP__SORT_NETWORK_H
#define COOP__SORT_NETWORK_H

#include "merge.h"

/* Comparators in registers. */

COOP__LAZY void coop__order_pair(coop__element key, coop__u64 *first, coop__u64 *second)
{
    coop__u64 lesser = coop__lesser(key, *first, *second);
    *second = coop__greater(key, *first, *second);
    *first = lesser;
}

/* Orders each key with the one `distance` above it, where its index has the bit `bit` as `value` does. */
COOP__LAZY void coop__order_in_lane(coop__element key, coop__u64 *x, coop__u32 each, coop__u32 distance, coop__u32 bit,
                                    coop__u32 value)
{
    COOP_UNROLL
    for (coop__u32 r = 0; r < each; r++)
        if (r + distance < each && (r & bit) == value) coop__order_pair(key, &x[r], &x[r + distance]);
}

/* Batcher's merge exchange, which takes any number of keys, and fewer comparators than a bitonic network. */
COOP__LAZY void coop__sort_in_lane(coop__element key, coop__u64 *x, coop__u32 each)
{
    COOP_UNROLL
    for (int low = COOP__KEYS_EACH_BITS - 1; low >= 0; low--) {
        coop__order_in_lane(key, x, each, 1U << low, 1U << low, 0);
        COOP_UNROLL
        for (int high = COOP__KEYS_EACH_BITS - 1; high > 0; high--)
            if (high > low) coop__order_in_lane(key, x, each, (1U << high) - (1U << low), 1U << low, 1U << low);
    }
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

/* Sorts every three keys that are `step` apart. Each third of a bitonic run of 3 * step then has the right keys. */
COOP__LAZY void coop__order_thirds(coop__element key, coop__u64 *x, coop__u32 each, coop__u32 step)
{
    COOP_UNROLL
    for (coop__u32 r = 0; r < each; r++) {
        if (r / step % 3 != 0) continue;
        coop__order_pair(key, &x[r], &x[r + 2 * step]);
        coop__order_pair(key, &x[r], &x[r + step]);
        coop__order_pair(key, &x[r + step], &x[r + 2 * step]);
    }
}

/* These two sort bitonic runs of a lane's keys, whose number is a power of two or nine times one, and of `size` lanes.
 */

COOP__LAZY void coop__settle_in_lane(coop__element key, coop__u64 *x, coop__u32 each)
{
    COOP_UNROLL
    for (coop__u32 halvings = 1; halvings < COOP__KEYS_EACH_BITS; halvings++) {
        coop__u32 distance = each >> halvings;
        if (distance << halvings != each) continue;
        COOP_UNROLL
        for (coop__u32 r = 0; r < each; r++)
            if (r / distance % 2 == 0) coop__order_pair(key, &x[r], &x[r + distance]);
    }
    if (COOP__IS_POWER_OF_TWO(each)) return;
    coop__order_thirds(key, x, each, 3);
    coop__order_thirds(key, x, each, 1);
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
    return (s->n % each == 0 && (s->n / each & (s->width - 1)) == 0) || i < s->n;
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
        if (from_bits) x[r] = coop__key_ordinal(s, x[r]);
    }
}

COOP__LAZY void coop__restore_bits(const coop__sorter *s, coop__u64 *x, coop__u32 each)
{
    COOP_UNROLL
    for (coop__u32 r = 0; r < each; r++) x[r] = coop__key_bits(s, x[r]);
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
    coop__u32 bytes = COOP__BYTES(s->key), size = COOP__WIDEST_CHUNK(each * bytes);
    if (bytes < 4 || size == bytes || (coop__u64)s->keys % size != 0 || !coop__is_in_array(s, each, first + each - 1)) {
        coop__store_spaced(s, x, each, first, 1);
        return;
    }
    coop__chunks packed;
    COOP_UNROLL
    for (coop__u32 r = 0; r < each; r++) coop__pack_item(&packed, size, bytes, r, x[r]);
    COOP_UNROLL
    for (coop__u32 i = 0; i < each * bytes / size; i++)
        coop__store_chunk(&packed, i, size, (char *)s->keys + (coop__u64)first * bytes + (coop__u64)i * size);
}

/* Passes over the array. */

/* Sorts a chunk. Each lane ends with consecutive keys, so that the commonest comparators stay within a lane. */
COOP__LAZY void coop__sort_chunk(const coop__sorter *s, coop__u32 each, coop__u32 first, bool is_last_pass)
{
    coop__u64 x[COOP__MOST_KEYS_EACH];
    coop__load_keys(s, x, each, first, true);
    if (each > 1 && s->width > 1) coop__sync_lanes(s->tile_lanes); /* lanes read their keys before others store there */

    coop__sort_in_lane(s->key, x, each);
    for (coop__u32 bit = 0; bit < 5; bit++) {
        coop__u32 lanes = 1U << bit;
        if (lanes >= s->width || lanes * each >= s->n) break;
        coop__order_across_lanes(s, x, each, lanes, true);
        coop__settle_across_lanes(s, x, each, lanes);
        coop__settle_in_lane(s->key, x, each);
    }

    if (is_last_pass) coop__restore_bits(s, x, each);
    coop__store_run(s, x, each, first + s->place * each);
}

/* Sorts a bitonic chunk. */
COOP__LAZY void coop__settle_chunk(const coop__sorter *s, coop__u32 each, coop__u32 first, bool is_last_pass)
{
    coop__u64 x[COOP__MOST_KEYS_EACH];
    coop__load_keys(s, x, each, first, false);
    coop__settle_in_lane(s->key, x, each);
    coop__settle_across_lanes(s, x, each, s->width);
    if (is_last_pass) coop__restore_bits(s, x, each);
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

COOP__LAZY void coop__sort_chunks(const coop__sorter *s, coop__u32 each)
{
    coop__u32 chunk = each * s->width;
    COOP__ROLLED
    for (coop__u32 first = s->tile * chunk; s->tile < s->tiles && first < s->n; first += s->tiles * chunk)
        coop__sort_chunk(s, each, first, s->n <= chunk);
    coop__pass_part(s->members); /* the chunks are stored */
}

COOP__LAZY void coop__join_chunks(const coop__sorter *s, coop__u32 each)
{
    coop__u32 chunk = each * s->width, own = s->tile * chunk, stride = s->tiles * chunk;
    bool in_tile = s->tile < s->tiles;
    for (coop__u32 run = chunk; run < s->n; run *= 2) {
        for (coop__u32 distance = run; distance >= chunk; distance /= 2) {
            if (in_tile) coop__order_across_chunks(s, each, distance, distance == run);
            coop__pass_part(s->members); /* the pass is stored */
        }
        COOP__ROLLED
        for (coop__u32 first = own; in_tile && first < s->n; first += stride)
            coop__settle_chunk(s, each, first, 2 * run >= s->n);
        coop__pass_part(s->members); /* the longer runs are stored */
    }
}

/*
 * How to merge chunks of `each` keys a lane; the plan's own `each` is 0 if they cannot be. A merge reads at random,
 * which only shared memory does well.
 */
COOP__LAZY coop__merge_plan coop__plan_merges(const coop__sorter *s, coop__u32 each)
{
    coop__u32 chunk = each * s->width;
    coop__merge_plan plan = {COOP__MOST_MERGED, 0, chunk, s->n};
    if (s->n <= chunk || s->n > COOP__MOST_MERGED * s->count) return plan;
    coop__u32 sharers = s->count * 2 * chunk / s->n; /* the most threads that each of the first merges can have */
    if (sharers > 0) plan.each = ((2 * chunk - 1) / sharers + 1) | 1;
    if (plan.each > plan.most || !coop__is_shared(s->keys)) plan.each = 0;
    return plan;
}

/*
 * Sorts with `each` keys a lane, or else leaves sorted chunks and returns the plan for merging them. A merge needs many
 * keys a thread to pay for its search, or fewer if they are wide or the network would be padded: group_sort.
 */
COOP__LAZY coop__merge_plan coop__sort_by_network(const coop__sorter *s, coop__u32 each)
{
    coop__merge_plan plan = coop__plan_merges(s, each);
    if (each < (COOP__IS_WIDE(s->key) ? 4 : COOP__IS_POWER_OF_TWO(s->n) ? 16U : 8U)) plan.each = 0;
    coop__sort_chunks(s, each);
    if (plan.each == 0 && COOP__IS_POWER_OF_TWO(each)) coop__join_chunks(s, each);
    return plan;
}

/* Whether chunks that are an eighth longer take a round of merges less. Only merging can join those. */
COOP__LAZY bool coop__gains_by_longer_chunks(const coop__sorter *s)
{
    coop__u32 each = COOP__KEYS_EACH(s->key), chunk = each * s->width;
    if (s->n <= chunk || s->n > COOP__MOST_MERGED * s->count) return false;
    coop__u32 filled = coop__floor_power_of_two(s->n - 1);
    return s->n <= filled + filled / 8 && (filled == chunk || coop__plan_merges(s, each + each / 8).each != 0);
}

#endif
