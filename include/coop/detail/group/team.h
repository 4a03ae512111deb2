/*
 * A set of threads, as one of them sees it. Mappings cut runs out of runs, so a team is a range of consecutive threads,
 * unless it lies within one warp, where it can be any lanes.
 */
#ifndef COOP__GROUP_TEAM_H
#define COOP__GROUP_TEAM_H

#include "context.h"

/*
 * The kind decides how a team's threads meet. Each is a bit, so that a compiler can rule some out even where run-time
 * sizes choose among the others.
 */
typedef enum {
    COOP__KIND_LANES = 1,       /* within one warp */
    COOP__KIND_BLOCK = 2,       /* all of one block */
    COOP__KIND_NAMED_RUN = 4,   /* a run of warps that has a named barrier */
    COOP__KIND_WARP_RUN = 8,    /* any other run of warps in a block */
    COOP__KIND_THREAD_RUN = 16, /* a run of threads in a block that may begin or end within a warp */
    COOP__KIND_CLUSTER = 32,    /* all of a cluster of several blocks */
    COOP__KIND_GRID = 64,       /* all of a cooperative grid */
    COOP__KIND_BLOCK_RUN = 128, /* anything else that lies in several blocks */
} coop__kind;

#define COOP__IS_KIND(kind, kinds) (((coop__u32)(kind) & (coop__u32)(kinds)) != 0)
#define COOP__SPANS_BLOCKS(kind) COOP__IS_KIND(kind, COOP__KIND_CLUSTER | COOP__KIND_GRID | COOP__KIND_BLOCK_RUN)

typedef struct {
    coop_index count, rank;        /* in threads */
    coop_index blocks, block_rank; /* where whole_blocks */
    coop__lane_mask lanes;         /* where scattered */
    coop__u32 id;                  /* of a named run's barrier */
    coop__kind kind;

    /*
     * Facts that follow from the shape and the mappings alone. They are the same for all siblings, and they fold where
     * the sizes are constants. A fact that is false may still hold by chance.
     */
    coop_level reach;  /* the team lies within one such unit */
    coop__u32 most;    /* it has at most this many threads in a block. This is a constant even with run-time sizes */
    coop__u32 starts;  /* its first thread's id in the block is a multiple of this number's lowest bit, or 0 */
    coop__u32 level;   /* an aligned named run is this many halvings of the block, and any other has 1; else 0 */
    coop__u32 ids;     /* the named barriers of a named run and its siblings are below this */
    bool whole_warps;  /* it consists of warps of 32 lanes */
    bool whole_blocks; /* it holds every thread of each block that it touches */
    bool by_cluster;   /* its ranks go cluster by cluster */
    bool scattered;    /* its lanes need not be consecutive */
    bool has_edge;     /* as a thread run, it has the edge barrier of its first warp */
    bool prepared;     /* its barrier in shared memory, if it has one, is set up, and its threads have met since */
    COOP__BY_ADDRESS
} coop__team;

#define COOP__LANES_BELOW(lane) ((1U << (lane)) - 1)
#define COOP__LOWEST_LANES(count) (COOP__ALL_LANES >> (COOP_WARP_SIZE - (count)))

/* Its kind is right if it lies within a warp. */
COOP__INLINE coop__team coop__team_of_threads(coop_level reach, coop_index count, coop_index rank, coop__u32 starts)
{
    coop__team team = COOP__ZEROS;
    team.count = count;
    team.rank = rank;
    team.blocks = 1;
    team.kind = COOP__KIND_LANES;
    team.reach = reach;
    team.most = COOP_WARP_SIZE;
    team.starts = starts;
    return team;
}

COOP__LAZY_INLINE coop__team coop__team_of_lanes(const coop__context *c, coop__lane_mask lanes)
{
    coop__team team =
        coop__team_of_threads(COOP_WARP, coop__popc(lanes), coop__popc(lanes & COOP__LANES_BELOW(c->lane)), 1);
    team.lanes = lanes;
    team.scattered = true;
    return team;
}

/* `kind` is the team's if it has several blocks. */
COOP__INLINE coop__team coop__team_of_blocks(const coop__context *c, coop__kind kind, coop_level reach,
                                             coop_index blocks, coop_index block_rank)
{
    coop__team team = coop__team_of_threads(reach, blocks * c->threads, block_rank * c->threads + c->thread, 0);
    team.blocks = blocks;
    team.block_rank = block_rank;
    team.kind = kind == COOP__KIND_GRID || (reach > COOP_BLOCK && blocks > 1) ? kind : COOP__KIND_BLOCK;
    team.most = c->max_threads;
    team.whole_warps = c->whole_warps;
    team.whole_blocks = true;
    return team;
}

/* A grid of one block is still of its own kind, and a block of one warp too. These two look past that. */
#define COOP__WITHIN_BLOCK(team) (!COOP__SPANS_BLOCKS((team)->kind) || ((team)->whole_blocks && (team)->blocks == 1))
#define COOP__WITHIN_WARP(team)       \
    ((team)->kind == COOP__KIND_LANES \
     || ((team)->whole_blocks && (team)->blocks == 1 && (team)->count <= COOP_WARP_SIZE))

/* The members in the caller's warp. */
typedef struct {
    coop__lane_mask mask;
    coop__u32 count, rank;
    coop__u32 most;  /* a constant bound on the count */
    coop__u32 first; /* the lowest lane, unless scattered */
    coop__u32 last;  /* the highest, where in_runs */
    coop__u32 lane;  /* the caller's */
    bool scattered;
    bool is_warp;   /* they are all the lanes that the warp has */
    bool tile;      /* count is a power of two, and divides first */
    bool with_warp; /* all 32 lanes make the same call, in groups of the same count */
    bool in_runs;   /* all the warp's lanes make the same call, in runs of any lengths */
    COOP__BY_ADDRESS
} coop__lanes;

/* The whole warp is a constant mask, which spares the hardware a check of the mask at each instruction. */
#define COOP__MASK(lanes)                                                                                             \
    ((lanes)->is_warp || (lanes)->with_warp || (lanes)->in_runs || (lanes)->count == COOP_WARP_SIZE ? COOP__ALL_LANES \
                                                                                                    : (lanes)->mask)

COOP__INLINE coop__lanes coop__lanes_of(const coop__context *c, const coop__team *team)
{
    coop__lanes lanes = COOP__ZEROS;
    lanes.mask = team->lanes;
    lanes.count = (coop__u32)team->count;
    lanes.rank = (coop__u32)team->rank;
    lanes.most = COOP__MIN(team->most, COOP_WARP_SIZE);
    lanes.lane = c->lane;
    lanes.scattered = team->scattered;
    lanes.is_warp = team->whole_warps || team->whole_blocks || team->kind == COOP__KIND_WARP_RUN;
    if (team->whole_warps) {
        lanes.count = COOP_WARP_SIZE;
        lanes.rank = lanes.lane;
    } else if (team->reach > COOP_WARP) {
        coop__u32 room = COOP__MIN(COOP_WARP_SIZE - lanes.lane, c->threads - c->thread);
        coop_index rest = team->count - team->rank;
        lanes.rank = team->starts % COOP_WARP_SIZE == 0 || team->rank > lanes.lane ? lanes.lane : lanes.rank;
        lanes.count = lanes.rank + (rest < room ? (coop__u32)rest : room);
    }
    if (team->scattered) return lanes;
    lanes.first = lanes.lane - lanes.rank;
    lanes.mask = COOP__LOWEST_LANES(lanes.count) << lanes.first;
    return lanes;
}

/* The lane of the member of this rank. */
COOP_FN coop__u32 coop__lane_at(const coop__lanes *lanes, coop__u32 rank)
{
    if (!lanes->scattered) return lanes->first + rank;
    coop__u32 lane = 0;
    for (coop__u32 step = COOP_WARP_SIZE / 2; step; step /= 2)
        if (coop__popc(lanes->mask & COOP__LANES_BELOW(lane + step)) <= rank) lane += step;
    return lane;
}

#endif
