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
    element *bests;        /* for each of the first tiles and each thread, its best key */
    element best;
    bound last; /* of what is still kept */
    float half_largest, boost, scale, least_weight;
} sampler;

COOP_FN unsigned column_of(const sampler *s, int i) { return s->first_column + (unsigned)(s->held.first + i); }

COOP_FN bool is_kept(const sampler *s, int i)
{
    element key = s->held.keys[i];
    return key < s->last.key || (key == s->last.key && i <= (int)(s->last.column - column_of(s, 0)));
}

enum { NOTED_TILES = 4 };

COOP_FN element *best_of_tile(const sampler *s, int tile)
{
    return s->bests + tile * SAMPLE_THREADS + coop_thread_rank(s->block);
}

/* Holds the thread's keys of a tile, unless none of them is kept. */
COOP_FN bool hold_if_kept(sampler *s, int tile)
{
    return (tile >= NOTED_TILES || *best_of_tile(s, tile) <= s->last.key) && hold_tile(s->block, &s->held, tile)
           && s->held.first < s->held.source.count;
}

/* Runs the statement after it for each tile in which the thread may have a kept key. */
#define FOR_KEPT_TILES(tile, s)                                                                                   \
    for (int tile = 0; tile * (int)coop_thread_count((s)->block) * SEARCH_ITEMS < (s)->held.source.count; tile++) \
        if (hold_if_kept(s, tile))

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
COOP_FN float exponent_of(const sampler *s, element key)
{
    return fmaf(logit_of(s->job, key), 0.5F, -s->half_largest) * s->boost * s->scale;
}

/*
 * Logits crowd into a few of the ordinals' first digits, and adding to so few bins is slow. So a search among all keys
 * starts with levels, which cut the first 32 halvings of the weight into a part for each bin.
 */
COOP_FN unsigned level_of(const sampler *s, element key)
{
    float bins = (float)(int)coop_thread_count(s->block);
    return (unsigned)fminf(exponent_of(s, key) * (bins / -32), bins - 1);
}

/* The least ordinal, from the best on, that has at least this level. Each warp's lanes try 32 at a time. */
COOP_FN element first_of_level(const sampler *s, unsigned level, int unused_bits)
{
    coop_group warp = coop_this_warp(s->block);
    element low = s->best >> unused_bits, high = (element)s->job->logits.keys.first_nan >> unused_bits;
    while (low < high) {
        element step = (high - low - 1) / COOP_WARP_SIZE + 1, tried = (element)coop_lane_id(warp) * step;
        element below =
            (element)coop_count_if(warp, tried < high - low && level_of(s, (low + tried) << unused_bits) < level);
        if (below * (unsigned long long)step < high - low) high = low + below * step;
        if (below) low += (below - 1) * step + 1;
    }
    return low << unused_bits;
}

/* 0 for a logit that is masked or too light, and at least 1 for any other. */
COOP_FN amount weight_of(const sampler *s, element key)
{
    float weight = coop_fast_exp2(exponent_of(s, key));
    return weight >= s->least_weight ? (amount)fmaxf(fmaf(weight, s->job->unit, 0.5F), 1) : 0;
}

/* Finds the best key, and a first bound for the best `k`. */
COOP_FN void survey(sampler *s, unsigned k)
{
    element own = ~(element)0;
    FOR_TILES(tile, s->block, &s->held)
    {
        element best = best_held(&s->held);
        if (tile < NOTED_TILES) *best_of_tile(s, tile) = best;
        own = best < own ? best : own;
    }
    element ends[2] = {~own, best_of_run(coop_this_warp(s->block), own, (unsigned)coop_thread_count(s->cluster), k)};
    coop_reduce_n(s->cluster, ends, 2, COOP_MAX);
    s->best = ~ends[0];
    s->last.key = ends[1];
    s->last.column = INT_MAX;
}

COOP_FN unsigned first_best_column(sampler *s)
{
    unsigned column = ~0U;
    s->last.key = s->best;
    FOR_KEPT_TILES(tile, s)
    {
        COOP_UNROLL
        for (int i = 0; i < SEARCH_ITEMS; i++)
            column = s->held.keys[i] == s->best && column_of(s, i) < column ? column_of(s, i) : column;
    }
    return coop_reduce(s->cluster, column, COOP_MIN);
}

/* A block has a bin for each thread. Shared memory adds 32 bits much faster than 64, so a weight is two words. */
typedef struct {
    unsigned counts[SAMPLE_THREADS], lows[SAMPLE_THREADS], highs[SAMPLE_THREADS];
} histogram;

COOP_FN void add_weight(histogram *bins, unsigned bin, amount weight)
{
    unsigned low = (unsigned)weight, high = (unsigned)(weight >> 32);
    high += coop_atomic_add_explicit(&bins->lows[bin], low, COOP_RELAXED, COOP_BLOCK) > ~low;
    if (high) coop_atomic_add_explicit(&bins->highs[bin], high, COOP_RELAXED, COOP_BLOCK);
}

COOP_FN void fill_by_digit(const sampler *s, const range *r, bool by_column, bool weighs, histogram *bins)
{
    COOP_UNROLL
    for (int i = 0; i < SEARCH_ITEMS; i++) {
        unsigned digit = digit_of(r, by_column, s->held.keys[i], column_of(s, i));
        if (digit == outside(r) || !is_kept(s, i)) continue;
        coop_atomic_add_explicit(&bins->counts[digit], 1U, COOP_RELAXED, COOP_BLOCK);
        if (weighs) add_weight(bins, digit, weight_of(s, s->held.keys[i]));
    }
}

/* The last level holds all that is lighter, so each thread first sums its own part of that. */
COOP_FN void fill_by_level(const sampler *s, histogram *bins)
{
    unsigned last = (unsigned)coop_thread_count(s->block) - 1;
    amount light = 0;
    COOP_UNROLL
    for (int i = 0; i < SEARCH_ITEMS; i++) {
        unsigned level = level_of(s, s->held.keys[i]);
        amount weight = weight_of(s, s->held.keys[i]);
        light += level == last ? weight : 0;
        if (level != last) add_weight(bins, level, weight);
    }
    if (light) add_weight(bins, last, light);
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

/* The bin that holds the threshold, how much of it is wanted, and whether that takes all its keys. Levels have no
 * counts. */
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
    confine_range(&r, s->best, s->last.key);
    bool weighs = count == 0, by_level = weighs && s->last.key == ~(element)0;
    finding found = {count, 0, false};

    while (!found.is_final && !is_spent(&r)) {
        bins->counts[rank] = bins->lows[rank] = bins->highs[rank] = 0;
        coop_sync_aligned(s->block); /* the bins are clear before any thread counts */
        FOR_KEPT_TILES(tile, s)
        {
            if (by_level)
                fill_by_level(s, bins);
            else if (is_by_column(&r))
                fill_by_digit(s, &r, true, weighs, bins);
            else if (meets_range(&r, &s->held))
                fill_by_digit(s, &r, false, weighs, bins);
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
        if (by_level) {
            element next = found.digit + 1 < (unsigned)threads ? first_of_level(s, found.digit + 1, r.unused_bits) : 0;
            confine_range(&r, first_of_level(s, found.digit, r.unused_bits), next - (1U << r.unused_bits));
        } else {
            narrow_range(&r, found.digit);
        }
        by_level = false;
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
        if (is_kept(s, i)) sum += weight_of(s, s->held.keys[i]);
        *passed += sum <= limit;
    }
    return sum;
}

COOP_FN void draw_token(sampler *s, float uniform, coop_index *token)
{
    int passed;
    amount own = 0, total;
    FOR_KEPT_TILES(tile, s) own += weigh_held(s, 0, &passed);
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
    COOP_SHARED(element, bests, NOTED_TILES * SAMPLE_THREADS);
    sampler s;
    s.job = &job;
    s.block = coop_this_block(self);
    s.cluster = coop_this_cluster(self);
    coop_index row = coop_group_rank_in(s.cluster, COOP_GRID), first = coop_rank(COOP_BLOCK, s.cluster) * job.slice;
    element keys[SEARCH_ITEMS] = {0};
    held_keys nothing = {slice_of(&job.logits, row, first, job.slice), -1, keys};
    s.held = nothing;
    s.first_column = (unsigned)first;
    s.bests = bests;
    begin_kernel(self);

    draw d = ((const draw *)job.draws)[row];
    survey(&s, d.top_k > 0 ? (unsigned)d.top_k : ~0U);
    float largest = logit_of(&job, s.best);
    if (!(largest > -INFINITY && largest < INFINITY && d.temperature > 0) || d.top_k == 1 || d.min_p > 1) {
        coop_index column = first_best_column(&s);
        if (coop_elect(s.cluster)) job.tokens[row] = largest > -INFINITY ? column : -1;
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
