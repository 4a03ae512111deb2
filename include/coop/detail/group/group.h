/* A group: who its members are, whom it synchronizes with, and where it stands among its siblings. */
#ifndef COOP__GROUP_GROUP_H
#define COOP__GROUP_GROUP_H

#include "team.h"

/* Where a run of coop_group_at lies. Its team tells that too, but only through more arithmetic. */
typedef struct {
    coop__u32 first_lane, last_lane; /* in the caller's warp */
    coop__u32 piece, pieces;         /* the caller's warp among the run's, and their number */
} coop__run;

/* Opaque: every field is internal. */
typedef struct {
    coop__context *context;
    coop__site site; /* of the call being made */
    coop__team members;
    coop__team waiters; /* whom coop_sync waits for: the members, or a virtual group's nearest real ancestor */
#ifdef COOP__CHECKED
    coop__team parent; /* of a virtual group */
#endif
    coop_index group_count, group_rank;
    coop_index fixed_units, fixed_group_count; /* or COOP_DYNAMIC */
    coop__run run;                             /* where in_runs */
    coop_level unit;
    coop_level fixed_reach; /* the members' reach, as far as constants establish it */
    bool is_member, is_this, is_virtual;
    bool with_waiters; /* virtual, and the waiters are its own parent, all of whom make each of its collectives */
    bool in_runs;      /* and they fill their warps, and were cut by coop_group_at */
    bool even;         /* all siblings have as many units */
} coop_group;

/* A this-group. Other constructors start from one, and change what differs. */
COOP__INLINE coop_group coop__real_group(coop__context *c, coop_level unit, coop__team team)
{
    coop_group g = COOP__ZEROS;
    g.context = c;
    g.site = COOP__NO_SITE;
    g.members = g.waiters = team;
    g.group_count = g.fixed_units = g.fixed_group_count = 1;
    g.unit = unit;
    g.fixed_reach = team.reach;
    g.is_member = g.is_this = g.even = true;
    return g;
}

COOP__INLINE coop_group coop__this_thread(coop__context *c)
{
    return coop__real_group(c, COOP_THREAD, coop__team_of_threads(COOP_THREAD, 1, 0, 1));
}

/* The group's members in the caller's warp, with what the mappings tell of their siblings there. */
COOP__INLINE coop__lanes coop__lanes_of_group(const coop_group *g)
{
    coop__lanes lanes = coop__lanes_of(g->context, &g->members);
    if (g->unit == COOP_WARP) lanes.is_warp = true;
    if (g->in_runs) {
        lanes.in_runs = true;
        lanes.first = g->run.first_lane;
        lanes.last = g->run.last_lane;
        lanes.rank = lanes.lane - lanes.first;
        lanes.count = lanes.last + 1 - lanes.first;
    }
    if (g->unit != COOP_THREAD || g->members.reach > COOP_WARP || g->members.scattered || g->in_runs) return lanes;
    lanes.tile = COOP__IS_POWER_OF_TWO(lanes.count) && (g->members.starts & (lanes.count - 1)) == 0;
    lanes.with_warp = g->with_waiters && g->even && g->waiters.whole_warps;
    return lanes;
}

#endif
