/* How many units a group has, and the caller's rank among them. */
#ifndef COOP__COUNT_H
#define COOP__COUNT_H

#include "detail/group/tally.h"
#include "position.h"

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

COOP__LAZY coop_index coop__static_group_count_in(coop_group g, coop_level level)
{
    return coop__static_count(g.unit, coop__holder(g, level));
}

#define coop_static_count(unit, g) coop__static_count(unit, COOP__AT(g, "coop_static_count"))
#define coop_static_group_count_in(g, level) \
    coop__static_group_count_in(COOP__AT(g, "coop_static_group_count_in"), level)
COOP__INLINE coop_index coop_static_group_count(coop_group g) { return g.fixed_group_count; }

#endif
