/* How barriers order memory: a warp's, a block's, a cluster's, and barrier objects. */
#include "order.h"

#include "access.h"
#include "releases.h"
#include "shadow.h"
#include "stray.h"

bool coop__call_promises_order(const cpu_thread *self) { return !self->site || self->site->orders; }

void coop__trace_barrier(cpu_thread *self, uint32_t warps, const uint32_t *lanes)
{
    clock_store *clocks = &trace_of(self)->clocks;
    const cpu_block *block = self->block;
    traced_thread *threads = block->threads->trace;
    uint32_t lowest = lowest_bit(warps);
    bool promised = coop__call_promises_order(self);
    knowledge joint = {0}, last = {0}; /* most members come with the same knowledge */

    FOR_EACH_BIT (w, warps) {
        uint32_t epochs[COOP_WARP_SIZE] = {0};
        FOR_EACH_BIT (lane, lanes[w - lowest]) {
            traced_thread *thread = &threads[w * COOP_WARP_SIZE + lane];
            knowledge known = thread->now.known;
            if (known.real != last.real || known.promised != last.promised)
                coop__learn(clocks, &joint, known, promised);
            last = known;
            epochs[lane] = thread->now.epoch;
            tick(thread);
        }
        coop__learn_epochs(clocks, &joint, block->trace->first_warp + w, epochs, promised);
    }
    FOR_EACH_BIT (w, warps) {
        FOR_EACH_BIT (lane, lanes[w - lowest]) {
            knowledge *known = &threads[w * COOP_WARP_SIZE + lane].now.known;
            assign_node(clocks, &known->real, joint.real);
            if (promised) assign_node(clocks, &known->promised, joint.promised);
        }
    }
    forget(clocks, &joint);
}

/* The thread skips some epochs, which the barrier in its wait will use: they come before all that it does next. */
void coop__trace_mark_arrival(cpu_thread *self)
{
    enum { EPOCHS_FOR_THE_WAIT = 32 };
    traced_thread *thread = self->trace;
    assign_clock(&trace_of(self)->clocks, &thread->other_time, thread->now);
    for (int i = 0; i < EPOCHS_FOR_THE_WAIT; i++) tick(thread);
}

void coop__trace_rewind(cpu_thread *self, bool on)
{
    clock_store *clocks = &trace_of(self)->clocks;
    traced_thread *thread = self->trace;
    if (!thread->other_time.epoch) return;
    thread->last_acquired = 0;
    if (on) {
        vector_clock real = thread->now;
        thread->now = thread->other_time;
        thread->other_time = real;
        thread->last_epoch = real.epoch - 1;
    } else {
        coop__join(clocks, &thread->now, &thread->other_time, true);
        clear_clock(clocks, &thread->other_time);
        thread->last_epoch = IN_FLIGHT - 1;
    }
}

/* A relaxed arrival passes on nothing that the thread has learned, and nothing after its last coop__mbarrier_init. */
void coop__trace_cluster_arrive(cpu_thread *self, bool relaxed)
{
    traced_thread *thread = self->trace;
    vector_clock released = relaxed ? (vector_clock){{0}, thread->now.thread, thread->init_epoch} : thread->now;
    coop__join(&trace_of(self)->clocks, &self->block->cluster->trace->arriving, &released, true);
    tick(thread);
}

static void end_phase(clock_store *clocks, vector_clock *arriving, knowledge *arrived)
{
    coop__learn_clock(clocks, arrived, arriving, true);
    clear_clock(clocks, arriving);
}

void coop__trace_cluster_end_phase(cpu_thread *self)
{
    traced_cluster *cluster = self->block->cluster->trace;
    end_phase(&trace_of(self)->clocks, &cluster->arriving, &cluster->arrived);
}

void coop__trace_cluster_wait(cpu_thread *self)
{
    coop__learn(&trace_of(self)->clocks, &self->trace->now.known, self->block->cluster->trace->arrived,
                coop__call_promises_order(self));
}

static mbarrier_clocks *clocks_of(cpu_thread *self, const void *barrier, bool *remote)
{
    probe p = {.trace = trace_of(self), .region = coop__find_region(self, barrier, sizeof(coop__u64), true, NULL)};
    if (!p.region) return NULL;
    p.offset = (size_t)((const char *)barrier - p.region->start);
    shadow_slot *slot = coop__make_slot(&p, SIGNALS);
    if (!slot->mbarrier) {
        slot->mbarrier = coop__pool_take(&p.trace->pool, sizeof *slot->mbarrier);
        *slot->mbarrier = (mbarrier_clocks){0};
    }
    *remote = p.region->owner != self->block;
    return slot->mbarrier;
}

void coop__trace_mbarrier(cpu_thread *self, const void *barrier, mbarrier_event event, coop_level level)
{
    clock_store *store = &trace_of(self)->clocks;
    traced_thread *thread = self->trace;
    if (event == MBARRIER_INIT) {
        coop__trace_store(self, barrier, sizeof(coop__u64));
        thread->init_epoch = thread->now.epoch;
        tick(thread);
        return;
    }
    bool accesses = event == MBARRIER_ARRIVE || event == MBARRIER_LOOK;
    if (accesses) /* the hardware makes it atomic for the whole cluster, whatever it orders */
        coop__trace_atomic_access(self, barrier, sizeof(coop__u64),
                                  event == MBARRIER_LOOK ? ATOMIC_LOAD : ATOMIC_UPDATE, CLUSTER_SCOPE);
    bool remote = false;
    mbarrier_clocks *clocks = clocks_of(self, barrier, &remote);
    if (!clocks) return;
    if (event == MBARRIER_ARRIVE) coop__join(store, &clocks->arriving[remote], &thread->now, true);
    for (int i = 0; i < 2; i++) {
        if (event == MBARRIER_END_PHASE) end_phase(store, &clocks->arriving[i], &clocks->arrived[i]);
        if (event == MBARRIER_ACQUIRE && (i == 0 || level >= COOP_CLUSTER))
            coop__learn(store, &thread->now.known, clocks->arrived[i], coop__call_promises_order(self));
    }
    if (event == MBARRIER_ARRIVE) tick(thread);
}
