/* The library's softmax and norms, and what each should give. */
#ifndef BENCH_ROWS_OPERATIONS_H
#define BENCH_ROWS_OPERATIONS_H

#include "problem.h"

#define EPSILON 1e-5F

static coop_status launch_softmax(const row_problem *p)
{
    return coop_device_softmax(p->out, p->in, p->rows, p->width, p->width, row_type(p), bench_stream());
}

static coop_status launch_rms_norm(const row_problem *p)
{
    return coop_device_rms_norm(p->out, p->in, p->weight, p->rows, p->width, p->width, EPSILON, row_type(p),
                                bench_stream());
}

static coop_status launch_layer_norm(const row_problem *p)
{
    return coop_device_layer_norm(p->out, p->in, p->weight, p->bias, p->rows, p->width, p->width, EPSILON, row_type(p),
                                  bench_stream());
}

static void softmax_reference(row_values v)
{
    double largest = -INFINITY, sum = 0;
    for (int i = 0; i < v.width; i++) largest = fmax(largest, v.in[i]);
    for (int i = 0; i < v.width; i++) sum += exp(v.in[i] - largest);
    for (int i = 0; i < v.width; i++) v.out[i] = exp(v.in[i] - largest) / sum;
}

static void normalize_around(row_values v, double mean)
{
    double variance = 0;
    for (int i = 0; i < v.width; i++) variance += (v.in[i] - mean) * (v.in[i] - mean) / v.width;
    for (int i = 0; i < v.width; i++) v.out[i] = (v.in[i] - mean) / sqrt(variance + EPSILON) * v.weight[i];
}

static void rms_norm_reference(row_values v) { normalize_around(v, 0); }

static void layer_norm_reference(row_values v)
{
    double sum = 0;
    for (int i = 0; i < v.width; i++) sum += v.in[i];
    normalize_around(v, sum / v.width);
    for (int i = 0; i < v.width; i++) v.out[i] += v.bias[i];
}

static const row_operation SOFTMAX = {"softmax", launch_softmax, softmax_reference, 0};
static const row_operation RMS_NORM = {"rms_norm", launch_rms_norm, rms_norm_reference, 0};
static const row_operation LAYER_NORM = {"layer_norm", launch_layer_norm, layer_norm_reference, 0};

#endif
