/* A loop that a group's threads share out. It never waits. */
#ifndef COOP__LOOP_H
#define COOP__LOOP_H

#include "group.h"

/* Rank r visits the coop_index i = r, r + count, ... below n. */
#define COOP_FOR(i, g, n)                                                                                              \
    for (coop_index coop__end_##i = (coop_index)(n), coop__step_##i,                                                   \
                    i = coop__start_loop(COOP__AT(g, "COOP_FOR"), coop__end_##i, &coop__step_##i, sizeof(coop_index)); \
         i < coop__end_##i; i += coop__step_##i)

/* The same with a narrower i, for an n that fits its type. The last step stops at n, so that i cannot overflow. */
#define COOP_FOR_AS(type, i, g, n)                                                                               \
    for (type coop__end_##i =                                                                                    \
             (type)coop__loop_end((coop_index)(n), sizeof(type), (type) - 1 < 1, COOP__SITE("COOP_FOR_AS")),     \
              coop__step_##i,                                                                                    \
              i = (type)coop__start_loop(COOP__AT(g, "COOP_FOR_AS"), (coop_index)coop__end_##i, &coop__step_##i, \
                                         sizeof(type));                                                          \
         i < coop__end_##i; i = (type)(coop__end_##i - i > coop__step_##i ? i + coop__step_##i : coop__end_##i))

COOP__LAZY_INLINE coop_index coop__loop_end(coop_index end, coop__u32 bytes, bool is_signed, coop__site site)
{
    coop_index limit = bytes < 8 ? 1LL << (8 * bytes - is_signed) : 0; /* NOLINT(*.DeadStores): only a rule reads it */
    COOP__RULE(bytes >= 8 || (end < limit && end >= (is_signed ? -limit : 0)), site, COOP__BAD_ARGUMENT,
               "the loop's end, %lld, does not fit its %lld-bit type; use a wider one, or COOP_FOR", end, 8 * bytes, 0);
    return end;
}

/* Returns the first index and writes the step, each cut down to `end` if the count may not fit in `bytes`. */
COOP__LAZY_INLINE coop_index coop__start_loop(coop_group g, coop_index end, void *step, coop__u32 bytes)
{
    coop_index first = g.members.rank, count = g.members.count;
    COOP__SHARED_LOOP(&g, end);
    if (bytes < 8 && (bytes < 4 || g.members.reach > COOP_CLUSTER)) {
        first = first < end ? first : end;
        count = count < end ? count : end;
    }
    COOP__COPY_MEMORY(step, &count, bytes);
    return first;
}

#endif
