/* An optimizer that takes the barrier for an ordinary call joins the two branches, and copies it into both arms. */
#include <coop/coop.h>

typedef COOP_SHAPE(block(256), grid(1)) one_block;

COOP_KERNEL(one_barrier, one_block, (int *, before), (int *, after))
{
    coop_index t = coop_thread_id(self);
    if (t == 0) *before = 1;
    coop_sync_aligned(coop_this_block(self));
    if (t == 0) *after = 2;
}
