/* A cluster's barrier, and its blocks' access to each other's shared memory. */
#ifndef COOP__TARGET_PTX_CLUSTER_H
#define COOP__TARGET_PTX_CLUSTER_H

#include "memory.h"

COOP__INLINE void coop__cluster_arrive(void) { COOP__ASM_SM90("barrier.cluster.arrive;" :: : "memory"); }
COOP__INLINE void coop__cluster_wait(void) { COOP__ASM_SM90("barrier.cluster.wait;" :: : "memory"); }

COOP__INLINE void coop__cluster_arrive_relaxed(void)
{
    COOP__ASM_SM90("fence.mbarrier_init.release.cluster; barrier.cluster.arrive.relaxed;" :: : "memory");
}

COOP__INLINE void *coop__cluster_map(void *shared, coop__u32 block)
{
    void *mapped = shared;
    COOP__ASM_SM90("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(shared), "r"(block));
    return mapped;
}

COOP__INLINE void coop__push(coop__u32 *slot, coop__u32 word, coop__u64 *barrier, coop__u32 block)
{
    COOP__ASM_SM90("{ .reg .b32 slot, barrier;"
                   " mapa.shared::cluster.u32 slot, %0, %3;"
                   " mapa.shared::cluster.u32 barrier, %2, %3;"
                   " st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [slot], %1, [barrier]; }" ::"r"(
                       coop__shared_offset(slot)),
                   "r"(word), "r"(coop__shared_offset(barrier)), "r"(block) : "memory");
}

#endif
