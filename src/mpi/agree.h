/* How ranks come to one status. `call` names the public function in messages. */
#ifndef COOP__MPI_AGREE_H
#define COOP__MPI_AGREE_H

#include <coop/mpi.h>

/* The status for what an MPI function returned. It is not always success where the error handler returns. */
coop_status coop__mpi_status(const char *call, int code);

/* Whether the communicator can be used at all. Nothing else can tell the other ranks if not. */
coop_status coop__mpi_check_ranks(const char *call, MPI_Comm ranks);

/* Every rank calls, and gets the status and the message of the lowest rank that failed. */
coop_status coop__mpi_agree(const char *call, MPI_Comm ranks, coop_status own);

#endif
