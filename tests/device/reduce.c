/* coop_reduce: every type and operator on every kind of group, NaN and signed zeros, and the bits of float sums. */
#define GPU_TIER 3
#include "support/layouts.h"

COOP_FN void perform_main(coop_group g, call c) { FOR_TYPE(F32, REDUCE_AS, f32); }

COOP_FN void perform_other(coop_group g, call c)
{
    FOR_TYPE(I8, REDUCE_AS, i8);
    FOR_TYPE(U8, REDUCE_AS, u8);
    FOR_TYPE(I16, REDUCE_AS, i16);
    FOR_TYPE(U16, REDUCE_AS, u16);
    FOR_TYPE(I32, REDUCE_AS, i32);
    FOR_TYPE(U32, REDUCE_AS, u32);
    FOR_TYPE(I64, REDUCE_AS, i64);
    FOR_TYPE(U64, REDUCE_AS, u64);
    FOR_TYPE(F64, REDUCE_AS, f64);
    FOR_TYPE(F16, REDUCE_AS, f16);
    FOR_TYPE(BF16, REDUCE_AS, bf16);
}

#if COOP_HOST
static void add_reduces(repertoire which)
{
    for (value_type type = I8; type < TYPE_COUNT; type++) {
        if (which == MAIN_TYPE && type != F32) continue;
        for (coop_op op = COOP_SUM; op <= COOP_XOR; op++)
            add_flavors(REDUCE, type, op,
                        is_arithmetic(type, op) ? 4 : op == COOP_SUM || op == COOP_MIN || op == COOP_MAX);
        if (type == F32 || type == F64) add_to_last_group((step){.action = REDUCE, .type = type, .flavor = ROUGH});
    }
}

int main(void)
{
    test_begin();
    check_digests(run_layouts(add_reduces), (digests){0x144b42e802c76e48, 0xff76a377eefe2550});
    return test_end();
}
#endif
