/* A group: who its members are, whom it synchronizes with, and where it stands among its siblings. */
#ifndef COOP__GROUP_H
#define COOP__GROUP_H

#include "detail/group/rules.h"

/* Opaque: every field is internal. */
typedef struct {
    coop__context *context;
    coop__site site; /* of the call being made */
    coop__team members;
    coop__team waiters; /* whom coop_sync waits for: the members, or a virtual group's nearest real ancestor */
    coop_index group_count, group_rank;
    coop_index fixed_units, fixed_group_count; /* or COOP_DYNAMIC */
    coop_level unit;
    coop_level fixed_reach; /* the members' reach, as far as constants establish it */
    bool is_member, is_this, is_virtual;
    bool rides; /* virtual, and the waiters are its own parent, all of whom make each of its collectives */
    bool even;  /* all siblings have as many units */
} coop_group;

COOP__INLINE coop_group coop__real_group(coop__context *c, coop_level unit, coop__team team)
{
    coop_group g = {c, COOP__NO_SITE, team, team, 1, 0, 1, 1, unit, team.reach, true, true, false, false, true};
    return g;
}

/* COOP__AT(g, call) is g, checked for membership and marked with the user's line. Every public call starts so. */
#if COOP__CHECKS
COOP__INLINE coop_group coop__at(coop_group g, coop__site site)
{
    COOP__RULE(g.is_member, site, COOP__NOT_A_MEMBER,
               "the mapping left this thread out of every group; test coop_is_member first", 0, 0, 0);
    g.site = site;
    return g;
}
#define COOP__AT(g, call) coop__at(g, COOP__SITE(call))
#else
#define COOP__AT(g, call) (g)
#endif

/* The caller's own unit at each level. `g` is any group of the caller's. */

COOP__INLINE coop_group coop__this_thread(coop__context *c)
{
    return coop__real_group(c, COOP_THREAD, coop__team_of_threads(COOP_THREAD, 1, 0, 1));
}

COOP__INLINE coop_group coop_this_thread(coop_group g) { return coop__this_thread(g.context); }

COOP__INLINE coop_group coop_this_warp(coop_group g)
{
    coop__context *c = g.context;
    coop__u32 count = c->whole_warps ? 32 : COOP__MIN(32, c->threads - 32 * c->warp);
    coop__team team = coop__team_of_threads(COOP_WARP, count, c->lane, 32);
    team.whole_warps = c->whole_warps;
    return coop__real_group(c, COOP_WARP, team);
}

COOP__INLINE coop_group coop_this_block(coop_group g)
{
    return coop__real_group(g.context, COOP_BLOCK, coop__team_of_blocks(g.context, COOP_BLOCK, 1, 0, false));
}

COOP__INLINE coop_group coop_this_cluster(coop_group g)
{
    coop__context *c = g.context;
    coop__team team =
        coop__team_of_blocks(c, c->clustered ? COOP_CLUSTER : COOP_BLOCK, c->cluster.blocks, c->cluster.rank, true);
    team.is_cluster = c->clustered;
    return coop__real_group(c, COOP_CLUSTER, team);
}

COOP__INLINE coop_group coop_this_grid(coop_group g)
{
    coop__context *c = g.context;
    coop__team team = coop__team_of_blocks(c, COOP_GRID, c->blocks, c->block_id, false);
    team.is_grid = c->cooperative;
    return coop__real_group(c, COOP_GRID, team);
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

COOP_FN coop_group coop__coalesced(coop_group any, coop__site site)
{
    coop__visit(site);
    coop_group g = coop__real_group(any.context, COOP_THREAD, coop__team_of_lanes(any.context, coop__active_lanes(0)));
    g.fixed_units = COOP_DYNAMIC;
    g.is_this = false;
    return g;
}

#endif
