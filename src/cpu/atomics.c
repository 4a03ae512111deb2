/* Atomics and fences. Other workers share device memory, so the atomics are the host's own. */
#include "checker.h"
#include "scheduler.h"

#include <coop/target/cpu/half.h>

/*
 * A spinning thread must let others run. One that comes back to an address that it left unchanged does so at once.
 * Others do so now and then, which serves loops over several addresses.
 */
cpu_thread *coop__begin_atomic(const void *address, uint32_t bytes)
{
    enum { ATOMICS_PER_TURN = 16 };
    cpu_thread *self = coop__current;
    if (address == self->polled || ++self->polls % ATOMICS_PER_TURN == 0)
        coop__poll(self);
    else
        maybe_delay(self);
    if ((uintptr_t)address & (bytes - 1))
        coop__raise(self, "misaligned", "the address %p of an atomic is not a multiple of %u", address, bytes);
    if (coop__space_of(self, address) == OWN_SPACE)
        coop__raise(self, "bad-argument",
                    "an atomic must be in shared or device memory, and this is a variable of the thread's own");
    return self;
}

void coop__end_atomic(cpu_thread *self, const void *address, bool changed)
{
    self->polled = changed ? NULL : address;
    self->worker->progressed |= changed;
    if (changed) maybe_delay(self);
}

static uint64_t load_bits(const void *address, uint32_t bytes)
{
    if (bytes == 2) return __atomic_load_n((const uint16_t *)address, __ATOMIC_SEQ_CST);
    return bytes == 4 ? __atomic_load_n((const uint32_t *)address, __ATOMIC_SEQ_CST)
                      : __atomic_load_n((const uint64_t *)address, __ATOMIC_SEQ_CST);
}

/* A locked instruction is slow, and only another worker's memory traffic calls for one. */
static bool replace_bits(const cpu_thread *self, void *address, uint32_t bytes, uint64_t old, uint64_t x)
{
    if (bytes == 2) return __sync_bool_compare_and_swap((uint16_t *)address, (uint16_t)old, (uint16_t)x);
    if ((size_t)((char *)address - self->block->shared) >= SHARED_ARENA_BYTES)
        return bytes == 4 ? __sync_bool_compare_and_swap((uint32_t *)address, (uint32_t)old, (uint32_t)x)
                          : __sync_bool_compare_and_swap((uint64_t *)address, old, x);
    if (bytes == 4)
        __atomic_store_n((uint32_t *)address, (uint32_t)x, __ATOMIC_RELAXED);
    else
        __atomic_store_n((uint64_t *)address, x, __ATOMIC_RELAXED);
    return true;
}

/* A float has so many more bits than a half that rounding twice gives the same as rounding once. */
static uint64_t add(coop__type type, uint64_t a, uint64_t b)
{
    switch (type) {
    case COOP__F16: return coop__narrow_f16(coop__widen_f16((unsigned short)a) + coop__widen_f16((unsigned short)b));
    case COOP__BF16: return coop__narrow_bf16(coop__bits_f32(a << 16) + coop__bits_f32(b << 16));
    case COOP__F32: return coop__f32_bits(coop__bits_f32(a) + coop__bits_f32(b));
    case COOP__F64: return coop__f64_bits(coop__bits_f64(a) + coop__bits_f64(b));
    default: return a + b;
    }
}

/* A float's bits, with a subnormal as the zero of its sign. */
static uint64_t flushed(uint64_t bits) { return bits & 0x7f800000 ? bits : bits & 0x80000000; }

static bool is_less(coop__type type, uint64_t a, uint64_t b)
{
    if (type == COOP__I32) return (int32_t)a < (int32_t)b;
    return type == COOP__I64 ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t apply(coop__atomic_op op, coop__type type, uint64_t old, uint64_t x, uint64_t expected)
{
    switch (op) {
    case COOP__ATOMIC_ADD: return add(type, old, x);
    case COOP__ATOMIC_MIN: return is_less(type, x, old) ? x : old;
    case COOP__ATOMIC_MAX: return is_less(type, old, x) ? x : old;
    case COOP__ATOMIC_AND: return old & x;
    case COOP__ATOMIC_OR: return old | x;
    case COOP__ATOMIC_XOR: return old ^ x;
    case COOP__ATOMIC_CAS: return old == expected ? x : old;
    default: return x;
    }
}

static uint64_t update(cpu_thread *self, void *address, coop__atomic_op op, coop__type type, uint64_t x,
                       uint64_t expected)
{
    uint32_t bytes = COOP__TYPE_BYTES(type);
    uint64_t mask = UINT64_MAX >> (64 - 8 * bytes), old = 0, updated = 0;
    bool flushes = op == COOP__ATOMIC_ADD && type == COOP__F32 && coop__space_of(self, address) == DEVICE_SPACE;
    do {
        old = load_bits(address, bytes);
        updated = flushes ? flushed(add(type, flushed(old), flushed(x)))
                          : apply(op, type, old, x & mask, expected & mask) & mask;
    } while (!replace_bits(self, address, bytes, old, updated));
    coop__end_atomic(self, address, updated != old);
    return old;
}

coop__u64 coop__load(const void *address, coop__u32 bytes, coop_order order, coop_level scope)
{
    cpu_thread *self = coop__begin_atomic(address, bytes);
    TRACE(self, atomic(self, address, bytes, ATOMIC_LOAD, order, scope));
    coop__end_atomic(self, address, false);
    return load_bits(address, bytes);
}

void coop__store(void *address, coop__u32 bytes, coop__u64 x, coop_order order, coop_level scope)
{
    cpu_thread *self = coop__begin_atomic(address, bytes);
    TRACE(self, atomic(self, address, bytes, ATOMIC_STORE, order, scope));
    update(self, address, COOP__ATOMIC_EXCHANGE, bytes == 4 ? COOP__U32 : COOP__U64, x, 0);
}

coop__u64 coop__update(void *address, coop__atomic_op op, coop__type type, coop__u64 x, coop__u64 expected,
                       coop_order order, coop_level scope)
{
    uint32_t bytes = COOP__TYPE_BYTES(type);
    cpu_thread *self = coop__begin_atomic(address, bytes);
    if (self->trace) {
        bool compares = op == COOP__ATOMIC_CAS; /* one that fails is only a load */
        if (compares) coop__cpu_checker->atomic(self, address, bytes, ATOMIC_LOAD, order, scope);
        if (!compares || load_bits(address, bytes) == (bytes == 4 ? (uint32_t)expected : expected))
            coop__cpu_checker->atomic(self, address, bytes, ATOMIC_UPDATE, order, scope);
    }
    return update(self, address, op, type, x, expected);
}

/* The host needs no fence, since each atomic above is sequentially consistent among workers. */
void coop__fence(coop_order order, coop_level scope)
{
    cpu_thread *self = coop__current;
    TRACE(self, fence(self, order, scope));
}
