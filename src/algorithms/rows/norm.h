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

typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC), whole_warps, max_threads(NARROW_THREADS),
                   min_blocks(2)) few_rows;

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

/* The sum of the row's deviations from the center, or of their squares. */
COOP_FN float sum_deviations(row *r, float center, bool is_squared)
{
    float sum = 0;
    IN_EACH_ROUND(r, sum += sum_held(r, center, is_squared));
    if (has_last(r)) sum = add_deviation(sum, r->last, center, is_squared);
    return reduce_row(r, sum, COOP_SUM);
}

/* Adding -0 changes nothing, not even the sign of a zero. */
COOP_FN float absent_bias(const coop__rows_job *job) { return job->is_centered ? 0.0F : -0.0F; }

/* A piece of the weights or the biases, or of `absent` in every place. */
COOP_FN coop_vector load_factors(const row *r, const char *array, int piece, float absent)
{
    unsigned word =
        STORAGE == STORED_WHOLE ? bits_of_float(absent) : narrow_word(STORAGE, bits_of_float(absent)) * 0x10001U;
    coop_vector loaded = {{word, word, word, word}};
    if (array && has_piece(r, piece))
        loaded = coop_load_vector(array + r->start + piece_offset(r, 0) + piece * r->lanes * VECTOR_BYTES);
    return loaded;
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

/* A thread's weights and biases, for each piece. */
typedef struct {
    coop_vector *weights, *biases;
    bool all_at_once; /* the kernel has the registers for that */
} factors;

/*
 * How many pieces' factors are under way before this piece is written, or for -1 before the sums. They take the
 * registers that are free, and then those that the written pieces leave: layer_norm and few_rows.
 */
COOP_FN int loaded_before(const row *r, factors f, int piece)
{
    if (f.all_at_once) return NARROW_PIECES;
    if (piece < 0) return r->kind <= NARROW ? 2 : 0;
    return (r->kind <= NARROW ? 3 : 1) + 3 * piece / 2;
}

COOP_FN void load_pieces_of(const row *r, factors f, int first, int end)
{
    COOP_UNROLL
    for (int piece = 0; piece < most_pieces(r); piece++) {
        if (piece < first || piece >= end) continue;
        f.weights[piece] = load_factors(r, r->job->weights, piece, 1);
        f.biases[piece] = load_factors(r, r->job->biases, piece, absent_bias(r->job));
    }
}

COOP_FN void write_held(const row *r, normalizer n, factors f)
{
    COOP_UNROLL
    for (int piece = 0; piece < most_pieces(r); piece++) {
        load_pieces_of(r, f, loaded_before(r, f, piece - 1), loaded_before(r, f, piece));
        if (has_piece(r, piece))
            store_piece(r, piece, normalized_piece(n, r->held[piece], f.weights[piece], f.biases[piece]));
    }
    end_round(r);
}

COOP_FN float first_of(const row *r)
{
    if (r->kind != SHORT) return r->first;
    float xs[HALVES_PER_VECTOR] = {0};
    if (has_piece(r, 0)) unpack(xs, r->held[0]);
    return coop_shuffle(coop_this_warp(r->group), xs[0], (int)coop_lane_id(r->group) - r->lane);
}

/* Floats become their deviations. A compiler would keep those beside them, and run out of registers: layer_norm. */
COOP_FN void recenter(row *r, normalizer *n)
{
    FOR_PIECES(piece, r)
    {
        COOP_UNROLL
        for (int i = 0; i < VECTOR_BYTES / 4; i++) r->held[piece].f32[i] -= n->center;
    }
    r->last -= n->center;
    n->center = 0;
}

/* Two kernels must give one row the same bits, so no product is left for a compiler to fuse or not. */
COOP_FN void normalize_row(row *r, factors f)
{
    const coop__rows_job *job = r->job;
    normalizer n = {0, 0, -0.0F};
    float rest = 0; /* the mean, less the center */
    if (job->is_centered) {
        float first = first_of(r), sum = sum_deviations(r, first, false);
        n.center = fmaf(sum, job->share, first);
        rest = fmaf(sum, job->share, first - n.center);
        if (r->kind != SHORT && job->output == job->input)
            coop_sync(r->group); /* all have read the first element before it changes */
    }
    if (STORAGE == STORED_WHOLE && r->kind != LONG) recenter(r, &n);
    float variance = fmaf(sum_deviations(r, n.center, true), job->share, -(rest * rest));
    n.scale = coop_rsqrt((variance < 0 ? 0 : variance) + job->epsilon);
    if (job->is_centered) n.shift = -rest * n.scale;

    if (has_last(r)) {
        float weight = job->weights ? load_one(job->weights + last_offset(r)) : 1;
        float bias = job->biases ? load_one(job->biases + last_offset(r)) : absent_bias(job);
        store_last(r, normalized(n, r->last, weight, bias));
    }
    IN_EACH_ROUND(r, write_held(r, n, f));
}

COOP_FN void normalize(coop_group self, const coop__rows_job *job, row_kind kind, bool is_few)
{
    row r;
    coop_vector held[WIDE_PIECES], weights[WIDE_PIECES], biases[WIDE_PIECES];
    factors f = {weights, biases, is_few};
    open_rows(&r, self, job, kind);
    begin_rows(&r, held);
    load_pieces_of(&r, f, 0, loaded_before(&r, f, -1));
    end_rows(&r, job->is_centered);
    FOR_TURNS(turn, kind)
    {
        take_turn(&r, turn, held);
        normalize_row(&r, f);
    }
}

COOP_KERNEL(KERNEL_NAME(norm_short, INSTANCE), short_rows, (coop__rows_job, job)) { normalize(self, &job, SHORT, false); }
COOP_KERNEL(KERNEL_NAME(norm_narrow, INSTANCE), narrow_rows, (coop__rows_job, job))
{
    normalize(self, &job, NARROW, false);
}
COOP_KERNEL(KERNEL_NAME(norm_few, INSTANCE), few_rows, (coop__rows_job, job)) { normalize(self, &job, NARROW, true); }
COOP_KERNEL(KERNEL_NAME(norm_wide, INSTANCE), wide_rows, (coop__rows_job, job)) { normalize(self, &job, WIDE, false); }
COOP_KERNEL(KERNEL_NAME(norm_long, INSTANCE), wide_rows, (coop__rows_job, job)) { normalize(self, &job, LONG, false); }

#endif
