/*
 * Root-mean-square normalization, with a weight, on whichever group holds a row: see softmax.c. The sum of a row's
 * squares must fit a float.
 */
#include "rows/kernels.h"

#define RMS_NORM_EPSILON 1e-5F

COOP_FN void rms_norm(const row *r)
{
    float squares = 0;
    ROW_FOR(at, r) squares += row_get(r, at) * row_get(r, at);
    float scale = coop_rsqrt(coop_reduce(r->group, squares, COOP_SUM) / (float)r->width + RMS_NORM_EPSILON);

    ROW_FOR(at, r) row_set(r, at, row_get(r, at) * scale * row_weight(r, at));
}

ROW_KERNELS(rms_norm)

#if COOP_HOST
static void rms_norm_reference(row_values v)
{
    double mean_square = 0;
    for (int i = 0; i < v.width; i++) mean_square += v.in[i] * v.in[i] / v.width;
    for (int i = 0; i < v.width; i++) v.out[i] = v.in[i] / sqrt(mean_square + RMS_NORM_EPSILON) * v.weight[i];
}

static const row_operation RMS_NORM = {"rms_norm", launch_rms_norm, rms_norm_reference, 0};

#ifndef ROWS_WITHOUT_MAIN /* the benchmark includes this file */
int main(void) { return row_example(&RMS_NORM); }
#endif
#endif
