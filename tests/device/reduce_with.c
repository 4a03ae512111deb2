/* coop_reduce_with and coop_scan_with: structs of 3 to 64 bytes, under an operator that does not commute. */
#include "support/layouts.h"

DEFINE_AFFINE(affine_3, compose_3, call_with_3_bytes, uint8_t, 2)
DEFINE_AFFINE(affine_64, compose_64, call_with_64_bytes, uint64_t, 7)

COOP_FN void perform_main(coop_group g, call c)
{
    if (c.s->n == 16) call_with_16_bytes(g, c);
}

COOP_FN void perform_other(coop_group g, call c)
{
    if (c.s->n == 3) call_with_3_bytes(g, c);
    if (c.s->n == 64) call_with_64_bytes(g, c);
}

#if COOP_HOST
static void add_calls(repertoire which)
{
    static const int sizes[] = {16, 16, 3, 64, 64, 16};
    for (int i = 0; i < (which == MAIN_TYPE ? 2 : COUNT_OF(sizes)); i++) {
        add_to_last_group((step){.action = REDUCE_WITH, .n = sizes[i]});
        add_to_last_group((step){.action = SCAN_WITH, .n = sizes[i]});
    }
}

int main(void)
{
    test_begin();
    run_layouts(add_calls);
    return test_end();
}
#endif
