#include "pool.h"

#include "cpu/machine.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { GRAIN = 16, FINE_BYTES = 256, CHUNK_BYTES = POOL_LARGEST + GRAIN };

/* Rounds `bytes` up to a grain if it is small, else to a power of two. */
static size_t size_class(size_t *bytes)
{
    if (*bytes <= FINE_BYTES) {
        *bytes = (*bytes + GRAIN - 1) / GRAIN * GRAIN;
        return *bytes / GRAIN;
    }
    size_t number = FINE_BYTES / GRAIN, size = FINE_BYTES;
    for (; size < *bytes; size *= 2) number++;
    *bytes = size;
    return number;
}

static void *or_stop(void *memory)
{
    if (!memory) coop__raise_out_of_memory(coop__current);
    return memory;
}

static void push(void **list, void *object)
{
    memcpy(object, (const void *)list, sizeof *list);
    *list = object;
}

static void *pop(void **list)
{
    void *object = *list;
    memcpy((void *)list, object, sizeof *list);
    return object;
}

void *coop__pool_take(memory_pool *pool, size_t bytes)
{
    void **spare = &pool->spare[size_class(&bytes)];
    if (*spare) return pop(spare);
    if (!pool->next || bytes > (size_t)(pool->end - pool->next)) {
        pool->bytes += CHUNK_BYTES;
        char *chunk = or_stop(pool->bytes <= pool->limit ? malloc(CHUNK_BYTES) : NULL);
        push(&pool->chunks, chunk);
        pool->next = chunk + GRAIN;
        pool->end = chunk + CHUNK_BYTES;
    }
    pool->next += bytes;
    return pool->next - bytes;
}

void coop__pool_give(memory_pool *pool, void *object, size_t bytes) { push(&pool->spare[size_class(&bytes)], object); }

void coop__pool_destroy(memory_pool *pool)
{
    while (pool->chunks) free(pop(&pool->chunks));
}

void *coop__zeroed(size_t count, size_t size) { return or_stop(calloc(count, size)); }

/* calloc may clear all of it, and a small launch on a large allocation would then take the allocation's time. */
enum { LEAST_MAPPED_TABLE = 256 << 10 };

void *coop__new_table(size_t bytes)
{
    if (bytes < LEAST_MAPPED_TABLE) return coop__zeroed(1, bytes);
    void *table = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return or_stop(table == MAP_FAILED ? NULL : table);
}

void coop__free_table(void *table, size_t bytes)
{
    if (bytes < LEAST_MAPPED_TABLE)
        free(table);
    else if (table)
        munmap(table, bytes);
}

void *coop__resized(void *memory, size_t bytes) { return or_stop(realloc(memory, bytes)); }
