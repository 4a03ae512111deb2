#include "handles.h"
#include "locks.h"

#include <search.h>
#include <stdlib.h>

/* CUDA's own handles, such as cudaStreamPerThread, are below this. */
enum { FIRST_HANDLE = 16 };

int coop__compare_handles(const void *a, const void *b)
{
    coop__handle left = *(const coop__handle *)a, right = *(const coop__handle *)b;
    return (left > right) - (left < right);
}

void *coop__handle_create(coop__handles *table, size_t bytes)
{
    coop__handle *object = calloc(1, bytes);
    if (!object) return NULL;
    coop__lock(LOCK_HANDLES);
    coop__handle handle = *object = FIRST_HANDLE + table->made++;
    bool listed = tsearch(object, &table->tree, coop__compare_handles);
    coop__unlock(LOCK_HANDLES);
    if (listed) return (void *)handle; /* NOLINT(performance-no-int-to-ptr): it is never dereferenced */
    free(object);
    return NULL;
}

static void *find(coop__handles *table, const void *handle)
{
    void **node = (void **)tfind(&(coop__handle){(uintptr_t)handle}, &table->tree, coop__compare_handles);
    return node ? *node : NULL;
}

void *coop__handle_find(coop__handles *table, const void *handle)
{
    coop__lock(LOCK_HANDLES);
    void *object = find(table, handle);
    coop__unlock(LOCK_HANDLES);
    return object;
}

void *coop__handle_remove(coop__handles *table, const void *handle)
{
    coop__lock(LOCK_HANDLES);
    void *object = find(table, handle);
    if (object) tdelete(object, &table->tree, coop__compare_handles);
    coop__unlock(LOCK_HANDLES);
    return object;
}

bool coop__handle_was_given(coop__handles *table, const void *handle)
{
    coop__lock(LOCK_HANDLES);
    bool given = (uintptr_t)handle - FIRST_HANDLE < table->made;
    coop__unlock(LOCK_HANDLES);
    return given;
}
