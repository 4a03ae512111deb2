/* How the sorts and top-k meet. They wait for the members alone: virtual siblings may have more work, or less. */
#ifndef COOP__SORT_MEMBERS_H
#define COOP__SORT_MEMBERS_H

#include "../exchange/part.h"
#include "../group/rules.h"

/* Checks the group, and waits for its members. Even a single thread passes a barrier, which keeps the compiler from
 * mixing up its keys with their bits. */
COOP__LAZY coop__part coop__gather_members(const coop_group *g)
{
    COOP__RULE(COOP__WITHIN_BLOCK(&g->members), g->site, COOP__BAD_GROUP,
               "sorts and top-k need a group within one block, and these %lld threads are not", g->members.count, 0, 0);
    coop__part members = coop__part_of(g->context, &g->members, &g->members);
    coop__pass_part(&members); /* what members did with the arrays comes first */
    return members;
}

#endif
