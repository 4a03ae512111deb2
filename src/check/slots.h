/* Where a region's shadow lies: a slot for each word in each plane, in pages. */
#ifndef COOP__CHECK_SLOTS_H
#define COOP__CHECK_SLOTS_H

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

#endif
