/* A warp's product of bf16 matrices on a GPU whose tensor cores lack the format. target/cpu/matrix.h has the layout. */
#ifndef COOP__EXCHANGE_PRODUCT_H
#define COOP__EXCHANGE_PRODUCT_H

#include "../../target/target.h"

typedef struct {
    float sum[8];
    coop__u32 left[4], right[4];
} coop__product;

COOP__LAZY float coop__add_bf16_products(float sum, coop__u32 a, coop__u32 b)
{
    sum += coop__word_float(a << 16) * coop__word_float(b << 16);
    return sum + coop__word_float(a & 0xffff0000) * coop__word_float(b & 0xffff0000);
}

/* Four lanes hold a row. Each step fetches one of those quarters, for the caller's rows of both factors. */
COOP__OUTLINE coop__product coop__multiply_by_shuffles(coop__product p, coop__u32 lane)
{
    COOP__ROLLED
    for (coop__u32 quarter = 0; quarter < 4; quarter++) {
        coop__u32 a[4], b[2][4];
        COOP_UNROLL
        for (int i = 0; i < 4; i++) {
            a[i] = coop__shuffle(COOP__ALL_LANES, p.left[i], lane / 4 * 4 + quarter);
            b[0][i] = coop__shuffle(COOP__ALL_LANES, p.right[i], lane % 4 * 8 + quarter);
            b[1][i] = coop__shuffle(COOP__ALL_LANES, p.right[i], lane % 4 * 8 + 4 + quarter);
        }
        COOP_UNROLL
        for (int e = 0; e < 8; e++) {
            p.sum[e] = coop__add_bf16_products(p.sum[e], a[e / 2 % 2], b[e % 2][e / 4 * 2]);
            p.sum[e] = coop__add_bf16_products(p.sum[e], a[e / 2 % 2 + 2], b[e % 2][e / 4 * 2 + 1]);
        }
    }
    return p;
}

#endif
