/* Fails if and only if it was built with the checker. */
#include <coop/coop.h>

typedef COOP_SHAPE(block(64), grid(1)) two_warps;

COOP_KERNEL(race, two_warps, (coop_index *, last)) { *last = coop_thread_id(self); }

#if COOP_HOST
int main(void)
{
    coop_index *last = coop_malloc(sizeof *last);
    return coop_launch(race, (coop_config){0}, last) || coop_free(last);
}
#endif
