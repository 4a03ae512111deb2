/*
 * The k largest keys, by any group within a block. Every member calls, from the same statement and with the same
 * arguments. The call is ordered after what members did before it, and all can read the result on return.
 *
 * For a small k it is a tournament. Each thread streams a stripe of the keys and keeps only its best. When that one
 * wins, the whole group searches that stripe for the next. So the keys are read about 1 + k / threads times, whatever
 * their order. For a large k, a few passes find the k-th key, one more packs the winners, and those are sorted.
 */
#ifndef COOP__TOP_K_H
#define COOP__TOP_K_H

#include "detail/exchange/block.h"
#include "detail/items/arguments.h"
#include "detail/sort/merge.h"
#include "detail/sort/threshold.h"
#include "group.h"

/*
 * Best first; of equal keys the earlier wins, and NaN is last. Places beyond n get the index -1 and no key. Virtual
 * siblings pass the same k.
 */
#define coop_top_k(g, keys, n, k, top_keys, top_indices)                                \
    coop__top_k(COOP__ORDERING_AT(g, "coop_top_k"), keys, COOP__ELEMENT_AT(keys), n, k, \
                (COOP__SAME_TYPE(keys, top_keys), top_keys), COOP__INDICES(top_indices))

#define COOP__MAX_SEARCHED 0x7fffffff

/* One reduction, or for 64-bit keys a second one among the threads that tie. */
COOP__LAZY coop__candidate coop__best_candidate(const coop__part *part, coop__element key, coop__candidate own)
{
    bool is_wide = COOP__IS_WIDE(key);
    coop__u64 merit = 0, best = is_wide ? own.merit : coop__score(own);
    COOP_UNROLL
    for (int round = 0; round <= is_wide; round++) {
        coop__u32 words[2];
        if (round == 1) {
            merit = best;
            best = own.merit == merit ? own.inverted_index : 0;
        }
        coop__set_number(COOP__UINT64, words, best);
        coop__part_reduce(part, COOP__NUMBERS(COOP__UINT64, COOP_MAX, 1), 0, words);
        best = coop__get_number(COOP__UINT64, words);
    }
    coop__candidate winner = {is_wide ? merit : best >> 32, (coop__u32)best};
    return winner;
}

/* Puts the next key of the winner's stripe in the place of the winner, which its owner has as `own`. */
COOP__LAZY void coop__replace_winner(const coop__part *part, const coop__stripes *s, coop__candidate winner,
                                     coop__candidate *own)
{
    coop__u32 stripe = coop__stripe_of(s, ~winner.inverted_index);
    coop__candidate next = coop__best_candidate(part, s->key, coop__best_of_share(s, stripe, winner));
    if (s->rank == stripe) *own = next;
}

COOP__LAZY void coop__top_by_tournament(const coop_group *g, const coop__stripes *s, coop__u32 places, void *top_keys,
                                        coop_index *top_indices)
{
    coop__part part = coop__part_of_group(g);
    coop__candidate own = coop__best_of_own_stripe(s);
    coop__u32 bytes = COOP__BYTES(s->key);

    /* Thread r notes the winner of each place r, r + count and so on, and all store theirs at once. */
    COOP__ROLLED
    for (coop__u32 first = 0; first < places; first += s->count) {
        coop__u32 own_place = first + s->rank, index = 0;
        COOP__ROLLED
        for (coop__u32 place = first; place < COOP__MIN(first + s->count, places); place++) {
            coop__candidate winner = coop__best_candidate(&part, s->key, own);
            if (place == own_place) index = ~winner.inverted_index;
            if (place + 1 < places) coop__replace_winner(&part, s, winner, &own);
        }
        if (own_place < places) coop__set_item(top_indices, own_place, sizeof(coop_index), (coop__u64)(int)index);
        if (own_place < COOP__MIN(places, s->n))
            coop__set_item(top_keys, own_place, bytes, coop__item(s->keys, index, bytes));
    }
}

COOP__LAZY void coop__top_by_threshold(const coop_group *g, const coop__part *members, const coop__stripes *s,
                                       coop__u32 places, void *top_keys, coop_index *top_indices)
{
    coop__sorter top = coop__sorter_of(g, members, top_keys, s->key, top_indices, sizeof(coop_index),
                                       COOP__MIN(places, s->n), COOP__DESCENDING);
    coop__threshold threshold = coop__find_threshold(members, s, top.n);
    coop__pack_winners(g, &top, s, &threshold);
    COOP__ROLLED
    for (coop__u32 place = top.n + s->rank; place < places; place += s->count)
        coop__set_item(top_indices, place, sizeof(coop_index), ~0ULL);
    coop__pass_part(members); /* the winners are packed before they are sorted */
    coop__sort_by_merging(&top, COOP__MERGED_EACH(s->key, sizeof(coop_index)));
}

/*
 * The threshold takes about five passes, and a tournament one pass and two reductions for each place: top_k_in_block.
 * Virtual siblings hold a tournament together, so they must choose by what they have in common.
 */
COOP__LAZY bool coop__prefers_threshold(const coop_group *g, const coop__stripes *s, coop__u32 places)
{
    bool owns_areas = g->members.whole_warps || (g->members.whole_blocks && s->count >= COOP_WARP_SIZE);
    return owns_areas && places > COOP_WARP_SIZE && places <= COOP__MAX_SORTED
           && (g->with_waiters || 2 * places >= COOP__MIN(s->n / s->count, s->count));
}

COOP__LAZY void coop__top_k(coop_group g, const void *keys, coop__element key, coop_index n, coop_index k,
                            void *top_keys, coop_index *top_indices)
{
    COOP__RULE(n >= 0 && n <= COOP__MAX_SEARCHED && k >= 0 && k <= COOP__MAX_SEARCHED, g.site, COOP__BAD_GROUP,
               "cannot take the top %lld of %lld keys; the limits of each are 0 and %lld", k, n, COOP__MAX_SEARCHED);
    COOP__COLLECTIVE(&g, "counts,values of k,key arrays,arrays for the keys,arrays for the indices", n, k, keys,
                     top_keys, top_indices);
    if (g.with_waiters) COOP__MEET(&g, &g.waiters, true, COOP__TERMS("values of k", k));
    coop__part members = coop__gather_members(&g);
    coop__stripes s = {keys, key, (coop__u32)n, (coop__u32)g.members.rank, (coop__u32)g.members.count};
    if (coop__prefers_threshold(&g, &s, (coop__u32)k))
        coop__top_by_threshold(&g, &members, &s, (coop__u32)k, top_keys, top_indices);
    else
        coop__top_by_tournament(&g, &s, (coop__u32)k, top_keys, top_indices);
    coop__pass_part(&members); /* the result is stored, and the keys are read, before any member goes on */
}

#endif
