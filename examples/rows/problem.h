/* The host's side of a row kernel: a random problem on the device, and a check of the result in double precision. */
#ifndef ROWS_PROBLEM_H
#define ROWS_PROBLEM_H

#include <coop/coop.h>

#include <math.h>
#include <stdio.h>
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

static inline size_t row_element_bytes(bool bf16) { return bf16 ? sizeof(coop_bf16) : sizeof(float); }

static inline void row_must(bool succeeded, const char *otherwise)
{
    if (succeeded) return;
    fprintf(stderr, "%s\n", otherwise);
    exit(EXIT_FAILURE);
}

static inline void row_must_coop(coop_status status) { row_must(status == COOP_OK, coop_error()); }

static inline void *row_host_array(size_t count, size_t element_bytes)
{
    void *array = calloc(count, element_bytes);
    row_must(array != NULL, "out of memory");
    return array;
}

static inline void *row_device_array(size_t count, size_t element_bytes)
{
    void *array = coop_malloc(count * element_bytes);
    row_must(array != NULL, coop_error());
    return array;
}

/* Fills a device array with numbers within `range` of `level`. */
static inline void row_randomize_near(void *device, size_t count, bool bf16, float level, float range)
{
    static unsigned long long state;
    void *host = row_host_array(count, row_element_bytes(bf16));
    for (size_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        float x = level + ((float)(state >> 40) * 0x1p-23F - 1) * range;
        if (bf16)
            ((coop_bf16 *)host)[i] = coop_bf16_from_float(x);
        else
            ((float *)host)[i] = x;
    }
    row_must_coop(coop_upload(device, host, count * row_element_bytes(bf16)));
    free(host);
}

static inline void row_randomize(void *device, size_t count, bool bf16, float range)
{
    row_randomize_near(device, count, bf16, 0, range);
}

/* The caller frees the result. */
static inline double *row_download(const void *device, size_t count, bool bf16)
{
    void *host = row_host_array(count, row_element_bytes(bf16));
    double *values = row_host_array(count, sizeof *values);
    row_must_coop(coop_download(host, device, count * row_element_bytes(bf16)));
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
    row_must_coop(coop_download(indices, p->indices, rows * picks * sizeof *indices));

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

typedef struct {
    size_t rows;
    int width;
    float range; /* of the input; at 200, a float's exp overflows */
    size_t skew; /* elements between the start of an array and its first row */
    float level; /* of the input; far above its range, a mean's rounding shows */
} row_trial;

/* Runs the operation on random rows, and returns whether it was right. */
static inline bool row_try(const row_operation *operation, bool bf16, row_trial trial)
{
    int width = trial.width;
    size_t rows = trial.rows, skew = trial.skew;
    size_t size = row_element_bytes(bf16), columns = (size_t)width, outputs = rows * row_out_width(operation, width);
    char *in = row_device_array(skew + rows * columns, size), *out = row_device_array(skew + outputs, size);
    void *weight = row_device_array(columns, size), *bias = row_device_array(columns, size);
    coop_index *indices = row_device_array(rows * (size_t)operation->picks, sizeof *indices);
    row_randomize_near(in, skew + rows * columns, bf16, trial.level, trial.range);
    row_randomize(weight, columns, bf16, 1);
    row_randomize(bias, columns, bf16, 1);
    row_must_coop(coop_memset(out, 0xff, (skew + outputs) * size)); /* NaN, in both types */

    row_problem problem = {bf16, (coop_index)rows, width, out + skew * size, indices, in + skew * size, weight, bias};
    row_must_coop(operation->launch(&problem));
    size_t wrong = row_check(operation, &problem, rows);
    if (wrong)
        fprintf(stderr, "%s: %zu wrong numbers in %zu %s rows of %d\n", operation->name, wrong, rows,
                bf16 ? "bf16" : "float", width);

    void *arrays[] = {in, out, weight, bias, indices};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) row_must_coop(coop_free(arrays[i]));
    return wrong == 0;
}

/* An example's main: tries widths that reach every size of group, and rows that hardly vary, in both types. */
static inline int row_example(const row_operation *operation)
{
    static const row_trial trials[] = {
        {37, 24, 4, 0, 0},         {19, 120, 200, 0, 0},    {5, 1000, 4, 0, 0},
        {2, 4104, 4, 0, 0},        {2, 32776, 4, 0, 0},     {5, 1, 4, 0, 0},
        {5, 333, 4, 0, 0},         {3, 64, 4, 1, 0},        {2, 4099, 200, 0, 0},
        {2, 16385, 4, 0, 0},       {1, 270001, 4, 0, 0},    {3, 24, 0, 0, 3.3F},
        {2, 1000, 0, 0, 33333.3F}, {1, 4099, 0, 0, -1e12F}, {2, 120, 0.01F, 0, -10000.1F},
        {1, 4104, 0.1F, 0, 1e6F},
    };
    bool right = true;
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++) {
        right &= row_try(operation, false, trials[i]);
        right &= row_try(operation, true, trials[i]);
    }
    if (right) printf("%s matches its reference in float and bf16, on rows of 1 to 270001 columns\n", operation->name);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
