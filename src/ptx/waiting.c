/* Threads that wait for others of their block, and why they would wait for ever. */
#include "thread.h"

void coop__ptx_wake(ptx_thread *t, uint32_t warp, uint32_t lanes)
{
    cpu_block *block = t->self->block;
    if (warp == t->self->warp->id) lanes &= ~t->self->lane_bit;
    t->block->blocked -= bit_count(lanes);
    block->warps[warp].ready |= lanes;
    block->ready_warps |= 1U << warp;
}

static phrase where(const ptx_thread *t)
{
    const coop__source *line = &sites_of(t, t->step)->source;
    return coop__phrase("%s at %s:%d", t->step->form->call, line->file, line->line);
}

_Noreturn static void explain_exchange(ptx_thread *t)
{
    uint32_t absent = 0, named = t->members & t->self->warp->existing & ~t->warp->exited;
    FOR_EACH_BIT (lane, named) {
        const ptx_thread *other = t->warp->lanes[lane];
        if (!(t->warp->exchanging >> lane & 1) || !coop__ptx_same_exchange(t, other)) absent |= 1U << lane;
    }
    const ptx_thread *other = t->warp->lanes[lowest_bit(absent)];
    bool exchanges = t->warp->exchanging >> lowest_bit(absent) & 1;
    coop__raise(t->self, "mismatch",
                "%s with the mask 0x%08x waits for lanes %s, but lane %u waits in %s%s; name in a mask only the lanes "
                "that make the same call",
                t->step->form->call, t->members, coop__bit_ranges(&absent, 1).text, lowest_bit(absent),
                where(other).text, exchanges ? coop__phrase(" with the mask 0x%08x", other->members).text : "");
}

_Noreturn static void explain_barrier(ptx_thread *t)
{
    const ptx_block *block = t->block;
    const cpu_block *cpu = t->self->block;
    const ptx_barrier *barrier = block->barriers;
    while (!(barrier->lanes[t->self->warp->id] & t->self->lane_bit)) barrier++;
    uint32_t id = (uint32_t)(barrier - block->barriers), warps = launch_of(t->self)->block_warps;
    uint32_t gone = low_bits(warps) & ~block->live_warps, wanted = barrier->threads / COOP_WARP_SIZE;
    if (gone && wanted && barrier->arrivals + bit_count(gone) >= wanted)
        coop__raise(t->self, "exited",
                    "barrier %u counts %u threads, and so waits for warps %s, which returned; keep those warps until "
                    "the barrier, or lower its count",
                    id, barrier->threads, coop__bit_ranges(&gone, 1).text);
    FOR_EACH_BIT (w, block->live_warps) {
        uint32_t elsewhere = cpu->warps[w].existing & ~block->warps[w].exited & ~barrier->lanes[w];
        if (!elsewhere) continue;
        coop__raise(t->self, "mismatch", "%s waits at barrier %u for thread %u, which waits at another, in %s",
                    t->step->form->call, id, w * COOP_WARP_SIZE + lowest_bit(elsewhere),
                    where(block->warps[w].lanes[lowest_bit(elsewhere)]).text);
    }
    coop__raise(t->self, "mismatch", "barrier %u counts %u threads, but the block has only %u", id, barrier->threads,
                launch_of(t->self)->block_threads);
}

/* Every thread that is left waits. One in a warp's instruction tells best why, so that one is woken to say it. */
static ptx_thread *choose_witness(ptx_block *block, const cpu_block *cpu)
{
    block->is_stuck = true;
    FOR_EACH_BIT (w, block->live_warps)
        if (block->warps[w].exchanging) return block->warps[w].lanes[lowest_bit(block->warps[w].exchanging)];
    uint32_t w = lowest_bit(block->live_warps);
    return block->warps[w].lanes[lowest_bit(cpu->warps[w].existing & ~block->warps[w].exited)];
}

/* True if the caller is the witness. */
static bool call_witness(ptx_thread *t)
{
    const ptx_thread *witness = choose_witness(t->block, t->self->block);
    coop__ptx_wake(t, witness->self->warp->id, witness->self->lane_bit);
    return witness == t;
}

void coop__ptx_block(ptx_thread *t)
{
    if (++t->block->blocked < t->block->live || !call_witness(t)) coop__suspend(t->self);
    if (!t->block->is_stuck) return;
    if (t->warp->exchanging & t->self->lane_bit) explain_exchange(t);
    explain_barrier(t);
}

void coop__ptx_leave(ptx_thread *t)
{
    ptx_block *block = t->block;
    if (t->copies.first || t->bulk_copies.first) coop__ptx_land_own(t);
    t->warp->exited |= t->self->lane_bit;
    if (t->warp->exited == t->self->warp->existing) block->live_warps &= ~(1U << t->self->warp->id);
    block->live--;
    if (t->warp->exchanging) coop__ptx_excuse_lane(t);
    if (block->open_barriers) coop__ptx_excuse_thread(t);
    if (!block->live)
        coop__ptx_land_deferred(block, NULL);
    else if (block->blocked == block->live)
        call_witness(t);
}
