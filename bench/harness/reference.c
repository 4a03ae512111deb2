#include "reference.h"
#include "work.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Floats are computed in `real`, and integers in `whole`. The other member is 0. */
typedef struct {
    double real;
    uint64_t whole;
} number;

/* Wraps an integer to the case's width, and extends its sign. */
static uint64_t wrap(const bench_case *c, uint64_t whole)
{
    int spare = 64 - 8 * c->bytes;
    return (uint64_t)((int64_t)(whole << spare) >> spare);
}

static number load(const bench_case *c, const void *array, int i)
{
    if (c->is_float) return (number){.real = c->bytes == 4 ? ((const f32 *)array)[i] : ((const f64 *)array)[i]};
    switch (c->bytes) {
    case 1: return (number){.whole = wrap(c, ((const uint8_t *)array)[i])};
    case 2: return (number){.whole = wrap(c, ((const uint16_t *)array)[i])};
    case 4: return (number){.whole = wrap(c, ((const uint32_t *)array)[i])};
    default: return (number){.whole = ((const uint64_t *)array)[i]};
    }
}

static number add(number a, number b) { return (number){a.real + b.real, a.whole + b.whole}; }

/* The size of the group that follows `index` others. */
static int group_size(const bench_problem *p, int index)
{
    const int *sizes = p->what->group->sizes;
    int listed = sizes[2] ? 3 : sizes[1] ? 2 : 1;
    return sizes[0] ? sizes[index % listed] : p->threads;
}

int bench_largest_group(const bench_problem *p)
{
    int largest = 0;
    for (int i = 0; i < 3; i++) largest = group_size(p, i) > largest ? group_size(p, i) : largest;
    return largest;
}

/* Writes into each input where its thread's mirror image keeps its cell: in the block's array, or in the grid's. */
static void name_mirror_images(const bench_problem *p, u32 *inputs)
{
    const bench_group *group = p->what->group;
    bool spans_blocks = !group->sizes[0] || group->sizes[0] > group->block_threads;
    for (int first = 0, index = 0; first < p->threads; first += group_size(p, index++)) {
        for (int i = 0, size = group_size(p, index); i < size; i++) {
            int image = (first + size - 1 - i) % (spans_blocks ? p->threads : group->block_threads);
            inputs[first + i] = (inputs[first + i] & ~BENCH_MIRROR_BITS) | (u32)image;
        }
    }
}

void bench_draw_inputs(const bench_problem *p, void *inputs)
{
    const bench_case *c = p->what;
    int count = (c->op->width - 1) * p->stride + p->threads;
    if (!c->is_float)
        for (int i = 0; i < (count * c->bytes + 3) / 4; i++) ((u32 *)inputs)[i] = bench_random();
    else if (c->bytes == 4)
        for (int i = 0; i < count; i++) ((f32 *)inputs)[i] = bench_random_float();
    else
        for (int i = 0; i < count; i++) ((f64 *)inputs)[i] = bench_random_float() / 1.001;
    if (c->op->kind == BENCH_SYNC) name_mirror_images(p, inputs);
}

/* One call of the collective on one group's values. */
static void call(const bench_op *op, number *result, const number *v, int size)
{
    number all = op->kind == BENCH_MAX ? v[0] : op->kind == BENCH_BROADCAST ? v[1] : (number){0};
    for (int i = 0; i < size; i++) {
        result[i] = op->kind == BENCH_NOTHING ? v[i] : all;
        switch (op->kind) {
        case BENCH_SUM:
        case BENCH_SCAN_TOTAL: all = add(all, v[i]); break;
        case BENCH_SCAN: result[i] = all = add(all, v[i]); break;
        case BENCH_MAX:
            if (v[i].real > all.real || (int64_t)v[i].whole > (int64_t)all.whole) all = v[i];
            break;
        case BENCH_VOTE: all.whole += v[i].whole & 1; break;
        case BENCH_MATCH:
            for (int j = 0; j < size; j++) result[i].whole |= (uint64_t)!((v[i].whole ^ v[j].whole) & op->mask) << j;
            break;
        case BENCH_SYNC: result[i] = v[size - 1 - i]; break;
        default: break;
        }
    }
    if (op->kind == BENCH_SCAN_TOTAL)
        for (int i = 0; i < size; i++) result[i].whole ^= all.whole;
    if (op->kind == BENCH_SUM || op->kind == BENCH_MAX || op->kind == BENCH_VOTE)
        for (int i = 0; i < size; i++) result[i] = all;
}

static void count_bins(const bench_problem *p, number *result, const number *x, int size)
{
    unsigned mask = p->what->op->mask, bins[256] = {0};
    for (int step = 0; step < (p->steps ? p->steps : 1); step++)
        for (int i = 0; i < size; i++) bins[BENCH_BIN((u32)x[i].whole, step, mask)]++;
    for (int i = 0; i < size; i++) result[i] = (number){.whole = bins[(unsigned)i & mask]};
}

/* What a kernel of work.h leaves for one group. `spare` has room for the group too. */
static void compute(const bench_problem *p, number *v, const number *x, number *spare, int size)
{
    const bench_op *op = p->what->op;
    if (op->kind == BENCH_COUNT) {
        count_bins(p, v, x, size);
    } else if (!p->steps || op->kind == BENCH_SYNC) {
        call(op, v, x, size);
    } else {
        for (int step = 0; step < p->steps; step++) {
            call(op, spare, step ? v : x, size);
            for (int i = 0; i < size; i++)
                v[i] = (number){x[i].real + spare[i].real * p->scale, wrap(p->what, x[i].whole ^ spare[i].whole)};
        }
    }
}

size_t bench_count_wrong(const bench_problem *p, const void *inputs, const void *results)
{
    const bench_case *c = p->what;
    size_t wrong = 0, largest = (size_t)bench_largest_group(p);
    /* A chain's values stay near 1, and a thread missing from a block of 1024 moves them by some 1e-4. */
    double tolerance = (c->bytes == 4 ? 4e-6 : 1e-13) * (p->steps ? 1 : sqrt((double)largest));
    number *x = bench_host_alloc(3 * largest * sizeof *x), *v = x + largest;
    for (int column = 0; column < c->op->width; column++) {
        for (int first = 0, index = 0; first < p->threads; first += group_size(p, index++)) {
            int size = group_size(p, index), at = column * p->stride + first;
            for (int i = 0; i < size; i++) x[i] = load(c, inputs, at + i);
            compute(p, v, x, v + largest, size);
            for (int i = 0; i < size; i++) {
                number got = load(c, results, at + i);
                wrong += !(fabs(got.real - v[i].real) <= tolerance) || got.whole != wrap(c, v[i].whole);
            }
        }
    }
    free(x);
    return wrong;
}
