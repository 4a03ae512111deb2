/* The entry points that programs compiled with the headers of version 0.1.0 call. */
#include "runtime.h"

#include <string.h>

typedef struct {
    coop_index grid[3], block[3], cluster[3];
    size_t shared_bytes;
    coop_stream stream;
} first_config;

_Static_assert(offsetof(coop_config, early) == sizeof(first_config), "coop_config may grow only at its end");

static coop_config widened(const first_config *first)
{
    coop_config config = {0};
    memcpy(&config, first, sizeof *first);
    return config;
}

COOP__EXPORT coop_status coop__first_launch(const coop__kernel *kernel, const first_config *first,
                                            const void *const *arguments) __asm__("coop__launch");
COOP__EXPORT coop_status coop__first_resident_blocks(const coop__kernel *kernel, coop_index *blocks,
                                                     first_config first) __asm__("coop__resident_blocks");

coop_status coop__first_launch(const coop__kernel *kernel, const first_config *first, const void *const *arguments)
{
    coop_config config = widened(first);
    return coop__launch(kernel, &config, arguments);
}

coop_status coop__first_resident_blocks(const coop__kernel *kernel, coop_index *blocks, first_config first)
{
    return coop__resident_blocks(kernel, blocks, widened(&first));
}
