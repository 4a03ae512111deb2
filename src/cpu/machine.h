/*
 * The modelled device. A launch is run by workers, which are host threads. A worker owns whole clusters, and runs
 * their threads as fibers, one at a time. So only cpu_launch and device memory are shared between host threads.
 */
#ifndef COOP__CPU_MACHINE_H
#define COOP__CPU_MACHINE_H

#include "fiber.h"
#include "report.h"
#include "runtime/backend.h"
#include "settings.h"

#include <coop/target/cpu/primitives.h>

#include <pthread.h>
#include <stdatomic.h>

/* The device has an H100's multiprocessors, as many as the settings say. */
enum {
    THREADS_PER_MULTIPROCESSOR = 2048,
    BLOCKS_PER_MULTIPROCESSOR = 32,
    SHARED_BYTES_PER_MULTIPROCESSOR = 228 * 1024,
    MAX_SHARED_BYTES = 227 * 1024,
    MAX_STATIC_SHARED_BYTES = 48 * 1024, /* on a GPU */
    MAX_RESIDENT_BLOCKS = MOST_MULTIPROCESSORS * BLOCKS_PER_MULTIPROCESSOR,
    MAX_WARPS = COOP__MAX_BLOCK_THREADS / COOP_WARP_SIZE,
    HARDWARE_BARRIERS = 16,
};

/* What memory holds before its first write: a huge negative float, and no likely count or index. */
enum { GARBAGE_BYTE = 0xcb };

typedef struct cpu_thread cpu_thread;
typedef struct cpu_warp cpu_warp;
typedef struct cpu_block cpu_block;
typedef struct cpu_cluster cpu_cluster;
typedef struct cpu_worker cpu_worker;
typedef struct cpu_launch cpu_launch;
typedef struct cpu_meeting cpu_meeting;

/* Some threads of one block. */
typedef struct {
    uint32_t warps; /* those with any lane in the set */
    uint32_t lanes[MAX_WARPS];
} thread_set;

typedef struct {
    void *to;
    const void *from; /* null for zeros */
    uint32_t bytes;
    coop__site site;
    const void *barrier; /* the object that waits for it, if any */
    uint32_t epoch;      /* the checker's, when it was left to that object */
} async_copy;

typedef struct {
    async_copy *copies;
    uint32_t count, capacity;
} copy_list;

struct cpu_thread {
    cpu_fiber *fiber;
    cpu_warp *warp;
    cpu_block *block;
    cpu_worker *worker;
    coop__site site;             /* the last that it visited, or null */
    struct traced_thread *trace; /* the checker's state; null in a launch that is not checked */
    uint32_t id, lane_bit;
    uint32_t index[3];

    uint32_t polls;     /* atomic operations so far */
    const void *polled; /* the last one's address, if it changed nothing */

    bool in_cluster_barrier; /* has arrived, and not yet waited */
    uint32_t cluster_phase;  /* which it arrived in */

    copy_list own_copies, stage_copies; /* in flight: those that it waits for itself, and those of pipelines */
};

struct cpu_warp {
    uint32_t ready, existing, returned; /* lanes */
    uint32_t exchanging;                /* lanes that wait in a shuffle, vote or the like */
    uint32_t converging;                /* lanes that wait in coop__active_lanes */
    uint32_t gathering;                 /* those of them that want every lane that can come */
    uint32_t napping;                   /* lanes that a seed holds back */
    uint32_t id;
    uint32_t patience; /* how many more turns converging lanes wait for polling ones */
    uint32_t nap_odds; /* under a seed, a lane naps at one step in so many; 0 is never */
    cpu_thread *threads;
    cpu_meeting *meetings; /* the open ones whose first member, within the block, is in this warp */
    stack_slab *stacks;
    /* By lane: what a waiting lane asked for, and what it gets. */
    uint64_t request[COOP_WARP_SIZE], operand[COOP_WARP_SIZE];
    uint32_t source[COOP_WARP_SIZE], result[COOP_WARP_SIZE];
    struct warp_job *jobs[COOP_WARP_SIZE];
};

typedef struct {
    thread_set waiting;
    uint32_t whole_warps; /* those of which every lane has arrived */
    uint32_t expected;    /* warps */
    uint32_t votes, last_votes;
    const cpu_thread *first; /* to arrive */
    bool counts;
} hardware_barrier;

struct cpu_block {
    uint32_t ready_warps; /* which may have something to run */
    uint32_t live_threads;
    uint32_t rank; /* in the cluster */
    uint32_t index[3];
    coop_index id;
    cpu_cluster *cluster;
    cpu_thread *threads;
    cpu_warp *warps;
    char *shared;
    bool shared_was_used; /* by an earlier block of this launch */
    struct traced_block *trace;
    struct ptx_block *translated; /* the state of a kernel that comes from PTX */
    struct cpu_pipeline *pipelines;
    thread_set polling; /* these go on in the worker's next round */
    thread_set in_cluster_wait, in_mbarrier_wait, in_meeting_wait;
    hardware_barrier barriers[HARDWARE_BARRIERS];
};

struct cpu_cluster {
    cpu_cluster *next;
    coop_index id;
    uint32_t live_threads;
    uint32_t phase, pending; /* of its barrier */
    cpu_meeting *meetings;   /* the open ones that span its blocks */
    struct traced_cluster *trace;
    cpu_block blocks[];
};

/* A variable's place in each block's shared memory. The dynamic memory has no site. */
typedef struct {
    const coop__shared_site *site;
    uint32_t offset, bytes;
} shared_variable;

enum { MAX_SHARED_VARIABLES = 512, SHARED_GAP_BYTES = 2048, SHARED_ARENA_BYTES = 1536 * 1024 };

typedef struct {
    shared_variable variables[MAX_SHARED_VARIABLES]; /* by offset; the first is the dynamic memory */
    uint32_t count;
    size_t bytes; /* without the gaps */
} shared_layout;

/* What a worker knows of the rounds since anything in the launch last made progress. */
typedef struct {
    uint64_t epoch, rounds;
    double since;                   /* processor time */
    uint64_t state, memory;         /* hashes */
    bool repeated, repeated_before; /* the state came round again: in this look, and in the last */
    bool endless;
} stall_record;

struct cpu_worker {
    bool shuffling;  /* there is a seed, and the stall detector is not looking */
    bool progressed; /* in this round: a thread began or ended, or an atomic changed memory */
    bool polled;     /* in this round */
    uint64_t random;
    cpu_launch *launch;
    cpu_fiber fiber;
    pthread_t host_thread;
    cpu_cluster *clusters, *spare_clusters;
    coop_index cluster_count, max_clusters;
    uint64_t idle_rounds; /* in a row, in which it polled and made no progress of its own */
    cpu_meeting *spare_meetings;
    coop__source fault_site;   /* for a fault whose place has no site of its own */
    coop__source warning_site; /* and likewise for a warning */
    call_chain crash;
    stall_record stall;
    _Atomic uint64_t stuck_in; /* the epoch in which it gave up, or WORKER_DONE */
    shared_layout layout;
};

#define WORKER_DONE UINT64_MAX

typedef enum { RUNNING, FAULTED, HUNG } launch_state;

struct cpu_launch {
    const coop__resolved_launch *config;
    cpu_settings settings;
    uint32_t block_threads, block_warps, cluster_blocks;
    coop_index blocks, clusters, resident_clusters;
    const struct cpu_checker *checker; /* null unless the kernel is checked */
    struct traced_launch *trace;
    cpu_worker *workers;
    int worker_count;

    _Atomic coop_index next_cluster;
    _Atomic uint64_t epoch; /* counts rounds that made progress */
    _Atomic launch_state state;
    atomic_bool has_awaited; /* some thread has called coop_await_previous */

    pthread_mutex_t meetings_lock;
    cpu_meeting *meetings; /* the open ones that span clusters */

    /* Written by whoever ends RUNNING. */
    cpu_fault fault;                 /* FAULTED */
    const cpu_cluster *hung_cluster; /* HUNG; null if the cause may lie anywhere */
    bool timed_out;                  /* HUNG, but not proved to be */

    reporter reports;
};

/* The thread that this host thread is running, or null in host code. */
extern _Thread_local cpu_thread *coop__current __attribute__((tls_model("initial-exec")));

static inline uint32_t lowest_bit(uint32_t bits) { return (uint32_t)__builtin_ctz(bits); }
static inline uint32_t bit_count(uint32_t bits) { return (uint32_t)__builtin_popcount(bits); }
static inline uint32_t low_bits(uint32_t count) { return count >= 32 ? UINT32_MAX : (1U << count) - 1; }
static inline bool bit_is_set(const uint32_t *words, uint32_t bit) { return words[bit / 32] >> bit % 32 & 1; }
static inline uint32_t lane_of(const cpu_thread *thread) { return thread->id % COOP_WARP_SIZE; }
static inline cpu_launch *launch_of(const cpu_thread *thread) { return thread->worker->launch; }
/* Whether the kernel comes from PTX, and so has CUDA's rules and words. No other launch here has a handle. */
static inline bool is_translated(const cpu_launch *launch) { return launch->config->handle; }

#define FOR_EACH_BIT(bit, bits)                                                              \
    for (uint32_t bit##_rest = (bits), bit; bit##_rest && (bit = lowest_bit(bit##_rest), 1); \
         bit##_rest &= bit##_rest - 1)

/* SplitMix64. */
static inline uint32_t next_random(cpu_worker *worker)
{
    uint64_t z = worker->random += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return (uint32_t)(z >> 32);
}

/* launch.c */
coop_index coop__blocks_per_multiprocessor(coop_index threads, size_t shared_bytes);
coop_index coop__resident_clusters(const coop__resolved_launch *config, int multiprocessors);
coop_status coop__run_launch(const coop__resolved_launch *config);
/* Ends RUNNING. True for the one caller that did, which may then say why. */
bool coop__stop_launch(cpu_launch *launch, launch_state state);
/* Where a block stands when the grid is counted cluster by cluster. */
coop_index coop__block_position(const cpu_launch *launch, coop_index block_id);
void coop__block_index(const cpu_launch *launch, coop_index position, uint32_t index[3]);
coop_index coop__block_at(const cpu_launch *launch, coop_index position);

/* worker.c */
void coop__work(cpu_worker *worker);
void coop__free_worker(cpu_worker *worker);

/* stall.c: call after each round. Stops the launch once no worker can go on. */
void coop__watch_for_stall(cpu_worker *worker);

/* hang.c: says why a HUNG launch cannot go on. Its workers have stopped. */
void coop__report_hang(cpu_launch *launch);

/* early.c */
void coop__report_missing_await(cpu_launch *launch);

/* cluster.c */
void coop__leave_cluster_barrier(cpu_thread *self);
/* The block of that rank in the caller's cluster. Faults if there is none. */
cpu_block *coop__peer(cpu_thread *self, uint32_t rank);

/* mbarriers.c: makes the phase of a barrier object in the caller's block wait for copies. */
void coop__expect_copies(cpu_thread *self, const coop__u64 *barrier);

/* copies.c: lands them. */
void coop__land_copies(cpu_thread *self, const void *barrier);

/* shared.c */
char *coop__take_arena(void);
void coop__give_arena(char *arena);
void coop__begin_layout(cpu_worker *worker);
void coop__spoil_shared(cpu_worker *worker, cpu_block *block);
/* As coop__shared, for a variable that needs this power of two as its alignment. */
void *coop__aligned_shared(const coop__shared_site *site, uint32_t alignment);
/* The offset of `bytes` at `address` in the caller's block. Faults if they lie elsewhere; `what` is for the report. */
uint32_t coop__shared_offset(cpu_thread *self, const void *address, size_t bytes, const char *what);

/* Any address that is in no other space counts as the device's. */
typedef enum { DEVICE_SPACE, SHARED_SPACE, PEER_SPACE, OWN_SPACE } memory_space;
memory_space coop__space_of(const cpu_thread *self, const void *address);

/* signals.c: between these, a signal that a kernel's thread raises on this host thread becomes a fault. */
typedef struct signal_scope signal_scope;
signal_scope *coop__catch_signals(void);
void coop__release_signals(signal_scope *scope);

#endif
