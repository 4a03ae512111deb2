/*
 * What a translated kernel keeps beside the CPU back end's threads. Its warps and barriers are its own, since CUDA's
 * rules are not coop's: above all, a thread that has returned counts as having arrived.
 */
#ifndef COOP__PTX_THREAD_H
#define COOP__PTX_THREAD_H

#include "kernel.h"

#include "check/cuda.h"
#include "cpu/memory.h"
#include "cpu/scheduler.h"

typedef struct ptx_frame {
    PTX_FRAME_FIELDS
} ptx_frame;

/* An asynchronous copy in flight, or an arrival that follows some. */
typedef struct ptx_copy {
    struct ptx_copy *next, *next_made;
    async_copy copy;
    uint32_t group;
    cpu_thread *issuer;
    bool counts_bytes, arrives; /* on a barrier object, when it lands */
    uint64_t serial;            /* among its block's */
    const void *follows;        /* another barrier object, with earlier copies that the arrival also waits for */
} ptx_copy;

typedef struct {
    ptx_copy *first, *last;
    uint32_t groups; /* committed so far, in a thread's queue */
    void *barrier;   /* that they land on, in a block's */
} copy_queue;

enum { RECENT_READS = 4, BARRIERS_WITH_COPIES = 32 };

struct ptx_thread {
    PTX_THREAD_FIELDS
    cpu_thread *self;
    struct ptx_block *block;
    struct ptx_warp *warp;
    bool carry;
    bool has_fenced;
    const void *deferred_to; /* the last barrier object that it left copies to, since it last waited for any */
    uint32_t members;        /* of the warp's instruction that it waits in */
    void (*execute)(ptx_thread *const *lanes, uint32_t present);
    int absent_source; /* the lane that its shuffle could not read, or -1 */
    copy_queue copies, bulk_copies;
    uint32_t reads;
    struct {
        const void *address;
        const ptx_step *step;
    } recent_reads[RECENT_READS];
};

typedef struct ptx_warp {
    uint32_t exited, exchanging;       /* lanes */
    bool leader_is_ahead;              /* lane 0 has used the reserved shared memory since the whole warp last met */
    ptx_thread *lanes[COOP_WARP_SIZE]; /* valid for those that wait */
} ptx_warp;

typedef struct {
    uint32_t lanes[MAX_WARPS];   /* that wait in it */
    uint32_t warps, whole_warps; /* that wait with some lane, and with every lane */
    uint32_t arrivals;           /* of whole warps, with those that went on */
    uint32_t threads;            /* that it counts; 0 for all that have not exited */
    const ptx_step *first;       /* to arrive */
    coop__site first_site;
    vector_clock released; /* by those that went on */
} ptx_barrier;

typedef struct ptx_block {
    struct ptx_block *next;
    uint32_t live, blocked;             /* threads; the second counts those in a barrier or in a warp's instruction */
    uint32_t live_warps, open_barriers; /* a bit for each */
    bool is_stuck, has_fenced;
    ptx_warp warps[MAX_WARPS];
    ptx_barrier barriers[HARDWARE_BARRIERS];
    copy_queue deferred[BARRIERS_WITH_COPIES];
    uint64_t copies; /* started so far */
    ptx_copy *spare_copies, *made_copies;
    char *reserved;       /* its reserved shared memory, once some thread has asked */
    uint64_t addresses[]; /* of the kernel's symbols */
} ptx_block;

/* What a thread gave to free. It is released when the launch ends, since the checker still has its shadow. */
typedef struct ptx_freed {
    struct ptx_freed *next;
    void *memory;
} ptx_freed;

typedef struct {
    const ptx_kernel *kernel;
    uint64_t serial;
    uint32_t multiprocessors;
    ptx_block *_Atomic blocks;
    ptx_freed *_Atomic freed;
} ptx_launch;

static inline ptx_launch *run_of(const ptx_thread *t) { return launch_of(t->self)->config->handle; }

/* A shared address is its block's rank in the cluster, above an offset into that block's arena. */
enum { SHARED_OFFSET_BITS = 24, RESERVED_SHARED_BYTES = 1024 };

static inline uint32_t shared_address(const cpu_block *block, const void *pointer)
{
    return block->rank << SHARED_OFFSET_BITS | (uint32_t)((uintptr_t)pointer - (uintptr_t)block->shared);
}

static inline bool is_in_arena(const cpu_block *block, const void *pointer)
{
    return (uintptr_t)pointer - (uintptr_t)block->shared < SHARED_ARENA_BYTES;
}

static inline bool is_reserved(const ptx_block *block, const void *pointer)
{
    return block->reserved && (uintptr_t)pointer - (uintptr_t)block->reserved < RESERVED_SHARED_BYTES;
}

static inline void *pointer_to(uint64_t address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* The sites of the step's line or, for one in a function of the toolkit, of the user's line that called it. */
static inline cuda_site *sites_of(const ptx_thread *t, const ptx_step *step)
{
    return (step->in_toolkit && t->caller ? t->caller : step)->sites;
}

/* Makes reports name the current step's line. */
static inline cpu_thread *visit(ptx_thread *t)
{
    t->self->site = &sites_of(t, t->step)->source;
    return t->self;
}

/* The most that one load, store or atomic moves: four elements of 128 bits. */
enum { MAX_ACCESS_WORDS = 8 };

/* As memcpy, but with one instruction for the common sizes. */
static inline void copy_element(void *to, const void *from, size_t bytes)
{
    if (bytes == sizeof(uint32_t))
        memcpy(to, from, sizeof(uint32_t));
    else if (bytes == sizeof(uint64_t))
        memcpy(to, from, sizeof(uint64_t));
    else
        memcpy(to, from, bytes);
}

/* The checker sees an unchecked launch's store by its change to the garbage. It must be told of one that makes none. */
static inline void note_unchecked_store(const cpu_thread *self, const void *to, const void *from, size_t bytes)
{
    for (size_t at = 0; !self->trace && at < bytes; at += sizeof(uint32_t))
        if (((const unsigned char *)from)[at] == GARBAGE_BYTE)
            coop__cpu_note_written((const char *)to + at,
                                   bytes - at < sizeof(uint32_t) ? bytes - at : sizeof(uint32_t));
}

/* memory.c */
/* Visits, and turns an address into a pointer. Faults if it is misaligned, or cannot be in that space. */
char *coop__ptx_pointer(ptx_thread *t, ptx_space space, uint64_t address, size_t alignment);
/* The block of the caller's cluster whose shared memory holds a pointer, or null. */
cpu_block *coop__ptx_owner(const ptx_thread *t, const void *pointer);
/* The shared address that corresponds to one, in a block of the caller's cluster. Faults if there is no such block. */
uint32_t coop__ptx_map(ptx_thread *t, uint32_t address, uint32_t rank);
/* Plain accesses. */
void coop__ptx_load_bytes(ptx_thread *t, void *to, const void *from, size_t bytes);
void coop__ptx_store_bytes(ptx_thread *t, void *to, const void *from, size_t bytes);
/* Between the step's elements as they lie in memory, and their places in t->v from `first` on. */
void coop__ptx_spread(ptx_thread *t, uint32_t first, const void *packed);
void coop__ptx_gather(const ptx_thread *t, uint32_t first, void *packed);

/* atomics.c: applies the step's operation to two values of its type. */
uint64_t coop__ptx_combine(const ptx_step *s, uint64_t a, uint64_t b);
/* The step's atomic, whose operands start at t->v[first]. It leaves the old value at the start of t->v. */
void coop__ptx_update(ptx_thread *t, char *pointer, uint32_t first);
/* A volatile or ordered access of the step's size. */
void coop__ptx_load_strongly(ptx_thread *t, void *to, const void *from);
void coop__ptx_store_strongly(ptx_thread *t, void *to, const void *from);

/* waiting.c */
/* Returns once another thread has woken the caller. Faults if none ever can. */
void coop__ptx_block(ptx_thread *t);
/* Wakes these lanes of a warp, other than the caller. */
void coop__ptx_wake(ptx_thread *t, uint32_t warp, uint32_t lanes);
/* The caller ends. */
void coop__ptx_leave(ptx_thread *t);

/* warp.c: once all `members` that have not exited have come, one of them calls `execute` for all. */
void coop__ptx_exchange(ptx_thread *t, uint32_t members, void (*execute)(ptx_thread *const *lanes, uint32_t present));
bool coop__ptx_same_exchange(const ptx_thread *a, const ptx_thread *b);
/* An `execute` that orders the lanes' memory. */
void coop__ptx_order_lanes(ptx_thread *const *lanes, uint32_t present);
/* These complete what waited only for the caller, which has exited. The second is in barriers.c. */
void coop__ptx_excuse_lane(ptx_thread *t);
void coop__ptx_excuse_thread(ptx_thread *t);

/* mbarriers.c: changes a barrier object's counts, for a thread that need not be the running one. */
void coop__ptx_signal(cpu_thread *thread, void *object, int arrivals, int bytes);
void *coop__ptx_barrier_object(ptx_thread *t, ptx_space space, uint64_t address);

/* copies.c */
/* Lands the copies that a barrier object waits for; or, if it is null, that any does. */
void coop__ptx_land_deferred(ptx_block *block, const void *barrier);
/* Lands those of a thread that ends. */
void coop__ptx_land_own(ptx_thread *t);

#endif
