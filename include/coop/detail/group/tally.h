/* Counting a group's units, at run time and from constants alone. */
#ifndef COOP__GROUP_TALLY_H
#define COOP__GROUP_TALLY_H

#include "rules.h"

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
    if (team->whole_warps) return coop__tally_of(team->count >> COOP__LANE_BITS, team->rank >> COOP__LANE_BITS);

    /* Where the range starts in its first block, and ends in its last. */
    coop__u32 start = (coop__u32)(blocks.rank * c->threads + c->thread - team->rank);
    coop__u32 end = (coop__u32)(start + team->count - (blocks.count - 1) * c->threads);
    return coop__tally_of((blocks.count - 1) * warps + COOP__WARPS(end) - start / COOP_WARP_SIZE,
                          blocks.rank * warps + c->warp - start / COOP_WARP_SIZE);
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

/* Static counts come from the shape and the upper-case mappings, never from what a compiler happens to fold. */

COOP__LAZY coop_index coop__fixed_product(coop_index a, coop_index b) { return COOP__TIMES(a, b); }

/* How many of `unit` each `level` holds, for a unit no coarser than the level. */
COOP__LAZY coop_index coop__fixed_share(const coop__context *c, coop_level unit, coop_level level)
{
    coop_index threads = c->fixed_threads, blocks = level == COOP_BLOCK     ? 1
                                                    : level == COOP_CLUSTER ? c->fixed_cluster
                                                                            : c->fixed_blocks;
    if (unit == level) return 1;
    if (level == COOP_WARP)
        return c->fixed_whole_warps ? COOP_WARP_SIZE : threads <= COOP_WARP_SIZE ? threads : COOP_DYNAMIC;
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

#endif
