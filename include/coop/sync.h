/* Barriers, whole or split into an arrival and a wait. They order the members' memory accesses. */
#ifndef COOP__SYNC_H
#define COOP__SYNC_H

#include "detail/exchange/sync.h"
#include "group.h"

/* Waits for all members, which may call from different statements. For a virtual group, that is the whole parent. */
#define coop_sync(g) coop__sync(COOP__ORDERING_AT(g, "coop_sync"), false)
/* The same, where all call from one and the same statement. */
#define coop_sync_aligned(g) coop__sync(COOP__ORDERING_AT(g, "coop_sync_aligned"), true)

/* coop_sync in two steps, with no sync or collective between them. coop_arrive gives a coop_token, and never waits. */
#define coop_arrive(g) coop__arrive(COOP__ORDERING_AT(g, "coop_arrive"))
#define coop_wait(g, token) coop__wait(COOP__ORDERING_AT(g, "coop_wait"), token)

COOP__LAZY_INLINE void coop__sync(coop_group g, bool aligned)
{
    COOP__NOT_ARRIVED(&g);
    COOP__MEET(&g, &g.waiters, aligned, 0);
    coop__sync_team(g.context, &g.waiters, g.site, aligned);
}

/* A mark has the number of the thread's arrival in its upper half, and a digest of the group in the lower. */
#define COOP__ARRIVAL_MARK(number, team) \
    ((number) << 32 | (coop__u32)(((coop__u64)(team).count * 1031 + (coop__u64)(team).rank) ^ (team).lanes))

COOP__LAZY coop_token coop__arrive(coop_group g)
{
    COOP__NOT_ARRIVED(&g);
    COOP__MEET(&g, &g.waiters, false, 0);
    coop_token token = coop__arrive_team(g.context, &g.waiters);
#if COOP__CHECKS
    g.context->arrived_at = COOP__LINE_OF(g.site);
    token.mark = g.context->arrival_mark = COOP__ARRIVAL_MARK((g.context->arrival_mark >> 32) + 1, g.waiters);
#endif
    return token;
}

COOP__LAZY void coop__wait(coop_group g, coop_token token)
{
#if COOP__CHECKS
    coop__context *c = g.context;
    COOP__RULE(c->arrived_at, g.site, COOP__MISMATCH,
               "this thread waits without having arrived; each coop_wait follows one coop_arrive", 0, 0, 0);
    COOP__RULE(c->arrival_mark == COOP__ARRIVAL_MARK(c->arrival_mark >> 32, g.waiters), g.site, COOP__MISMATCH,
               "this thread waits for another group than the one that it arrived at, at line %lld", c->arrived_at, 0,
               0);
    COOP__RULE(token.mark == c->arrival_mark, g.site, COOP__MISMATCH,
               "the token is not the one that the coop_arrive of line %lld gave this thread", c->arrived_at, 0, 0);
    c->arrived_at = 0;
#endif
    g.members = g.waiters;
    COOP__SHARED_WORK(&g, "", 0);
    coop__wait_team(g.context, &g.waiters, g.site, token);
}

#endif
