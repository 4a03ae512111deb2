/*
 * Fused attention, forward: out = softmax(Q Kᵀ / √dim) V for each head, in bf16, causal or not, for any number of
 * tokens. The four arrays are [heads][tokens][dim], and dim is 64 or 128.
 *
 * A block takes 128 queries, 32 to a warp, and streams the keys and values past them through a pipeline. The scores
 * never leave the registers: each row keeps a running sum of weights, relative to the largest score so far.
 */
#include <coop/coop.h>

enum {
    BANDS = 2, /* a warp has this many matrices of 16 queries */
    QUERIES = 4 * 16 * BANDS,
    STAGES = 2,
    STAGE_NUMBERS = 64 * 128, /* of keys in a stage, and as many of values: 64 rows of 128, or 128 rows of 64 */
    PADDING = 8,              /* after each row, which spreads a matrix over the banks of shared memory */
    HEADS_AT_ONCE = 8,        /* their keys and values stay in the cache while their blocks run */
};

typedef COOP_SHAPE(block(128), grid(HEADS_AT_ONCE, COOP_DYNAMIC, COOP_DYNAMIC), min_blocks(2)) attention_shape;

typedef struct {
    coop_bf16 *out;
    const coop_bf16 *q, *k, *v;
    int heads, tokens;
    bool causal;
} attention;

/* Unrolled loops keep the arrays in registers. A thread's element e of a matrix is in its row HALF(e), of two. */
#define UNROLLED(i, n) \
    COOP_UNROLL        \
    for (int i = 0; i < (n); i++)
#define HALF(e) ((e) / 2 % 2)

/* Copies `rows` tokens from `first` on into padded rows. Those past the last token become zeros. */
COOP_FN void fetch(coop_pipeline *pipe, coop_group block, coop_bf16 *to, const coop_bf16 *from, int first, int rows,
                   int tokens, int dim)
{
    coop_pipeline_copy_rows(pipe, block, to, 2 * (dim + PADDING), from + first * dim, 2 * dim, 2 * dim, rows,
                            tokens - first);
}

/* Fills an acquired stage with keys and then values, and commits it. */
COOP_FN void fill(coop_pipeline *pipe, coop_group block, coop_bf16 *stage, const attention *a, int first, int dim)
{
    int keys = STAGE_NUMBERS / dim;
    fetch(pipe, block, stage, a->k, first, keys, a->tokens, dim);
    fetch(pipe, block, stage + keys * (dim + PADDING), a->v, first, keys, a->tokens, dim);
    coop_pipeline_commit(pipe);
}

/* A band's results go through its own rows of shared memory, so that they reach device memory as whole vectors. */
COOP_FN void store_band(coop_group warp, coop_bf16 *to, int rows, coop_bf16 *band, coop_matrix_sum *o,
                        const float *totals, int dim)
{
    int pitch = dim + PADDING;
    float scales[2] = {1 / totals[0], 1 / totals[1]};
    coop_sync(warp); /* all have read the queries */
    UNROLLED (d, dim / 16) {
        UNROLLED (e, 8) o[d].x[e] *= scales[HALF(e)];
        coop_vector pairs = coop_pack_bf16(o[d].x);
        UNROLLED (i, 4) {
            void *pair = band + coop_matrix_row(warp, 2 * i) * pitch + 16 * d + coop_matrix_col(warp, 2 * i);
            *(unsigned *)pair = pairs.u32[i];
        }
    }
    coop_sync(warp);
    UNROLLED (i, dim / 16) {
        int at = 8 * (32 * i + (int)coop_lane_id(warp));
        if (at / dim < rows) coop_store_vector(to + at, coop_load_vector(band + at / dim * pitch + at % dim));
    }
}

COOP_FN void attend(coop_group self, coop_stage *state, attention a, int dim)
{
    coop_group block = coop_this_block(self), warp = coop_this_warp(self);
    coop_group row = coop_virtual_group(COOP_THREAD, warp, COOP_GROUP_BY(4)); /* the lanes that share a matrix's row */
    coop_dim3 place = coop_block_idx(self);
    coop_index head = place.z * HEADS_AT_ONCE + place.x, start = head * a.tokens * dim;
    if (head >= a.heads) return;
    a.out += start, a.q += start, a.k += start, a.v += start;

    /* The last queries see the most keys, so they go first. The broadcast tells the compiler that all lanes agree. */
    int top = (int)(coop_grid_dims(self).y - 1 - place.y) * QUERIES;
    int own = top + coop_broadcast(warp, (int)coop_warp_id(self), 0) * 16 * BANDS;
    int block_end = a.causal && top + QUERIES < a.tokens ? top + QUERIES : a.tokens;
    int own_end = a.causal && own + 16 * BANDS < a.tokens ? own + 16 * BANDS : a.tokens; /* at most a stage sooner */
    int keys = STAGE_NUMBERS / dim, pitch = dim + PADDING;
    float scale = 1.44269504F / sqrtf((float)dim); /* to scores in powers of two */
    coop_bf16 *shared = (coop_bf16 *)coop_dynamic_shared(self), *queries = shared + (own - top) * pitch;
    coop_bf16 *ring = shared + QUERIES * pitch;

    coop_pipeline pipe = coop_pipeline_start(block, state, STAGES, COOP_BOTH);
    coop_pipeline_acquire(&pipe);
    fetch(&pipe, block, shared, a.q, top, QUERIES, a.tokens, dim); /* the queries come with the first stage, and stay */
    fill(&pipe, block, ring, &a, 0, dim);
    coop_matrix_sum o[BANDS][8] = {{{{0}}}};
    float largest[BANDS][2], totals[BANDS][2] = {{0}};
    UNROLLED (m, BANDS) largest[m][0] = largest[m][1] = -INFINITY;

    for (int first = 0; first < own_end; first += keys) {
        const coop_bf16 *k = ring + coop_pipeline_wait(&pipe) * 2 * keys * pitch, *v = k + keys * pitch;
        coop_matrix_sum s[BANDS][8] = {{{{0}}}};
        UNROLLED (d, dim / 16) {
            coop_matrix q[BANDS];
            UNROLLED (m, BANDS) q[m] = coop_matrix_load(warp, queries + 16 * (m * pitch + d), pitch);
            UNROLLED (n, keys / 16) {
                coop_matrix b = coop_matrix_load(warp, k + 16 * (n * pitch + d), pitch);
                UNROLLED (m, BANDS) coop_matrix_multiply_bf16(warp, &s[m][n], q[m], b);
            }
        }

        if (first + keys > (a.causal ? own : a.tokens))
            UNROLLED (m, BANDS)
                UNROLLED (e, 8) {
                    int last = a.causal ? own + 16 * m + coop_matrix_row(warp, e) : a.tokens - 1;
                    int room = last - first - coop_matrix_col(warp, e);
                    UNROLLED (n, keys / 16)
                        if (room < 16 * n) s[m][n].x[e] = -INFINITY;
                }

        /* Weights of up to 2^8 do no harm, so a row is rescaled only when its largest score has grown by more. */
        float best[BANDS][2];
        bool has_grown = false;
        UNROLLED (m, BANDS) {
            best[m][0] = s[m][0].x[0], best[m][1] = s[m][0].x[2];
            UNROLLED (n, keys / 16)
                UNROLLED (e, 8) best[m][HALF(e)] = fmaxf(best[m][HALF(e)], s[m][n].x[e]);
            UNROLLED (h, 2) has_grown |= best[m][h] * scale > largest[m][h] + 8;
        }
        if (coop_any(warp, has_grown))
            UNROLLED (m, BANDS)
                UNROLLED (h, 2) {
                    float now = fmaxf(largest[m][h], coop_reduce(row, best[m][h], COOP_MAX) * scale);
                    float shrink = coop_fast_exp2(largest[m][h] - now);
                    largest[m][h] = now;
                    totals[m][h] *= shrink;
                    UNROLLED (d, dim / 16)
                        UNROLLED (e, 8)
                            if (HALF(e) == h) o[m][d].x[e] *= shrink;
                }

        /* By now the other warps have mostly released the last stage, so this seldom waits. */
        if (first + keys < block_end)
            fill(&pipe, block, ring + coop_pipeline_acquire(&pipe) * 2 * keys * pitch, &a, first + keys, dim);

        UNROLLED (n, keys / 16) {
            coop_matrix weights[BANDS];
            UNROLLED (m, BANDS) {
                UNROLLED (e, 8) s[m][n].x[e] = coop_fast_exp2(fmaf(s[m][n].x[e], scale, -largest[m][HALF(e)]));
                UNROLLED (e, 8) totals[m][HALF(e)] += s[m][n].x[e];
                weights[m] = coop_matrix_to_bf16(s[m][n]);
            }
            UNROLLED (d, dim / 16) {
                coop_matrix b = coop_matrix_load_transposed(warp, v + 16 * (n * pitch + d), pitch);
                UNROLLED (m, BANDS) coop_matrix_multiply_bf16(warp, &o[m][d], weights[m], b);
            }
        }
        coop_pipeline_release(&pipe);
    }

    UNROLLED (m, BANDS) {
        coop_reduce_n(row, totals[m], 2, COOP_SUM);
        store_band(warp, a.out + (own + 16 * m) * dim, a.tokens - own - 16 * m, queries + 16 * m * pitch, o[m],
                   totals[m], dim);
    }
}

COOP_KERNEL(attend_64, attention_shape, (attention, a))
{
    COOP_SHARED(coop_stage, state, STAGES);
    attend(self, state, a, 64);
}

COOP_KERNEL(attend_128, attention_shape, (attention, a))
{
    COOP_SHARED(coop_stage, state, STAGES);
    attend(self, state, a, 128);
}

#if COOP_HOST
#include <stdio.h>
#include <stdlib.h>

static coop_status launch_attention(attention a, int dim, coop_stream stream)
{
    size_t rows = QUERIES + STAGES * 2 * STAGE_NUMBERS / (size_t)dim;
    coop_config config = {
        .grid = {HEADS_AT_ONCE, coop_grid_for(a.tokens, QUERIES), coop_grid_for(a.heads, HEADS_AT_ONCE)},
        .shared_bytes = rows * (size_t)(dim + PADDING) * sizeof(coop_bf16),
        .stream = stream};
    return dim == 64 ? coop_launch(attend_64, config, a) : coop_launch(attend_128, config, a);
}

/* Checks one query in double precision. Rounding a weight or a result to bf16 moves it by up to 2^-8. */
static int count_wrong_outputs(attention a, int dim, int query)
{
    double total = 0, sums[128] = {0}, sizes[128] = {0};
    for (int first = query - query % a.tokens, key = first; key < (a.causal ? query + 1 : first + a.tokens); key++) {
        double score = 0;
        for (int d = 0; d < dim; d++)
            score += (double)coop_bf16_to_float(a.q[query * dim + d]) * coop_bf16_to_float(a.k[key * dim + d]);
        double weight = exp(score / sqrt(dim));
        total += weight;
        for (int d = 0; d < dim; d++) {
            double term = weight * coop_bf16_to_float(a.v[key * dim + d]);
            sums[d] += term, sizes[d] += fabs(term);
        }
    }
    int wrong = 0;
    for (int d = 0; d < dim; d++)
        wrong += !(fabs(coop_bf16_to_float(a.out[query * dim + d]) * total - sums[d]) <= sizes[d] / 128);
    return wrong;
}

#ifndef EXAMPLE_WITHOUT_MAIN /* the benchmark includes this file */
int main(int argc, char **argv)
{
    enum { HEADS = 2, MOST_TOKENS = 2000, ROOM = HEADS * MOST_TOKENS * 128 };
    static coop_bf16 host[4][ROOM];
    long tokens = argc > 1 ? strtol(argv[1], NULL, 10) : 140;
    if (tokens < 1 || tokens > MOST_TOKENS) return fprintf(stderr, "usage: attention [1 to 2000]\n"), EXIT_FAILURE;
    for (int i = 0; i < 3 * ROOM; i++)
        host[i / ROOM][i % ROOM] = coop_bf16_from_float((float)(rand() % 201 - 100) / 25);
    coop_bf16(*device)[ROOM] = coop_malloc(sizeof host);
    coop_properties gpu;
    if (!coop_get_properties(&gpu) && gpu.max_shared_bytes < 103 << 10)
        return puts("skipped: it needs 103 KiB of shared memory"), 77;
    int wrong = 0;
    for (int kind = 0; kind < 4; kind++) {
        int dim = kind < 2 ? 64 : 128, heads = kind ? 1 : HEADS;
        attention a = {host[3], host[0], host[1], host[2], heads, (int)tokens, .causal = kind % 2};
        if (!device || coop_upload(device, host, sizeof host)
            || launch_attention((attention){device[3], device[0], device[1], device[2], heads, a.tokens, a.causal}, dim,
                                NULL)
            || coop_download(a.out, device[3], sizeof *host))
            return fprintf(stderr, "attention: %s\n", coop_error()), EXIT_FAILURE;
        for (int row = 0; row < heads * tokens; row++) wrong += count_wrong_outputs(a, dim, row);
    }
    coop_free(device);
    printf("%ld tokens, heads of 64 and 128, causal and not: %d results wrong\n", tokens, wrong);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
#endif
#endif
