/* Softmax: one pass over the held row for its largest element, one for the sum, and one to write. */
#ifndef COOP__ALGORITHMS_ROWS_SOFTMAX_H
#define COOP__ALGORITHMS_ROWS_SOFTMAX_H

#include "row.h"

/* The difference comes first, so a mask of the lowest finite number gives 0. A NaN or +infinity spoils the sum. */
COOP_FN float weight_of(float x, float largest) { return coop_fast_exp2((x - largest) * 1.44269504F); }

COOP_FN float largest_held(const row *r)
{
    float largest = -INFINITY, xs[HALVES_PER_VECTOR];
    FOR_PIECES(piece, r)
    {
        unpack(xs, r->held[piece]);
        COOP_UNROLL
        for (int i = 0; i < PER_PIECE; i += 2) largest = fmaxf(largest, fmaxf(xs[i], xs[i + 1]));
    }
    return largest;
}

COOP_FN float sum_held(const row *r, float largest)
{
    float sum = 0, xs[HALVES_PER_VECTOR];
    FOR_PIECES(piece, r)
    {
        unpack(xs, r->held[piece]);
        COOP_UNROLL
        for (int i = 0; i < PER_PIECE; i += 2) sum += weight_of(xs[i], largest) + weight_of(xs[i + 1], largest);
    }
    return sum;
}

COOP_FN void write_held(const row *r, float largest, float scale)
{
    float xs[HALVES_PER_VECTOR];
    FOR_PIECES(piece, r)
    {
        unpack(xs, r->held[piece]);
        COOP_UNROLL
        for (int i = 0; i < PER_PIECE; i++) xs[i] = weight_of(xs[i], largest) * scale;
        store_piece(r, piece, pack(xs));
    }
    end_round(r);
}

COOP_FN void softmax_row(row *r)
{
    float largest = -INFINITY, sum = 0;
    IN_EACH_ROUND(r, largest = fmaxf(largest, largest_held(r)));
    largest = reduce_row(r, has_last(r) ? fmaxf(largest, r->last) : largest, COOP_MAX);

    IN_EACH_ROUND(r, sum += sum_held(r, largest));
    float scale = 1 / reduce_row(r, has_last(r) ? sum + weight_of(r->last, largest) : sum, COOP_SUM);

    IN_EACH_ROUND(r, write_held(r, largest, scale));
    if (has_last(r)) store_last(r, weight_of(r->last, largest) * scale);
}

COOP_FN void softmax(coop_group self, const coop__rows_job *job, row_kind kind)
{
    row r;
    coop_vector held[WIDE_PIECES];
    open_rows(&r, self, job, kind);
    begin_rows(&r, held);
    end_rows(&r, false);
    FOR_TURNS(turn, kind)
    {
        take_turn(&r, turn, held);
        softmax_row(&r);
    }
}

COOP_KERNEL(KERNEL_NAME(softmax_short, INSTANCE), short_rows, (coop__rows_job, job)) { softmax(self, &job, SHORT); }
COOP_KERNEL(KERNEL_NAME(softmax_narrow, INSTANCE), narrow_rows, (coop__rows_job, job)) { softmax(self, &job, NARROW); }
COOP_KERNEL(KERNEL_NAME(softmax_wide, INSTANCE), wide_rows, (coop__rows_job, job)) { softmax(self, &job, WIDE); }
COOP_KERNEL(KERNEL_NAME(softmax_long, INSTANCE), wide_rows, (coop__rows_job, job)) { softmax(self, &job, LONG); }

#endif
