/* Making subgroups: splits, which synchronize on their own, and virtual groups, which share their parent's barrier. */
#ifndef COOP__SPLIT_H
#define COOP__SPLIT_H

#include "detail/group/cut.h"

/* All threads of the parent call these, with the same unit and mappings. Neither waits for other warps. */
#define coop_split(unit, parent, ...) \
    COOP__SUBGROUP(coop__start_cut(unit, COOP__AT(parent, "coop_split"), false), __VA_ARGS__)
#define coop_virtual_group(unit, parent, ...) \
    COOP__SUBGROUP(coop__start_cut(unit, COOP__AT(parent, "coop_virtual_group"), true), __VA_ARGS__)

/* coop__finish_cut(coop__apply(coop__apply(cut, a), b)). */
#define COOP__SUBGROUP(cut, ...)                                                                 \
    coop__finish_cut(COOP__EACH(COOP__OPEN_STEP, ~, __VA_ARGS__) COOP__TEMPORARY(coop__cut, cut) \
                         COOP__EACH(COOP__CLOSE_STEP, ~, __VA_ARGS__))
#define COOP__OPEN_STEP(ignored, from_end, mapping) coop__apply(
#define COOP__CLOSE_STEP(ignored, from_end, mapping) , mapping)

/* The id, counted from the start of the caller's block, of the first thread of a warp that may be in another block. */
COOP__LAZY coop_index coop__first_thread_of(const coop__context *c, coop_index warp)
{
    coop_index warps = c->warps, block = (warp < 0 ? warp - warps + 1 : warp) / warps;
    return block * c->threads + 32 * (warp - block * warps);
}

COOP__LAZY coop__team coop__team_of_warps(const coop__cut *cut)
{
    const coop__context *c = cut->parent.context;
    coop_index first = c->warp - cut->rank, count = 32 * cut->size, rank = 32 * cut->rank + c->lane;
    if (!c->whole_warps && cut->parent.fixed_reach <= COOP_BLOCK) {
        count = COOP__MIN((coop__u32)count, c->threads - 32 * (coop__u32)first);
    } else if (!c->whole_warps) {
        rank = c->thread - coop__first_thread_of(c, first);
        count = coop__first_thread_of(c, first + cut->size) - coop__first_thread_of(c, first);
    }
    coop__team team = coop__team_of_threads(cut->reach, count, rank, cut->starts);
    team.whole_warps = c->whole_warps;
    return team;
}

/*
 * Run i of n warps has barrier (P + i n) / n - 1, where P is the block's most warps, rounded up to a power of two. No
 * two runs of any sizes share an id, and the sizes P / 2, P / 4 and P / 8 fit in the hardware's 16.
 */
COOP__INLINE coop__u32 coop__barrier_span(const coop__context *c)
{
    return 1U << (31 - coop__leading_zeros(2 * c->max_warps - 1));
}

COOP__LAZY coop__team coop__team_of_cut(const coop__cut *cut)
{
    const coop__context *c = cut->parent.context;
    const coop__team *parent = &cut->parent.members;
    if (cut->unit == COOP_GRID || (cut->whole && cut->unit != COOP_CLUSTER)) return *parent;
    if (cut->unit >= COOP_BLOCK) {
        bool of_clusters = cut->unit == COOP_CLUSTER;
        coop_index each = of_clusters ? c->cluster.blocks : 1;
        coop__team blocks = coop__team_of_blocks(c, cut->reach, cut->size * each,
                                                 cut->rank * each + (of_clusters ? c->cluster.rank : 0),
                                                 of_clusters || parent->by_cluster);
        blocks.is_cluster = c->clustered && of_clusters && cut->fixed_reach == COOP_CLUSTER;
        return blocks;
    }
    if (cut->partitioned || parent->scattered) return coop__team_of_lanes(c, cut->lanes);

    /* Only constants may decide on a hardware barrier, or a kernel would hold the code for every one. */
    coop_index fixed_threads = coop__fixed_product(cut->fixed_size, cut->unit == COOP_WARP ? 32 : 1);
    if (fixed_threads > 32 && fixed_threads >= (c->fixed_threads > 0 ? c->fixed_threads : 32 * c->max_warps)
        && cut->reach <= COOP_BLOCK)
        return coop__team_of_blocks(c, COOP_BLOCK, 1, 0, false);

    coop__team team = coop__team_of_threads(cut->reach, cut->size, cut->rank, cut->starts);
    team.whole_warps = parent->whole_warps && cut->edges % 32 == 0;
    if (cut->unit == COOP_WARP) team = coop__team_of_warps(cut);
    team.by_cluster = parent->by_cluster;

    coop__u32 threads = (coop__u32)fixed_threads;
    if (!cut->is_virtual && fixed_threads > 32 && team.whole_warps && team.reach <= COOP_BLOCK
        && COOP__IS_POWER_OF_TWO(threads) && team.starts % threads == 0
        && threads / 32 << COOP__RUN_SIZES >= coop__barrier_span(c)) {
        team.run = threads / 32;
        team.first_barrier = coop__barrier_span(c) / team.run - 1;
        team.barrier = team.first_barrier + c->warp / team.run;
    }
    return team;
}

COOP__LAZY coop_group coop__finish_cut(const coop__cut *cut)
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
        g.rides = !cut->parent.is_virtual;
        g.members.run = 0;
    }
    return g;
}

#endif
