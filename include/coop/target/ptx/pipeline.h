/* Copies from device to shared memory that a barrier object waits for. */
#ifndef COOP__TARGET_PTX_PIPELINE_H
#define COOP__TARGET_PTX_PIPELINE_H

#include "primitives/memory.h"

COOP__LAZY void coop__copy_chunk(void *to, const void *from, coop__u32 bytes, bool reads)
{
#define COOP__CHUNK(cache, size)                                                                        \
    COOP__ASM_SM80("{ .reg .pred p; .reg .b64 from; setp.eq.u32 p, %2, 0; cvta.to.global.u64 from, %1;" \
                   " cp.async." cache ".shared.global.L2::128B [%0], [from], " size                     \
                   ", p; }" : : "r"(coop__shared_offset(to)),                                           \
                   "l"(from), "r"((coop__u32)reads) : "memory")
    if (bytes == 16)
        COOP__CHUNK("cg", "16");
    else
        COOP__CHUNK("ca", "4");
#undef COOP__CHUNK
}

COOP__LAZY void coop__track_chunks(coop__u64 *barrier)
{
    COOP__ASM_SM80("cp.async.mbarrier.arrive.shared.b64 [%0];" : : "r"(coop__shared_offset(barrier)) : "memory");
}

/*
 * The copy engine has its own way to memory. The fences put earlier plain stores first: those to the source, and those
 * to the destination and the barrier. One fence for both spaces would wait for the whole device.
 */
COOP__LAZY void coop__copy_bulk(void *to, const void *from, coop__u32 bytes, coop__u64 *barrier)
{
    COOP__ASM_SM90(
        "{ .reg .b64 from; cvta.to.global.u64 from, %1;"
        " fence.proxy.async.global; fence.proxy.async.shared::cta;"
        " mbarrier.expect_tx.shared.b64 [%3], %2;"
        " cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [from], %2, [%3]; }" : : "r"(
            coop__shared_offset(to)),
        "l"(from), "r"(bytes), "r"(coop__shared_offset(barrier)) : "memory");
}

#define coop__low_bits_in_shared coop__shared_offset

#define coop__note_pipeline(state, bytes) ((void)0)
#define coop__note_commits(state, count) ((void)0)
#define coop__note_waits(state, count) ((void)0)

#endif
