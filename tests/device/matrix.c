/* Warp matrices: loads, conversions and products in both formats, against a plain loop. */
#include <coop/coop.h>

#include "test.h"

enum { SIDE = 16, MOST_STRIDE = 40, FACTOR = SIDE * MOST_STRIDE + 8 };
enum { PLAIN, TRANSPOSED, CONVERTED, WAYS };

typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(1), max_threads(96)) few_warps;

/* Both factors lie in one array, each at its own start and stride. The sum starts as `before`. */
typedef struct {
    int starts[2], strides[2], ways[2];
    float factors[2 * FACTOR], before[SIDE][SIDE], after[SIDE][SIDE];
} problem;

/* The last whole warp multiplies, twice. */
#define PRODUCT_KERNEL(format)                                                                                  \
    COOP_FN coop_matrix get_##format(coop_group warp, const problem *p, const coop_##format *shared, int which) \
    {                                                                                                           \
        int start = p->starts[which], stride = p->strides[which];                                               \
        if (p->ways[which] == PLAIN) return coop_matrix_load(warp, shared + start, stride);                     \
        if (p->ways[which] == TRANSPOSED) return coop_matrix_load_transposed(warp, shared + start, stride);     \
        coop_matrix_sum wide;                                                                                   \
        for (int e = 0; e < 8; e++)                                                                             \
            wide.x[e] = p->factors[start + coop_matrix_row(warp, e) * stride + coop_matrix_col(warp, e)];       \
        return coop_matrix_to_##format(wide);                                                                   \
    }                                                                                                           \
    COOP_KERNEL(multiply_##format, few_warps, (problem *, p))                                                                                                 \
    {                                                                                                           \
        COOP_SHARED(coop_##format, shared, 2 * FACTOR);                                                         \
        coop_group block = coop_this_block(self), warp = coop_this_warp(self);                                  \
        COOP_FOR (i, block, 2 * FACTOR) shared[i] = coop_##format##_from_float(p->factors[i]);                  \
        coop_sync(block);                                                                                       \
        if (coop_warp_id(self) != coop_threads_per_block(self) / 32 - 1) return;                                \
        coop_matrix a = get_##format(warp, p, shared, 0), b = get_##format(warp, p, shared, 1);                 \
        coop_matrix_sum c = {{0}};                                                                              \
        int lane = (int)coop_lane_id(self);                                                                     \
        for (int e = 0; e < 8; e++) c.x[e] += p->before[coop_matrix_row(warp, e)][coop_matrix_col(warp, e)];    \
        coop_matrix_multiply_##format(warp, &c, a, b);                                                          \
        coop_matrix_multiply_##format(warp, &c, a, a);                                                          \
        for (int e = 0; e < 8; e++)                                                                             \
            p->after[lane / 4 + 8 * (e / 2 % 2)][2 * (lane % 4) + e % 2 + 8 * (e / 4)] = c.x[e];                \
    }
PRODUCT_KERNEL(f16)
PRODUCT_KERNEL(bf16)

#if COOP_HOST
static double element(const problem *p, bool is_bf16, int which, int i, int k)
{
    int stride = p->strides[which];
    float x = p->factors[p->starts[which] + (p->ways[which] == TRANSPOSED ? k * stride + i : i * stride + k)];
    return is_bf16 ? coop_bf16_to_float(coop_bf16_from_float(x)) : coop_f16_to_float(coop_f16_from_float(x));
}

static void test_product(uint64_t *seed, bool is_bf16, int way_a, int way_b)
{
    static problem p;
    p = (problem){.ways = {way_a, way_b}};
    for (int which = 0; which < 2; which++) {
        int stride = p.strides[which] = 8 * test_between(seed, -MOST_STRIDE / 8, MOST_STRIDE / 8);
        p.starts[which] = which * FACTOR + 8 * test_between(seed, 0, 1) + (stride < 0 ? -stride * (SIDE - 1) : 0);
    }
    for (int i = 0; i < 2 * FACTOR; i++) p.factors[i] = (float)(4 * test_uniform(seed) - 2);
    for (int i = 0; i < SIDE * SIDE; i++) p.before[i / SIDE][i % SIDE] = (float)test_uniform(seed);
    coop_config config = {.block = {test_between(seed, 32, 96)}};
    test_context("bf16 %d, ways %d and %d, strides %d and %d", is_bf16, way_a, way_b, p.strides[0], p.strides[1]);

    problem *device = TEST_UPLOAD(problem, &p, 1);
    REQUIRE_OK(is_bf16 ? coop_launch(multiply_bf16, config, device) : coop_launch(multiply_f16, config, device));
    const problem *got = TEST_DOWNLOAD(problem, device, 1);
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) {
            double want = p.before[i][j];
            for (int k = 0; k < SIDE; k++)
                want += element(&p, is_bf16, 0, i, k) * (element(&p, is_bf16, 1, j, k) + element(&p, is_bf16, 0, j, k));
            CHECK_NEAR(got->after[i][j], want, 5e-5);
        }
    }
    test_release();
}

int main(void)
{
    test_begin();
    uint64_t seed = 1;
    for (int round = 0; round < 4; round++)
        for (int ways = 0; ways < WAYS * WAYS; ways++) test_product(&seed, round % 2, ways / WAYS, ways % WAYS);
    return test_end();
}
#endif
