/* The tensor cores. */
#ifndef COOP__TARGET_PTX_MATRIX_H
#define COOP__TARGET_PTX_MATRIX_H

#include "primitives/memory.h"

/* An instruction makes 8 columns of the sum. Before sm_80 it also takes only 8 columns of the factors. */
COOP__LAZY void coop__multiply_tiles(float *sum, const coop__u32 *left, const coop__u32 *right, coop__type type)
{
#define COOP__MMA(format)                                                                                       \
    COOP__ASM_SM80("mma.sync.aligned.m16n8k16.row.col.f32." format "." format ".f32"                            \
                   " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" : "+f"(c[0]),             \
                   "+f"(c[1]), "+f"(c[2]), "+f"(c[3]) : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), \
                   "r"(b[0]), "r"(b[1]))
#define COOP__SHORT_MMA(k)                                                                  \
    COOP__ASM volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"                   \
                       " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};" : "+f"(c[0]), \
                       "+f"(c[1]), "+f"(c[2]), "+f"(c[3]) : "r"(left[2 * (k)]), "r"(left[2 * (k) + 1]), "r"(b[k]))
    COOP_UNROLL
    for (int half = 0; half < 2; half++) {
        float *c = sum + 4 * half;
        const coop__u32 *b = right + 2 * half;
        if (COOP__ARCH < 80) {
            COOP__SHORT_MMA(0);
            COOP__SHORT_MMA(1);
        } else if (type == COOP__F16) {
            COOP__MMA("f16");
        } else {
            COOP__MMA("bf16");
        }
    }
#undef COOP__SHORT_MMA
#undef COOP__MMA
}

COOP__LAZY void coop__load_tiles(coop__u32 *words, const void *from, coop__u32 offset, bool transposes)
{
#define COOP__LDMATRIX(form)                                                                                        \
    COOP__ASM volatile("ldmatrix.sync.aligned.m8n8.x4" form ".shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(words[0]), \
                       "=r"(words[1]), "=r"(words[2]),                                                              \
                       "=r"(words[3]) : "r"(coop__shared_offset(from) + offset) : "memory")
    if (transposes)
        COOP__LDMATRIX(".trans");
    else
        COOP__LDMATRIX("");
#undef COOP__LDMATRIX
}

#endif
