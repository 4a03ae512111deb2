/* The plain types and constants that kernels, the host and both back ends share. */
#ifndef COOP__TYPES_H
#define COOP__TYPES_H

#include "detail/base/compiler.h"
#include "version.h"

#define COOP_WARP_SIZE 32
#define COOP_DYNAMIC (-1)

/* Device memory that a cooperative launch of this many blocks needs: a header, and one mailbox a block. */
#define COOP_WORKSPACE_BYTES(blocks) (17408 + 128 * (coop_index)(blocks))

#define COOP__ALL_LANES 0xffffffffU
#define COOP__MAX_BLOCK_THREADS 1024
#define COOP__MAX_CLUSTER_BLOCKS 16

typedef long long coop_index;
typedef unsigned coop__u32;
typedef unsigned long long coop__u64;

typedef struct {
    coop_index x, y, z;
} coop_dim3;

typedef enum { COOP_THREAD, COOP_WARP, COOP_BLOCK, COOP_CLUSTER, COOP_GRID } coop_level;

/* COOP_ACQ_REL is the two before it, as bits. */
typedef enum { COOP_RELAXED, COOP_ACQUIRE, COOP_RELEASE, COOP_ACQ_REL } coop_order;

typedef enum { COOP_SUM, COOP_PRODUCT, COOP_MIN, COOP_MAX, COOP_AND, COOP_OR, COOP_XOR } coop_op;

/* The types that hardware computes in, to which narrower integers are widened; and a struct of the user's. */
typedef enum { COOP__I32, COOP__U32, COOP__F32, COOP__I64, COOP__U64, COOP__F64, COOP__STRUCT } coop__type;

/* The hardware's index registers. Each has three axes. */
typedef enum {
    COOP__THREAD_IDX,
    COOP__BLOCK_DIMS,
    COOP__BLOCK_IDX,
    COOP__GRID_DIMS, /* in blocks */
    COOP__CLUSTER_DIMS,
} coop__register;

/* The hardware's read-modify-writes. MIN and MAX take integers only; the bitwise ones and the last two ignore types. */
typedef enum {
    COOP__ATOMIC_ADD,
    COOP__ATOMIC_MIN,
    COOP__ATOMIC_MAX,
    COOP__ATOMIC_AND,
    COOP__ATOMIC_OR,
    COOP__ATOMIC_XOR,
    COOP__ATOMIC_EXCHANGE,
    COOP__ATOMIC_CAS,
} coop__atomic_op;

/* The faults that the headers themselves can see. */
typedef enum {
    COOP__BAD_MAPPING,
    COOP__NOT_A_MEMBER,
    COOP__BAD_RANK,
    COOP__BAD_GROUP,
    COOP__NOT_COOPERATIVE,
    COOP__ASSERTION,
} coop__fault_kind;

#endif
