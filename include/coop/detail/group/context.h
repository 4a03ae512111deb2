/* What a thread knows of its launch: the shape's constants, the library's scratch, and the state of each protocol. */
#ifndef COOP__GROUP_CONTEXT_H
#define COOP__GROUP_CONTEXT_H

#include "../value/fold.h"
#include "place.h"

#define COOP__SLOT_WORDS 4  /* in a value that needs one barrier only */
#define COOP__AREA_WORDS 36 /* in a warp's area: one for each lane, and four for results */
#define COOP__RUN_LEVELS 3  /* a named run is a half, a quarter or an eighth of its block */

/*
 * The library's shared memory, as m(name, bytes) for a block of at most this many warps and a cluster of at most this
 * many blocks. Each array is separate, so that a compiler drops the ones that a kernel does not use. Programs count on
 * the sum that the first release had, and tests/device/shared.c holds it to that.
 */
/* clang-format off */
#define COOP__EACH_SCRATCH(m, warps, blocks)                                \
    m(block_slots, 2 * 4 * COOP__SLOT_WORDS * (warps))                      \
    m(run_slots, COOP__RUN_LEVELS * 2 * 4 * COOP__SLOT_WORDS * (warps))     \
    m(warp_areas, 4 * COOP__AREA_WORDS * (warps))                           \
    m(barrier_table, 8 * ((warps) * ((warps) - 1) / 2 + ((warps) == 1)))    \
    m(edge_barriers, 8 * (warps))                                           \
    m(warp_mailboxes, 16 * (warps))                                         \
    m(grid_arrivals, 4)                                                     \
    m(cluster_barriers, 8 * 2)                                              \
    m(cluster_slots, 2 * 4 * COOP__MAX_WORDS * (blocks))                    \
    m(cluster_mailbox, 8 * (COOP__MAX_WORDS + 1))
/* clang-format on */

#define COOP__SCRATCH_MEMBER(name, bytes) coop__scratch name;

/* Which cut has some barriers to itself: see claim.h. */
typedef struct {
    coop__u64 ones, zeros; /* the bits of the digest of the last cut that asked; none if no cut has */
    bool is_closed;        /* two different cuts have asked, so no more get them */
} coop__claim;

/* What the protocols remember from one call to the next. */
typedef struct {
    coop__u32 slot_phases; /* bit l: which set of slots the hardware barrier of level l uses next */
    coop__u32 split_ready; /* bit l: that barrier's group can arrive without waiting. A further bit is the grid's */
    coop__u32 cluster_round, grid_round;
    bool grid_round_known, cluster_started;
} coop__state;

/* What the constructors remember. */
typedef struct {
    bool entry_set_up, edge_set_up, mailbox_set_up; /* the barriers in shared memory that this thread owns */
    bool cuts_warps;  /* some group may exchange values between parts of different warps */
    bool parts_lanes; /* a split has let lanes of this warp wait apart, and all its lanes know that */
    bool aligned_runs_named, uneven_runs_named;
    coop__claim named_barriers, edge_barriers;
} coop__splits;

struct coop__crossing;
typedef void coop__crosser(struct coop__crossing *crossing, coop__fold fold, coop__combiner *user);

/* One for each thread. Once everything is inlined, the constants fold and the rest lives in registers. */
typedef struct {
    coop_index fixed_threads, fixed_cluster, fixed_blocks; /* the shape's products, or COOP_DYNAMIC */
    coop__u32 max_threads;
    bool fixed_whole_warps;
    bool cooperative;
    bool clustered; /* a cluster may have several blocks */
    void *workspace;
    coop__crosser *cross; /* coop__cross, or null where no group can wait across blocks */
    COOP__EACH_SCRATCH(COOP__SCRATCH_MEMBER, 0, 0)

    coop__triple block_dims, grid_dims, cluster_dims, thread_idx, block_idx;
    coop__u32 thread, threads, lane, warp, warps; /* within the block */
    bool whole_warps;
    coop_index block_id, blocks;
    coop__cluster_place cluster;

    coop__state state;
    coop__splits splits;
#if COOP__CHECKS
    int arrived_at;         /* the line of a coop_arrive that has no coop_wait yet, or 0 */
    coop__u64 arrival_mark; /* tells that arrival's group and token from others */
#endif
} coop__context;

#define COOP__WORDS_AT(c, scratch) ((coop__u32 *)coop__scratch_address((c)->scratch))
#define COOP__OBJECTS_AT(c, scratch) ((coop__u64 *)coop__scratch_address((c)->scratch))

#endif
