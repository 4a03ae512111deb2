/* What the lanes of a warp do together. They meet if their masks and modifiers agree, even in different instructions.
 */
#include "ptx/thread.h"

#include "check/warnings.h"

#include <string.h>

bool coop__ptx_same_exchange(const ptx_thread *a, const ptx_thread *b)
{
    const ptx_step *x = a->step, *y = b->step;
    return a->members == b->members && a->execute == b->execute
           && (x == y || (x->form == y->form && memcmp(x->words, y->words, sizeof x->words) == 0));
}

/* Completes the exchange that `waiter` is in, if nobody is missing. */
static bool complete(ptx_thread *t, const ptx_thread *waiter)
{
    ptx_warp *warp = t->warp;
    uint32_t present = waiter->members & t->self->warp->existing & ~warp->exited;
    if (present & ~warp->exchanging) return false;
    FOR_EACH_BIT (lane, present)
        if (!coop__ptx_same_exchange(waiter, warp->lanes[lane])) return false;
    waiter->execute(warp->lanes, present);
    warp->exchanging &= ~present;
    if ((present | warp->exited) == t->self->warp->existing) warp->leader_is_ahead = false;
    coop__ptx_wake(t, t->self->warp->id, present);
    return true;
}

void coop__ptx_exchange(ptx_thread *t, uint32_t members, void (*execute)(ptx_thread *const *lanes, uint32_t present))
{
    cpu_thread *self = visit(t);
    if (!(members & self->lane_bit))
        coop__raise(self, "not-a-member", "lane %u calls %s with the mask 0x%08x, which must hold the caller",
                    lane_of(self), t->step->form->call, members);
    t->members = members;
    t->execute = execute;
    t->warp->exchanging |= self->lane_bit;
    if (!complete(t, t)) coop__ptx_block(t);
    maybe_delay(self);
}

void coop__ptx_excuse_lane(ptx_thread *t)
{
    FOR_EACH_BIT (lane, t->warp->exchanging)
        if (t->warp->exchanging >> lane & 1) complete(t, t->warp->lanes[lane]);
}

/* A member that has returned has arrived, so what it stored is ordered too. */
void coop__ptx_order_lanes(ptx_thread *const *lanes, uint32_t present)
{
    const ptx_thread *t = lanes[lowest_bit(present)];
    uint32_t members = t->members & t->self->warp->existing;
    TRACE(t->self, barrier(t->self, 1U << t->self->warp->id, &members));
}

/* In each of these instructions, the mask comes last. */
static void exchange(ptx_thread *t, void (*execute)(ptx_thread *const *lanes, uint32_t present))
{
    coop__ptx_exchange(t, (uint32_t)t->v[t->step->operands - 1], execute);
}

static void synchronize(ptx_thread *t) { exchange(t, coop__ptx_order_lanes); }

/* The operands are d|p, a, b and c. The low byte of c bounds the source, and its next byte masks off a segment. */
static void execute_shuffle(ptx_thread *const *lanes, uint32_t present)
{
    const ptx_step *s = lanes[lowest_bit(present)]->step;
    FOR_EACH_BIT (lane, present) {
        uint64_t *v = lanes[lane]->v;
        int own = (int)lane, b = (int)(v[3] % 32), segment = (int)((v[4] >> 8) % 32), start = own & segment;
        int bound = start | ((int)(v[4] % 32) & ~segment);
        int source = HAS(s, up) ? own - b : HAS(s, down) ? own + b : HAS(s, bfly) ? own ^ b : start | (b & ~segment);
        v[1] = HAS(s, up) ? source >= bound : source <= bound;
        if (!v[1]) source = own;
        v[0] = present >> source & 1 ? lanes[source]->v[2] : 0;
        lanes[lane]->absent_source = present >> source & 1 ? -1 : source;
    }
}

/* CUB reads such lanes only where it drops the value. */
static void shuffle(ptx_thread *t)
{
    exchange(t, execute_shuffle);
    int source = t->absent_source;
    if (source < 0 || !t->self->trace || t->step->in_cub) return;
    coop__add_warning(t->self, NULL, "bad-rank",
                      "keep that lane in the shuffle, with a value that does no harm, or make sure that the result is "
                      "not used",
                      "this shuffle reads lane %d, which %s; the value is undefined, and 0 here", source,
                      !(t->self->warp->existing >> source & 1) ? "does not exist"
                      : t->members >> source & 1               ? "has returned"
                                                               : "is outside the mask");
}

static uint32_t lanes_holding(ptx_thread *const *lanes, uint32_t present, int operand, uint64_t value)
{
    uint32_t found = 0;
    FOR_EACH_BIT (lane, present) found |= (uint32_t)(lanes[lane]->v[operand] == value) << lane;
    return found;
}

static void execute_vote(ptx_thread *const *lanes, uint32_t present)
{
    const ptx_step *s = lanes[lowest_bit(present)]->step;
    uint32_t ayes = lanes_holding(lanes, present, 1, true), result = ayes;
    if (HAS(s, all) || HAS(s, uni)) result = ayes == present || (HAS(s, uni) && !ayes);
    FOR_EACH_BIT (lane, present) lanes[lane]->v[0] = result;
}

static void vote(ptx_thread *t) { exchange(t, execute_vote); }

static void execute_match(ptx_thread *const *lanes, uint32_t present)
{
    FOR_EACH_BIT (lane, present) {
        uint64_t *v = lanes[lane]->v;
        uint32_t alike = lanes_holding(lanes, present, 2, v[2]);
        v[1] = alike == present;
        v[0] = HAS(lanes[lane]->step, any) || v[1] ? alike : 0;
    }
}

static void match(ptx_thread *t) { exchange(t, execute_match); }

static void execute_reduction(ptx_thread *const *lanes, uint32_t present)
{
    const ptx_thread *first = lanes[lowest_bit(present)];
    uint64_t total = first->v[1];
    FOR_EACH_BIT (lane, present & (present - 1)) total = coop__ptx_combine(first->step, total, lanes[lane]->v[1]);
    FOR_EACH_BIT (lane, present) lanes[lane]->v[0] = total;
}

static void reduce(ptx_thread *t) { exchange(t, execute_reduction); }

static void execute_election(ptx_thread *const *lanes, uint32_t present)
{
    FOR_EACH_BIT (lane, present) {
        lanes[lane]->v[0] = lowest_bit(present);
        lanes[lane]->v[1] = lane == lowest_bit(present);
    }
}

static void elect(ptx_thread *t) { exchange(t, execute_election); }

static void active_mask(ptx_thread *t)
{
    visit(t);
    t->v[0] = coop__active_lanes((coop__u32)(t->step - t->steps));
}

const ptx_form coop__ptx_warp[] = {
    {"bar warp sync", "w", .run = synchronize, .call = "__syncwarp"},
    {"shfl sync up|down|bfly|idx b32", "T|p=Twww", .run = shuffle, .call = "a shuffle"},
    {"vote sync all|any|uni pred", "p=pw", .run = vote, .call = "a vote"},
    {"vote sync ballot b32", "w=pw", .run = vote, .call = "__ballot_sync"},
    {"match any|all sync b32|b64", "w|p=Tw", .run = match, .call = "a match"},
    {"redux sync add|min|max u32|s32", "T=Tw", .run = reduce, .call = "a warp's reduction"},
    {"redux sync and|or|xor b32", "T=Tw", .run = reduce, .call = "a warp's reduction"},
    {"elect sync", "w|p=w", .run = elect, .call = "elect.sync"},
    {"activemask b32", "w=", .run = active_mask, .call = "__activemask"},
    {0},
};
