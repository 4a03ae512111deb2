/*
 * Layer normalization, with a weight and a bias, on whichever group holds a row: see softmax.c. The sum of a row's
 * squared deviations must fit a float, and the output may not be the input.
 */
#include "rows/kernels.h"

#define LAYER_NORM_EPSILON 1e-5F

/* The mean, as the nearest float and what that leaves. */
typedef struct {
    float nearest, rest;
} split_mean;

/*
 * A plain sum rounds in proportion to the row's level, and where the row hardly varies, that error would itself be
 * normalized. Differences from the first element round in proportion to the row's spread.
 */
COOP_FN split_mean mean_of(const row *r, float share)
{
    float first = row_first(r), sum = 0;
    ROW_FOR(at, r) sum += row_get(r, at) - first;
    float offset = coop_reduce(r->group, sum, COOP_SUM) * share;
    split_mean mean = {first + offset, 0};
    mean.rest = offset - (mean.nearest - first);
    return mean;
}

COOP_FN float deviation(const row *r, row_place at, split_mean mean) { return row_get(r, at) - mean.nearest; }

COOP_FN void layer_norm(const row *r)
{
    float share = 1 / (float)r->width;
    split_mean mean = mean_of(r, share);

    /* A second pass, since the mean of the squares less the square of the mean cancels badly. */
    float squares = 0;
    ROW_FOR(at, r) squares += deviation(r, at, mean) * deviation(r, at, mean);
    float variance = coop_reduce(r->group, squares, COOP_SUM) * share - mean.rest * mean.rest;
    float scale = coop_rsqrt(variance + LAYER_NORM_EPSILON), shift = -mean.rest * scale;

    ROW_FOR(at, r) row_set(r, at, (deviation(r, at, mean) * scale + shift) * row_weight(r, at) + row_bias(r, at));
}

ROW_KERNELS(layer_norm)

#if COOP_HOST
static void layer_norm_reference(row_values v)
{
    double mean = 0, variance = 0;
    for (int i = 0; i < v.width; i++) mean += v.in[i];
    mean /= v.width;
    for (int i = 0; i < v.width; i++) variance += (v.in[i] - mean) * (v.in[i] - mean) / v.width;
    for (int i = 0; i < v.width; i++)
        v.out[i] = (v.in[i] - mean) / sqrt(variance + LAYER_NORM_EPSILON) * v.weight[i] + v.bias[i];
}

static const row_operation LAYER_NORM = {"layer_norm", launch_layer_norm, layer_norm_reference, 0};

#ifndef ROWS_WITHOUT_MAIN /* the benchmark includes this file */
int main(void) { return row_example(&LAYER_NORM); }
#endif
#endif
