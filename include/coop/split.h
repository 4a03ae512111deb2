/* Making subgroups: splits, which synchronize on their own, and virtual groups, which share their parent's barrier. */
#ifndef COOP__SPLIT_H
#define COOP__SPLIT_H

#include "count.h"
#include "detail/exchange/barrier.h"
#include "detail/exchange/runs.h"
#include "detail/group/subgroup.h"
#include "mapping.h"

/* All threads of the parent call these, with the same unit and mappings. A split or a group_at may wait for it. */
#define coop_split(unit, parent, ...) \
    COOP__SUBGROUP(coop__start_cut(unit, COOP__AT(parent, "coop_split"), false), __VA_ARGS__)
#define coop_virtual_group(unit, parent, ...) \
    COOP__SUBGROUP(coop__start_cut(unit, COOP__AT(parent, "coop_virtual_group"), true), __VA_ARGS__)

/* coop__finish_cut(coop__apply(coop__apply(cut, a), b)). */
#define COOP__SUBGROUP(cut, ...)                                                                 \
    coop__finish_cut(COOP__EACH(COOP__OPEN_STEP, ~, __VA_ARGS__) COOP__TEMPORARY(coop__cut, cut) \
                         COOP__EACH(COOP__CLOSE_STEP, ~, __VA_ARGS__))
#define COOP__OPEN_STEP(ignored, from_end, mapping) coop__apply(
#define COOP__CLOSE_STEP(ignored, from_end, mapping) , mapping)

/* A split whose barriers may lie in shared memory sets them up. The facts that decide it are the same in all siblings.
 */
COOP__LAZY coop_group coop__finish_cut(coop__cut *cut)
{
    const coop_group *parent = &cut->parent;
    if (cut->pattern.kind == COOP__GROUP_AT) {
        COOP__COLLECTIVE(parent, "units,mappings", cut->unit, cut->digest);
        coop__cut_at_heads(cut, cut->pattern.n != 0);
    }
    coop_group g = coop__subgroup_of(cut);
    coop__team *team = &g.members;
    COOP__SHARED_WORK(parent, "units,mappings", cut->unit, cut->digest);
    if (cut->is_virtual) return g;
    bool is_ready = team->prepared || team->reach <= COOP_WARP || team->whole_blocks || team->level;
    if (!is_ready && parent->members.kind != COOP__KIND_LANES) {
        if (!COOP__SPANS_BLOCKS(parent->members.kind))
            COOP__MEET(parent, &parent->members, false, COOP__TERMS("units,mappings", cut->unit, cut->digest));
        bool warp_knows = parent->members.whole_warps || parent->members.whole_blocks;
        g.context->splits.parts_lanes |= warp_knows && cut->unit == COOP_THREAD && !team->whole_warps;
        if (g.is_member) coop__set_up(g.context, team);
        coop__meet_in_block(g.context, &parent->members); /* the barriers are set up before any is used */
    }
    team->prepared = g.waiters.prepared = true;
    return g;
}

#endif
