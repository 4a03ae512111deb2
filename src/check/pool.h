/* The checker's memory for one launch: many small objects, all of which go at once when the launch ends. */
#ifndef COOP__CHECK_POOL_H
#define COOP__CHECK_POOL_H

#include <stddef.h>

enum { POOL_CLASSES = 32, POOL_LARGEST = 64 * 1024 };

typedef struct {
    void *spare[POOL_CLASSES]; /* by size, linked through their first bytes */
    void *chunks;
    char *next, *end;
    size_t bytes, limit;
} memory_pool;

/* Only a kernel's thread may call this: when memory runs out, it stops the launch. The contents are undefined. */
void *coop__pool_take(memory_pool *pool, size_t bytes);
void coop__pool_give(memory_pool *pool, void *object, size_t bytes);
void coop__pool_destroy(memory_pool *pool);

/* calloc and realloc for a kernel's thread, which likewise stop the launch. */
void *coop__zeroed(size_t count, size_t size);
/* Zeroed too. It costs only for the parts that are used. */
void *coop__new_table(size_t bytes);
void coop__free_table(void *table, size_t bytes);
void *coop__resized(void *memory, size_t bytes);

#endif
