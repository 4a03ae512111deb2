/* Barrier objects, with which a block's threads, and a cluster's blocks, signal each other. */
#include "checker.h"
#include "scheduler.h"

#include <string.h>

/* A barrier object's eight bytes. `mark` tells it from garbage. */
typedef struct __attribute__((may_alias)) {
    unsigned arrivals : 16, pending : 16;
    signed bytes : 21;
    unsigned parity : 1, has_copies : 1, mark : 9;
} mbarrier;

enum { MBARRIER_MARK = 0x1d3, MAX_ARRIVALS = 0xffff };

static mbarrier *find_mbarrier(cpu_thread *self, const cpu_block *owner, const coop__u64 *local)
{
    return (mbarrier *)(void *)(owner->shared + coop__shared_offset(self, local, sizeof *local, "a barrier object"));
}

static mbarrier *use_mbarrier(cpu_thread *self, const cpu_block *owner, const coop__u64 *local, mbarrier_event event,
                              coop_level scope)
{
    mbarrier *barrier = find_mbarrier(self, owner, local);
    TRACE(self, mbarrier(self, barrier, event, scope));
    if (barrier->mark != MBARRIER_MARK)
        coop__raise(self, "uninitialized", "a barrier object is used before it is set up");
    return barrier;
}

static void count_bytes(mbarrier *barrier, int bytes)
{
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion" /* the hardware's count is as narrow */
    barrier->bytes += bytes;
#pragma GCC diagnostic pop
}

/* Copies land only when all have arrived and some thread waits. So with copies, the waiters are woken to end the phase.
 */
static void end_phase_if_done(cpu_thread *self, cpu_block *owner, mbarrier *barrier)
{
    if (barrier->pending || barrier->bytes) return;
    coop__wake_all(owner, &owner->in_mbarrier_wait);
    if (barrier->has_copies) return;
    TRACE(self, mbarrier(self, barrier, MBARRIER_END_PHASE, COOP_BLOCK));
    barrier->pending = barrier->arrivals;
    barrier->parity = !barrier->parity;
}

void coop__mbarrier_init(coop__u64 *barrier, coop__u32 arrivals)
{
    cpu_thread *self = coop__current;
    if (arrivals < 1 || arrivals > MAX_ARRIVALS)
        coop__raise(self, "bad-group", "a barrier object cannot count %u arrivals", arrivals);
    mbarrier *state = find_mbarrier(self, self->block, barrier);
    TRACE(self, mbarrier(self, state, MBARRIER_INIT, COOP_BLOCK));
    *state = (mbarrier){.arrivals = (uint16_t)arrivals, .pending = (uint16_t)arrivals, .mark = MBARRIER_MARK};
}

/* Returns the parity of the phase that the arrival is part of. */
static unsigned arrive_at_mbarrier(const coop__u64 *barrier, coop__u32 bytes)
{
    cpu_thread *self = coop__current;
    maybe_delay(self);
    mbarrier *state = use_mbarrier(self, self->block, barrier, MBARRIER_ARRIVE, COOP_BLOCK);
    if (!state->pending) coop__raise(self, "mismatch", "more threads arrive at a barrier object than it counts");
    unsigned parity = state->parity;
    state->pending--;
    count_bytes(state, (int)bytes);
    end_phase_if_done(self, self->block, state);
    return parity;
}

void coop__mbarrier_expect(coop__u64 *barrier, coop__u32 bytes) { arrive_at_mbarrier(barrier, bytes); }

coop__u64 coop__mbarrier_arrive(coop__u64 *barrier) { return arrive_at_mbarrier(barrier, 0); }

void coop__expect_copies(cpu_thread *self, const coop__u64 *barrier)
{
    use_mbarrier(self, self->block, barrier, MBARRIER_LOOK, COOP_BLOCK)->has_copies = true;
}

/* As on a GPU, a thread that sleeps through two phases misses both. */
void coop__mbarrier_wait(coop__u64 *barrier, coop__u32 parity, coop_level scope)
{
    cpu_thread *self = coop__current;
    maybe_delay(self);
    mbarrier *state = use_mbarrier(self, self->block, barrier, MBARRIER_LOOK, scope);
    while (state->parity == (parity & 1)) {
        if (state->pending || !state->has_copies) {
            coop__wait_in(self, &self->block->in_mbarrier_wait);
            continue;
        }
        coop__land_copies(self, barrier);
        state->has_copies = false;
        end_phase_if_done(self, self->block, state);
    }
    TRACE(self, mbarrier(self, state, MBARRIER_ACQUIRE, scope));
    maybe_delay(self);
}

void coop__push(coop__u32 *slot, coop__u32 word, coop__u64 *barrier, coop__u32 block)
{
    cpu_thread *self = coop__current;
    maybe_delay(self);
    cpu_block *owner = coop__peer(self, block);
    char *remote = owner->shared + coop__shared_offset(self, slot, sizeof word, "the slot of a pushed word");
    TRACE(self, store(self, remote, sizeof word));
    memcpy(remote, &word, sizeof word);
    mbarrier *state = use_mbarrier(self, owner, barrier, MBARRIER_ARRIVE, COOP_CLUSTER);
    count_bytes(state, -(int)sizeof word);
    end_phase_if_done(self, owner, state);
}
