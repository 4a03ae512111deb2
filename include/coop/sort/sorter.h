/* One call of a sort: its arrays, and how the group's threads share the work. */
#ifndef COOP__SORT_SORTER_H
#define COOP__SORT_SORTER_H

#include "../sync.h"
#include "keys.h"

/* What one thread holds in registers. More would not fit in the 64 registers that a block of 1024 threads has each. */
#define COOP__MOST_KEYS_EACH 16
#define COOP__MOST_PAIRS_EACH 8

typedef struct {
    const coop_group *group;
    void *keys, *values;
    coop__scalar key;
    coop__u32 value_bytes; /* 0 without values */
    coop__u32 n;
    coop__u32 rank, count;

    /* The group as aligned runs of `width` lanes, a power of two. Threads that are left over have tile >= tiles. */
    coop__u32 width, tiles, tile;
    coop__u32 lane, place; /* the caller's, in its warp and in its tile */
    coop__u32 tile_lanes;
} coop__sorter;

COOP_FN coop__u32 coop__floor_power_of_two(coop__u32 n) { return 1U << (31 - coop__leading_zeros(n)); }

/* Waits for the members alone, in a virtual group too: its siblings may have more work, or less. */
COOP_FN void coop__sync_members(const coop_group *g) { coop__sync_team(g->context, &g->members, g->site, true); }

/* Checks what sorts and top-k demand of a group, and that its members agree on `detail`. */
COOP_FN void coop__begin_ordering(const coop_group *g, coop__u64 detail)
{
    COOP__RULE(!coop__spans_blocks(g->context, &g->members), g->site, COOP__BAD_GROUP, "sorts and top-k need a group within one block, and these %lld threads are not", g->members.count, 0, 0);
    coop__announce(g->context, &g->members, g->site, true, detail);
    coop__sync_members(g); /* what members did with the arrays comes first */
}

COOP_FN coop__sorter coop__sorter_of(const coop_group *g, void *keys, coop__scalar key, void *values, coop__u32 value_bytes, coop__u32 n)
{
    coop__u32 rank = (coop__u32)g->members.rank, count = (coop__u32)g->members.count, lane = coop__lane(g->context);
    coop__u32 widest = g->members.scattered ? 1 : coop__floor_power_of_two(coop__min(count, 32));
    coop__u32 shift = coop__lowest_bit(g->members.starts | widest), width = 1U << shift, place = lane & (width - 1);
    coop__sorter s = {g, keys, values, key, value_bytes, n, rank, count, width, count >> shift, rank >> shift, lane, place, COOP__ALL_LANES >> (32 - width) << (lane & (32 - width))};
    return s;
}

COOP_FN coop__u64 coop__key_at(const coop__sorter *s, coop__u32 i) { return coop__element(s->keys, i, coop__bytes_of(s->key)); }
COOP_FN void coop__set_key(const coop__sorter *s, coop__u32 i, coop__u64 bits) { coop__set_element(s->keys, i, coop__bytes_of(s->key), bits); }

#endif
