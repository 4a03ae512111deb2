/*
 * Loads, stores, reductions, scans and selects of tiles against serial loops. The number of items, the type, the
 * operator, the counts, the alignments and the groups are drawn at random. An argument sets the number of rounds.
 */
#include "cuts.h"

enum { MOST_THREADS = 1024, MOST_ITEMS = 32 };

/* One group's arrays, as indices of elements, and its count. */
typedef struct {
    int tile, selected;
    coop_index count;
} plan;

/* One thread's operands, and then its results. */
typedef struct {
    value pad, carry, total;
    unsigned keep;
    coop_index kept;
    value loaded[MOST_ITEMS], scanned[MOST_ITEMS];
} record;

typedef struct {
    cut cut;
    value_type type;
    coop_op op;
    int n;
    bool exclusive, carries;
    void *memory;
    const plan *plans;
    record *records;
} job;

#define OWN_PARTS                                \
    int thread = (int)coop_thread_grid_id(self); \
    if (GROUP_OF(j.cut, thread) < 0) return;     \
    plan p = j.plans[GROUP_OF(j.cut, thread)];   \
    record *own = j.records + thread;            \
    bool keep[MOST_ITEMS];                       \
    COOP_UNROLL                                  \
    for (int i = 0; i < MOST_ITEMS; i++) keep[i] = own->keep >> i & 1

/* Each group loads its tile, reduces and selects it, and stores its scan in place. The grid only reduces and scans. */
#define TILE_KERNEL(define, name, shape, group, T, view, n, op, is_exclusive, has_carry)           \
    define(name, shape, (job, j))                                                                  \
    {                                                                                              \
        coop_group g = group;                                                                      \
        OWN_PARTS;                                                                                 \
        bool in_block = coop_static_count(COOP_BLOCK, g) == 1;                                     \
        T xs[n], *tile = (T *)j.memory + p.tile, carry = own->carry.view;                          \
        if (in_block) coop_load_items(g, xs, n, tile, p.count, own->pad.view);                     \
        for (int i = 0; !in_block && i < (n); i++) xs[i] = tile[thread * (n) + i];                 \
        for (int i = 0; i < (n); i++) own->loaded[i].view = xs[i];                                 \
        own->total.view = coop_reduce_items(g, xs, n, op);                                         \
        if (in_block) own->kept = coop_select_items(g, (T *)j.memory + p.selected, xs, keep, n);   \
        if (is_exclusive) coop_exclusive_scan_items(g, xs, n, op, (has_carry) ? &carry : NULL);    \
        if (!(is_exclusive)) coop_inclusive_scan_items(g, xs, n, op, (has_carry) ? &carry : NULL); \
        if (in_block) coop_store_items(g, tile, xs, n, p.count);                                   \
        for (int i = 0; i < (n); i++) own->scanned[i].view = xs[i];                                \
        own->carry.view = carry;                                                                   \
    }

typedef COOP_SHAPE(block(64), grid(1)) block64;
typedef COOP_SHAPE(block(256), grid(1)) block256;
typedef COOP_SHAPE(block(40), grid(3)) three_blocks;

#define BLOCK coop_this_block(self)
#define RUNS(constructor, length) constructor(COOP_THREAD, BLOCK, COOP_GROUP_BY(length))

/* Kernels in which all is constant, as m(name, shape, group, cut, type, T, view, n, op, exclusive, carries). */
/* clang-format off */
#define SOME_KERNELS(m)                                                                                            \
    m(floats, block256, BLOCK, (WHOLE, 256, 256), F32, float, f32, 8, COOP_SUM, true, true)                        \
    m(halves, block64, RUNS(coop_virtual_group, 8), (VIRTUAL, 64, 8), BF16, coop_bf16, bf16, 6, COOP_MAX, true, false)
#ifdef TEST_EVERYTHING
typedef COOP_SHAPE(block(72), grid(1)) block72;
#define MORE_KERNELS(m)                                                                                            \
    m(longs, block72, BLOCK, (WHOLE, 72, 72), I64, int64_t, i64, 3, COOP_SUM, false, true)                         \
    m(bytes, block64, BLOCK, (WHOLE, 64, 64), I8, int8_t, i8, 32, COOP_MIN, false, false)                          \
    m(shorts, block64, RUNS(coop_split, 2), (SPLIT, 64, 2), U16, uint16_t, u16, 24, COOP_XOR, true, true)          \
    m(ints, block256, RUNS(coop_split, 64), (SPLIT, 256, 64), I32, int, i32, 7, COOP_PRODUCT, true, false)         \
    m(words, block256, RUNS(coop_split, 16), (SPLIT, 256, 16), U32, unsigned, u32, 32, COOP_SUM, false, true)      \
    m(twelve, block72, RUNS(coop_virtual_group, 36), (VIRTUAL, 72, 36), F32, float, f32, 12, COOP_MIN, false, true) \
    m(doubles, block256, BLOCK, (WHOLE, 256, 256), F64, double, f64, 16, COOP_SUM, false, false)                   \
    m(one, block72, coop_this_warp(self), (WARPS, 72, 32), F16, coop_f16, f16, 1, COOP_SUM, true, true)            \
    m(wide, block64, BLOCK, (WHOLE, 64, 64), U64, uint64_t, u64, 30, COOP_MAX, true, true)
#else
#define MORE_KERNELS(m)
#endif
/* clang-format on */

#define DEFINE(name, shape, group, its_cut, type, ...) TILE_KERNEL(COOP_KERNEL, name, shape, group, __VA_ARGS__)
SOME_KERNELS(DEFINE)
MORE_KERNELS(DEFINE)
TILE_KERNEL(COOP_COOPERATIVE_KERNEL, in_grid, three_blocks, coop_this_grid(self), int, i32, 2, COOP_SUM, true, true)

/* The same for any job. The CPU needs no constants, so one kernel serves where the macros would need thousands. */
COOP_KERNEL(any_tile, any_block, (job, j))
{
#if COOP_HOST
    static const coop__element elements[TYPE_COUNT] = {
        1 | COOP__SIGNED, 1,           2 | COOP__SIGNED, 2,          COOP__INT32, COOP__UINT32, COOP__INT64,
        COOP__UINT64,     COOP__FLOAT, COOP__DOUBLE,     COOP__HALF, COOP__BFLOAT};
    coop_group g = apply_cut(self, j.cut);
    OWN_PARTS;
    coop__element element = elements[j.type];
    unsigned n = (unsigned)j.n;
    size_t size = COOP__BYTES(element);
    _Alignas(8) char xs[8 * MOST_ITEMS];
    char *tile = (char *)j.memory + (size_t)p.tile * size, *selected = (char *)j.memory + (size_t)p.selected * size;
    value carry = own->carry;
    coop__move_items(COOP__AT(g, "load"), tile, xs, (unsigned)size, n, p.count, &own->pad);
    for (size_t i = 0; i < n; i++) memcpy(&own->loaded[i], xs + i * size, size);
    coop__reduce_items(COOP__AT(g, "reduce"), &own->total, xs, element, n, j.op);
    own->kept = coop__select_items(COOP__AT(g, "select"), selected, xs, (unsigned)size, keep, n);
    coop__scan_items(COOP__AT(g, "scan"), xs, element, n, j.op, j.carries ? &carry : NULL, j.exclusive);
    coop__move_items(COOP__AT(g, "store"), tile, xs, (unsigned)size, n, p.count, NULL);
    for (size_t i = 0; i < n; i++) memcpy(&own->scanned[i], xs + i * size, size);
    own->carry = carry;
#else
    (void)j;
#endif
}

#if COOP_HOST
typedef coop_status launcher(coop_config config, job j);

static size_t size_of(const job *j) { return (size_t)type_bits(j->type) / 8; }

static value get(const job *j, const char *array, int i)
{
    value x = {0};
    memcpy(&x, array + (size_t)i * size_of(j), size_of(j));
    return x;
}

static void put(const job *j, char *array, int i, value x) { memcpy(array + (size_t)i * size_of(j), &x, size_of(j)); }

static bool agree(const job *j, value got, value want)
{
    return got.bits == want.bits || (is_arithmetic(j->type, j->op) && is_nan(j->type, got) && is_nan(j->type, want));
}

/* A fold so far, in the type that it is computed in. */
typedef struct {
    value_type type;
    value exact;
    bool is_empty;
} running;

static running start_fold(const job *j)
{
    return (running){j->type >= F16 && is_arithmetic(j->type, j->op) ? F32 : j->type, {0}, true};
}

static void extend(const job *j, running *r, value x)
{
    if (r->type != j->type) x = from_real(r->type, to_real(j->type, x));
    r->exact = r->is_empty ? x : apply_op(r->type, j->op, r->exact, x);
    r->is_empty = false;
}

static value rounded(const job *j, const running *r)
{
    if (r->is_empty) return identity_of(j->type, j->op);
    return r->type == j->type ? r->exact : from_real(j->type, to_real(r->type, r->exact));
}

/* Checks one group's records, and turns its arrays in `memory` into what the kernel should have left. */
static void check_group(const job *j, plan p, const int *members, int count, char *memory, const record *before,
                        const record *after, bool in_block)
{
    running all = start_fold(j), scan = all;
    int kept = 0, wrong_loads = 0, wrong_scans = 0;
    if (j->carries) extend(j, &scan, before[members[0]].carry);
    for (int position = 0; position < count * j->n; position++) {
        const record *own = &after[members[position / j->n]];
        int i = position % j->n;
        value x = position < p.count ? get(j, memory, p.tile + position) : own->pad, earlier = rounded(j, &scan);
        extend(j, &all, x);
        extend(j, &scan, x);
        wrong_loads += own->loaded[i].bits != x.bits;
        wrong_scans += !agree(j, own->scanned[i], j->exclusive ? earlier : rounded(j, &scan));
        if (in_block && own->keep >> i & 1) put(j, memory, p.selected + kept++, x);
        if (in_block && position < p.count) put(j, memory, p.tile + position, own->scanned[i]);
    }
    CHECK_EQUAL(wrong_loads, 0);
    CHECK_EQUAL(wrong_scans, 0);
    for (int rank = 0; rank < count; rank++) {
        const record *own = &after[members[rank]];
        CHECK(agree(j, own->total, rounded(j, &all)) && own->kept == kept);
        CHECK(agree(j, own->carry, j->carries ? rounded(j, &scan) : before[members[0]].carry));
    }
}

static coop_index draw_count(uint64_t *random, int size)
{
    const coop_index counts[] = {size, size, size + 1, size - 1, 0, -1, INT64_MIN, INT64_MAX, (1LL << 32) + 1};
    int which = test_between(random, 0, COUNT_OF(counts) + 5);
    return which < COUNT_OF(counts) ? counts[which] : test_between(random, 0, size);
}

/* An index from `end` on, which half of the time is a multiple of 16. */
static int draw_start(uint64_t *random, int end)
{
    return (end + 16) / 16 * 16 + test_between(random, 0, 1) * test_between(random, 1, 15);
}

static value draw_item(uint64_t *random, const job *j, int extreme, int size)
{
    if (extreme >= EXTREMES) return plain_value(random, j->type, j->op, size);
    return extreme_value(j->type, is_rare(random, size) ? test_between(random, 0, EXTREMES - 1) : extreme);
}

static void run_job(launcher *launch, job j, bool in_block, uint64_t *random)
{
    static int members[MOST_THREADS];
    int threads = j.cut.threads, end = 0, extreme = test_between(random, 0, 4 * EXTREMES);
    test_context("cut %d of %d threads by %d, %d items of type %d, operator %d, exclusive %d, carry %d", j.cut.kind,
                 threads, j.cut.run, j.n, j.type, j.op, j.exclusive, j.carries);
    plan *plans = TEST_HOST(plan, threads);
    record *records = TEST_HOST(record, threads);
    for (int group = 0, count; (count = list_members(j.cut, group, members)); group++) {
        int size = count * j.n, tile = draw_start(random, end), selected = draw_start(random, tile + size);
        plans[group] = (plan){tile, selected, in_block ? draw_count(random, size) : size};
        end = selected + size;
        value carry = draw_item(random, &j, extreme, size);
        unsigned always = test_between(random, 0, 5) ? 0 : ~0U, ever = test_between(random, 0, 5) ? ~0U : 0;
        for (int rank = 0; rank < count; rank++)
            records[members[rank]] = (record){.pad = draw_item(random, &j, extreme, size),
                                              .carry = carry,
                                              .keep = ((unsigned)test_random(random) | always) & ever};
    }
    size_t bytes = (size_t)(end + 1) * size_of(&j);
    char *memory = test_host(bytes);
    for (int i = 0; i <= end; i++) put(&j, memory, i, draw_item(random, &j, extreme, threads * j.n));

    j.memory = test_upload(memory, bytes);
    j.plans = TEST_UPLOAD(plan, plans, threads);
    j.records = TEST_UPLOAD(record, records, threads);
    REQUIRE_OK(launch((coop_config){.block = {in_block ? threads : 0}}, j));
    const record *results = TEST_DOWNLOAD(record, j.records, threads);
    for (int group = 0, count; (count = list_members(j.cut, group, members)); group++)
        check_group(&j, plans[group], members, count, memory, records, results, in_block);
    CHECK(memcmp(memory, test_download(j.memory, bytes), bytes) == 0);
    test_release();
}

#define RUN(name, shape, group, its_cut, its_type, T, view, items, its_op, is_exclusive, has_carry) \
    run_job(COOP__LAUNCHER(name),                                                                   \
            (job){.cut = {COOP__UNWRAP its_cut},                                                    \
                  .type = (its_type),                                                               \
                  .op = (its_op),                                                                   \
                  .n = (items),                                                                     \
                  .exclusive = (is_exclusive),                                                      \
                  .carries = (has_carry)},                                                          \
            true, &random);

int main(int argc, char **argv)
{
    (void)argc;
    test_begin();
    uint64_t random = 1;
    int rounds = count_rounds(argv, test_on_gpu() ? 200 : 12);
    for (int round = 0; round < rounds; round++) {
        SOME_KERNELS(RUN)
        MORE_KERNELS(RUN)
        job of_grid = {.cut = {WHOLE, 120, 120}, .type = I32, .n = 2, .exclusive = true, .carries = true};
        run_job(COOP__LAUNCHER(in_grid), of_grid, false, &random);
        for (int n = 1; n <= MOST_ITEMS && !test_runs_gpu_code(); n++) {
            job j = {.cut = draw_cut(&random), .n = n};
            j.type = (value_type)test_between(&random, 0, TYPE_COUNT - 1);
            j.op = (coop_op)test_between(&random, 0, OP_COUNT - 1);
            j.exclusive = test_between(&random, 0, 1);
            j.carries = test_between(&random, 0, 1);
            run_job(COOP__LAUNCHER(any_tile), j, true, &random);
        }
    }
    return test_end();
}
#endif
