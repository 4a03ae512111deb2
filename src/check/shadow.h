/*
 * Shadow memory: for each word, the accesses that a later one could still race with. Plain writes, plain reads and
 * atomics are kept in separate planes, so that an access looks only at those that it can conflict with, and memory
 * that is only read, or only written, pays for one plane.
 */
#ifndef COOP__CHECK_SHADOW_H
#define COOP__CHECK_SHADOW_H

#include "slots.h"

typedef struct {
    word_access *begin, *end;
} access_span;

/* Of a slot in any plane but that of SIGNALS. */
access_span coop__accesses_in(shadow_slot *slot);

shadow_slot *coop__make_slot(const probe *p, plane which);

/* The lanes of an earlier access that do not come before the probe's. */
uint32_t coop__unordered_lanes(const probe *p, const word_access *earlier);
/* Whether a store changes nothing of what an unordered one has stored. It then takes the place of no other access. */
bool coop__repeats_store(const probe *p);

/* Reports what the access to the word at the probe's offset races with, and then remembers it. */
void coop__check_word(const probe *p);
/* Forgets the caller's asynchronous access to that word. */
void coop__land_word(const probe *p);

/* With their shadow. That of device memory goes with the launch's pool. */
void coop__free_regions(traced_launch *trace, region *list);

#endif
