/* Matrices of 16 by 16, which a whole warp holds and multiplies on the tensor cores. These calls order no memory. */
#ifndef COOP__MATRIX_H
#define COOP__MATRIX_H

#include "detail/exchange/product.h"
#include "detail/value/value.h"
#include "group.h"

/*
 * Opaque: a matrix of 16-bit floats. The two factors of a product take their words in different orders, so it has both.
 * The compiler drops the one that is not used, where reordering would cost three moves for two instructions.
 */
typedef struct {
    coop__u32 left[4], right[4];
#if COOP__CHECKS
    coop__type type;
#endif
} coop_matrix;

/* A matrix of floats. coop_matrix_row and coop_matrix_col tell where a thread's eight lie. */
typedef struct {
    float x[8];
} coop_matrix_sum;

/* Element (i, k) is from[i * stride + k], in shared memory. `from` is aligned to 16 bytes; `stride` is a multiple of 8.
 */
#define coop_matrix_load(warp, from, stride) \
    coop__load_matrix(COOP__AT(warp, "coop_matrix_load"), from, COOP__HALF_TYPE_AT(from), COOP__WHOLE(stride), false)
/* Element (i, k) is from[k * stride + i]. */
#define coop_matrix_load_transposed(warp, from, stride)                                              \
    coop__load_matrix(COOP__AT(warp, "coop_matrix_load_transposed"), from, COOP__HALF_TYPE_AT(from), \
                      COOP__WHOLE(stride), true)

/* c(i, j) += the sum over k of a(i, k) * b(j, k). The last bits may differ between devices. */
#define coop_matrix_multiply_f16(warp, c, a, b) \
    coop__multiply_matrices(COOP__AT(warp, "coop_matrix_multiply_f16"), c, a, b, COOP__F16)
#define coop_matrix_multiply_bf16(warp, c, a, b) \
    coop__multiply_matrices(COOP__AT(warp, "coop_matrix_multiply_bf16"), c, a, b, COOP__BF16)

/* Where the caller's c.x[e] lies. No thread communicates in these, nor in the two conversions. */
#define coop_matrix_row(warp, e) coop__matrix_place(COOP__AT(warp, "coop_matrix_row"), e, true)
#define coop_matrix_col(warp, e) coop__matrix_place(COOP__AT(warp, "coop_matrix_col"), e, false)

/* The same elements, rounded. */
#define coop_matrix_to_f16(...) coop__narrow_matrix(__VA_ARGS__, COOP__F16)
#define coop_matrix_to_bf16(...) coop__narrow_matrix(__VA_ARGS__, COOP__BF16)

#ifdef __cplusplus
/* Any other pointer leaves this incomplete. */
template <class Pointer> struct coop__must_point_to_f16_or_bf16;
template <class T> struct coop__must_point_to_f16_or_bf16<const T *> : coop__must_point_to_f16_or_bf16<T *> {
};
template <> struct coop__must_point_to_f16_or_bf16<coop_f16 *> : coop__constant<COOP__F16> {
};
template <> struct coop__must_point_to_f16_or_bf16<coop_bf16 *> : coop__constant<COOP__BF16> {
};
#define COOP__HALF_TYPE_AT(p) ((coop__type)(int)coop__must_point_to_f16_or_bf16<COOP__TYPEOF(p)>::value)
#else
#define COOP__POINTS_TO(T, p) _Generic((p), T *: 1, const T *: 1, default: 0)
#define COOP__HALF_TYPE_AT(p)                                                        \
    (COOP__REQUIRE(COOP__POINTS_TO(coop_f16, p) || COOP__POINTS_TO(coop_bf16, p),    \
                   "a matrix is loaded through a pointer to coop_f16 or coop_bf16"), \
     COOP__POINTS_TO(coop_f16, p) ? COOP__F16 : COOP__BF16)
#endif

#define COOP__WHOLE_WARP_RULE(g)                                                                                      \
    COOP__RULE(                                                                                                       \
        COOP__WITHIN_WARP(&(g).members) && (g).members.count == COOP_WARP_SIZE, (g).site, COOP__BAD_GROUP,            \
        "a matrix belongs to all 32 lanes of one warp, which this group of %lld threads is not; pass coop_this_warp", \
        (g).members.count, 0, 0)

COOP__LAZY int coop__matrix_place(coop_group warp, int e, bool is_row)
{
    COOP__WHOLE_WARP_RULE(warp);
    COOP__RULE(e >= 0 && e < 8, warp.site, COOP__BAD_ARGUMENT, "a thread has the elements 0 to 7 of a matrix, not %lld",
               e, 0, 0);
    coop__u32 lane = warp.context->lane;
    return is_row ? (int)(lane / 4) + e / 2 % 2 * 8 : (int)(lane % 4 * 2) + e % 2 + e / 4 * 8;
}

/* A matrix from the words of a left factor. */
COOP__LAZY coop_matrix coop__matrix_of(const coop__u32 *words, COOP__UNUSED coop__type type)
{
    coop_matrix m;
    COOP_UNROLL
    for (int i = 0; i < 4; i++) m.right[i % 2 * 2 + i / 2] = m.left[i] = words[i];
#if COOP__CHECKS
    m.type = type;
#endif
    return m;
}

COOP__LAZY coop_matrix coop__narrow_matrix(coop_matrix_sum c, coop__type type)
{
    coop__u32 words[4];
    COOP_UNROLL
    for (int i = 0; i < 8; i += 2)
        words[i / 2] =
            type == COOP__F16 ? coop__narrow_f16_pair(c.x[i], c.x[i + 1]) : coop__narrow_bf16_pair(c.x[i], c.x[i + 1]);
    return coop__matrix_of(words, type);
}

COOP__LAZY_INLINE coop_matrix coop__load_matrix(coop_group warp, const void *from, coop__type type, coop_index stride,
                                                bool transposes)
{
    COOP__WHOLE_WARP_RULE(warp);
    COOP__RULE(
        (coop__u64)from % 16 == 0 && stride % 8 == 0, warp.site, COOP__BAD_ARGUMENT,
        "a matrix is aligned to 16 bytes and its stride is a multiple of 8, but this one is %lld bytes past that, "
        "with a stride of %lld",
        (coop_index)((coop__u64)from % 16), stride, 0);
    COOP__COLLECTIVE(&warp, "addresses,strides", from, stride);
    coop__expect_shared_memory(from, "a matrix to load");

    /* The bytes to a lane's row, where the tiles are taken down and then across, or across and then down. */
    coop__u32 lane = warp.context->lane, pitch = 2 * (coop__u32)stride, words[4];
    coop__u32 down = lane % 16 * pitch + lane / 16 * 16,
              across = (lane / 16 * 8 + lane % 8) * pitch + lane / 8 % 2 * 16;
    coop__load_tiles(words, from, transposes ? across : down, transposes);
    coop_matrix m = coop__matrix_of(words, type);
    if (COOP__PTX) coop__load_tiles(m.right, from, transposes ? down : across, transposes);
    return m;
}

COOP__LAZY_INLINE void coop__multiply_matrices(coop_group warp, coop_matrix_sum *c, coop_matrix a, coop_matrix b,
                                               coop__type type)
{
    COOP__WHOLE_WARP_RULE(warp);
#if COOP__CHECKS
    COOP__RULE(a.type == type && b.type == type, warp.site, COOP__BAD_ARGUMENT,
               type == COOP__F16 ? "both factors must hold coop_f16, and factor %lld does not"
                                 : "both factors must hold coop_bf16, and factor %lld does not",
               a.type == type ? 2 : 1, 0, 0);
#endif
    COOP__COLLECTIVE(&warp, "", 0);
    coop__product p;
    COOP_UNROLL
    for (int e = 0; e < 8; e++) p.sum[e] = c->x[e];
    COOP_UNROLL
    for (int i = 0; i < 4; i++) p.left[i] = a.left[i], p.right[i] = b.right[i];
    if (COOP__ARCH < 80 && type == COOP__BF16)
        p = coop__multiply_by_shuffles(p, warp.context->lane);
    else
        coop__multiply_tiles(p.sum, p.left, p.right, type);
    COOP_UNROLL
    for (int e = 0; e < 8; e++) c->x[e] = p.sum[e];
}

#endif
