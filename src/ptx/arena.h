/* Memory that is freed all at once, and a table of names that lives in it. */
#ifndef COOP__PTX_ARENA_H
#define COOP__PTX_ARENA_H

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

/* Whoever allocates must first point `escape` at a setjmp. A failure sets coop_error(), and jumps there. */
typedef struct {
    struct arena_chunk *chunks;
    size_t room; /* in the newest chunk */
    jmp_buf *escape;
} ptx_arena;

/* The memory is zeroed. */
void *coop__arena_take(ptx_arena *arena, size_t bytes);
char *coop__arena_text(ptx_arena *arena, const char *text, size_t length);
_Noreturn void coop__arena_fail(ptx_arena *arena);
void coop__arena_free(ptx_arena *arena);

#define NEW(arena, type) ((type *)coop__arena_take(arena, sizeof(type)))

/* Returns `items`, or a larger copy if there is no room for one more after `count`. An empty array is null. */
void *coop__arena_grow(ptx_arena *arena, void *items, size_t count, size_t item_bytes);

/* FNV-1a. */
uint64_t coop__hash_bytes(const void *data, size_t bytes);

typedef struct ptx_entry {
    struct ptx_entry *next;
    const char *key; /* followed by a zero byte */
    size_t length;
    void *value;
} ptx_entry;

/* Zero is an empty table. Keys are any bytes. */
typedef struct {
    ptx_entry **buckets;
    size_t count, capacity;
} ptx_table;

/* The key's value, or null. */
void *coop__table_find(const ptx_table *table, const void *key, size_t length);
/* The key's entry. A new one has a null value. */
ptx_entry *coop__table_enter(ptx_table *table, ptx_arena *arena, const void *key, size_t length);

#endif
