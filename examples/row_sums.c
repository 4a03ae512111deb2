/* A whole program: the sums of a matrix's rows, each made by a team of two warps. */
#include <coop/coop.h>

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) tiles;

/* Each team of two warps sums one row. */
COOP_KERNEL(row_sums, tiles, (float *, sums), (const float *, matrix), (int, rows), (int, cols))
{
    coop_group team = coop_split(COOP_WARP, coop_this_block(self), COOP_GROUP_BY(2));
    coop_index row = coop_block_id(self) * coop_group_count(team) + coop_group_rank(team);
    if (row >= rows) return;

    float part = 0;
    COOP_FOR (col, team, cols) part += matrix[row * cols + col];
    float sum = coop_reduce(team, part, COOP_SUM);
    if (coop_is_root(COOP_THREAD, team)) sums[row] = sum;
}

#if COOP_HOST
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 10, COLS = 100, TEAMS_PER_BLOCK = COOP_WARPS_PER_BLOCK(tiles) / 2 };

int main(void)
{
    float matrix[ROWS][COLS], sums[ROWS];
    for (int row = 0; row < ROWS; row++)
        for (int col = 0; col < COLS; col++) matrix[row][col] = (float)(row + 1);

    coop_config config = {.grid = {coop_grid_for(ROWS, TEAMS_PER_BLOCK)}};
    float *in = coop_malloc(sizeof matrix), *out = coop_malloc(sizeof sums);
    if (!in || !out || coop_upload(in, matrix, sizeof matrix) || coop_launch(row_sums, config, out, in, ROWS, COLS)
        || coop_download(sums, out, sizeof sums)) {
        fprintf(stderr, "row_sums: %s\n", coop_error());
        return EXIT_FAILURE;
    }
    coop_free(in);
    coop_free(out);

    int wrong = 0;
    printf("row sums on the %s back end:", coop_backend_name());
    for (int row = 0; row < ROWS; row++) {
        printf(" %g", sums[row]);
        wrong += sums[row] != (float)((row + 1) * COLS);
    }
    printf("\n%d wrong\n", wrong);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
#endif
