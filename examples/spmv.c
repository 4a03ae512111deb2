/* A sparse matrix in CSR form times a vector. A tile of threads takes each row, and its width is chosen at run time. */
#include <coop/coop.h>

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) shape;

typedef struct {
    int rows;
    const int *row_start; /* rows + 1 of them */
    const int *column;
    const float *value;
} csr_matrix;

/* `width` divides 256. The same code serves part of a warp, a warp, and several warps. */
COOP_KERNEL(multiply, shape, (float *, y), (csr_matrix, a), (const float *, x), (int, width))
{
    coop_group tile = coop_split(COOP_THREAD, coop_this_block(self), coop_group_by(width));
    coop_index row = coop_block_id(self) * coop_group_count(tile) + coop_group_rank(tile);
    if (row >= a.rows) return;

    int start = a.row_start[row];
    float part = 0;
    COOP_FOR_AS (int, i, tile, a.row_start[row + 1] - start) part += a.value[start + i] * x[a.column[start + i]];
    float sum = coop_reduce(tile, part, COOP_SUM);
    if (coop_is_root(COOP_THREAD, tile)) y[row] = sum;
}

#if COOP_HOST
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 301, COLUMNS = 1000, MAX_ENTRIES = ROWS * COLUMNS, THREADS = COOP_THREADS_PER_BLOCK(shape) };

/* All the arrays, so that one copy moves them. */
typedef struct {
    int row_start[ROWS + 1], column[MAX_ENTRIES];
    float value[MAX_ENTRIES], x[COLUMNS], y[ROWS];
} problem;

/* The values are small integers, so their sums are exact in any order. Some rows are empty. */
static void make_problem(problem *p, int longest_row)
{
    for (int column = 0; column < COLUMNS; column++) p->x[column] = (float)(column % 13 - 6);
    for (int row = 0, entries = 0; row < ROWS; p->row_start[++row] = entries) {
        int length = row * 37 % (longest_row + 1);
        for (int i = 0; i < length; i++, entries++) {
            p->column[entries] = i * COLUMNS / length;
            p->value[entries] = (float)(entries % 7 - 3);
        }
    }
}

/* A power of two that leaves each thread a few entries of an average row. */
static int choose_width(const problem *p)
{
    int width = 1;
    while (width < THREADS && width * 4 < p->row_start[ROWS] / ROWS) width *= 2;
    return width;
}

static int count_wrong_rows(const problem *p)
{
    int wrong = 0;
    for (int row = 0; row < ROWS; row++) {
        float sum = 0;
        for (int i = p->row_start[row]; i < p->row_start[row + 1]; i++) sum += p->value[i] * p->x[p->column[i]];
        wrong += p->y[row] != sum;
    }
    return wrong;
}

static coop_status solve(problem *p, problem *device, int width)
{
    csr_matrix a = {ROWS, device->row_start, device->column, device->value};
    coop_config config = {.grid = {coop_grid_for(ROWS, THREADS / width)}};
    coop_status status = coop_upload(device, p, sizeof *p);
    if (!status) status = coop_launch(multiply, config, device->y, a, device->x, width);
    return status ? status : coop_download(p->y, device->y, sizeof p->y);
}

int main(void)
{
    static problem p;
    problem *device = coop_malloc(sizeof p);
    int wrong = 0;
    for (int longest_row = 6; longest_row < COLUMNS; longest_row *= 5) {
        make_problem(&p, longest_row);
        int width = choose_width(&p);
        if (!device || solve(&p, device, width)) {
            fprintf(stderr, "spmv: %s\n", coop_error());
            return EXIT_FAILURE;
        }
        printf("rows of up to %3d entries: tiles of %d\n", longest_row, width);
        wrong += count_wrong_rows(&p);
    }
    coop_free(device);
    printf("%d rows wrong\n", wrong);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
#endif
