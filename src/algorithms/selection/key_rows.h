/* The host's description of rows of keys. */
#ifndef COOP__ALGORITHMS_SELECTION_KEY_ROWS_H
#define COOP__ALGORITHMS_SELECTION_KEY_ROWS_H

#include "../arguments.h"
#include "../order.h"
#include "../queue.h"
#include "job.h"

static inline coop__key_rows key_rows_of(const void *start, coop_index rows, coop_index cols, coop_index stride,
                                         coop_type type)
{
    return (coop__key_rows){start, rows, cols, stride, coop__key_map_of(type, true), bits_storage(type)};
}

/* The fewest threads, a power of two of whole warps, that hold so many keys at once; or else the `most`. */
static inline coop_index searchers_for(coop_index keys, coop_index most)
{
    return at_most(at_least(power_of_two_for(pieces(keys, SEARCH_ITEMS)), COOP_WARP_SIZE), most);
}

#endif
