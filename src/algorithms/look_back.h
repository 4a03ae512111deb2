/*
 * The fold of all tiles before a block's own, in an order that timing cannot change.
 *
 * 32 tiles are a row, and 32 rows a page. Each tile posts its total, the last tile of a row the row's, and the last of
 * a page the fold of everything so far. A tile then needs one notice to a lane in a few warps: the tiles of the most
 * recent rows, the older rows of its page, and the pages before. Only pages wait for each other in a chain.
 */
#ifndef COOP__ALGORITHMS_LOOK_BACK_H
#define COOP__ALGORITHMS_LOOK_BACK_H

#include "board.h"

enum { ROW_TILES = COOP_WARP_SIZE, PAGE_ROWS = COOP_WARP_SIZE, PAGE_TILES = ROW_TILES * PAGE_ROWS };

/* A row's total comes a round trip after its tiles', so this many rows are read tile by tile: scan_small. */
enum { RECENT_ROWS = 4 };

/* The tiles' notices come first, and then the rows'. A page's takes the place of its last row, which nobody needs. */
COOP_FN unsigned row_notice(ticket own, unsigned row) { return own.count + row; }

/* The calling lane's part of the prefix. The warps below RECENT_ROWS go back a row each, and the next has the rest. */
COOP_FN value await_part(coop_group block, ticket own)
{
    int lane = (int)coop_lane_id(block), warp = (int)coop_warp_id(block), tile = (int)own.number;
    int row = (int)(own.number / ROW_TILES), page_row = (int)(own.number / PAGE_TILES) * PAGE_ROWS;
    int place = (row - warp) * ROW_TILES + lane;
    bool is_wanted = row - warp >= page_row && place < tile;
    if (warp == RECENT_ROWS) {
        int older = lane == PAGE_ROWS - 1 ? page_row - 1 : page_row + lane;
        place = (int)row_notice(own, (unsigned)older);
        is_wanted = older < page_row ? older >= 0 : older <= row - RECENT_ROWS;
    }
    /* Lanes that left their polls apart would shuffle slowly from then on: arrays_in_graph. */
    notice seen = {NEUTRAL};
    do is_wanted = is_wanted && !peek(own, (unsigned)place, &seen);
    while (coop_any(coop_this_warp(block), is_wanted));
    return seen.whole;
}

/* Every thread calls, with the tile's total. It synchronizes the block. */
COOP_FN value look_back(coop_group block, ticket own, value total)
{
    COOP_SHARED(value, parts, RECENT_ROWS + 1);
    int warp = (int)coop_warp_id(block);
    bool is_root = coop_thread_rank(block) == 0, ends_page = own.number % PAGE_TILES == PAGE_TILES - 1;
    unsigned row = row_notice(own, own.number / ROW_TILES);

    if (own.count == 1) {
        coop_sync_aligned(block); /* as the callers expect */
        return NEUTRAL;
    }
    if (is_root) post(own, own.number, total);
    if (warp <= RECENT_ROWS) {
        value part = coop_reduce(coop_this_warp(block), await_part(block, own), FOLD);
        if (coop_lane_id(block) == 0) parts[warp] = part;
        if (is_root && own.number % ROW_TILES == ROW_TILES - 1 && !ends_page) post(own, row, combine(part, total));
    }
    coop_sync_aligned(block); /* the parts are written before any thread reads them */
    value before = parts[0];
    for (int i = 1; i <= RECENT_ROWS; i++) before = combine(parts[i], before);
    if (is_root && ends_page) post(own, row, combine(before, total));
    leave_board(block, own, row_notice(own, (own.count - 1) / ROW_TILES) + 1);
    return before;
}

#endif
