/* coop_reduce_n: a constant count, which may be transposed across lanes, and counts known only at run time. */
#define GPU_TIER 2
#include "support/layouts.h"

COOP_FN void perform_main(coop_group g, call c)
{
    if (c.s->type == F32) REDUCE_N_AS(float, f32, 8);
}

COOP_FN void perform_other(coop_group g, call c)
{
    if (c.s->type == I16) REDUCE_N_AS(int16_t, i16, 3);
    if (c.s->type == U32) REDUCE_N_AS(uint32_t, u32, c.s->n);
    if (c.s->type == F64) REDUCE_N_AS(double, f64, c.s->n);
}

#if COOP_HOST
static void add_reduce(value_type type, int n, coop_op op, value_flavor flavor)
{
    add_to_last_group((step){.action = REDUCE_N, .type = type, .op = op, .flavor = flavor, .n = n});
}

static void add_reduces(repertoire which)
{
    add_reduce(F32, 8, COOP_SUM, PLAIN);
    add_reduce(F32, 8, COOP_MAX, PLAIN);
    add_reduce(F32, 8, COOP_SUM, ROUGH);
    if (which == MAIN_TYPE) return;

    static const int counts[OP_COUNT] = {MAX_REDUCE_N, 2, 4, 5, 1, 0, 16};
    for (coop_op op = COOP_SUM; op <= COOP_XOR; op++) {
        add_reduce(I16, 3, op, PLAIN);
        add_reduce(U32, counts[op], op, PLAIN);
    }
    add_reduce(F64, 9, COOP_MIN, PLAIN);
    add_reduce(F64, 4, COOP_SUM, ROUGH);
}

int main(void)
{
    test_begin();
    check_digests(run_layouts(add_reduces), (digests){0xbe943da3cee4ef1d, 0x7d79a52ebcff8683});
    return test_end();
}
#endif
