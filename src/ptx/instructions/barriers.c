/* A block's sixteen barriers, and its cluster's. A warp counts once all its lanes have arrived or returned. */
#include "ptx/thread.h"

#include "check/warnings.h"

#include <string.h>

static bool is_aligned(const ptx_step *s) { return HAS(s, bar) || HAS(s, aligned); }

static void order_memory(ptx_thread *t, ptx_barrier *barrier)
{
    const cpu_block *block = t->self->block;
    uint32_t warps = barrier->threads ? barrier->whole_warps : low_bits(launch_of(t->self)->block_warps);
    uint32_t lanes[MAX_WARPS];
    if (!warps) return;
    FOR_EACH_BIT (w, warps) lanes[w] = block->warps[w].existing;
    coop__trace_departure(block->warps[lowest_bit(warps)].threads, &barrier->released);
    coop__cpu_checker->barrier(t->self, warps, lanes + lowest_bit(warps));
}

/* The predicate is the last operand, and the result the first. */
static void count_votes(const ptx_block *block, const ptx_barrier *barrier)
{
    uint32_t ayes = 0, voters = 0;
    FOR_EACH_BIT (w, barrier->whole_warps) {
        FOR_EACH_BIT (lane, barrier->lanes[w]) {
            const ptx_thread *voter = block->warps[w].lanes[lane];
            ayes += voter->v[voter->step->operands - 1] != 0;
            voters++;
        }
    }
    FOR_EACH_BIT (w, barrier->whole_warps) {
        FOR_EACH_BIT (lane, barrier->lanes[w]) {
            ptx_thread *voter = block->warps[w].lanes[lane];
            voter->v[0] = HAS(voter->step, and) ? ayes == voters : ayes;
        }
    }
}

static void complete_if_full(ptx_thread *t, ptx_barrier *barrier)
{
    ptx_block *block = t->block;
    uint32_t wanted = barrier->threads ? barrier->threads / COOP_WARP_SIZE : bit_count(block->live_warps);
    if (barrier->arrivals < wanted && block->live) return;
    if (t->self->trace) order_memory(t, barrier);
    if (HAS(barrier->first, red)) count_votes(block, barrier);
    FOR_EACH_BIT (w, barrier->whole_warps) {
        coop__ptx_wake(t, w, barrier->lanes[w]);
        barrier->lanes[w] = 0;
    }
    barrier->warps &= ~barrier->whole_warps;
    barrier->whole_warps = barrier->arrivals = 0;
    if (!barrier->warps) block->open_barriers &= ~(1U << (barrier - block->barriers));
}

/* Counts the caller's warp if it has just become whole. One that only arrives goes on at once. */
static void count_warp(ptx_thread *t, ptx_barrier *barrier)
{
    const cpu_warp *warp = t->self->warp;
    uint32_t lanes = barrier->lanes[warp->id];
    if (!lanes || (lanes | t->warp->exited) != warp->existing) return;
    barrier->arrivals++;
    if (!HAS(t->warp->lanes[lowest_bit(lanes)]->step, arrive)) {
        barrier->whole_warps |= 1U << warp->id;
        return;
    }
    FOR_EACH_BIT (lane, t->self->trace ? warp->existing : 0)
        coop__trace_arrival(&warp->threads[lane], &barrier->released);
    coop__ptx_wake(t, warp->id, lanes);
    barrier->lanes[warp->id] = 0;
    barrier->warps &= ~(1U << warp->id);
}

void coop__ptx_excuse_thread(ptx_thread *t)
{
    FOR_EACH_BIT (id, t->block->open_barriers) {
        count_warp(t, &t->block->barriers[id]);
        complete_if_full(t, &t->block->barriers[id]);
    }
}

static void check_agreement(ptx_thread *t, const ptx_barrier *barrier, uint32_t threads)
{
    const ptx_step *s = t->step;
    uint32_t lanes = barrier->lanes[t->self->warp->id];
    const ptx_thread *neighbor = lanes ? t->warp->lanes[lowest_bit(lanes)] : NULL;
    if (neighbor && neighbor->step != s && (is_aligned(s) || is_aligned(neighbor->step)))
        coop__raise(
            t->self, "mismatch",
            "lanes of one warp wait in different barriers, which hangs: this thread in %s, and thread %u in the "
            "one at %s:%d; move it to where the whole block passes",
            s->form->call, neighbor->self->id, neighbor->self->site->file, neighbor->self->site->line);
    if (barrier->first == s && barrier->threads == threads) return;

    coop__site other = barrier->first_site;
    uint32_t all = launch_of(t->self)->block_warps * COOP_WARP_SIZE;
    if ((barrier->threads ? barrier->threads : all) != (threads ? threads : all)
        || HAS(s, red) != HAS(barrier->first, red))
        coop__raise(t->self, "mismatch", "%s meets %s at %s:%d, which uses that barrier with another count or purpose",
                    s->form->call, barrier->first->form->call, other->file, other->line);
    if (t->self->trace && !threads && is_aligned(s) && is_aligned(barrier->first))
        coop__add_warning(t->self, NULL, "mismatch", "move it to where the whole block passes",
                          "this %s meets another one, at %s:%d; CUDA leaves that undefined", s->form->call, other->file,
                          other->line);
}

/* The operands are a result if it reduces, the barrier, perhaps a count of threads, and a predicate if it reduces. */
static void arrive(ptx_thread *t)
{
    const ptx_step *s = t->step;
    cpu_thread *self = visit(t);
    int reduces = HAS(s, red);
    bool counts = s->operands == (reduces ? 4 : 2);
    uint32_t id = (uint32_t)t->v[reduces], threads = counts ? (uint32_t)t->v[reduces + 1] : 0, w = self->warp->id;
    if (id >= HARDWARE_BARRIERS || threads % COOP_WARP_SIZE)
        coop__raise(self, "bad-group",
                    "a barrier has a number from 0 to 15 and counts whole warps; this is %u, for %u threads", id,
                    threads);
    ptx_barrier *barrier = &t->block->barriers[id];
    if (t->block->open_barriers >> id & 1) {
        check_agreement(t, barrier, threads);
    } else {
        t->block->open_barriers |= 1U << id;
        barrier->first = s;
        barrier->first_site = self->site;
        barrier->threads = threads;
    }
    barrier->lanes[w] |= self->lane_bit;
    barrier->warps |= 1U << w;
    if ((barrier->lanes[w] | t->warp->exited) == self->warp->existing) {
        count_warp(t, barrier);
        complete_if_full(t, barrier);
    }
    if (barrier->lanes[w] & self->lane_bit) coop__ptx_block(t);
    maybe_delay(self);
}

/* After a fence, a relaxed arrival releases too. */
static void arrive_in_cluster(ptx_thread *t)
{
    visit(t);
    if (HAS(t->step, relaxed) && !t->has_fenced)
        coop__cluster_arrive_relaxed();
    else
        coop__cluster_arrive();
}

static void wait_in_cluster(ptx_thread *t)
{
    visit(t);
    coop__cluster_wait();
}

const ptx_form coop__ptx_barriers[] = {
    {"bar|barrier cta? sync aligned?", "w", .run = arrive, .call = "__syncthreads"},
    {"bar|barrier cta? sync aligned?", "ww", .run = arrive, .call = "bar.sync"},
    {"bar|barrier cta? arrive aligned?", "ww", .run = arrive, .call = "bar.arrive"},
    {"bar|barrier cta? red popc aligned? u32", "T=wp", .run = arrive, .call = "__syncthreads_count"},
    {"bar|barrier cta? red and aligned? pred", "T=wp", .run = arrive, .call = "__syncthreads_and"},
    {"bar|barrier cta? red or aligned? pred", "T=wp", .run = arrive, .call = "__syncthreads_or"},
    {"bar|barrier cta? red popc|and|or aligned? u32|pred", "T=wwp", .run = arrive, .call = "bar.red"},
    {"barrier cluster arrive release|relaxed? aligned?", "", .run = arrive_in_cluster, .call = "the cluster's arrival"},
    {"barrier cluster wait acquire? aligned?", "", .run = wait_in_cluster, .call = "the cluster's barrier"},
    {0},
};
