/* The other file of a library, which only declares the kernel. */
#include "plugin.h"

COOP_DECLARE_KERNEL(stamp, (int *, out));
int NUMBERED(from_same_file_)(void);

static int from_other_file(void)
{
    int *out = coop_malloc(sizeof *out);
    return result_of(coop_launch(stamp, (coop_config){0}, out), out);
}

static coop_index resident_blocks(void)
{
    coop_index blocks = 0;
    return coop_resident_blocks(stamp, &blocks, (coop_config){0}) ? -1 : blocks;
}

/* Only one library calls this, so that the copies of libcoop.a differ in what they hold. */
#if NUMBER == 2
static int sum_on_device(const int *device, int count)
{
    int *out = coop_malloc(sizeof *out);
    return result_of(coop_device_reduce(out, device, count, COOP_I32, COOP_SUM, NULL), out);
}
#else
#define sum_on_device NULL
#endif

const plugin NUMBERED(plugin_) = {NUMBERED(from_same_file_), from_other_file, sum_on_device, resident_blocks};
