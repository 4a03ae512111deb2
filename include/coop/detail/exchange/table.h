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

COOP_FN void coop__set_up_entry(coop__u64 *entry, coop__u32 count)
{
    if (COOP__HAS_MBARRIER)
        coop__mbarrier_init(entry, count);
    else
        *(coop__u32 *)entry = 0;
}

/* Lane j of a warp owns the entry that runs from there to the warp j further on. All of that run's threads call. */
COOP__INLINE void coop__set_up_run(coop__context *c, coop__u32 first, coop__u32 count)
{
    if (c->splits.entry_set_up || c->thread - first != (count - 1) / COOP_WARP_SIZE) return;
    coop__set_up_entry(coop__table_entry(c->barrier_table, first, count), count);
    c->splits.entry_set_up = true;
}

/* No two groups of one cut cross the same edge between warps. A group has the entry of the first that it crosses. */
#define COOP__EDGE_ENTRY(edges, first) ((coop__u64 *)coop__scratch_address(edges) + (first) / COOP_WARP_SIZE)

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
