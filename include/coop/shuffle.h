/* Another thread's value, chosen by each thread for itself, in a group within one block. Every member calls. */
#ifndef COOP__SHUFFLE_H
#define COOP__SHUFFLE_H

#include "broadcast.h"
#include "detail/exchange/shuffle.h"

typedef enum { COOP__AT_RANK, COOP__BELOW, COOP__ABOVE, COOP__ACROSS } coop__direction;

#define coop_shuffle(g, x, rank) \
    COOP__ON_BYTES(coop__shuffle_bytes, COOP__AT(g, "coop_shuffle"), x, COOP__AT_RANK, COOP__WHOLE(rank))

/* From rank - delta, rank + delta or rank ^ mask. Past the group's edge, a thread gets its own x. */
#define coop_shuffle_up(g, x, delta) \
    COOP__ON_BYTES(coop__shuffle_bytes, COOP__AT(g, "coop_shuffle_up"), x, COOP__BELOW, COOP__WHOLE(delta))
#define coop_shuffle_down(g, x, delta) \
    COOP__ON_BYTES(coop__shuffle_bytes, COOP__AT(g, "coop_shuffle_down"), x, COOP__ABOVE, COOP__WHOLE(delta))
#define coop_shuffle_xor(g, x, mask) \
    COOP__ON_BYTES(coop__shuffle_bytes, COOP__AT(g, "coop_shuffle_xor"), x, COOP__ACROSS, COOP__WHOLE(mask))

COOP__LAZY void *coop__shuffle_bytes(coop_group g, void *value, coop__u64 bytes, coop__direction direction,
                                     coop_index by)
{
    COOP__RULE(COOP__WITHIN_BLOCK(&g.members), g.site, COOP__BAD_GROUP,
               "a shuffle needs a group within one block, and these %lld threads lie in several", g.members.count, 0,
               0);
    COOP__COLLECTIVE(&g, "", 0);
    coop__part part = coop__part_of_group(&g);
    coop__u64 rank = part.rank, step = (coop__u64)by;
    coop__u64 from = direction == COOP__AT_RANK ? step
                     : direction == COOP__BELOW ? rank - step
                     : direction == COOP__ABOVE ? rank + step
                                                : rank ^ step;
    if (direction == COOP__AT_RANK)
        coop__check_rank(&g, by);
    else if (from >= part.count)
        from = rank;
    for (coop__u64 done = 0; done < bytes; done += 4) {
        coop__u32 word, now = bytes - done < 4 ? (coop__u32)(bytes - done) : 4;
        coop__read_words(&word, (char *)value + done, now);
        word = coop__part_shuffle(&part, word, (coop__u32)from);
        COOP__COPY_MEMORY((char *)value + done, &word, now);
    }
    return value;
}

#endif
