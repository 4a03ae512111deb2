/* A slice of a row of keys, which a group reads a tile at a time. Each thread gets consecutive keys, as ordinals. */
#ifndef COOP__ALGORITHMS_SELECTION_SLICE_H
#define COOP__ALGORITHMS_SELECTION_SLICE_H

#include "../key.h"
#include "job.h"

typedef struct {
    const coop__key_rows *rows;
    coop_index start; /* in the array of all the rows */
    int count;
} slice;

COOP_FN slice slice_of(const coop__key_rows *rows, coop_index row, coop_index first, coop_index most)
{
    slice s = {rows, row * rows->stride + lesser(first, rows->cols), filled(rows->cols - first, (int)most)};
    return s;
}

/*
 * Defines load_NAME_keys(thread, s, keys, first), which gives the n ordinals from `first` on, and load_NAME_bits for
 * their elements. Past the slice's end they give the worst, and those lose every tie by their place.
 */
#define DEFINE_LOAD(name, n)                                                                         \
    COOP_FN void load_##name##_bits(coop_group thread, slice s, element *bits, int first)            \
    {                                                                                                \
        const coop__key_rows *rows = s.rows;                                                         \
        const void *from = element_at(rows->storage, rows->start, s.start + lesser(first, s.count)); \
        element worst = element_with(rows->keys, (element)rows->keys.first_nan);                     \
        if (has_halves(rows->storage)) {                                                             \
            unsigned short halves[n];                                                                \
            coop_load_items(thread, halves, n, (const unsigned short *)from, s.count - first,        \
                            narrowed(STORED_HALF_BITS, worst));                                      \
            COOP_UNROLL                                                                              \
            for (int i = 0; i < (n); i++) bits[i] = widened(STORED_HALF_BITS, halves[i]);            \
        } else {                                                                                     \
            coop_load_items(thread, bits, n, (const element *)from, s.count - first, worst);         \
        }                                                                                            \
    }                                                                                                \
    COOP_FN void load_##name##_keys(coop_group thread, slice s, element *keys, int first)            \
    {                                                                                                \
        load_##name##_bits(thread, s, keys, first);                                                  \
        COOP_UNROLL                                                                                  \
        for (int i = 0; i < (n); i++) keys[i] = tying_ordinal_of(s.rows->keys, keys[i]);             \
    }

DEFINE_LOAD(few, FEW_ITEMS)
DEFINE_LOAD(search, SEARCH_ITEMS)

/* A block's view of a slice that it passes over several times. A slice of one tile is read only once. */
typedef struct {
    slice source;
    int first;     /* the place of the thread's first key, or -1 */
    element *keys; /* SEARCH_ITEMS of them */
} held_keys;

/* Runs the statement after it for each tile, with that tile held. */
#define FOR_TILES(tile, block, held) for (int tile = 0; hold_tile(block, held, tile); tile++)

COOP_FN bool hold_tile(coop_group block, held_keys *held, int tile)
{
    int start = tile * (int)coop_thread_count(block) * SEARCH_ITEMS;
    int first = start + (int)coop_thread_rank(block) * SEARCH_ITEMS;
    if (start >= held->source.count) return false;
    if (first != held->first) load_search_keys(coop_this_thread(block), held->source, held->keys, first);
    held->first = first;
    return true;
}

#endif
