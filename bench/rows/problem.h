/* A call on rows: a random problem on the device, and a check of the result in double precision. */
#ifndef BENCH_ROWS_PROBLEM_H
#define BENCH_ROWS_PROBLEM_H

#include "../harness/bench.h"

#include <coop/coop.h>

#include <math.h>
#include <stdlib.h>

/* Device arrays, all of float or all of bf16. Rows follow each other without gaps. */
typedef struct {
    bool bf16;
    coop_index rows; /* at least 1 */
    int width;       /* from 1 to 2^30 */
    void *out;
    coop_index *indices; /* beside `out`, for an operation that picks columns */
    const void *in;
    const void *weight, *bias; /* one element a column */
} row_problem;

/* One row on the host, whose `out` and `indices` a reference fills. */
typedef struct {
    int width;
    double *out;
    coop_index *indices;
    const double *in, *weight, *bias;
} row_values;

typedef struct {
    const char *name;
    coop_status (*launch)(const row_problem *problem);
    void (*reference)(row_values values);
    int picks; /* how many columns it picks from a row; 0 if it rewrites them all */
} row_operation;

static inline coop_index row_divide_up(coop_index n, coop_index d) { return (n + d - 1) / d; }

static inline size_t row_out_width(const row_operation *operation, int width)
{
    return (size_t)(operation->picks ? operation->picks : width);
}

static inline coop_type row_type(const row_problem *p) { return p->bf16 ? COOP_BF16 : COOP_F32; }
static inline size_t row_element_bytes(bool bf16) { return bf16 ? sizeof(coop_bf16) : sizeof(float); }

static inline void *row_host_array(size_t count, size_t element_bytes)
{
    void *array = calloc(count, element_bytes);
    if (!array) bench_fail("out of memory");
    return array;
}

/* Fills a device array with numbers within `range` of 0. */
static inline void row_randomize(void *device, size_t count, bool bf16, float range)
{
    void *host = row_host_array(count, row_element_bytes(bf16));
    for (size_t i = 0; i < count; i++) {
        float x = bench_random_float() * range;
        if (bf16)
            ((coop_bf16 *)host)[i] = coop_bf16_from_float(x);
        else
            ((float *)host)[i] = x;
    }
    bench_must(coop_upload(device, host, count * row_element_bytes(bf16)));
    free(host);
}

/* The caller frees the result. */
static inline double *row_download(const void *device, size_t count, bool bf16)
{
    void *host = row_host_array(count, row_element_bytes(bf16));
    double *values = row_host_array(count, sizeof *values);
    bench_must(coop_download(host, device, count * row_element_bytes(bf16)));
    for (size_t i = 0; i < count; i++)
        values[i] = bf16 ? coop_bf16_to_float(((coop_bf16 *)host)[i]) : ((float *)host)[i];
    free(host);
    return values;
}

/* The result may be off by its own rounding, and by float arithmetic on numbers as large as the row's largest. */
static inline size_t row_count_wrong(const double *got, const double *expected, size_t count, bool bf16)
{
    double largest = 0, rounding = bf16 ? 0x1p-8 : 0x1p-24;
    for (size_t i = 0; i < count; i++) largest = fmax(largest, fabs(expected[i]));

    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_near = fabs(got[i] - expected[i]) <= rounding * fabs(expected[i]) + 4e-6 * largest;
        if (!is_near && !(isnan(got[i]) && isnan(expected[i]))) wrong++;
    }
    return wrong;
}

/* Compares the first `rows` rows of a finished problem with the reference, and counts the numbers that differ. */
static inline size_t row_check(const row_operation *operation, const row_problem *p, size_t rows)
{
    size_t width = (size_t)p->width, out_width = row_out_width(operation, p->width), picks = (size_t)operation->picks;
    double *in = row_download(p->in, rows * width, p->bf16), *out = row_download(p->out, rows * out_width, p->bf16);
    double *weight = row_download(p->weight, width, p->bf16), *bias = row_download(p->bias, width, p->bf16);
    coop_index *indices = row_host_array(rows * picks + 1, sizeof *indices);
    bench_must(coop_download(indices, p->indices, rows * picks * sizeof *indices));

    row_values expected = {.width = p->width, .weight = weight, .bias = bias};
    expected.out = row_host_array(out_width, sizeof(double));
    expected.indices = row_host_array(out_width, sizeof(coop_index));
    size_t wrong = 0;
    for (size_t i = 0; i < rows; i++) {
        expected.in = in + i * width;
        operation->reference(expected);
        wrong += row_count_wrong(out + i * out_width, expected.out, out_width, p->bf16);
        for (size_t j = 0; j < picks; j++) wrong += indices[i * picks + j] != expected.indices[j];
    }

    void *arrays[] = {in, out, weight, bias, indices, expected.out, expected.indices};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
    return wrong;
}

#endif
