/* The Python examples' kernels. NVRTC gets this text after that of the single header, share/coop/coop.h. */

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) tiles;

/* Each team of two warps takes one row. */
COOP_KERNEL(softmax, tiles, (float *, out), (const float *, in), (int, rows), (int, cols))
{
    coop_group team = coop_split(COOP_WARP, coop_this_block(self), COOP_GROUP_BY(2));
    coop_index row = coop_block_id(self) * coop_group_count(team) + coop_group_rank(team);
    if (row >= rows) return;
    in += row * cols;
    out += row * cols;

    float top = -INFINITY, sum = 0;
    COOP_FOR (col, team, cols) top = fmaxf(top, in[col]);
    top = coop_reduce(team, top, COOP_MAX);
    COOP_FOR (col, team, cols) sum += expf(in[col] - top);
    sum = coop_reduce(team, sum, COOP_SUM);
    COOP_FOR (col, team, cols) out[col] = expf(in[col] - top) / sum;
}

/* Scales a vector to length 1, in one launch. The entry point has a third parameter, the workspace. */
COOP_COOPERATIVE_KERNEL(normalize, tiles, (float *, x), (coop_index, n))
{
    coop_group grid = coop_this_grid(self);
    double squares = 0; /* a float would overflow for elements above 2e19, and vanish for those below 1e-23 */
    COOP_FOR (i, grid, n) squares += (double)x[i] * x[i];
    double scale = 1 / sqrt(coop_reduce(grid, squares, COOP_SUM));
    COOP_FOR (i, grid, n) x[i] = (float)(x[i] * scale);
}

/* Lets a launcher with no C compiler ask for the workspace's size. */
extern "C" __global__ void workspace_bytes(coop_index *bytes, int blocks) { *bytes = COOP_WORKSPACE_BYTES(blocks); }
