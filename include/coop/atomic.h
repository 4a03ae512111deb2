/* Atomics on 32- and 64-bit integers and floats, in shared or device memory. Each returns the old value. */
#ifndef COOP__ATOMIC_H
#define COOP__ATOMIC_H

#include "detail/value/value.h"

/* Relaxed and device-wide. */
#define coop_atomic_add(p, x) coop_atomic_add_explicit(p, x, COOP_RELAXED, COOP_GRID)
#define coop_atomic_min(p, x) coop_atomic_min_explicit(p, x, COOP_RELAXED, COOP_GRID)
#define coop_atomic_max(p, x) coop_atomic_max_explicit(p, x, COOP_RELAXED, COOP_GRID)
#define coop_atomic_and(p, x) coop_atomic_and_explicit(p, x, COOP_RELAXED, COOP_GRID)
#define coop_atomic_or(p, x) coop_atomic_or_explicit(p, x, COOP_RELAXED, COOP_GRID)
#define coop_atomic_xor(p, x) coop_atomic_xor_explicit(p, x, COOP_RELAXED, COOP_GRID)
#define coop_atomic_exchange(p, x) coop_atomic_exchange_explicit(p, x, COOP_RELAXED, COOP_GRID)
#define coop_atomic_cas(p, expected, x) coop_atomic_cas_explicit(p, expected, x, COOP_RELAXED, COOP_GRID)
#define coop_atomic_load(p) coop_atomic_load_explicit(p, COOP_RELAXED, COOP_GRID)
#define coop_atomic_store(p, x) coop_atomic_store_explicit(p, x, COOP_RELAXED, COOP_GRID)

/* With an order, and the level within which other threads take part. */
#define coop_atomic_add_explicit(p, x, order, level) \
    COOP__UPDATE("coop_atomic_add", COOP__ATOMIC_ADD, p, 0, x, order, level)
#define coop_atomic_min_explicit(p, x, order, level) \
    COOP__UPDATE("coop_atomic_min", COOP__ATOMIC_MIN, p, 0, x, order, level)
#define coop_atomic_max_explicit(p, x, order, level) \
    COOP__UPDATE("coop_atomic_max", COOP__ATOMIC_MAX, p, 0, x, order, level)
#define coop_atomic_and_explicit(p, x, order, level) \
    COOP__UPDATE("coop_atomic_and", COOP__ATOMIC_AND, p, 0, x, order, level)
#define coop_atomic_or_explicit(p, x, order, level) \
    COOP__UPDATE("coop_atomic_or", COOP__ATOMIC_OR, p, 0, x, order, level)
#define coop_atomic_xor_explicit(p, x, order, level) \
    COOP__UPDATE("coop_atomic_xor", COOP__ATOMIC_XOR, p, 0, x, order, level)
#define coop_atomic_exchange_explicit(p, x, order, level) \
    COOP__UPDATE("coop_atomic_exchange", COOP__ATOMIC_EXCHANGE, p, 0, x, order, level)
/* Compares bits. */
#define coop_atomic_cas_explicit(p, expected, x, order, level) \
    COOP__UPDATE("coop_atomic_cas", COOP__ATOMIC_CAS, p, expected, x, order, level)
#define coop_atomic_load_explicit(p, order, level) COOP__LOAD_AS(COOP__TYPEOF(*(p)), p, order, level)
#define coop_atomic_store_explicit(p, x, order, level) COOP__STORE_AS(COOP__TYPEOF(*(p)), p, x, order, level)

COOP__INLINE void coop_fence(coop_order order, coop_level level) { coop__fence(order, level); }

#define COOP__UPDATE(call, op, p, ...) COOP__UPDATE_AS(COOP__TYPEOF(*(p)), call, op, p, __VA_ARGS__)
#define COOP__UPDATE_AS(T, call, op, p, expected, x, order, level)                                      \
    COOP__READ(T, coop__atomic_update(COOP__SITE(call), op, coop__writable(p), COOP__WIDE_SCALAR_OF(T), \
                                      COOP__TEMPORARY(T, expected), COOP__TEMPORARY(T, x), order, level))
#define COOP__LOAD_AS(T, p, order, level)                                                                       \
    COOP__READ(T, coop__atomic_load(COOP__SITE("coop_atomic_load"), (const void *)(p), COOP__WIDE_SCALAR_OF(T), \
                                    COOP__TEMPORARY(T, 0), order, level))
#define COOP__STORE_AS(T, p, x, order, level)                                                       \
    coop__atomic_store(COOP__SITE("coop_atomic_store"), coop__writable(p), COOP__WIDE_SCALAR_OF(T), \
                       COOP__TEMPORARY(T, x), order, level)

/* Accepts a pointer to volatile, but not to const. */
COOP__INLINE void *coop__writable(volatile void *pointer) { return (void *)pointer; }

/* Hardware has no float min or max. These follow the collectives: NaN loses, and -0 is below +0. */
COOP__LAZY_INLINE coop__u64 coop__update_float(void *p, coop_op op, coop__type type, coop__u64 x, coop_order order,
                                               coop_level level)
{
    coop__u64 seen = coop__load(p, 4 * COOP__TYPE_WORDS(type), COOP_RELAXED, level);
    for (;;) {
        coop__u64 best = coop__float_pick(type == COOP__F64, op == COOP_MAX, seen, x);
        if (best == seen && order == COOP_RELAXED) return seen;
        coop__u64 found = coop__update(p, COOP__ATOMIC_CAS, type, best, seen, order, level);
        if (found == seen) return seen;
        seen = found;
    }
}

COOP__LAZY_INLINE void *coop__atomic_update(coop__site site, coop__atomic_op op, void *p, coop__scalar scalar,
                                            const void *expected, void *x, coop_order order, coop_level level)
{
    coop__type type = COOP__TYPE_IN(scalar);
    coop__u64 bits = coop__read_number(scalar, x);
    coop__visit(site);
    if (COOP__IS_FLOAT(type) && (op == COOP__ATOMIC_MIN || op == COOP__ATOMIC_MAX))
        bits = coop__update_float(p, op == COOP__ATOMIC_MIN ? COOP_MIN : COOP_MAX, type, bits, order, level);
    else
        bits = coop__update(p, op, type, bits, coop__read_number(scalar, expected), order, level);
    coop__write_number(scalar, x, bits);
    return x;
}

COOP__LAZY_INLINE void *coop__atomic_load(coop__site site, const void *p, coop__scalar scalar, void *x,
                                          coop_order order, coop_level level)
{
    coop__visit(site);
    coop__write_number(scalar, x, coop__load(p, COOP__BYTES_IN(scalar), order, level));
    return x;
}

COOP__LAZY_INLINE void coop__atomic_store(coop__site site, void *p, coop__scalar scalar, const void *x,
                                          coop_order order, coop_level level)
{
    coop__visit(site);
    coop__store(p, COOP__BYTES_IN(scalar), coop__read_number(scalar, x), order, level);
}

#endif
