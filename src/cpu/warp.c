/* What the lanes of a warp do together. The last lane to arrive computes every lane's result. */
#include "checker.h"
#include "scheduler.h"

typedef enum { SHUFFLE, BALLOT, MATCH, SYNC, JOB, REDUX /* plus 2 * operator + signedness */ } warp_instruction;

static uint32_t combine(coop_op op, bool is_signed, uint32_t a, uint32_t b)
{
    bool less = is_signed ? (int32_t)a < (int32_t)b : a < b;
    switch (op) {
    case COOP_MIN: return less ? a : b;
    case COOP_MAX: return less ? b : a;
    case COOP_AND: return a & b;
    case COOP_OR: return a | b;
    case COOP_XOR: return a ^ b;
    default: return a + b;
    }
}

static uint32_t lanes_holding(const cpu_warp *warp, uint32_t lanes, uint64_t operand)
{
    uint32_t found = 0;
    FOR_EACH_BIT (lane, lanes) found |= (uint32_t)(warp->operand[lane] == operand) << lane;
    return found;
}

static uint32_t reduce(const cpu_warp *warp, uint32_t lanes, uint32_t variant)
{
    uint32_t total = (uint32_t)warp->operand[lowest_bit(lanes)];
    FOR_EACH_BIT (lane, lanes & (lanes - 1))
        total = combine((coop_op)(variant / 2), variant % 2, total, (uint32_t)warp->operand[lane]);
    return total;
}

static void execute(cpu_thread *self, uint32_t lanes, uint32_t instruction)
{
    cpu_warp *warp = self->warp;
    if (instruction == SHUFFLE) {
        FOR_EACH_BIT (lane, lanes) warp->result[lane] = (uint32_t)warp->operand[warp->source[lane]];
    } else if (instruction == MATCH) {
        FOR_EACH_BIT (lane, lanes) warp->result[lane] = lanes_holding(warp, lanes, warp->operand[lane]);
    } else if (instruction == SYNC) {
        TRACE(self, barrier(self, 1U << warp->id, &lanes));
    } else if (instruction == JOB) {
        warp->jobs[0]->execute(warp->jobs);
    } else {
        uint32_t result =
            instruction == BALLOT ? lanes_holding(warp, lanes, 1) : reduce(warp, lanes, instruction - REDUX);
        FOR_EACH_BIT (lane, lanes) warp->result[lane] = result;
    }
}

/* Lanes that ask for different things wait for ever, as on a GPU, and the hang is explained later. */
static bool all_request(const cpu_warp *warp, uint32_t lanes, uint64_t request)
{
    FOR_EACH_BIT (lane, lanes)
        if (warp->request[lane] != request) return false;
    return true;
}

static inline uint32_t exchange(cpu_thread *self, uint32_t lanes, uint32_t instruction, uint64_t operand)
{
    cpu_warp *warp = self->warp;
    uint32_t lane = lane_of(self);
    if (lanes == COOP__ALL_LANES) lanes = warp->existing;
    if (!(lanes & self->lane_bit) || lanes & ~warp->existing)
        coop__raise(self, "bad-rank", "lane %u names the lanes %#x, which must hold it and lie within its warp's %#x",
                    lane, lanes, warp->existing);
    uint64_t request = (uint64_t)instruction << 32 | lanes;
    warp->request[lane] = request;
    warp->operand[lane] = operand;
    warp->exchanging |= self->lane_bit;
    if ((warp->exchanging & lanes) == lanes && all_request(warp, lanes, request)) {
        execute(self, lanes, instruction);
        warp->exchanging &= ~lanes;
        warp->ready |= lanes & ~self->lane_bit;
    } else {
        coop__suspend(self);
    }
    maybe_delay(self);
    return warp->result[lane];
}

coop__u32 coop__shuffle(coop__u32 lanes, coop__u32 x, coop__u32 from_lane)
{
    cpu_thread *self = coop__current;
    if (from_lane >= COOP_WARP_SIZE || !((lanes & self->warp->existing) >> from_lane & 1))
        coop__raise(self, "bad-rank", "a shuffle reads lane %u, which is not among its lanes %#x", from_lane, lanes);
    self->warp->source[lane_of(self)] = from_lane;
    return exchange(self, lanes, SHUFFLE, x);
}

coop__u32 coop__ballot(coop__u32 lanes, bool predicate) { return exchange(coop__current, lanes, BALLOT, predicate); }

coop__u32 coop__match(coop__u32 lanes, coop__u64 x) { return exchange(coop__current, lanes, MATCH, x); }

coop__u32 coop__redux(coop__u32 lanes, coop_op op, bool is_signed, coop__u32 x)
{
    if (op == COOP_PRODUCT) coop__raise(coop__current, "bad-group", "the hardware has no product of lanes");
    return exchange(coop__current, lanes, REDUX + 2 * (uint32_t)op + is_signed, x);
}

void coop__sync_lanes(coop__u32 lanes) { exchange(coop__current, lanes, SYNC, 0); }

void coop__run_warp_job(warp_job *own)
{
    cpu_thread *self = coop__current;
    self->warp->jobs[lane_of(self)] = own;
    exchange(self, COOP__ALL_LANES, JOB, 0);
}

static uint32_t wait_to_converge(cpu_thread *self, uint32_t tag)
{
    enum { PATIENCE = 32 };
    cpu_warp *warp = self->warp;
    warp->patience = PATIENCE;
    warp->operand[lane_of(self)] = tag;
    warp->converging |= self->lane_bit;
    coop__suspend(self);
    return warp->result[lane_of(self)];
}

coop__u32 coop__active_lanes(coop__u32 tag) { return wait_to_converge(coop__current, tag); }

coop__u32 coop__gathered_lanes(void)
{
    coop__current->warp->gathering |= coop__current->lane_bit;
    return wait_to_converge(coop__current, 0);
}

/* A lane that naps will come back. One that polls may be waiting for the converging lanes themselves. */
static bool waits_for_stragglers(cpu_warp *warp, bool hasty)
{
    uint32_t polling = warp->threads->block->polling.lanes[warp->id];
    if (!polling || !warp->patience || hasty) return false;
    if (polling & ~warp->napping) warp->patience--;
    return true;
}

static int line_of(const cpu_thread *thread) { return thread->site ? thread->site->line : 0; }

/* The lanes at the earliest line go first, since they may yet reach the sites at which the others wait. */
bool coop__converge(cpu_warp *warp)
{
    enum { HASTE_ODDS = 3 };
    const cpu_thread *first = &warp->threads[lowest_bit(warp->converging)];
    bool hasty = first->worker->shuffling && !warp->gathering && next_random(first->worker) % HASTE_ODDS == 0;
    if (waits_for_stragglers(warp, hasty)) return false;
    FOR_EACH_BIT (lane, warp->converging)
        if (line_of(&warp->threads[lane]) < line_of(first)) first = &warp->threads[lane];

    uint32_t lanes = lanes_holding(warp, warp->converging, warp->operand[lane_of(first)]);
    FOR_EACH_BIT (lane, lanes)
        if (warp->threads[lane].site != first->site) lanes &= ~(1U << lane);
    if (hasty) lanes &= next_random(first->worker) | first->lane_bit;

    FOR_EACH_BIT (lane, lanes) warp->result[lane] = lanes;
    warp->converging &= ~lanes;
    warp->gathering &= ~lanes;
    warp->ready |= lanes;
    return true;
}
