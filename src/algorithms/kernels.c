/* Compiled once beside each copy of the kernels. */
#include "kernels.h"

#include <coop/launch.h>

#define LAUNCHER(algorithm, instance) LAUNCHER_OF(KERNEL_NAME(algorithm, instance))
#define LAUNCHER_OF(kernel) COOP__LAUNCHER(kernel)
#define FOLDS(instance) LAUNCHER(reduce, instance), LAUNCHER(scan, instance), LAUNCHER(segmented, instance)

coop__job_launcher FOLDS(sum_f32), FOLDS(sum_f64), FOLDS(sum_u32), FOLDS(sum_u64), FOLDS(least_u32), FOLDS(least_u64),
    LAUNCHER(select, bits32), LAUNCHER(select, bits64);

#ifdef COOP__CHECKED
#define TABLE coop__checked_array_kernels
#else
#define TABLE coop__plain_array_kernels
#endif

const struct coop__array_kernels TABLE = {
    .float_sum = {{FOLDS(sum_f32)}, {FOLDS(sum_f64)}},
    .integer_sum = {{FOLDS(sum_u32)}, {FOLDS(sum_u64)}},
    .least = {{FOLDS(least_u32)}, {FOLDS(least_u64)}},
    .select = {LAUNCHER(select, bits32), LAUNCHER(select, bits64)},
};
