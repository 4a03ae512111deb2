/*
 * A set of threads, as one of them sees it. Mappings cut runs out of runs, so a team is a range of consecutive threads,
 * unless it lies within one warp, where it can be any lanes.
 */
#ifndef COOP__GROUP_TEAM_H
#define COOP__GROUP_TEAM_H

#include "context.h"

typedef struct {
    coop_index count, rank;           /* in threads */
    coop_index blocks, block_rank;    /* where whole_blocks */
    coop__u32 lanes;                  /* where scattered */
    coop__u32 barrier, first_barrier; /* where a run: its named barrier, and that of the first run of its size */

    /*
     * Facts that follow from the shape and the mappings alone. They are the same for all siblings, they fold where the
     * sizes are constants, and they pick each collective's path. A fact that is false may still hold by chance.
     */
    coop_level reach;  /* the team lies within one such unit */
    coop__u32 starts;  /* its first thread's id in the block is a multiple of this number's lowest bit, or 0 */
    coop__u32 run;     /* it is an aligned run of this many warps, with a named barrier; or 0 */
    bool whole_warps;  /* it consists of warps of 32 lanes */
    bool whole_blocks; /* it holds every thread of each block that it touches */
    bool is_cluster;   /* it is a whole cluster, of a shape that has clusters */
    bool is_grid;      /* it is a whole cooperative grid */
    bool by_cluster;   /* its ranks go cluster by cluster */
    bool scattered;    /* its lanes need not be consecutive */
    COOP__BY_ADDRESS
} coop__team;

#define COOP__LANES_BELOW(lane) ((1U << (lane)) - 1)

COOP__INLINE coop__team coop__team_of_threads(coop_level reach, coop_index count, coop_index rank, coop__u32 starts)
{
    coop__team team = {count, rank, 1, 0, 0, 0, 0, reach, starts, 0, false, false, false, false, false, false};
    return team;
}

COOP__INLINE coop__team coop__team_of_lanes(const coop__context *c, coop__u32 lanes)
{
    coop__team team =
        coop__team_of_threads(COOP_WARP, coop__popc(lanes), coop__popc(lanes & COOP__LANES_BELOW(c->lane)), 1);
    team.lanes = lanes;
    team.scattered = true;
    return team;
}

COOP__INLINE coop__team coop__team_of_blocks(const coop__context *c, coop_level reach, coop_index blocks,
                                             coop_index block_rank, bool by_cluster)
{
    coop__team team = coop__team_of_threads(reach, blocks * c->threads, block_rank * c->threads + c->thread, 0);
    team.blocks = blocks;
    team.block_rank = block_rank;
    team.whole_warps = c->whole_warps;
    team.whole_blocks = true;
    team.by_cluster = by_cluster;
    return team;
}

/* These two ask about this very team, and so look further than the facts. */

COOP__INLINE bool coop__spans_blocks(const coop__context *c, const coop__team *team)
{
    if (team->reach <= COOP_BLOCK) return false;
    if (team->whole_blocks) return team->blocks > 1;
    return team->rank > c->thread || team->count - team->rank > c->threads - c->thread;
}

COOP__INLINE bool coop__within_warp(const coop__context *c, const coop__team *team)
{
    if (team->reach <= COOP_WARP) return true;
    return team->count <= 32 && team->rank <= c->lane && team->count - team->rank <= 32 - c->lane
           && !coop__spans_blocks(c, team);
}

/* The members in the caller's warp. */
typedef struct {
    coop__u32 mask, count, rank;
    coop__u32 first; /* the lowest lane, unless scattered */
    coop__u32 lane;  /* the caller's */
    bool scattered;
    bool tile;      /* count is a power of two, and divides first */
    bool with_warp; /* all 32 lanes make the same call, in groups of the same count */
    COOP__BY_ADDRESS
} coop__lanes;

COOP__INLINE coop__lanes coop__lanes_of(const coop__context *c, const coop__team *team)
{
    coop__lanes lanes = {team->lanes, (coop__u32)team->count, (coop__u32)team->rank, 0, c->lane, team->scattered, false,
                         false};
    if (team->whole_warps) {
        lanes.count = 32;
        lanes.rank = lanes.lane;
    } else if (team->reach > COOP_WARP) {
        coop__u32 room = COOP__MIN(32 - lanes.lane, c->threads - c->thread);
        coop_index rest = team->count - team->rank;
        lanes.rank = team->starts % 32 == 0 || team->rank > lanes.lane ? lanes.lane : lanes.rank;
        lanes.count = lanes.rank + (rest < room ? (coop__u32)rest : room);
    }
    if (team->scattered) return lanes;
    lanes.first = lanes.lane - lanes.rank;
    lanes.mask = COOP__ALL_LANES >> (32 - lanes.count) << lanes.first;
    return lanes;
}

/* The lane of the member of this rank. */
COOP_FN coop__u32 coop__lane_at(const coop__lanes *lanes, coop__u32 rank)
{
    if (!lanes->scattered) return lanes->first + rank;
    coop__u32 lane = 0;
    for (coop__u32 step = 16; step; step /= 2)
        if (coop__popc(lanes->mask & COOP__LANES_BELOW(lane + step)) <= rank) lane += step;
    return lane;
}

#endif
