/*
 * Shared memory. Each block has an arena, and a variable gets its place in all of a worker's arenas when a thread first
 * names it. Gaps between the variables keep an overrun harmless, and let the checker see it.
 */
#include "machine.h"

#include "runtime/locks.h"

#include <string.h>
#include <sys/mman.h>

enum { SHARED_ALIGNMENT = 16 };

/* Spare arenas, linked through their first bytes, which no variable uses. */
static char *pool;

char *coop__take_arena(void)
{
    coop__lock(LOCK_SHARED_ARENAS);
    char *arena = pool;
    if (arena) memcpy((void *)&pool, arena, sizeof pool);
    coop__unlock(LOCK_SHARED_ARENAS);
    if (arena) return arena;
    arena = mmap(NULL, SHARED_ARENA_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return arena == MAP_FAILED ? NULL : arena;
}

void coop__give_arena(char *arena)
{
    coop__lock(LOCK_SHARED_ARENAS);
    memcpy(arena, (const void *)&pool, sizeof pool);
    pool = arena;
    coop__unlock(LOCK_SHARED_ARENAS);
}

COOP__AT_UNLOAD static void empty_pool(void)
{
    coop__lock(LOCK_SHARED_ARENAS);
    for (char *arena; (arena = pool); munmap(arena, SHARED_ARENA_BYTES)) memcpy((void *)&pool, arena, sizeof pool);
    coop__unlock(LOCK_SHARED_ARENAS);
}

/* Under a seed, a variable may start with values that a careless kernel would believe. */
static void spoil(cpu_worker *worker, const cpu_block *block, const shared_variable *variable, bool may_be_stale)
{
    enum { STALE, ALSO_STALE, ZEROS, SMALL_WORDS, RANDOM_BITS, GARBAGE, STYLES };
    char *memory = block->shared + variable->offset;
    uint32_t style = worker->launch->settings.seeded ? next_random(worker) % STYLES : GARBAGE;
    if (style <= ALSO_STALE && may_be_stale) return;
    if (style != SMALL_WORDS && style != RANDOM_BITS) {
        memset(memory, style == ZEROS ? 0 : GARBAGE_BYTE, variable->bytes);
        return;
    }
    for (uint32_t i = 0; i < variable->bytes; i += sizeof(uint32_t)) {
        uint32_t word = next_random(worker) & (style == SMALL_WORDS ? 3 : UINT32_MAX);
        memcpy(memory + i, &word, sizeof word);
    }
}

void coop__spoil_shared(cpu_worker *worker, cpu_block *block)
{
    for (uint32_t i = 0; i < worker->layout.count; i++)
        spoil(worker, block, &worker->layout.variables[i], block->shared_was_used);
    block->shared_was_used = true;
}

void coop__begin_layout(cpu_worker *worker)
{
    enum { FIRST_OFFSET = 64 * 1024 }; /* room for negative indices */
    shared_layout *layout = &worker->layout;
    layout->bytes = worker->launch->config->shared_bytes;
    layout->variables[0] = (shared_variable){NULL, FIRST_OFFSET, (uint32_t)layout->bytes};
    layout->count = 1;
}

static void spoil_in_all(cpu_worker *worker, cpu_cluster *clusters, const shared_variable *variable)
{
    for (cpu_cluster *cluster = clusters; cluster; cluster = cluster->next)
        for (uint32_t b = 0; b < worker->launch->cluster_blocks; b++)
            spoil(worker, &cluster->blocks[b], variable, false);
}

/* At the largest of the user's variables, since that is the one to move. */
static void warn_of_static_size(cpu_thread *self, size_t bytes)
{
    const shared_layout *layout = &self->worker->layout;
    const coop__shared_site *largest = NULL;
    for (const shared_variable *v = layout->variables + 1; v < layout->variables + layout->count; v++)
        if (!v->site->is_scratch && (!largest || v->bytes > largest->bytes)) largest = v->site;
    if (!largest) return;
    coop__site site = self->site;
    self->worker->warning_site = (coop__source){.file = largest->file, .line = largest->line, .call = "COOP_SHARED"};
    coop__warn(&self->worker->warning_site, "shared-limit",
               "the kernel has at least %lld bytes of static shared memory, coop's own included, but a GPU takes only "
               "%lld (48 KiB); use dynamic shared memory for more: the launch's shared_bytes, and COOP_CARVE",
               (coop_index)bytes, MAX_STATIC_SHARED_BYTES, 0);
    self->site = site;
}

__attribute__((noinline)) static uint32_t add_variable(cpu_thread *self, const coop__shared_site *site,
                                                       uint32_t alignment)
{
    cpu_worker *worker = self->worker;
    shared_layout *layout = &worker->layout;
    if (site->bytes > MAX_SHARED_BYTES - layout->bytes || layout->count == MAX_SHARED_VARIABLES) {
        worker->fault_site = (coop__source){.file = site->file, .line = site->line, .call = "COOP_SHARED"};
        if (!site->is_scratch) self->site = &worker->fault_site;
        coop__raise(self, "out-of-bounds",
                    "`%s` needs %llu bytes of shared memory after %zu in %u variables, but a block has at most %d "
                    "bytes and %d variables",
                    site->name, site->bytes, layout->bytes, layout->count - 1, MAX_SHARED_BYTES,
                    MAX_SHARED_VARIABLES - 1);
    }
    const shared_variable *last = &layout->variables[layout->count - 1];
    /* An odd multiple of the alignment, which is all that a GPU promises. */
    uint32_t offset = ((last->offset + last->bytes + SHARED_GAP_BYTES) / alignment | 1) * alignment;
    shared_variable *variable = &layout->variables[layout->count++];
    *variable = (shared_variable){site, offset, (uint32_t)site->bytes};
    size_t static_before = layout->bytes - layout->variables[0].bytes, static_now = static_before + site->bytes;
    layout->bytes += site->bytes;
    if (static_before <= MAX_STATIC_SHARED_BYTES && static_now > MAX_STATIC_SHARED_BYTES)
        warn_of_static_size(self, static_now);
    spoil_in_all(worker, worker->clusters, variable);
    spoil_in_all(worker, worker->spare_clusters, variable);
    return offset;
}

void *coop__aligned_shared(const coop__shared_site *site, uint32_t alignment)
{
    cpu_thread *self = coop__current;
    const shared_layout *layout = &self->worker->layout;
    for (uint32_t i = 1; i < layout->count; i++)
        if (layout->variables[i].site == site) return self->block->shared + layout->variables[i].offset;
    return self->block->shared + add_variable(self, site, alignment > SHARED_ALIGNMENT ? alignment : SHARED_ALIGNMENT);
}

void *coop__shared(const coop__shared_site *site) { return coop__aligned_shared(site, SHARED_ALIGNMENT); }

void *coop__dynamic_shared(void)
{
    const cpu_thread *self = coop__current;
    return self->block->shared + self->worker->layout.variables[0].offset;
}

coop__u32 coop__dynamic_shared_bytes(void) { return coop__current->worker->layout.variables[0].bytes; }

uint32_t coop__shared_offset(cpu_thread *self, const void *address, size_t bytes, const char *what)
{
    uintptr_t offset = (uintptr_t)address - (uintptr_t)self->block->shared;
    if (offset > SHARED_ARENA_BYTES - bytes)
        coop__raise(self, "out-of-bounds", "%s, %p, is not in this block's shared memory", what, address);
    return (uint32_t)offset;
}

memory_space coop__space_of(const cpu_thread *self, const void *address)
{
    uintptr_t at = (uintptr_t)address;
    if (at - (uintptr_t)self->fiber->low < (uintptr_t)(self->fiber->high - self->fiber->low)) return OWN_SPACE;
    for (uint32_t rank = 0; rank < launch_of(self)->cluster_blocks; rank++)
        if (at - (uintptr_t)self->block->cluster->blocks[rank].shared < SHARED_ARENA_BYTES)
            return rank == self->block->rank ? SHARED_SPACE : PEER_SPACE;
    return DEVICE_SPACE;
}

bool coop__is_shared(const void *address) { return coop__space_of(coop__current, address) == SHARED_SPACE; }

static void expect_space(memory_space wanted, const void *address, const char *what, const void *pc)
{
    static const char *const names[] = {"device memory", "this block's shared memory", "another block's shared memory",
                                        "a variable of the thread's own"};
    memory_space found = coop__space_of(coop__current, address);
    if (found != wanted)
        coop__raise_at(coop__current, pc, "bad-argument", "%s must be in %s, and is in %s", what, names[wanted],
                       names[found]);
}

void coop__expect_device_memory(const void *address, const char *what)
{
    expect_space(DEVICE_SPACE, address, what, (const char *)__builtin_return_address(0) - 1);
}

void coop__expect_shared_memory(const void *address, const char *what)
{
    expect_space(SHARED_SPACE, address, what, (const char *)__builtin_return_address(0) - 1);
}
