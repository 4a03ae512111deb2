#include "origins.h"

const char *const coop__checked_kinds[CHECKED_KINDS] = {
    [DATA_RACE] = "data-race",         [OUT_OF_BOUNDS] = "out-of-bounds", [MISALIGNED] = "misaligned",
    [UNINITIALIZED] = "uninitialized", [DEAD_BLOCK] = "dead-block",
};

uint32_t coop__add_origin(traced_launch *trace, code_origin origin, uint32_t *bucket)
{
    if (trace->origin_count + 1 >= trace->origin_capacity) {
        uint32_t capacity = trace->origin_capacity ? 2 * trace->origin_capacity : 256;
        if (capacity > 1U << ORIGIN_BITS) coop__raise_out_of_memory(coop__current);
        trace->origins = coop__resized(trace->origins, capacity * sizeof *trace->origins);
        trace->origin_capacity = capacity;
    }
    trace->origins[++trace->origin_count] = (origin_entry){.origin = origin, .next = *bucket};
    return *bucket = trace->origin_count;
}

bool coop__is_silenced_at(traced_launch *trace, checked_kind kind, uint32_t origin)
{
    const report_filter *filter = &trace->launch->reports.filter;
    if (trace->ignored[kind] || !filter->names_lines || !origin) return trace->ignored[kind];
    origin_entry *entry = &trace->origins[origin];
    if (!entry->is_looked_up) {
        source_place place = coop__locate(trace->launch->config->kernel, entry->origin);
        for (checked_kind k = DATA_RACE; k < CHECKED_KINDS; k++)
            if (coop__ignores(filter, coop__checked_kinds[k], place.name.text)) entry->silenced |= (uint8_t)(1U << k);
        entry->is_looked_up = true;
    }
    return entry->silenced >> kind & 1;
}

bool coop__is_silenced(cpu_thread *self, checked_kind kind, const void *pc)
{
    traced_launch *trace = trace_of(self);
    return coop__is_silenced_at(trace, kind, origin_number(trace, pc, self->site));
}
