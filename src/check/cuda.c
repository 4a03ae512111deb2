#include "cuda.h"

#include "access.h"
#include "findings.h"
#include "order.h"
#include "origins.h"
#include "region.h"
#include "shadow.h"
#include "warnings.h"

static const cuda_site *site_of(const probe *p, const word_access *access)
{
    return (const cuda_site *)(const void *)p->trace->origins[access->origin].origin.site;
}

static access_span accesses_in(const probe *p, plane which)
{
    shadow_slot *slot = existing_slot(p->region, p->offset, which);
    return slot ? coop__accesses_in(slot) : (access_span){0};
}

/* Whether some lane of an earlier access comes before the probe's. */
static bool follows(const probe *p, const word_access *earlier)
{
    return coop__unordered_lanes(p, earlier) != earlier->lanes;
}

/* A race that today's GPUs forgive. */
typedef struct {
    const char *remark, *fix;
} doubt;

static race_verdict warn(const probe *p, const word_access *earlier, const doubt *why)
{
    const coop__source *other = &site_of(p, earlier)->source;
    if (coop__is_silenced_at(p->trace, DATA_RACE, p->access.origin)
        || coop__is_silenced_at(p->trace, DATA_RACE, earlier->origin))
        return RACE_IS_CLEAN;
    if (coop__count_warning_again(p->self, NULL, "data-race")) return RACE_IS_WARNING;
    coop__add_warning(p->self, NULL, "data-race", why->fix, "this %s of byte %zu of %s, %s, races with the %s at %s:%d",
                      p->access.writes ? "write" : "read", p->offset, coop__region_name(p->trace, p->region).text,
                      why->remark, earlier->writes ? "write" : "read", other->file, other->line);
    return RACE_IS_WARNING;
}

/* Two writes share a byte of a slot only if they stored the same there. */
static bool follows_equal_store(const probe *p, const word_access *store)
{
    access_span stores = accesses_in(p, WRITES);
    unsigned contested = store->bytes & p->access.bytes;
    for (const word_access *other = stores.end; other > stores.begin; other--)
        if (!(contested & ~other[-1].bytes) && follows(p, other - 1)) return true;
    return false;
}

/*
 * A read-modify-write has seen every atomic write before it, so a store that follows the last one follows them all. A
 * read gets no such excuse: it would hide a last block that takes the others' sums without a fence.
 */
static bool follows_last_update(const probe *p)
{
    access_span atomics = accesses_in(p, ATOMICS);
    const word_access *last = atomics.end;
    while (last > atomics.begin && !last[-1].writes) last--;
    return last > atomics.begin && site_of(p, last - 1)->manner == READ_MODIFY_WRITE && follows(p, last - 1);
}

/* In CUDA code, the `real` half of a clock is what the thread would know if each ticket had a fence after it. */
static bool lacks_only_a_fence(const probe *p, const word_access *earlier, uint32_t lanes)
{
    const uint32_t *epochs = known_epochs(&p->trace->clocks, p->self->trace->now.known.real, earlier->warp);
    FOR_EACH_BIT (lane, lanes)
        if (!epochs || epochs[lane] < earlier->epoch) return false;
    return true;
}

static bool is_seed(const probe *p, const word_access *read, const word_access *other)
{
    return !read->writes && !read->atomic && other->atomic && site_of(p, read)->seeds_swap;
}

/*
 * Thrust compacts in place. A block overwrites what earlier blocks have read once it has seen their counts, which
 * depend on those reads. That orders them on a GPU, though the counts are relaxed.
 */
static bool follows_look_back(const probe *p, const word_access *earlier)
{
    const traced_block *block = p->self->block->trace;
    return block->looks_back && !earlier->writes && earlier->warp < block->first_warp && site_of(p, earlier)->in_toolkit
           && site_of(p, &p->access)->in_toolkit;
}

race_verdict coop__judge_cuda_race(const probe *p, const word_access *earlier, uint32_t lanes)
{
    static const doubt equal_stores = {"where threads store equal bytes",
                                       "let one thread store, before a barrier; or check the index, since equal data "
                                       "can hide a wrong one"};
    static const doubt unfenced_ticket = {"after an atomic that no fence follows",
                                          "call __threadfence() after the atomic too, in the thread that makes it"};
    const word_access *access = &p->access;
    if (earlier->epoch == IN_FLIGHT || access->epoch == IN_FLIGHT) return RACE_IS_ERROR;
    if (is_seed(p, earlier, access) || is_seed(p, access, earlier) || follows_look_back(p, earlier))
        return RACE_IS_CLEAN;
    if (access->writes && !access->atomic && earlier->atomic && earlier->writes && follows_last_update(p))
        return RACE_IS_CLEAN;
    if (!access->atomic && !earlier->atomic
        && (access->writes ? coop__repeats_store(p) : follows_equal_store(p, earlier)))
        return warn(p, earlier, &equal_stores);
    return lacks_only_a_fence(p, earlier, lanes) ? warn(p, earlier, &unfenced_ticket) : RACE_IS_ERROR;
}

/* To PTX these are relaxed atomics, which never race. Among lanes they trust lockstep, which ended with Volta. */
static void check_volatile_word(const probe *p)
{
    static const doubt lost_barrier = {"which is only volatile",
                                       "put __syncthreads() between them or, for a flag, a fence before the store"};
    access_span atomics = accesses_in(p, ATOMICS);
    for (const word_access *earlier = atomics.begin; earlier < atomics.end; earlier++) {
        access_manner manner = site_of(p, earlier)->manner;
        if (manner < VOLATILE_SHARED || !(earlier->writes || p->access.writes) || !(earlier->bytes & p->access.bytes))
            continue;
        uint32_t lanes = coop__unordered_lanes(p, earlier);
        bool is_flag = (!earlier->writes || manner == FENCED_VOLATILE_SHARED)
                       && (!p->access.writes || site_of(p, &p->access)->manner == FENCED_VOLATILE_SHARED);
        if (lanes && earlier->warp == p->access.warp)
            coop__found_race(p, earlier, lanes);
        else if (lanes && !is_flag)
            warn(p, earlier, &lost_barrier);
    }
}

void coop__trace_cuda_atomic(cpu_thread *self, const void *address, uint32_t bytes, atomic_kind kind, coop_order order,
                             coop_level scope, bool block_has_fenced)
{
    probe p = coop__trace_atomic_access(self, address, bytes, kind, scope_of(self, scope));
    if (!p.region) return;
    if (site_of(&p, &p.access)->manner >= VOLATILE_SHARED && !p.region->is_scratch)
        for (probe word = p; word.offset < p.offset + bytes; word.offset += WORD_BYTES) check_volatile_word(&word);
    /* Often each thread fences before a barrier, and the one that then takes the ticket does not fence again. */
    if (kind == ATOMIC_UPDATE && block_has_fenced && p.region->space == DEVICE_MEMORY) coop__release_unpromised(&p);
    coop__order_atomic(&p, kind, order, scope);
    if (p.region->space != DEVICE_MEMORY) return;

    if (kind == ATOMIC_LOAD && site_of(&p, &p.access)->in_toolkit) self->block->trace->looks_back = true;
    if (kind == ATOMIC_UPDATE && block_has_fenced)
        coop__join(&p.trace->clocks, &self->trace->now, &self->trace->pending[GRID_SCOPE], false);
}

void coop__trace_seed(cpu_thread *self, cuda_site *site)
{
    site->seeds_swap = true;
    coop__withdraw_races_with_atomics(trace_of(self), &site->source);
}

void coop__trace_arrival(cpu_thread *thread, vector_clock *clock)
{
    coop__join(&trace_of(thread)->clocks, clock, &thread->trace->now, true);
    tick(thread->trace);
}

void coop__trace_departure(cpu_thread *thread, vector_clock *clock)
{
    clock_store *clocks = &trace_of(thread)->clocks;
    coop__join(clocks, &thread->trace->now, clock, true);
    clear_clock(clocks, clock);
}
