/* Atomics and fences, as assembly: clang's own builtins silently lose their ordering on this target. */
#ifndef COOP__TARGET_PTX_ATOMIC_H
#define COOP__TARGET_PTX_ATOMIC_H

#include "../../detail/base/bits.h"

#if COOP__HAS_CLUSTERS
#define COOP__CLUSTER_SCOPE ".cluster"
#else
#define COOP__CLUSTER_SCOPE ".cta"
#endif

/* Expands to m(qualifiers), with the PTX name of `scope` after `order`. */
#define COOP__AT_SCOPE(m, order)          \
    do {                                  \
        if (scope <= COOP_BLOCK)          \
            m(order ".cta");              \
        else if (scope == COOP_CLUSTER)   \
            m(order COOP__CLUSTER_SCOPE); \
        else                              \
            m(order ".gpu");              \
    } while (0)

COOP__INLINE void coop__fence(coop_order order, coop_level scope)
{
#define COOP__FENCE(qualifiers) COOP__ASM volatile("fence" qualifiers ";" :: : "memory")
    if (order != COOP_RELAXED) COOP__AT_SCOPE(COOP__FENCE, ".acq_rel");
#undef COOP__FENCE
}

COOP__INLINE coop__u64 coop__load(const void *address, coop__u32 bytes, coop_order order, coop_level scope)
{
    coop__u32 narrow = 0;
    coop__u64 wide = 0;
#define COOP__LOAD(qualifiers)                                                                             \
    do {                                                                                                   \
        if (bytes == 4)                                                                                    \
            COOP__ASM volatile("ld" qualifiers ".b32 %0, [%1];" : "=r"(narrow) : "l"(address) : "memory"); \
        else                                                                                               \
            COOP__ASM volatile("ld" qualifiers ".b64 %0, [%1];" : "=l"(wide) : "l"(address) : "memory");   \
    } while (0)
    if (order & COOP_ACQUIRE)
        COOP__AT_SCOPE(COOP__LOAD, ".acquire");
    else
        COOP__AT_SCOPE(COOP__LOAD, ".relaxed");
#undef COOP__LOAD
    return bytes == 4 ? narrow : wide;
}

COOP__INLINE void coop__store(void *address, coop__u32 bytes, coop__u64 x, coop_order order, coop_level scope)
{
#define COOP__STORE(qualifiers)                                                                                \
    do {                                                                                                       \
        if (bytes == 4)                                                                                        \
            COOP__ASM volatile("st" qualifiers ".b32 [%0], %1;" ::"l"(address), "r"((coop__u32)x) : "memory"); \
        else                                                                                                   \
            COOP__ASM volatile("st" qualifiers ".b64 [%0], %1;" ::"l"(address), "l"(x) : "memory");            \
    } while (0)
    if (order & COOP_RELEASE)
        COOP__AT_SCOPE(COOP__STORE, ".release");
    else
        COOP__AT_SCOPE(COOP__STORE, ".relaxed");
#undef COOP__STORE
}

/* The instruction for `op`, with these qualifiers, on values of `size` bits in registers of kind `r`. */
#define COOP__ATOM(text, r, old, x) \
    COOP__ASM volatile("atom" text " %0, [%1], %2;" : "=" r(old) : "l"(address), r(x) : "memory")
#define COOP__ATOM_BITS(qualifiers, size, r, old, x, expected)                                                   \
    do {                                                                                                         \
        if (op == COOP__ATOMIC_ADD)                                                                              \
            COOP__ATOM(qualifiers ".add.u" size, r, old, x);                                                     \
        else if (op == COOP__ATOMIC_MIN && is_signed)                                                            \
            COOP__ATOM(qualifiers ".min.s" size, r, old, x);                                                     \
        else if (op == COOP__ATOMIC_MAX && is_signed)                                                            \
            COOP__ATOM(qualifiers ".max.s" size, r, old, x);                                                     \
        else if (op == COOP__ATOMIC_MIN)                                                                         \
            COOP__ATOM(qualifiers ".min.u" size, r, old, x);                                                     \
        else if (op == COOP__ATOMIC_MAX)                                                                         \
            COOP__ATOM(qualifiers ".max.u" size, r, old, x);                                                     \
        else if (op == COOP__ATOMIC_AND)                                                                         \
            COOP__ATOM(qualifiers ".and.b" size, r, old, x);                                                     \
        else if (op == COOP__ATOMIC_OR)                                                                          \
            COOP__ATOM(qualifiers ".or.b" size, r, old, x);                                                      \
        else if (op == COOP__ATOMIC_XOR)                                                                         \
            COOP__ATOM(qualifiers ".xor.b" size, r, old, x);                                                     \
        else if (op == COOP__ATOMIC_EXCHANGE)                                                                    \
            COOP__ATOM(qualifiers ".exch.b" size, r, old, x);                                                    \
        else                                                                                                     \
            COOP__ASM volatile("atom" qualifiers ".cas.b" size " %0, [%1], %2, %3;" : "=" r(old) : "l"(address), \
                               r(expected), r(x) : "memory");                                                    \
    } while (0)
/* Through a float register, for the reason that COOP__ON_FLOATS gives. */
#define COOP__ATOM_FLOAT(qualifiers, size, r, old, x)                                            \
    COOP__ASM volatile("{ .reg .f" size " x; mov.b" size " x, %2; atom" qualifiers ".add.f" size \
                       " x, [%1], x; mov.b" size " %0, x; }" : "=" r(old) : "l"(address),        \
                       r(x) : "memory")
#define COOP__ATOM_ANY(qualifiers)                                                             \
    do {                                                                                       \
        if (op == COOP__ATOMIC_ADD && type == COOP__F32)                                       \
            COOP__ATOM_FLOAT(qualifiers, "32", "r", narrow, (coop__u32)x);                     \
        else if (op == COOP__ATOMIC_ADD && type == COOP__F64)                                  \
            COOP__ATOM_FLOAT(qualifiers, "64", "l", wide, x);                                  \
        else if (type < COOP__I64)                                                             \
            COOP__ATOM_BITS(qualifiers, "32", "r", narrow, (coop__u32)x, (coop__u32)expected); \
        else                                                                                   \
            COOP__ATOM_BITS(qualifiers, "64", "l", wide, x, expected);                         \
    } while (0)

/*
 * Device scope serves every scope at no cost, but for ordering. So a release is a fence at the scope asked for, and
 * an acquire is part of the instruction, where it is cheaper than a fence.
 */
COOP__LAZY coop__u64 coop__update(void *address, coop__atomic_op op, coop__type type, coop__u64 x, coop__u64 expected,
                                  coop_order order, coop_level scope)
{
    bool is_signed = type == COOP__I32 || type == COOP__I64, acquires = order & COOP_ACQUIRE;
    coop__u32 narrow = 0;
    coop__u64 wide = 0;
    if (order & COOP_RELEASE) coop__fence(COOP_RELEASE, scope);
    if (acquires && scope > COOP_BLOCK)
        COOP__ATOM_ANY(".acquire.gpu");
    else
        COOP__ATOM_ANY(".relaxed.gpu");
    if (acquires && scope <= COOP_BLOCK) coop__fence(COOP_ACQUIRE, scope);
    return type < COOP__I64 ? narrow : wide;
}

#endif
