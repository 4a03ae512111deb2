/* The tiles of a split are independent, though they share a warp: each may have its own operator, and its own pace. */
#include "support/device.h"
#include "support/expect.h"

typedef COOP_SHAPE(block(64), grid(2)) two_warps;

COOP_KERNEL(own_operators, two_warps, (test_report *, report))
{
    coop_group tile = coop_split(COOP_THREAD, coop_this_block(self), COOP_GROUP_BY(8));
    int rank = (int)coop_thread_rank(tile), total = 0;
    bool sums = coop_group_rank(tile) % 2 == 0;
    coop_op op = sums ? COOP_SUM : COOP_MAX;
    for (int round = 0; round < 4; round++) {
        int before = coop_exclusive_scan_total(tile, rank + 1, op, &total);
        EXPECT_EQUAL(before, sums ? rank * (rank + 1) / 2 : rank > 0 ? rank : INT_MIN);
        EXPECT_EQUAL(total, sums ? 36 : 8);
        EXPECT_EQUAL(coop_reduce(tile, rank + 1, op), total);
    }
}

/* Tiles are in different rounds of one statement, and in different steps of the call that it makes. */
COOP_KERNEL(own_paces, two_warps, (test_report *, report))
{
    coop_group tile = coop_split(COOP_THREAD, coop_this_block(self), COOP_GROUP_BY(16));
    for (int round = 0; round < 200; round++) {
        linger((unsigned)scramble((uint64_t)(round * 8 + coop_group_rank(tile))) % 4);
        coop_index index = coop_thread_rank(tile);
        int x = (int)(index + round) % 16;
        coop_arg_min(tile, &x, &index);
        EXPECT_EQUAL(index, (16 - round % 16) % 16);
    }
}

#if COOP_HOST
int main(void)
{
    test_begin();
    CHECK_KERNEL(coop_launch(own_operators, (coop_config){0}, device_report));
    CHECK_KERNEL(coop_launch(own_paces, (coop_config){0}, device_report));
    return test_end();
}
#endif
