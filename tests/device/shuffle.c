/* Shuffles: by rank rather than lane, with a source per thread, past the edge, across warps, and of pointers. */
#include "support/expect.h"
#include "support/layouts.h"

COOP_FN void perform_main(coop_group g, call c) { FOR_TYPE(F64, SHUFFLE_AS, f64); }

COOP_FN void perform_other(coop_group g, call c)
{
    FOR_TYPE(I8, SHUFFLE_AS, i8);
    FOR_TYPE(U16, SHUFFLE_AS, u16);
    FOR_TYPE(F32, SHUFFLE_AS, f32);
    FOR_TYPE(I64, SHUFFLE_AS, i64);
    FOR_TYPE(BF16, SHUFFLE_AS, bf16);
}

COOP_KERNEL(pointers_and_far_edges, one_warp_shape, (test_report *, report), (const double *, array))
{
    coop_group warp = coop_this_warp(self);
    coop_index lane = coop_lane_id(self), far = (1LL << 32) + 1;
    const double *own = array + lane;
    EXPECT_EQUAL(coop_shuffle(warp, own, 31 - lane) - array, 31 - lane);
    EXPECT_EQUAL(coop_shuffle_xor(warp, own, 5) - array, lane ^ 5);
    EXPECT(coop_shuffle_up(warp, own, far) == own);
    EXPECT(coop_shuffle_down(warp, own, far) == own);
    EXPECT(coop_shuffle_xor(warp, own, far) == own);
}

#if COOP_HOST
static void add_shuffles(repertoire which)
{
    static const value_type types[] = {F64, I8, U16, F32, I64, BF16};
    static const int deltas[] = {0 /* one per thread */, 1, 3, 16, 32};
    for (int i = 0; i < (which == MAIN_TYPE ? 1 : COUNT_OF(types)); i++)
        for (step_action action = SHUFFLE; action <= SHUFFLE_XOR; action++)
            for (int j = 0; j < COUNT_OF(deltas); j++)
                add_to_last_group((step){.action = action, .type = types[i], .n = deltas[j]});
}

int main(void)
{
    test_begin();
    run_layouts(add_shuffles);
    CHECK_KERNEL(coop_launch(pointers_and_far_edges, (coop_config){0}, device_report, TEST_DEVICE(double, 32)));
    return test_end();
}
#endif
