/* How many units a group has, and the caller's rank among them. */
#ifndef COOP__COUNT_H
#define COOP__COUNT_H

#include "position.h"

typedef struct {
    coop_index count, rank;
} coop__tally;

COOP__INLINE coop__tally coop__tally_of(coop_index count, coop_index rank)
{
    coop__tally tally = {count, rank};
    return tally;
}

/* Of the units of `size` that a range touches, where the caller is `offset` into its own. */
COOP__LAZY_INLINE coop__tally coop__touched(coop__tally range, coop_index offset, coop_index size)
{
    coop_index before = (range.rank - offset + size - 1) / size;
    return coop__tally_of(before + (offset + range.count - range.rank + size - 1) / size, before);
}

COOP__LAZY_INLINE coop__tally coop__tally_blocks(const coop__context *c, const coop__team *team)
{
    if (team->whole_blocks || team->reach <= COOP_BLOCK) return coop__tally_of(team->blocks, team->block_rank);
    return coop__touched(coop__tally_of(team->count, team->rank), c->thread, c->threads);
}

COOP__LAZY coop__tally coop__tally_warps(const coop__context *c, const coop__team *team)
{
    if (team->reach <= COOP_WARP) return coop__tally_of(1, 0);
    coop__u32 warps = c->warps;
    coop__tally blocks = coop__tally_blocks(c, team);
    if (team->whole_blocks) return coop__tally_of(blocks.count * warps, blocks.rank * warps + c->warp);
    if (team->whole_warps) return coop__tally_of(team->count >> 5, team->rank >> 5);

    /* Where the range starts in its first block, and ends in its last. */
    coop__u32 start = (coop__u32)(blocks.rank * c->threads + c->thread - team->rank);
    coop__u32 end = (coop__u32)(start + team->count - (blocks.count - 1) * c->threads);
    return coop__tally_of((blocks.count - 1) * warps + COOP__WARPS(end) - start / 32,
                          blocks.rank * warps + c->warp - start / 32);
}

COOP__LAZY coop__tally coop__tally_clusters(const coop_group *g)
{
    const coop__context *c = g->context;
    if (g->members.reach <= COOP_CLUSTER) return coop__tally_of(1, 0);

    coop__tally blocks = coop__tally_blocks(c, &g->members);
    if (blocks.count == c->blocks && !g->members.by_cluster) return coop__tally_of(c->cluster.count, c->cluster.id);
    COOP__RULE(
        g->members.by_cluster || blocks.count == 1 || c->cluster.row == c->cluster.blocks, g->site, COOP__BAD_GROUP,
        "clusters of several axes are not consecutive in a run of %lld linear blocks; split the grid by COOP_CLUSTER",
        blocks.count, 0, 0);
    return coop__touched(blocks, c->cluster.rank, c->cluster.blocks);
}

/* A unit coarser than the group's own is counted where the group touches it. */
COOP__LAZY_INLINE coop__tally coop__tally_units(coop_level unit, const coop_group *g)
{
    if (unit == COOP_THREAD) return coop__tally_of(g->members.count, g->members.rank);
    if (unit == COOP_WARP) return coop__tally_warps(g->context, &g->members);
    if (unit == COOP_BLOCK) return coop__tally_blocks(g->context, &g->members);
    if (unit == COOP_CLUSTER) return coop__tally_clusters(g);
    return coop__tally_of(1, 0);
}

COOP__LAZY_INLINE coop_index coop__count(coop_level unit, coop_group g) { return coop__tally_units(unit, &g).count; }
COOP__LAZY_INLINE coop_index coop__rank(coop_level unit, coop_group g) { return coop__tally_units(unit, &g).rank; }
COOP__INLINE coop_index coop__thread_count(coop_group g) { return g.members.count; }
COOP__INLINE coop_index coop__thread_rank(coop_group g) { return g.members.rank; }
COOP__LAZY_INLINE bool coop__is_root(coop_level unit, coop_group g) { return coop__rank(unit, g) == 0; }
COOP__INLINE coop_index coop__group_rank(coop_group g) { return g.group_rank; }
COOP__INLINE bool coop__is_contiguous(coop_group g) { return !g.members.scattered; }

#define coop_count(unit, g) coop__count(unit, COOP__AT(g, "coop_count"))
#define coop_rank(unit, g) coop__rank(unit, COOP__AT(g, "coop_rank"))
#define coop_thread_count(g) coop__thread_count(COOP__AT(g, "coop_thread_count"))
#define coop_thread_rank(g) coop__thread_rank(COOP__AT(g, "coop_thread_rank"))
#define coop_is_root(unit, g) coop__is_root(unit, COOP__AT(g, "coop_is_root"))
#define coop_group_rank(g) coop__group_rank(COOP__AT(g, "coop_group_rank"))
#define coop_is_contiguous(g) coop__is_contiguous(COOP__AT(g, "coop_is_contiguous"))

/* The two that a thread may ask of a group that it was left out of. */
COOP__INLINE bool coop_is_member(coop_group g) { return g.is_member; }
COOP__INLINE coop_index coop_group_count(coop_group g) { return g.group_count; }

/* The caller's unit at `level`, which is to hold groups like the this-group g. */
COOP__LAZY coop_group coop__holder(coop_group g, coop_level level)
{
    COOP__RULE(g.is_this, g.site, COOP__BAD_GROUP,
               "only a this-group can be counted within a level; a subgroup has coop_group_count and coop_group_rank",
               0, 0, 0);
    COOP__RULE(level >= g.unit, g.site, COOP__BAD_GROUP,
               "the level is finer than the group, so it holds no such groups", 0, 0, 0);
    return coop_this_group(level, g);
}

COOP__LAZY coop__tally coop__tally_in(coop_group g, coop_level level)
{
    coop_group holder = coop__holder(g, level);
    return coop__tally_units(g.unit, &holder);
}
COOP__LAZY coop_index coop__group_count_in(coop_group g, coop_level level) { return coop__tally_in(g, level).count; }
COOP__LAZY coop_index coop__group_rank_in(coop_group g, coop_level level) { return coop__tally_in(g, level).rank; }

#define coop_group_count_in(g, level) coop__group_count_in(COOP__AT(g, "coop_group_count_in"), level)
#define coop_group_rank_in(g, level) coop__group_rank_in(COOP__AT(g, "coop_group_rank_in"), level)

/* Static counts come from the shape and the upper-case mappings, never from what a compiler happens to fold. */

COOP__INLINE coop_index coop__fixed_product(coop_index a, coop_index b) { return COOP__TIMES(a, b); }

/* How many of `unit` each `level` holds, for a unit no coarser than the level. */
COOP__LAZY coop_index coop__fixed_share(const coop__context *c, coop_level unit, coop_level level)
{
    coop_index threads = c->fixed_threads, blocks = level == COOP_BLOCK     ? 1
                                                    : level == COOP_CLUSTER ? c->fixed_cluster
                                                                            : c->fixed_blocks;
    if (unit == level) return 1;
    if (level == COOP_WARP) return c->fixed_whole_warps ? 32 : threads <= 32 ? threads : COOP_DYNAMIC;
    if (unit == COOP_CLUSTER) return blocks < 0 || c->fixed_cluster < 0 ? COOP_DYNAMIC : blocks / c->fixed_cluster;
    coop_index each = unit == COOP_THREAD ? threads : unit == COOP_WARP ? COOP__WARPS_FOR(threads) : 1;
    return COOP__TIMES(each, blocks);
}

COOP__LAZY coop_index coop__static_count(coop_level unit, coop_group g)
{
    const coop__context *c = g.context;
    if (unit > g.unit) return unit >= g.fixed_reach ? 1 : COOP_DYNAMIC;
    bool is_block = g.unit == COOP_WARP && g.fixed_reach <= COOP_BLOCK && g.fixed_units > 0
                    && g.fixed_units == coop__fixed_share(c, COOP_WARP, COOP_BLOCK);
    if (is_block) return coop__fixed_share(c, unit, COOP_BLOCK);
    return coop__fixed_product(g.fixed_units, coop__fixed_share(c, unit, g.unit));
}

COOP__LAZY coop_index coop__static_group_count_in(coop_group g, coop_level level)
{
    return coop__static_count(g.unit, coop__holder(g, level));
}

#define coop_static_count(unit, g) coop__static_count(unit, COOP__AT(g, "coop_static_count"))
#define coop_static_group_count_in(g, level) \
    coop__static_group_count_in(COOP__AT(g, "coop_static_group_count_in"), level)
COOP__INLINE coop_index coop_static_group_count(coop_group g) { return g.fixed_group_count; }

#endif
