/* What all the blocks of a cooperative grid do together, through the workspace. */
#ifndef COOP__DETAIL_GRID_H
#define COOP__DETAIL_GRID_H

#include "fold.h"
#include "mailbox.h"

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
COOP_FN coop__u32 coop__arrive_grid(const coop__context *c)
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
COOP_FN void coop__await_grid(const coop__context *c, coop__u32 began)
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

/* The block must pass a barrier after reading, so that its next notice tells the others that it is done with these. */
COOP_FN void coop__read_notice(const coop__context *c, coop__u32 block, coop__u32 *x, coop__u32 words)
{
    const coop__u64 *notice = coop__header(c)->notices[c->grid_round & 1][block];
    for (bool fresh = false; !fresh;) {
        fresh = true;
        for (coop__u32 i = 0; i < words; i++) {
            coop__u64 letter = coop__load(notice + i, 8, COOP_RELAXED, COOP_GRID);
            fresh &= coop__key_of(letter) == c->grid_round;
            x[i] = (coop__u32)letter;
        }
    }
}

#endif
