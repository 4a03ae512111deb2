/*
 * Sampling. A cluster takes a row, and each of its blocks a slice. It finds the best logit, the bounds of top-k and of
 * top-p, and then the column at which the running weight passes the draw.
 */
#ifndef COOP__ALGORITHMS_SELECTION_SAMPLE_H
#define COOP__ALGORITHMS_SELECTION_SAMPLE_H

#include "cut.h"
#include "nucleus.h"

typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC), whole_warps, max_threads(SAMPLE_THREADS), min_blocks(1),
                   cluster(COOP_DYNAMIC)) samplers;

/* The same as coop_draw, which only the host's header has. */
typedef struct {
    float uniform, temperature;
    int top_k;
    float top_p, min_p;
} draw;

/* Finds the best key, and a first bound for the best `k`, which leaves out the masked keys. */
COOP_FN void survey(sampler *s, unsigned k)
{
    element own = ~(element)0, keys[SEARCH_ITEMS] = {0};
    held_keys held = {s->source, -1, keys};
    FOR_TILES(tile, s->block, &held)
    {
        element best = best_held(&held);
        if (tile < NOTED_TILES) *best_of_tile(s, tile) = best;
        own = best < own ? best : own;
    }
    /* A run with few keys or none would loosen the bound, so only the full warps give one. */
    unsigned full = (unsigned)(s->job->full_threads * blocks_of(s));
    element ends[2] = {~own, best_of_run(coop_this_warp(s->block), own, full, k)};
    if (k <= full && rank_of(s) >= s->job->full_threads) ends[1] = 0;
    coop_reduce_n(s->cluster, ends, 2, COOP_MAX);
    s->best = ~ends[0];
    s->last.key = ends[1] < s->job->last_finite ? ends[1] : s->job->last_finite;
    s->last.column = INT_MAX;
}

COOP_FN unsigned first_best_column(sampler *s)
{
    unsigned column = ~0U;
    s->last.key = s->best;
    FOR_KEPT_TILES(held, s)
    {
        COOP_UNROLL
        for (int i = 0; i < SEARCH_ITEMS; i++)
            column = held.keys[i] == s->best && column_of(s, &held, i) < column ? column_of(s, &held, i) : column;
    }
    return coop_reduce(s->cluster, column, COOP_MIN);
}

/* The kept weight in the thread's stretch: of the listed keys alone, or else of all. */
COOP_FN amount weigh_stretch(const sampler *s, const shortlist *list)
{
    clear_bins(s);
    if (list->is_whole) {
        COOP__ROLLED
        for (unsigned i = (unsigned)rank_of(s); i < list->counts[own_block(s)]; i += (unsigned)threads_of(s)) {
            bound entry = part_of(s, list, own_block(s))[i];
            if (is_within(s->last, entry.key, entry.column))
                add_to_stretch(s, (int)(entry.column - s->first_column), weight_of(s, entry.key));
        }
    } else {
        FOR_KEPT_TILES(held, s)
        {
            amount sum = 0;
            COOP_UNROLL
            for (int i = 0; i < SEARCH_ITEMS; i++) sum += is_kept(s, &held, i) ? weight_of(s, held.keys[i]) : 0;
            add_to_stretch(s, held.first, sum);
        }
    }
    coop_sync_aligned(s->block); /* the stretches are complete */
    return weight_in(s->bins, rank_of(s));
}

/* Each thread has the kept weight in its stretch. The warp with the stretch that the draw falls in then walks it. */
COOP_FN void draw_token(const sampler *s, amount own, float uniform, coop_index *token)
{
    coop_group warp = coop_this_warp(s->block);
    amount total, before = coop_exclusive_scan_total(s->cluster, own, COOP_SUM, &total);
    amount target = uniform > 0 ? (amount)((double)fminf(uniform, 1) * (double)total) : 0;
    target = (target < total ? target : total - 1) - before;
    unsigned owners = coop_ballot(warp, target < own);
    if (!owners) return;

    int owner = coop_trailing_zeros32(owners), lane = (int)coop_lane_id(warp), stretch = (int)s->job->stretch;
    int first = (rank_of(s) - lane + owner) * stretch, end = (int)lesser(first + stretch, s->source.count);
    target = coop_broadcast(warp, target, owner);
    for (total = 0; first < end && target >= total; first += COOP_WARP_SIZE) {
        target -= total;
        element key = first + lane < end ? key_at(s, first + lane) : ~(element)0;
        unsigned column = s->first_column + (unsigned)(first + lane);
        amount weight = is_within(s->last, key, column) ? weight_of(s, key) : 0;
        if (target - coop_exclusive_scan_total(warp, weight, COOP_SUM, &total) < weight) *token = column;
    }
}

/* The launch has dynamic shared memory for the shortlist. */
COOP_KERNEL(KERNEL_NAME(sample, INSTANCE), samplers, (coop__sample_job, job))
{
    COOP_SHARED(element, bests, NOTED_TILES * SAMPLE_THREADS);
    COOP_SHARED(histogram, bins, 1);
    COOP_SHARED(unsigned, listed, MOST_BLOCKS);
    sampler s;
    s.job = &job;
    s.block = coop_this_block(self);
    s.cluster = coop_this_cluster(self);
    coop_index row = coop_group_rank_in(s.cluster, COOP_GRID), first = own_block(&s) * job.slice;
    s.source = slice_of(&job.logits, row, first, job.slice);
    s.first_column = (unsigned)first;
    s.bests = bests;
    s.bins = bins;
    shortlist list = {(bound *)coop_dynamic_shared(self), listed, false};
    if (coop_elect(s.block)) listed[own_block(&s)] = 0;
    begin_kernel(self);

    draw d = ((const draw *)job.draws)[row];
    bool has_top_k = d.top_k > 0 && d.top_k < job.logits.cols, has_top_p = d.top_p > 0 && d.top_p < 1;
    survey(&s, has_top_k ? (unsigned)d.top_k : ~0U);
    float largest = logit_of(&job, s.best);
    if (!(largest > -INFINITY && largest < INFINITY && d.temperature > 0) || d.top_k == 1 || d.min_p > 1) {
        coop_index column = first_best_column(&s);
        if (coop_elect(s.cluster)) job.tokens[row] = largest > -INFINITY ? column : -1;
        return;
    }

    set_scale(&s, largest, d.temperature);
    s.least_weight = 1e-30F;
    nucleus n = {false, s.best, 0, 0};
    if (has_top_k)
        has_top_k = list_kept(&s, &list) > (unsigned)d.top_k;
    else if (has_top_p)
        n = find_nucleus(&s, &list, d.top_p);
    COOP__ROLLED
    for (int weighs = 0; weighs < 2; weighs++) {
        goal g = {weighs ? n.wanted : (amount)d.top_k, d.top_p, weighs != 0};
        if (weighs ? has_top_p : has_top_k) cut(&s, &list, n.least, g);
    }

    /* The weights before a window were taken without min-p. */
    if (n.is_found && d.min_p > s.least_weight) list.is_whole = false;
    s.least_weight = fmaxf(s.least_weight, d.min_p);
    draw_token(&s, weigh_stretch(&s, &list) + (list.is_whole ? n.own : 0), d.uniform, job.tokens + row);
}

#endif
