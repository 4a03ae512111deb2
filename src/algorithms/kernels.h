/* The library's kernels, by name. A program links those of the algorithms that it calls. */
#ifndef COOP__ALGORITHMS_KERNELS_H
#define COOP__ALGORITHMS_KERNELS_H

#include "common.h"

#include <coop/launch.h>

/* These expand m(algorithm, instance) for each file of instances/ that an algorithm is compiled with. */
#define FOR_FOLDS(m, algorithm)                                                                                     \
    m(algorithm, sum_f32) m(algorithm, sum_f64) m(algorithm, sum_u32) m(algorithm, sum_u64) m(algorithm, least_u32) \
        m(algorithm, least_u64)
#define FOR_WIDTHS(m, algorithm) m(algorithm, bits32) m(algorithm, bits64)
#define FOR_ROW_TYPES(m, algorithm) m(algorithm, f32) m(algorithm, f16) m(algorithm, bf16)

/* clang-format off */
#define FOR_ALL_KERNELS(m)                                                                           \
    FOR_FOLDS(m, reduce) FOR_FOLDS(m, scan) FOR_WIDTHS(m, select)                                    \
    FOR_FOLDS(m, segmented) m(segmented_halves, sum_f32) m(segmented_halves, least_u32)              \
    FOR_ROW_TYPES(m, softmax_short) FOR_ROW_TYPES(m, norm_short) FOR_ROW_TYPES(m, norm_few)          \
    FOR_ROW_TYPES(m, softmax_narrow) FOR_ROW_TYPES(m, softmax_wide) FOR_ROW_TYPES(m, softmax_long)   \
    FOR_ROW_TYPES(m, norm_narrow) FOR_ROW_TYPES(m, norm_wide) FOR_ROW_TYPES(m, norm_long)            \
    FOR_WIDTHS(m, top_few) FOR_WIDTHS(m, top_many) m(sample, bits32)                                 \
    FOR_WIDTHS(m, sort_clear) FOR_WIDTHS(m, sort_in_warp) FOR_WIDTHS(m, sort_in_block)               \
    FOR_WIDTHS(m, sort_count) FOR_WIDTHS(m, sort_pass)
/* clang-format on */

#define DESCRIPTOR_OF(kernel) COOP__DESCRIPTOR(kernel)
#define DECLARE_KERNEL(algorithm, instance) extern const coop_kernel DESCRIPTOR_OF(KERNEL_NAME(algorithm, instance));
#define KERNEL(algorithm, instance) (&DESCRIPTOR_OF(KERNEL_NAME(algorithm, instance)))
/* An entry of an array's initializer. */
#define LIST_KERNEL(algorithm, instance) KERNEL(algorithm, instance),

FOR_ALL_KERNELS(DECLARE_KERNEL)

/* The checker's copy of them all, and then null. */
extern const coop_kernel *const coop__checked_array_kernels[];

#endif
