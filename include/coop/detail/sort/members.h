/* How the sorts and top-k meet. They wait for the members alone: virtual siblings may have more work, or less. */
#ifndef COOP__SORT_MEMBERS_H
#define COOP__SORT_MEMBERS_H

#include "../exchange/part.h"

/* Even a single thread passes a barrier, which keeps the compiler from mixing up its keys with their bits. */
COOP__LAZY void coop__sync_members(const coop__part *members)
{
    if (members->waits)
        coop__part_barrier(members, true, false);
    else
        coop__sync_lanes(members->lanes.mask);
}

/* Checks the group, and that its members agree on `detail`. Returns what coop__sync_members takes. */
COOP__LAZY coop__part coop__gather_members(const coop_group *g, coop__u64 detail)
{
    COOP__RULE(!coop__spans_blocks(g->context, &g->members), g->site, COOP__BAD_GROUP,
               "sorts and top-k need a group within one block, and these %lld threads are not", g->members.count, 0, 0);
    coop__announce(g->context, &g->members, g->site, true, detail);
    coop__part members = coop__part_of(g->context, &g->members, &g->members, false);
    coop__sync_members(&members); /* what members did with the arrays comes first */
    return members;
}

#endif
