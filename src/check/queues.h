/*
 * The order among launches and copies. Each has really finished before the next starts, so only these clocks tell
 * which could have overlapped on a GPU. All host threads share one clock: what any has waited for, all have.
 * The caller holds LOCK_CHECKER.
 */
#ifndef COOP__CHECK_QUEUES_H
#define COOP__CHECK_QUEUES_H

#include <stdbool.h>
#include <stdint.h>

/* A stream. Null stands for a call that waits for all streams, as coop_upload does. */
typedef struct work_queue work_queue;
/* The default stream runs in order with the blocking ones, both ways, and not with the rest. */
typedef enum { BLOCKING_QUEUE, NON_BLOCKING_QUEUE, DEFAULT_QUEUE } queue_kind;
/* What was known at one point of a queue, as an event records it. */
typedef struct queue_clock queue_clock;

/* One launch or copy. Times rise through the whole process, so a queue's slot can go to a later queue. */
typedef struct {
    uint32_t slot;
    uint64_t time;
} work_id;

/* Null when out of memory. A queue's work outlasts it. */
work_queue *coop__new_queue(queue_kind kind);
void coop__free_queue(work_queue *queue);

/* Adds work, which follows the queue's earlier work and all that the host has waited for. */
work_id coop__enqueue(work_queue *queue);
/* Whether the queue's latest work follows `earlier`. */
bool coop__queue_follows(const work_queue *queue, work_id earlier);
/* Makes it follow, as where one kernel acquires what another released. */
void coop__make_queue_follow(work_queue *queue, work_id earlier);
/* Whether all work to come will follow this. */
bool coop__is_settled(work_id work);
bool coop__is_all_settled(void);

/* An early kernel that is queued now may overlap its queue's work after the time that this gives. */
work_id coop__start_of_overlap(work_queue *queue);
/* No early kernel that is queued from now on overlaps the queue's work up to that time, or up to now. */
void coop__end_overlap(work_queue *queue, uint64_t time);
#define ALL_WORK_SO_FAR UINT64_MAX

void coop__wait_for_queue(work_queue *queue);
void coop__wait_for_all_queues(void);

/* Replaces `*mark`, which is null at first. */
void coop__mark_queue(work_queue *queue, queue_clock **mark);
void coop__wait_for_mark(const queue_clock *mark);
/* The queue's later work follows the mark. */
void coop__follow_mark(work_queue *queue, const queue_clock *mark);
void coop__free_mark(queue_clock *mark);

#endif
