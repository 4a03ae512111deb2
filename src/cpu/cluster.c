/* What the blocks of a cluster do together, and the barrier objects that they signal each other with. */
#include "checker.h"
#include "scheduler.h"

#include <string.h>

static void count_arrival(cpu_thread *self)
{
    cpu_cluster *cluster = self->block->cluster;
    if (--cluster->pending) return;
    TRACE(self, cluster_end_phase(self));
    cluster->phase++;
    cluster->pending = cluster->live_threads;
    for (uint32_t b = 0; b < launch_of(self)->cluster_blocks; b++)
        coop__wake_all(&cluster->blocks[b], &cluster->blocks[b].in_cluster_wait);
}

static void arrive(cpu_thread *self, bool relaxed)
{
    maybe_delay(self);
    if (self->in_cluster_barrier)
        coop__raise(self, "mismatch", "the thread arrives at its cluster's barrier again, without having waited");
    TRACE(self, cluster_arrive(self, relaxed));
    self->in_cluster_barrier = true;
    self->cluster_phase = self->block->cluster->phase;
    count_arrival(self);
}

void coop__cluster_arrive(void) { arrive(coop__current, false); }

void coop__cluster_arrive_relaxed(void) { arrive(coop__current, true); }

void coop__cluster_wait(void)
{
    cpu_thread *self = coop__current;
    if (!self->in_cluster_barrier)
        coop__raise(self, "mismatch", "the thread waits at its cluster's barrier without having arrived");
    if (self->cluster_phase == self->block->cluster->phase) coop__wait_in(self, &self->block->in_cluster_wait);
    self->in_cluster_barrier = false;
    TRACE(self, cluster_wait(self));
    maybe_delay(self);
}

void coop__leave_cluster_barrier(cpu_thread *self)
{
    cpu_cluster *cluster = self->block->cluster;
    cluster->live_threads--;
    if (!self->in_cluster_barrier || self->cluster_phase != cluster->phase) count_arrival(self);
}

static cpu_block *peer(cpu_thread *self, uint32_t rank)
{
    uint32_t blocks = launch_of(self)->cluster_blocks;
    if (rank >= blocks) coop__raise(self, "bad-rank", "there is no block %u in a cluster of %u", rank, blocks);
    return &self->block->cluster->blocks[rank];
}

void *coop__cluster_map(const void *shared, coop__u32 block)
{
    cpu_thread *self = coop__current;
    char *mapped =
        peer(self, block)->shared + coop__shared_offset(self, shared, 0, "the pointer to map to another block");
    TRACE(self, map(self, mapped));
    return mapped;
}

/* A barrier object's eight bytes. `mark` tells it from garbage. */
typedef struct __attribute__((may_alias)) {
    unsigned arrivals : 16, pending : 16;
    signed bytes : 21;
    unsigned parity : 1, mark : 10;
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

static void end_phase_if_done(cpu_thread *self, cpu_block *owner, mbarrier *barrier)
{
    if (barrier->pending || barrier->bytes) return;
    TRACE(self, mbarrier(self, barrier, MBARRIER_END_PHASE, COOP_BLOCK));
    barrier->pending = barrier->arrivals;
    barrier->parity = !barrier->parity;
    coop__wake_all(owner, &owner->in_mbarrier_wait);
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

/* As on a GPU, a thread that sleeps through two phases misses both. */
void coop__mbarrier_wait(coop__u64 *barrier, coop__u32 parity, coop_level scope)
{
    cpu_thread *self = coop__current;
    maybe_delay(self);
    const mbarrier *state = use_mbarrier(self, self->block, barrier, MBARRIER_LOOK, scope);
    while (state->parity == (parity & 1)) coop__wait_in(self, &self->block->in_mbarrier_wait);
    TRACE(self, mbarrier(self, state, MBARRIER_ACQUIRE, scope));
    maybe_delay(self);
}

void coop__push(coop__u32 *slot, coop__u32 word, coop__u64 *barrier, coop__u32 block)
{
    cpu_thread *self = coop__current;
    maybe_delay(self);
    cpu_block *owner = peer(self, block);
    char *remote = owner->shared + coop__shared_offset(self, slot, sizeof word, "the slot of a pushed word");
    TRACE(self, store(self, remote, sizeof word));
    memcpy(remote, &word, sizeof word);
    mbarrier *state = use_mbarrier(self, owner, barrier, MBARRIER_ARRIVE, COOP_CLUSTER);
    count_bytes(state, -(int)sizeof word);
    end_phase_if_done(self, owner, state);
}
