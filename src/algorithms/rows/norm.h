/*
 * Layer norm: one pass over the held row for its mean, one for the squared deviations, and one to write. RMS norm takes
 * the mean as 0.
 *
 * A plain sum rounds in proportion to the row's level, and where the row hardly varies, that error would itself be
 * normalized. So the mean comes from differences to the first element, and is kept as two floats.
 */
#ifndef COOP__ALGORITHMS_ROWS_NORM_H
#define COOP__ALGORITHMS_ROWS_NORM_H

#include "row.h"

/* The weights of this many pieces are loaded at once: few_rows. */
enum { WEIGHT_BATCH = 2 };

/* An element x becomes (x - center) * scale + shift, before its weight and bias. */
typedef struct {
    float center, scale, shift;
} normalizer;

COOP_FN float normalized(normalizer n, float x, float weight, float bias)
{
    return fmaf(fmaf(x - n.center, n.scale, n.shift), weight, bias);
}

COOP_FN float add_deviation(float sum, float x, float center, bool is_squared)
{
    return is_squared ? fmaf(x - center, x - center, sum) : sum + (x - center);
}

COOP_FN float sum_held(const row *r, float center, bool is_squared)
{
    float sums[2] = {0, 0}, xs[HALVES_PER_VECTOR];
    FOR_PIECES(piece, r)
    {
        unpack(xs, r->held[piece]);
        COOP_UNROLL
        for (int i = 0; i < PER_PIECE; i++) sums[i % 2] = add_deviation(sums[i % 2], xs[i], center, is_squared);
    }
    return sums[0] + sums[1];
}

/* The mean of the row's deviations from the center, or of their squares. */
COOP_FN float mean_deviation(row *r, float center, bool is_squared)
{
    float sum = 0;
    IN_EACH_ROUND(r, sum += sum_held(r, center, is_squared));
    if (has_last(r)) sum = add_deviation(sum, r->last, center, is_squared);
    return reduce_row(r, sum, COOP_SUM) * r->job->share;
}

/* Adding -0 changes nothing, not even the sign of a zero. */
COOP_FN float absent_bias(const coop__rows_job *job) { return job->is_centered ? 0.0F : -0.0F; }

/* A piece of the weights or the biases, or of `absent` in every place. */
COOP_FN coop_vector load_factors(const row *r, const char *array, int piece, float absent)
{
    unsigned word =
        STORAGE == STORED_WHOLE ? bits_of_float(absent) : narrow_word(STORAGE, bits_of_float(absent)) * 0x10001U;
    coop_vector factors = {{word, word, word, word}};
    if (array && has_piece(r, piece)) factors = coop_load_vector(array + r->start + piece_offset(r, piece));
    return factors;
}

COOP_FN coop_vector normalized_piece(normalizer n, coop_vector piece, coop_vector weights, coop_vector biases)
{
    float xs[HALVES_PER_VECTOR], ws[HALVES_PER_VECTOR], bs[HALVES_PER_VECTOR];
    unpack(xs, piece);
    unpack(ws, weights);
    unpack(bs, biases);
    COOP_UNROLL
    for (int i = 0; i < PER_PIECE; i++) xs[i] = normalized(n, xs[i], ws[i], bs[i]);
    return pack(xs);
}

COOP_FN void write_held(row *r, normalizer n)
{
    const int batch = r->kind == NARROW ? WEIGHT_BATCH : 1;
    COOP_UNROLL
    for (int first = 0; first < most_pieces(r); first += batch) {
        if (!has_piece(r, first)) continue;
        coop_vector weights[WEIGHT_BATCH], biases[WEIGHT_BATCH];
        COOP_UNROLL
        for (int i = 0; i < batch; i++) {
            weights[i] = load_factors(r, r->job->weights, first + i, 1);
            biases[i] = load_factors(r, r->job->biases, first + i, absent_bias(r->job));
        }
        COOP_UNROLL
        for (int i = 0; i < batch; i++)
            if (has_piece(r, first + i))
                r->held[first + i] = normalized_piece(n, r->held[first + i], weights[i], biases[i]);
    }
    store_round(r);
}

COOP_FN void normalize(coop_group self, const coop__rows_job *job, row_kind kind)
{
    row r;
    coop_vector held[WIDE_PIECES];
    open_row(&r, self, job, kind, held);
    normalizer n = {0, 0, -0.0F};
    float rest = 0; /* the mean, less the center */
    if (job->is_centered) {
        float first = r.exists ? load_one(r.input) : 0, offset = mean_deviation(&r, first, false);
        n.center = first + offset;
        rest = offset - (n.center - first);
        if (job->output == job->input) coop_sync(r.group); /* all have read the first element before it changes */
    }
    float variance = mean_deviation(&r, n.center, true) - rest * rest;
    n.scale = coop_rsqrt((variance < 0 ? 0 : variance) + job->epsilon);
    if (job->is_centered) n.shift = -rest * n.scale;

    IN_EACH_ROUND(&r, write_held(&r, n));
    if (!has_last(&r)) return;
    float weight = job->weights ? load_one(job->weights + last_offset(&r)) : 1;
    float bias = job->biases ? load_one(job->biases + last_offset(&r)) : absent_bias(job);
    store_last(&r, normalized(n, r.last, weight, bias));
}

COOP_KERNEL(KERNEL_NAME(norm_narrow, INSTANCE), narrow_rows, (coop__rows_job, job)) { normalize(self, &job, NARROW); }
COOP_KERNEL(KERNEL_NAME(norm_wide, INSTANCE), wide_rows, (coop__rows_job, job)) { normalize(self, &job, WIDE); }
COOP_KERNEL(KERNEL_NAME(norm_long, INSTANCE), wide_rows, (coop__rows_job, job)) { normalize(self, &job, LONG); }

#endif
