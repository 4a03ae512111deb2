/* Layer normalization, with a weight and a bias, on whichever group holds a row: see softmax.c. */
#include "rows/kernels.h"

#define LAYER_NORM_EPSILON 1e-5F

COOP_FN void layer_norm(const row *r)
{
    float sum = 0, share = 1 / (float)r->width;
    ROW_FOR(at, r) sum += row_get(r, at);
    float mean = coop_reduce(r->group, sum, COOP_SUM) * share;

    /* A second pass, since the mean of the squares less the square of the mean cancels badly. */
    float squares = 0;
    ROW_FOR(at, r) squares += (row_get(r, at) - mean) * (row_get(r, at) - mean);
    float scale = coop_rsqrt(coop_reduce(r->group, squares, COOP_SUM) * share + LAYER_NORM_EPSILON);

    ROW_FOR(at, r) row_set(r, at, (row_get(r, at) - mean) * scale * row_weight(r, at) + row_bias(r, at));
}

ROW_KERNELS(layer_norm)

#if COOP_HOST
static void layer_norm_reference(row_values v)
{
    double mean = 0, variance = 0;
    for (int i = 0; i < v.width; i++) mean += v.in[i] / v.width;
    for (int i = 0; i < v.width; i++) variance += (v.in[i] - mean) * (v.in[i] - mean) / v.width;
    for (int i = 0; i < v.width; i++)
        v.out[i] = (v.in[i] - mean) / sqrt(variance + LAYER_NORM_EPSILON) * v.weight[i] + v.bias[i];
}

static const row_operation LAYER_NORM = {"layer_norm", launch_layer_norm, layer_norm_reference, 0};

#ifndef ROWS_WITHOUT_MAIN /* the benchmark includes this file */
int main(void) { return row_example(&LAYER_NORM); }
#endif
#endif
