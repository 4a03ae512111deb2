/* What the checker keeps for a launch, and for each of its clusters, blocks and threads. */
#ifndef COOP__CHECK_TRACE_H
#define COOP__CHECK_TRACE_H

#include "clock.h"
#include "cpu/checker.h"
#include "written.h"

#include <sys/types.h>

typedef enum { DATA_RACE, OUT_OF_BOUNDS, MISALIGNED, UNINITIALIZED, DEAD_BLOCK, CHECKED_KINDS } checked_kind;

/* Scopes, as indices. Without clusters, a cluster's scope is the block's. */
typedef enum { BLOCK_SCOPE, CLUSTER_SCOPE, GRID_SCOPE, SCOPES } scope_index;

/* A thread's epochs. The one before its first stands for the start of its block. Nothing ever follows the last. */
enum { BIRTH_EPOCH = 1 };
#define IN_FLIGHT UINT32_MAX

enum { WORD_BYTES = 4, VECTOR_BYTES = 16, ORIGIN_BITS = 20 };

/* The same access to one word, by some lanes of a warp. */
typedef struct {
    uint32_t warp, lanes; /* warps are numbered through the launch, cluster by cluster */
    uint32_t epoch;
    unsigned origin : ORIGIN_BITS;
    unsigned bytes : WORD_BYTES; /* a bit for each */
    unsigned writes : 1, atomic : 1;
    unsigned scope : 2; /* of an atomic */
} word_access;

/* Memory that a kernel may use: an allocation, a block's copy of a shared variable, or constants. */
typedef struct region {
    struct region *next;
    const char *start;
    size_t bytes;
    enum { DEVICE_MEMORY, SHARED_MEMORY, CONSTANTS } space;
    bool is_scratch;                      /* the library's own: its shared memory, and the workspace */
    unsigned long number;                 /* DEVICE_MEMORY */
    memory_kind kind;                     /* DEVICE_MEMORY */
    const char *name;                     /* DEVICE_MEMORY, where it is a variable */
    cpu_block *owner;                     /* SHARED_MEMORY */
    const coop__shared_site *site;        /* SHARED_MEMORY; null for the dynamic */
    bool is_mapped;                       /* SHARED_MEMORY: coop_cluster_map has given out its address */
    struct traced_allocation *allocation; /* DEVICE_MEMORY, other than scratch */
    written_map *written;
    struct shadow_page *pages;
    size_t first_page, end_page; /* of those that have slots */
} region;

/* One access in progress. */
typedef struct {
    cpu_thread *self;
    struct traced_launch *trace;
    region *region;
    size_t offset;
    word_access access;
    bool changes_nothing; /* a store by CUDA code, of what is there already */
} probe;

/* What other rules than coop's make of a race. A judge gives any warning itself. */
typedef enum { RACE_IS_CLEAN, RACE_IS_WARNING, RACE_IS_ERROR } race_verdict;
typedef race_verdict race_judge(const probe *p, const word_access *earlier, uint32_t lanes);

typedef struct traced_thread {
    vector_clock now;
    uint32_t last_epoch;    /* that it may tick to */
    uint32_t init_epoch;    /* of its last coop__mbarrier_init */
    uint32_t started_peers; /* the cluster's blocks that it knows to have started */
    uint32_t repeats;       /* of its last read, in a row */
    const void *last_read;
    uint64_t last_acquired;  /* spares a spinning thread the same join again */
    vector_clock other_time; /* its marked arrival or, while it is rewound to that, its real time */
    bool has_fence_clocks;
    vector_clock fenced[SCOPES];  /* its time at the last release fence of each scope or wider */
    vector_clock pending[SCOPES]; /* what an acquire fence of each scope would give it */
} traced_thread;

typedef struct traced_block {
    uint32_t first_warp;
    region *regions;
    struct visit *visits;                /* by other blocks' threads, to its shared memory */
    bool has_awaited, allows_next_first; /* in an early launch; the second is by a thread that has not awaited */
    bool looks_back;                     /* in CUDA code: the toolkit's own has polled device memory */
} traced_block;

typedef struct traced_cluster {
    uint32_t first_warp;
    vector_clock arriving; /* at its barrier, in this phase */
    knowledge arrived;     /* in the phases before */
    traced_block blocks[COOP__MAX_CLUSTER_BLOCKS];
    traced_thread threads[];
} traced_cluster;

typedef struct {
    code_origin origin;
    uint32_t next; /* in its bucket; 0 ends it */
    bool is_looked_up;
    uint8_t silenced; /* once it is looked up: a bit for each checked_kind that COOP_IGNORE silences at its line */
} origin_entry;

enum { ORIGIN_BUCKETS = 1024, RECENT_REGIONS = 256 };

/* trial.h: a second run of the launch, in another process. */
typedef struct {
    pid_t child; /* 0 until it has begun, and negative if it could not */
    int socket;
    time_t began;
    bool is_this_process;
} carving_trial;

typedef struct traced_launch {
    cpu_launch *launch;
    bool ignored[CHECKED_KINDS];
    race_judge *judge; /* null where every race is an error */
    memory_pool pool;
    clock_store clocks;
    uint64_t moment;    /* counts accesses */
    uint64_t next_turn; /* the moment at which the running thread lets others run */
    size_t list_bytes;  /* in lists of accesses to device memory */

    region *regions; /* other than shared memory */
    region *recent[RECENT_REGIONS];

    origin_entry *origins; /* from 1 */
    uint32_t origin_count, origin_capacity;
    uint32_t origin_buckets[ORIGIN_BUCKETS];

    struct ledger *ledger; /* of calls that members must agree on */

    struct finding *findings;
    uint32_t finding_count;
    uint64_t first_finding_moment;
    uint64_t last_end_moment; /* of a cluster */
    struct warning *warnings;
    carving_trial trial;
    struct early_launch *early; /* null unless it may overlap earlier kernels */
    bool acquires, releases;    /* some thread does, at the grid's scope */
} traced_launch;

static inline traced_launch *trace_of(const cpu_thread *thread) { return launch_of(thread)->trace; }

static inline void tick(traced_thread *thread) { thread->now.epoch += thread->now.epoch < thread->last_epoch; }

static inline scope_index scope_of(const cpu_thread *thread, coop_level level)
{
    if (level == COOP_GRID) return GRID_SCOPE;
    return level == COOP_CLUSTER && launch_of(thread)->cluster_blocks > 1 ? CLUSTER_SCOPE : BLOCK_SCOPE;
}

/* The narrowest scope that holds both a thread and a warp. */
static inline scope_index common_scope(const cpu_thread *thread, uint32_t warp)
{
    const cpu_launch *launch = launch_of(thread);
    if (warp - thread->block->trace->first_warp < launch->block_warps) return BLOCK_SCOPE;
    return warp - thread->block->cluster->trace->first_warp < launch->block_warps * launch->cluster_blocks
               ? CLUSTER_SCOPE
               : GRID_SCOPE;
}

static inline bool on_own_stack(const cpu_thread *self, const void *address)
{
    return (uintptr_t)address - (uintptr_t)self->fiber->low < (uintptr_t)(self->fiber->high - self->fiber->low);
}

/* The running thread of a checked launch, or null. */
static inline cpu_thread *traced_thread_now(void)
{
    cpu_thread *self = coop__current;
    return self && self->trace ? self : NULL;
}

#endif
