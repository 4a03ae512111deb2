/*
 * Checking the rules of groups, and naming the user's line. A GPU checks what one thread can see, and only under
 * COOP_DEBUG. The CPU also compares what the members of a group do.
 */
#ifndef COOP__GROUP_RULES_H
#define COOP__GROUP_RULES_H

#include "group.h"

/*
 * COOP__RULE(holds, site, kind, format, a, b, c) faults unless the rule holds.
 *
 * COOP__AT(g, call) is g, checked for membership and marked with the user's line. Every public call starts so. Whatever
 * barriers it passes, the checker takes it to order none of the user's memory, unless it starts with COOP__ORDERING_AT.
 */
#if COOP__CHECKS
#define COOP__RULE(holds, site, kind, format, a, b, c) ((holds) ? (void)0 : coop__fault(site, kind, format, a, b, c))
#define COOP__AT(g, call) coop__at(g, COOP__SITE(call))
#define COOP__ORDERING_AT(g, call) coop__at(g, COOP__ORDERING_SITE(call))
#define COOP__NOT_ARRIVED(g)                                                                                          \
    COOP__RULE(                                                                                                       \
        !(g)->context->arrived_at, (g)->site, COOP__MISMATCH,                                                         \
        "the coop_arrive of line %lld has had no coop_wait; no arrival, sync or collective may come between the two", \
        (g)->context->arrived_at, 0, 0)

COOP__INLINE coop_group coop__at(coop_group g, coop__site site)
{
    COOP__RULE(g.is_member, site, COOP__NOT_A_MEMBER,
               "the mapping left this thread out of every group; test coop_is_member first", 0, 0, 0);
    g.site = site;
    return g;
}
#else
#define COOP__RULE(holds, site, kind, format, a, b, c) \
    (false ? ((void)(holds), (void)(site), (void)((a) + (b) + (c))) : (void)0)
#define COOP__AT(g, call) (g)
#define COOP__ORDERING_AT(g, call) (g)
#define COOP__NOT_ARRIVED(g) ((void)0)
#endif

/*
 * These announce a call that all the threads of a team make. Each ends with its terms, on which they must agree: a
 * string of plural names with commas between them, and as many values.
 *
 * COOP__COLLECTIVE(g, terms...)   g's members make it from one statement, and wait for each other
 * COOP__SHARED_WORK(g, terms...)  they make it from any statement, and none waits
 * COOP__SIBLINGS(g, terms...)     if g is virtual, its whole parent makes it from one statement
 * COOP__SHARED_LOOP(g, n)         the members that have an index below n start a loop up to it
 */
#if COOP__PTX
#define COOP__UNUSED_TERMS(...) ((void)sizeof(coop__ignore(__VA_ARGS__)))
#define COOP__COLLECTIVE(g, ...) (COOP__NOT_ARRIVED(g), COOP__UNUSED_TERMS(__VA_ARGS__))
#define COOP__SHARED_WORK(g, ...) COOP__UNUSED_TERMS(__VA_ARGS__)
#define COOP__SIBLINGS(g, ...) COOP__UNUSED_TERMS(__VA_ARGS__)
#define COOP__SHARED_LOOP(g, n) ((void)0)
#define COOP__MEET(g, team, aligned, terms) ((void)(aligned))
COOP__ON_DEVICE char coop__ignore(const char *names, ...);
#else
#define COOP__TERM_VALUE(ignored, from_end, value) (coop__u64)(value),
#define COOP__TERMS(...)                                                               \
    COOP__TEMPORARY(coop__terms, (COOP__LITERAL(coop__terms){COOP__FIRST(__VA_ARGS__), \
                                                             {COOP__EACH(COOP__TERM_VALUE, __VA_ARGS__)}}))
#define COOP__MEMBER_SET(g, team)                                                                          \
    (team)->reach <= COOP_WARP ? coop__lanes_of((g)->context, team).mask : 0, (team)->rank, (team)->count, \
        (team)->by_cluster
#define COOP__MEET(g, team, aligned, terms) coop__meet_on((g)->site, aligned, terms, COOP__MEMBER_SET(g, team))
#define COOP__COLLECTIVE(g, ...) \
    (COOP__NOT_ARRIVED(g), COOP__SIBLINGS(g, "", 0), COOP__MEET(g, &(g)->members, true, COOP__TERMS(__VA_ARGS__)))
#ifdef COOP__CHECKED
#define COOP__SHARED_WORK(g, ...) \
    coop__agree((g)->site, COOP__BY_MEMBERS, COOP__TERMS(__VA_ARGS__), COOP__MEMBER_SET(g, &(g)->members))
#define COOP__SIBLINGS(g, ...)                                                                                    \
    ((g)->is_virtual                                                                                              \
         ? coop__agree((g)->site, COOP__BY_SIBLINGS, COOP__TERMS(__VA_ARGS__), COOP__MEMBER_SET(g, &(g)->parent)) \
         : (void)0)
#define COOP__SHARED_LOOP(g, n) \
    coop__agree((g)->site, COOP__IN_A_LOOP, COOP__TERMS("ends", n), COOP__MEMBER_SET(g, &(g)->members))
#else
#define COOP__SHARED_LOOP(g, n) ((void)0)
#define COOP__SHARED_WORK(g, ...) ((void)sizeof COOP__TERMS(__VA_ARGS__), coop__visit((g)->site))
#define COOP__SIBLINGS(g, ...) ((void)sizeof COOP__TERMS(__VA_ARGS__))
#endif
#endif

#define COOP__CHECK_OPERATOR(g, op)                                        \
    COOP__RULE((coop__u32)(op) <= COOP_XOR, (g)->site, COOP__BAD_ARGUMENT, \
               "the operator is %lld, which is no coop_op; it comes after the value", (int)(op), 0, 0)

#endif
