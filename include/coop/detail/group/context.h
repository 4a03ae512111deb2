/* What a thread knows of its launch: the shape's constants, the library's scratch, and the state of each protocol. */
#ifndef COOP__GROUP_CONTEXT_H
#define COOP__GROUP_CONTEXT_H

#include "../../shape.h"
#include "place.h"

#define COOP__MAX_WORDS 16   /* in a value that a collective moves at once */
#define COOP__SLOT_WORDS 4   /* in a value that needs one barrier only */
#define COOP__PIECE_WORDS 17 /* between slots of the general path: odd, to spread them over the banks */
#define COOP__RUN_SIZES 3    /* sizes of aligned runs of warps that the named barriers can tell apart */

/*
 * The library's shared memory, as m(name, bytes) for a block of at most this many warps and a cluster of at most this
 * many blocks. Each array is separate, so that a compiler drops the ones that a kernel does not use.
 */
#define COOP__EACH_SCRATCH(m, warps, blocks)                                                                \
    m(block_slots, 2 * 4 * COOP__SLOT_WORDS * (warps))                                                      \
        m(run_slots, COOP__RUN_SIZES * 2 * 4 * COOP__SLOT_WORDS * (warps))                                  \
            m(piece_slots, 2 * 4 * COOP__PIECE_WORDS * (warps)) m(thread_slots, 16 * 16 + 4 * 32 * (warps)) \
                m(warp_mailboxes, 16 * (warps)) m(split_barriers, 8 * 16) m(grid_arrivals, 4)               \
                    m(cluster_barriers, 8 * 2) m(cluster_slots, 2 * 4 * COOP__MAX_WORDS * (blocks))         \
                        m(cluster_mailbox, 8 * (COOP__MAX_WORDS + 1))

#define COOP__SCRATCH_TERM(name, bytes) +((bytes) + 15) / 16 * 16
#define COOP_SCRATCH_BYTES(shape) \
    (0 COOP__EACH_SCRATCH(COOP__SCRATCH_TERM, COOP__WARPS(COOP__MAX_THREADS(shape)), COOP__MAX_CLUSTER(shape)))

#define COOP__SCRATCH_MEMBER(name, bytes) coop__scratch name;

struct coop__errand;
typedef void coop__courier(struct coop__errand *errand);

/* One for each thread. Once everything is inlined, the constants fold and the rest lives in registers. */
typedef struct {
    coop_index fixed_threads, fixed_cluster, fixed_blocks; /* the shape's products, or COOP_DYNAMIC */
    coop__u32 max_warps;
    bool fixed_whole_warps;
    bool cooperative;
    bool clustered; /* a cluster may have several blocks */
    void *workspace;
    /* coop__run_errand, or null where no group can wait across blocks, which spares the compiler that code. */
    coop__courier *courier;
    COOP__EACH_SCRATCH(COOP__SCRATCH_MEMBER, 0, 0)

    coop__triple block_dims, grid_dims, cluster_dims, thread_idx, block_idx;
    coop__u32 thread, threads, lane, warp, warps; /* within the block */
    bool whole_warps;
    coop_index block_id, blocks;
    coop__cluster_place cluster;

    coop__u32 slot_phases;  /* which half of its slots each hardware barrier uses next */
    coop__u32 split_ready;  /* which split barriers have been set up */
    coop__u32 split_phases; /* and the parity of each */
    coop__u32 cluster_round;
    coop__u32 grid_round;
    bool grid_round_known;
    bool cluster_started;
} coop__context;

#endif
