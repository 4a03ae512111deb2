/* The host's table of the whole-array kernels. */
#ifndef COOP__ALGORITHMS_KERNELS_H
#define COOP__ALGORITHMS_KERNELS_H

#include "job.h"

#include <coop/host.h>

typedef coop_status coop__job_launcher(coop_config config, coop__job job);

typedef struct {
    coop__job_launcher *reduce, *scan, *segmented;
} coop__fold_kernels;

/* Each array has the kernels for 32 bits, and then for 64. */
struct coop__array_kernels {
    coop__fold_kernels float_sum[2], integer_sum[2], least[2];
    coop__job_launcher *select[2];
};

extern const struct coop__array_kernels coop__plain_array_kernels, coop__checked_array_kernels;

#endif
