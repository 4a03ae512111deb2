/* A float sum of a tile is that of its two halves, however the tile is cut into threads. */
#include "cuts.h"

enum { TILE = 1024 };

/* Every group sums the same `count` numbers, padded with -0, and each thread stores its result. */
#define SUM(T, g, n)                                                               \
    do {                                                                           \
        T xs[n];                                                                   \
        coop_load_items(g, xs, n, (const T *)from, count, (T) - 0.0);              \
        ((T *)sums)[coop_thread_id(self)] = coop_reduce_items(g, xs, n, COOP_SUM); \
    } while (0)

#define SUM_KERNEL(name, T, threads, group, n)                \
    typedef COOP_SHAPE(block(threads), grid(1)) name##_shape; \
    COOP_KERNEL(name, name##_shape, (void *, sums), (const void *, from), (int, count))                                               \
    {                                                         \
        coop_group block = coop_this_block(self), g = group;  \
        SUM(T, g, n);                                         \
    }

/* As m(name, T, block's threads, group, n). */
/* clang-format off */
#define SOME_KERNELS(m)                                                                                 \
    m(by_256, float, 256, block, 4)                                                                     \
    m(by_1024, float, 1024, block, 1)                                                                   \
    m(by_virtual_128, double, 256, coop_virtual_group(COOP_WARP, block, COOP_GROUP_BY(4)), 8)
#ifdef TEST_EVERYTHING
#define MORE_KERNELS(m)                                                                                 \
    m(by_32, float, 32, block, 32)                                                                      \
    m(by_64, double, 64, block, 16)                                                                     \
    m(by_512, double, 512, block, 2)                                                                    \
    m(by_split_128, float, 256, coop_split(COOP_WARP, block, COOP_GROUP_BY(4)), 8)                      \
    m(by_virtual_256, float, 512, coop_virtual_group(COOP_THREAD, block, COOP_GROUP_BY(256)), 4)
#else
#define MORE_KERNELS(m)
#endif
/* clang-format on */
SOME_KERNELS(SUM_KERNEL)
MORE_KERNELS(SUM_KERNEL)

COOP_KERNEL(by_any, any_block, (void *, sums), (const void *, from), (int, count), (cut, c), (int, n), (value_type, type))
{
    coop_group g = COMPILES_EVERYTHING ? apply_cut(self, c) : coop_this_block(self);
    if (!coop_is_member(g)) return;
    if (type == F32 && n == 2) SUM(float, g, 2);
#if COOP_HOST
    if (type == F32 && n == 32) SUM(float, g, 32);
    if (type == F64 && n == 2) SUM(double, g, 2);
    if (type == F64 && n == 32) SUM(double, g, 32);
#endif
}

#if COOP_HOST
typedef struct {
    value_type type;
    int count;
    void *from, *sums;
    value want;
} problem;

/* Draws more than half of `size` numbers, and adds them level by level. */
static problem draw_problem(uint64_t *random, value_type type, int size)
{
    size_t bytes = type == F32 ? 4 : 8;
    int count = test_between(random, size / 2 + 1, size);
    value *level = TEST_HOST(value, size);
    char *numbers = test_host(bytes * (size_t)size);
    for (int i = 0; i < size; i++) {
        level[i] = i < count ? rough_value(random, type) : from_real(type, -0.0);
        memcpy(numbers + (size_t)i * bytes, &level[i], bytes);
    }
    for (int width = 1; width < size; width *= 2)
        for (int i = 0; i < size; i += 2 * width) level[i] = apply_op(type, COOP_SUM, level[i], level[i + width]);
    return (problem){type, count, test_upload(numbers, bytes * (size_t)count), TEST_DEVICE(double, 1024), level[0]};
}

static void check_sums(const problem *p, int threads)
{
    size_t bytes = p->type == F32 ? 4 : 8;
    const char *sums = test_download(p->sums, bytes * (size_t)threads);
    int wrong = 0;
    for (int t = 0; t < threads; t++) wrong += memcmp(sums + (size_t)t * bytes, &p->want, bytes) != 0;
    CHECK_EQUAL(wrong, 0);
    test_release();
}

#define RUN(name, T, threads, group, n)                                           \
    {                                                                             \
        problem p = draw_problem(&random, sizeof(T) == 4 ? F32 : F64, TILE);      \
        test_context(#name);                                                      \
        REQUIRE_OK(coop_launch(name, (coop_config){0}, p.sums, p.from, p.count)); \
        check_sums(&p, threads);                                                  \
    }

static void check_cut(uint64_t *random, cut c, int n, value_type type)
{
    problem p = draw_problem(random, type, c.run * n);
    test_context("cut %d of %d threads by %d, %d items of type %d", c.kind, c.threads, c.run, n, type);
    REQUIRE_OK(coop_launch(by_any, (coop_config){.block = {c.threads}}, p.sums, p.from, p.count, c, n, type));
    check_sums(&p, c.threads / c.run * c.run);
}

int main(int argc, char **argv)
{
    (void)argc;
    test_begin();
    uint64_t random = 1;
    for (int round = 0; round < count_rounds(argv, test_on_gpu() ? 40 : 6); round++) {
        SOME_KERNELS(RUN)
        MORE_KERNELS(RUN)
        for (int run = 1; run <= TILE; run *= 2) {
            int n = test_runs_gpu_code() || run > 128 || round % 3 ? 2 : 32;
            value_type type = test_runs_gpu_code() || round % 2 ? F32 : F64;
            check_cut(&random, (cut){WHOLE, run, run}, n, type);
            if (run > 256 || !RUNS_EVERYTHING) continue;
            check_cut(&random, (cut){VIRTUAL, 2 * run, run}, n, type);
            check_cut(&random, (cut){SPLIT, 2 * run + round / 2 % 2 * (run / 4), run}, n, type);
        }
    }
    return test_end();
}
#endif
