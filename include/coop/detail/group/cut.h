/* Applying mappings, one after another, to the units of a parent. */
#ifndef COOP__GROUP_CUT_H
#define COOP__GROUP_CUT_H

#include "mapping.h"
#include "tally.h"

/* The subgroups so far, as the caller sees them. Sizes and ranks are in units. */
typedef struct {
    coop_index size, rank; /* of the caller's subgroup */
    coop_index groups, group;
    bool is_member;

    coop_group parent;
    coop_level unit;
    bool is_virtual;

    /* The subgroups' sizes are those of `pattern`, repeated: its list, or else its one length n. */
    coop_mapping pattern;
    /* After a partition, sizes depend on the data and there is no pattern. */
    bool partitioned;
    coop__lane_mask lanes;
    coop__run run; /* after a group_at */

    /* As in coop__team and coop_group. `most` and `starts` are in threads. */
    coop_level reach, fixed_reach;
    coop__u32 most, starts;
    coop__u32 edges;  /* every size so far, ORed */
    bool even, whole; /* whole: nothing has been cut yet */
    bool steady;      /* every mapping so far was made from constants */
    coop_index fixed_size, fixed_groups;
    coop__u64 digest; /* of the mappings, which tells one cut from another */
} coop__cut;

COOP__LAZY coop__cut coop__start_cut(coop_level unit, coop_group parent, bool is_virtual)
{
    const coop__context *c = parent.context;
    COOP__RULE(unit <= parent.unit, parent.site, COOP__BAD_MAPPING,
               "the unit is coarser than the one that the parent is made of", 0, 0, 0);
    coop__tally units = coop__tally_units(unit, &parent);
    coop__team *team = &parent.members;
    /* Seen from its own block, a subgroup of several blocks may start that many units earlier. */
    coop__u32 per_block = team->reach <= COOP_BLOCK ? 0 : unit == COOP_THREAD ? c->threads : COOP_WARP_SIZE * c->warps;
    coop__cut cut = COOP__ZEROS;
    cut.parent = parent;
    cut.unit = unit;
    cut.is_virtual = is_virtual;
    cut.size = units.count;
    cut.rank = units.rank;
    cut.groups = cut.fixed_groups = 1;
    cut.pattern = coop__mapping(COOP__GROUP_BY, false, units.count);
    cut.lanes = team->lanes;
    cut.reach = team->reach;
    cut.fixed_reach = parent.fixed_reach;
    cut.most = team->most;
    cut.starts = team->starts | per_block;
    cut.is_member = cut.even = cut.whole = true;
    cut.steady = parent.fixed_units >= 0 && c->fixed_threads >= 0;
    cut.fixed_size = coop__static_count(unit, parent);
    return cut;
}

/* Run-time division is far cheaper in 32 bits, which hold any count within a cluster. */
COOP__INLINE coop_index coop__divide(const coop__cut *cut, coop_index a, coop_index b)
{
    return cut->parent.fixed_reach <= COOP_CLUSTER ? (coop__u32)a / (coop__u32)b
                                                   : (coop_index)((coop__u64)a / (coop__u64)b);
}

/* Mixes well, since two cuts of one digest are taken to be the same. */
#define COOP__DIGEST(digest, more) ((((digest) ^ (digest) >> 32) + (coop__u64)(more) + 1) * 0x9e3779b97f4a7c15ULL)

/* What a mapping that cuts runs makes of any one group. */
typedef struct {
    coop_index total, longest; /* of the sizes */
    coop__u32 steps;           /* the runs start at sums of multiples of these bits */
    coop__u32 edges;
    bool even;
    coop_index index, start, size; /* of the run that holds the rank asked about; size is 0 if none does */
    coop__u64 digest;
} coop__runs;

COOP__LAZY coop__runs coop__listed_runs(const coop__cut *cut, const coop_mapping *mapping, coop_index rank)
{
    coop__sizes listed = mapping->listed; /* indexed apart from the mapping, whose other fields can then fold at once */
    coop__runs runs = COOP__ZEROS;
    runs.even = true;
    COOP__RULE(mapping->n > 0, cut->parent.site, COOP__BAD_MAPPING, "group_as needs at least one size, and has %lld",
               mapping->n, 0, 0);
    for (int i = 0; i < mapping->n; i++) {
        int size = mapping->array ? mapping->array[i] : listed.at[i];
        COOP__RULE(size > 0, cut->parent.site, COOP__BAD_MAPPING,
                   "size %lld of group_as is %lld; a run holds at least one unit", i, size, 0);
        if (rank >= runs.total && rank < runs.total + size) {
            runs.index = i;
            runs.start = runs.total;
            runs.size = size;
        }
        runs.steps |= (coop__u32)runs.total;
        runs.edges |= (coop__u32)size;
        runs.even = runs.even && (i == 0 || size == runs.longest);
        runs.longest = size > runs.longest ? size : runs.longest;
        runs.total += size;
        runs.digest = COOP__DIGEST(runs.digest, size);
    }
    return runs;
}

COOP__LAZY coop__runs coop__runs_of(const coop__cut *cut, const coop_mapping *mapping)
{
    if (mapping->kind == COOP__GROUP_AS) return coop__listed_runs(cut, mapping, cut->rank);
    coop__runs runs = COOP__ZEROS;
    runs.total = runs.longest = runs.size = mapping->n;
    runs.edges = (coop__u32)mapping->n;
    runs.digest = (coop__u64)mapping->n;
    runs.even = true;
    if (mapping->kind == COOP__TAKE) {
        COOP__RULE(mapping->n >= 0, cut->parent.site, COOP__BAD_MAPPING,
                   "take(%lld) asks for a negative number of units", mapping->n, 0, 0);
        return runs;
    }
    COOP__RULE(mapping->n > 0, cut->parent.site, COOP__BAD_MAPPING, "group_by(%lld): a run holds at least one unit",
               mapping->n, 0, 0);
    runs.steps = (coop__u32)mapping->n;
    runs.index =
        mapping->n >> 32 && cut->parent.fixed_reach <= COOP_CLUSTER ? 0 : coop__divide(cut, cut->rank, mapping->n);
    runs.start = runs.index * mapping->n;
    return runs;
}

/* How many subgroups a group of `size` units falls into. */
COOP__LAZY coop_index coop__yield(const coop__cut *cut, const coop_mapping *mapping, const coop__runs *runs,
                                  coop_index size)
{
    COOP__UNUSED coop__site site = cut->parent.site;
    COOP__UNUSED coop_index used = runs->total; /* only the rules read it */
    coop_index groups = 1;
    if (mapping->kind == COOP__GROUP_BY) {
        groups = size < mapping->n ? 0 : coop__divide(cut, size, mapping->n);
        used = groups * mapping->n;
        COOP__RULE(used == size || !mapping->exhaustive, site, COOP__BAD_MAPPING,
                   "group_by(%lld) does not divide %lld units; coop_non_exhaustive would leave %lld out", mapping->n,
                   size, size - used);
    } else if (mapping->kind == COOP__GROUP_AS) {
        groups = mapping->n;
        COOP__RULE(used == size || (used < size && !mapping->exhaustive), site, COOP__BAD_MAPPING,
                   "the sizes of group_as add up to %lld, and the group has %lld units", used, size, 0);
    } else {
        COOP__RULE(used <= size, site, COOP__BAD_MAPPING, "take(%lld) asks for more than the group's %lld units", used,
                   size, 0);
    }
    COOP__RULE(used == size || !cut->is_virtual, site, COOP__BAD_MAPPING,
               "a virtual group's mapping leaves %lld of %lld units out; coop_split allows that", size - used, size, 0);
    return groups;
}

/* The groups before the cut follow the pattern. Returns how many follow it, and how many come from earlier groups. */
COOP__LAZY coop__tally coop__yield_of_pattern(const coop__cut *cut, const coop_mapping *mapping, const coop__runs *runs)
{
    if (cut->groups == 0) return coop__tally_of(0, 0);
    bool is_list = cut->pattern.kind == COOP__GROUP_AS;
    if (!is_list) {
        coop_index each = coop__yield(cut, mapping, runs, cut->pattern.n);
        return coop__tally_of(cut->groups * each, cut->group * each);
    }
    coop__sizes listed = cut->pattern.listed;
    coop_index period = cut->pattern.n, repeat = coop__divide(cut, cut->group, period), all = 0, before = 0;
    for (int i = 0; i < period; i++) {
        if (i == cut->group - repeat * period) before = all;
        all += coop__yield(cut, mapping, runs, cut->pattern.array ? cut->pattern.array[i] : listed.at[i]);
    }
    return coop__tally_of(coop__divide(cut, cut->groups, period) * all, repeat * all + before);
}

/* After a partition: each group's first lane speaks for its `yield`. All the parent's lanes call. */
COOP__OUTLINE coop__tally coop__yield_of_lanes(coop__lane_mask parent_lanes, bool speaks, coop__u32 group,
                                               coop__u32 yield)
{
    coop__tally tally = {0, 0};
    for (coop__u32 left = coop__ballot(parent_lanes, speaks); left; left &= left - 1) {
        coop__u32 its_group = coop__shuffle(parent_lanes, group, coop__lowest_bit(left));
        coop__u32 its_yield = coop__shuffle(parent_lanes, yield, coop__lowest_bit(left));
        tally.count += its_yield;
        if (its_group < group) tally.rank += its_yield;
    }
    return tally;
}

COOP__LAZY coop__lane_mask coop__parent_lanes(const coop__cut *cut)
{
    return coop__lanes_of(cut->parent.context, &cut->parent.members).mask;
}

/* The lanes of `lanes` that have ranks in [start, start + size). */
COOP__LAZY coop__lane_mask coop__run_of_lanes(coop__lane_mask lanes, coop__u32 start, coop__u32 size)
{
    coop__lane_mask run = 0;
    for (coop__u32 rank = 0; lanes; rank++, lanes &= lanes - 1)
        if (rank - start < size) run |= lanes & (0 - lanes);
    return run;
}

/* Narrows the facts by what the runs' lengths and starts guarantee. */
COOP__LAZY void coop__learn(coop__cut *cut, const coop_mapping *mapping, const coop__runs *runs)
{
    coop__u32 scale = cut->unit == COOP_THREAD ? 1 : COOP_WARP_SIZE;
    cut->starts |= runs->steps * scale;
    cut->edges |= runs->edges;
    cut->even = runs->even;
    cut->whole = false;
    cut->steady = cut->steady && mapping->fixed;

    coop_index threads = runs->longest * scale, alignment = cut->starts & (0 - cut->starts);
    bool is_aligned = cut->unit <= COOP_WARP && (cut->starts == 0 || threads <= alignment);
    coop_level reach = runs->longest <= 1          ? cut->unit
                       : !is_aligned               ? COOP_GRID
                       : threads <= COOP_WARP_SIZE ? COOP_WARP
                                                   : COOP_BLOCK;
    if (mapping->fixed && cut->unit <= COOP_WARP && threads < cut->most) cut->most = (coop__u32)threads;
    if (reach < cut->reach) cut->reach = reach;
    if (cut->steady && reach < cut->fixed_reach) cut->fixed_reach = reach;

    coop_index each = mapping->kind == COOP__TAKE               ? 1
                      : !mapping->fixed                         ? COOP_DYNAMIC
                      : mapping->kind == COOP__GROUP_AS         ? mapping->n
                      : cut->fixed_size < 0 || cut->partitioned ? COOP_DYNAMIC
                                                                : cut->fixed_size / mapping->n;
    cut->fixed_groups = coop__fixed_product(cut->fixed_groups, each);
    cut->fixed_size = mapping->fixed && runs->even ? runs->longest : COOP_DYNAMIC;
}

COOP__LAZY void coop__cut_runs(coop__cut *cut, const coop_mapping *mapping)
{
    coop__runs runs = coop__runs_of(cut, mapping);
    coop_index own = cut->is_member ? coop__yield(cut, mapping, &runs, cut->size) : 0;
    bool is_fixed = cut->fixed_groups >= 0 && mapping->fixed && mapping->kind == COOP__GROUP_BY && cut->pattern.fixed
                    && !cut->partitioned;
    coop__tally groups;
    if (!cut->partitioned)
        groups = coop__yield_of_pattern(cut, mapping, &runs);
    else if (mapping->kind != COOP__GROUP_BY)
        groups = coop__tally_of(cut->groups * (mapping->kind == COOP__TAKE ? 1 : mapping->n), cut->group * own);
    else
        groups = coop__yield_of_lanes(coop__parent_lanes(cut), cut->is_member && cut->rank == 0, (coop__u32)cut->group,
                                      (coop__u32)own);

    /* An exhaustive mapping keeps everybody, which a compiler could not tell from the ranks. */
    bool keeps_all = cut->is_virtual || (mapping->exhaustive && mapping->kind != COOP__TAKE);
    cut->is_member = cut->is_member && (keeps_all || (runs.index < own && cut->rank - runs.start < runs.size));
    if (cut->partitioned || cut->parent.members.scattered)
        cut->lanes = coop__run_of_lanes(cut->lanes, (coop__u32)runs.start, (coop__u32)runs.size);
    cut->groups = groups.count;
    cut->group = groups.rank + runs.index;
    cut->size = runs.even ? runs.longest : runs.size;
    cut->rank -= runs.start;
    cut->pattern = *mapping;
    cut->digest = COOP__DIGEST(cut->digest, runs.digest);
    coop__learn(cut, mapping, &runs);
    if (is_fixed) cut->fixed_groups = cut->groups;
}

COOP__LAZY void coop__partition(coop__cut *cut, coop__mapping_kind kind, coop_index label)
{
    const coop__context *c = cut->parent.context;
    COOP__UNUSED coop__site site = cut->parent.site;
    COOP__RULE(cut->unit == COOP_THREAD, site, COOP__BAD_MAPPING,
               "a partition divides threads, so its unit must be COOP_THREAD", 0, 0, 0);
    COOP__RULE(COOP__WITHIN_WARP(&cut->parent.members), site, COOP__BAD_GROUP,
               "a partition needs a parent within one warp, and these %lld threads are not", cut->parent.members.count,
               0, 0);
    COOP__MEET(&cut->parent, &cut->parent.members, true, COOP__TERMS("partitions", kind));

    coop__u32 parent = coop__parent_lanes(cut), lane = c->lane, peers = parent;
    if (!cut->is_member)
        peers = 1U << lane;
    else if (cut->partitioned || cut->parent.members.scattered)
        peers = cut->lanes;
    else if (!cut->whole)
        peers = COOP__LOWEST_LANES(cut->size) << (lane - cut->rank);

    if (kind == COOP__BINARY) {
        coop__lane_mask holds = coop__ballot(parent, label != 0);
        cut->lanes = peers & (label ? holds : ~holds);
        cut->group += label ? cut->groups : 0;
        cut->groups *= 2;
        cut->fixed_groups = coop__fixed_product(cut->fixed_groups, 2);
    } else {
        cut->lanes = peers & coop__match(parent, (coop__u64)label);
        coop__u32 lowest = coop__lowest_bit(cut->lanes), firsts = peers & coop__ballot(parent, lowest == lane);
        coop__tally groups = coop__tally_of(coop__popc(firsts), 0);
        if (!cut->whole)
            groups = coop__yield_of_lanes(parent, cut->is_member && cut->rank == 0, (coop__u32)cut->group,
                                          coop__popc(firsts));
        cut->groups = groups.count;
        cut->group = groups.rank + coop__popc(firsts & COOP__LANES_BELOW(lowest));
        cut->fixed_groups = COOP_DYNAMIC;
    }
    cut->size = coop__popc(cut->lanes);
    cut->rank = coop__popc(cut->lanes & COOP__LANES_BELOW(lane));
    cut->partitioned = true;
    cut->even = cut->whole = cut->steady = false;
    cut->fixed_size = COOP_DYNAMIC;
}

/* Finding the runs takes an exchange, which the constructor makes last. */
COOP__LAZY void coop__plan_runs(coop__cut *cut, const coop_mapping *mapping)
{
    COOP__UNUSED coop__site site = cut->parent.site;
    COOP__RULE(cut->unit == COOP_THREAD, site, COOP__BAD_MAPPING,
               "group_at cuts between threads, so its unit must be COOP_THREAD", 0, 0, 0);
    COOP__RULE(COOP__WITHIN_BLOCK(&cut->parent.members), site, COOP__BAD_GROUP,
               "group_at needs a parent within one block, and these %lld threads are not", cut->parent.members.count, 0,
               0);
    cut->pattern = *mapping;
    cut->reach = COOP__MIN(cut->reach, COOP_BLOCK);
    cut->starts = cut->edges = 1;
    cut->even = cut->whole = cut->steady = false;
    cut->fixed_size = cut->fixed_groups = COOP_DYNAMIC;
}

COOP__LAZY coop__cut *coop__apply(coop__cut *cut, coop_mapping mapping)
{
    COOP__RULE(mapping.kind == COOP__GROUP_AT ? cut->whole
                                              : cut->pattern.kind != COOP__GROUP_AT || mapping.kind == COOP__IDENTITY,
               cut->parent.site, COOP__BAD_MAPPING,
               "group_at must be its constructor's only mapping; make the other cut with another constructor", 0, 0, 0);
    cut->digest = COOP__DIGEST(cut->digest, 2 * mapping.kind + mapping.exhaustive);
    if (mapping.kind == COOP__GROUP_AT)
        coop__plan_runs(cut, &mapping);
    else if (mapping.kind >= COOP__BINARY)
        coop__partition(cut, mapping.kind, mapping.n);
    else if (mapping.kind != COOP__IDENTITY)
        coop__cut_runs(cut, &mapping);
    return cut;
}

#endif
