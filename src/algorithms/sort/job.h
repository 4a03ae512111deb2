/* What the host tells a kernel of a sort, and the sizes that the two agree on. */
#ifndef COOP__ALGORITHMS_SORT_JOB_H
#define COOP__ALGORITHMS_SORT_JOB_H

#include "../common.h"

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,

    /* sort_large chose these. The items are the most keys in a thread. */
    PASS_THREADS = 512,
    PASS_BLOCKS = 2, /* on a multiprocessor */
    SORT_ITEMS = 16,
    WIDE_SORT_ITEMS = 12,
    ITEM_STEP = 2, /* and any other number of them is a multiple of this */

    IN_WARP_THREADS = 128,
    IN_BLOCK_THREADS = 512,
    BLOCK_SIZES = 3, /* a segment of middle length goes to a block of 32, 128 or 512 threads */
};

#define THREADS_OF_SIZE(size) (COOP_WARP_SIZE << 2 * (size))

/* The room for so many places, with a gap after every 32. */
#define SPREAD_SIZE(places) ((places) / 32 * 33)

/* Eight for each thread, with a gap after every 32. */
#define COUNTER_BYTES(threads) ((threads) * 33)

/* A segment that is too long for a block is cut into tiles. */
typedef struct {
    coop_index begin, length; /* of the segment */
    unsigned number;          /* the tile's, within it */
    unsigned slot;            /* the segment's, among the long ones */
} coop__sort_tile;

/* The counters that the kernels of one sort share. They start at zero. */
typedef struct {
    unsigned long long listed[BLOCK_SIZES];
    unsigned long long long_ones; /* segments in the upper half, and their tiles in the lower */
    unsigned tickets[8];          /* for each pass */
} coop__sort_counters;

typedef struct {
    void *output;
    unsigned *values_out;
    const void *input;
    const unsigned *values; /* or null for the positions */
    int value_words;        /* 0 without values */
    bool is_in_place;       /* the keys are, or the values */
    coop__key_map keys;
    coop__storage storage; /* whole, or a half's bits */

    coop_index count, segments;
    const void *offsets; /* or null for segments of one `length` */
    coop_index length;
    bool wide_offsets;
    int segments_each; /* of a warp that looks at them first */

    coop__sort_counters *counters;
    unsigned long long *lists[BLOCK_SIZES]; /* an entry has a segment's start, and then 16 bits of its length */
    coop_index list_room[BLOCK_SIZES];
    int block_items; /* the most keys in a thread of those blocks */
    int block_size;  /* this launch's */

    coop__sort_tile *tiles; /* null without offsets */
    unsigned tile_room, slot_room;
    int tile_items; /* the keys in each thread of a tile */
    int pass;       /* this launch's byte of the keys */
    unsigned long long *slots;
    unsigned long long *statuses; /* one for each tile and digit */
    void *spare_keys;
    unsigned *spare_values;
} coop__sort_job;

/* A slot has a count for each byte of the keys and each digit, and then the bits in which its keys differ. */
#define SLOT_WORDS(key_bytes) ((key_bytes) * DIGITS + 1)

#endif
