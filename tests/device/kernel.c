/* Kernels: their parameters, their declarations, and the launches that their shapes refuse. */
#include "support/device.h"
#include "support/expect.h"

typedef COOP_SHAPE(block(2), grid(1)) pair;
typedef COOP_SHAPE(block(16, 4), grid(COOP_DYNAMIC)) fixed_block;
typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(2), max_threads(128), whole_warps) promised;
typedef COOP_SHAPE(block(32), grid(COOP_DYNAMIC), cluster(2)) clustered;

typedef struct {
    char letter;
    double weight;
    short rest[5];
} record;

COOP_DECLARE_KERNEL(defined_later, (int *, out), (int, x));

COOP_KERNEL(no_parameters, pair) { coop_sync(coop_this_block(self)); }
COOP_COOPERATIVE_KERNEL(cooperative_no_parameters, fixed_block) { coop_sync(coop_this_grid(self)); }

/* Sizes alternate, so that most parameters need padding. */
#define MOST_PARAMETERS                                                                                           \
    (test_report *, report), (signed char, a), (double, b), (short, c), (long long, d), (bool, e), (float, f),    \
        (record, g), (unsigned char, h), (const int *, i), (int, j), (coop_dim3, k), (coop_op, l), (uint64_t, m), \
        (uint16_t, n), (size_t, o), (char, p), (int, q), (int, r), (int, s), (int, t), (int, u), (double, v),     \
        (char, w)

#define CHECK_PARAMETERS                                                            \
    EXPECT(a == -1 && b == 2.5 && c == -3 && d == 4LL << 40 && e && f == 6.5F);     \
    EXPECT(g.letter == 'g' && g.weight == 7.5 && g.rest[0] == 1 && g.rest[4] == 5); \
    EXPECT(h == 200 && *i == 9 && j == -10 && k.x == 1 && k.y == 2 && k.z == 3);    \
    EXPECT(l == COOP_XOR && m == ~0ULL && n == 60000 && o == 15 && p == 'p');       \
    EXPECT(q == 17 && r == 18 && s == 19 && t == 20 && u == 21 && v == 22 && w == 'w')

#define KERNEL_WITH(KERNEL, ...) KERNEL(__VA_ARGS__)

KERNEL_WITH(COOP_KERNEL, most_parameters, pair, MOST_PARAMETERS) { CHECK_PARAMETERS; }

KERNEL_WITH(COOP_COOPERATIVE_KERNEL, cooperative_most_parameters, fixed_block, MOST_PARAMETERS)
{
    coop_sync(coop_this_grid(self)); /* uses the workspace, which comes after all the parameters */
    CHECK_PARAMETERS;
}

/* Parameters are each thread's own copies. */
COOP_KERNEL(changes_parameters, fixed_block, (test_report *, report), (int, x), (record, r))
{
    x += (int)coop_thread_id(self);
    r.rest[2] = (short)(r.rest[2] + x);
    coop_sync(coop_this_block(self));
    EXPECT_EQUAL(x, 100 + coop_thread_id(self));
    EXPECT_EQUAL(r.rest[2], 3 + x);
}

/* These compile only if the names that the macro makes from a kernel's stay clear of the library's own. */
COOP_KERNEL(count, pair) {}
COOP_KERNEL(rank, pair) {}
COOP_KERNEL(context, pair) {}
COOP_KERNEL(reduce, pair) {}

COOP_KERNEL(count_fixed, fixed_block, (int *, threads)) { coop_atomic_add(threads, 1); }
COOP_KERNEL(count_promised, promised, (int *, threads)) { coop_atomic_add(threads, 1); }
COOP_KERNEL(count_clustered, clustered, (int *, threads)) { coop_atomic_add(threads, 1); }
COOP_KERNEL(count_any, coop_any_shape, (int *, threads)) { coop_atomic_add(threads, 1); }

#if COOP_HOST
static const record sample = {'g', 7.5, {1, 2, 3, 4, 5}};

static void check_parameters(void)
{
    const int nine = 9, *pointer = TEST_UPLOAD(int, &nine, 1);
#define MOST_ARGUMENTS                                                                                            \
    device_report, -1, 2.5, -3, 4LL << 40, true, 6.5F, sample, 200, pointer, -10, (coop_dim3){1, 2, 3}, COOP_XOR, \
        ~0ULL, 60000, 15, 'p', 17, 18, 19, 20, 21, 22, 'w'

    CHECK_OK(coop_launch(no_parameters, (coop_config){0}));
    CHECK_OK(coop_launch(cooperative_no_parameters, (coop_config){.grid = {3}}));
    CHECK_KERNEL(coop_launch(most_parameters, (coop_config){0}, MOST_ARGUMENTS));
    CHECK_KERNEL(coop_launch(cooperative_most_parameters, (coop_config){.grid = {2, 1}}, MOST_ARGUMENTS));
    CHECK_KERNEL(coop_launch(changes_parameters, (coop_config){.grid = {2}}, device_report, 100, sample));
}

static void check_declaration(void)
{
    int *out = TEST_DEVICE(int, 2);
    CHECK_OK(coop_launch(defined_later, (coop_config){0}, out, 40));
    CHECK_EQUAL(TEST_DOWNLOAD(int, out, 2)[1], 41);
}

#define CHECK_REFUSED(kernel, text, ...) \
    CHECK_ERROR(coop_launch(kernel, (coop_config){__VA_ARGS__}, threads), COOP_REFUSED, text)

static void check_refusals(void)
{
    int *threads = TEST_DEVICE(int, 1);
    CHECK_REFUSED(count_fixed, "count_fixed: block x is 64, but its shape fixes it at 16", .grid = {1}, .block = {64});
    CHECK_REFUSED(count_fixed, "block z is 2", .grid = {1}, .block = {16, 4, 2});
    CHECK_REFUSED(count_fixed, "grid y is 2", .grid = {1, 2});
    CHECK_REFUSED(count_fixed, "cluster x is 2", .grid = {2}, .cluster = {2});
    CHECK_REFUSED(count_promised, "max_threads(128)", .block = {160});
    CHECK_REFUSED(count_promised, "whole_warps", .block = {48});
    CHECK_REFUSED(count_promised, "grid x is 3", .block = {32}, .grid = {3});
    CHECK_REFUSED(count_any, "the limit is 1024", .grid = {1}, .block = {33, 32});
    CHECK_REFUSED(count_any, "the limit is 65535", .grid = {1, 65536}, .block = {1});
    CHECK_REFUSED(count_any, "shared_bytes", .grid = {1}, .block = {1}, .shared_bytes = 1 << 20);
    CHECK_REFUSED(count_any, "block x is 0", .grid = {1});
    CHECK_REFUSED(count_any, "negative", .grid = {-7}, .block = {1});
    if (has_clusters())
        CHECK_REFUSED(count_clustered, "not a multiple of cluster x", .grid = {3});
    else
        CHECK_REFUSED(count_clustered, "sm_90", .grid = {2});
    CHECK_EQUAL(*TEST_DOWNLOAD(int, threads, 1), 0);

    CHECK_OK(coop_launch(count_promised, (coop_config){.block = {96}}, threads));
    CHECK_EQUAL(*TEST_DOWNLOAD(int, threads, 1), 192);
}

static void check_fit(void)
{
    int *threads = TEST_DEVICE(int, 1);
    coop_index blocks = 0;
    CHECK_OK(coop_resident_blocks(count_fixed, &blocks, (coop_config){0}));
    CHECK(blocks >= test_properties().multiprocessors);
    CHECK_OK(coop_launch(count_fixed, (coop_config){.grid = {COOP_FIT}}, threads));
    CHECK_EQUAL(*TEST_DOWNLOAD(int, threads, 1), blocks * 64);
}

int main(void)
{
    test_begin();
    check_parameters();
    check_declaration();
    check_refusals();
    check_fit();
    return test_end();
}
#endif

COOP_KERNEL(defined_later, pair, (int *, out), (int, x)) { out[coop_thread_id(self)] = x + (int)coop_thread_id(self); }
