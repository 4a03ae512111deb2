/*
 * The board: scratch memory where the blocks of one launch post values for later blocks.
 *
 * Each block draws a ticket as it starts, and waits only for blocks that drew before it. Those are running or done, so
 * no order of scheduling can hang. Each word of a notice holds 32 bits of the value and the launch's stamp. So a word
 * vouches for itself, with no fence, and an earlier launch's notices need no clearing. The stamp counts launches in the
 * board itself, so that replaying a graph works too.
 */
#ifndef COOP__ALGORITHMS_BOARD_H
#define COOP__ALGORITHMS_BOARD_H

#include "value.h"

typedef unsigned long long board_word;

/* The header. */
enum {
    TICKETS, /* launches above, and this launch's tickets below */
    EXTENT,  /* the most notices that any launch had */
};

#define STAMP_BIT 0x80000000U      /* no stamp is 0, as new scratch is */
#define SWEEP_LAUNCHES 0x40000000U /* half of those after which a stamp comes round */

typedef struct {
    board_word *words;
    unsigned stamp, number;
    bool is_last;   /* to be drawn */
    unsigned count; /* of the blocks that draw one. A block that is alone leaves the board untouched */
} ticket;

/* One thread of each block calls, and passes the result to share_ticket. It need not wait for it meanwhile. */
COOP_FN board_word draw_ticket(board_word *board, unsigned count)
{
    return count > 1 ? coop_atomic_add(&board[TICKETS], 1) : 0;
}

COOP_FN ticket share_ticket(coop_group block, board_word *board, unsigned count, board_word drawn)
{
    COOP_SHARED(board_word, shown, 1);
    if (coop_thread_rank(block) == 0) *shown = drawn;
    coop_sync_aligned(block); /* the ticket is written before any thread reads it */
    ticket own = {board, (unsigned)(*shown >> 32) | STAMP_BIT, (unsigned)*shown, (unsigned)*shown == count - 1, count};
    return own;
}

COOP_FN ticket take_ticket(coop_group block, board_word *board, unsigned count)
{
    return share_ticket(block, board, count, coop_thread_rank(block) == 0 ? draw_ticket(board, count) : 0);
}

/*
 * In a launch that is resident all at once, no block can keep another from starting. A tile may then go by its block's
 * number, and be fetched while the ticket is on its way: scan_small. begin_turn gives the number, and end_turn the
 * ticket.
 */
typedef struct {
    board_word drawn;
    ticket own;
} turn;

COOP_FN unsigned begin_turn(coop_group block, const coop__job *job, turn *t)
{
    unsigned count = (unsigned)coop_num_blocks(block);
    ticket none = {job->board, 0, (unsigned)coop_block_id(block), false, count};
    t->drawn = coop_thread_rank(block) == 0 ? draw_ticket(job->board, count) : 0;
    t->own = job->is_resident ? none : share_ticket(block, job->board, count, t->drawn);
    return t->own.number;
}

COOP_FN ticket end_turn(coop_group block, const coop__job *job, const turn *t)
{
    if (!job->is_resident || t->own.count == 1) return t->own;
    ticket own = share_ticket(block, job->board, t->own.count, t->drawn);
    own.number = t->own.number;
    return own;
}

enum { VALUE_WORDS = sizeof(value) / 4 };

typedef union {
    value whole;
    unsigned parts[VALUE_WORDS];
} notice;

COOP_FN board_word *notice_at(ticket own, unsigned place)
{
    return own.words + BOARD_HEADER_WORDS + (size_t)place * NOTICE_WORDS;
}

COOP_FN void post(ticket own, unsigned place, value x)
{
    notice posted = {x};
    for (int i = 0; i < VALUE_WORDS; i++)
        coop_atomic_store(notice_at(own, place) + i, (board_word)own.stamp << 32 | posted.parts[i]);
}

COOP_FN value await(ticket own, unsigned place)
{
    notice seen;
    bool is_stale;
    do {
        is_stale = false;
        for (int i = 0; i < VALUE_WORDS; i++) {
            board_word word = coop_atomic_load(notice_at(own, place) + i);
            seen.parts[i] = (unsigned)word;
            is_stale |= word >> 32 != own.stamp;
        }
    } while (is_stale);
    return seen.whole;
}

/* Erases the notices of earlier launches, before their stamps come round. This launch may still be posting. */
COOP_FN void sweep(ticket own, board_word notices)
{
    board_word *word = notice_at(own, 0);
    COOP__ROLLED
    for (board_word *end = word + notices * NOTICE_WORDS; word < end; word++) {
        board_word seen = coop_atomic_load(word);
        if (seen >> 32 != own.stamp) coop_atomic_cas(word, seen, 0);
    }
}

/* Every block calls. The one with the last ticket readies the board for the next launch. */
COOP_FN void leave_board(coop_group block, ticket own, unsigned notices)
{
    if (!own.is_last || own.count == 1 || coop_thread_rank(block) != 0) return;
    coop_atomic_store(&own.words[TICKETS], (board_word)(own.stamp + 1) << 32);
    coop_atomic_max(&own.words[EXTENT], notices);
    if (own.stamp % SWEEP_LAUNCHES == SWEEP_LAUNCHES - 1) sweep(own, coop_atomic_load(&own.words[EXTENT]));
}

#endif
