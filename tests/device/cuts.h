/* What the tests of tiles share: ways to cut a block into groups at run time, and to draw them at random. */
#ifndef TEST_CUTS_H
#define TEST_CUTS_H

#include "support/value.h"

typedef enum { WHOLE, WARPS, SPLIT, VIRTUAL, THIRDS, CUT_KINDS } cut_kind;

/* A split leaves out the threads after its last whole run. */
typedef struct {
    cut_kind kind;
    int threads, run;
} cut;

typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(1)) any_block;

COOP_FN coop_group apply_cut(coop_group self, cut c)
{
    coop_group block = coop_this_block(self), warp = coop_this_warp(self);
    if (c.kind == SPLIT) return coop_split(COOP_THREAD, block, coop_non_exhaustive(coop_group_by(c.run)));
    if (c.kind == VIRTUAL) return coop_virtual_group(COOP_THREAD, block, coop_group_by(c.run));
    if (c.kind == THIRDS) return coop_split(COOP_THREAD, warp, coop_labeled_partition(coop_lane_id(self) % 3));
    return c.kind == WHOLE ? block : warp;
}

/* A number for the thread's group, below the number of threads; -1 if it has none. */
#define GROUP_OF(c, thread)                                                                                     \
    ((c).kind == THIRDS                                                 ? (thread) / 32 * 3 + (thread) % 32 % 3 \
     : (c).kind == SPLIT && (thread) >= (c).threads / (c).run * (c).run ? -1                                    \
                                                                        : (thread) / (c).run)

#if COOP_HOST
/* Half of the runs are whole warps. */
TEST_FN cut draw_cut(uint64_t *random)
{
    cut c = {(cut_kind)test_between(random, 0, CUT_KINDS - 1), 0, 32};
    if (c.kind != WARPS)
        c.run = test_between(random, 0, 1) ? 32 * test_between(random, 1, 3) : test_between(random, 1, 70);
    c.threads = c.kind == WHOLE ? c.run : c.run * test_between(random, 1, 2);
    if (c.kind != WHOLE && c.kind != VIRTUAL)
        c.threads += test_between(random, 0, 1) * test_between(random, 0, c.run - 1);
    return c;
}

/* Lists the threads of a group in the order of their ranks, and returns how many they are. */
TEST_FN int list_members(cut c, int group, int *members)
{
    int count = 0;
    for (int t = 0; t < c.threads; t++)
        if (GROUP_OF(c, t) == group) members[count++] = t;
    return count;
}

/* How many cases to draw: the program's argument, if it has one. */
TEST_FN int count_rounds(char **arguments, int usual)
{
    return arguments[1] ? (int)strtol(arguments[1], NULL, 10) : usual;
}
#endif

#endif
