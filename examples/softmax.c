/*
 * Softmax along the rows of a matrix, with a block to a row. The row stays in registers, so memory is read once and
 * written once. coop_device_softmax does the same for any width and for halves, and checks the result here.
 */
#include <coop/coop.h>

enum { THREADS = 128, ITEMS = 8, MOST_COLS = THREADS * ITEMS };

typedef COOP_SHAPE(block(THREADS), grid(COOP_DYNAMIC)) row_blocks;

COOP_KERNEL(softmax, row_blocks, (float *, out), (const float *, matrix), (int, cols))
{
    coop_group block = coop_this_block(self);
    coop_index start = coop_block_id(self) * cols;
    float xs[ITEMS];
    coop_load_items(block, xs, ITEMS, matrix + start, cols, -INFINITY);

    float largest = coop_reduce_items(block, xs, ITEMS, COOP_MAX);
    COOP_UNROLL
    for (int i = 0; i < ITEMS; i++) xs[i] = expf(xs[i] - largest);

    float scale = 1 / coop_reduce_items(block, xs, ITEMS, COOP_SUM);
    COOP_UNROLL
    for (int i = 0; i < ITEMS; i++) xs[i] *= scale;
    coop_store_items(block, out + start, xs, ITEMS, cols);
}

#if COOP_HOST
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 5, COLS = MOST_COLS - 23 };

int main(void)
{
    static float numbers[ROWS * COLS], got[ROWS * COLS], expected[ROWS * COLS];
    for (int i = 0; i < ROWS * COLS; i++) numbers[i] = (float)(i * 37 % 101) / 10;

    float *matrix = coop_malloc(sizeof numbers), *out = coop_malloc(sizeof numbers);
    if (!matrix || !out || coop_upload(matrix, numbers, sizeof numbers)
        || coop_launch(softmax, (coop_config){.grid = {ROWS}}, out, matrix, COLS) || coop_download(got, out, sizeof got)
        || coop_device_softmax(matrix, matrix, ROWS, COLS, COLS, COOP_F32, NULL)
        || coop_download(expected, matrix, sizeof expected)) {
        fprintf(stderr, "%s\n", coop_error());
        return EXIT_FAILURE;
    }
    coop_free(matrix);
    coop_free(out);

    int wrong = 0;
    for (int i = 0; i < ROWS * COLS; i++) wrong += !(fabsf(got[i] - expected[i]) <= 1e-5F * expected[i]);
    printf("%d of %d results differ from the library's\n", wrong, ROWS * COLS);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
#endif
