/*
 * The sum and the running total of an array that is spread over MPI ranks, checked against a serial loop.
 *
 *     mpirun -n 3 running_total
 *
 * Shares are uneven, and the second of three or more ranks has none.
 */
#include <coop/mpi.h>

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1000003 };

static long long element(coop_index i) { return i * i % 1009 - 500; }

static coop_index first_of(int rank, int size)
{
    if (rank == 1 && size >= 3) rank = 2;
    return (coop_index)COUNT * rank * rank / size / size;
}

/* A rank cannot just return from a failure of its own: the others would wait for it. */
static void must(bool succeeded, const char *cause)
{
    if (succeeded) return;
    fprintf(stderr, "%s\n", cause ? cause : coop_error());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
}

static bool matches_serial_loop(const long long *totals, coop_index first, coop_index count, long long sum)
{
    long long total = 0;
    for (coop_index i = 0; i < COUNT; i++) {
        total += element(i);
        if (i >= first && i < first + count && totals[i - first] != total) return false;
    }
    return sum == total;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    must(coop_mpi_set_device(MPI_COMM_WORLD) == COOP_OK, NULL);

    coop_index first = first_of(rank, size), count = first_of(rank + 1, size) - first;
    size_t bytes = (size_t)count * sizeof(long long);
    long long sum = 0, *host = malloc(bytes + 1);
    must(host, "out of memory");
    for (coop_index i = 0; i < count; i++) host[i] = element(first + i);

    long long *share = coop_malloc(bytes), *result = coop_malloc(sizeof sum);
    bool failed = !share || !result || coop_upload(share, host, bytes)
                  || coop_mpi_reduce(result, share, count, COOP_I64, COOP_SUM, MPI_COMM_WORLD, NULL)
                  || coop_mpi_inclusive_scan(share, share, count, COOP_I64, COOP_SUM, MPI_COMM_WORLD, NULL)
                  || coop_download(&sum, result, sizeof sum) || coop_download(host, share, bytes);
    must(!failed, NULL);
    must(matches_serial_loop(host, first, count, sum), "the results differ from the serial loop's");
    printf("rank %d of %d, on %s, has %lld elements; the sum of all is %lld\n", rank, size, coop_backend_name(), count,
           sum);

    coop_free(share);
    coop_free(result);
    free(host);
    MPI_Finalize();
}
