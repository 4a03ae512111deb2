/* The blocks of a group that has several, and their mailboxes: in cluster memory if they can be, else in the workspace.
 */
#ifndef COOP__DETAIL_SPAN_H
#define COOP__DETAIL_SPAN_H

#include "cluster.h"
#include "grid.h"
#include "rules.h"

typedef struct {
    coop__context *context;
    coop__u32 count, rank;
    coop__u32 first; /* its rank in the cluster, or its position in the grid */
    bool in_cluster, by_cluster;
    bool is_cluster, is_grid; /* all of it */
} coop__span;

COOP_FN coop__span coop__span_of(coop__context *c, const coop__team *team, coop__site site)
{
    coop_index blocks = team->blocks, rank = team->block_rank;
    if (!team->whole_blocks) {
        blocks = team->count / c->threads;
        rank = team->rank / c->threads;
        COOP__RULE(team->count % c->threads == 0 && team->rank % c->threads == c->thread, site, COOP__BAD_GROUP,
                   "a group that spans blocks must hold whole ones for this, and it has %lld threads of blocks of %lld",
                   team->count, c->threads, 0);
    }
    coop__span span = {c, (coop__u32)blocks, (coop__u32)rank, 0, false, team->by_cluster, false, false};
    span.is_grid = team->reach > COOP_CLUSTER && c->cooperative && blocks == c->blocks;
    if (c->clustered && !span.is_grid) {
        coop__u32 own = coop__rank_in_cluster(c), row = team->by_cluster ? c->cluster_blocks : coop__cluster_row(c);
        span.in_cluster = team->reach <= COOP_CLUSTER || (rank <= own % row && blocks - rank <= row - own % row);
        span.is_cluster = span.in_cluster && blocks == c->cluster_blocks;
        span.first = own - span.rank;
    }
    if (span.in_cluster) return span;
    COOP__RULE(
        c->cooperative, site, COOP__NOT_COOPERATIVE,
        "these %lld blocks are not all in one cluster, so they can wait for each other only in a COOP_COOPERATIVE_KERNEL",
        blocks, 0, 0);
    if (!c->cooperative) coop__trap();
    span.first =
        (coop__u32)(team->by_cluster ? coop__cluster_id(c) * c->cluster_blocks + coop__rank_in_cluster(c) : c->block_id)
        - span.rank;
    return span;
}

COOP__INLINE coop_level coop__span_scope(const coop__span *span) { return span->in_cluster ? COOP_CLUSTER : COOP_GRID; }

/* No cooperative grid has 2^15 blocks. */
COOP__INLINE coop__u32 coop__span_key(const coop__span *span)
{
    return span->count << 16 | span->first << 1 | span->by_cluster;
}

/* Word `i` of the mailbox of the block of this rank. A mailbox in a cluster has a doorbell after its last word. */
COOP_FN coop__u64 *coop__span_word(const coop__span *span, coop__u32 rank, coop__u32 i)
{
    const coop__context *c = span->context;
    coop__u32 block = span->first + rank;
    if (span->in_cluster)
        return (coop__u64 *)coop__cluster_map((coop__u64 *)coop__scratch_address(c->cluster_mailbox) + i, block);
    if (span->by_cluster) block = coop__block_at(c, block);
    return (coop__u64 *)(coop__header(c) + 1) + (coop__u32)(i * (coop__u32)c->blocks + block);
}

COOP_FN coop__u64 *coop__span_doorbell(const coop__span *span, coop__u32 rank, coop__u32 i)
{
    return span->in_cluster && i == 0 ? coop__span_word(span, rank, COOP__MAX_WORDS) : 0;
}

/*
 * The first block leads, and its thread t serves the blocks of rank t, t + T and so on in every kind of call. With
 * `orders`, the mail orders memory. In a cluster it always does: the leader must be done with a block before that
 * exits.
 */
COOP__INLINE coop_order coop__mail_order(const coop__span *span, bool orders, coop_order order)
{
    return orders || span->in_cluster ? order : COOP_RELAXED;
}

/* One thread of another block: posts x, and replaces it with the leader's answer. */
COOP_FN void coop__ask_leader(const coop__span *span, coop__u32 *x, coop__u32 words, bool orders)
{
    coop_level scope = coop__span_scope(span);
    /* Word 0 goes last, so that a leader who has seen it meets no garbage in the others. */
    for (coop__u32 i = words; i-- > 0;)
        coop__store(coop__span_word(span, span->rank, i), 8, coop__letter(coop__span_key(span), x[i]),
                    coop__mail_order(span, orders, COOP_RELEASE), scope);
    for (coop__u32 i = 0; i < words; i++)
        x[i] = coop__await_answer(coop__span_word(span, span->rank, i), coop__span_doorbell(span, span->rank, i),
                                  coop__mail_order(span, orders, COOP_ACQUIRE), scope);
}

COOP_FN void coop__collect_block(const coop__span *span, coop__u32 rank, coop__u32 *x, coop__u32 words, bool orders)
{
    for (coop__u32 i = 0; i < words; i++)
        x[i] = coop__collect(coop__span_word(span, rank, i), coop__span_doorbell(span, rank, i), coop__span_key(span),
                             coop__mail_order(span, orders, COOP_ACQUIRE), coop__span_scope(span));
}

/* Answers words [first, first + words) of one block. */
COOP_FN void coop__answer_block(const coop__span *span, coop__u32 rank, coop__u32 first, const coop__u32 *x,
                                coop__u32 words, bool orders)
{
    for (coop__u32 i = 0; i < words; i++)
        coop__store(coop__span_word(span, rank, first + i), 8, x[i], coop__mail_order(span, orders, COOP_RELEASE),
                    coop__span_scope(span));
}

/* The same answer to every block that the calling thread of the leader serves. */
COOP_FN void coop__answer_all(const coop__span *span, coop__u32 first, const coop__u32 *x, coop__u32 words, bool orders)
{
    const coop__context *c = span->context;
    COOP__ROLLED
    for (coop__u32 rank = c->thread ? c->thread : c->threads; rank < span->count; rank += c->threads)
        coop__answer_block(span, rank, first, x, words, orders);
}

#endif
