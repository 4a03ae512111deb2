/* Mappings: values that say how to cut a group's units into subgroups. */
#ifndef COOP__MAPPING_H
#define COOP__MAPPING_H

#include "detail/base/macros.h"
#include "detail/group/mapping.h"

COOP__INLINE coop_mapping coop__group_as(bool fixed, coop_index count, coop__sizes sizes)
{
    coop_mapping mapping = coop__mapping(COOP__GROUP_AS, fixed, count);
    mapping.listed = sizes;
    return mapping;
}

COOP__INLINE coop_mapping coop_identity(void) { return coop__mapping(COOP__IDENTITY, true, 0); }

/* Runs of n units; n must divide the count. */
COOP__INLINE coop_mapping coop_group_by(coop_index n) { return coop__mapping(COOP__GROUP_BY, false, n); }

/* The first n units; the rest get no group. */
COOP__INLINE coop_mapping coop_take(coop_index n) { return coop__mapping(COOP__TAKE, false, n); }

/* Runs of these sizes, which must add up to the count. The array is read when the mapping is applied. */
COOP__INLINE coop_mapping coop_group_as_array(const int *sizes, coop_index count)
{
    coop_mapping mapping = coop__mapping(COOP__GROUP_AS, false, count);
    mapping.array = sizes;
    return mapping;
}
#define coop_group_as_array(...) \
    (COOP__REQUIRE_TO(int, unsigned, COOP__FORMER(__VA_ARGS__)), coop_group_as_array(__VA_ARGS__))

/* Runs that begin at rank 0, and at every thread where `starts` holds. It is its constructor's only mapping. */
COOP__INLINE coop_mapping coop_group_at(bool starts)
{
    return coop__mapping(COOP__GROUP_AT, false, (coop_index)starts);
}

/* Lets group_by or group_as leave the last units out. */
COOP__INLINE coop_mapping coop_non_exhaustive(coop_mapping mapping)
{
    mapping.exhaustive = false;
    return mapping;
}

/* Doubles the number of groups G: a thread's group rank g becomes g + G where its predicate holds. */
COOP__INLINE coop_mapping coop_binary_partition(bool predicate)
{
    return coop__mapping(COOP__BINARY, false, (coop_index)predicate);
}

/* One group for each distinct label, ordered by lowest lane. */
COOP__INLINE coop_mapping coop_labeled_partition(coop_index label)
{
    return coop__mapping(COOP__LABELED, false, label);
}

#define COOP__SIZE(as, from_end, size) (int)as(size),
#define COOP__LISTED(fixed, as, ...)                        \
    coop__group_as(fixed, COOP__COUNT_REST(~, __VA_ARGS__), \
                   COOP__LITERAL(coop__sizes){{COOP__EACH(COOP__SIZE, as, __VA_ARGS__)}})
#define COOP__AS_IS(n) (n)
#define coop_group_as(...) COOP__LISTED(false, COOP__AS_IS, __VA_ARGS__)

/* The same for integer constant expressions, which makes the static counts known and the named barriers usable. */
#define COOP_GROUP_BY(n) coop__mapping(COOP__GROUP_BY, true, COOP__CONSTANT(n))
#define COOP_TAKE(n) coop__mapping(COOP__TAKE, true, COOP__CONSTANT(n))
#define COOP_GROUP_AS(...) COOP__LISTED(true, COOP__CONSTANT, __VA_ARGS__)

#endif
