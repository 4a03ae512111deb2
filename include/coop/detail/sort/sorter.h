/* One call of a sort: its arrays, and how the group's threads share the work. */
#ifndef COOP__SORT_SORTER_H
#define COOP__SORT_SORTER_H

#include "keys.h"
#include "members.h"

/* The keys that a lane holds in a network, or an eighth more. A block of 1024 threads has 64 registers for each. */
#define COOP__KEYS_EACH(key) (COOP__IS_WIDE(key) ? 8U : 16U)
#define COOP__MOST_KEYS_EACH 18
#define COOP__KEYS_EACH_BITS 5

/* Leaves room in 32 bits for the positions past the end. */
#define COOP__MAX_SORTED (1 << 30)

typedef enum { COOP__ASCENDING, COOP__DESCENDING } coop__sort_order;

typedef struct {
    const coop__part *members;
    void *keys, *values;
    coop__element key;
    coop__u32 value_bytes; /* 0 without values */
    coop__u64 flip;        /* the bits of a key that a descending sort inverts */
    coop__u32 n;
    coop__u32 rank, count;

    /* The group as aligned runs of `width` lanes, a power of two. Threads that are left over have tile >= tiles. */
    coop__u32 width, tiles, tile;
    coop__u32 lane, place; /* the caller's, in its warp and in its tile */
    coop__lane_mask tile_lanes;
} coop__sorter;

/* For n below 2^16. nvcc folds these shifts in time to drop dead code, and a count of leading zeros too late. */
COOP__LAZY coop__u32 coop__floor_power_of_two(coop__u32 n)
{
    n |= n >> 1;
    n |= n >> 2;
    n |= n >> 4;
    n |= n >> 8;
    return n - (n >> 1);
}

COOP__LAZY coop__sorter coop__sorter_of(const coop_group *g, const coop__part *members, void *keys, coop__element key,
                                        void *values, coop__u32 value_bytes, coop__u32 n, coop__sort_order order)
{
    coop__u32 rank = (coop__u32)g->members.rank, count = (coop__u32)g->members.count, lane = g->context->lane;
    coop__u32 widest = g->members.scattered ? 1 : coop__floor_power_of_two(COOP__MIN(count, COOP_WARP_SIZE));
    coop__u32 starts = g->members.starts | widest, width = starts & (0 - starts);
    coop__sorter s;
    s.members = members;
    s.keys = keys;
    s.values = values;
    s.key = key;
    s.value_bytes = value_bytes;
    /* Negating a float leaves a NaN one, so those stay last. */
    s.flip = order == COOP__ASCENDING ? 0 : COOP__IS_FLOAT(key) ? COOP__SIGN_BIT(key) : COOP__ALL_BITS(key);
    s.n = n;
    s.rank = rank;
    s.count = count;
    s.width = width;
    s.tiles = count / width;
    s.tile = rank / width;
    s.lane = lane;
    s.place = lane & (width - 1);
    s.tile_lanes = COOP__LOWEST_LANES(width) << (lane & (COOP_WARP_SIZE - width));
    return s;
}

COOP__LAZY coop__u64 coop__key_at(const coop__sorter *s, coop__u32 i)
{
    return coop__item(s->keys, i, COOP__BYTES(s->key));
}
COOP__LAZY void coop__set_key(const coop__sorter *s, coop__u32 i, coop__u64 bits)
{
    coop__set_item(s->keys, i, COOP__BYTES(s->key), bits);
}

/* Between a key's bits and its ordinal in this sort's order. */
COOP__LAZY coop__u64 coop__key_ordinal(const coop__sorter *s, coop__u64 bits)
{
    return coop__ordinal(s->key, bits ^ s->flip);
}
COOP__LAZY coop__u64 coop__key_bits(const coop__sorter *s, coop__u64 ordinal)
{
    return coop__ordinal_bits(s->key, ordinal) ^ s->flip;
}

/* Whether ordinal a comes strictly before b. With values, all NaNs tie. */
COOP__LAZY bool coop__precedes(const coop__sorter *s, coop__u64 a, coop__u64 b)
{
    bool may_lead = !COOP__IS_FLOAT(s->key) || !s->value_bytes || coop__is_below(s->key, a, coop__first_nan(s->key));
    return may_lead & coop__is_below(s->key, a, b);
}

#endif
