/* The groups that a thread has without cutting any: its own unit at each level, and the lanes that run with it. */
#ifndef COOP__GROUP_H
#define COOP__GROUP_H

#include "detail/group/rules.h"

/* The caller's own unit at each level. `g` is any group of the caller's. */

COOP__INLINE coop_group coop_this_thread(coop_group g) { return coop__this_thread(g.context); }

COOP__INLINE coop_group coop_this_warp(coop_group g)
{
    coop__context *c = g.context;
    coop__u32 count =
        c->whole_warps ? COOP_WARP_SIZE : COOP__MIN(COOP_WARP_SIZE, c->threads - COOP_WARP_SIZE * c->warp);
    coop__team team = coop__team_of_threads(COOP_WARP, count, c->lane, COOP_WARP_SIZE);
    team.whole_warps = c->whole_warps;
    return coop__real_group(c, COOP_WARP, team);
}

COOP__INLINE coop_group coop_this_block(coop_group g)
{
    return coop__real_group(g.context, COOP_BLOCK, coop__team_of_blocks(g.context, COOP__KIND_BLOCK, COOP_BLOCK, 1, 0));
}

COOP__INLINE coop_group coop_this_cluster(coop_group g)
{
    coop__context *c = g.context;
    coop__team team = coop__team_of_blocks(c, COOP__KIND_CLUSTER, c->clustered ? COOP_CLUSTER : COOP_BLOCK,
                                           c->cluster.blocks, c->cluster.rank);
    team.by_cluster = true;
    return coop__real_group(c, COOP_CLUSTER, team);
}

COOP__INLINE coop_group coop_this_grid(coop_group g)
{
    coop__context *c = g.context;
    coop__kind kind = c->cooperative ? COOP__KIND_GRID : COOP__KIND_BLOCK_RUN;
    return coop__real_group(c, COOP_GRID, coop__team_of_blocks(c, kind, COOP_GRID, c->blocks, c->block_id));
}

COOP_FN coop_group coop_this_group(coop_level level, coop_group g)
{
    switch (level) {
    case COOP_THREAD: return coop_this_thread(g);
    case COOP_WARP: return coop_this_warp(g);
    case COOP_BLOCK: return coop_this_block(g);
    case COOP_CLUSTER: return coop_this_cluster(g);
    default: return coop_this_grid(g);
    }
}

/* Some of this warp's lanes that reach this call, the caller among them. */
#define coop_coalesced(g) coop__coalesced(g, COOP__SITE("coop_coalesced"))

COOP__LAZY coop_group coop__coalesced(coop_group any, coop__site site)
{
    coop__visit(site);
    coop_group g = coop__real_group(any.context, COOP_THREAD, coop__team_of_lanes(any.context, coop__active_lanes(0)));
    g.fixed_units = COOP_DYNAMIC;
    g.is_this = false;
    return g;
}

#endif
