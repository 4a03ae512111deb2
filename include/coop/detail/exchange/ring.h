/*
 * A pipeline's ring. Each stage has two barriers: every producer arrives at `full`, and every consumer at `empty`. A
 * side waits at the other's barrier before it arrives at its own again, so neither can get two phases ahead.
 *
 * Without barrier objects, a barrier is a count of all the arrivals so far.
 */
#ifndef COOP__EXCHANGE_RING_H
#define COOP__EXCHANGE_RING_H

#include "../group/rules.h"

#define COOP__STAGE_BITS 4
#define COOP__MAX_STAGES (1 << COOP__STAGE_BITS)

/* One thread's place among the producers, or among the consumers. */
typedef struct {
    coop__u32 position; /* the stage in the low `bits`, and above them how often it has gone round */
    coop__u32 bits;
    coop__u32 threads; /* that have this job */
#if !COOP__PTX
    coop__lane_mask lanes; /* those of them in the caller's warp */
#endif
#if COOP__CHECKS
    bool is_member;
    int held_since; /* the line at which it got the stage, or 0 if it has none */
#endif
} coop__side;

#define COOP__BITS_FOR_STAGES(n) ((n) > 8 ? 4U : (n) > 4 ? 3U : (n) > 2 ? 2U : (n) > 1 ? 1U : 0U)
#define COOP__STAGE_OF(side) ((side).position & ((1U << (side).bits) - 1))
#define COOP__LAPS_OF(side) ((side).position >> (side).bits)
#define COOP__STAGES_DONE(side, stages) (COOP__LAPS_OF(side) * (stages) + COOP__STAGE_OF(side))

COOP__LAZY void coop__set_up_stage_barrier(coop__u64 *barrier, coop__u32 arrivals)
{
    if (COOP__HAS_MBARRIER)
        coop__mbarrier_init(barrier, arrivals);
    else
        *(coop__u32 *)barrier = 0;
}

/* The shift drops the bits that a count of laps may lack, so that both numbers wrap together. */
#define COOP__IS_BEHIND(count, wanted) ((int)(((count) - (wanted)) << COOP__STAGE_BITS) < 0)

/* Waits until this many phases have ended, which may be none, and acquires. */
COOP__LAZY void coop__await_phases(coop__u64 *barrier, coop__u32 phases, coop__u32 arrivals)
{
    if (COOP__HAS_MBARRIER)
        coop__mbarrier_wait(barrier, (phases - 1) % 2, COOP_BLOCK);
    else
        while (COOP__IS_BEHIND((coop__u32)coop__load(barrier, 4, COOP_ACQUIRE, COOP_BLOCK), phases * arrivals))
            continue;
}

/* Releases the stage to the other side, and steps to the next. */
COOP__LAZY void coop__pass_stage(coop__side *side, coop__u64 *barrier, coop__u32 stages)
{
    if (COOP__HAS_MBARRIER)
        (void)coop__mbarrier_arrive(barrier);
    else
        (void)coop__update(barrier, COOP__ATOMIC_ADD, COOP__U32, 1, 0, COOP_RELEASE, COOP_BLOCK);
    side->position += COOP__STAGE_OF(*side) == stages - 1 ? (1U << side->bits) - (stages - 1) : 1;
}

#endif
