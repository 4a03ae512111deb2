/*
 * C = A × Bᵀ on the tensor cores, as in a linear layer: bf16 in, float out. In each block, one warp fetches slices of A
 * and B through a pipeline, and eight warps multiply them. Any m and n will do; k is a multiple of DEPTH.
 */
#include <coop/coop.h>

enum {
    HEIGHT = 128, /* a block makes this many rows of C */
    WIDTH = 256,  /* and this many columns */
    PART = 64,    /* a consumer warp makes this many of each */
    CONSUMERS = HEIGHT / PART * (WIDTH / PART),
    DEPTH = 32,        /* a stage has this many columns of A and of B */
    PITCH = DEPTH + 8, /* the padding spreads a matrix's rows over the banks of shared memory */
    SLICES = 3,        /* the stages */
};

typedef COOP_SHAPE(block(32 * (CONSUMERS + 1)), grid(COOP_DYNAMIC, COOP_DYNAMIC), min_blocks(1)) product_shape;

typedef struct {
    coop_bf16 a[HEIGHT][PITCH], b[WIDTH][PITCH];
} slice;

#define UNROLLED(i, n) \
    COOP_UNROLL        \
    for (int i = 0; i < (n); i++)

COOP_KERNEL(multiply, product_shape, (float *, c), (const coop_bf16 *, a), (const coop_bf16 *, b), (int, m), (int, n), (int, k))
{
    COOP_SHARED(coop_stage, state, SLICES);
    slice *slices = (slice *)coop_dynamic_shared(self);
    coop_group warp = coop_this_warp(self);
    coop_index top = coop_block_idx(self).y * HEIGHT, left = coop_block_idx(self).x * WIDTH;
    int w = coop_broadcast(warp, (int)coop_warp_id(self), 0); /* tells the compiler that all lanes agree */
    coop_pipeline pipe =
        coop_pipeline_start(coop_this_block(self), state, SLICES, w < CONSUMERS ? COOP_CONSUMER : COOP_PRODUCER);

    if (w == CONSUMERS) {
        for (int at = 0; at < k; at += DEPTH) {
            slice *s = &slices[coop_pipeline_acquire(&pipe)];
            /* Rows past the end of A or B become zeros. */
            coop_pipeline_copy_rows(&pipe, warp, s->a, 2 * PITCH, a + top * k + at, 2LL * k, 2 * DEPTH, HEIGHT,
                                    m - top);
            coop_pipeline_copy_rows(&pipe, warp, s->b, 2 * PITCH, b + left * k + at, 2LL * k, 2 * DEPTH, WIDTH,
                                    n - left);
            coop_pipeline_commit(&pipe);
        }
        return;
    }

    int down = w / (WIDTH / PART) * PART, across = w % (WIDTH / PART) * PART;
    coop_matrix_sum sums[PART / 16][PART / 16] = {{{{0}}}};
    for (int at = 0; at < k; at += DEPTH) {
        const slice *s = &slices[coop_pipeline_wait(&pipe)];
        UNROLLED (step, DEPTH / 16) {
            coop_matrix rows[PART / 16];
            UNROLLED (i, PART / 16) rows[i] = coop_matrix_load(warp, &s->a[down + 16 * i][16 * step], PITCH);
            UNROLLED (j, PART / 16) {
                coop_matrix columns = coop_matrix_load(warp, &s->b[across + 16 * j][16 * step], PITCH);
                UNROLLED (i, PART / 16) coop_matrix_multiply_bf16(warp, &sums[i][j], rows[i], columns);
            }
        }
        coop_pipeline_release(&pipe);
    }

    UNROLLED (i, PART / 16)
        UNROLLED (j, PART / 16)
            UNROLLED (e, 8) {
                coop_index row = top + down + 16 * i + coop_matrix_row(warp, e),
                           col = left + across + 16 * j + coop_matrix_col(warp, e);
                if (row < m && col < n) c[row * n + col] = sums[i][j].x[e];
            }
}

#if COOP_HOST
#include <stdio.h>
#include <stdlib.h>

static coop_status launch_product(float *c, const coop_bf16 *a, const coop_bf16 *b, int m, int n, int k,
                                  coop_stream stream)
{
    coop_config config = {.grid = {coop_grid_for(n, WIDTH), coop_grid_for(m, HEIGHT)},
                          .shared_bytes = SLICES * sizeof(slice),
                          .stream = stream};
    return coop_launch(multiply, config, c, a, b, m, n, k);
}

/* How many of a row's results are not those of a plain loop in double precision. */
static int count_wrong_products(const float *c_row, const coop_bf16 *a_row, const coop_bf16 *b, int n, int k)
{
    int wrong = 0;
    for (int j = 0; j < n; j++, b += k) {
        double sum = 0, size = 0;
        for (int i = 0; i < k; i++) {
            double term = (double)coop_bf16_to_float(a_row[i]) * coop_bf16_to_float(b[i]);
            sum += term;
            size += fabs(term);
        }
        wrong += !(fabs(c_row[j] - sum) <= 1e-5 * size);
    }
    return wrong;
}

#ifndef EXAMPLE_WITHOUT_MAIN /* the benchmark includes this file */
enum { M = 100, N = 270, K = (SLICES + 2) * DEPTH };

int main(void)
{
    static coop_bf16 a[M * K], b[N * K];
    static float c[M * N];
    for (int i = 0; i < M * K; i++) a[i] = coop_bf16_from_float((float)(i * 37 % 101) / 50 - 1);
    for (int i = 0; i < N * K; i++) b[i] = coop_bf16_from_float((float)(i * 53 % 97) / 48 - 1);

    coop_properties device;
    if (!coop_get_properties(&device) && device.max_shared_bytes <= SLICES * sizeof(slice)) {
        printf("skipped: it needs more than %zu bytes of shared memory\n", SLICES * sizeof(slice));
        return 77;
    }
    coop_bf16 *device_a = coop_malloc(sizeof a), *device_b = coop_malloc(sizeof b);
    float *device_c = coop_malloc(sizeof c);
    if (!device_a || !device_b || !device_c || coop_upload(device_a, a, sizeof a) || coop_upload(device_b, b, sizeof b)
        || launch_product(device_c, device_a, device_b, M, N, K, NULL) || coop_download(c, device_c, sizeof c)) {
        fprintf(stderr, "matrix_product: %s\n", coop_error());
        return EXIT_FAILURE;
    }
    coop_free(device_a);
    coop_free(device_b);
    coop_free(device_c);

    int wrong = 0;
    for (int i = 0; i < M; i++) wrong += count_wrong_products(c + i * N, a + i * K, b, N, K);
    printf("%d x %d x %d: %d results wrong\n", M, N, K, wrong);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
#endif
#endif
