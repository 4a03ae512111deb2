/* Reduce and scan across ranks against a serial loop, and failures on one rank. It runs with any number of ranks. */
#include "arrays/model.h"

#include <coop/mpi.h>

enum { COUNT = 12007 };

static int rank, size;

typedef enum { UNEVEN, ONLY_LAST, ONLY_FIRST, NONE, DIVISIONS } division;

static coop_index first_of(int of_rank, division how)
{
    if (how == UNEVEN) return (coop_index)COUNT * of_rank * of_rank / size / size;
    return (how == ONLY_LAST && of_rank == size) || (how == ONLY_FIRST && of_rank > 0) ? COUNT : 0;
}

/* Every rank has the whole array on its host, and only its share on its device. */
static void check_folds(array whole, coop_op op, division how, coop_stream stream)
{
    coop_type type = whole.type;
    coop_index first = first_of(rank, how), count = first_of(rank + 1, how) - first;
    test_context("rank %d of %d, type %d, op %d, division %d", rank, size, type, op, how);
    array share = new_array(type, count, 1), inclusive = new_array(type, count, 0), result = new_array(type, 1, 0);
    for (coop_index i = 0; i < count; i++) set(share, i, get(whole, first + i));
    send(share);
    REQUIRE_OK(coop_synchronize());

    CHECK_OK(coop_mpi_reduce(result.device, share.device, count, type, op, MPI_COMM_WORLD, stream));
    CHECK_OK(coop_mpi_inclusive_scan(inclusive.device, share.device, count, type, op, MPI_COMM_WORLD, stream));
    CHECK_OK(coop_mpi_exclusive_scan(share.device, share.device, count, type, op, MPI_COMM_WORLD, stream));

    fold serial = new_fold(type, op);
    for (coop_index i = 0; i < first_of(size, how); i++) {
        bool is_own = i >= first && i < first + count;
        if (is_own) set(share, i - first, serial.total);
        fold_in(&serial, get(whole, i));
        if (is_own) set(inclusive, i - first, serial.total);
    }
    set(result, 0, serial.total);
    check_array(result);
    check_array(inclusive);
    check_array(share);
}

static void test_folds(coop_stream stream)
{
    int turn = 0;
    for (coop_type type = COOP_I32; type <= COOP_F64; type++) {
        for (int i = 0; i < COUNT_OF(all_ops); i++) {
            array whole = random_array(type, all_ops[i], COUNT, 0);
            check_folds(whole, all_ops[i], UNEVEN, NULL);
            check_folds(whole, all_ops[i], (division)(turn++ % DIVISIONS), stream);
        }
    }
    array nans = new_array(COOP_F32, COUNT, 0);
    for (coop_index i = 0; i < COUNT; i++) set(nans, i, real_value(COOP_F32, NAN));
    check_folds(nans, COOP_MIN, ONLY_LAST, NULL);
}

static void test_failures(void)
{
    array input = random_array(COOP_I32, COOP_SUM, 10, 0), output = new_array(COOP_I32, 10, 0);
    char *in = input.device, *out = output.device, message[100];
    test_context("rank %d of %d", rank, size);
    for (int bad = 0; bad < size; bad++) {
        snprintf(message, sizeof message, "coop_mpi_reduce: on rank %d, the input pointer is null", bad);
        CHECK_ERROR(coop_mpi_reduce(out, rank == bad ? NULL : in, 10, COOP_I32, COOP_SUM, MPI_COMM_WORLD, NULL),
                    COOP_INVALID, message);
        CHECK_ERROR(coop_mpi_exclusive_scan(out, in, rank == bad ? -1 : 10, COOP_I32, COOP_SUM, MPI_COMM_WORLD, NULL),
                    COOP_INVALID, "the length of the input is -1");
    }
    CHECK_ERROR(coop_mpi_reduce(out, in, 10, COOP_I32, COOP_SUM, MPI_COMM_NULL, NULL), COOP_INVALID, "MPI_COMM_NULL");
    CHECK_ERROR(coop_mpi_reduce(out, in, 10, rank == size - 1 ? COOP_F16 : COOP_F32, COOP_SUM, MPI_COMM_WORLD, NULL),
                COOP_INVALID, "the type is COOP_F16");
    CHECK_ERROR(coop_mpi_inclusive_scan(out, in, 10, COOP_BF16, COOP_MAX, MPI_COMM_WORLD, NULL), COOP_INVALID,
                "the type is COOP_BF16");
    if (size > 1) {
        CHECK_ERROR(coop_mpi_reduce(out, in, 10, rank ? COOP_U32 : COOP_I32, COOP_SUM, MPI_COMM_WORLD, NULL),
                    COOP_INVALID, "ranks 0 and 1 differ in the type");
        CHECK_ERROR(
            (rank ? coop_mpi_reduce : coop_mpi_inclusive_scan)(out, in, 10, COOP_I32, COOP_SUM, MPI_COMM_WORLD, NULL),
            COOP_INVALID, "differ in the call");
    }
    if (!test_on_gpu()) { /* a bad setting makes the last rank's launch fail */
        if (rank == size - 1) setenv("COOP_STACK_KB", "none", 1);
        CHECK_ERROR(coop_mpi_inclusive_scan(out, in, 10, COOP_I32, COOP_SUM, MPI_COMM_WORLD, NULL), COOP_INVALID,
                    "COOP_STACK_KB");
        unsetenv("COOP_STACK_KB");
        CHECK_ERROR(coop_mpi_reduce(output.host, in, 10, COOP_I32, COOP_SUM, MPI_COMM_WORLD, NULL), COOP_INVALID,
                    "is not device memory");
    }
    check_array(output);
}

int main(int argc, char **argv)
{
    CHECK_ERROR(coop_mpi_set_device(MPI_COMM_WORLD), COOP_INVALID, "MPI_Init");
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int devices = 0, device = -1;
    REQUIRE_OK(coop_mpi_set_device(MPI_COMM_WORLD));
    REQUIRE_OK(coop_device_count(&devices));
    CHECK_OK(coop_get_device(&device));
    CHECK_EQUAL(device, rank % devices);

    coop_stream stream = NULL;
    REQUIRE_OK(coop_stream_create(&stream));
    test_failures();
    test_folds(stream);
    CHECK_OK(coop_stream_destroy(stream));
    MPI_Finalize();
    return test_end();
}
