/*
 * Softmax along the rows of a matrix. The body is written once, for "a group": rows/kernels.h runs it on a tile of
 * lanes, a warp, a block or a cluster, whichever holds a row in its registers. So memory is read once and written once.
 */
#include "rows/kernels.h"

COOP_FN float exp_of(float x) { return coop_fast_exp2(x * 1.44269504F); }

COOP_FN void softmax(const row *r)
{
    float largest = -INFINITY;
    ROW_FOR(at, r) largest = fmaxf(largest, row_get(r, at));
    largest = coop_reduce(r->group, largest, COOP_MAX);

    float sum = 0;
    ROW_FOR(at, r) sum += exp_of(row_get(r, at) - largest);
    float scale = 1 / coop_reduce(r->group, sum, COOP_SUM);

    ROW_FOR(at, r) row_set(r, at, exp_of(row_get(r, at) - largest) * scale);
}

ROW_KERNELS(softmax)

#if COOP_HOST
static void softmax_reference(row_values v)
{
    double largest = -INFINITY, sum = 0;
    for (int i = 0; i < v.width; i++) largest = fmax(largest, v.in[i]);
    for (int i = 0; i < v.width; i++) sum += exp(v.in[i] - largest);
    for (int i = 0; i < v.width; i++) v.out[i] = exp(v.in[i] - largest) / sum;
}

static const row_operation SOFTMAX = {"softmax", launch_softmax, softmax_reference, 0};

#ifndef ROWS_WITHOUT_MAIN /* the benchmark includes this file */
int main(void) { return row_example(&SOFTMAX); }
#endif
#endif
