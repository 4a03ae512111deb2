/*
 * Shadow memory: for each word, the accesses that a later one could still race with. Plain writes, plain reads and
 * atomics are kept in separate planes, so that an access looks only at those that it can conflict with, and memory
 * that is only read, or only written, pays for one plane.
 */
#ifndef COOP__CHECK_SHADOW_H
#define COOP__CHECK_SHADOW_H

#include "trace.h"

typedef enum { WRITES, READS, ATOMICS, SIGNALS, PLANES } plane;

enum { PAGE_WORDS = 64 };

/* Zero is empty. */
typedef union {
    word_access one; /* if its epoch is not 0 */
    struct access_list *many;
    struct { /* in the plane of SIGNALS */
        struct location *location;
        struct mbarrier_clocks *mbarrier;
    };
} shadow_slot;

typedef struct shadow_page {
    shadow_slot *planes[PLANES]; /* each made when first needed */
} shadow_page;

static inline size_t page_count(const region *memory) { return memory->bytes / WORD_BYTES / PAGE_WORDS + 1; }

/* Null where nothing has needed the plane yet. */
static inline shadow_slot *existing_slot(const region *memory, size_t offset, plane which)
{
    size_t word = offset / WORD_BYTES;
    shadow_slot *slots = memory->pages[word / PAGE_WORDS].planes[which];
    return slots ? &slots[word % PAGE_WORDS] : NULL;
}

typedef struct {
    word_access *begin, *end;
} access_span;

/* Of a slot in any plane but that of SIGNALS. */
access_span coop__accesses_in(shadow_slot *slot);

shadow_slot *coop__make_slot(const probe *p, plane which);

/* Reports what the access to the word at the probe's offset races with, and then remembers it. */
void coop__check_word(const probe *p);
/* Forgets the caller's asynchronous access to that word. */
void coop__land_word(const probe *p);

void coop__free_shadow(traced_launch *trace, region *memory);

#endif
