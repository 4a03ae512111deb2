/*
 * The few keys among which a threshold is known to lie. Every block of the cluster gets a copy of them all, so that the
 * rest of the search needs neither the row nor the other blocks. Each block lists its own keys in its part of the room.
 */
#ifndef COOP__ALGORITHMS_SELECTION_SHORTLIST_H
#define COOP__ALGORITHMS_SELECTION_SHORTLIST_H

#include "sampler.h"

typedef struct {
    bound *entries;   /* each a key and its column, in no order */
    unsigned *counts; /* for each block, the keys that it tried to list */
    bool is_whole;    /* they all found room */
} shortlist;

COOP_FN unsigned own_block(const sampler *s) { return (unsigned)coop_rank(COOP_BLOCK, s->cluster); }
COOP_FN unsigned part_size(const sampler *s) { return (unsigned)share_of_block(s, s->job->list_room); }
COOP_FN bound *part_of(const sampler *s, const shortlist *list, unsigned block)
{
    return list->entries + block * part_size(s);
}

/* The first of so many places in the block's part. They may lie past its end. */
COOP_FN unsigned reserve(const sampler *s, const shortlist *list, unsigned items)
{
    unsigned *count = list->counts + own_block(s);
    return items ? coop_atomic_add_explicit(count, (unsigned)coop_popcount32(items), COOP_RELAXED, COOP_BLOCK) : 0;
}

COOP_FN void put(const sampler *s, const shortlist *list, unsigned at, element key, int place)
{
    bound entry = {key, s->first_column + (unsigned)place};
    if (at < part_size(s)) part_of(s, list, own_block(s))[at] = entry;
}

/* All the cluster's threads call, once they have listed their keys. Returns how many those were. */
COOP_FN unsigned share_list(const sampler *s, shortlist *list)
{
    coop_sync_aligned(s->block); /* the block's part is complete */
    int each = share_of_block(s, threads_of(s)), peer = rank_of(s) / each;
    unsigned own = own_block(s), count = list->counts[own], total = 0;
    if (peer != (int)own) {
        bound *from = part_of(s, list, own), *to = coop_cluster_map(s->cluster, from, peer);
        COOP__ROLLED
        for (int i = rank_of(s) % each; i < lesser(count, part_size(s)); i += each) to[i] = from[i];
        if (rank_of(s) % each == 0) *coop_cluster_map(s->cluster, list->counts + own, peer) = count;
    }
    coop_sync(s->cluster); /* every block has all the parts */
    list->is_whole = true;
    COOP__ROLLED
    for (int block = 0; block < blocks_of(s); block++) {
        total += list->counts[block];
        list->is_whole &= list->counts[block] <= part_size(s);
    }
    return total;
}

/* Lists all the keys up to s->last.key, and returns their number. */
COOP_FN unsigned list_kept(const sampler *s, shortlist *list)
{
    coop_sync_aligned(s->block); /* the block's count is clear */
    FOR_KEPT_TILES(held, s)
    {
        unsigned items = 0;
        COOP_UNROLL
        for (int i = 0; i < SEARCH_ITEMS; i++) items |= held.keys[i] <= s->last.key ? 1U << i : 0;
        for (unsigned at = reserve(s, list, items); items && at < part_size(s); items &= items - 1) {
            int place = held.first + coop_trailing_zeros32(items);
            put(s, list, at++, key_at(s, place), place);
        }
    }
    return share_list(s, list);
}

#endif
