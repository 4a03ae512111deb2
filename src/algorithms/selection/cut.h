/* Finding the bound of top-k or top-p by the digits of range.h: in a whole shortlist, or else in the row. */
#ifndef COOP__ALGORITHMS_SELECTION_CUT_H
#define COOP__ALGORITHMS_SELECTION_CUT_H

#include "shortlist.h"

COOP_FN void count_key(const sampler *s, unsigned digit, element key, bool weighs)
{
    coop_atomic_add_explicit(&s->bins->counts[digit], 1U, COOP_RELAXED, COOP_BLOCK);
    if (weighs) add_weight(s->bins, digit, weight_of(s, key));
}

COOP_FN void count_held(const sampler *s, const tile_view *held, const range *r, bool by_column, bool weighs)
{
    COOP_UNROLL
    for (int i = 0; i < SEARCH_ITEMS; i++) {
        unsigned digit = digit_of(r, by_column, held->keys[i], column_of(s, held, i));
        if (digit != outside(r) && is_kept(s, held, i)) count_key(s, digit, held->keys[i], weighs);
    }
}

COOP_FN void count_listed(const sampler *s, const shortlist *list, const range *r, bool weighs)
{
    unsigned each = (unsigned)share_of_block(s, threads_of(s)), block = (unsigned)rank_of(s) / each;
    COOP__ROLLED
    for (unsigned i = (unsigned)rank_of(s) % each; i < list->counts[block]; i += each) {
        bound entry = part_of(s, list, block)[i];
        unsigned digit = digit_of(r, is_by_column(r), entry.key, entry.column);
        if (digit != outside(r) && is_within(s->last, entry.key, entry.column)) count_key(s, digit, entry.key, weighs);
    }
}

/* What a search still looks for. At first a `wanted` of 0 stands for `share` of all the weight. */
typedef struct {
    amount wanted;
    float share;
    bool weighs; /* or else it counts keys */
} goal;

/* The bin that holds the threshold, how much of it is wanted, and whether that takes all its keys. */
typedef struct {
    amount wanted;
    unsigned digit, is_final;
} finding;

/* The group's threads have the bins in order. Returns whether the caller's is the one. */
COOP_FN bool judge_bin(coop_group group, goal g, int bin, unsigned keys, amount weight, finding *here)
{
    amount own = g.weighs ? weight : keys, total, before = coop_exclusive_scan_total(group, own, COOP_SUM, &total);
    here->wanted = (g.wanted ? g.wanted : share_of(total, g.share)) - before;
    here->digit = (unsigned)bin;
    here->is_final = g.weighs ? keys == 1 : here->wanted == keys;
    return here->wanted - 1 < own;
}

COOP_FN void search_list(const sampler *s, const shortlist *list, const range *r, goal g, finding *shown)
{
    finding here;
    int bin = rank_of(s);
    count_listed(s, list, r, g.weighs);
    coop_sync_aligned(s->block); /* the bins are complete, and the last finding is read */
    if (judge_bin(s->block, g, bin, s->bins->counts[bin], weight_in(s->bins, bin), &here)) *shown = here;
    coop_sync_aligned(s->block); /* the finding is written */
}

/* Each block sums a share of the bins over all the blocks. */
COOP_FN void search_row(const sampler *s, const range *r, goal g, finding *shown)
{
    FOR_KEPT_TILES(held, s)
    {
        if (is_by_column(r))
            count_held(s, &held, r, true, g.weighs);
        else if (meets_range(r, held.keys))
            count_held(s, &held, r, false, g.weighs);
    }
    coop_sync(s->cluster); /* every block's bins are complete, and the last finding is read */

    int gathered = share_of_block(s, threads_of(s)), bin = (int)own_block(s) * gathered + rank_of(s);
    unsigned keys = 0;
    amount weight = 0;
    finding here;
    COOP_UNROLL
    for (int block = 0; block < MOST_BLOCKS; block++) {
        if (block >= blocks_of(s) || rank_of(s) >= gathered) continue;
        const histogram *theirs = coop_cluster_map(s->cluster, s->bins, block);
        keys += theirs->counts[bin];
        weight += weight_in(theirs, bin);
    }
    bool is_chosen = judge_bin(s->cluster, g, bin, keys, weight, &here);
    for (int block = 0; block < blocks_of(s) && is_chosen; block++) *coop_cluster_map(s->cluster, shown, block) = here;
    coop_sync(s->cluster); /* the finding is in every block, and nobody still reads the bins */
}

/* Of the kept keys from `least` on, keeps the fewest that reach the goal. All the cluster's threads call. */
COOP_FN void cut(sampler *s, const shortlist *list, element least, goal g)
{
    COOP_SHARED(finding, shown, 1);
    range r = whole_range(&s->job->logits, (unsigned)s->job->logits.cols, threads_of(s));
    confine_range(&r, least, s->last.key);
    for (bool is_final = false; !is_final && !is_spent(&r);) {
        clear_bins(s);
        if (list->is_whole)
            search_list(s, list, &r, g, shown);
        else
            search_row(s, &r, g, shown);
        g.wanted = shown->wanted;
        is_final = shown->is_final;
        narrow_range(&r, shown->digit);
    }
    bound end = end_of(&r);
    if (is_within(s->last, end.key, end.column)) s->last = end;
}

#endif
