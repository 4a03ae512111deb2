/*
 * The barrier of any range of threads or blocks, which needs no hardware and nothing allocated.
 *
 * Each warp or block has a mailbox of its own. It holds messages: a tag in the upper half of 64 bits, and a payload in
 * the lower. A follower posts the tag of the group that it waits in. That group's leader collects the message, and
 * answers by overwriting it with a tag of 0. Groups with different leaders or sizes have different tags, so they can
 * overlap freely.
 *
 * Shared memory starts as garbage, which might look like a tag. Unless the mailboxes are known to be set up, the leader
 * therefore probes first: it sets a flag, which a follower clears whenever it waits in any group. From then on the
 * message is known to be real.
 */
#ifndef COOP__EXCHANGE_MAILBOX_H
#define COOP__EXCHANGE_MAILBOX_H

#include "../group/context.h"

#define COOP__MESSAGE(tag, payload) ((coop__u64)(tag) << 32 | (payload))
#define COOP__TAG(message) ((coop__u32)((message) >> 32))

/* The follower's side, once it has posted. `probe` is the flag, or null where the leader will not probe. */
COOP__LAZY void coop__await_answer(const coop__u64 *message, coop__u64 *probe, coop_level scope)
{
    for (bool clears = probe != 0;; clears = probe && coop__load(probe, 8, COOP_RELAXED, scope)) {
        if (clears) coop__store(probe, 8, 0, COOP_RELEASE, scope); /* the message is real before the leader trusts it */
        if (COOP__TAG(coop__load(message, 8, COOP_ACQUIRE, scope)) == 0) return;
    }
}

/* The leader's side. */
COOP__LAZY void coop__await_post(const coop__u64 *message, coop__u64 *probe, coop__u32 tag, coop_level scope)
{
    if (probe) {
        coop__store(probe, 8, 1, COOP_RELAXED, scope);
        while (coop__load(probe, 8, COOP_ACQUIRE, scope)) continue; /* pairs with the follower's clearing */
    }
    while (COOP__TAG(coop__load(message, 8, COOP_ACQUIRE, scope)) != tag) continue;
}

/*
 * The barrier of the block's threads [first, first + count); `lanes` are those in the caller's warp. The first warp's
 * members lead. Each other warp has its lane 0 among the members, which posts for it. All of a warp's members poll
 * together, since a GPU is slow to switch between a lane that spins and others that wait for it.
 */
COOP__OUTLINE void coop__mailbox_barrier(coop__u64 *boxes, coop__u32 thread, coop__u32 first, coop__u32 count,
                                         coop__lane_mask lanes, bool probes)
{
    coop__u32 tag = count << 16 | first, leader = first / COOP_WARP_SIZE, last = (first + count - 1) / COOP_WARP_SIZE;
    coop__u64 *own = boxes + 2ULL * (thread / COOP_WARP_SIZE);
    coop__sync_lanes(lanes); /* what the warp's members wrote comes before what any of them releases */
    if (thread / COOP_WARP_SIZE == leader) {
        COOP__ROLLED
        for (coop__u64 *box = own + 2; box <= boxes + 2ULL * last; box += 2)
            coop__await_post(box, probes ? box + 1 : 0, tag, COOP_BLOCK);
        coop__sync_lanes(lanes); /* every lane has seen every post before any is answered */
        COOP__ROLLED
        for (coop__u32 warp = leader + 1 + thread - first; warp <= last; warp += coop__popc(lanes))
            coop__store(boxes + 2ULL * warp, 8, 0, COOP_RELEASE, COOP_BLOCK);
        return;
    }
    if (thread % COOP_WARP_SIZE == 0) coop__store(own, 8, COOP__MESSAGE(tag, 0), COOP_RELEASE, COOP_BLOCK);
    coop__sync_lanes(lanes); /* no lane takes the last answer for this one */
    coop__await_answer(own, probes ? own + 1 : 0, COOP_BLOCK);
    coop__sync_lanes(lanes); /* every lane has seen the answer before lane 0 posts again */
}

#endif
