/* A block's barriers. */
#ifndef COOP__TARGET_PTX_BARRIER_H
#define COOP__TARGET_PTX_BARRIER_H

#include "memory.h"

COOP__INLINE void coop__block_barrier(bool aligned)
{
    if (aligned)
        COOP__ASM volatile("bar.sync 0;" :: : "memory");
    else
        COOP__ASM volatile("barrier.sync 0;" :: : "memory");
}

COOP__INLINE coop__u32 coop__block_barrier_count(bool predicate)
{
    coop__u32 count;
    COOP__ASM volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }" : "=r"(count) : "r"(
        (coop__u32)predicate) : "memory");
    return count;
}

/*
 * An id in a register reserves all 16 barriers, which can cost occupancy. So where there are two or four, each gets its
 * own instruction. An aligned one can be predicated. ptxas would give each of the others a branch, so they share one.
 */
#define COOP__IS_ID(test, n) "setp." #test ".u32 p, %0, " #n "; "
#define COOP__IF_ID(n) COOP__IS_ID(eq, n) "@p bar.sync " #n ", %1; "
#define COOP__EITHER_ID(a, b) \
    COOP__IS_ID(eq, b)        \
    "@p bra.uni id" #b "; barrier.sync " #a ", %1; bra.uni done; id" #b ": barrier.sync " #b ", %1; bra.uni done; "
#define COOP__AMONG_IDS(text) COOP__ASM volatile("{ .reg .pred p; " text "done: }" ::"r"(id), "r"(threads) : "memory")
#define COOP__FOUR_IDS(a, b, c, d)                                                    \
    if (aligned)                                                                      \
        COOP__AMONG_IDS(COOP__IF_ID(a) COOP__IF_ID(b) COOP__IF_ID(c) COOP__IF_ID(d)); \
    else                                                                              \
        COOP__AMONG_IDS(COOP__IS_ID(ge, c) "@p bra.uni upper; " COOP__EITHER_ID(a, b) "upper: " COOP__EITHER_ID(c, d))

COOP__INLINE void coop__named_barrier(coop__u32 id, coop__u32 lowest_id, coop__u32 ids, coop__u32 threads, bool aligned)
{
    if (lowest_id + ids <= 3 && aligned) {
        COOP__AMONG_IDS(COOP__IF_ID(1) COOP__IF_ID(2));
    } else if (lowest_id + ids <= 3) {
        COOP__AMONG_IDS(COOP__EITHER_ID(1, 2));
    } else if (lowest_id + ids <= 5) {
        COOP__FOUR_IDS(1, 2, 3, 4);
    } else if (lowest_id == 3 && ids <= 4) {
        COOP__FOUR_IDS(3, 4, 5, 6);
    } else if (aligned) {
        COOP__ASM volatile("bar.sync %0, %1;" ::"r"(id), "r"(threads) : "memory");
    } else {
        COOP__ASM volatile("barrier.sync %0, %1;" ::"r"(id), "r"(threads) : "memory");
    }
}

COOP__INLINE void coop__mbarrier_init(coop__u64 *barrier, coop__u32 arrivals)
{
    COOP__ASM_SM80("mbarrier.init.shared.b64 [%0], %1;" ::"r"(coop__shared_offset(barrier)), "r"(arrivals) : "memory");
}

COOP__INLINE coop__u64 coop__mbarrier_arrive(coop__u64 *barrier)
{
    coop__u64 token = 0;
    COOP__ASM_SM80("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(token) : "r"(coop__shared_offset(barrier)) : "memory");
    return token;
}

COOP__INLINE void coop__mbarrier_expect(coop__u64 *barrier, coop__u32 bytes)
{
    COOP__ASM_SM90("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(coop__shared_offset(barrier)),
                   "r"(bytes) : "memory");
}

/* The loop is inside the assembly, or a compiler makes several instructions of the test. */
#if COOP__ARCH >= 90
#define COOP__AWAIT(form) "{ .reg .pred p; again: mbarrier.try_wait" form ".shared.b64 p, [%0], %1; @!p bra again; }"
#else
#define COOP__AWAIT(form) "{ .reg .pred p; again: mbarrier.test_wait" form ".shared.b64 p, [%0], %1; @!p bra again; }"
#endif

COOP__LAZY void coop__mbarrier_wait(coop__u64 *barrier, coop__u32 parity, coop_level scope)
{
    coop__u32 at = coop__shared_offset(barrier); /* NOLINT(*.DeadStores): unused on sm_75 */
    if (scope <= COOP_BLOCK)
        COOP__ASM_SM80(COOP__AWAIT(".parity") : : "r"(at), "r"(parity) : "memory");
    else
        COOP__ASM_SM90(COOP__AWAIT(".parity.acquire.cluster") : : "r"(at), "r"(parity) : "memory");
}

COOP__INLINE void coop__mbarrier_wait_for(coop__u64 *barrier, coop__u64 token)
{
    COOP__ASM_SM80(COOP__AWAIT("") : : "r"(coop__shared_offset(barrier)), "l"(token) : "memory");
}

COOP__INLINE void coop__pause(coop__u32 cycles)
{
    coop__u32 start, now;
    COOP__ASM volatile("mov.u32 %0, %%clock;" : "=r"(start)::"memory");
    do COOP__ASM volatile("mov.u32 %0, %%clock;" : "=r"(now)::"memory");
    while (now - start < cycles);
}

#endif
