/* The rules of warp matrices. */
#include "support/cases.h"

typedef COOP_SHAPE(block(32), grid(1)) one_warp;
typedef COOP_SHAPE(block(48), grid(1)) warp_and_a_half;

#define START                                                                \
    COOP_SHARED(coop_f16, tile, 16 * 16);                                    \
    coop_group warp = coop_this_warp(self);                                  \
    COOP__UNUSED int t = (int)coop_thread_id(self);                          \
    COOP__UNUSED coop_matrix_sum c = {{0}};                                  \
    (void)memory;                                                            \
    coop_fill(coop_this_block(self), tile, coop_f16_from_float(1), 16 * 16); \
    coop_sync(coop_this_block(self))

FAULTY_KERNEL(lane_returns, one_warp)
{
    START;
    if (t == 5 && !fixed) return;
    AT(coop_matrix_load(warp, tile, 16));
}

FAULTY_KERNEL(lanes_apart, one_warp)
{
    START;
    coop_matrix a = coop_matrix_load(warp, tile, 16);
    if (t < 16 || fixed)
        AT(coop_matrix_multiply_f16(warp, &c, a, a));
    else
        AT(coop_matrix_multiply_f16(warp, &c, a, a));
}

FAULTY_KERNEL(short_warp, warp_and_a_half)
{
    START;
    if (t < 32 || !fixed) AT(coop_matrix_load(warp, tile, 16));
}

FAULTY_KERNEL(half_a_warp, one_warp)
{
    START;
    coop_matrix a = coop_matrix_to_bf16(c);
    coop_group half = coop_split(COOP_THREAD, warp, COOP_GROUP_BY(16));
    AT(coop_matrix_multiply_bf16(fixed ? warp : half, &c, a, a));
}

FAULTY_KERNEL(other_format, one_warp)
{
    START;
    coop_matrix a = coop_matrix_to_bf16(c), b = coop_matrix_load(warp, tile, 16);
    AT(coop_matrix_multiply_bf16(warp, &c, a, fixed ? a : b));
}

FAULTY_KERNEL(odd_stride, one_warp)
{
    START;
    AT(coop_matrix_load(warp, tile, fixed ? 8 : 12));
}

FAULTY_KERNEL(odd_address, one_warp)
{
    START;
    AT(coop_matrix_load_transposed(warp, tile + (fixed ? 8 : 4), 8));
}

FAULTY_KERNEL(addresses_differ, one_warp)
{
    START;
    AT(coop_matrix_load(warp, tile + (fixed ? 0 : t % 2 * 8), 8));
}

FAULTY_KERNEL(in_device_memory, one_warp)
{
    START;
    AT(coop_matrix_load(warp, fixed ? tile : (coop_f16 *)(void *)memory.zeros, 16));
}

FAULTY_KERNEL(past_the_end, one_warp)
{
    START;
    AT(coop_matrix_load(warp, tile, fixed ? 16 : 24));
}

FAULTY_KERNEL(ninth_element, one_warp)
{
    START;
    AT(memory.zeros[t] = coop_matrix_row(warp, 8 - fixed));
}

/* Each lane stores only what it will hold, but a load is the whole warp's. */
FAULTY_KERNEL(load_orders_nothing, one_warp)
{
    START;
    for (int e = 0; e < 8; e++) AT(tile[coop_matrix_row(warp, e) * 16 + coop_matrix_col(warp, e)].bits = 0);
    if (fixed) coop_sync(warp);
    AT(coop_matrix_load(warp, tile, 16));
}

int main(int argc, char **argv)
{
    static const fault_case cases[] = {
        CASE(lane_returns, "exited", "thread 5"),
        CASE(lanes_apart, "mismatch", "from one statement"),
        CASE(short_warp, "bad-group", "16 threads"),
        CASE(half_a_warp, "bad-group", "16 threads"),
        CASE(other_format, "bad-argument", "coop_bf16, and factor 2"),
        CASE(odd_stride, "bad-argument", "stride of 12"),
        CASE(odd_address, "bad-argument", "8 bytes past"),
        CASE(addresses_differ, "mismatch", "addresses"),
        CASE(in_device_memory, "bad-argument", "shared memory"),
        CASE(past_the_end, "out-of-bounds", "`tile`"),
        CASE(ninth_element, "bad-argument", "not 8"),
        CASE(load_orders_nothing, "data-race", "even within a warp"),
    };
    (void)argc;
    return run_cases(cases, COUNT_OF(cases), argv);
}
