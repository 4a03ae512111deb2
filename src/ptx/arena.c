#include "arena.h"

#include "runtime/backend.h"

#include <stdlib.h>
#include <string.h>

typedef struct arena_chunk {
    struct arena_chunk *next;
    _Alignas(max_align_t) char bytes[];
} arena_chunk;

void coop__arena_fail(ptx_arena *arena)
{
    longjmp(*arena->escape, (int)coop__fail(COOP_NO_MEMORY, "there is no memory left to read or translate PTX"));
}

void *coop__arena_take(ptx_arena *arena, size_t bytes)
{
    enum { CHUNK_BYTES = 64 * 1024, ALIGNMENT = _Alignof(max_align_t) };
    bytes = (bytes / ALIGNMENT + 1) * ALIGNMENT;
    if (bytes > arena->room) {
        size_t room = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        arena_chunk *chunk = calloc(1, sizeof *chunk + room);
        if (!chunk) coop__arena_fail(arena);
        chunk->next = arena->chunks;
        arena->chunks = chunk;
        arena->room = room;
    }
    arena->room -= bytes;
    return arena->chunks->bytes + arena->room;
}

char *coop__arena_text(ptx_arena *arena, const char *text, size_t length)
{
    return memcpy(coop__arena_take(arena, length + 1), text, length);
}

/* An array's room is the power of two at or above its count. */
void *coop__arena_grow(ptx_arena *arena, void *items, size_t count, size_t item_bytes)
{
    if (count & (count - 1)) return items;
    void *larger = coop__arena_take(arena, (count ? 2 * count : 1) * item_bytes);
    return count ? memcpy(larger, items, count * item_bytes) : larger;
}

void coop__arena_free(ptx_arena *arena)
{
    while (arena->chunks) {
        arena_chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
    arena->room = 0;
}

uint64_t coop__hash_bytes(const void *data, size_t bytes)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < bytes; i++) hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3;
    return hash;
}

static ptx_entry **bucket_of(const ptx_table *table, const void *key, size_t length)
{
    uint64_t hash = coop__hash_bytes(key, length);
    return &table->buckets[(hash ^ hash >> 32) & (table->capacity - 1)];
}

static ptx_entry *find(const ptx_table *table, const void *key, size_t length)
{
    ptx_entry *entry = table->capacity ? *bucket_of(table, key, length) : NULL;
    while (entry && (entry->length != length || memcmp(entry->key, key, length) != 0)) entry = entry->next;
    return entry;
}

void *coop__table_find(const ptx_table *table, const void *key, size_t length)
{
    const ptx_entry *entry = find(table, key, length);
    return entry ? entry->value : NULL;
}

static void insert(ptx_table *table, ptx_entry *entry)
{
    ptx_entry **bucket = bucket_of(table, entry->key, entry->length);
    entry->next = *bucket;
    *bucket = entry;
    table->count++;
}

ptx_entry *coop__table_enter(ptx_table *table, ptx_arena *arena, const void *key, size_t length)
{
    ptx_entry *entry = find(table, key, length);
    if (entry) return entry;
    if (table->count == table->capacity) {
        ptx_table larger = {.capacity = table->capacity ? 4 * table->capacity : 64};
        larger.buckets = (ptx_entry **)coop__arena_take(arena, larger.capacity * sizeof *larger.buckets);
        for (size_t i = 0; i < table->capacity; i++) {
            while ((entry = table->buckets[i])) {
                table->buckets[i] = entry->next;
                insert(&larger, entry);
            }
        }
        *table = larger;
    }
    entry = NEW(arena, ptx_entry);
    *entry = (ptx_entry){.key = coop__arena_text(arena, key, length), .length = length};
    insert(table, entry);
    return entry;
}
