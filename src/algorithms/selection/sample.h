/*
 * Sampling. A cluster takes a row, and each of its blocks a slice. It finds the best logit, the bounds of top-k and of
 * top-p, and then the column at which the running weight passes the draw.
 *
 * Weights are whole numbers, so their sums have no order, and the token does not depend on the size of the cluster.
 */
#ifndef COOP__ALGORITHMS_SELECTION_SAMPLE_H
#define COOP__ALGORITHMS_SELECTION_SAMPLE_H

#include "range.h"

typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC), whole_warps, max_threads(SAMPLE_THREADS),
                   cluster(COOP_DYNAMIC)) samplers;

typedef unsigned long long amount; /* a count of keys, or a sum of weights */

/* The same as coop_draw, which only the host's header has. */
typedef struct {
    float uniform, temperature;
    int top_k;
    float top_p, min_p;
} draw;

typedef struct {
    const coop__sample_job *job;
    coop_group block, cluster;
    held_keys held;
    unsigned first_column; /* of the block's slice */
    bound last;            /* of what is still kept */
    float half_largest, boost, scale, least_weight;
} sampler;

COOP_FN unsigned column_of(const sampler *s, int i) { return s->first_column + (unsigned)(s->held.first + i); }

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

/* 0 for a logit that is masked or too light, and at least 1 for any other. */
COOP_FN amount weight_of(const sampler *s, element key)
{
    float weight = coop_fast_exp2(fmaf(logit_of(s->job, key), 0.5F, -s->half_largest) * s->boost * s->scale);
    return weight >= s->least_weight ? (amount)fmaxf(fmaf(weight, s->job->unit, 0.5F), 1) : 0;
}

COOP_FN bound find_best(sampler *s)
{
    unsigned long long best = ~0ULL;
    FOR_TILES(tile, s->block, &s->held)
    {
        COOP_UNROLL
        for (int i = 0; i < SEARCH_ITEMS; i++) {
            unsigned long long packed = (unsigned long long)s->held.keys[i] << 32 | column_of(s, i);
            best = packed < best ? packed : best;
        }
    }
    best = coop_reduce(s->cluster, best, COOP_MIN);
    bound b = {(element)(best >> 32), (unsigned)best};
    return b;
}

/* A block has a bin for each thread. Shared memory adds 32 bits much faster than 64, so a weight is two words. */
typedef struct {
    unsigned counts[SAMPLE_THREADS], lows[SAMPLE_THREADS], highs[SAMPLE_THREADS];
} histogram;

COOP_FN void add_to_word(unsigned *word, unsigned x, unsigned *carry)
{
    *carry += coop_atomic_add_explicit(word, x, COOP_RELAXED, COOP_BLOCK) > ~x;
}

COOP_FN void fill_bins(const sampler *s, const range *r, bool by_column, bool weighs, histogram *bins)
{
    COOP_UNROLL
    for (int i = 0; i < SEARCH_ITEMS; i++) {
        element key = s->held.keys[i];
        unsigned digit = digit_of(r, by_column, key, column_of(s, i));
        if (digit == outside(r) || !is_within(s->last, key, column_of(s, i))) continue;
        coop_atomic_add_explicit(&bins->counts[digit], 1U, COOP_RELAXED, COOP_BLOCK);
        if (!weighs) continue;
        amount weight = weight_of(s, key);
        unsigned high = (unsigned)(weight >> 32);
        add_to_word(&bins->lows[digit], (unsigned)weight, &high);
        if (high) coop_atomic_add_explicit(&bins->highs[digit], high, COOP_RELAXED, COOP_BLOCK);
    }
}

/* The sum of one bin over the cluster's blocks. */
COOP_FN amount gather_bin(const sampler *s, histogram *bins, int bin, bool weighs, unsigned *count)
{
    enum { MOST_BLOCKS = 8 };
    amount weight = 0;
    COOP_UNROLL
    for (int block = 0; block < MOST_BLOCKS; block++) {
        bool exists = block < coop_count(COOP_BLOCK, s->cluster);
        const histogram *theirs = coop_cluster_map(s->cluster, bins, exists ? block : 0);
        *count += exists ? theirs->counts[bin] : 0;
        weight += exists ? (amount)theirs->highs[bin] << 32 | theirs->lows[bin] : 0;
    }
    return weighs ? weight : *count;
}

/* The bin that holds the threshold, how much of it is wanted, and whether that takes all its keys. */
typedef struct {
    amount wanted;
    unsigned digit, is_final;
} finding;

/* Keeps only the first `count` keys or, if that is 0, the fewest whose weights reach `share` of those kept so far. */
COOP_FN void cut(sampler *s, amount count, float share)
{
    COOP_SHARED(histogram, bins, 1);
    COOP_SHARED(finding, shown, 1);
    int rank = (int)coop_thread_rank(s->block), threads = (int)coop_thread_count(s->block);
    int blocks = (int)coop_count(COOP_BLOCK, s->cluster), gathered = threads >> coop_trailing_zeros32((unsigned)blocks);
    int own_bin = (int)coop_rank(COOP_BLOCK, s->cluster) * gathered + rank;
    range r = whole_range(&s->job->logits, (unsigned)s->job->logits.cols, threads);
    bool weighs = count == 0;
    finding found = {count, 0, false};

    while (!found.is_final && !is_spent(&r)) {
        bins->counts[rank] = bins->lows[rank] = bins->highs[rank] = 0;
        coop_sync_aligned(s->block); /* the bins are clear before any thread counts */
        FOR_TILES(tile, s->block, &s->held)
        {
            if (s->held.first >= s->held.source.count) continue;
            if (is_by_column(&r))
                fill_bins(s, &r, true, weighs, bins);
            else
                fill_bins(s, &r, false, weighs, bins);
        }
        coop_sync(s->cluster); /* every block's bins are complete, and the last finding is read */

        unsigned keys = 0;
        amount own = rank < gathered ? gather_bin(s, bins, own_bin, weighs, &keys) : 0, total;
        amount before = coop_exclusive_scan_total(s->cluster, own, COOP_SUM, &total);
        if (!found.wanted) found.wanted = (amount)ceil((double)share * (double)total);
        finding here = {found.wanted - before, (unsigned)own_bin, weighs ? keys == 1 : found.wanted - before == keys};
        for (int block = 0; block < blocks && here.wanted - 1 < own; block++)
            *coop_cluster_map(s->cluster, shown, block) = here;
        coop_sync(s->cluster); /* the finding is in every block, and nobody still reads the bins */
        found = *shown;
        narrow_range(&r, found.digit);
    }
    bound end = end_of(&r);
    if (is_within(s->last, end.key, end.column)) s->last = end;
}

/* The sum of the thread's kept weights. `*passed` gets how many of its keys come before that sum passes `limit`. */
COOP_FN amount weigh_held(const sampler *s, amount limit, int *passed)
{
    amount sum = 0;
    *passed = 0;
    COOP_UNROLL
    for (int i = 0; i < SEARCH_ITEMS; i++) {
        if (is_within(s->last, s->held.keys[i], column_of(s, i))) sum += weight_of(s, s->held.keys[i]);
        *passed += sum <= limit;
    }
    return sum;
}

COOP_FN void draw_token(sampler *s, float uniform, coop_index *token)
{
    int passed;
    amount own = 0, total;
    FOR_TILES(tile, s->block, &s->held) own += weigh_held(s, 0, &passed);
    amount before = coop_exclusive_scan_total(s->cluster, own, COOP_SUM, &total);
    amount target = uniform > 0 ? (amount)((double)fminf(uniform, 1) * (double)total) : 0;
    target = target < total ? target : total - 1;

    /* With one tile in each block, the threads hold the columns in the order of their ranks. */
    if (s->job->slice > coop_thread_count(s->block) * SEARCH_ITEMS) {
        if (!coop_any(s->block, target - before < own)) return;
        amount reached = coop_broadcast_first(s->block, before);
        FOR_TILES(tile, s->block, &s->held)
        {
            own = weigh_held(s, 0, &passed);
            before = reached + coop_exclusive_scan_total(s->block, own, COOP_SUM, &total);
            reached += total;
            if (target < reached) break;
        }
    }
    if (target - before >= own) return;
    weigh_held(s, target - before, &passed);
    *token = column_of(s, passed);
}

COOP_KERNEL(KERNEL_NAME(sample, INSTANCE), samplers, (coop__sample_job, job))
{
    sampler s;
    s.job = &job;
    s.block = coop_this_block(self);
    s.cluster = coop_this_cluster(self);
    coop_index row = coop_group_rank_in(s.cluster, COOP_GRID), first = coop_rank(COOP_BLOCK, s.cluster) * job.slice;
    element keys[SEARCH_ITEMS] = {0};
    held_keys nothing = {slice_of(&job.logits, row, first, job.slice), -1, keys};
    bound everything = {~(element)0, ~0U};
    s.held = nothing;
    s.first_column = (unsigned)first;
    s.last = everything;
    begin_kernel(self);

    draw d = ((const draw *)job.draws)[row];
    bound best = find_best(&s);
    float largest = logit_of(&job, best.key);
    if (!(largest > -INFINITY && largest < INFINITY && d.temperature > 0) || d.top_k == 1 || d.min_p > 1) {
        if (coop_elect(s.cluster)) job.tokens[row] = largest > -INFINITY ? (coop_index)best.column : -1;
        return;
    }

    set_scale(&s, largest, d.temperature);
    s.least_weight = 1e-30F;
    COOP__ROLLED
    for (int by_weight = 0; by_weight < 2; by_weight++) {
        bool cuts = by_weight ? d.top_p > 0 && d.top_p < 1 : d.top_k > 0 && d.top_k < job.logits.cols;
        if (cuts) cut(&s, by_weight ? 0 : (amount)d.top_k, d.top_p);
    }
    s.least_weight = fmaxf(s.least_weight, d.min_p);
    draw_token(&s, d.uniform, job.tokens + row);
}

#endif
