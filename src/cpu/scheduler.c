#include "scheduler.h"

_Thread_local cpu_thread *coop__current;

/* The lowest of the bits, or under a seed any of them. */
static inline uint32_t pick_bit(cpu_worker *worker, uint32_t bits)
{
    if (!worker->shuffling) return lowest_bit(bits);
    uint32_t start = next_random(worker) % 32;
    return bits >> start ? start + lowest_bit(bits >> start) : lowest_bit(bits);
}

static cpu_thread *take_lane(cpu_warp *warp, uint32_t lane)
{
    warp->ready &= ~(1U << lane);
    return &warp->threads[lane];
}

/* A thread of `warp` if it has one ready, else of another warp, else null. */
static cpu_thread *choose(cpu_worker *worker, cpu_block *block, cpu_warp *warp)
{
    while (!warp->ready && !(warp->converging && coop__converge(warp))) {
        block->ready_warps &= ~(1U << warp->id);
        if (!block->ready_warps || atomic_load_explicit(&worker->launch->state, memory_order_relaxed) == FAULTED)
            return NULL;
        warp = &block->warps[pick_bit(worker, block->ready_warps)];
    }
    return take_lane(warp, pick_bit(worker, warp->ready));
}

void coop__run_block(cpu_worker *worker, cpu_block *block)
{
    coop__current = choose(worker, block, &block->warps[pick_bit(worker, block->ready_warps)]);
    if (coop__current) coop__fiber_switch(&worker->fiber, coop__current->fiber);
}

/* A seeded schedule mostly stays in the warp too, so that it gets well ahead before another has a turn. */
__attribute__((noinline)) static void suspend_slowly(cpu_thread *self)
{
    enum { LEAVE_WARP_ODDS = 64 };
    cpu_worker *worker = self->worker;
    bool leaves = worker->shuffling && next_random(worker) % LEAVE_WARP_ODDS == 0;
    cpu_thread *next = leaves ? NULL : choose(worker, self->block, self->warp);
    if (next == self) return;
    coop__current = next;
    coop__fiber_switch(self->fiber, next ? next->fiber : &worker->fiber);
}

void coop__suspend(cpu_thread *self)
{
    cpu_warp *warp = self->warp;
    if (!warp->ready || self->worker->shuffling) {
        suspend_slowly(self);
        return;
    }
    coop__current = take_lane(warp, lowest_bit(warp->ready));
    coop__fiber_switch(self->fiber, coop__current->fiber);
}

void coop__abandon(cpu_thread *self)
{
    coop__current = NULL;
    coop__fiber_switch(self->fiber, &self->worker->fiber);
    __builtin_unreachable();
}

void coop__wait_in(cpu_thread *self, thread_set *set)
{
    add_to_set(set, self);
    coop__suspend(self);
}

void coop__wake_all(cpu_block *block, thread_set *set)
{
    FOR_EACH_BIT (w, set->warps) {
        block->warps[w].ready |= set->lanes[w];
        set->lanes[w] = 0;
    }
    block->ready_warps |= set->warps;
    set->warps = 0;
}

void coop__poll(cpu_thread *self)
{
    self->worker->polled = true;
    coop__wait_in(self, &self->block->polling);
}

/* A nap lasts whole rounds, in each of which everything else runs until it has to wait. */
void coop__delay_at_random(cpu_thread *self)
{
    enum { YIELD_ODDS = 8, LONG_NAP_ODDS = 8, LONG_NAP_ROUNDS = 24 };
    cpu_worker *worker = self->worker;
    uint32_t nap_odds = self->warp->nap_odds;
    if (nap_odds && next_random(worker) % nap_odds == 0) {
        uint32_t rounds = next_random(worker) % LONG_NAP_ODDS ? 1 : 1 + next_random(worker) % LONG_NAP_ROUNDS;
        self->warp->napping |= self->lane_bit;
        while (rounds--) coop__wait_in(self, &self->block->polling);
        self->warp->napping &= ~self->lane_bit;
    } else if (next_random(worker) % YIELD_ODDS == 0) {
        self->warp->ready |= self->lane_bit;
        coop__suspend(self);
    }
}

void coop__visit(coop__site site)
{
    cpu_thread *self = coop__current;
    if (site) self->site = site;
    maybe_delay(self);
}

coop__u32 coop__read_register(coop__register which, int axis)
{
    cpu_thread *self = coop__current;
    /* Nearly every kernel comes here, which catches a frame so large that it stepped over the guard. */
    if ((char *)__builtin_frame_address(0) < self->fiber->low)
        coop__raise_overflow(self, (char *)__builtin_return_address(0) - 1);
    switch (which) {
    case COOP__THREAD_IDX: return self->index[axis];
    case COOP__BLOCK_IDX: return self->block->index[axis];
    case COOP__BLOCK_DIMS: return launch_of(self)->config->block[axis];
    case COOP__GRID_DIMS: return launch_of(self)->config->grid[axis];
    default: return launch_of(self)->config->cluster[axis];
    }
}
