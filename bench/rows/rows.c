/*
 * Softmax and the norms, against a device-to-device copy of their input, and coop_top_k on rows. rows.py is PyTorch's
 * side.
 *
 * The matrix is a few random rows, repeated. The host checks those in double precision, and a kernel checks that every
 * repeat has the same bits, so every element of the output is checked.
 */
#include "top8.h"

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) flat;

COOP_KERNEL(count_unlike_repeats, flat, (unsigned *, unlike), (const unsigned short *, halves), (coop_index, count), (coop_index, period))
{
    COOP_FOR (i, coop_this_grid(self), count - period)
        if (halves[i] != halves[i + period]) coop_atomic_add(unlike, 1U);
}

#if COOP_HOST
#include "operations.h"

#include <stdio.h>
#include <string.h>

enum { ELEMENTS = 1 << 27, SMOKE_ELEMENTS = 1 << 12, RANDOM_ELEMENTS = 1 << 16, LEAST_ROWS = 3 };

static const int WIDTHS[] = {32, 128, 1024, 4096, 32768, 131072};
static const int ODD_WIDTHS[] = {1001, 50257};
enum { WIDEST = 131072, NARROWEST = 32 };

typedef struct {
    const row_operation *operation;
    row_problem problem;
} row_case;

static void enqueue_operation(void *context)
{
    const row_case *c = context;
    bench_must(c->operation->launch(&c->problem));
}

static void enqueue_copy(void *context)
{
    const row_problem *p = context;
    bench_must(coop_copy(p->out, p->in, (size_t)(p->rows * p->width) * row_element_bytes(p->bf16), bench_stream()));
}

static size_t count_unlike(const void *array, size_t bytes, size_t period)
{
    unsigned unlike, *counter = bench_device_alloc(sizeof unlike);
    bench_must(coop_memset(counter, 0, sizeof unlike));
    bench_must(coop_launch(count_unlike_repeats, (coop_config){.grid = {COOP_FIT}}, counter, array,
                           (coop_index)bytes / 2, (coop_index)period / 2));
    bench_must(coop_download(&unlike, counter, sizeof unlike));
    bench_must(coop_free(counter));
    return unlike;
}

/* Gives the case new inputs and runs it once. */
static size_t count_wrong(row_case *c)
{
    const row_problem *p = &c->problem;
    size_t size = row_element_bytes(p->bf16), rows = (size_t)p->rows, width = (size_t)p->width;
    size_t out_bytes = row_out_width(c->operation, p->width) * size;
    size_t index_bytes = (size_t)c->operation->picks * sizeof(coop_index);
    /* An odd number, so that the repeats fall on every place in a warp and in a block. */
    size_t random_rows = bench_is_smoke() ? 1 : (RANDOM_ELEMENTS / width) | LEAST_ROWS;
    if (random_rows > rows) random_rows = rows;

    row_randomize((void *)p->in, random_rows * width, p->bf16, 4);
    row_randomize((void *)p->weight, width, p->bf16, 1);
    row_randomize((void *)p->bias, width, p->bf16, 1);
    bench_repeat((void *)p->in, rows * width * size, random_rows * width * size);
    bench_must(coop_memset(p->out, 0xff, rows * out_bytes));
    bench_must(coop_memset(p->indices, 0xff, rows * index_bytes));

    enqueue_operation(c);
    return row_check(c->operation, p, random_rows) + count_unlike(p->out, rows * out_bytes, random_rows * out_bytes)
           + count_unlike(p->indices, rows * index_bytes, random_rows * index_bytes);
}

static row_problem problem_of(bool bf16, int width)
{
    static row_problem arrays;
    size_t elements = bench_is_smoke() ? SMOKE_ELEMENTS : ELEMENTS, room = elements + (size_t)LEAST_ROWS * WIDEST;
    if (!arrays.in) {
        arrays.in = bench_device_alloc(room * sizeof(float));
        arrays.out = bench_device_alloc(room * sizeof(float));
        arrays.indices = bench_device_alloc(room / NARROWEST * TOP_K * sizeof(coop_index));
        arrays.weight = bench_device_alloc(WIDEST * sizeof(float));
        arrays.bias = bench_device_alloc(WIDEST * sizeof(float));
    }
    row_problem problem = arrays;
    problem.bf16 = bf16;
    problem.width = width;
    problem.rows = (coop_index)elements / width < LEAST_ROWS ? LEAST_ROWS : (coop_index)elements / width;
    return problem;
}

static void measure(const char *row_name, const row_operation *operation, bool bf16, int width, int few_rows)
{
    if (!bench_wanted(row_name)) return;
    char name[128];
    bool has_own_row = strcmp(row_name, operation->name) == 0;
    snprintf(name, sizeof name, "%s%s%s, %d wide", has_own_row ? "" : operation->name, has_own_row ? "" : ", ",
             bf16 ? "bf16" : "float", width);

    if (few_rows) snprintf(name, sizeof name, "%s, %d x %d", operation->name, few_rows, width);

    row_case c = {operation, problem_of(bf16, width)};
    if (few_rows && !bench_is_smoke()) c.problem.rows = few_rows;
    size_t wrong = count_wrong(&c);
    if (wrong) {
        bench_wrong("%s, %s: %zu numbers differ from the reference", row_name, name, wrong);
        return;
    }
    bench_record(row_name, name, BENCH_COMPILER, "coop", bench_time(enqueue_operation, &c));
    if (!operation->picks && !few_rows)
        bench_record(row_name, name, BENCH_COMPILER, "copy", bench_time(enqueue_copy, &c.problem));
}

static void measure_widths(const row_operation *operation, bool bf16)
{
    for (size_t i = 0; i < sizeof WIDTHS / sizeof *WIDTHS; i++) measure(operation->name, operation, bf16, WIDTHS[i], 0);
    if (operation->picks) return;
    for (size_t i = 0; i < sizeof ODD_WIDTHS / sizeof *ODD_WIDTHS; i++)
        measure("odd_widths", operation, bf16, ODD_WIDTHS[i], 0);
    for (int rows = 1; bf16 && rows <= 8; rows *= 8) {
        measure("few_rows", operation, bf16, 4096, rows);
        measure("few_rows", operation, bf16, WIDEST, rows);
    }
}

BENCH(run)
{
    const row_operation *operations[] = {&SOFTMAX, &LAYER_NORM, &RMS_NORM, &TOP_8};
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        measure_widths(operations[i], false);
        measure_widths(operations[i], true);
    }
}
#endif
