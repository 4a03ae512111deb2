/* The kernels of the Python package's tests. Those find a faulty line by its comment. */
#include <coop/coop.h>

#include <stdint.h>

typedef COOP_SHAPE(block(64), grid(COOP_DYNAMIC)) tiles;
typedef COOP_SHAPE(block(1), grid(1)) single;
typedef enum { FIRST, SECOND } choice;
typedef struct {
    int count;
    double weight;
} pair;

COOP_KERNEL(row_sums, tiles, (float *, sums), (const float *COOP_RESTRICT, matrix), (int, cols))
{
    coop_group block = coop_this_block(self);
    float sum = 0;
    COOP_FOR (i, block, cols) sum += matrix[coop_block_id(self) * cols + i];
    sum = coop_reduce(block, sum, COOP_SUM);
    if (coop_thread_id(self) == 0) sums[coop_block_id(self)] = sum;
}

COOP_COOPERATIVE_KERNEL(count_threads, tiles, (int64_t *, total))
{
    int count = coop_reduce(coop_this_grid(self), 1, COOP_SUM);
    if (coop_thread_grid_id(self) == 0) *total = count;
}

COOP_KERNEL(any_shape, coop_any_shape, (int *, sizes))
{
    if (coop_thread_grid_id(self) == 0) *sizes = (int)coop_count(COOP_THREAD, coop_this_grid(self));
}

COOP_KERNEL(scalars, single, (double *, out), (signed char, tiny), (uint64_t, huge), (float, real), (bool, flag),
            (choice, which), (pair, both), (coop_f16, half), (coop_bf16, brain), (const void *, anything))
{
    const double values[] = {tiny,
                             (double)huge,
                             (double)real,
                             flag,
                             which,
                             both.count * both.weight,
                             (double)coop_f16_to_float(half),
                             (double)coop_bf16_to_float(brain),
                             anything != 0};
    for (int i = 0; i < 9; i++) out[i] = values[i];
}

COOP_KERNEL(widen, single, (float *, out), (const coop_f16 *, half), (const coop_bf16 *, brain))
{
    *out = half ? coop_f16_to_float(*half) : coop_bf16_to_float(*brain);
}

COOP_KERNEL(copy_at, single, (int *, to), (const int *, from), (coop_index, i)) { to[i] = from[0]; /* store */ }

COOP_KERNEL(shift, tiles, (int *, to), (const int *, from))
{
    to[coop_thread_id(self)] = from[coop_thread_id(self)]; /* shift */
}

COOP_KERNEL(vector_sum, single, (float *, out), (const float *, in))
{
    coop_vector four = coop_load_vector(in); /* vector */
    *out = four.f32[0] + four.f32[3];
}

COOP_KERNEL(never_waits, single, (const int *, from))
{
    COOP_SHARED(int, tile, 4);
    coop_copy_async(coop_this_block(self), tile, from, 4 * sizeof *tile); /* unwaited */
}

COOP_KERNEL(spin, single, (volatile int *, flag), (bool, polls))
{
    while (polls ? !coop_atomic_load((int *)flag) : !*flag) continue; /* spin */
}

COOP_KERNEL(norm, single, (int, answer)) { printf("the answer is %d\n", answer); }
