/* The host's side of what reduce, scan, select and segmented reduce share. Each launches one kernel, with a board. */
#ifndef COOP__ALGORITHMS_FOLDS_H
#define COOP__ALGORITHMS_FOLDS_H

#include "arguments.h"
#include "device.h"
#include "job.h"
#include "queue.h"

/* The place of a type's and an operator's kernel in FOR_FOLDS. */
int coop__fold_instance(coop_type type, coop_op op);

coop__job coop__fold_job(void *output, const void *input, coop_index count, coop_type type, coop_op op);

coop_status coop__run_with_board(const coop_kernel *kernel, coop_config config, coop__job job);

/* How many elements a kernel holds in that many bytes. */
static inline coop_index elements_in(int bytes, coop_type type) { return bytes / held_bytes(type); }

#endif
