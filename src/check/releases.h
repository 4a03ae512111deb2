/* What the plane of SIGNALS holds: the clocks that atomics and barrier objects have released. */
#ifndef COOP__CHECK_RELEASES_H
#define COOP__CHECK_RELEASES_H

#include "slots.h"

/* What one resident block, or cluster, has released on a location, at its own scope or wider. */
typedef struct local_release {
    struct local_release *next;
    const cpu_cluster *cluster; /* its memory outlives it */
    coop_index cluster_id;
    const cpu_block *block; /* null for the cluster */
    vector_clock clock;
} local_release;

/* The releases that a word's present value carries. */
typedef struct location {
    vector_clock grid;
    local_release *locals;
    uint64_t changed;      /* moments */
    uint64_t owner_looked; /* of shared memory */
    uint32_t releaser;     /* the last */
} location;

/* What a barrier object's own block has released on it, and what other blocks have. */
typedef struct mbarrier_clocks {
    vector_clock arriving[2];
    knowledge arrived[2];
} mbarrier_clocks;

void coop__drop_local(traced_launch *trace, local_release **link);
void coop__drop_releases(traced_launch *trace, location *at);
/* Whether a thread of the block that owns this shared word has read it atomically since `moment`. */
bool coop__owner_looked_since(const region *memory, size_t offset, uint64_t moment);
/* Empties a slot in the plane of SIGNALS. */
void coop__forget_signals(traced_launch *trace, shadow_slot *slot);

#endif
