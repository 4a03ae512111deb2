/*
 * Meetings record who has made a group's current call. They never synchronize anything: they catch members that
 * disagree, and explain a hang. The first member to arrive opens a meeting, and the last closes it.
 *
 * A group that spans blocks has one meeting in each block, of its threads there, and one wide meeting of those blocks.
 */
#ifndef COOP__CPU_MEETING_H
#define COOP__CPU_MEETING_H

#include "machine.h"

/* `lanes` of the warp whose thread 0 is `first`, or else `count` threads from `first`. */
typedef struct {
    coop_index first, count;
    uint32_t lanes;
    enum { IN_BLOCK, BY_BLOCK, BY_CLUSTER } numbering; /* the last two count through the whole grid */
} member_set;

struct cpu_meeting {
    cpu_meeting *next;
    member_set members;

    /* What the first to arrive said. */
    coop__site site;
    coop__terms terms;
    bool aligned;
    coop_index block;
    uint32_t thread;

    uint32_t missing;
    uint32_t arrived[]; /* lanes by warp; in a wide meeting, a bit for each block from the first */
};

/* `member` is a thread's id or, in a wide meeting, a block's place from the first. The meeting may be null. */
static inline bool has_arrived(const cpu_meeting *meeting, uint32_t member)
{
    return meeting && bit_is_set(meeting->arrived, member);
}

/* The members that a block holds, as lanes by warp. */
thread_set coop__members_in(const cpu_launch *launch, const member_set *members, coop_index block_id);

/* Of a set that spans blocks: how many, and the id of each. */
coop_index coop__member_blocks(const cpu_launch *launch, const member_set *members);
coop_index coop__member_block(const cpu_launch *launch, const member_set *members, coop_index i);

/* The name of the first term in which two calls of one kind differ. */
phrase coop__differing_term(const coop__terms *a, const coop__terms *b);

void coop__free_meetings(cpu_meeting *list);

#endif
