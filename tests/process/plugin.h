/* What each library of these tests offers. Every one has a kernel named `stamp`, which writes that library's NUMBER. */
#ifndef PLUGIN_H
#define PLUGIN_H

#include <coop/coop.h>

/* Each function gives the number that `stamp` wrote, or -1. */
typedef struct {
    int (*from_same_file)(void);
    int (*from_other_file)(void);
    int (*sum_on_device)(const int *device, int count);
    coop_index (*resident_blocks)(void);
} plugin;

#define PASTE(a, b) PASTE_NOW(a, b)
#define PASTE_NOW(a, b) a##b
#define NUMBERED(name) PASTE(name, NUMBER)

#if COOP_HOST
/* Reads and frees the result of a call that returned `status`. */
static inline int result_of(coop_status status, int *device)
{
    int number = -1;
    if (status || coop_download(&number, device, sizeof number)) number = -1;
    coop_free(device);
    return number;
}
#endif

#endif
