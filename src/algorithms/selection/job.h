/* What the host tells a kernel of top-k or sampling, and the sizes that the two agree on. */
#ifndef COOP__ALGORITHMS_SELECTION_JOB_H
#define COOP__ALGORITHMS_SELECTION_JOB_H

#include "../common.h"

/* Blocks have a power of two of threads, up to these. The rows top_k and sample chose the numbers. */
enum {
    FEW_KEYS = COOP_WARP_SIZE, /* the largest k that a warp finds by itself */
    FEW_ITEMS = 8,
    FEW_THREADS = 128,

    SEARCH_ITEMS = 16,
    TOP_THREADS = 512,
    ORDERED_KEYS = 256, /* the largest k that a block puts in order by itself */
    SAMPLE_THREADS = 512,
    LISTED_KEYS = 4096, /* the most in a sampler's shortlist, of 8 bytes each */
};

/* Rows of keys. Their ordinals are descending, so the best key has the least. */
typedef struct {
    const void *start;
    coop_index rows, cols, stride;
    coop__key_map keys;
    coop__storage storage; /* whole, or a half's bits */
} coop__key_rows;

/* One level of a top-k: each row is cut into slices, and each slice gives its k best, or all that it has. */
typedef struct {
    coop__key_rows input;
    const coop_index *indices; /* beside the input, or null for its columns */
    void *top_keys;
    coop_index *top_indices;
    coop_index top_stride, slices;
    int slice, k;
    bool orders; /* a block puts them in order too: a row has one tile, and more than k keys */
} coop__top_job;

typedef struct {
    coop__key_rows logits;
    coop_index *tokens;
    const void *draws;
    coop_index slice;     /* the columns of each of a cluster's blocks */
    unsigned stretch;     /* those of each of its threads */
    int full_threads;     /* so many of every block's, in whole warps, have all their keys of a first tile */
    int list_room;        /* the keys that a shortlist takes, a power of two */
    unsigned last_finite; /* the ordinal of the lowest finite logit */
    float unit;           /* the whole number that stands for a weight of 1 */
    bool is_f16;
} coop__sample_job;

#endif
