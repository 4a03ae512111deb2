#include "region.h"

#include "slots.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

/* The kernel's first argument that points into a region, from 1; else 0. */
static int argument_into(const coop__resolved_launch *config, const region *memory)
{
    for (int i = 0; i < config->kernel->parameters; i++) {
        const void *pointer = NULL;
        if (config->kernel->parameter_bytes[i] != sizeof pointer) continue;
        memcpy((void *)&pointer, config->arguments[i], sizeof pointer);
        if (holds(memory, pointer, 1)) return i + 1;
    }
    return 0;
}

phrase coop__region_name(const traced_launch *trace, const region *memory)
{
    const coop__resolved_launch *config = trace->launch->config;
    if (memory->space == CONSTANTS) return coop__phrase("the program's constants");
    if (memory->space == SHARED_MEMORY && !memory->site)
        return coop__phrase("the dynamic shared memory (%zu bytes)", memory->bytes);
    if (memory->space == SHARED_MEMORY)
        return coop__phrase("%s`%s` (%zu bytes of shared memory)", memory->is_scratch ? "coop's own " : "",
                            memory->site->name, memory->bytes);
    if (memory->is_scratch) return coop__phrase("the launch's workspace");
    int argument = argument_into(config, memory);
    return coop__allocation_name(
        &(device_allocation){
            .bytes = memory->bytes, .number = memory->number, .kind = memory->kind, .name = memory->name},
        argument ? coop__phrase(", the kernel's argument %d", argument).text : "");
}

/* How many bytes lie between an address and a variable. */
static size_t distance(const shared_variable *variable, size_t offset)
{
    if (offset < variable->offset) return variable->offset - offset;
    return offset - variable->offset < variable->bytes ? 0 : offset - variable->offset - variable->bytes + 1;
}

/* The variable that is nearest to an address in the shared memory of the caller's cluster. */
static bool nearest_variable(const cpu_thread *self, const void *address, region *found)
{
    const shared_layout *layout = &self->worker->layout;
    for (uint32_t b = 0; b < launch_of(self)->cluster_blocks; b++) {
        cpu_block *block = &self->block->cluster->blocks[b];
        size_t offset = (uintptr_t)address - (uintptr_t)block->shared;
        if (offset >= SHARED_ARENA_BYTES) continue;
        /* A launch without dynamic shared memory has an empty variable for it, which claims only what follows it. */
        const shared_variable *nearest = layout->variables;
        for (const shared_variable *v = nearest + 1; v < layout->variables + layout->count; v++)
            if (distance(v, offset) < distance(nearest, offset) || (!nearest->bytes && offset < nearest->offset))
                nearest = v;
        *found = (region){.start = block->shared + nearest->offset,
                          .bytes = nearest->bytes,
                          .space = SHARED_MEMORY,
                          .is_scratch = nearest->site && nearest->site->is_scratch,
                          .owner = block,
                          .site = nearest->site};
        return true;
    }
    return false;
}

typedef struct {
    const char *address;
    region *constants;
    bool is_variable;
} segment_search;

/* Constants are in the segments that cannot be written, or not once the program has started. */
static int match_segment(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    segment_search *search = data;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++) {
        size_t offset = (uintptr_t)search->address - info->dlpi_addr - segment->p_vaddr;
        if (offset >= segment->p_memsz || (segment->p_type != PT_LOAD && segment->p_type != PT_GNU_RELRO)) continue;
        search->is_variable = segment->p_type == PT_LOAD && segment->p_flags & PF_W;
        if (search->is_variable) continue;
        *search->constants = (region){.start = search->address - offset, .bytes = segment->p_memsz, .space = CONSTANTS};
        return 1;
    }
    return 0;
}

address_kind coop__classify(const cpu_thread *self, const void *address, region *found)
{
    if (nearest_variable(self, address, found)) return NEAR_REGION;
    device_allocation allocation;
    if (coop__find_allocation(address, &allocation)) {
        *found = (region){.start = allocation.start,
                          .bytes = allocation.bytes,
                          .is_scratch = allocation.start == launch_of(self)->config->workspace,
                          .allocation = allocation.is_scratch ? NULL : allocation.trace,
                          .number = allocation.number,
                          .kind = allocation.kind,
                          .name = allocation.name,
                          .written = allocation.trace->written};
        return allocation.freed ? FREED : NEAR_REGION;
    }
    segment_search search = {address, found, false};
    if (dl_iterate_phdr(match_segment, &search)) return NEAR_REGION;
    return search.is_variable ? HOST_VARIABLE : UNKNOWN;
}

region *coop__adopt_region(traced_launch *trace, const region *description)
{
    region **list = description->owner ? &description->owner->trace->regions : &trace->regions;
    for (region *memory = *list; memory; memory = memory->next)
        if (memory->start == description->start) return memory;

    region *memory = coop__zeroed(1, sizeof *memory);
    *memory = *description;
    memory->next = *list;
    *list = memory;
    if (memory->space == SHARED_MEMORY) memory->written = coop__new_written_map(NULL, memory->bytes);
    if (memory->space == SHARED_MEMORY && !memory->written) coop__raise_out_of_memory(coop__current);
    if (memory->space != CONSTANTS) memory->pages = coop__new_table(page_count(memory) * sizeof *memory->pages);
    return memory;
}

void coop__trace_mapping(cpu_thread *self, const void *mapped)
{
    region *recent = *recent_region(trace_of(self), mapped), found;
    if (recent && holds(recent, mapped, 1))
        recent->is_mapped = true;
    else if (nearest_variable(self, mapped, &found))
        coop__adopt_region(trace_of(self), &found)->is_mapped = true;
}
