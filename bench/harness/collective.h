/*
 * A case of a collective is an operation, a type and a kind of group. coop and the peers describe it alike, so they get
 * the same name for it, and are checked against the same serial reference. work.h has the kernels' side.
 */
#ifndef BENCH_COLLECTIVE_H
#define BENCH_COLLECTIVE_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    BENCH_NOTHING,
    BENCH_SUM,
    BENCH_MAX,
    BENCH_SCAN,       /* the inclusive sum */
    BENCH_SCAN_TOTAL, /* the exclusive sum, xor the total */
    BENCH_BROADCAST,  /* from rank 1 */
    BENCH_VOTE,       /* how many values are odd */
    BENCH_MATCH,      /* of the bits in `mask` */
    BENCH_SYNC,
    BENCH_COUNT, /* into the bins 0 to `mask` */
} bench_kind;

typedef struct {
    const char *name;
    bench_kind kind;
    int width; /* the values of one thread */
    unsigned mask;
} bench_op;

static const bench_op op_nothing = {"no collective", BENCH_NOTHING, 1, 0};
static const bench_op op_sum = {"sum", BENCH_SUM, 1, 0};
static const bench_op op_sum4 = {"4 sums", BENCH_SUM, 4, 0};
static const bench_op op_sum8 = {"8 sums", BENCH_SUM, 8, 0};
static const bench_op op_struct_sum = {"sum of a struct of 3", BENCH_SUM, 3, 0};
static const bench_op op_max = {"max", BENCH_MAX, 1, 0};
static const bench_op op_scan = {"scan", BENCH_SCAN, 1, 0};
static const bench_op op_struct_scan = {"scan of a struct of 3", BENCH_SCAN, 3, 0};
static const bench_op op_scan_total = {"scan with total", BENCH_SCAN_TOTAL, 1, 0};
static const bench_op op_broadcast = {"broadcast", BENCH_BROADCAST, 1, 0};
static const bench_op op_vote = {"vote", BENCH_VOTE, 1, 0};
static const bench_op op_match = {"match of distinct keys", BENCH_MATCH, 1, ~0U};
static const bench_op op_match4 = {"match of 4 keys", BENCH_MATCH, 1, 0x80000001U};
static const bench_op op_sync = {"sync", BENCH_SYNC, 1, 0};
static const bench_op op_far_sync = {"sync", BENCH_SYNC, 1, 0}; /* of a group that spans blocks */
static const bench_op op_count1 = {"count into 1 bin", BENCH_COUNT, 1, 0};
static const bench_op op_count8 = {"count into 8 bins", BENCH_COUNT, 1, 7};
static const bench_op op_count256 = {"count into 256 bins", BENCH_COUNT, 1, 255};

/* How a kernel is launched. */
typedef enum { BENCH_FIXED, BENCH_DYNAMIC, BENCH_UNBOUNDED, BENCH_CLUSTERS, BENCH_COOPERATIVE } bench_launch_kind;

typedef struct {
    const char *name;
    bench_launch_kind launch;
    int block_threads;
    int sizes[3]; /* the threads of consecutive groups. The list ends at a 0 and repeats; an empty one is the grid */
} bench_group;

/* A kernel's arguments and its launch. */
typedef struct {
    void *out;
    const void *in;
    int steps;
    float scale;
    int n; /* the warps of the first group, for a size that is known only at run time */
    int blocks;
    const bench_group *group;
    size_t shared_bytes; /* unused by the kernel; it limits the blocks that are resident */
} bench_launch;

typedef void bench_launcher(const bench_launch *launch);

typedef struct {
    const bench_op *op;
    const bench_group *group;
    int bytes; /* of one value */
    bool is_float;
    bench_launcher *chain, *once; /* either may be null */
} bench_case;

/*
 * Checks and times `timed` in each form that it has a kernel for, if any of the `rows` is wanted. Those are separated
 * by spaces. The times are recorded in each of them, under the name of the case `named`.
 */
void bench_measure(const char *rows, const bench_case *named, const char *compiler, const char *who,
                   const bench_case *timed);

#ifdef __cplusplus
}
#endif

#endif
