/* The host's side of what softmax and the norms share. */
#ifndef COOP__ALGORITHMS_ROWS_PLAN_H
#define COOP__ALGORITHMS_ROWS_PLAN_H

#include "../arguments.h"
#include "../queue.h"
#include "job.h"

/* A call's arguments. */
typedef struct {
    const char *name;
    void *output;
    const void *input, *weights, *biases;
    coop_index rows, cols, stride;
    coop_type type;
    coop_stream stream;
} coop__rows_call;

/* For each kind, in the order of FOR_ROW_TYPES. */
typedef struct {
    const coop_kernel *of[ROW_KINDS][3];
    const coop_kernel *few[3]; /* gives a narrow kernel's bits, and gives them sooner while the device is not full */
} coop__rows_kernels;

#define OF_ROW_TYPES(name) {FOR_ROW_TYPES(LIST_KERNEL, name)}
#define ROWS_KERNELS(name, few)                                                                                       \
    {{OF_ROW_TYPES(name##_short), OF_ROW_TYPES(name##_narrow), OF_ROW_TYPES(name##_wide), OF_ROW_TYPES(name##_long)}, \
     OF_ROW_TYPES(few)}

coop_status coop__check_rows_call(const coop__rows_call *call);

/* `job` has only what the norms need. */
coop_status coop__run_rows(const coop__rows_call *call, const coop__rows_kernels *kernels, coop__rows_job job);

#endif
