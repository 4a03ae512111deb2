/* What all the blocks of a cluster do together. */
#ifndef COOP__EXCHANGE_CLUSTER_H
#define COOP__EXCHANGE_CLUSTER_H

#include "../group/context.h"

/*
 * No block may touch another's shared memory before that has started. So every thread arrives at the cluster's barrier
 * when the kernel begins, and waits only when it first needs a peer, by which time the wait is usually over.
 */
COOP__LAZY void coop__start_cluster(coop__context *c)
{
    coop__u64 *barriers = COOP__OBJECTS_AT(c, cluster_barriers);
    if (c->thread == 0) {
        coop__mbarrier_init(barriers, 1);
        coop__mbarrier_init(barriers + 1, 1);
    }
    coop__cluster_arrive_relaxed();
    c->state.cluster_started = false;
}

COOP__INLINE void coop__await_cluster(coop__context *c)
{
    if (!c->state.cluster_started) coop__cluster_wait(); /* every block runs, and has set up its barriers */
    c->state.cluster_started = true;
}

/*
 * Each block pushes the x that all its threads hold to every block, and waits for as many values. A block reads only
 * its own memory, so it may exit at once. The two sets of slots take turns; the block must have passed a barrier since
 * its last call, so that its push tells the others that it has read the set before.
 */
COOP__LAZY coop__slots coop__gather_cluster(coop__context *c, const coop__u32 *x, coop__u32 words)
{
    coop__u32 half = c->state.cluster_round & 1, blocks = c->cluster.blocks;
    coop__u64 *barrier = COOP__OBJECTS_AT(c, cluster_barriers) + half;
    coop__u32 *base = COOP__WORDS_AT(c, cluster_slots) + (coop__u32)(half * blocks * COOP__MAX_WORDS);
    coop__slots slots = {base, words, 0};
    coop__await_cluster(c);
    COOP__ROLLED
    for (coop__u32 peer = c->thread; peer < blocks; peer += c->threads)
        for (coop__u32 i = 0; i < words; i++)
            coop__push(base + (coop__u32)(c->cluster.rank * words + i), x[i], barrier, peer);
    if (c->thread == 0) coop__mbarrier_expect(barrier, 4 * words * blocks);
    coop__mbarrier_wait(barrier, c->state.cluster_round >> 1 & 1, COOP_CLUSTER); /* all values have landed */
    c->state.cluster_round++;
    return slots;
}

#endif
