/* coop_arg_max and coop_arg_min: ties go to the lowest index, whatever its rank, and NaN loses to any number. */
#include "support/layouts.h"

COOP_FN void perform_main(coop_group g, call c)
{
    if (c.s->action == ARG_MAX) FOR_TYPE(F32, ARG_MAX_AS, f32);
}

COOP_FN void perform_other(coop_group g, call c)
{
    if (c.s->action == ARG_MAX) {
        FOR_TYPE(I8, ARG_MAX_AS, i8);
        FOR_TYPE(U64, ARG_MAX_AS, u64);
        FOR_TYPE(BF16, ARG_MAX_AS, bf16);
    } else {
        FOR_TYPE(U16, ARG_MIN_AS, u16);
        FOR_TYPE(I32, ARG_MIN_AS, i32);
        FOR_TYPE(F64, ARG_MIN_AS, f64);
        FOR_TYPE(F16, ARG_MIN_AS, f16);
    }
}

#if COOP_HOST
static void add_calls(repertoire which)
{
    add_flavors(ARG_MAX, F32, COOP_SUM, EXTREMES); /* a sum's operands are small integers, which tie */
    if (which == MAIN_TYPE) return;

    add_flavors(ARG_MAX, I8, COOP_MAX, 2);
    add_flavors(ARG_MAX, U64, COOP_MAX, 2);
    add_flavors(ARG_MIN, U16, COOP_MIN, 2);
    add_flavors(ARG_MIN, I32, COOP_MIN, 2);
    add_flavors(ARG_MIN, F64, COOP_MIN, EXTREMES);
    add_flavors(ARG_MAX, BF16, COOP_MAX, 4);
    add_flavors(ARG_MIN, F16, COOP_MIN, 4);
}

int main(void)
{
    test_begin();
    run_layouts(add_calls);
    return test_end();
}
#endif
