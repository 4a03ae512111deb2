/*
 * A wait for the device settles all earlier work, and one time stands for that. Vector clocks hold the rest.
 */
#include "queues.h"

#include "runtime/locks.h"

#include <stdlib.h>
#include <string.h>

/* For each slot, the time of its latest work that is known to come first. */
struct queue_clock {
    uint64_t *times;
    uint32_t count;
};

struct work_queue {
    uint32_t slot;
    queue_kind kind;
    uint64_t finished; /* its work up to this time ends before its next kernel starts, even an early one */
    queue_clock clock; /* of its latest work, beyond what is settled */
};

#define SLOT_IN_USE UINT64_MAX

static uint64_t now, settled_until;
static queue_clock waited;                  /* by the host */
static queue_clock last_use;                /* for the slot of a destroyed queue, the time of its last work */
static queue_clock latest;                  /* of all work */
static queue_clock on_default, on_blocking; /* of all work on queues of those kinds */

static uint64_t time_in(const queue_clock *clock, uint32_t slot)
{
    return slot < clock->count ? clock->times[slot] : 0;
}

/* Without the memory to keep an order, everything counts as ordered. That may hide a race, but invents none. */
static bool set_time(queue_clock *clock, uint32_t slot, uint64_t time)
{
    if (slot >= clock->count) {
        uint32_t count = 2 * slot + 2;
        uint64_t *times = realloc(clock->times, count * sizeof *times);
        if (!times) {
            settled_until = now;
            return false;
        }
        memset(times + clock->count, 0, (count - clock->count) * sizeof *times);
        *clock = (queue_clock){times, count};
    }
    clock->times[slot] = time;
    return true;
}

static void learn(queue_clock *clock, work_id work)
{
    if (work.time > time_in(clock, work.slot)) set_time(clock, work.slot, work.time);
}

static void learn_all(queue_clock *clock, const queue_clock *other)
{
    for (uint32_t slot = 0; slot < other->count; slot++) learn(clock, (work_id){slot, other->times[slot]});
}

bool coop__is_settled(work_id work) { return work.time <= settled_until || work.time <= time_in(&waited, work.slot); }

bool coop__is_all_settled(void)
{
    for (uint32_t slot = 0; slot < latest.count; slot++)
        if (!coop__is_settled((work_id){slot, latest.times[slot]})) return false;
    return true;
}

/* What another queue has waited for has wholly ended. */
static void follow(work_queue *queue, const queue_clock *other)
{
    learn_all(&queue->clock, other);
    coop__end_overlap(queue, time_in(other, queue->slot));
}

/* These go before and after each step of a queue. */
static void join_default(work_queue *queue)
{
    if (queue->kind != NON_BLOCKING_QUEUE) follow(queue, queue->kind == DEFAULT_QUEUE ? &on_blocking : &on_default);
}

static void publish(const work_queue *queue)
{
    if (queue->kind != NON_BLOCKING_QUEUE)
        learn_all(queue->kind == DEFAULT_QUEUE ? &on_default : &on_blocking, &queue->clock);
}

work_queue *coop__new_queue(queue_kind kind)
{
    uint32_t slot = 0;
    while (!coop__is_settled((work_id){slot, time_in(&last_use, slot)})) slot++;
    work_queue *queue = calloc(1, sizeof *queue);
    if (queue && set_time(&last_use, slot, SLOT_IN_USE)) {
        queue->slot = slot;
        queue->kind = kind;
        return queue;
    }
    free(queue);
    return NULL;
}

void coop__free_queue(work_queue *queue)
{
    if (!queue) return;
    set_time(&last_use, queue->slot, time_in(&queue->clock, queue->slot));
    free(queue->clock.times);
    free(queue);
}

work_id coop__enqueue(work_queue *queue)
{
    work_id work = {queue ? queue->slot : 0, ++now};
    if (!queue) {
        settled_until = now;
        return work;
    }
    join_default(queue);
    learn(&queue->clock, work);
    learn(&latest, work);
    publish(queue);
    return work;
}

bool coop__queue_follows(const work_queue *queue, work_id earlier)
{
    return coop__is_settled(earlier) || (queue && earlier.time <= time_in(&queue->clock, earlier.slot));
}

void coop__make_queue_follow(work_queue *queue, work_id earlier)
{
    if (queue) learn(&queue->clock, earlier);
}

work_id coop__start_of_overlap(work_queue *queue)
{
    if (!queue) return (work_id){0, now};
    join_default(queue);
    return (work_id){queue->slot, queue->finished};
}

void coop__end_overlap(work_queue *queue, uint64_t time)
{
    if (queue && time > queue->finished) queue->finished = time < now ? time : now;
}

void coop__wait_for_all_queues(void) { settled_until = now; }

void coop__wait_for_queue(work_queue *queue)
{
    if (queue) join_default(queue);
    if (queue)
        learn_all(&waited, &queue->clock);
    else
        coop__wait_for_all_queues();
}

void coop__mark_queue(work_queue *queue, queue_clock **mark)
{
    coop__free_mark(*mark);
    if (queue) join_default(queue);
    if (queue) publish(queue);
    *mark = queue ? calloc(1, sizeof **mark) : NULL;
    if (*mark)
        learn_all(*mark, &queue->clock);
    else
        coop__wait_for_all_queues();
}

void coop__wait_for_mark(const queue_clock *mark)
{
    if (mark) learn_all(&waited, mark);
}

void coop__follow_mark(work_queue *queue, const queue_clock *mark)
{
    if (!queue || !mark) return;
    join_default(queue);
    follow(queue, mark);
    publish(queue);
}

void coop__free_mark(queue_clock *mark)
{
    if (mark) free(mark->times);
    free(mark);
}

static void clear(queue_clock *clock)
{
    free(clock->times);
    *clock = (queue_clock){0};
}

/* A queue that is still in use needs its slot kept. */
COOP__AT_UNLOAD static void forget_clocks(void)
{
    coop__lock(LOCK_CHECKER);
    coop__wait_for_all_queues();
    bool in_use = false;
    for (uint32_t slot = 0; slot < last_use.count; slot++) in_use |= last_use.times[slot] == SLOT_IN_USE;
    clear(&waited);
    clear(&latest);
    clear(&on_default);
    clear(&on_blocking);
    if (!in_use) clear(&last_use);
    coop__unlock(LOCK_CHECKER);
}
