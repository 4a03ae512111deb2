/* What the host tells a kernel of reduce, scan, select or segmented reduce, and the sizes that the two agree on. */
#ifndef COOP__ALGORITHMS_JOB_H
#define COOP__ALGORITHMS_JOB_H

#include "common.h"

/*
 * These sizes fix the order of float additions, so none of them depends on the device.
 * A run is one thread's share of a tile. Its odd number of vectors keeps a warp's runs in different banks.
 */
enum {
    RUN_VECTORS = 7,

    SCAN_THREADS = 384, /* also select's: scan_large, select_large */
    SCAN_TILE_BYTES = SCAN_THREADS * RUN_VECTORS * VECTOR_BYTES,
    FEW_SCAN_TILES = 128, /* a short scan has shorter runs, to fill up to this many blocks: arrays_in_graph */

    REDUCE_THREADS = 512, /* reduce_large; also the most blocks */
    REDUCE_VECTORS = 4,
    REDUCE_STEP_BYTES = REDUCE_THREADS * REDUCE_VECTORS * VECTOR_BYTES,

    SEGMENTED_THREADS = 256, /* segmented_sum */
    SEGMENTED_TILE_BYTES = SEGMENTED_THREADS * RUN_VECTORS * VECTOR_BYTES,
    SEGMENTED_BLOCKS = 4096, /* about the most */

    /* A block takes a whole segment where there are few, of nearly the same length, within these: segmented_even. */
    MOST_EVEN_SEGMENTS = 8192,
    SHORTEST_EVEN_SEGMENT = 256,
    LONGEST_EVEN_SEGMENT = 16384,
    EVEN_BLOCKS = 640, /* the most in such a launch, since each reads all the offsets */
};

/* See board.h. A notice has a 32-byte sector to itself, apart from the polls of its neighbours: scan_large. */
enum { BOARD_HEADER_WORDS = 32, NOTICE_WORDS = 4 };

typedef struct {
    void *output;
    const void *input;
    coop_index count;
    unsigned long long *board;
    coop__key_map keys;
    coop__storage storage;
    bool is_tiled;    /* each block takes one tile */
    bool is_resident; /* all blocks of the launch run at once */
    union {
        struct {
            const void *seed; /* an element that comes before the input, or null */
            int run_vectors;  /* RUN_VECTORS, or an odd number below it */
            bool exclusive;
        } scan;
        struct {
            coop_index *kept;
            const unsigned char *flags;     /* or null, and then the keys decide: */
            unsigned long long least, span; /* those from least to least + span are kept, */
            bool outside;                   /* or all others */
        } select;
        struct {
            const void *offsets;
            coop_index segments;
            coop_index share; /* each block's, of the elements and segments together */
            unsigned shares;  /* the launch may have more blocks */
            int even_length;  /* if no segment is longer, they are even; or 0 */
            bool wide_offsets;
        } segmented;
    };
} coop__job;

#endif
