/* One value from each warp of a group, in the caller's array: slots[the warp's rank in the group]. */
#ifndef COOP__PER_WARP_H
#define COOP__PER_WARP_H

#include "count.h"
#include "detail/value/value.h"
#include "sync.h"

#define COOP__PER_WARP(f, g, x, slots, from_lane, lane) \
    COOP__PER_WARP_AS(COOP__TYPEOF(*(slots)), f, g, x, slots, from_lane, lane)
#define COOP__PER_WARP_AS(T, f, g, x, slots, from_lane, lane)                                                         \
    f(g, coop__delivery_of(COOP__CONVERTED(T, x), COOP__POINTER_TO(T, slots), sizeof(T), COOP__ALIGNOF(T), from_lane, \
                           lane))

/*
 * Every member calls. On return all may read the slots, and may call again at once. The value is that of each warp's
 * lowest member, or of the lane with that number, which must be a member.
 */
#define coop_share_per_warp(g, x, slots) \
    COOP__PER_WARP(coop__share_per_warp, COOP__ORDERING_AT(g, "coop_share_per_warp"), x, slots, false, 0)
#define coop_share_per_warp_from(g, x, slots, lane)                                                        \
    COOP__PER_WARP(coop__share_per_warp, COOP__ORDERING_AT(g, "coop_share_per_warp_from"), x, slots, true, \
                   COOP__WHOLE(lane))

/* Only the write, with no barrier. Any lanes of a warp may call the first, and the lowest of them writes. */
#define coop_put_per_warp(g, x, slots) \
    COOP__PER_WARP(coop__put_per_warp, COOP__AT(g, "coop_put_per_warp"), x, slots, false, 0)
#define coop_put_per_warp_from(g, x, slots, lane) \
    COOP__PER_WARP(coop__put_per_warp, COOP__AT(g, "coop_put_per_warp_from"), x, slots, true, COOP__WHOLE(lane))

typedef struct {
    const void *value;
    void *slots;
    coop__u64 bytes, alignment;
    bool from_lane;
    coop_index lane;
} coop__delivery;

COOP__INLINE coop__delivery coop__delivery_of(const void *value, void *slots, coop__u64 bytes, coop__u64 alignment,
                                              bool from_lane, coop_index lane)
{
    coop__delivery delivery = {value, slots, bytes, alignment, from_lane, lane};
    return delivery;
}

/* `present` are the lanes that may write, where the call names none. */
COOP__LAZY void coop__deliver(const coop_group *g, coop__delivery d, coop__lane_mask present)
{
    coop__lanes lanes = coop__lanes_of(g->context, &g->members);
    coop_index warp = coop__tally_warps(g->context, &g->members).rank;
    COOP__RULE(!d.from_lane || (d.lane >= 0 && d.lane < COOP_WARP_SIZE && lanes.mask >> d.lane & 1), g->site,
               COOP__BAD_RANK, "lane %lld is not one of the %lld members in the group's warp %lld", d.lane, lanes.count,
               warp);
    if (d.from_lane ? lanes.lane == d.lane : (present & lanes.mask & COOP__LANES_BELOW(lanes.lane)) == 0)
        coop__copy_aligned((char *)d.slots + (coop__u64)warp * d.bytes, d.value, d.bytes, d.alignment);
}

COOP__LAZY void coop__put_per_warp(coop_group g, coop__delivery d)
{
    coop__visit(g.site);
    coop__deliver(&g, d, d.from_lane ? 0 : coop__gathered_lanes());
}

COOP__LAZY void coop__share_per_warp(coop_group g, coop__delivery d)
{
    COOP__COLLECTIVE(&g, "slots,lanes", d.slots, d.lane);
    /* A virtual group borrows only its own parent's barrier, and only within a block. */
    coop__team team = g.with_waiters && g.waiters.reach <= COOP_BLOCK ? g.waiters : g.members;
    coop__sync_team(g.context, &team, g.site, true); /* all have read the slots' last values before they change */
    coop__deliver(&g, d, COOP__ALL_LANES);
    coop__sync_team(g.context, &team, g.site, true); /* all slots are written before any is read */
}

#endif
