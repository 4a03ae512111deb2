/*
 * How atomics and fences order memory, after PTX's model. A release reaches an acquire that reads its value, or that of
 * a chain of read-modify-writes after it, if the scope of each holds the other's thread. A release fence lends its
 * order to the thread's later atomic writes, and an acquire fence to its earlier atomic reads.
 */
#include "order.h"

#include "access.h"
#include "releases.h"
#include "shadow.h"

/* The clock that the caller shares with the threads of one scope; null if there is none yet, unless `create`. */
static vector_clock *clock_at(const probe *p, location *at, scope_index scope, bool create)
{
    if (scope == GRID_SCOPE) return &at->grid;
    if (scope == CLUSTER_SCOPE && p->trace->launch->cluster_blocks == 1) return NULL;
    const cpu_cluster *cluster = p->self->block->cluster;
    const cpu_block *block = scope == BLOCK_SCOPE ? p->self->block : NULL;
    for (local_release **link = &at->locals; *link;) {
        local_release *local = *link;
        if (local->cluster->id != local->cluster_id || !local->cluster->trace) {
            coop__drop_local(p->trace, link); /* nobody is left who could acquire it */
            continue;
        }
        if (local->cluster == cluster && local->block == block) return &local->clock;
        link = &local->next;
    }
    if (!create) return NULL;
    local_release *local = coop__pool_take(&p->trace->pool, sizeof *local);
    *local = (local_release){.next = at->locals, .cluster = cluster, .cluster_id = cluster->id, .block = block};
    at->locals = local;
    return &local->clock;
}

static void read_from(const probe *p, location *at, bool acquires)
{
    traced_thread *thread = p->self->trace;
    uint32_t acquired_scopes = acquires ? p->access.scope + 1U : 0;
    bool promised = !p->region->is_scratch || coop__call_promises_order(p->self);
    uint64_t request = (at->changed * (SCOPES + 1) + acquired_scopes) * 2 + promised;
    if (p->region->owner == p->self->block) at->owner_looked = p->trace->moment;
    if (request == thread->last_acquired) return;
    thread->last_acquired = request;

    /* Widest first: it most often covers the others. */
    for (scope_index scope = SCOPES; scope--;) {
        const vector_clock *released = clock_at(p, at, scope, false);
        thread->has_fence_clocks |= scope >= acquired_scopes;
        if (released)
            coop__join(&p->trace->clocks, scope < acquired_scopes ? &thread->now : &thread->pending[scope], released,
                       promised);
    }
}

static location *make_location(const probe *p)
{
    shadow_slot *slot = coop__make_slot(p, SIGNALS);
    if (!slot->location) {
        slot->location = coop__pool_take(&p->trace->pool, sizeof(location));
        *slot->location = (location){0};
    }
    return slot->location;
}

static void write_to(const probe *p, location *at, bool releases, bool continues)
{
    traced_thread *thread = p->self->trace;
    bool is_visit = p->region->owner && p->region->owner != p->self->block;
    if (!at && !releases && !thread->fenced[BLOCK_SCOPE].epoch && !is_visit) return;
    if (!at) at = make_location(p);

    /* A store ends the chain, unless it follows its own thread's release. */
    if (!continues && at->releaser != thread->now.thread) coop__drop_releases(p->trace, at);
    for (scope_index scope = BLOCK_SCOPE; scope < SCOPES; scope++) {
        const vector_clock *released = releases && scope <= p->access.scope ? &thread->now : &thread->fenced[scope];
        vector_clock *clock = released->epoch ? clock_at(p, at, scope, true) : NULL;
        if (!clock) continue;
        coop__join(&p->trace->clocks, clock, released, true);
        at->releaser = thread->now.thread;
        at->changed = p->trace->moment;
    }
    if (releases) tick(thread);
}

void coop__release_unpromised(const probe *p)
{
    location *at = make_location(p);
    coop__join(&p->trace->clocks, &at->grid, &p->self->trace->now, false);
    at->changed = p->trace->moment;
    tick(p->self->trace);
}

/* Such an order may reach a kernel of another stream. */
static void note_wide_order(traced_launch *trace, coop_order order, coop_level level)
{
    trace->acquires |= level == COOP_GRID && order & COOP_ACQUIRE;
    trace->releases |= level == COOP_GRID && order & COOP_RELEASE;
}

void coop__order_atomic(const probe *p, atomic_kind kind, coop_order order, coop_level level)
{
    if (p->region->allocation) note_wide_order(p->trace, order, level);
    const shadow_slot *slot = existing_slot(p->region, p->offset, SIGNALS);
    location *at = slot ? slot->location : NULL;
    if (at && kind != ATOMIC_STORE) read_from(p, at, order & COOP_ACQUIRE);
    if (kind != ATOMIC_LOAD) write_to(p, at, order & COOP_RELEASE, kind == ATOMIC_UPDATE);
}

void coop__trace_atomic(cpu_thread *self, const void *address, uint32_t bytes, atomic_kind kind, coop_order order,
                        coop_level level)
{
    probe p = coop__trace_atomic_access(self, address, bytes, kind, scope_of(self, level));
    if (p.region) coop__order_atomic(&p, kind, order, level);
}

void coop__trace_fence(cpu_thread *self, coop_order order, coop_level level)
{
    clock_store *clocks = &trace_of(self)->clocks;
    traced_thread *thread = self->trace;
    scope_index widest = scope_of(self, level);
    thread->has_fence_clocks = true;
    note_wide_order(trace_of(self), order, level);
    for (scope_index scope = BLOCK_SCOPE; order & COOP_ACQUIRE && scope <= widest; scope++) {
        coop__join(clocks, &thread->now, &thread->pending[scope], true);
        clear_clock(clocks, &thread->pending[scope]);
    }
    if (!(order & COOP_RELEASE)) return;
    for (scope_index scope = BLOCK_SCOPE; scope <= widest; scope++)
        assign_clock(clocks, &thread->fenced[scope], thread->now);
    tick(thread);
}
