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

/* The block's first thread draws, and need not wait for the answer until it shows that to the others. */
COOP_FN board_word draw_ticket(coop_group block, board_word *board, unsigned count)
{
    return count > 1 && coop_thread_rank(block) == 0 ? coop_atomic_add(&board[TICKETS], 1) : 0;
}

COOP_FN board_word *shown_ticket(void)
{
    COOP_SHARED(board_word, shown, 1);
    return shown;
}

COOP_FN void show_ticket(coop_group block, board_word drawn)
{
    if (coop_thread_rank(block) == 0) *shown_ticket() = drawn;
}

/* The block has passed a barrier since the ticket was shown. */
COOP_FN ticket read_ticket(board_word *board, unsigned count)
{
    board_word shown = *shown_ticket();
    ticket own = {board, (unsigned)(shown >> 32) | STAMP_BIT, (unsigned)shown, (unsigned)shown == count - 1, count};
    return own;
}

COOP_FN ticket share_ticket(coop_group block, board_word *board, unsigned count, board_word drawn)
{
    show_ticket(block, drawn);
    coop_sync_aligned(block); /* the ticket is written before any thread reads it */
    return read_ticket(board, count);
}

COOP_FN ticket take_ticket(coop_group block, board_word *board, unsigned count)
{
    return share_ticket(block, board, count, draw_ticket(block, board, count));
}

/*
 * In a launch that is resident all at once, no block can keep another from starting. A tile may then go by its block's
 * number, and be fetched before the ticket is drawn: arrays_in_graph. begin_turn gives the number. continue_turn
 * follows the fetch, and after a barrier, ticket_of_turn gives the ticket.
 */
COOP_FN unsigned begin_turn(coop_group block, const coop__job *job)
{
    if (job->is_resident) return (unsigned)coop_block_id(block);
    return take_ticket(block, job->board, (unsigned)coop_num_blocks(block)).number;
}

COOP_FN void continue_turn(coop_group block, const coop__job *job)
{
    if (job->is_resident) show_ticket(block, draw_ticket(block, job->board, (unsigned)coop_num_blocks(block)));
}

COOP_FN ticket ticket_of_turn(coop_group block, const coop__job *job)
{
    ticket own = read_ticket(job->board, (unsigned)coop_num_blocks(block));
    if (job->is_resident) own.number = (unsigned)coop_block_id(block);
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

/* Reads a notice, and returns whether it is this launch's. */
COOP_FN bool peek(ticket own, unsigned place, notice *seen)
{
    bool is_fresh = true;
    for (int i = 0; i < VALUE_WORDS; i++) {
        board_word word = coop_atomic_load(notice_at(own, place) + i);
        seen->parts[i] = (unsigned)word;
        is_fresh &= word >> 32 == own.stamp;
    }
    return is_fresh;
}

COOP_FN value await(ticket own, unsigned place)
{
    notice seen;
    while (!peek(own, place, &seen)) continue;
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
