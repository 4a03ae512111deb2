/* A launch numbers the instructions that touch memory, so that shadow memory can name them in a few bits. */
#ifndef COOP__CHECK_ORIGINS_H
#define COOP__CHECK_ORIGINS_H

#include "trace.h"

uint32_t coop__add_origin(traced_launch *trace, code_origin origin, uint32_t *bucket);

/* The site is kept with the instruction, which may lie in one of the library's functions. */
static inline uint32_t origin_number(traced_launch *trace, const void *pc, coop__site site)
{
    uint32_t *bucket = &trace->origin_buckets[((uintptr_t)pc ^ (uintptr_t)site >> 3) % ORIGIN_BUCKETS];
    for (uint32_t i = *bucket; i; i = trace->origins[i].next)
        if (trace->origins[i].origin.pc == pc && trace->origins[i].origin.site == site) return i;
    return coop__add_origin(trace, (code_origin){pc, site}, bucket);
}

extern const char *const coop__checked_kinds[CHECKED_KINDS];

/* Whether COOP_IGNORE silences a kind at the line of an origin, which may be 0 for none. */
bool coop__is_silenced_at(traced_launch *trace, checked_kind kind, uint32_t origin);
/* The same at the caller's instruction or, where `pc` is null, at its current call. */
bool coop__is_silenced(cpu_thread *self, checked_kind kind, const void *pc);

#endif
