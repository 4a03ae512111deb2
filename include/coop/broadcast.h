/* One thread's value, for all. Every member calls, from the same statement, and names the same thread. */
#ifndef COOP__BROADCAST_H
#define COOP__BROADCAST_H

#include "position.h"
#include "reduce.h"

#define coop_broadcast(g, x, rank) COOP__ON_BYTES(coop__broadcast, COOP__AT(g, "coop_broadcast"), x, COOP__WHOLE(rank))
#define coop_broadcast_first(g, x) COOP__ON_BYTES(coop__broadcast, COOP__AT(g, "coop_broadcast_first"), x, 0)

/* In place, for any number of bytes. Virtual siblings pass the same size. */
#define coop_broadcast_bytes(g, value, size, rank) \
    ((void)coop__broadcast(COOP__AT(g, "coop_broadcast_bytes"), value, (coop__u64)(size), rank))

/* From the thread at a coop_dim3 position, which may be a literal with commas in it. The group is a whole block. */
#define coop_broadcast_from(block, x, ...) \
    COOP__ON_BYTES(coop__broadcast_from, COOP__AT(block, "coop_broadcast_from"), x, __VA_ARGS__)

COOP__LAZY_INLINE void coop__check_rank(const coop_group *g, coop_index rank)
{
    COOP__RULE(rank >= 0 && rank < g->members.count, g->site, COOP__BAD_RANK,
               "rank %lld does not exist in a group of %lld threads", rank, g->members.count, 0);
}

COOP__LAZY void *coop__broadcast(coop_group g, void *value, coop__u64 bytes, coop_index from)
{
    coop__u32 words[COOP__MAX_WORDS] = {0};
    coop__u64 done = 0, most = sizeof words;
    coop__check_rank(&g, from);
    COOP__SIBLINGS(&g, "sizes", bytes);
    coop__visit(g.site);
    if (bytes == 0) COOP__SHARED_WORK(&g, "ranks,sizes", from, bytes);
    if (bytes == 0) return value;
    if (g.members.rank == from) COOP__IF_CHECKED(coop__checked_source(value, bytes));
    do {
        coop__u32 now = (coop__u32)(bytes <= most ? bytes : COOP__MIN(bytes - done, most));
        COOP__COLLECTIVE(&g, "ranks,sizes", from, bytes);
        /* The others' values may be unwritten. A GPU reads them all the same, which saves it a choice. */
        words[(now - 1) / 4] = 0;
        if (COOP__PTX || g.members.rank == from) COOP__MOVE(words, (char *)value + done, now, 1);
        coop__group_broadcast(&g, words, (now + 3) / 4, from);
        COOP__COPY_MEMORY((char *)value + done, words, now);
    } while (COOP__NEXT(done, most, bytes));
    return value;
}

COOP__LAZY void *coop__broadcast_from(coop_group g, void *value, coop__u64 bytes, coop_dim3 at)
{
    coop_dim3 dims = coop_block_dims(g);
    COOP__RULE(g.members.count == g.context->threads && g.members.rank == g.context->thread, g.site, COOP__BAD_GROUP,
               "a position names a thread of a whole block, and this group has %lld threads of blocks of %lld",
               g.members.count, g.context->threads, 0);
    COOP__RULE(at.x >= 0 && at.x < dims.x && at.y >= 0 && at.y < dims.y && at.z >= 0 && at.z < dims.z, g.site,
               COOP__BAD_RANK, "the block has no thread at (%lld, %lld, %lld)", at.x, at.y, at.z);
    return coop__broadcast(g, value, bytes, at.x + dims.x * (at.y + dims.y * at.z));
}

#endif
