/* The group that a finished cut leaves the caller in. Its kind is decided here, once. */
#ifndef COOP__GROUP_SUBGROUP_H
#define COOP__GROUP_SUBGROUP_H

#include "claim.h"

/* The id, counted from the start of the caller's block, of the first thread of a warp that may be in another block. */
COOP__LAZY coop_index coop__first_thread_of(const coop__context *c, coop_index warp)
{
    coop_index warps = c->warps, block = (warp < 0 ? warp - warps + 1 : warp) / warps;
    return block * c->threads + COOP_WARP_SIZE * (warp - block * warps);
}

COOP__LAZY coop__team coop__team_of_warps(const coop__cut *cut)
{
    const coop__context *c = cut->parent.context;
    coop_index first = c->warp - cut->rank, count = COOP_WARP_SIZE * cut->size,
               rank = COOP_WARP_SIZE * cut->rank + c->lane;
    if (!c->whole_warps && cut->parent.fixed_reach <= COOP_BLOCK) {
        count = COOP__MIN((coop__u32)count, c->threads - COOP_WARP_SIZE * (coop__u32)first);
    } else if (!c->whole_warps) {
        rank = c->thread - coop__first_thread_of(c, first);
        count = coop__first_thread_of(c, first + cut->size) - coop__first_thread_of(c, first);
    }
    coop__team team = coop__team_of_threads(cut->reach, count, rank, cut->starts);
    team.whole_warps = c->whole_warps;
    return team;
}

/* The kind of a range of threads that is not made of whole blocks. */
COOP__LAZY coop__kind coop__kind_of_range(const coop__context *c, const coop__team *team, bool has_warp_edges)
{
    coop_index rest = team->count - team->rank;
    if (team->reach <= COOP_WARP) return COOP__KIND_LANES;
    if (team->reach > COOP_BLOCK && (team->rank > c->thread || rest > c->threads - c->thread))
        return COOP__KIND_BLOCK_RUN;
    if (has_warp_edges && team->count <= COOP_WARP_SIZE) return COOP__KIND_LANES;
    if (has_warp_edges) return team->level ? COOP__KIND_NAMED_RUN : COOP__KIND_WARP_RUN;
    return team->rank <= c->lane && rest <= COOP_WARP_SIZE - c->lane ? COOP__KIND_LANES : COOP__KIND_THREAD_RUN;
}

COOP__LAZY coop__team coop__team_of_cut(const coop__cut *cut)
{
    const coop__context *c = cut->parent.context;
    const coop__team *parent = &cut->parent.members;
    if (cut->unit == COOP_GRID || (cut->whole && cut->unit != COOP_CLUSTER)) return *parent;
    if (cut->unit >= COOP_BLOCK) {
        bool of_clusters = cut->unit == COOP_CLUSTER;
        coop_index each = of_clusters ? c->cluster.blocks : 1;
        coop__kind kind = of_clusters && cut->fixed_reach == COOP_CLUSTER ? COOP__KIND_CLUSTER : COOP__KIND_BLOCK_RUN;
        coop__team blocks = coop__team_of_blocks(c, kind, cut->reach, cut->size * each,
                                                 cut->rank * each + (of_clusters ? c->cluster.rank : 0));
        blocks.by_cluster = of_clusters || parent->by_cluster;
        return blocks;
    }
    if (cut->partitioned || parent->scattered) return coop__team_of_lanes(c, cut->lanes);

    coop_index fixed_threads = coop__fixed_product(cut->fixed_size, cut->unit == COOP_WARP ? COOP_WARP_SIZE : 1);
    if (fixed_threads > COOP_WARP_SIZE && fixed_threads >= c->max_threads && cut->reach <= COOP_BLOCK)
        return coop__team_of_blocks(c, COOP__KIND_BLOCK, COOP_BLOCK, 1, 0);

    coop__team team = coop__team_of_threads(cut->reach, cut->size, cut->rank, cut->starts);
    team.whole_warps = parent->whole_warps && cut->edges % COOP_WARP_SIZE == 0;
    if (cut->unit == COOP_WARP) team = coop__team_of_warps(cut);
    team.by_cluster = parent->by_cluster;
    team.most = cut->most;
    if (!cut->is_virtual && cut->fixed_reach > COOP_WARP) coop__claim_barriers(cut, &team, fixed_threads);
    team.kind = coop__kind_of_range(c, &team, cut->unit == COOP_WARP || team.whole_warps);
    if (cut->unit == COOP_THREAD && team.reach > COOP_WARP && !team.whole_warps)
        cut->parent.context->splits.cuts_warps = true;
    return team;
}

COOP__LAZY coop_group coop__subgroup_of(const coop__cut *cut)
{
    coop_group g = coop__real_group(cut->parent.context, cut->unit, coop__team_of_cut(cut));
    g.group_count = cut->groups;
    g.group_rank = cut->group;
    g.fixed_units = cut->fixed_size;
    g.fixed_group_count = cut->fixed_groups;
    g.fixed_reach = cut->fixed_reach;
    g.is_member = cut->is_member;
    g.is_this = false;
    g.even = cut->even;
    if (cut->is_virtual) {
        g.waiters = cut->parent.waiters;
        g.is_virtual = true;
        g.with_waiters = !cut->parent.is_virtual;
        g.in_runs = g.with_waiters && cut->pattern.kind == COOP__GROUP_AT && !g.waiters.scattered
                    && (g.waiters.whole_warps || g.waiters.whole_blocks);
        g.run = cut->run;
#ifdef COOP__CHECKED
        g.parent = cut->parent.members;
#endif
    }
    return g;
}

#endif
