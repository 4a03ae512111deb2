/* Broadcasts: values, pointers and bytes, from a rank on every kind of group and from a position in a block. */
#define GPU_TIER 2
#include "support/expect.h"
#include "support/layouts.h"

COOP_FN void perform_main(coop_group g, call c)
{
    if (c.s->action == BROADCAST) FOR_TYPE(F64, BROADCAST_AS, f64);
}

COOP_FN void perform_other(coop_group g, call c)
{
    if (c.s->action == BROADCAST) {
        FOR_TYPE(I8, BROADCAST_AS, i8);
        FOR_TYPE(F32, BROADCAST_AS, f32);
        FOR_TYPE(F16, BROADCAST_AS, f16);
    } else if (c.s->action == BROADCAST_FIRST) {
        FOR_TYPE(U16, BROADCAST_FIRST_AS, u16);
        FOR_TYPE(I64, BROADCAST_FIRST_AS, i64);
    } else {
        call_broadcast_bytes(g, c);
    }
}

typedef COOP_SHAPE(block(5, 4, 3), grid(2)) box;

COOP_KERNEL(from_each_position, box, (test_report *, report), (const int *, array))
{
    coop_group block = coop_this_block(self);
    for (int t = 0; t < 60; t++) {
        const int *pointer =
            coop_broadcast_from(block, array + coop_thread_id(self), coop_make_dim3(t % 5, t / 5 % 4, t / 20));
        EXPECT_EQUAL(pointer - array, t);
    }
}

#if COOP_HOST
static void add_broadcasts(repertoire which)
{
    for (int i = 0; i < 4; i++) add_to_last_group((step){.action = BROADCAST, .type = F64});
    if (which == MAIN_TYPE) return;

    add_to_last_group((step){.action = BROADCAST, .type = I8});
    add_to_last_group((step){.action = BROADCAST_FIRST, .type = U16});
    add_to_last_group((step){.action = BROADCAST_BYTES, .type = U64});
    add_to_last_group((step){.action = BROADCAST_BYTES, .type = U64});
    add_to_last_group((step){.action = BROADCAST, .type = F32});
    add_to_last_group((step){.action = BROADCAST, .type = F16});
    add_to_last_group((step){.action = BROADCAST_FIRST, .type = I64});
}

int main(void)
{
    test_begin();
    run_layouts(add_broadcasts);
    CHECK_KERNEL(coop_launch(from_each_position, (coop_config){0}, device_report, TEST_DEVICE(int, 60)));
    return test_end();
}
#endif
