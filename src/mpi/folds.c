/*
 * Each rank reduces its share, and all gather the totals. The device then folds those too, so that the arithmetic is
 * coop's own: MPI's reductions fix neither the order of a sum nor what min does with NaN.
 */
#include "agree.h"

#include "algorithms/arguments.h"
#include "algorithms/device.h"

#include <coop/detail/runtime.h>

#include <stdlib.h>
#include <string.h>

typedef enum { REDUCE, INCLUSIVE_SCAN, EXCLUSIVE_SCAN } algorithm;

typedef struct {
    const char *call;
    algorithm what;
    void *output;
    const void *input;
    coop_index count;
    coop_type type;
    coop_op op;
    MPI_Comm ranks;
    coop_stream stream;
} request;

/* What each rank tells the others. */
typedef struct {
    char total[8];
    int what, type, op, has_elements;
} report;

/* Each has room for every rank. `totals` is on the device, with one more element for their fold. */
typedef struct {
    report *reports;
    char *packed, *totals;
    coop__loan *loan;
    int rank, size;
} workspace;

static coop_status check_arguments(const request *r)
{
    if (is_half(r->type)) { /* each rank's total would be rounded */
        return coop__fail(COOP_INVALID, "%s: the type is %s, but only types of 32 and 64 bits are supported", r->call,
                          facts_of(r->type).name);
    }
    if (r->what != REDUCE) return coop__check_scan(r->call, r->output, r->input, r->count, r->type, r->op, r->stream);
    return coop__check_reduce(r->call, r->output, r->input, r->count, r->type, r->op, r->stream);
}

static coop_status allocate(const request *r, workspace *w)
{
    static const char purpose = 0;
    MPI_Comm_rank(r->ranks, &w->rank);
    MPI_Comm_size(r->ranks, &w->size);
    size_t size = (size_t)w->size;
    w->reports = calloc(size, sizeof *w->reports);
    w->packed = calloc(size, size_of(r->type));
    if (!w->reports || !w->packed) return coop__fail(COOP_NO_MEMORY, "there is no host memory for %zu totals", size);

    coop_status status = coop__scratch_borrow(&w->loan, &purpose, (size + 1) * size_of(r->type), r->stream);
    if (!status) w->totals = coop__scratch_memory(w->loan);
    return status;
}

static coop_status reduce_share(const request *r, const workspace *w, report *own)
{
    coop_status status = coop_device_reduce(w->totals, r->input, r->count, r->type, r->op, r->stream);
    if (!status) status = coop_stream_synchronize(r->stream);
    return status ? status : coop_download(own->total, w->totals, size_of(r->type));
}

/* Every rank has all reports, and so comes to the same verdict. */
static coop_status check_same_call(const request *r, const workspace *w)
{
    const report *first = w->reports;
    for (int rank = 1; rank < w->size; rank++) {
        const report *other = &w->reports[rank];
        const char *differs = other->what != first->what   ? "call"
                              : other->type != first->type ? "type"
                              : other->op != first->op     ? "operator"
                                                           : NULL;
        if (differs) return coop__fail(COOP_INVALID, "%s: ranks 0 and %d differ in the %s", r->call, rank, differs);
    }
    return COOP_OK;
}

/* Leaves out empty shares: the identity of min or max would hide that all elements are NaN. */
static coop_status upload_totals(const request *r, const workspace *w, int ranks, coop_index *count)
{
    size_t bytes = size_of(r->type), used = 0;
    for (int rank = 0; rank < ranks; rank++)
        if (w->reports[rank].has_elements) memcpy(w->packed + bytes * used++, w->reports[rank].total, bytes);
    *count = (coop_index)used;
    return coop_upload(w->totals, w->packed, bytes * used);
}

static coop_status finish(const request *r, const workspace *w)
{
    coop_index totals = 0;
    void *joined = r->what == REDUCE ? r->output : w->totals + (size_t)w->size * size_of(r->type);
    coop_status status = upload_totals(r, w, r->what == REDUCE ? w->size : w->rank, &totals);
    if (!status) status = coop_device_reduce(joined, w->totals, totals, r->type, r->op, r->stream);
    if (!status && r->what != REDUCE) {
        status = coop__scan_from(totals ? joined : NULL, r->what == EXCLUSIVE_SCAN, r->output, r->input, r->count,
                                 r->type, r->op, r->stream);
    }
    return status ? status : coop_stream_synchronize(r->stream);
}

/* After each step that one rank alone can fail, all agree on how it went. So none waits for a rank that gave up. */
static coop_status run(request r)
{
    coop_status status = coop__mpi_check_ranks(r.call, r.ranks);
    if (status) return status;

    workspace w = {0};
    report own = {{0}, (int)r.what, (int)r.type, (int)r.op, r.count > 0};
    coop_status local = check_arguments(&r);
    if (!local) local = allocate(&r, &w);
    if (!local) local = reduce_share(&r, &w, &own);
    status = coop__mpi_agree(r.call, r.ranks, local);
    if (!status) {
        int code = MPI_Allgather(&own, sizeof own, MPI_BYTE, w.reports, sizeof own, MPI_BYTE, r.ranks);
        status = coop__mpi_status(r.call, code);
    }
    if (!status) status = check_same_call(&r, &w);
    if (!status) status = coop__mpi_agree(r.call, r.ranks, finish(&r, &w));

    if (w.loan) coop__scratch_return(w.loan, status);
    free(w.packed);
    free(w.reports);
    return status;
}

coop_status coop_mpi_reduce(void *result, const void *input, coop_index count, coop_type type, coop_op op,
                            MPI_Comm ranks, coop_stream stream)
{
    return run((request){__func__, REDUCE, result, input, count, type, op, ranks, stream});
}

coop_status coop_mpi_inclusive_scan(void *output, const void *input, coop_index count, coop_type type, coop_op op,
                                    MPI_Comm ranks, coop_stream stream)
{
    return run((request){__func__, INCLUSIVE_SCAN, output, input, count, type, op, ranks, stream});
}

coop_status coop_mpi_exclusive_scan(void *output, const void *input, coop_index count, coop_type type, coop_op op,
                                    MPI_Comm ranks, coop_stream stream)
{
    return run((request){__func__, EXCLUSIVE_SCAN, output, input, count, type, op, ranks, stream});
}
