/*
 * Atomics on 32- and 64-bit integers and floats, in shared or device memory. Addition takes the 16-bit floats too. Each
 * returns the old value.
 */
#ifndef COOP__ATOMIC_H
#define COOP__ATOMIC_H

#include "detail/group/rules.h"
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
    COOP__UPDATE("coop_atomic_cas", COOP__ATOMIC_CAS, p, COOP__TEMPORARY(COOP__TYPEOF(*(p)), expected), x, order, level)
#define coop_atomic_load_explicit(p, order, level) COOP__LOAD_AS(COOP__TYPEOF(*(p)), p, order, level)
#define coop_atomic_store_explicit(p, x, order, level) COOP__STORE_AS(COOP__TYPEOF(*(p)), p, x, order, level)

COOP__INLINE void coop_fence(coop_order order, coop_level level) { coop__fence(order, level); }
#define coop_fence(order, level) coop_fence(COOP__ORDER_AND_LEVEL(order, level))

/* The two are both enumerators, which C would let a caller swap. */
#define COOP__LEVELS(m, k) m(k, COOP_THREAD) m(k, COOP_WARP) m(k, COOP_BLOCK) m(k, COOP_CLUSTER) m(k, COOP_GRID)
#define COOP__ORDER_AND_LEVEL(order, level) \
    (COOP__NOT_SPELLED(order, COOP__LEVELS, "the order comes before the level"), order), level

#define COOP__ATOMIC_ELEMENT(T, is_add)                                                                    \
    (COOP__REQUIRE(sizeof(T) >= 4 || ((is_add) && COOP__IS_FLOAT(COOP__ELEMENT_OF(T))),                    \
                   "an atomic has 32 or 64 bits; only coop_atomic_add also takes coop_f16 and coop_bf16"), \
     COOP__ELEMENT_OF(T))
#define COOP__UPDATE(call, op, p, ...) COOP__UPDATE_AS(COOP__TYPEOF(*(p)), call, op, p, __VA_ARGS__)
#define COOP__UPDATE_AS(T, call, op, p, expected, x, order, level)                                 \
    COOP__READ(T, coop__atomic_update(COOP__ORDERING_SITE(call), op, coop__writable(p),            \
                                      COOP__ATOMIC_ELEMENT(T, (op) == COOP__ATOMIC_ADD), expected, \
                                      COOP__CONVERTED(T, x), COOP__ORDER_AND_LEVEL(order, level)))
#define COOP__LOAD_AS(T, p, order, level)                                                          \
    COOP__READ(T, coop__atomic_load(COOP__ORDERING_SITE("coop_atomic_load"), coop__unqualified(p), \
                                    COOP__ATOMIC_ELEMENT(T, false), COOP__TEMPORARY(T, 0),         \
                                    COOP__ORDER_AND_LEVEL(order, level)))
#define COOP__STORE_AS(T, p, x, order, level)                                                                       \
    coop__atomic_store(COOP__ORDERING_SITE("coop_atomic_store"), coop__writable(p), COOP__ATOMIC_ELEMENT(T, false), \
                       COOP__TEMPORARY(T, x), COOP__ORDER_AND_LEVEL(order, level))

COOP__LAZY_INLINE void coop__begin_atomic(coop__site site, coop_order order, coop_level level)
{
    COOP__RULE((coop__u32)order <= COOP_ACQ_REL && (coop__u32)level <= COOP_GRID, site, COOP__BAD_ARGUMENT,
               "the call takes a coop_order and then a coop_level, and has %lld and %lld", (int)order, (int)level, 0);
    coop__visit(site);
}

COOP__LAZY_INLINE coop__type coop__atomic_type(coop__element element)
{
    if (COOP__BYTES(element) == 2) return element == COOP__HALF ? COOP__F16 : COOP__BF16;
    if (COOP__IS_WIDE(element))
        return COOP__IS_FLOAT(element) ? COOP__F64 : COOP__IS_SIGNED(element) ? COOP__I64 : COOP__U64;
    return COOP__IS_FLOAT(element) ? COOP__F32 : COOP__IS_SIGNED(element) ? COOP__I32 : COOP__U32;
}

/* Hardware has no float min or max. These follow the collectives: NaN loses, and -0 is below +0. */
COOP__LAZY_INLINE coop__u64 coop__update_float(void *p, bool greater, coop__type type, coop__u64 x, coop_order order,
                                               coop_level level)
{
    coop__u64 seen = coop__load(p, COOP__TYPE_BYTES(type), COOP_RELAXED, level);
    for (;;) {
        coop__u64 best = coop__float_pick(type == COOP__F64, greater, seen, x);
        if (best == seen && order == COOP_RELAXED) return seen;
        coop__u64 found = coop__update(p, COOP__ATOMIC_CAS, type, best, seen, order, level);
        if (found == seen) return seen;
        seen = found;
    }
}

COOP__LAZY_INLINE void *coop__atomic_update(coop__site site, coop__atomic_op op, void *p, coop__element element,
                                            const void *expected, void *x, coop_order order, coop_level level)
{
    coop__type type = coop__atomic_type(element);
    coop__u64 bits = coop__read_bits(element, x);
    coop__begin_atomic(site, order, level);
    if (COOP__IS_FLOAT(element) && (op == COOP__ATOMIC_MIN || op == COOP__ATOMIC_MAX))
        bits = coop__update_float(p, op == COOP__ATOMIC_MAX, type, bits, order, level);
    else
        bits = coop__update(p, op, type, bits, op == COOP__ATOMIC_CAS ? coop__read_bits(element, expected) : 0, order,
                            level);
    coop__write_bits(element, x, bits);
    return x;
}

COOP__LAZY_INLINE void *coop__atomic_load(coop__site site, const void *p, coop__element element, void *x,
                                          coop_order order, coop_level level)
{
    coop__begin_atomic(site, order, level);
    coop__write_bits(element, x, coop__load(p, COOP__BYTES(element), order, level));
    return x;
}

COOP__LAZY_INLINE void coop__atomic_store(coop__site site, void *p, coop__element element, const void *x,
                                          coop_order order, coop_level level)
{
    coop__begin_atomic(site, order, level);
    coop__store(p, COOP__BYTES(element), coop__read_bits(element, x), order, level);
}

#endif
