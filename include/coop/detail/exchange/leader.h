/*
 * Any run of whole blocks meets through its first block, the leader. Thread 0 of each other block posts in that
 * block's mailbox and waits for the answer. The leader's thread t serves the blocks of rank t, t + T and so on. The
 * mailboxes are in shared memory if the blocks share a cluster, and else in the workspace.
 */
#ifndef COOP__EXCHANGE_LEADER_H
#define COOP__EXCHANGE_LEADER_H

#include "../group/rules.h"
#include "cluster.h"
#include "grid.h"

typedef struct {
    coop__u32 count, rank; /* in blocks */
    coop__u32 first;       /* the leader's rank in the cluster, or its position in the grid */
    bool in_cluster;
    bool by_cluster; /* that position counts cluster by cluster */
} coop__block_run;

/* Checks that the team's blocks can wait for each other. */
COOP__LAZY coop__block_run coop__block_run_of(const coop__context *c, const coop__team *team, coop__site site)
{
    coop__block_run run = COOP__ZEROS;
    COOP__RULE(team->whole_blocks || (team->count % c->threads == 0 && team->rank % c->threads == c->thread), site,
               COOP__BAD_GROUP,
               "a group that spans blocks must hold whole ones for this, and it has %lld threads of blocks of %lld",
               team->count, c->threads, 0);
    run.count = team->whole_blocks ? (coop__u32)team->blocks : (coop__u32)team->count / c->threads;
    run.rank = team->whole_blocks ? (coop__u32)team->block_rank : (coop__u32)team->rank / c->threads;
    coop__u32 row = team->by_cluster ? c->cluster.blocks : c->cluster.row, in_row = c->cluster.rank % row;
    run.in_cluster = c->clustered && team->kind != COOP__KIND_GRID
                     && (team->reach <= COOP_CLUSTER || (run.rank <= in_row && run.count - run.rank <= row - in_row));
    COOP__RULE(
        run.in_cluster || c->cooperative, site, COOP__NOT_COOPERATIVE,
        "these %lld blocks are not all in one cluster, so they can wait for each other only in a COOP_COOPERATIVE_KERNEL",
        run.count, 0, 0);
    if (!run.in_cluster && !c->cooperative) coop__trap();

    run.by_cluster = c->clustered && team->by_cluster && !run.in_cluster;
    coop_index position = run.in_cluster   ? c->cluster.rank
                          : run.by_cluster ? c->cluster.id * c->cluster.blocks + c->cluster.rank
                                           : c->block_id;
    run.first = (coop__u32)position - run.rank;
    return run;
}

/* A run's tag has its count from bit 16, its first block from bit 1, and by_cluster. No cooperative grid has 2^15
 * blocks. */
#define COOP__RUN_TAG(run) ((run)->count << 16 | (run)->first << 1 | (run)->by_cluster)

/* The workspace has message 0 of every block, then message 1, and so on. In a cluster, the probe's flag follows them.
 */
#define COOP__MAILBOX_STRIDE(c, run) ((run)->in_cluster ? 1 : (coop__u32)(c)->blocks)

COOP__LAZY coop__u64 *coop__mailbox_of(const coop__context *c, const coop__block_run *run, coop__u32 rank)
{
    coop__u32 block = run->first + rank;
    if (run->in_cluster) return (coop__u64 *)coop__cluster_map(COOP__OBJECTS_AT(c, cluster_mailbox), block);
    return (coop__u64 *)(COOP__HEADER(c) + 1) + (run->by_cluster ? coop__block_at(block) : block);
}

/* Messages in a cluster order memory, since the leader must be done with a block before that exits. */
#define COOP__ORDER_IN(run, order) ((run)->in_cluster ? (order) : COOP_RELAXED)

/*
 * Writes messages [from, to) of a block's mailbox, with x[0] in the first. A post ends with message 0, so that a leader
 * that has seen that one meets no garbage in the others.
 */
COOP__LAZY void coop__send(const coop__context *c, const coop__block_run *run, coop__u32 rank, coop__u32 tag,
                           const coop__u32 *x, coop__u32 from, coop__u32 to)
{
    coop__u64 *box = coop__mailbox_of(c, run, rank);
    for (coop__u32 i = to; i-- > from;)
        coop__store(box + (coop__u32)(i * COOP__MAILBOX_STRIDE(c, run)), 8, COOP__MESSAGE(tag, x[i - from]),
                    COOP__ORDER_IN(run, COOP_RELEASE), COOP_GRID);
}

/* Posts x, and replaces it by the leader's answer. */
COOP__LAZY void coop__ask_leader(const coop__context *c, const coop__block_run *run, coop__u32 *x, coop__u32 words)
{
    coop__u64 *box = coop__mailbox_of(c, run, run->rank);
    coop__send(c, run, run->rank, COOP__RUN_TAG(run), x, 0, words);
    if (run->in_cluster) coop__await_answer(box, box + COOP__MAX_WORDS, COOP_GRID);
    coop__fetch(box, COOP__MAILBOX_STRIDE(c, run), 0, x, words, COOP__ORDER_IN(run, COOP_ACQUIRE));
}

COOP__LAZY void coop__collect(const coop__context *c, const coop__block_run *run, coop__u32 rank, coop__u32 *x,
                              coop__u32 words)
{
    coop__u64 *box = coop__mailbox_of(c, run, rank);
    if (run->in_cluster) coop__await_post(box, box + COOP__MAX_WORDS, COOP__RUN_TAG(run), COOP_GRID);
    coop__fetch(box, COOP__MAILBOX_STRIDE(c, run), COOP__RUN_TAG(run), x, words, COOP_RELAXED);
}

/* Visits the ranks of the followers that the leader's thread serves. */
#define COOP__EACH_FOLLOWER(rank, c, run) \
    COOP__ROLLED                          \
    for (coop__u32 rank = (c)->thread ? (c)->thread : (c)->threads; rank < (run)->count; rank += (c)->threads)

COOP__LAZY void coop__sync_block_run(coop__context *c, const coop__block_run *run)
{
    if (run->in_cluster) coop__await_cluster(c);
    coop__block_barrier(false); /* the whole block has arrived before one thread says so */
    if (run->rank > 0 && c->thread == 0) {
        coop__u64 *box = coop__mailbox_of(c, run, run->rank);
        coop__store(box, 8, COOP__MESSAGE(COOP__RUN_TAG(run), 0), COOP_RELEASE, COOP_GRID);
        coop__await_answer(box, run->in_cluster ? box + COOP__MAX_WORDS : 0, COOP_GRID);
    } else if (run->rank == 0) {
        COOP__EACH_FOLLOWER(rank, c, run)
        {
            coop__u64 *box = coop__mailbox_of(c, run, rank);
            coop__await_post(box, run->in_cluster ? box + COOP__MAX_WORDS : 0, COOP__RUN_TAG(run), COOP_GRID);
        }
    }
    coop__block_barrier(false); /* a follower's threads learn the answer, and the leader's that all have posted */
    if (run->rank > 0) return;
    COOP__EACH_FOLLOWER(rank, c, run) coop__store(coop__mailbox_of(c, run, rank), 8, 0, COOP_RELEASE, COOP_GRID);
}

#endif
