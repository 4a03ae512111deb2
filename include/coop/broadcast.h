/* One thread's value, for all. Every member calls, from the same statement, and names the same thread. */
#ifndef COOP__BROADCAST_H
#define COOP__BROADCAST_H

#include "reduce.h"

#define coop_broadcast(g, x, rank) COOP__ON_BYTES(coop__broadcast, COOP__AT(g, "coop_broadcast"), x, rank)
#define coop_broadcast_first(g, x) COOP__ON_BYTES(coop__broadcast, COOP__AT(g, "coop_broadcast_first"), x, 0)

/* In place, for any number of bytes. Virtual siblings pass the same size. */
#define coop_broadcast_bytes(g, value, size, rank) \
    ((void)coop__broadcast(COOP__AT(g, "coop_broadcast_bytes"), value, (coop__u64)(size), rank))

/* From the thread at a coop_dim3 position, which may be a literal with commas in it. The group is a whole block. */
#define coop_broadcast_from(block, x, ...) \
    COOP__ON_BYTES(coop__broadcast_from, COOP__AT(block, "coop_broadcast_from"), x, __VA_ARGS__)

COOP__INLINE void coop__check_rank(const coop_group *g, coop_index rank)
{
    COOP__RULE(rank >= 0 && rank < g->members.count, g->site, COOP__BAD_RANK,
               "rank %lld does not exist in a group of %lld threads", rank, g->members.count, 0);
}

COOP__LAZY void coop__broadcast_words(const coop_group *g, coop__u32 *x, coop__u32 words, coop_index from)
{
    coop__context *c = g->context;
    coop__part part = coop__part_of_group(g);
    coop__announce(c, &g->members, g->site, true, (coop__u64)from << 8 | words);
    coop__u32 block = part.spans ? (coop__u32)from / part.count : 0;
    coop__part_broadcast(&part, x, words, (coop__u32)from - block * part.count);
    if (!part.spans) return;
    if (g->members.is_cluster) {
        coop__copy_words(x, coop__gather_cluster(c, x, words).base + (coop__u32)(block * words), words);
        return;
    }
    /* The source's block gives its words to an OR, and every other block gives zeros. */
    if ((coop__u32)g->members.rank / part.count != block)
        coop__set_neutral(COOP__NUMBERS(COOP__U32, COOP_OR, words), x);
    coop__send_errand(c, &g->members, g->site, COOP__NUMBERS(COOP__U32, COOP_OR, words), 0, x, false, 0);
}

COOP__LAZY void *coop__broadcast(coop_group g, void *value, coop__u64 bytes, coop_index from)
{
    coop__u32 words[COOP__MAX_WORDS];
    coop__u64 done = 0, most = sizeof words;
    coop__check_rank(&g, from);
    coop__visit(g.site);
    if (bytes == 0) return value;
    do {
        coop__u32 now = (coop__u32)(bytes <= most ? bytes : COOP__MIN(bytes - done, most));
#ifdef COOP__CHECKED /* only the source's bytes are used, and they may end in unwritten ones */
        for (coop__u32 i = 0; i < (now + 3) / 4; i++) words[i] = 0;
        if (g.members.rank == from && done == 0) coop__checked_source(value, bytes);
        if (g.members.rank == from) coop__checked_chunk(words, (char *)value + done, now);
#else
        coop__read_words(words, (char *)value + done, now);
#endif
        coop__broadcast_words(&g, words, (now + 3) / 4, from);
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
