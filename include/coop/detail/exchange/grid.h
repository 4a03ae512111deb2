/* What all the blocks of a cooperative grid do together, through the workspace. */
#ifndef COOP__EXCHANGE_GRID_H
#define COOP__EXCHANGE_GRID_H

#include "../value/fold.h"
#include "mailbox.h"

/* With a run-time operator, the analyzer loses the other fields of a coop__fold. */
/* NOLINTBEGIN(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.Assign) */

/* Up to this many blocks, each can afford to watch what all the others write: grid_barrier, grid_sum_f32. */
#define COOP__FEW_BLOCKS 256
/* Cycles for a store to reach the cache. A poll before that only makes the store slower: grid_sum_f32. */
#define COOP__STORE_CYCLES 500

/* The blocks' mailboxes follow this header. A launch leaves it fit for another of any size. */
typedef struct {
    coop__u32 arrivals; /* the top bit flips each round; the rest is 0 between rounds */
    coop__u32 apart[63];
    coop__u32 released; /* that top bit again, on a cache line that the arrivals do not disturb */
    coop__u32 spare[191];
    coop__u64 notices[2][COOP__FEW_BLOCKS][COOP__SLOT_WORDS];
} coop__workspace_header;

COOP__STATIC_ASSERT(sizeof(coop__workspace_header) == COOP_WORKSPACE_BYTES(0),
                    "the workspace's header has another size");
COOP__STATIC_ASSERT(COOP_WORKSPACE_BYTES(1) - COOP_WORKSPACE_BYTES(0) == 8LL * COOP__MAX_WORDS,
                    "a mailbox has another size");

COOP__INLINE coop__workspace_header *coop__header(const coop__context *c)
{
    return (coop__workspace_header *)c->workspace;
}

#define COOP__TOP_BIT 0x80000000U

COOP__INLINE const coop__u32 *coop__grid_signal(const coop__context *c)
{
    return c->blocks <= COOP__FEW_BLOCKS ? &coop__header(c)->arrivals : &coop__header(c)->released;
}

/*
 * One thread arrives for its block. The blocks' shares add up to the top bit. Returns that bit as it was, with bit 0
 * set in the last block to arrive, which need not wait.
 */
COOP__LAZY coop__u32 coop__arrive_grid(const coop__context *c)
{
    coop__workspace_header *header = coop__header(c);
    coop__u32 share = c->block_id == 0 ? COOP__TOP_BIT - ((coop__u32)c->blocks - 1) : 1;
    /* Releases what the block wrote, and acquires for the last block what the others did. */
    coop__u32 before =
        (coop__u32)coop__update(&header->arrivals, COOP__ATOMIC_ADD, COOP__U32, share, 0, COOP_ACQ_REL, COOP_GRID);
    bool is_last = (before ^ (before + share)) & COOP__TOP_BIT;
    /* Where nobody watches `released`, it is only kept in step for a later launch. */
    if (is_last && c->blocks <= COOP__FEW_BLOCKS)
        coop__store(&header->released, 4, before + share, COOP_RELAXED, COOP_GRID);
    else if (is_last)
        coop__store(&header->released, 4, before + share, COOP_RELEASE, COOP_GRID);
    return (before & COOP__TOP_BIT) | is_last;
}

/* Waits for the end of the round that began with this top bit. */
COOP__LAZY void coop__await_grid(const coop__context *c, coop__u32 began)
{
    while (!((coop__load(coop__grid_signal(c), 4, COOP_ACQUIRE, COOP_GRID) ^ began) & COOP__TOP_BIT)) continue;
}

/*
 * Notices let a few blocks share a value in one trip through the cache, with no fence: each word carries the number of
 * its round. The blocks share out the rewriting of all notices, even unused ones, so that none is ever stale, and a
 * launch learns the round from the notice that its block is next to write.
 */
COOP_FN void coop__post_notice(coop__context *c, const coop__u32 *x, coop__u32 words)
{
    coop__workspace_header *header = coop__header(c);
    coop__u32 block = (coop__u32)c->block_id, blocks = (coop__u32)c->blocks;
    if (!c->grid_round_known) {
        coop__u32 even = coop__key_of(coop__load(header->notices[0][block], 8, COOP_RELAXED, COOP_GRID));
        coop__u32 odd = coop__key_of(coop__load(header->notices[1][block], 8, COOP_RELAXED, COOP_GRID));
        c->grid_round = odd - even == 1 ? odd : even;
        c->grid_round_known = true;
        coop__block_barrier(true); /* all threads have read the old round before one writes the new */
    }
    coop__u32 round = ++c->grid_round;
    COOP__ROLLED
    for (coop__u32 i = c->thread; block + i / COOP__SLOT_WORDS * blocks < COOP__FEW_BLOCKS; i += c->threads) {
        coop__u32 word = i % COOP__SLOT_WORDS, payload = x[0];
        for (coop__u32 other = 1; other < words; other++) payload = word == other ? x[other] : payload;
        coop__store(&header->notices[round & 1][block + i / COOP__SLOT_WORDS * blocks][word], 8,
                    coop__letter(round, payload), COOP_RELAXED, COOP_GRID);
    }
    coop__pause(COOP__STORE_CYCLES);
}

/* The mailboxes follow the header: word 0 of every block, then word 1, and so on. */
#define COOP__MAILBOX(workspace, blocks, block, i) \
    ((coop__u64 *)((coop__workspace_header *)(workspace) + 1) + (coop__u32)((i) * (blocks) + (block)))

/* The key of a run of blocks. No cooperative grid has 2^15 of them. */
#define COOP__KEY(count, first, by_cluster) ((count) << 16 | (first) << 1 | (by_cluster))

/* Waits until all `words` letters, `stride` apart, have this key, and takes their payloads. */
COOP_FN void coop__read_letters(const coop__u64 *letters, coop__u32 stride, coop__u32 key, coop__u32 *x,
                                coop__u32 words)
{
    for (bool fresh = false; !fresh;) {
        coop__u32 i = 0;
        fresh = true;
        do {
            coop__u64 letter = coop__load(letters + (coop__u32)(i * stride), 8, COOP_RELAXED, COOP_GRID);
            fresh &= coop__key_of(letter) == key;
            x[i] = (coop__u32)letter;
        } while (COOP__NEXT(i, 1, words));
    }
}

COOP_FN void coop__write_letters(coop__u64 *letters, coop__u32 stride, coop__u32 key, const coop__u32 *x,
                                 coop__u32 words)
{
    coop__u32 i = 0;
    do coop__store(letters + (coop__u32)(i * stride), 8, coop__letter(key, x[i]), COOP_RELAXED, COOP_GRID);
    while (COOP__NEXT(i, 1, words));
}

#define COOP__USES_NOTICES(c, words) ((words) <= COOP__SLOT_WORDS && (c)->blocks <= COOP__FEW_BLOCKS)

/*
 * All threads hold their block's numbers in x, and get others, whose reduction over the block is the grid's. With
 * notices, every block reads them all, and that reduction's barrier comes before its next notice. Otherwise only the
 * first block does, and must then call coop__answer_grid; in the others, one thread waits for that answer.
 */
COOP_FN void coop__trade_with_grid(coop__context *c, coop__fold fold, coop__u32 *x)
{
    coop__u32 words = COOP__WORDS(fold), blocks = (coop__u32)c->blocks, key = COOP__KEY(blocks, 0, 0),
              other[COOP__MAX_WORDS];
    coop__u32 first = c->thread, end = blocks, stride = blocks, apart = 1;
    coop__u64 *letters = COOP__MAILBOX(c->workspace, blocks, 0, 0);
    bool keeps_own = false;
    if (COOP__USES_NOTICES(c, words)) {
        coop__post_notice(c, x, words);
        key = c->grid_round;
        letters = coop__header(c)->notices[key & 1][0];
        stride = 1;
        apart = COOP__SLOT_WORDS;
    } else if (c->block_id == 0) {
        keeps_own = c->thread == 0;
        first = keeps_own ? c->threads : first;
    } else {
        first = (coop__u32)c->block_id;
        end = c->thread == 0 ? first + 1 : 0;
        if (c->thread == 0) coop__write_letters(letters + first, stride, key, x, words);
        key = 0;
    }
    if (!keeps_own) coop__set_neutral(fold, x);
    COOP__ROLLED
    for (coop__u32 block = first; block < end; block += c->threads) {
        coop__read_letters(letters + (coop__u32)(block * apart), stride, key, other, words);
        coop__combine(fold, 0, x, other);
    }
}

COOP_FN void coop__answer_grid(const coop__context *c, const coop__u32 *x, coop__u32 words)
{
    coop__u32 blocks = (coop__u32)c->blocks;
    if (COOP__USES_NOTICES(c, words) || c->block_id != 0) return;
    COOP__ROLLED
    for (coop__u32 block = c->thread ? c->thread : c->threads; block < blocks; block += c->threads)
        coop__write_letters(COOP__MAILBOX(c->workspace, blocks, block, 0), blocks, 0, x, words);
}

/* NOLINTEND(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.Assign) */

#endif
