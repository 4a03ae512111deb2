/* The cases of top-k and sampling that selection.c and the peers in CUDA C++ all time, on floats. */
#ifndef BENCH_ROWS_SELECTION_H
#define BENCH_ROWS_SELECTION_H

#include "../harness/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The pointers are the device's. */
typedef struct {
    int rows, cols, k; /* for sampling, a k of 0 is off */
    float *input, *top;
    void *columns; /* of the top keys, or the tokens */
} selection_case;

typedef struct {
    const char *who;
    bench_work *work;
    size_t column_bytes;
    int most_rows, most_cols; /* that it can take, or 0 for any */
} selection_side;

#define SELECTION_TOP_P 0.9F
enum { SELECTION_MOST_RESULTS = 64 * 2048 };

/* Draws nearly normal keys, and returns them for the caller to free. */
static inline float *selection_begin(selection_case *c, float spread)
{
    if (bench_is_smoke()) c->rows = c->rows < 2 ? c->rows : 2, c->cols = c->cols < 9000 ? c->cols : 9000;
    size_t count = (size_t)c->rows * (size_t)c->cols;
    float *host = (float *)bench_host_alloc(count * sizeof *host);
    for (size_t i = 0; i < count; i++)
        host[i] = spread * (bench_random_float() + bench_random_float() + bench_random_float());
    c->input = (float *)bench_device_alloc(count * sizeof *host);
    c->top = (float *)bench_device_alloc(SELECTION_MOST_RESULTS * sizeof *host);
    c->columns = bench_device_alloc(SELECTION_MOST_RESULTS * sizeof(long long));
    bench_must(coop_upload(c->input, host, count * sizeof *host));
    bench_must(coop_memset(c->columns, 0xff, SELECTION_MOST_RESULTS * sizeof(long long)));
    return host;
}

/* Runs the case, and returns its columns, which last until the next call. One that is out of range becomes -1. */
static inline const int *selection_columns(const selection_side *side, selection_case *c, int count)
{
    static char bytes[SELECTION_MOST_RESULTS * sizeof(long long)];
    static int columns[SELECTION_MOST_RESULTS];
    side->work(c);
    bench_must(coop_download(bytes, c->columns, (size_t)count * side->column_bytes));
    for (int i = 0; i < count; i++) {
        memcpy(&columns[i], bytes + (size_t)i * side->column_bytes, sizeof *columns);
        if (columns[i] < 0 || columns[i] >= c->cols) columns[i] = -1;
    }
    return columns;
}

static inline void selection_end(const char *row, const char *name, const selection_side *side, selection_case *c,
                                 bool is_right)
{
    if (is_right)
        bench_record(row, name, BENCH_COMPILER, side->who, bench_time(side->work, c));
    else
        bench_wrong("%s, %s, by %s: the result differs from the serial loop's", row, name, side->who);
    bench_must(coop_free(c->input));
    bench_must(coop_free(c->top));
    bench_must(coop_free(c->columns));
}

/* The columns differ, and no other key beats theirs. They may come in any order. This spoils the row. */
static inline bool selection_is_top(float *keys, int cols, const int *columns, int k)
{
    float least = INFINITY;
    for (int i = 0; i < k; i++) {
        if (columns[i] < 0 || keys[columns[i]] == -INFINITY) return false;
        least = fminf(least, keys[columns[i]]);
        keys[columns[i]] = -INFINITY;
    }
    bool is_top = true;
    for (int i = 0; i < cols; i++) is_top &= keys[i] <= least;
    return is_top;
}

static inline void selection_time_top_k(const selection_side *side)
{
    static const int shapes[][3] = {
        {1, 1 << 24, 100}, {1, 131072, 50}, {64, 131072, 50}, {64, 131072, 2048}, {4096, 256, 8}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes && bench_wanted("top_k"); i++) {
        selection_case c = {shapes[i][0], shapes[i][1], shapes[i][2], NULL, NULL, NULL};
        if ((side->most_rows && c.rows > side->most_rows) || (side->most_cols && c.cols > side->most_cols)) continue;
        char name[64];
        snprintf(name, sizeof name, "%d of %d x %d", c.k, c.rows, c.cols);
        float *host = selection_begin(&c, 1);
        const int *columns = selection_columns(side, &c, c.rows * c.k);
        bool is_right = true;
        for (int row = 0; row < c.rows; row++)
            is_right &= selection_is_top(host + row * c.cols, c.cols, columns + row * c.k, c.k);
        selection_end("top_k", name, side, &c, is_right);
        free(host);
    }
}

/* The token is among the best k, and the better ones have less than top-p's share of the whole row's weight. */
static inline bool selection_is_kept(const float *logits, int cols, int k, int token)
{
    double better = 0, total = 0;
    int rank = 0;
    for (int i = 0; i < cols && token >= 0; i++) {
        double weight = expf(logits[i] - logits[token]);
        total += weight;
        better += logits[i] > logits[token] ? weight : 0;
        rank += logits[i] > logits[token];
    }
    return token >= 0 && (!k || rank < k) && better <= (SELECTION_TOP_P + 1e-4) * total;
}

static inline void selection_time_sample(const selection_side *side)
{
    for (int i = 0; i < 12 && bench_wanted("sample"); i++) {
        selection_case c = {1 << i / 4 * 3, 131072, i % 2 * 50, NULL, NULL, NULL};
        bool is_peaked = i / 2 % 2;
        char name[64];
        snprintf(name, sizeof name, "%d x %d, %s%s", c.rows, c.cols, is_peaked ? "peaked" : "flat",
                 c.k ? ", top-k" : "");
        float *host = selection_begin(&c, is_peaked ? 10 : 1);
        const int *tokens = selection_columns(side, &c, c.rows);
        bool is_right = true;
        for (int row = 0; row < c.rows; row++)
            is_right &= selection_is_kept(host + row * c.cols, c.cols, c.k, tokens[row]);
        selection_end("sample", name, side, &c, is_right);
        free(host);
    }
}

#endif
