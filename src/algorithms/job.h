/* What the host tells a whole-array kernel, and the sizes that the two agree on. */
#ifndef COOP__ALGORITHMS_JOB_H
#define COOP__ALGORITHMS_JOB_H

#include <coop/types.h>

/*
 * These sizes fix the order of float additions, so none of them depends on the device.
 * A run is one thread's share of a tile. Its odd number of vectors keeps a warp's runs in different banks.
 */
enum {
    VECTOR_BYTES = 16,
    RUN_VECTORS = 7,

    SCAN_THREADS = 384, /* also select's: scan_large, select_large */
    SCAN_TILE_BYTES = SCAN_THREADS * RUN_VECTORS * VECTOR_BYTES,

    REDUCE_THREADS = 512, /* reduce_large; also the most blocks */
    REDUCE_VECTORS = 4,
    REDUCE_STEP_BYTES = REDUCE_THREADS * REDUCE_VECTORS * VECTOR_BYTES,

    SEGMENTED_THREADS = 256, /* segmented_sum */
    SEGMENTED_TILE_BYTES = SEGMENTED_THREADS * RUN_VECTORS * VECTOR_BYTES,
    SEGMENTED_BLOCKS = 4096, /* about the most */
};

/* See board.h. A notice has a 32-byte sector to itself, apart from the polls of its neighbours: scan_large. */
enum { BOARD_HEADER_WORDS = 32, NOTICE_WORDS = 4 };

/*
 * Turns an element's bits into an unsigned key of the same order: x ^ flip, and also ^ magnitude if x is negative.
 * `magnitude` is all bits but the sign for floats, and 0 for integers.
 */
typedef struct {
    unsigned long long flip, magnitude;
} coop__key_map;

typedef struct {
    void *output;
    const void *input;
    coop_index count;
    unsigned long long *board;
    coop__key_map keys;
    union {
        struct {
            const void *seed; /* an element that comes before the input, or null */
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
            bool wide_offsets;
        } segmented;
    };
} coop__job;

/* A checked program links two copies of each kernel. */
#ifdef COOP__CHECKED
#define KERNEL_NAME(algorithm, instance) KERNEL_NAME_WITH(coop__checked_, algorithm, instance)
#else
#define KERNEL_NAME(algorithm, instance) KERNEL_NAME_WITH(coop__, algorithm, instance)
#endif
#define KERNEL_NAME_WITH(prefix, algorithm, instance) prefix##algorithm##_##instance

#endif
