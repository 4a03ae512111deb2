/*
 * The target layer on the CPU. The library implements each primitive as the hardware behaves, for the calling fiber,
 * and faults where the hardware would hang or leave the result undefined. These comments are the contract of the PTX
 * versions too.
 */
#ifndef COOP__TARGET_CPU_PRIMITIVES_H
#define COOP__TARGET_CPU_PRIMITIVES_H

#include "../../types.h"
#include "checked.h"

COOP__BEGIN_C

/* Where a thread is. */

COOP__EXPORT __attribute__((const)) coop__u32 coop__read_register(coop__register which, int axis);

/* Diagnostics. These order no memory and never wait. */

/* One call in the user's source. Its address identifies the statement. */
typedef struct {
    const char *file;
    int line;
    const char *call; /* such as "coop_reduce" */
} coop__source;
typedef const coop__source *coop__site;

#define COOP__NO_SITE ((coop__site)0)
#define COOP__SITE(call)                                                        \
    __extension__({                                                             \
        static const coop__source coop__this_site = {__FILE__, __LINE__, call}; \
        &coop__this_site;                                                       \
    })

/* Until the next coop__visit or coop__meet, whatever the library does for this thread is reported at `site`. */
COOP__EXPORT void coop__visit(coop__site site);

/*
 * As coop__visit, for a call that no member leaves before all have made it. The members are `lanes` of the caller's
 * warp or, if that is 0, `count` consecutive threads of which the caller is number `rank`. Beyond a block, threads are
 * consecutive by linear block, or cluster by cluster. All must name the same call and `detail`, and the same site if
 * `aligned`. coop_arrive counts as such a call, and its coop_wait is a coop__visit.
 */
COOP__EXPORT void coop__meet(coop__site site, bool aligned, coop__u64 detail, coop__u32 lanes, coop_index rank,
                             coop_index count, bool by_cluster);

/*
 * For a coop_wait that is really a whole barrier. Between rewinding (true) and coming back (false), the checker takes
 * the thread to stand where it marked its arrival, so that the barrier releases nothing that it did since.
 */
COOP__EXPORT void coop__mark_arrival(void);
COOP__EXPORT void coop__rewind_to_arrival(bool on);

/* Stops the launch. `format` holds up to three %lld. */
COOP__EXPORT __attribute__((noreturn)) void coop__fault(coop__site site, coop__fault_kind kind, const char *format,
                                                        coop_index a, coop_index b, coop_index c);

/* Warns, in a checked launch, and does nothing in any other. `kind` is a literal that docs/checker.md lists. */
COOP__EXPORT void coop__warn(coop__site site, const char *kind, const char *format, coop_index a, coop_index b,
                             coop_index c);

/* A warp. Each waits for all of `lanes`, which holds the caller and any lane read. Only the last orders memory. */

COOP__EXPORT coop__u32 coop__shuffle(coop__u32 lanes, coop__u32 x, coop__u32 from_lane);
COOP__EXPORT coop__u32 coop__ballot(coop__u32 lanes, bool predicate);
COOP__EXPORT coop__u32 coop__match(coop__u32 lanes, coop__u64 x);
/* 32-bit integers, and any operator but COOP_PRODUCT. */
COOP__EXPORT coop__u32 coop__redux(coop__u32 lanes, coop_op op, bool is_signed, coop__u32 x);
COOP__EXPORT void coop__sync_lanes(coop__u32 lanes);

/* Some of the lanes that are at the current site with this `tag`, the caller among them. Each gets this mask. */
COOP__EXPORT coop__u32 coop__active_lanes(coop__u32 tag);
/* The same, but under any seed it holds every lane that can reach the site. */
COOP__EXPORT coop__u32 coop__gathered_lanes(void);

/* A block's hardware barriers. They order memory among the threads that meet. `aligned` is PTX's bar.sync. */

/* Barrier 0, for every thread of the block. */
COOP__EXPORT void coop__block_barrier(bool aligned);
/* The same, aligned; returns how many threads passed true. */
COOP__EXPORT coop__u32 coop__block_barrier_count(bool predicate);
/* Barrier `id` in [lowest_id, lowest_id + ids), within 1 to 15, for `threads` threads that make up whole warps. */
COOP__EXPORT void coop__named_barrier(coop__u32 id, coop__u32 lowest_id, coop__u32 ids, coop__u32 threads,
                                      bool aligned);

/* Barrier objects: 8 bytes of the block's shared memory. A phase ends when no arrival and no byte is outstanding. */

COOP__EXPORT void coop__mbarrier_init(coop__u64 *barrier, coop__u32 arrivals);
/* Releases, at block scope. */
COOP__EXPORT void coop__mbarrier_arrive(coop__u64 *barrier);
/* One arrival, which also makes the phase wait for `bytes` of coop__push. Those may have come already. */
COOP__EXPORT void coop__mbarrier_expect(coop__u64 *barrier, coop__u32 bytes);
/* Waits until the phase of this parity has ended (the first phase is 0), and acquires at `scope`. */
COOP__EXPORT void coop__mbarrier_wait(coop__u64 *barrier, coop__u32 parity, coop_level scope);

/* A cluster. Blocks are ranked with x fastest. */

/* The barrier of all the cluster's threads that have not returned. Each thread alternates arrive and wait. */
COOP__EXPORT void coop__cluster_arrive(void); /* releases */
COOP__EXPORT void coop__cluster_wait(void);   /* acquires */
/* An arrival that releases nothing but the caller's own coop__mbarrier_init calls. It tells that the block runs. */
COOP__EXPORT void coop__cluster_arrive_relaxed(void);
/* The caller's own shared address, as the block of that rank has it. */
COOP__EXPORT void *coop__cluster_map(const void *shared, coop__u32 block);
/* Stores a word in any block, and counts 4 bytes, with release, on its barrier. The addresses are the caller's own. */
COOP__EXPORT void coop__push(coop__u32 *slot, coop__u32 word, coop__u64 *barrier, coop__u32 block);

/* Atomics, in shared or device memory. Values are bits, zero-extended. A scope below COOP_BLOCK means the block. */

COOP__EXPORT coop__u64 coop__load(const void *address, coop__u32 bytes, coop_order order, coop_level scope);
COOP__EXPORT void coop__store(void *address, coop__u32 bytes, coop__u64 x, coop_order order, coop_level scope);
/* Returns the old value. Only COOP__ATOMIC_CAS reads `expected`. */
COOP__EXPORT coop__u64 coop__update(void *address, coop__atomic_op op, coop__type type, coop__u64 x, coop__u64 expected,
                                    coop_order order, coop_level scope);
COOP__EXPORT void coop__fence(coop_order order, coop_level scope);

/* Starts a copy of 4, 8 or 16 aligned bytes from device to shared memory. It lands by the thread's next wait. */
COOP__EXPORT void coop__copy_async(void *to, const void *from, coop__u32 bytes);
COOP__EXPORT void coop__copy_async_wait(void);

/* Dependent launch. */

/* In an early kernel, waits for the end of the stream's previous kernel. In any other it does nothing. */
COOP__EXPORT void coop__await_dependency(void);
/* As far as this block is concerned, the next kernel may start, if that is early. It orders no memory. */
COOP__EXPORT void coop__launch_dependents(void);

/* Shared memory. */

/* One declaration of shared memory. Its address identifies the variable. */
typedef struct {
    const char *file;
    int line;
    const char *name;
    coop__u64 bytes;
    bool is_scratch; /* the library's own */
} coop__shared_site;

/* The current block's copy: 16-byte aligned, and holding garbage at first. */
COOP__EXPORT void *coop__shared(const coop__shared_site *site);
COOP__EXPORT void *coop__dynamic_shared(void);
COOP__EXPORT coop__u32 coop__dynamic_shared_bytes(void);

COOP__END_C

#endif
