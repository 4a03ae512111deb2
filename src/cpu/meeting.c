#include "meeting.h"

#include "scheduler.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    member_set members;
    const coop__terms *terms;
    bool aligned;
} arrival;

static coop_index first_thread_of(const cpu_launch *launch, const member_set *members, coop_index block_id)
{
    if (members->numbering == IN_BLOCK) return 0;
    return (members->numbering == BY_BLOCK ? block_id : coop__block_position(launch, block_id)) * launch->block_threads;
}

static uint32_t clamp(coop_index x, uint32_t most)
{
    if (x < 0) return 0;
    return x > most ? most : (uint32_t)x;
}

thread_set coop__members_in(const cpu_launch *launch, const member_set *members, coop_index block_id)
{
    thread_set set = {0};
    coop_index first = members->first - first_thread_of(launch, members, block_id);
    coop_index end = clamp(first + (members->lanes ? COOP_WARP_SIZE : members->count), launch->block_threads);
    for (uint32_t w = 0; w < launch->block_warps; w++) {
        coop_index base = (coop_index)w * COOP_WARP_SIZE;
        set.lanes[w] = low_bits(clamp(end - base, COOP_WARP_SIZE)) & ~low_bits(clamp(first - base, COOP_WARP_SIZE));
        if (members->lanes) set.lanes[w] &= members->lanes;
        if (set.lanes[w]) set.warps |= 1U << w;
    }
    return set;
}

coop_index coop__member_blocks(const cpu_launch *launch, const member_set *members)
{
    return (members->first + members->count - 1) / launch->block_threads - members->first / launch->block_threads + 1;
}

coop_index coop__member_block(const cpu_launch *launch, const member_set *members, coop_index i)
{
    coop_index position = members->first / launch->block_threads + i;
    return members->numbering == BY_CLUSTER ? coop__block_at(launch, position) : position;
}

void coop__free_meetings(cpu_meeting *list)
{
    while (list) {
        cpu_meeting *next = list->next;
        free(list);
        list = next;
    }
}

/* The link to the open meeting of these members, or the null link that ends the list. */
static inline cpu_meeting **find(cpu_meeting **link, const member_set *members)
{
    for (; *link; link = &(*link)->next) {
        const member_set *open = &(*link)->members;
        if (open->first == members->first && open->count == members->count && open->lanes == members->lanes
            && open->numbering == members->numbering)
            break;
    }
    return link;
}

static coop_index resident_blocks(const cpu_launch *launch)
{
    return launch->resident_clusters * launch->cluster_blocks;
}

static size_t arrived_bytes(const cpu_launch *launch)
{
    size_t words = (size_t)resident_blocks(launch) / 32 + 1;
    return (words > MAX_WARPS ? words : MAX_WARPS) * sizeof(uint32_t);
}

/* Comes before any lock is taken, since it may stop the launch. */
static void keep_a_spare(cpu_worker *worker)
{
    if (worker->spare_meetings) return;
    worker->spare_meetings = calloc(1, sizeof(cpu_meeting) + arrived_bytes(worker->launch));
    if (!worker->spare_meetings) coop__raise_out_of_memory(coop__current);
}

static cpu_meeting *open_meeting(const cpu_thread *self, const arrival *call, uint32_t expected)
{
    cpu_meeting *meeting = self->worker->spare_meetings;
    self->worker->spare_meetings = meeting->next;
    *meeting = (cpu_meeting){.members = call->members,
                             .site = self->site,
                             .terms = *call->terms,
                             .aligned = call->aligned,
                             .block = self->block->id,
                             .thread = self->id,
                             .missing = expected};
    memset(meeting->arrived, 0, arrived_bytes(launch_of(self)));
    return meeting;
}

/* True if that closed it. */
static inline bool count_in(cpu_worker *worker, cpu_meeting **link, uint32_t member)
{
    cpu_meeting *meeting = *link;
    meeting->arrived[member / 32] |= 1U << member % 32;
    if (--meeting->missing) return false;
    *link = meeting->next;
    meeting->next = worker->spare_meetings;
    worker->spare_meetings = meeting;
    return true;
}

static bool same_call(coop__site a, coop__site b) { return a && b && strcmp(a->call, b->call) == 0; }

static inline bool agrees(const cpu_thread *self, const arrival *call, const cpu_meeting *meeting)
{
    if (memcmp(meeting->terms.values, call->terms->values, sizeof call->terms->values) != 0) return false;
    return meeting->site == self->site || (!meeting->aligned && !call->aligned && same_call(meeting->site, self->site));
}

phrase coop__differing_term(const coop__terms *a, const coop__terms *b)
{
    const char *name = a->names;
    for (int i = 0; i < COOP__MAX_TERMS && a->values[i] == b->values[i] && strchr(name, ','); i++)
        name = strchr(name, ',') + 1;
    return coop__phrase("%.*s", (int)strcspn(name, ","), name);
}

_Noreturn static void raise_mismatch(cpu_thread *self, const coop__terms *terms, bool aligned,
                                     const cpu_meeting *meeting)
{
    const cpu_launch *launch = launch_of(self);
    phrase other = coop__thread_name(launch, meeting->thread);
    if (meeting->block != self->block->id)
        other = coop__phrase("%s of %s", other.text, coop__block_name(launch, meeting->block).text);
    const char *call = self->site ? self->site->call : "a call";
    if (meeting->site == self->site || (!aligned && !meeting->aligned && same_call(meeting->site, self->site)))
        coop__raise(self, "mismatch", "the %s of %s differ between this thread and %s; all must pass the same",
                    coop__differing_term(terms, &meeting->terms).text, call, other.text);
    coop__raise(self, "mismatch", "this thread calls %s while %s, of the same group, is in %s; all members must %s",
                call, other.text, coop__call_name(meeting->site).text,
                same_call(meeting->site, self->site) ? "call it from one statement" : "make the same call");
}

/* The first of a block's members speaks for the block. */
static void join_wide(cpu_thread *self, const arrival *call, coop_index block_start)
{
    cpu_launch *launch = launch_of(self);
    const member_set *members = &call->members;
    coop_index blocks = coop__member_blocks(launch, members);
    coop_index first_block = members->first / launch->block_threads;
    if (blocks > resident_blocks(launch)) return; /* they cannot all meet, which the headers or the hang will tell */
    uint32_t member = (uint32_t)(block_start / launch->block_threads - first_block);
    bool in_cluster = members->numbering == BY_CLUSTER
                      && first_block / launch->cluster_blocks == (first_block + blocks - 1) / launch->cluster_blocks;
    cpu_meeting **list = in_cluster ? &self->block->cluster->meetings : &launch->meetings;

    for (;; coop__poll(self)) {
        keep_a_spare(self->worker);
        pthread_mutex_lock(&launch->meetings_lock);
        if (!has_arrived(*find(list, members), member)) break;
        pthread_mutex_unlock(&launch->meetings_lock);
    }
    cpu_meeting **link = find(list, members);
    if (!*link) *link = open_meeting(self, call, (uint32_t)blocks);
    cpu_meeting seen = **link;
    count_in(self->worker, link, member);
    pthread_mutex_unlock(&launch->meetings_lock);
    if (!agrees(self, call, &seen)) raise_mismatch(self, call->terms, call->aligned, &seen);
}

/* Joins the meeting of the block's `expected` members from thread `first`. True for the one that opened it. */
static inline bool join_local(cpu_thread *self, const arrival *call, uint32_t first, uint32_t expected)
{
    cpu_block *block = self->block;
    cpu_meeting **list = &block->warps[first / COOP_WARP_SIZE].meetings;
    cpu_meeting **link = find(list, &call->members);
    /* A thread gets here early only past a barrier that overlooks returned members. Waiting makes that a hang. */
    for (; has_arrived(*link, self->id); link = find(list, &call->members))
        coop__wait_in(self, &block->in_meeting_wait);

    bool opens = !*link;
    if (opens) {
        keep_a_spare(self->worker);
        *link = open_meeting(self, call, expected);
    } else if (!agrees(self, call, *link)) {
        raise_mismatch(self, call->terms, call->aligned, *link);
    }
    if (count_in(self->worker, link, self->id) && block->in_meeting_wait.warps)
        coop__wake_all(block, &block->in_meeting_wait);
    return opens;
}

__attribute__((noinline)) static void join_across_blocks(cpu_thread *self, arrival call, bool by_cluster)
{
    const cpu_launch *launch = launch_of(self);
    const cpu_block *block = self->block;
    uint32_t first = clamp(call.members.first, launch->block_threads);
    uint32_t end = clamp(call.members.first + call.members.count, launch->block_threads);
    coop_index position = by_cluster ? block->cluster->id * launch->cluster_blocks + block->rank : block->id;
    call.members.numbering = by_cluster ? BY_CLUSTER : BY_BLOCK;
    call.members.first += position * launch->block_threads;
    if (join_local(self, &call, first, end - first)) join_wide(self, &call, position * launch->block_threads);
}

void coop__meet_on(coop__site site, bool aligned, const coop__terms *terms, coop__u32 lanes, coop_index rank,
                   coop_index count, bool by_cluster)
{
    static const coop__terms none = {.names = ""};
    cpu_thread *self = coop__current;
    if (site) self->site = site;
    maybe_delay(self);

    arrival call = {{self->id - rank, count, 0, IN_BLOCK}, terms ? terms : &none, aligned};
    if (lanes) {
        count = lanes == COOP__ALL_LANES ? COOP_WARP_SIZE : bit_count(lanes);
        call.members = (member_set){self->id - lane_of(self), count, lanes, IN_BLOCK};
    }
    if (count <= 1) return;
    if (lanes || (call.members.first >= 0 && call.members.first + count <= launch_of(self)->block_threads))
        join_local(self, &call, (uint32_t)call.members.first, (uint32_t)count);
    else
        join_across_blocks(self, call, by_cluster);
}

void coop__meet(coop__site site, bool aligned, coop__u64 detail, coop__u32 lanes, coop_index rank, coop_index count,
                bool by_cluster)
{
    coop__meet_on(site, aligned, &(coop__terms){"arguments", {detail}}, lanes, rank, count, by_cluster);
}
