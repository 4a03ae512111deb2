/*
 * The barrier of any run of warps in a block. A table has a barrier object for each first and last warp, at which
 * every thread of the run arrives. So runs may overlap, and nothing is handed out.
 */
#ifndef COOP__EXCHANGE_TABLE_H
#define COOP__EXCHANGE_TABLE_H

#include "../group/context.h"

/* The entry of the threads [first, first + count). The table is a triangle, since the last warp is above the first. */
COOP__INLINE coop__u64 *coop__table_entry(coop__scratch table, coop__u32 first, coop__u32 count)
{
    coop__u32 last = (first + count - 1) / COOP_WARP_SIZE;
    return (coop__u64 *)coop__scratch_address(table) + (coop__u32)(last * (last - 1) / 2 + first / COOP_WARP_SIZE);
}

/* Lane j sets up the entry that runs from its own warp to the warp j further on, in a block of this many threads. */
COOP_FN void coop__set_up_entry(coop__scratch table, coop__u32 thread, coop__u32 threads)
{
    coop__u32 lane = thread % COOP_WARP_SIZE, first = thread - lane;
    if (lane == 0 || first + lane * COOP_WARP_SIZE >= threads) return;
    coop__u32 count = COOP__MIN(COOP_WARP_SIZE * (lane + 1), threads - first);
    coop__u64 *entry = coop__table_entry(table, first, count);
    if (COOP__HAS_MBARRIER)
        coop__mbarrier_init(entry, count);
    else
        *(coop__u32 *)entry = 0;
}

COOP__INLINE void coop__set_up_entry_once(coop__context *c)
{
    if (!c->state.entry_set_up) COOP__IN_KERNEL(c, coop__set_up_entry)(c->barrier_table, c->thread, c->threads);
    c->state.entry_set_up = true;
}

/*
 * Without barrier objects, an entry is a counter. A round's arrivals add up to its top bit, which so flips when the
 * last has come.
 */
#define COOP__TOP_BIT 0x80000000U
#define COOP__SHARE_OF_TOP_BIT(rank, count) ((rank) == 0 ? COOP__TOP_BIT - ((coop__u32)(count) - 1) : 1)

/* Releases, and gives the token for the wait. */
COOP_FN coop__u64 coop__arrive_at_entry(coop__u64 *entry, coop__u32 rank, coop__u32 count)
{
    if (COOP__HAS_MBARRIER) return coop__mbarrier_arrive(entry);
    return coop__update(entry, COOP__ATOMIC_ADD, COOP__U32, COOP__SHARE_OF_TOP_BIT(rank, count), 0, COOP_RELEASE,
                        COOP_BLOCK);
}

COOP_FN void coop__wait_at_entry(coop__u64 *entry, coop__u64 token)
{
    if (COOP__HAS_MBARRIER)
        coop__mbarrier_wait_for(entry, token);
    else
        while (!((coop__load(entry, 4, COOP_ACQUIRE, COOP_BLOCK) ^ token) & COOP__TOP_BIT)) continue;
}

#endif
