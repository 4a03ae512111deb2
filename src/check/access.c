#include "access.h"

#include "cpu/scheduler.h"
#include "early.h"
#include "findings.h"
#include "origins.h"
#include "own.h"
#include "peers.h"
#include "shadow.h"
#include "stray.h"
#include "warnings.h"

/* The recent regions are those of all resident blocks, of which a thread may reach only its cluster's. */
static inline region *region_of(cpu_thread *self, const void *address, size_t bytes, bool writes, const void *pc)
{
    region *memory = *recent_region(trace_of(self), address);
    if (memory && holds(memory, address, bytes) && !(writes && memory->space == CONSTANTS)
        && (!memory->owner || memory->owner->cluster == self->block->cluster))
        return memory;
    return coop__find_region(self, address, bytes, writes, pc);
}

/* False where the access leaves no trace. */
static inline bool begin_probe(probe *p, cpu_thread *self, const void *address, size_t bytes, bool writes,
                               const void *pc)
{
    traced_launch *trace = trace_of(self);
    region *memory = region_of(self, address, bytes, writes, pc);
    if (!memory || memory->space == CONSTANTS) return false;

    const vector_clock *now = &self->trace->now;
    uint32_t origin = origin_number(trace, pc, self->site);
    word_access access = {now->thread / COOP_WARP_SIZE, self->lane_bit, now->epoch,
                          .origin = origin & ((1U << ORIGIN_BITS) - 1), .writes = writes};
    *p = (probe){self, trace, memory, (size_t)((const char *)address - memory->start), access, false};
    trace->moment++;
    return true;
}

static inline void for_each_word(probe *p, size_t bytes, void (*visit)(const probe *p))
{
    size_t start = p->offset, end = start + bytes;
    while (p->offset < end) {
        size_t skipped = p->offset % WORD_BYTES, count = WORD_BYTES - skipped;
        if (count > end - p->offset) count = end - p->offset;
        p->access.bytes = ((1U << count) - 1) << skipped & 0xf;
        visit(p);
        p->offset += count;
    }
    p->offset = start;
}

static void check_visit(const probe *p)
{
    if (!p->region->is_mapped && !p->region->is_scratch)
        coop__refuse_unmapped(p->self, p->region, p->access.writes, p->trace->origins[p->access.origin].origin.pc);
    coop__trace_visit(p);
}

/* Only if every byte is unwritten, since a struct is copied with its padding. The first nearly always settles it. */
static inline void check_value(const probe *p, size_t bytes)
{
    const written_map *written = p->region->written;
    if (!is_marked(written, p->offset) && coop__is_unwritten(written, (byte_range){p->offset, bytes}))
        coop__found_uninitialized(p);
}

static inline void check(probe *p, size_t bytes, bool needs_value)
{
    const region *memory = p->region;
    if (memory->owner && memory->owner != p->self->block) check_visit(p);
    if (p->trace->early) coop__check_early_access(p, bytes);
    if (needs_value) check_value(p, bytes);
    if (p->access.writes) coop__mark_written(memory->written, p->offset, bytes);
    if (!p->trace->ignored[DATA_RACE]) for_each_word(p, bytes, coop__check_word);
}

/* A CUDA program goes on after a finding, so its launch is given up only if no block ends for very long. */
static void end_if_astray(cpu_thread *self)
{
    enum { ACCESSES_AFTER_FINDING = 1 << 25, CUDA_ACCESSES_AFTER_FINDING = 1 << 30 };
    traced_launch *trace = trace_of(self);
    uint64_t spent = trace->moment - trace->first_finding_moment;
    if (!is_translated(trace->launch) && spent > ACCESSES_AFTER_FINDING) {
        coop__stop_launch(trace->launch, FAULTED);
        coop__abandon(self);
    }
    if (spent > CUDA_ACCESSES_AFTER_FINDING && trace->moment - trace->last_end_moment > CUDA_ACCESSES_AFTER_FINDING)
        coop__raise(self, "deadlock", "no block has ended in %d accesses to memory; mend the errors above first",
                    CUDA_ACCESSES_AFTER_FINDING);
}

/*
 * A spin on plain or volatile memory must let the writer run, or it would hang where it should be reported. And after
 * a finding, a kernel that acts on a wrong value gets only so long to end.
 */
static inline void share_the_worker(cpu_thread *self, const void *read)
{
    enum { REPEATS_PER_POLL = 256, ACCESSES_PER_TURN = 1 << 20 };
    traced_thread *thread = self->trace;
    traced_launch *trace = trace_of(self);
    thread->repeats = read == thread->last_read ? thread->repeats + 1 : 0;
    thread->last_read = read;
    if (read && thread->repeats % REPEATS_PER_POLL == REPEATS_PER_POLL - 1) coop__poll(self);

    if (trace->moment < trace->next_turn) return;
    trace->next_turn = trace->moment + ACCESSES_PER_TURN;
    if (trace->finding_count) end_if_astray(self);
    coop__wait_in(self, &self->block->polling);
}

void coop__trace_plain(cpu_thread *self, const void *address, size_t bytes, bool writes, const void *pc)
{
    share_the_worker(self, writes ? NULL : address);
    probe p;
    if (!begin_probe(&p, self, address, bytes, writes, pc)) return;
    check(&p, bytes, !writes);
    written_map *written = p.region->written;
    if (writes && bytes > written->widest_store && bytes <= sizeof(uint64_t)) written->widest_store = bytes;
}

void coop__trace_cuda_read(cpu_thread *self, const void *address, size_t bytes, bool needs_value)
{
    share_the_worker(self, address);
    probe p;
    if (begin_probe(&p, self, address, bytes, false, NULL)) check(&p, bytes, needs_value);
}

void coop__trace_cuda_write(cpu_thread *self, const void *address, size_t bytes, const void *value)
{
    share_the_worker(self, NULL);
    probe p;
    if (!begin_probe(&p, self, address, bytes, true, NULL)) return;
    p.changes_nothing = *(const char *)address == *(const char *)value && memcmp(address, value, bytes) == 0;
    check(&p, bytes, false);
}

void coop__trace_store(cpu_thread *self, const void *address, uint32_t bytes)
{
    probe p;
    coop__trace_mapping(self, address);
    if (begin_probe(&p, self, address, bytes, true, NULL)) check(&p, bytes, false);
}

probe coop__trace_atomic_access(cpu_thread *self, const void *address, size_t bytes, atomic_kind kind,
                                scope_index scope)
{
    probe p = {0};
    self->trace->last_read = NULL;
    if (!begin_probe(&p, self, address, bytes, kind != ATOMIC_LOAD, NULL)) return p;
    p.access.atomic = true;
    p.access.scope = scope & 3;
    /* The library's mailboxes are made to work whatever they hold at first. Races on them count like any others. */
    check(&p, bytes, kind != ATOMIC_STORE && !p.region->is_scratch);
    return p;
}

/* A group's copy moves unwritten bytes like any others. They stay unwritten, and are reported when they are read. */
static void pass_on_written(const probe *to, const probe *from, size_t bytes)
{
    if (to->region && from->region)
        coop__copy_written(to->region->written, to->offset, from->region->written, (byte_range){from->offset, bytes});
}

static probe trace_end_of_chunk(cpu_thread *self, const void *address, size_t bytes, bool writes, const void *pc)
{
    probe p = {0};
    if (on_own_stack(self, address))
        check_own_access(self, address, bytes, writes, pc);
    else if (begin_probe(&p, self, address, bytes, writes, pc))
        check(&p, bytes, false);
    return p;
}

void coop__trace_chunk(cpu_thread *self, void *to, const void *from, size_t bytes, const void *pc)
{
    share_the_worker(self, NULL);
    probe source = trace_end_of_chunk(self, from, bytes, false, pc);
    probe target = trace_end_of_chunk(self, to, bytes, true, pc);
    pass_on_written(&target, &source, bytes);
}

/* Only the first byte is looked up, so that an overrun is reported where the chunk is read. */
void coop__check_copy_source(cpu_thread *self, const void *from, size_t bytes)
{
    probe p;
    if (begin_probe(&p, self, from, 1, false, NULL) && holds(p.region, from, bytes)) check_value(&p, bytes);
}

/* A stage's copy counts as made before its commit, so that a wait learns nothing of what the producer did since. */
static probe trace_end_of_copy(cpu_thread *self, const async_copy *copy, bool writes, bool landing)
{
    probe p = {0};
    const void *address = writes ? copy->to : copy->from;
    if (!address || !begin_probe(&p, self, address, copy->bytes, writes, NULL)) return p;
    if (copy->epoch) p.access.epoch = copy->epoch;
    if (landing)
        for_each_word(&p, copy->bytes, coop__land_word);
    else
        p.access.epoch = IN_FLIGHT;
    check(&p, copy->bytes, false);
    return p;
}

/* From its start to its wait, a copy is ordered before nothing, not even its own thread's accesses. */
void coop__trace_copy(cpu_thread *self, const async_copy *copy, bool landing)
{
    coop__site site = self->site;
    self->site = copy->site;
    probe source = trace_end_of_copy(self, copy, false, landing);
    probe target = trace_end_of_copy(self, copy, true, landing);
    if (landing) pass_on_written(&target, &source, copy->bytes);
    self->site = site;
}

/* A vector with nothing written is an error, which its load reports. */
void coop__check_vector_is_whole(cpu_thread *self, const void *address, const void *pc)
{
    const region *memory = region_of(self, address, VECTOR_BYTES, false, pc);
    if (!memory || !memory->written || memory->is_scratch) return;
    size_t offset = (size_t)((const char *)address - memory->start);
    byte_range hole = coop__find_hole(memory->written, (byte_range){offset, VECTOR_BYTES});
    if (hole.bytes && hole.bytes < VECTOR_BYTES)
        coop__add_warning(
            self, pc, "uninitialized",
            "write or clear the memory up to a multiple of 16 bytes, or load its last elements one by one",
            "this vector, at byte %zu of %s, is only partly written: nothing wrote its bytes %zu to %zu", offset,
            coop__region_name(trace_of(self), memory).text, hole.offset - offset,
            hole.offset - offset + hole.bytes - 1);
}
