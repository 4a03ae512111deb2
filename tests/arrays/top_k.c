/* Top-k against a sort of each row, for each kernel and each number of levels. */
#include "keys.h"

typedef struct {
    coop_index rows, cols, k;
} shape;

static void test_top_k(coop_type type, key_flavor flavor, shape s)
{
    static int turn;
    coop_index stride = s.cols + turn++ % 3, *order = TEST_HOST(coop_index, s.cols);
    test_context("top %lld of %lld by %lld, stride %lld, type %d, flavor %d", s.k, s.rows, s.cols, stride, type,
                 flavor);
    array input = draw_keys(type, flavor, s.rows ? (s.rows - 1) * stride + s.cols : 0, turn % 2);
    array keys = new_array(type, s.rows * s.k + 1, 1), indices = new_array(COOP_I64, s.rows * s.k + 1, 0);
    for (coop_index row = 0; row < s.rows; row++) {
        order_positions(order, input, row * stride, row * stride + s.cols, COOP_DESCENDING);
        for (coop_index i = 0; i < s.k; i++) {
            set(keys, row * s.k + i, get(input, order[i]));
            set(indices, row * s.k + i, (value){.i64 = order[i] - row * stride});
        }
    }
    CHECK_OK(coop_device_top_k(keys.device, (coop_index *)indices.device, input.device, s.rows, s.cols, stride, s.k,
                               type, NULL));
    check_bits(keys);
    check_bits(indices);
    test_release();
}

int main(void)
{
    const shape small[] = {{0, 5, 2},   {2, 5, 0},   {5, 1, 1},   {3, 32, 32},
                           {2, 257, 8}, {2, 700, 1}, {2, 33, 33}, {2, 513, 40}};
    const shape middle[] = {{2, 5000, 3},     {1, 4200, 32},   {2, 8193, 33},
                            {1, 20000, 2100}, {1, 8500, 8193}, {2, 3000, 256}};
    const shape large[] = {{1, 1 << 21, 100}, {3, 131072, 2048}, {3000, 256, 8},
                           {1, 1000003, 1},   {1, 700000, 9000}, {5, 50257, 50257}};
    int turn = 0;
    for (coop_type type = COOP_I32; type <= COOP_BF16; type++) {
        for (key_flavor flavor = ANY_BITS; flavor < FLAVORS; flavor++) {
            for (int i = 0; i < COUNT_OF(small); i++)
                if (!is_traced() || turn++ % 5 == 0) test_top_k(type, flavor, small[i]);
            for (int i = 0; i < COUNT_OF(middle); i++)
                if (test_on_gpu() || turn++ % (is_traced() ? 47 : 17) == 0) test_top_k(type, flavor, middle[i]);
            for (int i = 0; i < COUNT_OF(large); i++)
                if (test_on_gpu() && turn++ % 23 == 0) test_top_k(type, flavor, large[i]);
        }
    }
    return test_end();
}
