/* coop_top_k at a large k, with a block for each of 64 rows of 131,072 floats. It stands against its own k = 1. */
#include <coop/coop.h>

typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC), whole_warps) top_shape;

COOP_KERNEL(top_of_row, top_shape, (float *, top), (coop_index *, columns), (const float *, matrix), (int, cols), (int, k))
{
    coop_index row = coop_block_id(self);
    coop_top_k(coop_this_block(self), matrix + row * cols, cols, k, top + row * k, columns + row * k);
}

#if COOP_HOST
#include "../harness/bench.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_K = 2048 };

typedef struct {
    float *top, *matrix;
    coop_index *columns;
    int rows, cols, k, threads;
} top_run;

static void enqueue(void *context)
{
    const top_run *run = context;
    coop_config config = {.grid = {run->rows}, .block = {run->threads}, .stream = bench_stream()};
    bench_must(coop_launch(top_of_row, config, run->top, run->columns, run->matrix, run->cols, run->k));
}

static bool comes_before(const float *row, coop_index a, coop_index b)
{
    return row[a] > row[b] || (row[a] == row[b] && a < b);
}

/* Each row's columns are in order, and exactly k - 1 keys come before the last of them. */
static bool is_right(top_run *run, const float *matrix)
{
    static coop_index columns[LARGEST_K];
    static float top[LARGEST_K];
    bench_must(coop_memset(run->columns, 0xff, (size_t)run->rows * (size_t)run->k * sizeof *columns));
    enqueue(run);
    for (coop_index r = 0; r < run->rows; r++) {
        const float *row = matrix + r * run->cols;
        bench_must(coop_download(columns, run->columns + r * run->k, (size_t)run->k * sizeof *columns));
        bench_must(coop_download(top, run->top + r * run->k, (size_t)run->k * sizeof *top));
        for (int i = 0; i < run->k; i++) {
            if (columns[i] < 0 || columns[i] >= run->cols || top[i] != row[columns[i]]) return false;
            if (i > 0 && !comes_before(row, columns[i - 1], columns[i])) return false;
        }
        int before = 0;
        for (int col = 0; col < run->cols; col++) before += comes_before(row, col, columns[run->k - 1]);
        if (before != run->k - 1) return false;
    }
    return true;
}

static void measure(top_run run, const float *matrix, int k, const char *who)
{
    char name[64];
    snprintf(name, sizeof name, "k = %d, %d threads", k, run.threads);
    if (is_right(&run, matrix))
        bench_record("top_k_in_block", name, BENCH_COMPILER, who, bench_time(enqueue, &run));
    else
        bench_wrong("top_k_in_block, %s, by %s: these are not the largest keys", name, who);
}

BENCH(top_k)
{
    static const int ks[] = {32, 50, 100, 500, LARGEST_K};
    if (!bench_wanted("top_k_in_block")) return;
    top_run run = {.rows = bench_is_smoke() ? 1 : 64, .cols = bench_is_smoke() ? 3000 : 131072};
    size_t count = (size_t)run.rows * (size_t)run.cols, results = (size_t)run.rows * LARGEST_K;
    float *matrix = bench_host_alloc(count * sizeof *matrix);
    for (size_t i = 0; i < count; i++) matrix[i] = bench_random_float() + bench_random_float() + bench_random_float();
    run.matrix = bench_device_alloc(count * sizeof *matrix);
    run.top = bench_device_alloc(results * sizeof *run.top);
    run.columns = bench_device_alloc(results * sizeof *run.columns);
    bench_must(coop_upload(run.matrix, matrix, count * sizeof *matrix));

    for (run.threads = 256; run.threads <= (bench_is_smoke() ? 256 : 1024); run.threads *= 4) {
        for (size_t i = 0; i < sizeof ks / sizeof *ks; i++) {
            run.k = ks[i];
            measure(run, matrix, ks[i], "coop");
            run.k = 1;
            measure(run, matrix, ks[i], "coop_top_k with k = 1");
        }
    }
    free(matrix);
    bench_must(coop_free(run.matrix));
    bench_must(coop_free(run.top));
    bench_must(coop_free(run.columns));
}
#endif
