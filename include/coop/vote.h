/* Votes. Every member calls, from the same statement, and gets the result. A vote orders no memory. */
#ifndef COOP__VOTE_H
#define COOP__VOTE_H

#include "count.h"
#include "reduce.h"

#define coop_any(g, predicate) coop__any(COOP__AT(g, "coop_any"), (predicate) ? true : false)
#define coop_all(g, predicate) coop__all(COOP__AT(g, "coop_all"), (predicate) ? true : false)
#define coop_count_if(g, predicate) coop__count_if(COOP__AT(g, "coop_count_if"), (predicate) ? true : false)

/* Masks indexed by rank, for a group within one warp: where the predicate holds; where x has the caller's bits. */
#define coop_ballot(g, predicate) coop__ballot_ranks(COOP__AT(g, "coop_ballot"), (predicate) ? true : false)
#define coop_match(g, x)                                                                     \
    coop__match_ranks(COOP__AT(g, "coop_match"), COOP__TEMPORARY(COOP__NUMBER_TYPEOF(x), x), \
                      COOP__ELEMENT_OF(COOP__NUMBER_TYPEOF(x)))

/* True in exactly one member. It does not wait. */
#define coop_elect(g) coop__is_root(COOP_THREAD, COOP__AT(g, "coop_elect"))

COOP__LAZY coop_index coop__count_if(coop_group g, bool predicate)
{
    bool by_ballot = g.with_waiters ? g.members.reach <= COOP_WARP : g.members.kind == COOP__KIND_LANES;
    if (!by_ballot && g.members.kind != COOP__KIND_BLOCK)
        return (coop_index)coop__reduce_bits(&g, COOP__UINT32, COOP_SUM, predicate);
    coop__lanes lanes = coop__lanes_of_group(&g);
    COOP__COLLECTIVE(&g, "", 0);
    return by_ballot ? coop__popc(coop__lanes_ballot(&lanes, predicate)) : coop__block_barrier_count(predicate);
}

COOP__LAZY bool coop__any(coop_group g, bool predicate) { return coop__count_if(g, predicate) != 0; }
COOP__LAZY bool coop__all(coop_group g, bool predicate) { return coop__count_if(g, !predicate) == 0; }

/* Turns a mask of member lanes into one of ranks. */
COOP__LAZY coop__u32 coop__by_rank(const coop__lanes *lanes, coop__lane_mask chosen)
{
    if (!lanes->scattered) return chosen >> lanes->first;
    coop__u32 ranks = 0;
    for (; chosen; chosen &= chosen - 1)
        ranks |= 1U << coop__popc(lanes->mask & COOP__LANES_BELOW(coop__lowest_bit(chosen)));
    return ranks;
}

/* Starts a collective that only a group within one warp has. */
COOP__LAZY coop__lanes coop__warp_call(const coop_group *g)
{
    COOP__RULE(COOP__WITHIN_WARP(&g->members), g->site, COOP__BAD_GROUP,
               "this call needs a group within one warp, and these %lld threads lie in several", g->members.count, 0,
               0);
    COOP__COLLECTIVE(g, "", 0);
    return coop__lanes_of_group(g);
}

COOP__LAZY coop__u32 coop__ballot_ranks(coop_group g, bool predicate)
{
    coop__lanes lanes = coop__warp_call(&g);
    return coop__by_rank(&lanes, coop__lanes_ballot(&lanes, predicate));
}

/*
 * On a GPU, eight ballots take less time than a match of many different values: sort_large. Lane i works out which
 * lanes have i % 16 in each half of their byte, and each lane then fetches the answers for its own.
 */
COOP__LAZY coop__lane_mask coop__lanes_with_byte(coop__u32 byte, coop__u32 lane)
{
    coop__lane_mask low = COOP__ALL_LANES, high = COOP__ALL_LANES;
    COOP_UNROLL
    for (coop__u32 bit = 0; bit < 4; bit++) {
        low &= coop__lanes_with_bit(byte, 1U << bit) ^ ((lane >> bit & 1) - 1);
        high &= coop__lanes_with_bit(byte, 16U << bit) ^ ((lane >> bit & 1) - 1);
    }
    return coop__shuffle(COOP__ALL_LANES, low, byte % 16) & coop__shuffle(COOP__ALL_LANES, high, byte / 16 % 16);
}

COOP__LAZY coop__u32 coop__match_ranks(coop_group g, const void *x, coop__element element)
{
    coop__lanes lanes = coop__warp_call(&g);
    coop__u64 bits = coop__read_bits(element, x);
    if (COOP__PTX && COOP__BYTES(element) == 1 && lanes.count == COOP_WARP_SIZE)
        return coop__lanes_with_byte((coop__u32)bits, lanes.lane);
    coop__lane_mask same = COOP__IS_WIDE(element) ? coop__match(COOP__MASK(&lanes), bits)
                                                  : coop__match_word(COOP__MASK(&lanes), (coop__u32)bits);
    return coop__by_rank(&lanes, same & lanes.mask);
}

#endif
