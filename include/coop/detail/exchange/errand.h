/*
 * Barriers and folds for any run of whole blocks, through a mailbox in each: in cluster memory if the blocks share a
 * cluster, else in the workspace. A kernel holds one copy of this, for all types, so it takes its arguments in memory.
 */
#ifndef COOP__EXCHANGE_ERRAND_H
#define COOP__EXCHANGE_ERRAND_H

#include "../group/rules.h"
#include "cluster.h"
#include "grid.h"

/* A barrier, which folds nothing and orders memory. */
#define COOP__NO_FOLD 0U

typedef struct coop__errand {
    coop__u32 thread, threads;
    coop__u32 count, rank; /* in blocks */
    coop__u32 first;       /* the first block's rank in the cluster, or its position in the grid */
    coop__u32 grid_blocks;
    bool by_cluster;
    coop__u64 *cluster_mailbox; /* null unless the blocks share a cluster */
    void *workspace;
    coop__u32 *slots; /* the block's piece_slots */

    coop__fold fold;
    coop__combiner *user;
    bool scans;
    /* In: the block's value. Out: the total; for a scan, the prefix, and then the total if there is room. */
    coop__u32 mail[COOP__MAX_WORDS];
} coop__errand;

#define COOP__SCAN_WORDS(fold) (COOP__IS_STRUCT(fold) ? COOP__WORDS(fold) : 2 * COOP__WORDS(fold))

typedef enum { COOP__POST, COOP__AWAIT, COOP__COLLECT, COOP__ANSWER } coop__mail_step;

/*
 * One step on words [from, to) of one block's mailbox, with x[0] for the first of them. A barrier's mail orders memory.
 * So does all mail in a cluster, where the leader must be done with a block before that exits.
 */
COOP__OUTLINE void coop__mail(const coop__errand *e, coop__mail_step step, coop__u32 rank, coop__u32 from, coop__u32 to,
                              coop__u32 *x)
{
    coop__u32 block = e->first + rank, key = COOP__KEY(e->count, e->first, e->by_cluster),
              stride = e->cluster_mailbox ? 1 : e->grid_blocks;
    coop__u64 *box = e->cluster_mailbox
                         ? (coop__u64 *)coop__cluster_map(e->cluster_mailbox, block)
                         : COOP__MAILBOX(e->workspace, stride, e->by_cluster ? coop__block_at(block) : block, 0);
    bool orders = e->cluster_mailbox || e->fold == COOP__NO_FOLD;
    COOP__ROLLED
    for (coop__u32 done = from; done < to; done++) {
        /* Word 0 is posted last and collected first, so that the leader meets no garbage in the others. */
        coop__u32 i = step == COOP__POST ? to - 1 - done : done, *payload = x + (i - from);
        coop__u64 *word = box + (coop__u32)(i * stride),
                  *doorbell = e->cluster_mailbox && i == 0 ? box + COOP__MAX_WORDS : 0;
        if (step == COOP__AWAIT)
            *payload = coop__await_answer(word, doorbell, orders ? COOP_ACQUIRE : COOP_RELAXED, COOP_GRID);
        else if (step == COOP__COLLECT)
            *payload = coop__collect(word, doorbell, key, orders ? COOP_ACQUIRE : COOP_RELAXED, COOP_GRID);
        else
            coop__store(word, 8, coop__letter(step == COOP__POST ? key : 0, *payload),
                        orders ? COOP_RELEASE : COOP_RELAXED, COOP_GRID);
    }
}

/* The first block leads. Its thread t serves the blocks of rank t, t + T and so on, as in coop__trade_with_grid. */
COOP__LAZY void coop__mail_all(const coop__errand *e, coop__mail_step step, coop__u32 from, coop__u32 to, coop__u32 *x)
{
    COOP__ROLLED
    for (coop__u32 rank = e->thread ? e->thread : e->threads; rank < e->count; rank += e->threads)
        coop__mail(e, step, rank, from, to, x);
}

COOP__OUTLINE void coop__copy_any(coop__u32 *to, const coop__u32 *from, coop__u32 words)
{
    COOP__ROLLED
    for (coop__u32 i = 0; i < words; i++) to[i] = from[i];
}

/* left = left op right, or just right if left holds nothing yet. */
COOP__OUTLINE void coop__append_any(const coop__errand *e, coop__u32 *left, bool has_left, const coop__u32 *right)
{
    if (has_left)
        coop__combine(COOP__LOADED_FOLD(e->fold), e->user, left, right);
    else
        coop__copy_any(left, right, COOP__WORDS(e->fold));
}

/*
 * The leader's threads below `count` each hold a value in x, and `total` is the fold of all that came earlier, if
 * `has_total`. Each x becomes the fold of all before it, if there is any, and the total takes them in.
 */
COOP__LAZY void coop__scan_leaders(const coop__errand *e, coop__u32 *x, coop__u32 count, coop__u32 *total,
                                   bool has_total)
{
    coop__u32 words = COOP__WORDS(e->fold), lane = e->thread % 32, warp = e->thread / 32, lower[COOP__MAX_WORDS];
    coop__u32 lanes = e->thread < count ? COOP__MIN(count - 32 * warp, 32) : 0;
    /* An inclusive scan, and then one more shuffle, by 1, for the exclusive one. */
    COOP__ROLLED
    for (coop__u32 distance = 1; lanes; distance *= 2) {
        coop__u32 reach = distance < lanes ? distance : 1;
        COOP__ROLLED
        for (coop__u32 i = 0; i < words; i++)
            lower[i] = coop__shuffle(COOP__ALL_LANES >> (32 - lanes), x[i], lane >= reach ? lane - reach : lane);
        if (distance >= lanes) break;
        coop__append_any(e, lower, lane >= distance, x);
        coop__copy_any(x, lower, words);
    }
    if (lane + 1 == lanes) coop__copy_any(e->slots + (coop__u32)(warp * 2 * COOP__PIECE_WORDS), x, words);
    coop__block_barrier(false); /* the warps' totals are written before any is read */
    COOP__ROLLED
    for (coop__u32 each = 0; 32 * each < count; each++, has_total = true) {
        if (each == warp && has_total) coop__copy_any(x, total, words);
        if (each == warp && lanes && lane > 0) coop__append_any(e, x, has_total, lower);
        coop__append_any(e, total, has_total, e->slots + (coop__u32)(each * 2 * COOP__PIECE_WORDS));
    }
    coop__block_barrier(false); /* and read before they are reused */
}

/* Every thread of the blocks calls. A fold follows a barrier of the block, so nobody still uses the slots. */
COOP__OUTLINE void coop__run_errand(coop__errand *e)
{
    coop__u32 words = COOP__WORDS(e->fold), posted = e->scans ? COOP__SCAN_WORDS(e->fold) : words ? words : 1;
    coop__u32 total_at = e->scans ? words : 0, total[COOP__MAX_WORDS];
    if (e->fold == COOP__NO_FOLD)
        coop__block_barrier(false); /* the whole block has arrived before one thread says so */
    if (e->rank > 0) {
        if (e->thread == 0) {
            coop__mail(e, COOP__POST, e->rank, 0, posted, e->mail);
            coop__mail(e, COOP__AWAIT, e->rank, 0, posted, e->slots);
        }
        coop__block_barrier(false); /* all threads learn the answer */
        if (e->fold == COOP__NO_FOLD) return;
        coop__copy_any(e->mail, e->slots, posted);
        coop__block_barrier(false); /* the answer is read before its slot is reused */
        return;
    }
    if (e->fold == COOP__NO_FOLD) {
        coop__mail_all(e, COOP__COLLECT, 0, 1, e->mail);
        coop__block_barrier(false); /* every block has arrived before any is let go */
        coop__mail_all(e, COOP__ANSWER, 0, 1, e->mail);
        return;
    }
    COOP__ROLLED
    for (coop__u32 start = 0; start < e->count; start += e->threads) {
        coop__u32 rank = start + e->thread;
        bool serves = rank > 0 && rank < e->count;
        if (serves) coop__mail(e, COOP__COLLECT, rank, 0, posted, e->mail);
        coop__scan_leaders(e, e->mail, COOP__MIN(e->count - start, e->threads), total, start > 0);
        if (serves && e->scans) coop__mail(e, COOP__ANSWER, rank, 0, words, e->mail);
    }
    if (total_at == posted) return;
    coop__mail_all(e, COOP__ANSWER, total_at, posted, total);
    coop__copy_any(e->mail + total_at, total, words);
}

/*
 * Every thread of a block holds that block's value in x, which becomes the fold of all. If `scans`, `prefix` gets the
 * fold of the blocks before, if there are any, and a struct has no total.
 */
COOP_FN void coop__send_errand(coop__context *c, const coop__team *team, coop__site site, coop__fold fold,
                               coop__combiner *user, coop__u32 *x, bool scans, coop__u32 *prefix)
{
    coop__u32 words = COOP__WORDS(fold), count = (coop__u32)team->blocks, rank = (coop__u32)team->block_rank;
    if (!team->whole_blocks) {
        COOP__RULE(team->count % c->threads == 0 && team->rank % c->threads == c->thread, site, COOP__BAD_GROUP,
                   "a group that spans blocks must hold whole ones for this, and it has %lld threads of blocks of %lld",
                   team->count, c->threads, 0);
        count = (coop__u32)team->count / c->threads;
        rank = (coop__u32)team->rank / c->threads;
    }
    coop__u32 row = team->by_cluster ? c->cluster.blocks : c->cluster.row, in_row = c->cluster.rank % row;
    bool in_cluster = c->clustered && rank <= in_row && count - rank <= row - in_row;
    COOP__RULE(
        in_cluster || c->cooperative, site, COOP__NOT_COOPERATIVE,
        "these %lld blocks are not all in one cluster, so they can wait for each other only in a COOP_COOPERATIVE_KERNEL",
        count, 0, 0);
    if (!in_cluster && !c->cooperative) coop__trap();
    if (!c->courier) return;
    if (in_cluster) coop__await_cluster(c);

    coop_index position = in_cluster         ? c->cluster.rank
                          : team->by_cluster ? c->cluster.id * c->cluster.blocks + c->cluster.rank
                                             : c->block_id;
    coop__errand e = {c->thread,
                      c->threads,
                      count,
                      rank,
                      (coop__u32)position - rank,
                      (coop__u32)c->blocks,
                      team->by_cluster && !in_cluster,
                      in_cluster ? (coop__u64 *)coop__scratch_address(c->cluster_mailbox) : 0,
                      c->workspace,
                      (coop__u32 *)coop__scratch_address(c->piece_slots),
                      fold,
                      user,
                      scans,
                      {0}};
    if (words) coop__copy_words(e.mail, x, words);
    c->courier(&e);
    if (scans) coop__copy_words(prefix, e.mail, words);
    if (words && !(scans && COOP__IS_STRUCT(fold))) coop__copy_words(x, e.mail + (scans ? words : 0), words);
}

#endif
