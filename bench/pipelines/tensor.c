/*
 * The attention and the matrix product of examples/. tensor.py is PyTorch's side. Before a case is timed, rows from all
 * over its output are checked in double precision.
 */
#define EXAMPLE_WITHOUT_MAIN
/* NOLINTBEGIN(bugprone-suspicious-include): these very kernels are what is timed */
#include "../../examples/attention.c"
#include "../../examples/matrix_product.c"
/* NOLINTEND(bugprone-suspicious-include) */

#if COOP_HOST
#include "../harness/bench.h"

/* Each array has 16,384 tokens of 2,048 numbers, however they are divided. The inputs repeat after PERIOD numbers. */
enum { NUMBERS = 1 << 25, PERIOD = 1000003, CHECKED_ROWS = 24 };

typedef struct {
    coop_bf16 *inputs[3];
    void *output;
} arrays;

/* Uniform numbers with a variance of 1. */
static const arrays *device_arrays(void)
{
    static arrays device;
    static coop_bf16 period[PERIOD];
    for (int i = 0; !device.output && i < 3; i++) {
        for (int j = 0; j < PERIOD; j++) period[j] = coop_bf16_from_float(1.732F * bench_random_float());
        device.inputs[i] = bench_device_alloc(NUMBERS * sizeof *period);
        bench_must(coop_upload(device.inputs[i], period, sizeof period));
        bench_repeat(device.inputs[i], NUMBERS * sizeof *period, sizeof period);
    }
    if (!device.output) device.output = bench_device_alloc(NUMBERS * sizeof *period);
    bench_must(coop_memset(device.output, 0xff, NUMBERS * sizeof *period));
    return &device;
}

static void *download(const void *device, size_t bytes)
{
    void *host = bench_host_alloc(bytes);
    bench_must(coop_download(host, device, bytes));
    return host;
}

static void record(const char *row, const char *name, int wrong, bench_work *work, void *context)
{
    if (wrong)
        bench_wrong("%s, %s: %d numbers differ from the reference", row, name, wrong);
    else
        bench_record(row, name, BENCH_COMPILER, "coop", bench_time(work, context));
}

typedef struct {
    attention a;
    int dim;
} attention_case;

static void enqueue_attention(void *context)
{
    const attention_case *c = context;
    bench_must(launch_attention(c->a, c->dim, bench_stream()));
}

static int count_wrong_in_head(attention a, int dim, int head)
{
    size_t numbers = (size_t)a.tokens * (size_t)dim, start = (size_t)head * numbers;
    coop_bf16 *host[4];
    for (int i = 0; i < 4; i++)
        host[i] = download((const coop_bf16 *[]){a.out, a.q, a.k, a.v}[i] + start, numbers * sizeof *a.q);
    attention copy = {host[0], host[1], host[2], host[3], 1, a.tokens, a.causal};
    int wrong = 0;
    for (int i = 0; i < CHECKED_ROWS; i++)
        wrong += count_wrong_outputs(copy, dim, i * (a.tokens - 1) / (CHECKED_ROWS - 1));
    for (int i = 0; i < 4; i++) free(host[i]);
    return wrong;
}

static void measure_attention(int dim, int tokens, bool causal)
{
    const arrays *d = device_arrays();
    int heads = bench_is_smoke() ? 1 : NUMBERS / dim / tokens;
    attention_case c = {{d->output, d->inputs[0], d->inputs[1], d->inputs[2], heads, tokens, causal}, dim};
    char name[64];
    snprintf(name, sizeof name, "heads of %d, %d tokens%s", dim, tokens, causal ? ", causal" : "");
    enqueue_attention(&c);
    record("attention", name, count_wrong_in_head(c.a, dim, 0) + count_wrong_in_head(c.a, dim, heads - 1),
           enqueue_attention, &c);
}

BENCH(attention_row)
{
    static const int lengths[] = {1000, 1024, 4096};
    if (!bench_wanted("attention")) return;
    bench_device();
    for (int dim = 64; dim <= 128; dim += 64)
        for (int i = 0; i < (bench_is_smoke() ? 2 : 6); i++)
            measure_attention(dim, bench_is_smoke() ? 300 : lengths[i / 2], i % 2);
}

typedef struct {
    const arrays *d;
    int side;
} product_case;

static void enqueue_product(void *context)
{
    const product_case *c = context;
    bench_must(
        launch_product(c->d->output, c->d->inputs[0], c->d->inputs[1], c->side, c->side, c->side, bench_stream()));
}

BENCH(product_row)
{
    if (!bench_wanted("matrix_product")) return;
    bench_device();
    product_case c = {device_arrays(), bench_is_smoke() ? 256 : 4096};
    enqueue_product(&c);
    size_t numbers = (size_t)c.side * (size_t)c.side;
    coop_bf16 *a = download(c.d->inputs[0], numbers * sizeof *a), *b = download(c.d->inputs[1], numbers * sizeof *b);
    float *product = download(c.d->output, numbers * sizeof *product);
    int wrong = 0;
    for (int i = 0; i < 4; i++) {
        int start = i * (c.side - 1) / 3 * c.side;
        wrong += count_wrong_products(product + start, a + start, b, c.side, c.side);
    }
    free(a);
    free(b);
    free(product);
    char name[64];
    snprintf(name, sizeof name, "bf16 to float, %d cubed", c.side);
    record("matrix_product", name, wrong, enqueue_product, &c);
}
#endif
