/* Each rank's choice of device. */
#include "agree.h"

coop_status coop_mpi_set_device(MPI_Comm ranks)
{
    MPI_Comm machine = MPI_COMM_NULL;
    coop_status status = coop__mpi_check_ranks(__func__, ranks);
    if (!status)
        status =
            coop__mpi_status(__func__, MPI_Comm_split_type(ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
    if (status) return status;

    int local_rank = 0, devices = 0;
    MPI_Comm_rank(machine, &local_rank);
    MPI_Comm_free(&machine);
    status = coop_device_count(&devices);
    if (!status) status = coop_set_device(devices ? local_rank % devices : 0);
    return coop__mpi_agree(__func__, ranks, status);
}
