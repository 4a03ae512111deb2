/*
 * The target layer on the CPU. The library implements each primitive as the hardware behaves, for the calling fiber,
 * and faults where the hardware would hang or leave the result undefined. These comments are the contract of the PTX
 * versions too.
 */
#ifndef COOP__TARGET_CPU_PRIMITIVES_H
#define COOP__TARGET_CPU_PRIMITIVES_H

#include "../../detail/base/types.h"
#include "checked.h"

COOP__BEGIN_C

/* Where a thread is. */

COOP__EXPORT __attribute__((const)) coop__u32 coop__read_register(coop__register which, int axis);

/* Diagnostics. These order no memory and never wait. */

/* One call in the user's source. Its address identifies the statement. */
typedef struct {
    const char *file;
    int line;
    bool orders;      /* the call promises to order the user's memory */
    const char *call; /* such as "coop_reduce" */
} coop__source;
typedef const coop__source *coop__site;

#define COOP__NO_SITE ((coop__site)0)
#define COOP__LINE_OF(site) ((site)->line)
#define COOP__SITE(call) COOP__SITE_THAT(false, call)
#define COOP__ORDERING_SITE(call) COOP__SITE_THAT(true, call)
#define COOP__SITE_THAT(orders, call)                                                   \
    __extension__({                                                                     \
        static const coop__source coop__this_site = {__FILE__, __LINE__, orders, call}; \
        &coop__this_site;                                                               \
    })

/* The arguments on which the members of a group must agree. */
enum { COOP__MAX_TERMS = 5 };
typedef struct {
    const char *names; /* plural nouns, with commas between them */
    coop__u64 values[COOP__MAX_TERMS];
} coop__terms;

/* Until the next coop__visit, coop__meet_on or coop__agree, whatever the library does for this thread is reported at
 * `site`. */
COOP__EXPORT void coop__visit(coop__site site);

/*
 * As coop__visit, for a call that no member leaves before all have made it. The members are `lanes` of the caller's
 * warp or, if that is 0, `count` consecutive threads of which the caller is number `rank`. Beyond a block, threads are
 * consecutive by linear block, or cluster by cluster. All must name the same call and terms, which may be null,
 * and the same site if `aligned`. coop_arrive counts as such a call.
 */
COOP__EXPORT void coop__meet_on(coop__site site, bool aligned, const coop__terms *terms, coop__u32 lanes,
                                coop_index rank, coop_index count, bool by_cluster);
/* Programs that were built against version 0.1.0 call this instead. */
COOP__EXPORT void coop__meet(coop__site site, bool aligned, coop__u64 detail, coop__u32 lanes, coop_index rank,
                             coop_index count, bool by_cluster);

/*
 * As coop__meet_on, for a call in which nobody waits. Only the checker has this, and compares the calls when the launch
 * ends. Members may call from any statement, and siblings from one. Of a loop's, only the ranks below the first term
 * count.
 */
typedef enum { COOP__BY_MEMBERS, COOP__BY_SIBLINGS, COOP__IN_A_LOOP } coop__agreement;
COOP__EXPORT void coop__agree(coop__site site, coop__agreement who, const coop__terms *terms, coop__u32 lanes,
                              coop_index rank, coop_index count, bool by_cluster);

/* These fault unless the address lies in that memory. `what` is for the report. */
COOP__EXPORT void coop__expect_device_memory(const void *address, const char *what);
COOP__EXPORT void coop__expect_shared_memory(const void *address, const char *what);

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

/* Ends a kernel that cannot go on. With checks on, a fault has done so already. */
COOP__INLINE void coop__trap(void) { __builtin_trap(); }
#define COOP__ASSUME(condition) ((void)0)

/*
 * A warp. Each waits for all of `lanes`, which holds the caller and any lane read. COOP__ALL_LANES stands for those
 * that the warp has. Only coop__sync_lanes orders memory.
 */

COOP__EXPORT coop__u32 coop__shuffle(coop__u32 lanes, coop__u32 x, coop__u32 from_lane);
COOP__EXPORT coop__u32 coop__ballot(coop__u32 lanes, bool predicate);
COOP__EXPORT coop__u32 coop__match(coop__u32 lanes, coop__u64 x);
COOP__INLINE coop__u32 coop__match_word(coop__u32 lanes, coop__u32 x) { return coop__match(lanes, x); }
/* 32-bit integers, and any operator but COOP_PRODUCT. */
COOP__EXPORT coop__u32 coop__redux(coop__u32 lanes, coop_op op, bool is_signed, coop__u32 x);
COOP__EXPORT void coop__sync_lanes(coop__u32 lanes);

/* All lanes call these. `lane` is the caller's. Upward, a lane with no source among its `width` gets its own x. */
COOP__INLINE coop__u32 coop__shuffle_xor(coop__u32 x, coop__u32 lane, coop__u32 distance)
{
    return coop__shuffle(COOP__ALL_LANES, x, lane ^ distance);
}

COOP__INLINE coop__u32 coop__shuffle_up(coop__u32 x, coop__u32 lane, coop__u32 distance, coop__u32 width)
{
    return coop__shuffle(COOP__ALL_LANES, x, lane % width >= distance ? lane - distance : lane);
}

/* Whether the lane `distance` above is at most `last`. If so *result gets its x, and else the caller's. */
COOP__INLINE bool coop__shuffle_down(coop__u32 *result, coop__u32 x, coop__u32 lane, coop__u32 distance, coop__u32 last)
{
    *result = coop__shuffle(COOP__ALL_LANES, x, lane + distance <= last ? lane + distance : lane);
    return lane + distance <= last;
}

/* x plus the x of the lane that coop__shuffle_up would read, where there is one. */
COOP__INLINE coop__u32 coop__add_up(coop__u32 x, coop__u32 lane, coop__u32 distance, coop__u32 width)
{
    coop__u32 lower = coop__shuffle_up(x, lane, distance, width);
    return lane % width >= distance ? x + lower : x;
}

/* The lanes whose x has the one bit of `bit` set. */
COOP__INLINE coop__u32 coop__lanes_with_bit(coop__u32 x, coop__u32 bit)
{
    return coop__ballot(COOP__ALL_LANES, x & bit);
}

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
/* Releases, at block scope. Returns a token for the phase. */
COOP__EXPORT coop__u64 coop__mbarrier_arrive(coop__u64 *barrier);
/* One arrival, which also makes the phase wait for `bytes` of coop__push. Those may have come already. */
COOP__EXPORT void coop__mbarrier_expect(coop__u64 *barrier, coop__u32 bytes);
/* Waits until the phase of this parity has ended (the first phase is 0), and acquires at `scope`. */
COOP__EXPORT void coop__mbarrier_wait(coop__u64 *barrier, coop__u32 parity, coop_level scope);
/* The same for the phase of a token, at block scope. */
COOP__INLINE void coop__mbarrier_wait_for(coop__u64 *barrier, coop__u64 token)
{
    coop__mbarrier_wait(barrier, (coop__u32)token, COOP_BLOCK);
}

/* Lets about this many clock cycles pass. */
COOP__INLINE void coop__pause(coop__u32 cycles) { (void)cycles; }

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
/* Returns the old value. Only COOP__ATOMIC_CAS reads `expected`. In device memory, a float sum flushes subnormals. */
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
/* Whether an address lies in the current block's. */
COOP__EXPORT bool coop__is_shared(const void *address);

#define COOP__DECLARE_SHARED(storage, name, bytes) \
    static const coop__shared_site storage = {__FILE__, __LINE__, name, bytes, false}
#define COOP__SHARED_ADDRESS(storage) coop__shared(&(storage))

/* The library's own is looked up when a collective needs it, and not at every thread's start. */
typedef const coop__shared_site *coop__scratch;
#define COOP__DECLARE_SCRATCH(name, bytes) \
    static const coop__shared_site name = {__FILE__, __LINE__, #name, bytes, true}
#define COOP__SCRATCH(name) (&(name))
COOP__INLINE void *coop__scratch_address(coop__scratch scratch) { return coop__shared(scratch); }

COOP__END_C

#endif
