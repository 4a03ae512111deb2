/* COOP_FOR: who visits which index, its index types, and that it behaves as one statement. */
#include "support/expect.h"

typedef COOP_SHAPE(block(70), grid(3)) three_blocks;

COOP_FN void check_visits(coop_group self, test_report *report, coop_group g, int n)
{
    coop_index rank = coop_thread_rank(g), count = coop_thread_count(g), next = rank;
    COOP_FOR (i, g, n) {
        EXPECT_EQUAL(i, next);
        next += count;
    }
    EXPECT(next >= n && (next == rank || next - count < n));

    coop_index next_narrow = rank;
    COOP_FOR_AS (int, i, g, n) {
        EXPECT_EQUAL(i, next_narrow);
        next_narrow += count;
    }
    EXPECT_EQUAL(next_narrow, next);
}

/* The kernel is not cooperative, and one block does not loop: COOP_FOR waits for nobody. */
COOP_KERNEL(visits, three_blocks, (test_report *, report), (int, n))
{
    if (coop_block_id(self) == 1) return;
    coop_group warp = coop_this_warp(self), block = coop_this_block(self);
    check_visits(self, report, self, n);
    check_visits(self, report, warp, n);
    check_visits(self, report, block, n);
    check_visits(self, report, coop_this_grid(self), n);
    check_visits(self, report, coop_virtual_group(COOP_THREAD, block, coop_group_by(7)), n);
    check_visits(self, report, coop_split(COOP_THREAD, warp, coop_binary_partition(coop_lane_id(self) % 3)), n);
}

COOP_KERNEL(as_a_statement, three_blocks, (test_report *, report), (coop_index, huge))
{
    coop_group block = coop_this_block(self);
    int visited = 0;
    COOP_FOR (i, block, huge) {
        EXPECT_EQUAL(sizeof i, sizeof(coop_index));
        if (i < 140) continue;
        if (++visited == 3) break;
    }
    EXPECT_EQUAL(visited, 3);

    int pairs = 0;
    COOP_FOR (i, self, 4)
        COOP_FOR_AS (unsigned, j, self, i) pairs += (int)(sizeof j == sizeof(unsigned));
    EXPECT_EQUAL(pairs, 6);

    if (huge < 0)
        COOP_FOR (i, self, 1) pairs = -1;
    else
        pairs = 0;
    EXPECT_EQUAL(pairs, 0);
}

/* The last step must not wrap the index type, even where n only just fits. */
COOP_KERNEL(to_the_limit, three_blocks, (test_report *, report))
{
    coop_index rank = coop_thread_grid_id(self), visited = 0;
    COOP_FOR_AS (short, i, coop_this_grid(self), 32767)
        if (++visited > 1000 || i < 0) break;
    EXPECT_EQUAL(visited, (32767 - rank + 209) / 210);
}

#if COOP_HOST
int main(void)
{
    static const int lengths[] = {-5, 0, 1, 32, 69, 70, 71, 211, 500};
    test_begin();
    for (int i = 0; i < COUNT_OF(lengths); i++) {
        test_context("n = %d", lengths[i]);
        CHECK_KERNEL(coop_launch(visits, (coop_config){0}, device_report, lengths[i]));
    }
    test_context("%s", "");
    CHECK_KERNEL(coop_launch(as_a_statement, (coop_config){0}, device_report, 1LL << 40));
    CHECK_KERNEL(coop_launch(to_the_limit, (coop_config){0}, device_report));
    return test_end();
}
#endif
