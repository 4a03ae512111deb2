#include "agree.h"

#include <coop/detail/runtime.h>

#include <limits.h>
#include <stdio.h>
#include <string.h>

coop_status coop__mpi_status(const char *call, int code)
{
    if (code == MPI_SUCCESS) return COOP_OK;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, text, &length);
    return coop__fail(COOP_FAILED, "%s: MPI failed: %s", call, text);
}

coop_status coop__mpi_check_ranks(const char *call, MPI_Comm ranks)
{
    int started = 0, ended = 0, is_inter = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (!started || ended) return coop__fail(COOP_INVALID, "%s: it must come between MPI_Init and MPI_Finalize", call);
    if (ranks == MPI_COMM_NULL) return coop__fail(COOP_INVALID, "%s: the communicator is MPI_COMM_NULL", call);

    coop_status status = coop__mpi_status(call, MPI_Comm_test_inter(ranks, &is_inter));
    if (status || !is_inter) return status;
    return coop__fail(COOP_INVALID, "%s: the communicator joins two groups, and must have one", call);
}

/* The message without the call's name, which the caller puts first. */
static const char *cause_in(const char *message, const char *call)
{
    size_t length = strlen(call);
    return strncmp(message, call, length) == 0 && message[length] == ':' ? message + length + 2 : message;
}

coop_status coop__mpi_agree(const char *call, MPI_Comm ranks, coop_status own)
{
    int rank = 0;
    MPI_Comm_rank(ranks, &rank);
    int failed = own ? rank : INT_MAX;
    coop_status status = coop__mpi_status(call, MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, ranks));
    if (status || failed == INT_MAX) return status;

    struct {
        coop_status status;
        char cause[900];
    } failure = {own, ""};
    snprintf(failure.cause, sizeof failure.cause, "%s", cause_in(coop_error(), call));
    status = coop__mpi_status(call, MPI_Bcast(&failure, sizeof failure, MPI_BYTE, failed, ranks));
    return status ? status : coop__fail(failure.status, "%s: on rank %d, %s", call, failed, failure.cause);
}
