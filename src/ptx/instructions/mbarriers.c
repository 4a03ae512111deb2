/* Barrier objects. A phase ends when no arrival and no byte is outstanding. An arrival's token is the state before it.
 */
#include "ptx/thread.h"

typedef struct __attribute__((may_alias)) {
    uint64_t arrivals : 20, pending : 20;
    int64_t bytes : 21;
    uint64_t parity : 1, mark : 2; /* the mark tells it from garbage */
} mbarrier;

enum { MARK = 2, MAX_COUNT = (1 << 20) - 1 };

void *coop__ptx_barrier_object(ptx_thread *t, ptx_space space, uint64_t address)
{
    char *pointer = coop__ptx_pointer(t, space, address, sizeof(mbarrier));
    if (!coop__ptx_owner(t, pointer))
        coop__raise(t->self, "out-of-bounds", "a barrier object must be in shared memory");
    return pointer;
}

static void check_mark(const mbarrier *barrier)
{
    if (barrier->mark != MARK)
        coop__raise(coop__current, "uninitialized", "a barrier object is used before it is set up");
}

void coop__ptx_signal(cpu_thread *thread, void *object, int arrivals, int bytes)
{
    mbarrier *barrier = object;
    TRACE(thread, mbarrier(thread, barrier, MBARRIER_ARRIVE, COOP_BLOCK));
    check_mark(barrier);
    int64_t pending = (int64_t)barrier->pending - arrivals, outstanding = (int64_t)barrier->bytes + bytes;
    if (pending < 0 || pending > MAX_COUNT || outstanding < -MAX_COUNT || outstanding > MAX_COUNT)
        coop__raise(coop__current, "mismatch", "more threads or bytes arrive at a barrier object than it counts");
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion" /* both were just seen to fit */
    barrier->pending = (uint64_t)pending;
    barrier->bytes = outstanding;
#pragma GCC diagnostic pop
    thread->worker->progressed = true;
    if (pending || outstanding) return;
    TRACE(thread, mbarrier(thread, barrier, MBARRIER_END_PHASE, COOP_BLOCK));
    barrier->pending = barrier->arrivals;
    barrier->parity = !barrier->parity;
}

/* The address is operand i. */
static mbarrier *object_at(ptx_thread *t, int i)
{
    mbarrier *barrier = coop__ptx_barrier_object(t, t->step->space, t->v[i]);
    maybe_delay(t->self);
    return barrier;
}

static int count_at(ptx_thread *t, int i)
{
    if (t->v[i] > MAX_COUNT) coop__raise(t->self, "bad-group", "a barrier object cannot count %u", (uint32_t)t->v[i]);
    return (int)t->v[i];
}

static void initialize(ptx_thread *t)
{
    mbarrier *barrier = object_at(t, 0);
    uint64_t count = (uint64_t)count_at(t, 1);
    if (!count) coop__raise(t->self, "bad-group", "a barrier object must count at least one arrival");
    TRACE(t->self, mbarrier(t->self, barrier, MBARRIER_INIT, COOP_BLOCK));
    *barrier = (mbarrier){.arrivals = count & MAX_COUNT, .pending = count & MAX_COUNT, .mark = MARK};
}

/*
 * Copies that nobody waited for land first, or they would find it gone. This counts as an atomic, since cuda::pipeline
 * lets one lane do it for others that it has only seen converge.
 */
static void invalidate(ptx_thread *t)
{
    mbarrier *barrier = object_at(t, 0);
    coop__ptx_land_deferred(t->block, barrier);
    TRACE(t->self, mbarrier(t->self, barrier, MBARRIER_LOOK, COOP_BLOCK));
    *barrier = (mbarrier){0};
}

static void arrive(ptx_thread *t)
{
    const ptx_step *s = t->step;
    mbarrier *barrier = object_at(t, 1);
    int count = s->operands == 3 ? count_at(t, 2) : 1, arrivals = HAS(s, expect_tx) ? 1 : count;
    TRACE(t->self, mbarrier(t->self, barrier, MBARRIER_LOOK, COOP_BLOCK));
    memcpy(t->v, barrier, sizeof *barrier);
    if (HAS(s, arrive_drop)) barrier->arrivals = (barrier->arrivals - (uint64_t)arrivals) & MAX_COUNT;
    coop__ptx_signal(t->self, barrier, arrivals, HAS(s, expect_tx) ? count : 0);
}

static void count_bytes(ptx_thread *t)
{
    mbarrier *barrier = object_at(t, 0);
    coop__ptx_signal(t->self, barrier, 0, HAS(t->step, expect_tx) ? count_at(t, 1) : -count_at(t, 1));
}

static mbarrier token_at(const ptx_thread *t, int i)
{
    mbarrier token;
    memcpy(&token, &t->v[i], sizeof token);
    return token;
}

/* Without a scope, it acquires within the block. A test that fails lets the others run. */
static void test(ptx_thread *t)
{
    const ptx_step *s = t->step;
    cpu_thread *self = t->self;
    mbarrier *barrier = object_at(t, 1);
    coop_level scope = s->scope == COOP_CLUSTER ? COOP_CLUSTER : COOP_BLOCK;
    coop__ptx_land_deferred(t->block, barrier);
    TRACE(self, mbarrier(self, barrier, MBARRIER_LOOK, scope));
    check_mark(barrier);
    t->v[0] = barrier->parity != (HAS(s, parity) ? t->v[2] & 1 : token_at(t, 2).parity);
    if (t->v[0])
        TRACE(self, mbarrier(self, barrier, MBARRIER_ACQUIRE, scope));
    else
        coop__poll(self);
}

static void pending_count(ptx_thread *t) { t->v[0] = token_at(t, 1).pending; }

#define ORDERED(order) " " order "|relaxed? cta|cluster? "

const ptx_form coop__ptx_mbarriers[] = {
    {"mbarrier init " OWN_SHARED "? b64", "mw", .run = initialize},
    {"mbarrier inval " OWN_SHARED "? b64", "m", .run = invalidate},
    {"mbarrier arrive|arrive_drop noComplete?" ORDERED("release") ANY_SHARED "? b64", "l=mw?", .run = arrive},
    {"mbarrier arrive|arrive_drop expect_tx" ORDERED("release") ANY_SHARED "? b64", "l=mw", .run = arrive},
    {"mbarrier expect_tx|complete_tx relaxed? cta|cluster? " ANY_SHARED "? b64", "mw", .run = count_bytes},
    {"mbarrier test_wait|try_wait parity?" ORDERED("acquire") OWN_SHARED "? b64", "p=mlw?", .run = test,
     .call = "a barrier object's wait"},
    {"mbarrier pending_count b64", "w=l", .run = pending_count},
    {0},
};
