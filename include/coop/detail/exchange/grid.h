/* What all the blocks of a cooperative grid do together, through the workspace. */
#ifndef COOP__EXCHANGE_GRID_H
#define COOP__EXCHANGE_GRID_H

#include "barrier.h"

/* With a run-time operator, the analyzer loses the other fields of a coop__fold. */
/* NOLINTBEGIN(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.Assign) */

/* Up to this many blocks, each can afford to watch what all the others write: grid_barrier, grid_sum_f32. */
#define COOP__FEW_BLOCKS 256
/* Cycles for all blocks' stores to reach the cache. A poll before that only makes them slower: grid_sum_f32. */
#define COOP__STORE_CYCLES(blocks) ((blocks) <= 160 ? 450U : 700U)

/* The blocks' mailboxes follow this header. A launch leaves it fit for another of any size. */
typedef struct {
    coop__u32 arrivals; /* the top bit flips each round; the rest is 0 between rounds */
    coop__u32 apart[63];
    coop__u32 released; /* that top bit again, on a cache line that the arrivals do not disturb */
    coop__u32 spare[191];
    coop__u64 partials[2][COOP__SLOT_WORDS][COOP__FEW_BLOCKS]; /* messages, by round, word and block */
} coop__workspace_header;

COOP__STATIC_ASSERT(sizeof(coop__workspace_header) == COOP_WORKSPACE_BYTES(0),
                    "the workspace's header has another size");
COOP__STATIC_ASSERT(COOP_WORKSPACE_BYTES(1) - COOP_WORKSPACE_BYTES(0) == 8LL * COOP__MAX_WORDS,
                    "a mailbox has another size");

#define COOP__HEADER(c) ((coop__workspace_header *)(c)->workspace)
#define COOP__GRID_SIGNAL(c) ((c)->blocks <= COOP__FEW_BLOCKS ? &COOP__HEADER(c)->arrivals : &COOP__HEADER(c)->released)

/*
 * One thread arrives for its block. Returns the counter's top bit as it was, with bit 0 set in the last block to
 * arrive, which need not wait.
 */
COOP__LAZY coop__u32 coop__arrive_grid(const coop__context *c)
{
    coop__workspace_header *header = COOP__HEADER(c);
    coop__u32 share = COOP__SHARE_OF_TOP_BIT(c->block_id, c->blocks);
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
    while (!((coop__load(COOP__GRID_SIGNAL(c), 4, COOP_ACQUIRE, COOP_GRID) ^ began) & COOP__TOP_BIT)) continue;
}

COOP__LAZY void coop__sync_grid(const coop__context *c, bool aligned)
{
    coop__block_barrier(aligned); /* the whole block has arrived before one thread says so */
    if (c->thread == 0) {
        coop__u32 round = coop__arrive_grid(c);
        if (!(round & 1)) coop__await_grid(c, round);
    }
    coop__block_barrier(aligned); /* all threads learn that the other blocks have arrived */
}

/*
 * A few blocks can share their totals in one trip through the cache, with no fence: each publishes its own, in messages
 * whose tag is the number of the round, and fetches everybody's. The blocks share out the rewriting of all the
 * messages, even unused ones, so that none is ever stale. A launch learns the round from the message that its block is
 * next to write. Returns this round's messages. The block must pass a barrier between fetching them and its next call.
 */
COOP__LAZY const coop__u64 *coop__publish(coop__context *c, const coop__u32 *x, coop__u32 words)
{
    coop__workspace_header *header = COOP__HEADER(c);
    coop__u32 block = (coop__u32)c->block_id, blocks = (coop__u32)c->blocks;
    if (!c->state.grid_round_known) {
        coop__u32 even = COOP__TAG(coop__load(&header->partials[0][0][block], 8, COOP_RELAXED, COOP_GRID));
        coop__u32 odd = COOP__TAG(coop__load(&header->partials[1][0][block], 8, COOP_RELAXED, COOP_GRID));
        c->state.grid_round = odd - even == 1 ? odd : even;
        c->state.grid_round_known = true;
        coop__block_barrier(true); /* all threads have read the old round before one writes the new */
    }
    coop__u32 round = ++c->state.grid_round;
    COOP__ROLLED
    for (coop__u32 i = c->thread; block + i / COOP__SLOT_WORDS * blocks < COOP__FEW_BLOCKS; i += c->threads) {
        coop__u32 word = i % COOP__SLOT_WORDS, payload = x[0];
        /* A compiler would turn a choice into x[word], which keeps x in memory. */
        for (coop__u32 other = 1; other < words; other++) payload ^= (x[0] ^ x[other]) & (0U - (word == other));
        coop__store(&header->partials[round & 1][word][block + i / COOP__SLOT_WORDS * blocks], 8,
                    COOP__MESSAGE(round, payload), COOP_RELAXED, COOP_GRID);
    }
    coop__pause(COOP__STORE_CYCLES(blocks));
    return header->partials[round & 1][0];
}

/* Waits until all `words` messages, `stride` apart, have this tag, and takes their payloads. */
COOP__LAZY void coop__fetch(const coop__u64 *messages, coop__u32 stride, coop__u32 tag, coop__u32 *x, coop__u32 words,
                            coop_order order)
{
    for (bool fresh = false; !fresh;) {
        coop__u32 i = 0;
        fresh = true;
        do {
            coop__u64 message = coop__load(messages + (coop__u32)(i * stride), 8, order, COOP_GRID);
            fresh &= COOP__TAG(message) == tag;
            x[i] = (coop__u32)message;
        } while (COOP__NEXT(i, 1, words));
    }
}

/* NOLINTEND(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.Assign) */

#endif
