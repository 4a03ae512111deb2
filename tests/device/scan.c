/* Scans: every type and operator on every kind of group, the identities, the total, and the bits of float sums. */
#define GPU_TIER 3
#include "support/layouts.h"

COOP_FN void perform_main(coop_group g, call c)
{
    if (c.s->action == SCAN_TOTAL) FOR_TYPE(F32, SCAN_TOTAL_AS, f32);
}

COOP_FN void perform_other(coop_group g, call c)
{
    if (c.s->action == INCLUSIVE_SCAN) {
        FOR_TYPE(U32, INCLUSIVE_SCAN_AS, u32);
        FOR_TYPE(F32, INCLUSIVE_SCAN_AS, f32);
    } else if (c.s->action == EXCLUSIVE_SCAN) {
        FOR_TYPE(I8, EXCLUSIVE_SCAN_AS, i8);
        FOR_TYPE(U16, EXCLUSIVE_SCAN_AS, u16);
        FOR_TYPE(I64, EXCLUSIVE_SCAN_AS, i64);
        FOR_TYPE(F16, EXCLUSIVE_SCAN_AS, f16);
    } else {
        FOR_TYPE(U8, SCAN_TOTAL_AS, u8);
        FOR_TYPE(I16, SCAN_TOTAL_AS, i16);
        FOR_TYPE(I32, SCAN_TOTAL_AS, i32);
        FOR_TYPE(U64, SCAN_TOTAL_AS, u64);
        FOR_TYPE(F64, SCAN_TOTAL_AS, f64);
        FOR_TYPE(BF16, SCAN_TOTAL_AS, bf16);
    }
}

#if COOP_HOST
static void add_scans(repertoire which)
{
    static const struct {
        step_action action;
        value_type type;
    } scans[] = {
        {SCAN_TOTAL, F32},     {INCLUSIVE_SCAN, F32}, {INCLUSIVE_SCAN, U32}, {EXCLUSIVE_SCAN, I8},
        {EXCLUSIVE_SCAN, U16}, {EXCLUSIVE_SCAN, I64}, {SCAN_TOTAL, I32},     {SCAN_TOTAL, U8},
        {SCAN_TOTAL, I16},     {SCAN_TOTAL, U64},     {SCAN_TOTAL, F64},     {EXCLUSIVE_SCAN, F16},
        {SCAN_TOTAL, BF16},
    };
    for (int i = 0; i < (which == MAIN_TYPE ? 1 : COUNT_OF(scans)); i++) {
        value_type type = scans[i].type;
        for (coop_op op = COOP_SUM; op <= COOP_XOR; op++)
            add_flavors(scans[i].action, type, op, is_arithmetic(type, op) ? 2 : 0);
        if (type == F32 || type == F64)
            add_to_last_group((step){.action = scans[i].action, .type = type, .flavor = ROUGH});
    }
}

int main(void)
{
    test_begin();
    check_digests(run_layouts(add_scans), (digests){0x9347c48c25d7f828, 0x1866b62bf1e363b4});
    return test_end();
}
#endif
