/*
 * Loading and storing a tile. Each strip moves its own consecutive part, in the striped layout, so that neighbouring
 * lanes touch neighbouring addresses. A part that is whole and aligned moves in the widest chunks, and any other item
 * by item. A load and a store with the same arguments choose alike, so one thread both reads and writes an element.
 */
#ifndef COOP__ITEMS_MOVE_H
#define COOP__ITEMS_MOVE_H

#include "chunks.h"

/* NOLINTBEGIN(clang-analyzer-core.*) */

/* One call of a load or a store. */
typedef struct {
    bool loads;
    char *memory, *xs;
    coop__u32 bytes, n;
    int count; /* from 0 to the largest tile's size */
    coop__u64 pad;
} coop__move;

/* Moves the strip's part, which starts at position `first`. Unless it is `whole`, a chunk is one item. */
COOP__LAZY void coop__move_chunks(const coop__move *move, const coop__strip *strip, coop__u32 first, coop__u32 size,
                                  bool whole)
{
    coop__u32 bytes = move->bytes, n = move->n, m = n * bytes / size, place = strip->rank ^ strip->flip;
    char *own = move->memory + (coop__u32)(first * bytes + place * size);
    int held = move->count - (int)(first + place), owned = move->count - (int)(first + strip->rank * n);
    coop__chunks c;
    if (!move->loads) coop__stripe_items(strip, &c, size, move->xs, bytes, n);
    COOP_UNROLL
    for (coop__u32 i = 0; i < m; i++) {
        bool exists = whole || (int)(i * strip->width) < held;
        if (move->loads) c.words[0][i] = c.words[1][i] = 0;
        if (exists && move->loads) coop__load_chunk(&c, i, size, own + (coop__u32)(i * strip->width * size));
        if (exists && !move->loads) coop__store_chunk(&c, i, size, own + (coop__u32)(i * strip->width * size));
    }
    if (!move->loads) return;
    COOP_UNROLL
    for (coop__u32 w = 0; w < 4; w++)
        if (4 * w < size) coop__to_blocked(strip, c.words[w], m);
    COOP_UNROLL
    for (coop__u32 j = 0; j < n; j++) {
        coop__u64 bits = coop__unpack_item(&c, size, bytes, j), pad = move->pad;
        coop__write_bits(bytes, move->xs + (coop__u32)(j * bytes), whole || (int)j < owned ? bits : pad);
    }
}

COOP__LAZY void coop__move_strip(const coop__move *move, coop__strip strip, coop__u32 rank)
{
    coop__u32 first = (rank - strip.rank) * move->n, widest = COOP__WIDEST_CHUNK(move->n * move->bytes);
    /* The checker sees each item by itself, and so knows exactly which were never written. */
    bool may_widen = !COOP__MIRRORED && widest > move->bytes;
    bool fits = (int)(first + strip.width * move->n) <= move->count && (coop__u64)move->memory % widest == 0;
    /* The vote shows ptxas that the warp takes one branch. It would else keep a second copy of every shuffle. */
    if (may_widen && strip.width == COOP_WARP_SIZE) fits = coop__ballot(COOP__ALL_LANES, fits) != 0;
    if (may_widen && COOP__LIKELY(fits)) {
        coop__move_chunks(move, &strip, first, widest, true);
        return;
    }
    /* Else what the rare ways of a load and a store have in common would hold registers between them: tile_scan. */
    if (may_widen && strip.width > 1) strip.rank = coop__fresh(strip.rank);
    COOP__ASSUME(strip.rank < strip.width);
    coop__move_chunks(move, &strip, first, move->bytes, false);
}

/* The rules that a load, a store and a select share. */
COOP__LAZY void coop__check_tile(const coop_group *g, const void *memory, coop__u32 bytes)
{
    COOP__RULE(COOP__WITHIN_BLOCK(&g->members), g->site, COOP__BAD_GROUP,
               "this call needs a group within one block, and these %lld threads are not", g->members.count, 0, 0);
    COOP__RULE((coop__u64)memory % bytes == 0, g->site, COOP__BAD_ARGUMENT,
               "the array of %lld-byte items starts %lld bytes past a multiple of that", bytes,
               (coop_index)((coop__u64)memory % bytes), 0);
}

/* Warps do not wait for each other, so only the lanes of one can be compared at once. */
COOP__LAZY void coop__compare_lanes(const coop_group *g, const coop__lanes *lanes, const coop__move *move,
                                    coop_index count)
{
    COOP__UNUSED coop__team team = coop__team_of_lanes(g->context, lanes->mask);
    COOP__SHARED_WORK(g, "arrays,numbers of items,counts,types", move->memory, move->n, count, move->bytes);
    COOP__MEET(g, &team, true,
               COOP__TERMS("arrays,numbers of items,counts,types", move->memory, move->n, count, move->bytes));
}

/* A load has a `pad`, and a store has none. */
COOP__LAZY void coop__move_items(coop_group g, const void *memory, void *xs, coop__u32 bytes, coop__u32 n,
                                 coop_index count, const void *pad)
{
    coop__lanes lanes = coop__lanes_of(g.context, &g.members);
    coop__u32 width = coop__strip_width(&g), rank = (coop__u32)g.members.rank;
    coop__move move;
    move.loads = pad != 0;
    move.memory = (char *)coop__unqualified(memory);
    move.xs = (char *)xs;
    move.bytes = bytes;
    move.n = n;
    move.count = count < 0 ? 0 : (int)COOP__MIN(count, (coop_index)COOP__MAX_BLOCK_THREADS * COOP__MAX_ITEMS);
    move.pad = pad ? coop__read_bits(bytes, pad) : 0;
    coop__check_tile(&g, memory, bytes);
    coop__compare_lanes(&g, &lanes, &move, count);
    if (lanes.count == width)
        coop__move_strip(&move, coop__strip_of(&lanes, width), rank);
    else
        coop__move_strip(&move, coop__strip_of(&lanes, 1), rank);
}

/* NOLINTEND(clang-analyzer-core.*) */

#endif
