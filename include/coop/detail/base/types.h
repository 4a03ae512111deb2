/* The plain types and constants that kernels, the host and both back ends share. */
#ifndef COOP__BASE_TYPES_H
#define COOP__BASE_TYPES_H

#include "compiler.h"

#define COOP_WARP_SIZE 32
#define COOP_DYNAMIC (-1)

/* Device memory that a cooperative launch of this many blocks needs: a header, and one mailbox a block. */
#define COOP_WORKSPACE_BYTES(blocks) (17408 + 128 * (coop_index)(blocks))

#define COOP__LANE_BITS 5 /* in a lane's number */
#define COOP__ALL_LANES 0xffffffffU
#define COOP__MAX_BLOCK_THREADS 1024
#define COOP__MAX_CLUSTER_BLOCKS 16

typedef long long coop_index;
typedef unsigned coop__u32;
typedef unsigned long long coop__u64;
typedef unsigned coop__lane_mask; /* bit i stands for lane i of a warp */

typedef struct {
    coop_index x, y, z;
} coop_dim3;

typedef enum { COOP_THREAD, COOP_WARP, COOP_BLOCK, COOP_CLUSTER, COOP_GRID } coop_level;

/* COOP_ACQ_REL is the two before it, as bits. */
typedef enum { COOP_RELAXED, COOP_ACQUIRE, COOP_RELEASE, COOP_ACQ_REL } coop_order;

typedef enum { COOP_SUM, COOP_PRODUCT, COOP_MIN, COOP_MAX, COOP_AND, COOP_OR, COOP_XOR } coop_op;

/* The types that the hardware's atomics take. The 16-bit ones have only addition and compare-and-swap. */
typedef enum { COOP__I32, COOP__U32, COOP__F32, COOP__I64, COOP__U64, COOP__F64, COOP__F16, COOP__BF16 } coop__type;
#define COOP__TYPE_BYTES(type)                                                \
    ((type) == COOP__F16 || (type) == COOP__BF16                         ? 2U \
     : (type) == COOP__I32 || (type) == COOP__U32 || (type) == COOP__F32 ? 4U \
                                                                         : 8U)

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
    COOP__BAD_ARGUMENT,
    COOP__MISMATCH,
} coop__fault_kind;

#endif
