#include "stray.h"

#include "origins.h"
#include "trial.h"

/* A block of any cluster, running or ended, whose shared memory has the address. */
static const cpu_block *block_that_holds(const cpu_worker *worker, const void *address)
{
    const cpu_cluster *lists[] = {worker->clusters, worker->spare_clusters};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        for (const cpu_cluster *cluster = lists[i]; cluster; cluster = cluster->next)
            for (uint32_t b = 0; b < worker->launch->cluster_blocks; b++)
                if ((uintptr_t)address - (uintptr_t)cluster->blocks[b].shared < SHARED_ARENA_BYTES)
                    return &cluster->blocks[b];
    return NULL;
}

static bool is_above_own_stack(const cpu_thread *self, const void *address)
{
    enum { REACH = 64 * 1024 }; /* the guard of the next stack, where no variable lies */
    return (uintptr_t)address - (uintptr_t)self->fiber->high < REACH;
}

static bool is_for_copies_only(const region *memory) { return memory->kind == PINNED && !is_cuda_program(); }

static phrase describe_stray(const cpu_thread *self, const void *address, size_t bytes)
{
    region near = {0};
    address_kind kind = coop__classify(self, address, &near);
    if (kind == HOST_VARIABLE)
        return coop__phrase(
            "is in a global or static variable, which is the host's; pass device memory as an argument, or %s",
            IN_WORDS("make the variable const", "declare the variable __device__ and use cudaGetSymbolAddress"));
    if (kind == UNKNOWN && (uintptr_t)address < 4096) return coop__phrase("goes through a null pointer");
    const cpu_block *owner = kind == UNKNOWN ? block_that_holds(self->worker, address) : NULL;
    if (owner)
        return coop__phrase("is in the shared memory of %s; a block can reach only its own and, through "
                            "%s, that of its cluster's other blocks",
                            coop__block_name(launch_of(self), owner->id).text,
                            IN_WORDS("coop_cluster_map", "map_shared_rank"));
    if (kind == UNKNOWN && is_above_own_stack(self, address))
        return coop__phrase("is past the end of the thread's own arrays; check the index, and the array's size");
    if (kind == UNKNOWN)
        return coop__phrase("at %p is in neither device nor shared memory; the host's heap and stack, and another "
                            "thread's variables, are out of reach: use %s",
                            address, IN_WORDS("coop_malloc and coop_upload", "cudaMalloc and cudaMemcpy"));

    phrase name = coop__region_name(trace_of(self), &near);
    long long offset = (long long)((uintptr_t)address - (uintptr_t)near.start);
    if (is_for_copies_only(&near))
        return coop__phrase("is in %s, which is for copies and not for kernels; use coop_malloc and coop_upload_async",
                            name.text);
    if (kind == FREED)
        return coop__phrase("is at byte %lld of %s, after %s", offset, name.text,
                            IN_WORDS("coop_free", "it was freed"));
    if (holds(&near, address, bytes)) return coop__phrase("is in %s, which cannot be written", name.text);
    return coop__phrase("at byte %lld %s %s; check the index, and the size that was asked for", offset,
                        offset < 0 ? "is before the start of" : "passes the end of", name.text);
}

static void refuse_access(cpu_thread *self, const void *address, size_t bytes, bool writes, const void *pc)
{
    if (coop__is_silenced(self, OUT_OF_BOUNDS, pc)) return;
    region near = {0};
    if (trace_of(self)->trial.is_this_process && coop__classify(self, address, &near) == NEAR_REGION)
        coop__end_trial_at(self, &near, address, writes, pc);
    if (on_own_stack(self, address))
        coop__raise_at(self, pc, "out-of-bounds",
                       "an atomic or an asynchronous copy cannot use a thread's own variable");
    coop__raise_at(self, pc, "out-of-bounds", "this %s of %zu byte%s %s", writes ? "write" : "read", bytes,
                   bytes == 1 ? "" : "s", describe_stray(self, address, bytes).text);
}

static bool is_argument(const coop__resolved_launch *config, const void *address, size_t bytes)
{
    int count = config->kernel->parameters;
    if (holds(&(region){.start = (const char *)config->arguments, .bytes = (size_t)count * sizeof(void *)}, address,
              bytes))
        return true;
    for (int i = 0; i < count; i++)
        if (holds(&(region){.start = config->arguments[i], .bytes = config->kernel->parameter_bytes[i]}, address,
                  bytes))
            return true;
    return false;
}

region *coop__find_region(cpu_thread *self, const void *address, size_t bytes, bool writes, const void *pc)
{
    traced_launch *trace = trace_of(self);
    if (!writes && is_argument(trace->launch->config, address, bytes)) return NULL;
    region found = {0};
    if (coop__classify(self, address, &found) == NEAR_REGION && holds(&found, address, bytes)
        && !(writes && found.space == CONSTANTS) && !is_for_copies_only(&found))
        return *recent_region(trace, address) = coop__adopt_region(trace, &found);
    refuse_access(self, address, bytes, writes, pc);
    return NULL;
}

void coop__refuse_unmapped(cpu_thread *self, const region *memory, bool writes, const void *pc)
{
    if (coop__is_silenced(self, OUT_OF_BOUNDS, pc)) return;
    coop__raise_at(
        self, pc, "out-of-bounds",
        "this %s of %s goes through a plain pointer of %s, which on a GPU reaches the caller's own block; get "
        "the pointer from coop_cluster_map",
        writes ? "write" : "read", coop__region_name(trace_of(self), memory).text,
        coop__block_name(launch_of(self), memory->owner->id).text);
}

/* An address in no memory at all is left to be reported as that. */
void coop__check_alignment(cpu_thread *self, const void *address, size_t alignment, const void *pc)
{
    region near = {0};
    size_t excess = (uintptr_t)address % alignment;
    if (!excess || coop__is_silenced(self, MISALIGNED, pc)) return;
    bool is_own = on_own_stack(self, address);
    if (!is_own && coop__classify(self, address, &near) != NEAR_REGION) return;
    if (is_own || near.space == CONSTANTS)
        coop__raise_at(
            self, pc, "misaligned",
            "this access must start at a multiple of %zu, but is %zu byte%s past one, in %s; declare it with "
            "__attribute__((aligned(%zu))) and round the offset up, or use memcpy",
            alignment, excess, excess == 1 ? "" : "s", is_own ? "a variable of the thread's own" : "a constant",
            alignment);
    coop__raise_at(self, pc, "misaligned",
                   "this access must start at a multiple of %zu, but is at byte %lld of %s; round the offset up, or "
                   "use memcpy",
                   alignment, (long long)((uintptr_t)address - (uintptr_t)near.start),
                   coop__region_name(trace_of(self), &near).text);
}
