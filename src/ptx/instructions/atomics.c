/* Atomics, volatile and ordered accesses, and fences. A vector is indivisible, which CUB's scan relies on. */
#include "floats.h"

#include "check/trace.h"

#include <sched.h>

/* Other workers share device memory. Each lock serves the lines of 64 bytes with one hash, and no access spans two. */
enum { LOCKS = 256, LINE_BYTES = 64 };
static struct {
    _Alignas(LINE_BYTES) atomic_bool is_held;
} locks[LOCKS];

/* A bad address must fault before the lock is held. Null where none is needed. */
static atomic_bool *lock(const ptx_thread *t, const void *pointer)
{
    if (launch_of(t->self)->worker_count == 1 || is_in_arena(t->self->block, pointer)) return NULL;
    (void)*(const volatile char *)pointer;
    atomic_bool *held = &locks[(uintptr_t)pointer / LINE_BYTES % LOCKS].is_held;
    while (atomic_exchange_explicit(held, true, memory_order_acquire)) sched_yield();
    return held;
}

static void unlock(atomic_bool *held)
{
    if (held) atomic_store_explicit(held, false, memory_order_release);
}

static access_manner manner_of(const ptx_thread *t, const void *pointer, atomic_kind kind)
{
    if (kind == ATOMIC_UPDATE) return READ_MODIFY_WRITE;
    if (!HAS(t->step, volatile) || !coop__ptx_owner(t, pointer)) return ORDINARY;
    return kind == ATOMIC_STORE && t->has_fenced ? FENCED_VOLATILE_SHARED : VOLATILE_SHARED;
}

static void trace(ptx_thread *t, const void *pointer, atomic_kind kind)
{
    const ptx_step *s = t->step;
    cpu_thread *self = t->self;
    if (!self->trace) return;
    self->site = &sites_of(t, s)[manner_of(t, pointer, kind)].source;
    coop__trace_cuda_atomic(self, pointer, s->bytes, kind, s->order, s->scope, t->block->has_fenced);
}

/*
 * In a tile of several warps, cooperative_groups has lane 0 arrive for its warp, and all lanes then wait for that
 * arrival to be cleared. It trusts the warp to reconverge in between, so here the other lanes let lane 0 go first.
 */
static void begin_atomic(ptx_thread *t, const void *pointer)
{
    bool is_scratch = is_reserved(t->block, pointer), is_leader = lane_of(t->self) == 0;
    while (is_scratch && !is_leader && !t->warp->leader_is_ahead && !(t->warp->exited & 1)) coop__poll(t->self);
    coop__begin_atomic(pointer, 1);
    if (is_scratch && is_leader) t->warp->leader_is_ahead = true;
}

void coop__ptx_load_strongly(ptx_thread *t, void *to, const void *from)
{
    begin_atomic(t, from);
    trace(t, from, ATOMIC_LOAD);
    atomic_bool *held = lock(t, from);
    copy_element(to, from, t->step->bytes);
    unlock(held);
    coop__end_atomic(t->self, from, false);
}

void coop__ptx_store_strongly(ptx_thread *t, void *to, const void *from)
{
    begin_atomic(t, to);
    trace(t, to, ATOMIC_STORE);
    atomic_bool *held = lock(t, to);
    bool changes = memcmp(to, from, t->step->bytes) != 0;
    copy_element(to, from, t->step->bytes);
    unlock(held);
    note_unchecked_store(t->self, to, from, t->step->bytes);
    coop__end_atomic(t->self, to, changes);
}

/* Device memory passes a NaN on as it is, and prefers the operand's. */
static uint64_t add_doubles(uint64_t old, uint64_t x, bool in_device_memory)
{
    double sum = as_double(old) + as_double(x);
    if (!isnan(sum)) return double_bits(sum);
    uint64_t preferred = in_device_memory ? x : old, other = in_device_memory ? old : x;
    uint64_t nan = isnan(as_double(preferred)) ? preferred : isnan(as_double(other)) ? other : DOUBLE_NAN;
    return in_device_memory ? nan : quieted(nan);
}

/* An addition of floats in device memory flushes subnormal numbers. One in shared memory does not. */
static uint64_t combine_floats(const ptx_step *s, uint64_t a, uint64_t b, bool in_device_memory)
{
    ptx_type type = s->types[0], element = element_of(type);
    if (type == TYPE_f64) return add_doubles(a, b, in_device_memory);
    bool flushes = type == TYPE_f32 && in_device_memory;
    uint64_t result = 0;
    for (unsigned i = 0; i < elements_in(type); i++) {
        double x = coop__ptx_widen(element, flushes ? coop__ptx_flush(type, a) : element_at(type, a, i));
        double y = coop__ptx_widen(element, flushes ? coop__ptx_flush(type, b) : element_at(type, b, i));
        double z = HAS(s, add) ? coop__ptx_sum(x, y, TO_NEAREST) : HAS(s, min) ? fmin(x, y) : fmax(x, y);
        result |= coop__ptx_narrow(element, z, TO_NEAREST) << i * bits_of(element);
    }
    return flushes ? coop__ptx_flush(type, result) : result;
}

uint64_t coop__ptx_combine(const ptx_step *s, uint64_t a, uint64_t b)
{
    if (HAS(s, add)) return a + b;
    if (HAS(s, and)) return a & b;
    if (HAS(s, or)) return a | b;
    if (HAS(s, xor)) return a ^ b;
    if (HAS(s, inc)) return a >= b ? 0 : a + 1;
    if (HAS(s, dec)) return !a || a > b ? b : a - 1;
    if (HAS(s, exch)) return b;
    bool is_less = is_signed(s->types[0]) ? (int64_t)a < (int64_t)b : a < b;
    return is_less == HAS(s, min) ? a : b;
}

/* The plain read that gave a compare-and-swap its first guess is checked by that swap, and so counts as an atomic. */
static void note_seed(ptx_thread *t, const void *pointer)
{
    for (uint32_t i = 0; i < RECENT_READS; i++) {
        ptx_step *read = (ptx_step *)t->recent_reads[i].step;
        if (t->recent_reads[i].address != pointer || !read || read->seeds_swap || read->m
            || read->bytes != t->step->bytes)
            continue;
        read->seeds_swap = true;
        coop__trace_seed(t->self, sites_of(t, read));
    }
}

static void compute(ptx_thread *t, char *updated, const char *old, uint32_t first, bool in_device_memory)
{
    const ptx_step *s = t->step;
    size_t size = s->bytes / s->vector;
    if (HAS(s, cas) || HAS(s, exch)) {
        bool swaps = HAS(s, exch) || memcmp(old, &t->v[first], size) == 0;
        memcpy(updated, swaps ? (const char *)&t->v[s->first[HAS(s, cas) ? 3 : 2]] : old, size);
        return;
    }
    for (uint32_t i = 0; i < s->vector; i++) {
        uint64_t x = 0;
        copy_element(&x, old + i * size, size);
        x = is_float(s->types[0]) ? combine_floats(s, x, t->v[first + i], in_device_memory)
                                  : coop__ptx_combine(s, extend(s->types[0], x), t->v[first + i]);
        copy_element(updated + i * size, &x, size);
    }
}

/* A swap that fails is only a load. */
void coop__ptx_update(ptx_thread *t, char *pointer, uint32_t first)
{
    const ptx_step *s = t->step;
    if (on_own_stack(t->self, pointer))
        coop__raise(t->self, "out-of-bounds", "an atomic cannot use a thread's own variable");
    if (HAS(s, cas) && t->self->trace) note_seed(t, pointer);
    begin_atomic(t, pointer);
    if (HAS(s, cas)) trace(t, pointer, ATOMIC_LOAD);
    if (t->self->trace && (!HAS(s, cas) || memcmp(pointer, &t->v[first], s->bytes) == 0))
        trace(t, pointer, ATOMIC_UPDATE);

    uint64_t old[MAX_ACCESS_WORDS], updated[MAX_ACCESS_WORDS];
    atomic_bool *held = lock(t, pointer);
    copy_element(old, pointer, s->bytes);
    compute(t, (char *)updated, (const char *)old, first, !coop__ptx_owner(t, pointer));
    bool changes = memcmp(old, updated, s->bytes) != 0;
    if (changes) copy_element(pointer, updated, s->bytes);
    unlock(held);
    note_unchecked_store(t->self, pointer, updated, s->bytes);
    coop__ptx_spread(t, 0, old);
    coop__end_atomic(t->self, pointer, changes);
}

/* red is atom without a result. */
static void update(ptx_thread *t)
{
    const ptx_step *s = t->step;
    uint32_t at = s->first[!HAS(s, red)];
    coop__ptx_update(t, coop__ptx_pointer(t, s->space, t->v[at], s->bytes), at + 1);
}

static void fence(ptx_thread *t)
{
    const ptx_step *s = t->step;
    coop_order order = s->is_strong ? s->order : COOP_ACQ_REL;
    t->has_fenced |= (order & COOP_RELEASE) != 0;
    t->block->has_fenced |= s->scope == COOP_GRID;
    visit(t);
    coop__fence(order, s->scope);
}

#define ATOM " relaxed|acquire|release|acq_rel? " ANY_SCOPE "? global|" ANY_SHARED "? L2::cache_hint? "
#define UPDATE(rest) \
    {"atom" ATOM rest, "T*=mT*l?", .run = update}, { "red" ATOM rest, "mT*l?", .run = update }

const ptx_form coop__ptx_atomics[] = {
    UPDATE("add u32|s32|u64|s64|f64"),
    UPDATE("add v2|v4? f32"),
    UPDATE("add noftz v2|v4|v8? " HALVES "|" BRAIN_HALVES),
    UPDATE("min|max noftz v2|v4|v8 " HALVES "|" BRAIN_HALVES),
    UPDATE("min|max u32|s32|u64|s64"),
    UPDATE("inc|dec u32"),
    UPDATE("and|or|xor b32|b64"),
    {"atom" ATOM "exch b32|b64|b128", "T=mTl?", .run = update},
    {"atom" ATOM "cas b128|" BITS, "T=mTT", .run = update},
    {"membar cta|gl|sys", "", .run = fence},
    {"fence sc|acq_rel|acquire|release? sync_restrict::shared::cta|sync_restrict::shared::cluster? " ANY_SCOPE, "",
     .run = fence},
    /* A barrier object's first state is released by the cluster's barrier, and every proxy sees the same memory. */
    {"fence mbarrier_init release cluster", .operands = ""},
    {"fence|membar proxy alias|async global|" ANY_SHARED "?", .operands = ""},
    {"fence proxy async::generic acquire|release sync_restrict::shared::cta|sync_restrict::shared::cluster cluster",
     .operands = ""},
    {0},
};
