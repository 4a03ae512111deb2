/*
 * What a thread knows of the row that it samples, and the weight of a logit.
 *
 * Weights are whole numbers, so their sums have no order, and the token does not depend on the size of the cluster.
 */
#ifndef COOP__ALGORITHMS_SELECTION_SAMPLER_H
#define COOP__ALGORITHMS_SELECTION_SAMPLER_H

#include "range.h"

typedef unsigned long long amount; /* a count of keys, or a sum of weights */

enum { MOST_BLOCKS = 8, NOTED_TILES = 8, LEVELS_EACH = VECTOR_BYTES / 4 };

/* A block has a bin for each thread. Shared memory adds 32 bits much faster than 64, so a weight is two words. */
typedef struct {
    unsigned counts[LEVELS_EACH * SAMPLE_THREADS]; /* nucleus.h has more bins */
    unsigned lows[SAMPLE_THREADS], highs[SAMPLE_THREADS];
} histogram;

typedef struct {
    const coop__sample_job *job;
    coop_group block, cluster;
    slice source;          /* the block's */
    unsigned first_column; /* of that */
    element *bests;        /* for each of the first tiles and each thread, its best key */
    histogram *bins;
    element best;
    bound last; /* of what is still kept */
    float half_largest, boost, scale, least_weight;
} sampler;

COOP_FN int rank_of(const sampler *s) { return (int)coop_thread_rank(s->block); }
COOP_FN int threads_of(const sampler *s) { return (int)coop_thread_count(s->block); }
COOP_FN int blocks_of(const sampler *s) { return (int)coop_count(COOP_BLOCK, s->cluster); }

/* Divides by the number of blocks, which is a power of two. */
COOP_FN int share_of_block(const sampler *s, int n) { return n >> coop_trailing_zeros32((unsigned)blocks_of(s)); }

/* A thread's keys of one tile of the slice. */
typedef struct {
    int tile, first;
    element keys[SEARCH_ITEMS];
} tile_view;

COOP_FN unsigned column_of(const sampler *s, const tile_view *held, int i)
{
    return s->first_column + (unsigned)(held->first + i);
}

COOP_FN bool is_kept(const sampler *s, const tile_view *held, int i)
{
    element key = held->keys[i];
    return key < s->last.key || (key == s->last.key && i <= (int)(s->last.column - column_of(s, held, 0)));
}

/* The ordinal at a place in the block's slice. */
COOP_FN element key_at(const sampler *s, int place)
{
    const coop__key_rows *rows = &s->job->logits;
    coop__storage storage = has_halves(rows->storage) ? STORED_HALF_BITS : STORED_WHOLE;
    return tying_ordinal_of(rows->keys, load_element(storage, rows->start, s->source.start + place));
}

COOP_FN element *best_of_tile(const sampler *s, int tile) { return s->bests + tile * SAMPLE_THREADS + rank_of(s); }

/* Holds the thread's keys of the next tile in which it may have a kept one. Returns false if there is none. */
COOP_FN bool hold_next_kept(const sampler *s, tile_view *held)
{
    for (;;) {
        held->first = (++held->tile * threads_of(s) + rank_of(s)) * SEARCH_ITEMS;
        if (held->first >= s->source.count) return false;
        if (held->tile >= NOTED_TILES || *best_of_tile(s, held->tile) <= s->last.key) break;
    }
    load_search_keys(coop_this_thread(s->block), s->source, held->keys, held->first);
    return true;
}

#define FOR_KEPT_TILES(held, s) for (tile_view held = {-1, 0, {0}}; hold_next_kept(s, &held);)

COOP_FN float logit_of(const coop__sample_job *job, element key)
{
    element bits = element_with(job->logits.keys, key);
    return float_with_bits(job->is_f16 ? widen_half(STORED_F16, bits >> 16) : bits);
}

/* Halving keeps the difference of two logits finite. The boost does that for the reciprocal of a tiny temperature. */
COOP_FN void set_scale(sampler *s, float largest, float temperature)
{
    s->half_largest = 0.5F * largest;
    s->boost = temperature < 0x1p-60F ? 0x1p64F : 1;
    s->scale = 2 * 1.44269504F / (temperature * s->boost);
}

/* The weight's logarithm to the base 2. It is not above 0, and is NaN or -infinity for a masked logit. */
COOP_FN float exponent_of(const sampler *s, float logit)
{
    return fmaf(logit, 0.5F, -s->half_largest) * s->boost * s->scale;
}

/* 0 for a logit that is masked or too light, and at least 1 for any other. */
COOP_FN amount weight_with(const sampler *s, float exponent)
{
    float weight = coop_fast_exp2(exponent);
    return (amount)(weight >= s->least_weight ? fmaxf(fmaf(weight, s->job->unit, 0.5F), 1) : 0);
}

COOP_FN amount weight_of(const sampler *s, element key)
{
    return weight_with(s, exponent_of(s, logit_of(s->job, key)));
}

/* Top-p keeps the fewest keys that weigh this much. */
COOP_FN amount share_of(amount total, float share) { return (amount)ceil((double)share * (double)total); }

/* All the block's threads call, once nobody reads the bins any more. */
COOP_FN void clear_bins(const sampler *s)
{
    s->bins->counts[rank_of(s)] = s->bins->lows[rank_of(s)] = s->bins->highs[rank_of(s)] = 0;
    coop_sync_aligned(s->block); /* the bins are clear before any thread adds to them */
}

COOP_FN void add_weight(histogram *bins, unsigned bin, amount weight)
{
    unsigned low = (unsigned)weight, high = (unsigned)(weight >> 32);
    high += coop_atomic_add_explicit(&bins->lows[bin], low, COOP_RELAXED, COOP_BLOCK) > ~low;
    if (high) coop_atomic_add_explicit(&bins->highs[bin], high, COOP_RELAXED, COOP_BLOCK);
}

COOP_FN amount weight_in(const histogram *bins, int bin) { return (amount)bins->highs[bin] << 32 | bins->lows[bin]; }

/* For the draw, a slice is cut into a stretch of consecutive columns for each thread, with a bin for its weight. */
COOP_FN void add_to_stretch(const sampler *s, int place, amount weight)
{
    if (weight) add_weight(s->bins, (unsigned)place / s->job->stretch, weight);
}

#endif
