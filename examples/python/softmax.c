/* The softmax of each row of a matrix, with a warp to a row. custom_op.py compiles this. */
#include <coop/coop.h>

typedef COOP_SHAPE(block(128), grid(COOP_DYNAMIC)) four_rows;

COOP_KERNEL(softmax, four_rows, (float *, out), (const float *, matrix), (coop_index, rows), (int, cols))
{
    coop_group warp = coop_this_warp(self);
    coop_index row = coop_thread_grid_id(self) / COOP_WARP_SIZE;
    if (row >= rows) return;
    const float *x = matrix + row * cols;

    float largest = -INFINITY, total = 0;
    COOP_FOR (i, warp, cols) largest = fmaxf(largest, x[i]);
    largest = coop_reduce(warp, largest, COOP_MAX);
    COOP_FOR (i, warp, cols) total += expf(x[i] - largest);
    total = coop_reduce(warp, total, COOP_SUM);
    COOP_FOR (i, warp, cols) out[row * cols + i] = expf(x[i] - largest) / total;
}
