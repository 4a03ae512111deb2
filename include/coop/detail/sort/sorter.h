/* One call of a sort: its arrays, and how the group's threads share the work. */
#ifndef COOP__SORT_SORTER_H
#define COOP__SORT_SORTER_H

#include "keys.h"
#include "members.h"

/* What one thread holds in registers. More would not fit in the 64 registers that a block of 1024 threads has each. */
#define COOP__KEYS_EACH_BITS 4
#define COOP__MOST_KEYS_EACH (1 << COOP__KEYS_EACH_BITS)
#define COOP__MOST_PAIRS_EACH 8

typedef struct {
    const coop__part *members;
    void *keys, *values;
    coop__element key;
    coop__u32 value_bytes; /* 0 without values */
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
                                        void *values, coop__u32 value_bytes, coop__u32 n)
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

#endif
