/*
 * Asynchronous copies. Each lands as late as it may, so that a missing wait shows: when its thread waits for its group,
 * or when some thread tests the barrier object that it signals.
 */
#include "ptx/thread.h"

#include <stdlib.h>

static void append(copy_queue *queue, ptx_copy *copy)
{
    copy->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = copy;
    queue->last = copy;
}

static void land_until(ptx_block *block, const void *barrier, uint64_t serial);

static void land_first(ptx_block *block, copy_queue *queue)
{
    ptx_copy *copy = queue->first;
    cpu_thread *issuer = copy->issuer;
    queue->first = copy->next;
    if (copy->follows) land_until(block, copy->follows, copy->serial);
    copy->next = block->spare_copies;
    block->spare_copies = copy;
    if (copy->copy.bytes) {
        TRACE(issuer, copy(issuer, &copy->copy, true));
        note_unchecked_store(issuer, copy->copy.to, copy->copy.from, copy->copy.bytes);
        memcpy(copy->copy.to, copy->copy.from, copy->copy.bytes);
    }
    if (copy->arrives || copy->counts_bytes)
        coop__ptx_signal(issuer, queue->barrier, copy->arrives, copy->counts_bytes ? -(int)copy->copy.bytes : 0);
}

static void land_until(ptx_block *block, const void *barrier, uint64_t serial)
{
    for (copy_queue *queue = block->deferred; queue < block->deferred + BARRIERS_WITH_COPIES && queue->barrier; queue++)
        while (queue->first && queue->first->serial < serial && (!barrier || queue->barrier == barrier))
            land_first(block, queue);
}

void coop__ptx_land_deferred(ptx_block *block, const void *barrier) { land_until(block, barrier, UINT64_MAX); }

/* If too many barrier objects have copies, those of one land early. */
static copy_queue *queue_for(ptx_block *block, void *barrier)
{
    copy_queue *chosen = block->deferred;
    for (copy_queue *queue = chosen + BARRIERS_WITH_COPIES; queue-- > block->deferred;) {
        if (queue->barrier == barrier) return queue;
        if (!queue->first) chosen = queue;
    }
    while (chosen->first) land_first(block, chosen);
    chosen->barrier = barrier;
    return chosen;
}

static ptx_copy *start(ptx_thread *t, copy_queue *queue, void *to, const void *from, uint32_t bytes)
{
    ptx_block *block = t->block;
    ptx_copy *copy = block->spare_copies;
    if (copy) {
        block->spare_copies = copy->next;
    } else {
        copy = calloc(1, sizeof *copy);
        if (!copy) coop__raise_out_of_memory(t->self);
        copy->next_made = block->made_copies;
        block->made_copies = copy;
    }
    *copy = (ptx_copy){.next_made = copy->next_made,
                       .copy = {.to = to, .from = from, .bytes = bytes, .site = t->self->site},
                       .group = queue->groups,
                       .issuer = t->self,
                       .serial = ++block->copies};
    if (bytes) TRACE(t->self, copy(t->self, &copy->copy, false));
    append(queue, copy);
    return copy;
}

/* A fourth operand says how much of the source to read or, as a predicate, to read none. The rest becomes zeros. */
static void copy_small(ptx_thread *t)
{
    static const char zeros[16];
    const ptx_step *s = t->step;
    uint64_t bytes = t->v[2], read = bytes;
    if (s->operands > 3 + (strstr(s->statement->opcode, "cache_hint") != NULL)) {
        const ptx_operand *fourth = s->statement->operands->next->next->next;
        bool is_predicate = fourth->kind == NAME && fourth->symbol->type == TYPE_pred;
        read = !is_predicate ? t->v[3] : t->v[3] ? 0 : bytes;
    }
    if ((bytes != 4 && bytes != 8 && bytes != 16) || read > bytes)
        coop__raise(visit(t), "out-of-bounds",
                    "an asynchronous copy writes 4, 8 or 16 bytes and reads no more, not %u and %u", (uint32_t)bytes,
                    (uint32_t)read);
    char *to = coop__ptx_pointer(t, SHARED, t->v[0], bytes);
    if (read) start(t, &t->copies, to, coop__ptx_pointer(t, GLOBAL, t->v[1], bytes), (uint32_t)read);
    if (read < bytes) start(t, &t->copies, to + read, zeros, (uint32_t)(bytes - read));
}

static copy_queue *own_queue(ptx_thread *t) { return HAS(t->step, bulk) ? &t->bulk_copies : &t->copies; }

static void commit(ptx_thread *t) { own_queue(t)->groups++; }

static void wait_for_groups(ptx_thread *t)
{
    copy_queue *queue = own_queue(t);
    visit(t);
    if (t->deferred_to) coop__ptx_land_deferred(t->block, NULL);
    t->deferred_to = NULL;
    while (queue->first && (HAS(t->step, wait_all) || queue->groups - queue->first->group > t->v[0]))
        land_first(t->block, queue);
}

void coop__ptx_land_own(ptx_thread *t)
{
    while (t->copies.first) land_first(t->block, &t->copies);
    while (t->bulk_copies.first) land_first(t->block, &t->bulk_copies);
}

static void arrive_when_landed(ptx_thread *t)
{
    void *barrier = coop__ptx_barrier_object(t, t->step->space, t->v[0]);
    copy_queue *queue = queue_for(t->block, barrier);
    if (!HAS(t->step, noinc)) coop__ptx_signal(t->self, barrier, -1, 0);
    for (ptx_copy *copy; (copy = t->copies.first);) {
        t->copies.first = copy->next;
        append(queue, copy);
    }
    ptx_copy *arrival = start(t, queue, NULL, NULL, 0);
    arrival->arrives = true;
    arrival->follows = t->deferred_to == barrier ? NULL : t->deferred_to;
    t->deferred_to = barrier;
}

enum { BULK_ALIGNMENT = 16 };

static uint32_t bulk_bytes(ptx_thread *t)
{
    if (t->v[2] % BULK_ALIGNMENT)
        coop__raise(visit(t), "misaligned", "a bulk copy moves a multiple of 16 bytes, not %u", (uint32_t)t->v[2]);
    return (uint32_t)t->v[2];
}

/* The step's space is the destination's, so the source's is in the form. */
static ptx_copy *start_bulk(ptx_thread *t, copy_queue *queue, ptx_space source)
{
    char *to = coop__ptx_pointer(t, t->step->space, t->v[0], BULK_ALIGNMENT);
    return start(t, queue, to, coop__ptx_pointer(t, source, t->v[1], BULK_ALIGNMENT), bulk_bytes(t));
}

static void copy_out(ptx_thread *t) { start_bulk(t, &t->bulk_copies, SHARED); }

/* Another block tests only its own queues, so a copy that signals there lands at once. */
static void copy_in(ptx_thread *t)
{
    void *barrier = coop__ptx_barrier_object(t, CLUSTER, t->v[3]);
    ptx_space source = strstr(t->step->statement->opcode, ".global") ? GLOBAL : SHARED;
    start_bulk(t, queue_for(t->block, barrier), source)->counts_bytes = true;
    if (!is_in_arena(t->self->block, barrier)) coop__ptx_land_deferred(t->block, barrier);
}

static void copy_to_many(ptx_thread *t)
{
    FOR_EACH_BIT (rank, (uint16_t)t->v[4]) {
        t->v[0] = coop__ptx_map(t, (uint32_t)t->v[0], rank);
        t->v[3] = coop__ptx_map(t, (uint32_t)t->v[3], rank);
        copy_in(t);
    }
}

/* This one lands at once, so a missing wait for it goes unseen. */
static void reduce_in_bulk(ptx_thread *t)
{
    const ptx_step *s = t->step;
    char *to = coop__ptx_pointer(t, s->space, t->v[0], BULK_ALIGNMENT);
    const char *from = coop__ptx_pointer(t, SHARED, t->v[1], BULK_ALIGNMENT);
    uint32_t bytes = bulk_bytes(t);
    void *barrier = s->space == CLUSTER ? coop__ptx_barrier_object(t, CLUSTER, t->v[3]) : NULL;
    for (uint32_t at = 0; at < bytes; at += s->bytes) {
        visit(t);
        coop__ptx_load_bytes(t, &t->v[1], from + at, s->bytes);
        t->v[1] = extend(s->types[0], t->v[1]);
        coop__ptx_update(t, to + at, 1);
    }
    if (barrier) coop__ptx_signal(t->self, barrier, 0, -(int)bytes);
}

static void reduce_and_signal(ptx_thread *t)
{
    const ptx_step *s = t->step;
    void *barrier = coop__ptx_barrier_object(t, s->space, t->v[2]);
    coop__ptx_update(t, coop__ptx_pointer(t, s->space, t->v[0], s->bytes), 1);
    coop__ptx_signal(t->self, barrier, 0, -(int)s->bytes);
}

static void store_and_signal(ptx_thread *t)
{
    const ptx_step *s = t->step;
    uint64_t packed[MAX_ACCESS_WORDS];
    coop__ptx_gather(t, 1, packed);
    void *barrier = coop__ptx_barrier_object(t, s->space, t->v[s->first[2]]);
    maybe_delay(t->self);
    coop__ptx_store_bytes(t, coop__ptx_pointer(t, s->space, t->v[0], s->bytes), packed, s->bytes);
    coop__ptx_signal(t->self, barrier, 0, -(int)s->bytes);
}

#define SIGNALING "mbarrier::complete_tx::bytes"
#define ON_INTEGERS " add|min|max|inc|dec|and|or|xor u32|s32|u64|s64|b32|b64"
#define BULK_REDUCE "cp reduce async bulk global shared::cta bulk_group L2::cache_hint?"

const ptx_form coop__ptx_copies[] = {
    {"cp async ca|cg " OWN_SHARED " global L2::cache_hint? L2::64B|L2::128B|L2::256B?", "mmww?l?", .run = copy_small},
    {"cp async bulk? commit_group", "", .run = commit},
    {"cp async bulk? wait_group read?", "w", .run = wait_for_groups},
    {"cp async wait_all", "", .run = wait_for_groups},
    {"cp async mbarrier arrive noinc? " OWN_SHARED "? b64", "m", .run = arrive_when_landed},
    {"cp async bulk shared::cluster|shared::cta global|shared::cta " SIGNALING " L2::cache_hint?", "mmwml?",
     .run = copy_in},
    {"cp async bulk global shared::cta bulk_group L2::cache_hint?", "mmwl?", .run = copy_out},
    {"cp async bulk shared::cluster global " SIGNALING " multicast::cluster L2::cache_hint?", "mmwmwl?",
     .run = copy_to_many},
    {BULK_REDUCE ON_INTEGERS, "mmwl?", .run = reduce_in_bulk},
    {BULK_REDUCE " add|min|max noftz? f16|bf16", "mmwl?", .run = reduce_in_bulk},
    {BULK_REDUCE " add f32|f64", "mmwl?", .run = reduce_in_bulk},
    {"cp reduce async bulk shared::cluster shared::cta " SIGNALING ON_INTEGERS, "mmwm", .run = reduce_in_bulk},
    {"red async relaxed cluster shared::cluster? " SIGNALING ON_INTEGERS, "mTm", .run = reduce_and_signal},
    {"cp async bulk prefetch L2 global L2::cache_hint?", .operands = "mwl?"},
    {"st async weak? shared::cluster? " SIGNALING " v2|v4? b32|b64|u32|u64|s32|s64|f32|f64", "mT*m",
     .run = store_and_signal},
    {0},
};
