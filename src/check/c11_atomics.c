/*
 * -fsanitize=thread replaces each C11 or built-in atomic with a call, which must then do the work. All are sequentially
 * consistent here. In a kernel they are traced with the order given, at the grid's scope.
 */
#include "cpu/scheduler.h"
#include "host_access.h"
#include "order.h"

#include "runtime/locks.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */

static coop_order order_of(int model)
{
    static const coop_order orders[] = {COOP_RELAXED, COOP_ACQUIRE, COOP_ACQUIRE,
                                        COOP_RELEASE, COOP_ACQ_REL, COOP_ACQ_REL};
    return (unsigned)model < sizeof orders / sizeof *orders ? orders[model] : COOP_ACQ_REL;
}

/* A checked launch has one worker, so nothing comes between this and the operation, unless this `begins` it. */
static void note(const volatile void *address, uint32_t bytes, atomic_kind kind, int model, bool begins)
{
    cpu_thread *self = coop__current;
    if (!self && may_be_device_memory((const void *)address))
        coop__trace_host_access((const void *)address, bytes, kind != ATOMIC_LOAD, true, __builtin_return_address(0));
    if (!self || !self->trace || on_own_stack(self, (const void *)address)) return;
    if (begins) coop__poll(self);
    coop__trace_atomic(self, (const void *)address, bytes, kind, order_of(model), COOP_GRID);
    self->worker->progressed |= kind != ATOMIC_LOAD;
}

#define DEFINE(type, name, ...)                   \
    COOP__EXPORT type __tsan_##name(__VA_ARGS__); \
    type __tsan_##name(__VA_ARGS__)

#define UPDATE(bits, name, result)                                                              \
    DEFINE(word##bits, atomic##bits##_##name, volatile word##bits *at, word##bits x, int model) \
    {                                                                                           \
        note(at, sizeof x, ATOMIC_UPDATE, model, true);                                         \
        word##bits old = load##bits(at);                                                        \
        while (!swap##bits(at, &old, (word##bits)(result))) continue;                           \
        return old;                                                                             \
    }

#define COMPARE_EXCHANGE(bits, name)                                                                           \
    DEFINE(int, atomic##bits##_##name, volatile word##bits *at, word##bits *expected, word##bits x, int model, \
           int failure)                                                                                        \
    {                                                                                                          \
        note(at, sizeof x, ATOMIC_LOAD, failure, true);                                                        \
        bool swapped = swap##bits(at, expected, x);                                                            \
        if (swapped) note(at, sizeof x, ATOMIC_UPDATE, model, false);                                          \
        return swapped;                                                                                        \
    }

/* Every operation, from a load and a swap. */
#define ATOMICS(bits)                                                                                     \
    DEFINE(word##bits, atomic##bits##_load, const volatile word##bits *at, int model)                     \
    {                                                                                                     \
        note(at, sizeof *at, ATOMIC_LOAD, model, true);                                                   \
        return load##bits(at);                                                                            \
    }                                                                                                     \
    DEFINE(void, atomic##bits##_store, volatile word##bits *at, word##bits x, int model)                  \
    {                                                                                                     \
        note(at, sizeof x, ATOMIC_STORE, model, true);                                                    \
        for (word##bits old = load##bits(at); !swap##bits(at, &old, x);) continue;                        \
    }                                                                                                     \
    UPDATE(bits, exchange, x)                                                                             \
    UPDATE(bits, fetch_add, old + x)                                                                      \
    UPDATE(bits, fetch_sub, old - x)                                                                      \
    UPDATE(bits, fetch_and, (old) & (x))                                                                  \
    UPDATE(bits, fetch_or, old | x)                                                                       \
    UPDATE(bits, fetch_xor, old ^ x)                                                                      \
    UPDATE(bits, fetch_nand, ~(old & x))                                                                  \
    COMPARE_EXCHANGE(bits, compare_exchange_strong)                                                       \
    COMPARE_EXCHANGE(bits, compare_exchange_weak)                                                         \
    DEFINE(word##bits, atomic##bits##_compare_exchange_val, volatile word##bits *at, word##bits expected, \
           word##bits x, int model, int failure)                                                          \
    {                                                                                                     \
        __tsan_atomic##bits##_compare_exchange_strong(at, &expected, x, model, failure);                  \
        return expected;                                                                                  \
    }

#define LOCK_FREE_ATOMICS(bits)                                                                                   \
    typedef uint##bits##_t word##bits;                                                                            \
    static word##bits load##bits(const volatile word##bits *at) { return __atomic_load_n(at, __ATOMIC_SEQ_CST); } \
    static bool swap##bits(volatile word##bits *at, word##bits *expected, word##bits x)                           \
    {                                                                                                             \
        return __atomic_compare_exchange_n(at, expected, x, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);           \
    }                                                                                                             \
    ATOMICS(bits)

LOCK_FREE_ATOMICS(8)
LOCK_FREE_ATOMICS(16)
LOCK_FREE_ATOMICS(32)
LOCK_FREE_ATOMICS(64)

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 word128;

/* A lock, so that a program need not link libatomic. */

static word128 load128(const volatile word128 *at)
{
    coop__lock(LOCK_CHECKER);
    word128 x = *at;
    coop__unlock(LOCK_CHECKER);
    return x;
}

static bool swap128(volatile word128 *at, word128 *expected, word128 x)
{
    coop__lock(LOCK_CHECKER);
    bool equal = *at == *expected;
    if (equal)
        *at = x;
    else
        *expected = *at;
    coop__unlock(LOCK_CHECKER);
    return equal;
}

ATOMICS(128)
#endif

DEFINE(void, atomic_thread_fence, int model)
{
    if (coop__current) TRACE(coop__current, fence(coop__current, order_of(model), COOP_GRID));
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

DEFINE(void, atomic_signal_fence, int model) { (void)model; }

/* NOLINTEND(bugprone-macro-parentheses) */
