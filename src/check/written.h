/* Which bytes of an allocation or a shared variable have been written. */
#ifndef COOP__CHECK_WRITTEN_H
#define COOP__CHECK_WRITTEN_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *fresh; /* of device memory, which starts full of GARBAGE_BYTE: the memory itself. Else null */
    size_t bytes;
    size_t widest_store;  /* of one number, which tells how long padding can be */
    unsigned char bits[]; /* one for each byte */
} written_map;

typedef struct {
    size_t offset, bytes;
} byte_range;

/* What the checker keeps for an allocation. */
typedef struct traced_allocation {
    written_map *written;
    struct pending_access **pages; /* pending.h's: a list for each page; null until some stream's work touches one */
} traced_allocation;

/* With nothing written. Null when out of memory; `free` frees it. */
written_map *coop__new_written_map(const char *fresh, size_t bytes);

void coop__mark_written(written_map *map, size_t offset, size_t bytes);
/* Each byte at `to` becomes as written as its source is. */
void coop__copy_written(written_map *to, size_t to_offset, const written_map *from, byte_range source);

/* Whether none of the bytes was written. */
bool coop__is_unwritten(const written_map *map, byte_range range);
/* The first run of unwritten bytes that cannot be a struct's padding. It is empty if there is none. */
byte_range coop__find_hole(const written_map *map, byte_range range);

/* Whether the checker saw a write. This is quick, and a byte without the mark may still count as written. */
static inline bool is_marked(const written_map *map, size_t offset) { return map->bits[offset / 8] >> offset % 8 & 1; }

#endif
