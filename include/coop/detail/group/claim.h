/*
 * Which splits get the quickest barriers. Two groups that may be in use at once cannot share one, and a group is never
 * released. So there are two ways to tell a run its barrier.
 *
 * Aligned halves, quarters and eighths of a block have a named barrier for each position. Any other cut of a whole
 * block has disjoint groups, so it needs only one barrier for each, as long as no other cut uses them. The first such
 * cut therefore claims them. All of the block's threads make these constructors in the same order, so all know of each
 * claim, and in most kernels so does the compiler. A cut that gets nothing here uses the table or the mailboxes.
 */
#ifndef COOP__GROUP_CLAIM_H
#define COOP__GROUP_CLAIM_H

#include "cut.h"

#define COOP__ALL_IDS 16U

/*
 * Whether this cut may use the barriers. The same groups are another cut if they number them otherwise. Digests are
 * compared bit by bit, which a compiler can fold in a loop too.
 */
COOP__LAZY bool coop__lay_claim(coop__claim *claim, const coop__cut *cut, bool by_rank)
{
    coop__u64 digest = COOP__DIGEST(cut->digest, 2 * cut->unit + by_rank);
    claim->is_closed |= ((claim->ones & ~digest) | (claim->zeros & digest)) != 0;
    claim->ones = digest;
    claim->zeros = ~digest;
    return !claim->is_closed;
}

/*
 * How many named barriers a kernel reserves for ids below `needed`, in blocks of at least this many warps. It is all of
 * them if that costs nothing, since the id can then be in a register. It is 0 if they would keep a block from being
 * resident: a multiprocessor has few.
 */
COOP__LAZY coop__u32 coop__reserve_ids(coop__u32 needed, coop__u32 fewest_warps)
{
    coop__u32 blocks = COOP__RESIDENT_WARPS / fewest_warps, ids = needed <= 3 ? 3 : needed <= 5 ? 5 : 7;
    if (needed <= COOP__ALL_IDS && COOP__ALL_IDS * blocks <= COOP__RESIDENT_BARRIERS) return COOP__ALL_IDS;
    return needed <= ids && ids * blocks <= COOP__RESIDENT_BARRIERS ? ids : 0;
}

/* Level l cuts the block's most warps, rounded up to a power of two, into 2^l runs. Their ids start at 2^l - 1. */
COOP__LAZY void coop__name_aligned_run(const coop__cut *cut, coop__team *team, coop__u32 threads)
{
    coop__context *c = cut->parent.context;
    coop__u32 warps = COOP__WARPS(c->max_threads), run = threads / COOP_WARP_SIZE;
    coop__u32 level = 2 * run >= warps ? 1 : 4 * run >= warps ? 2 : 8 * run >= warps ? COOP__RUN_LEVELS : 0;
    coop__u32 ids = level ? coop__reserve_ids((2U << level) - 1, c->fixed_threads > 0 ? warps : 2 * run) : 0;
    bool block_knows = cut->parent.members.whole_blocks || cut->parent.members.level;
    if (!ids || !block_knows || c->splits.uneven_runs_named) return;
    c->splits.aligned_runs_named = true;
    team->level = level;
    team->ids = ids;
    team->id = (1U << level) - 1 + c->thread / threads;
}

/* A run that needs a barrier has two warps, so half the number of its first warp is as good an id as its rank. */
COOP__LAZY void coop__name_uneven_run(const coop__cut *cut, coop__team *team)
{
    coop__context *c = cut->parent.context;
    coop__u32 warps = COOP__WARPS(c->max_threads);
    bool by_rank = cut->fixed_groups > 0 && cut->fixed_groups <= warps / 2;
    coop__u32 runs = by_rank ? (coop__u32)cut->fixed_groups : warps / 2;
    /* Ids below 7 are the quarters', from 3 on, so more than four runs need them all. */
    coop__u32 ids = coop__reserve_ids(runs <= 4 || runs >= 7 ? runs + 1 : COOP__ALL_IDS, warps);
    if (!ids || c->splits.aligned_runs_named || !coop__lay_claim(&c->splits.named_barriers, cut, by_rank)) return;
    c->splits.uneven_runs_named = true;
    team->level = 1;
    team->ids = ids;
    team->id = 1 + (by_rank ? (coop__u32)cut->group : (c->thread - (coop__u32)team->rank) / (2 * COOP_WARP_SIZE));
}

/* For a split that may have runs of several warps. `threads` is their size if that is fixed. */
COOP__LAZY void coop__claim_barriers(const coop__cut *cut, coop__team *team, coop_index threads)
{
    coop__context *c = cut->parent.context;
    bool is_of_block = cut->parent.members.whole_blocks && cut->parent.fixed_reach <= COOP_BLOCK
                       && cut->pattern.kind != COOP__GROUP_AT; /* whose digest does not tell its groups */
    /* Only constants may decide on a hardware barrier, or a kernel would hold the code for every one. */
    bool has_warp_edges = cut->unit == COOP_WARP || (cut->steady && team->whole_warps);
    if (threads > COOP_WARP_SIZE && team->whole_warps && team->reach <= COOP_BLOCK && COOP__IS_POWER_OF_TWO(threads)
        && team->starts % threads == 0)
        coop__name_aligned_run(cut, team, (coop__u32)threads);
    else if (is_of_block && has_warp_edges && c->fixed_threads > 0 && c->fixed_whole_warps)
        coop__name_uneven_run(cut, team);
    else if (is_of_block && !has_warp_edges)
        team->has_edge = coop__lay_claim(&c->splits.edge_barriers, cut, false);
}

#endif
