/*
 * Objects that a program knows by number. No number is used twice, so the handle of a destroyed object never comes to
 * mean another one. Any thread may call these functions.
 */
#ifndef COOP__RUNTIME_HANDLES_H
#define COOP__RUNTIME_HANDLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The objects of one kind. It starts zeroed. */
typedef struct {
    void *tree;
    uintptr_t made;
} coop__handles;

/* The first member of such an object: its handle, as a number. */
typedef uintptr_t coop__handle;

/* Makes a zeroed object, and gives its handle. Null when out of memory. */
void *coop__handle_create(coop__handles *table, size_t bytes);
/* Null unless the object is alive. */
void *coop__handle_find(coop__handles *table, const void *handle);
/* The same, and the object is then the caller's to free. */
void *coop__handle_remove(coop__handles *table, const void *handle);
/* Whether the handle is one that the table has given, alive or not. */
bool coop__handle_was_given(coop__handles *table, const void *handle);

/* For tsearch: orders objects by the coop__handle that each begins with. */
int coop__compare_handles(const void *a, const void *b);

#endif
