/* A block's sixteen hardware barriers. As on a GPU, they count a warp once all its lanes have arrived. */
#include "checker.h"
#include "scheduler.h"

static void release(cpu_thread *self, hardware_barrier *barrier)
{
    cpu_block *block = self->block;
    uint32_t warps = barrier->whole_warps;
    TRACE(self, barrier(self, warps, barrier->waiting.lanes + lowest_bit(warps)));
    FOR_EACH_BIT (w, warps) {
        block->warps[w].ready |= barrier->waiting.lanes[w];
        barrier->waiting.lanes[w] = 0;
    }
    self->warp->ready &= ~self->lane_bit;
    block->ready_warps |= warps;
    barrier->waiting.warps &= ~warps;
    barrier->whole_warps = 0;
    barrier->last_votes = barrier->votes;
    barrier->votes = 0;
}

/* The aligned form is undefined unless a warp's lanes all execute the same instruction. */
static void check_aligned(cpu_thread *self, uint32_t arrived_lanes)
{
    const cpu_thread *other = &self->warp->threads[lowest_bit(arrived_lanes)];
    if (other->site != self->site)
        coop__raise(self, "mismatch", "a warp must reach this barrier from one statement, but thread %u came from %s",
                    other->id, coop__call_name(other->site).text);
}

static inline void arrive(cpu_thread *self, uint32_t id, uint32_t warps, bool aligned, bool counts)
{
    hardware_barrier *barrier = &self->block->barriers[id];
    const cpu_warp *warp = self->warp;
    if (!barrier->waiting.warps) {
        barrier->first = self;
        barrier->expected = warps;
        barrier->counts = counts;
    } else if (barrier->expected != warps || barrier->counts != counts) {
        coop__raise(self, "mismatch", "thread %u uses hardware barrier %u in another way, in %s", barrier->first->id,
                    id, coop__call_name(barrier->first->site).text);
    }
    if (aligned && barrier->waiting.lanes[warp->id]) check_aligned(self, barrier->waiting.lanes[warp->id]);

    add_to_set(&barrier->waiting, self);
    bool warp_is_whole = barrier->waiting.lanes[warp->id] == warp->existing;
    if (warp_is_whole) barrier->whole_warps |= 1U << warp->id;
    if (warp_is_whole && bit_count(barrier->whole_warps) == warps)
        release(self, barrier);
    else
        coop__suspend(self);
    maybe_delay(self);
}

void coop__block_barrier(bool aligned)
{
    cpu_thread *self = coop__current;
    arrive(self, 0, launch_of(self)->block_warps, aligned, false);
}

coop__u32 coop__block_barrier_count(bool predicate)
{
    cpu_thread *self = coop__current;
    self->block->barriers[0].votes += predicate;
    arrive(self, 0, launch_of(self)->block_warps, true, true);
    return self->block->barriers[0].last_votes; /* which stands until this thread arrives again */
}

void coop__named_barrier(coop__u32 id, coop__u32 lowest_id, coop__u32 ids, coop__u32 threads, bool aligned)
{
    cpu_thread *self = coop__current;
    if (id - lowest_id >= ids || lowest_id < 1 || lowest_id + ids > HARDWARE_BARRIERS)
        coop__raise(self, "bad-group", "named barrier %u must be among the %u from %u, and those within 1 to 15", id,
                    ids, lowest_id);
    if (!threads || threads % COOP_WARP_SIZE || self->warp->existing != COOP__ALL_LANES)
        coop__raise(self, "bad-group", "a named barrier takes whole warps, not %u threads with a warp of %u", threads,
                    bit_count(self->warp->existing));
    arrive(self, id, threads / COOP_WARP_SIZE, aligned, false);
}

void coop__mark_arrival(void) { TRACE(coop__current, mark_arrival(coop__current)); }

void coop__rewind_to_arrival(bool on) { TRACE(coop__current, rewind_to_arrival(coop__current, on)); }
