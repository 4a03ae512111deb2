/*
 * The barrier of any range of warps or blocks, which needs no hardware and nothing allocated.
 *
 * Each member has a word of its own: a key in the upper half and a payload in the lower. It posts the key of the group
 * that it waits in. That group's leader collects the word, and answers by overwriting it with a key of 0. Groups with
 * different leaders or sizes have different keys, so they can overlap freely.
 *
 * Shared memory starts as garbage, which might look like a key. So the leader first knocks: it sets the member's
 * doorbell, which a member clears whenever it waits in any group. From then on the word is known to be real.
 */
#ifndef COOP__EXCHANGE_MAILBOX_H
#define COOP__EXCHANGE_MAILBOX_H

#include "../group/context.h"

COOP__INLINE coop__u64 coop__letter(coop__u32 key, coop__u32 payload) { return (coop__u64)key << 32 | payload; }
COOP__INLINE coop__u32 coop__key_of(coop__u64 letter) { return (coop__u32)(letter >> 32); }

COOP_FN void coop__clear_doorbell(coop__u64 *doorbell, coop_level scope)
{
    coop__store(doorbell, 8, 0, COOP_RELEASE, scope); /* the member's word is real before the leader trusts it */
}

/* The member's side, once it has posted. Returns the answer. `doorbell` is null where the leader will not knock. */
COOP_FN coop__u32 coop__await_answer(const coop__u64 *word, coop__u64 *doorbell, coop_order order, coop_level scope)
{
    if (doorbell) coop__clear_doorbell(doorbell, scope);
    for (;;) {
        coop__u64 letter = coop__load(word, 8, order, scope);
        if (coop__key_of(letter) == 0) return (coop__u32)letter;
        if (doorbell && coop__load(doorbell, 8, COOP_RELAXED, scope)) coop__clear_doorbell(doorbell, scope);
    }
}

/* The leader's side. Returns the payload. */
COOP_FN coop__u32 coop__collect(const coop__u64 *word, coop__u64 *doorbell, coop__u32 key, coop_order order,
                                coop_level scope)
{
    if (doorbell) {
        coop__store(doorbell, 8, 1, COOP_RELAXED, scope);
        while (coop__load(doorbell, 8, COOP_ACQUIRE, scope)) continue; /* pairs with coop__clear_doorbell */
    }
    for (;;) {
        coop__u64 letter = coop__load(word, 8, order, scope);
        if (coop__key_of(letter) == key) return (coop__u32)letter;
    }
}

/*
 * The barrier of the block's threads [first, first + count), which lie in several warps; `lanes` are those in the
 * caller's. The first warp's members lead. In each other warp, lane 0 is a member, and posts for its warp.
 */
COOP__OUTLINE void coop__mailbox_barrier(coop__u64 *boxes, coop__u32 thread, coop__u32 first, coop__u32 count,
                                         coop__u32 lanes, bool knock)
{
    coop__u32 key = count << 16 | first, leaders = 32 - first % 32, last = (first + count - 1) / 32;
    coop__sync_lanes(lanes); /* what the warp's members wrote comes before what any of them releases */
    if (thread - first < leaders) {
        coop__u32 own = first / 32 + 1 + (thread - first);
        for (coop__u32 warp = own; warp <= last; warp += leaders) {
            coop__u64 *box = boxes + 2ULL * warp;
            coop__collect(box, knock ? box + 1 : 0, key, COOP_ACQUIRE, COOP_BLOCK);
        }
        coop__sync_lanes(lanes); /* every warp has arrived before any is let go */
        for (coop__u32 warp = own; warp <= last; warp += leaders)
            coop__store(boxes + 2ULL * warp, 8, 0, COOP_RELEASE, COOP_BLOCK);
        return;
    }
    if (thread % 32 == 0) {
        coop__u64 *box = boxes + 2ULL * (thread / 32);
        coop__store(box, 8, coop__letter(key, 0), COOP_RELEASE, COOP_BLOCK);
        coop__await_answer(box, knock ? box + 1 : 0, COOP_ACQUIRE, COOP_BLOCK);
    }
    coop__sync_lanes(lanes); /* the other lanes wait for lane 0's answer */
}

#endif
