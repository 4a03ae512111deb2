/* Checking the rules of groups, and naming the user's line. On a GPU all of this vanishes without COOP_DEBUG. */
#ifndef COOP__GROUP_RULES_H
#define COOP__GROUP_RULES_H

#include "team.h"

/* COOP__RULE(holds, site, kind, format, a, b, c): faults unless the rule holds. */
#if COOP__CHECKS
#define COOP__RULE(holds, site, kind, format, a, b, c) ((holds) ? (void)0 : coop__fault(site, kind, format, a, b, c))
#else
#define COOP__RULE(holds, site, kind, format, a, b, c) \
    (false ? ((void)(holds), (void)(site), (void)((a) + (b) + (c))) : (void)0)
#endif

/* Announces a call that every thread of the team makes, with the same `detail`, and from one statement if `aligned`. */
COOP__INLINE void coop__announce(const coop__context *c, const coop__team *team, coop__site site, bool aligned,
                                 coop__u64 detail)
{
    coop__meet(site, aligned, detail, team->reach <= COOP_WARP ? coop__lanes_of(c, team).mask : 0, team->rank,
               team->count, team->by_cluster);
}

#endif
