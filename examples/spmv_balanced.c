/*
 * A sparse matrix in CSR form times a vector, where a few rows hold most of the entries. Each thread takes one entry,
 * so all blocks have the same work, and coop_group_at gathers the threads that share a row.
 */
#include <coop/coop.h>

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) shape;

typedef struct {
    int rows, entries;
    const int *row_start; /* rows + 1 of them */
    const int *column;
    const float *value;
} csr_matrix;

/* The last row that starts at or before the entry, which so is not empty. */
COOP_FN int row_of(csr_matrix a, coop_index entry)
{
    int low = 0, high = a.rows;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (a.row_start[middle] <= entry)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* y starts as zeros. A row may lie in several blocks, and each adds its part. */
COOP_KERNEL(multiply, shape, (float *, y), (csr_matrix, a), (const float *, x))
{
    coop_index entry = coop_thread_grid_id(self);
    int row = row_of(a, entry);
    float product = entry < a.entries ? a.value[entry] * x[a.column[entry]] : 0;

    coop_group run = coop_virtual_group(COOP_THREAD, coop_this_block(self), coop_group_at(entry == a.row_start[row]));
    float sum = coop_reduce(run, product, COOP_SUM);
    if (coop_is_root(COOP_THREAD, run)) coop_atomic_add(&y[row], sum);
}

#if COOP_HOST
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 2000, COLUMNS = 3000, MAX_ENTRIES = 40000 };

/* All the arrays, so that one copy moves them. */
typedef struct {
    int row_start[ROWS + 1], column[MAX_ENTRIES];
    float value[MAX_ENTRIES], x[COLUMNS], y[ROWS];
} problem;

/* The rows' lengths follow a power law, and every seventh is empty. Small integers have exact sums in any order. */
static void make_problem(problem *p)
{
    for (int column = 0; column < COLUMNS; column++) p->x[column] = (float)(column % 13 - 6);
    for (int row = 0, entries = 0; row < ROWS; p->row_start[++row] = entries) {
        int length = row % 7 == 3 ? 0 : COLUMNS / (1 + row * 37 % ROWS);
        for (int i = 0; i < length; i++, entries++) {
            p->column[entries] = i * COLUMNS / length;
            p->value[entries] = (float)(entries % 7 - 3);
        }
    }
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

static coop_status solve(problem *p, problem *device)
{
    csr_matrix a = {ROWS, p->row_start[ROWS], device->row_start, device->column, device->value};
    coop_config config = {.grid = {coop_grid_for(a.entries, COOP_THREADS_PER_BLOCK(shape))}};
    coop_status status = coop_upload(device, p, sizeof *p);
    if (!status) status = coop_launch(multiply, config, device->y, a, device->x);
    return status ? status : coop_download(p->y, device->y, sizeof p->y);
}

int main(void)
{
    static problem p;
    make_problem(&p);
    problem *device = coop_malloc(sizeof p);
    if (!device || solve(&p, device)) {
        fprintf(stderr, "spmv_balanced: %s\n", coop_error());
        return EXIT_FAILURE;
    }
    coop_free(device);
    int wrong = count_wrong_rows(&p);
    printf("%d entries in rows of 0 to %d: %d rows wrong\n", p.row_start[ROWS], COLUMNS, wrong);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
#endif
