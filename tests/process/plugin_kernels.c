/* The kernels of one library, or of the program. Their blocks differ in size, so their occupancies differ too. */
#include "plugin.h"

typedef COOP_SHAPE(block(128 * NUMBER), grid(1)) one_block;

COOP_KERNEL(stamp, one_block, (int *, out))
{
    int threads = coop_reduce(coop_this_block(self), 1, COOP_SUM);
    if (coop_thread_id(self) == 0) *out = threads == 128 * NUMBER ? NUMBER : -1;
}

COOP_KERNEL(NUMBERED(only_in_), one_block, (int *, out))
{
    if (coop_thread_id(self) == 0) *out = 10 * NUMBER;
}

#if COOP_HOST
int NUMBERED(from_same_file_)(void)
{
    static const coop_kernel *const as_value = coop_kernel_of(stamp);
    int *out = coop_malloc(sizeof *out), *other = coop_malloc(sizeof *other);
    int number = result_of(coop_launch(stamp, (coop_config){0}, out), out);
    return result_of(coop_launch_kernel(as_value, (coop_config){0}, (void *[]){(void *)&other}), other) == number
               ? number
               : -1;
}
#endif
