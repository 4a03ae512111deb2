#include "footprint.h"

#include "region.h"
#include "shadow.h"

#include <stdlib.h>

_Static_assert(PENDING_PAGE_BYTES / WORD_BYTES == PAGE_WORDS, "both have the same pages");

enum { MOST_SORTS = 16 };

typedef struct {
    queued_work *work;
    const traced_launch *trace;
    access_source **sources; /* by origin, each made when first needed */

    /* The page in hand, and the sorts of access to it that have been found. */
    named_allocation memory;
    size_t page;
    bool only_acquires;
    page_access sorts[MOST_SORTS];
    int sort_count;
} footprint;

static void flush(footprint *f)
{
    for (const page_access *access = f->sorts; access < f->sorts + f->sort_count; access++) {
        if (f->only_acquires)
            coop__acquire_pending(f->work, f->memory.trace, f->page, &access->bytes);
        else
            coop__add_pending(f->work, f->memory, f->page, access);
    }
    f->sort_count = 0;
}

/* An atomic of a narrower scope than the grid's is no better than a plain access, against another launch. */
static void add_access(footprint *f, size_t word, const word_access *access)
{
    access_source **source = &f->sources[access->origin];
    if (!*source) *source = coop__new_source(f->work, f->trace->origins[access->origin].origin);
    page_access wanted = {*source, access->writes, access->atomic && access->scope == GRID_SCOPE, {{0}}};
    if (f->sort_count == MOST_SORTS) flush(f);
    page_access *sort = f->sorts, *end = sort + f->sort_count;
    while (sort < end
           && (sort->source != wanted.source || sort->writes != wanted.writes || sort->atomic != wanted.atomic))
        sort++;
    if (sort == end) f->sorts[f->sort_count++] = wanted;
    sort->bytes.words[word * WORD_BYTES / 64] |= (uint64_t)access->bytes << word * WORD_BYTES % 64;
}

static void add_region(footprint *f, const region *memory)
{
    phrase name = coop__region_name(f->trace, memory);
    f->memory = (named_allocation){memory->allocation, name.text};
    for (f->page = memory->first_page; f->page < memory->end_page; f->page++) {
        for (plane which = f->only_acquires ? ATOMICS : WRITES; which <= ATOMICS; which++) {
            shadow_slot *slots = memory->pages[f->page].planes[which];
            for (size_t word = 0; slots && word < PAGE_WORDS; word++) {
                access_span span = coop__accesses_in(&slots[word]);
                for (const word_access *access = span.begin; access < span.end; access++) add_access(f, word, access);
            }
        }
        flush(f);
    }
    f->memory.name = NULL;
}

static void add_regions(footprint *f)
{
    for (const region *memory = f->trace->regions; memory; memory = memory->next)
        if (memory->allocation) add_region(f, memory);
}

/*
 * Kernels of two streams may also meet through atomics. The clocks of a launch's threads end with it, so one that
 * acquires, and uses a word that another released to, is taken to follow all of that other.
 */
void coop__add_launch_pending(queued_work *work, traced_launch *trace)
{
    footprint f = {.work = work, .trace = trace, .only_acquires = trace->acquires};
    f.sources = (access_source **)calloc(trace->origin_count + 1, sizeof *f.sources);
    if (!f.sources) return;
    work->releases = trace->releases;
    if (f.only_acquires) add_regions(&f);
    f.only_acquires = false;
    add_regions(&f);
    for (uint32_t i = 0; i <= trace->origin_count; i++) coop__drop_source(f.sources[i]);
    free((void *)f.sources);
}
