/*
 * Reduce and scan over an array that is spread across the ranks of a communicator, in rank order.
 * They are in libcoop_mpi.a.
 *
 * Every rank makes the same call, with its own share in its own device memory. Shares may be uneven or empty. A call
 * waits for its stream. If any rank fails, all return its status, and coop_error() names it and the cause.
 */
#ifndef COOP__MPI_H
#define COOP__MPI_H

#include "device.h"

#include <mpi.h>

COOP__BEGIN_C

/* Deals each machine's devices to its ranks in turn, and makes the calling thread use its own. */
COOP__EXPORT coop_status coop_mpi_set_device(MPI_Comm ranks);

/* Every rank gets the same bits in `result`, which is device memory. */
COOP__EXPORT coop_status coop_mpi_reduce(void *result, const void *input, coop_index count, coop_type type, coop_op op,
                                         MPI_Comm ranks, coop_stream stream);

COOP__EXPORT coop_status coop_mpi_inclusive_scan(void *output, const void *input, coop_index count, coop_type type,
                                                 coop_op op, MPI_Comm ranks, coop_stream stream);
COOP__EXPORT coop_status coop_mpi_exclusive_scan(void *output, const void *input, coop_index count, coop_type type,
                                                 coop_op op, MPI_Comm ranks, coop_stream stream);

COOP__END_C

#endif
