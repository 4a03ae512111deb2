#include "landings.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_IN_FLIGHT = 256 }; /* beyond it the oldest lands */

typedef struct {
    work_id work;
    char *to, *kept;
    size_t bytes;
} landing;

static landing in_flight[MOST_IN_FLIGHT]; /* oldest first; no two overlap */
static int count;

void coop__land(const char *start, size_t bytes)
{
    int left = 0;
    for (int i = 0; i < count; i++) {
        landing l = in_flight[i];
        bool touches = (uintptr_t)start < (uintptr_t)l.to + l.bytes && (uintptr_t)l.to < (uintptr_t)start + bytes;
        if (touches || coop__is_settled(l.work)) {
            memcpy(l.to, l.kept, l.bytes);
            free(l.kept);
        } else {
            in_flight[left++] = l;
        }
    }
    count = left;
}

bool coop__delay_landing(work_id work, char *to, const char *from, size_t bytes)
{
    char *kept = malloc(bytes);
    if (!kept) return false;
    if (count == MOST_IN_FLIGHT) coop__land(in_flight[0].to, 1);
    in_flight[count++] = (landing){work, to, memcpy(kept, from, bytes), bytes};
    return true;
}
