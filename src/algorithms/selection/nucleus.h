/*
 * Narrows top-p's threshold among all of a row's keys down to a window of few, in two cheap passes.
 *
 * Levels cut the first 32 halvings of the weight into a few parts for each thread. The first pass estimates each
 * level's weight, and the window is the one or two levels at which that reaches the share. The second takes the exact
 * weights before the window and of all, and lists the window's keys. Only those sums decide the result: where they show
 * that the estimate missed, all keys are searched.
 */
#ifndef COOP__ALGORITHMS_SELECTION_NUCLEUS_H
#define COOP__ALGORITHMS_SELECTION_NUCLEUS_H

#include "shortlist.h"

/* Adding this leaves a small number rounded in the low bits, without a GPU's slow conversion: sample. */
#define ROUNDER 0x1.8p23F
COOP_FN unsigned rounded_in(float sum) { return bits_of_float(sum) & 0xffff; }

/* A thread's way through the tiles. The next one's logits are under way while it works on these: sample. */
typedef struct {
    int first; /* the place of its keys. Past the slice's end, exponents are NaN */
    float exponents[SEARCH_ITEMS];
    element next[SEARCH_ITEMS];
} walk;

COOP_FN void begin_walk(const sampler *s, walk *w)
{
    w->first = (rank_of(s) - threads_of(s)) * SEARCH_ITEMS;
    load_search_bits(coop_this_thread(s->block), s->source, w->next, rank_of(s) * SEARCH_ITEMS);
}

/* Returns false after the thread's last tile. */
COOP_FN bool step(const sampler *s, walk *w)
{
    int tile = threads_of(s) * SEARCH_ITEMS;
    w->first += tile;
    if (w->first >= s->source.count) return false;
    if (s->job->is_f16) {
        COOP_UNROLL
        for (int i = 0; i < SEARCH_ITEMS; i++) w->next[i] = widen_half(STORED_F16, w->next[i] >> 16);
    }
    COOP_UNROLL
    for (int i = 0; i < SEARCH_ITEMS; i++) w->exponents[i] = exponent_of(s, float_with_bits(w->next[i]));
    if (w->first + tile < s->source.count)
        load_search_bits(coop_this_thread(s->block), s->source, w->next, w->first + tile);
    return true;
}

/* The exponents of a window are below `top`, and not below `bottom`. */
typedef struct {
    float top, bottom;
} window;

COOP_FN float level_width(const sampler *s) { return 32 / (float)(LEVELS_EACH * threads_of(s)); }

/* A level counts its keys' weights in 13 bits, relative to that of its middle. */
COOP_FN void count_levels(const sampler *s, walk *w)
{
    float width = level_width(s), inverse = (float)(LEVELS_EACH * threads_of(s)) / -32;
    while (step(s, w)) {
        COOP_UNROLL
        for (int i = 0; i < SEARCH_ITEMS; i++) {
            float exponent = w->exponents[i], level = fmaf(exponent, inverse, ROUNDER);
            float weight = fmaf(coop_fast_exp2(fmaf(level - ROUNDER, width, exponent)), 0x1p13F, ROUNDER);
            if (exponent > width - 32)
                coop_atomic_add_explicit(&s->bins->counts[rounded_in(level)], rounded_in(weight), COOP_RELAXED,
                                         COOP_BLOCK);
        }
    }
}

/* Adds the weights of the thread's levels in one block's bins to `weights`. */
COOP_FN void weigh_levels(const sampler *s, const histogram *bins, float *weights)
{
    coop_vector counts = coop_load_vector(bins->counts + LEVELS_EACH * rank_of(s));
    COOP_UNROLL
    for (int i = 0; i < LEVELS_EACH; i++)
        weights[i] += (float)counts.u32[i] * coop_fast_exp2((float)(LEVELS_EACH * rank_of(s) + i) * -level_width(s));
}

/* Other blocks' memory is slow, so a thread reads one sum from each, and the levels only if they may be the window's.
 */
COOP_FN window find_window(const sampler *s, float share)
{
    COOP_SHARED(float, sums, SAMPLE_THREADS);
    float weights[LEVELS_EACH] = {0}, own = 0, total;
    coop_sync_aligned(s->block); /* the block's levels are complete */
    weigh_levels(s, s->bins, weights);
    COOP_UNROLL
    for (int i = 0; i < LEVELS_EACH; i++) own += weights[i], weights[i] = 0;
    sums[rank_of(s)] = own;
    coop_sync(s->cluster); /* so are every block's levels and sums */

    own = 0;
    COOP_UNROLL
    for (int block = 0; block < MOST_BLOCKS; block++) {
        float theirs = coop_cluster_map(s->cluster, sums, block < blocks_of(s) ? block : 0)[rank_of(s)];
        own += block < blocks_of(s) ? theirs : 0;
    }
    float reached = coop_exclusive_scan_total(s->block, own, COOP_SUM, &total);
    float slack = 4e-4F * share * (1 - share) + 2e-6F; /* for the 13 bits, and for the floats */
    float least = (share - slack) * total, most = (share + slack) * total;
    if (reached + own >= least && reached < most) {
        COOP_UNROLL
        for (int block = 0; block < MOST_BLOCKS; block++) {
            float theirs[LEVELS_EACH] = {0};
            weigh_levels(s, coop_cluster_map(s->cluster, s->bins, block < blocks_of(s) ? block : 0), theirs);
            COOP_UNROLL
            for (int i = 0; i < LEVELS_EACH; i++) weights[i] += block < blocks_of(s) ? theirs[i] : 0;
        }
    }
    unsigned short_ones =
        0; /* the levels that fall short of the least, and in the upper half those short of the most */
    COOP_UNROLL
    for (int i = 0; i < LEVELS_EACH; i++) {
        reached += weights[i];
        short_ones += (reached < least ? 1U : 0) + (reached < most ? 1U << 16 : 0);
    }
    short_ones = coop_reduce(s->block, short_ones, COOP_SUM);
    window w = {(0.5F - (float)(short_ones & 0xffff)) * level_width(s),
                (-0.5F - (float)(short_ones >> 16)) * level_width(s)};
    return w;
}

typedef struct {
    bool is_found; /* the threshold is in the window */
    element least; /* the window's best key. s->last is its end */
    amount wanted; /* of the window's weight */
    amount own;    /* the weight before the window, in the thread's stretch */
} nucleus;

/* All the cluster's threads call. */
COOP_FN nucleus find_nucleus(sampler *s, shortlist *list, float share)
{
    enum { BEFORE, WITHIN, ALL, SUMS };
    walk keys;
    begin_walk(s, &keys);
    coop_vector zeros = {{0}};
    coop_store_vector(s->bins->counts + LEVELS_EACH * rank_of(s), zeros);
    s->bins->lows[rank_of(s)] = s->bins->highs[rank_of(s)] = 0;
    coop_sync_aligned(s->block); /* the levels and the stretches are clear before any thread adds to them */
    count_levels(s, &keys);
    begin_walk(s, &keys);
    window w = find_window(s, share);
    amount sums[SUMS] = {0, 0, 0};
    element ends[2] = {0, 0}; /* the complement of the least key, and the greatest */
    while (step(s, &keys)) {
        amount before = 0;
        unsigned items = 0;
        COOP_UNROLL
        for (int i = 0; i < SEARCH_ITEMS; i++) {
            float exponent = keys.exponents[i];
            amount weight = weight_with(s, exponent);
            sums[ALL] += weight;
            before += exponent >= w.top ? weight : 0;
            items |= exponent < w.top && exponent >= w.bottom ? 1U << i : 0;
        }
        sums[BEFORE] += before;
        add_to_stretch(s, keys.first, before);
        for (unsigned at = reserve(s, list, items); items; items &= items - 1) {
            int place = keys.first + coop_trailing_zeros32(items);
            element key = key_at(s, place);
            put(s, list, at++, key, place);
            sums[WITHIN] += weight_of(s, key);
            ends[0] = ~key > ends[0] ? ~key : ends[0];
            ends[1] = key > ends[1] ? key : ends[1];
        }
    }
    share_list(s, list); /* also, the stretches are complete, and nobody still reads the levels */
    coop_reduce_n(s->cluster, sums, SUMS, COOP_SUM);
    coop_reduce_n(s->cluster, ends, 2, COOP_MAX);

    amount wanted = share_of(sums[ALL], share);
    nucleus n = {wanted - sums[BEFORE] - 1 < sums[WITHIN], s->best, wanted, 0};
    list->is_whole &= n.is_found;
    if (!n.is_found) return n;
    s->last.key = ends[1];
    n.least = ~ends[0];
    n.wanted -= sums[BEFORE];
    n.own = weight_in(s->bins, rank_of(s));
    return n;
}

#endif
