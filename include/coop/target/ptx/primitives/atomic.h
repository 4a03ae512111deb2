/* Atomics and fences. Whatever orders memory is assembly, since clang's builtins silently lose their order here. */
#ifndef COOP__TARGET_PTX_ATOMIC_H
#define COOP__TARGET_PTX_ATOMIC_H

#include "../arithmetic.h"
#include "../half.h"
#include "memory.h"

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

/*
 * A relaxed update is the compiler's builtin. It finds the address space, and the instructions for shared memory are up
 * to nine times as fast as the generic ones: shared_atomics.
 */
#if COOP__CUDA
#define COOP__BUILTIN(cuda, clang, T, x) atomic##cuda((T *)address, (T)(x))
#define COOP__BUILTIN_CAS(T) atomicCAS((T *)address, (T)expected, (T)x)
#else
#define COOP__BUILTIN(cuda, clang, T, x) \
    __scoped_atomic_##clang((T *)address, (T)(x), __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#define COOP__BUILTIN_CAS(T)                                                                                          \
    __extension__({                                                                                                   \
        T coop__old = (T)expected;                                                                                    \
        __scoped_atomic_compare_exchange_n((T *)address, &coop__old, (T)x, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED, \
                                           __MEMORY_SCOPE_DEVICE);                                                    \
        coop__old;                                                                                                    \
    })
#endif

#define COOP__RETURN_UPDATED(Signed, Unsigned)                                                              \
    do {                                                                                                    \
        if (op == COOP__ATOMIC_ADD) return COOP__BUILTIN(Add, fetch_add, Unsigned, x);                      \
        if (op == COOP__ATOMIC_MIN && is_signed) return (Unsigned)COOP__BUILTIN(Min, fetch_min, Signed, x); \
        if (op == COOP__ATOMIC_MAX && is_signed) return (Unsigned)COOP__BUILTIN(Max, fetch_max, Signed, x); \
        if (op == COOP__ATOMIC_MIN) return COOP__BUILTIN(Min, fetch_min, Unsigned, x);                      \
        if (op == COOP__ATOMIC_MAX) return COOP__BUILTIN(Max, fetch_max, Unsigned, x);                      \
        if (op == COOP__ATOMIC_AND) return COOP__BUILTIN(And, fetch_and, Unsigned, x);                      \
        if (op == COOP__ATOMIC_OR) return COOP__BUILTIN(Or, fetch_or, Unsigned, x);                         \
        if (op == COOP__ATOMIC_XOR) return COOP__BUILTIN(Xor, fetch_xor, Unsigned, x);                      \
        if (op == COOP__ATOMIC_EXCHANGE) return COOP__BUILTIN(Exch, exchange_n, Unsigned, x);               \
        return COOP__BUILTIN_CAS(Unsigned);                                                                 \
    } while (0)

/* Before sm_90, a bf16 sum is a loop of compare-and-swap. */
COOP__LAZY coop__u32 coop__add_half(void *address, coop__type type, unsigned short x)
{
    unsigned short old = 0, seen;
    if (type == COOP__F16)
        COOP__ASM volatile("atom.add.noftz.f16 %0, [%1], %2;" : "=h"(old) : "l"(address), "h"(x) : "memory");
    else if (COOP__ARCH >= 90)
        COOP__ASM_SM90("atom.add.noftz.bf16 %0, [%1], %2;" : "=h"(old) : "l"(address), "h"(x) : "memory");
    else
        do {
            coop__u64 sum = coop__float_add(false, (coop__u32)(seen = old) << 16, (coop__u32)x << 16);
            COOP__ASM volatile("atom.cas.b16 %0, [%1], %2, %3;" : "=h"(old) : "l"(address), "h"(seen),
                               "h"((unsigned short)coop__narrow_bf16(coop__bits_f32(sum))) : "memory");
        } while (old != seen);
    return old;
}

COOP__LAZY coop__u64 coop__update_relaxed(void *address, coop__atomic_op op, coop__type type, coop__u64 x,
                                          coop__u64 expected)
{
    bool is_signed = type == COOP__I32 || type == COOP__I64;
    if (COOP__TYPE_BYTES(type) == 2) return coop__add_half(address, type, (unsigned short)x);
    if (op == COOP__ATOMIC_ADD && type == COOP__F32)
        return coop__f32_bits(COOP__BUILTIN(Add, fetch_add, float, coop__bits_f32(x)));
    if (op == COOP__ATOMIC_ADD && type == COOP__F64)
        return coop__f64_bits(COOP__BUILTIN(Add, fetch_add, double, coop__bits_f64(x)));
    if (COOP__TYPE_BYTES(type) == 4) COOP__RETURN_UPDATED(int, coop__u32);
    COOP__RETURN_UPDATED(long long, coop__u64);
}

/* The updates that tickets and locks are made of, on integers of `size` bits in registers of kind `r`. */
#define COOP__ACQUIRING(size, r, old, x, expected)                                                             \
    do {                                                                                                       \
        if (op == COOP__ATOMIC_ADD)                                                                            \
            COOP__ASM volatile("atom.acquire.gpu.add.u" size " %0, [%1], %2;" : "=" r(old) : "l"(address),     \
                               r(x) : "memory");                                                               \
        else if (op == COOP__ATOMIC_EXCHANGE)                                                                  \
            COOP__ASM volatile("atom.acquire.gpu.exch.b" size " %0, [%1], %2;" : "=" r(old) : "l"(address),    \
                               r(x) : "memory");                                                               \
        else                                                                                                   \
            COOP__ASM volatile("atom.acquire.gpu.cas.b" size " %0, [%1], %2, %3;" : "=" r(old) : "l"(address), \
                               r(expected), r(x) : "memory");                                                  \
    } while (0)

/*
 * Device scope serves every scope at no cost, but for ordering. So a release is a fence at the scope asked for. An
 * acquire beyond the block is cheaper as a part of the instruction.
 */
COOP__LAZY coop__u64 coop__update(void *address, coop__atomic_op op, coop__type type, coop__u64 x, coop__u64 expected,
                                  coop_order order, coop_level scope)
{
    bool is_integer = type == COOP__I32 || type == COOP__U32 || type == COOP__I64 || type == COOP__U64;
    coop__u32 narrow = 0;
    coop__u64 old = 0;
    if (order & COOP_RELEASE) coop__fence(COOP_RELEASE, scope);
    if (order & COOP_ACQUIRE && scope > COOP_BLOCK
        && (op == COOP__ATOMIC_ADD ? is_integer : op >= COOP__ATOMIC_EXCHANGE)) {
        if (COOP__TYPE_BYTES(type) == 4)
            COOP__ACQUIRING("32", "r", narrow, (coop__u32)x, (coop__u32)expected);
        else
            COOP__ACQUIRING("64", "l", old, x, expected);
        return old | narrow;
    }
    old = coop__update_relaxed(address, op, type, x, expected);
    if (order & COOP_ACQUIRE) coop__fence(COOP_ACQUIRE, scope);
    return old;
}

#endif
