/* coop_share_per_warp and coop_put_per_warp: whose value lands in which slot, and calls that reuse the slots. */
#define ONE_TYPE
#include "support/expect.h"
#include "support/layouts.h"

COOP_FN void perform_main(coop_group g, call c) { call_share_per_warp(g, c); }

typedef struct {
    short thread, round, padding;
} stamp;

COOP_FN stamp stamp_of(coop_group self, int round)
{
    stamp own = {(short)coop_thread_id(self), (short)round, 0};
    return own;
}

/* Slot i holds this round's stamp of thread `first` + 32 i. */
COOP_FN void expect_stamps(coop_group self, test_report *report, const stamp *slots, coop_index warps, coop_index first,
                           int round)
{
    linger((unsigned)(coop_warp_id(self) + round) % 3 * 40);
    for (coop_index i = 0; i < warps; i++) {
        EXPECT_EQUAL(slots[i].thread, first + COOP_WARP_SIZE * i);
        EXPECT_EQUAL(slots[i].round, round);
    }
}

/* `g` is a run of warps, of which the last may have only 20 lanes. */
COOP_FN void reuse_slots(coop_group self, test_report *report, coop_group g, stamp *block_slots)
{
    coop_index warps = coop_count(COOP_WARP, g), first = coop_thread_id(self) - coop_thread_rank(g);
    stamp *slots = block_slots + first / COOP_WARP_SIZE;
    for (int round = 0; round < 20; round += 2) {
        coop_share_per_warp(g, stamp_of(self, round), slots);
        expect_stamps(self, report, slots, warps, first, round);
        coop_share_per_warp_from(g, stamp_of(self, round + 1), slots, round + 1);
        expect_stamps(self, report, slots, warps, first + round + 1, round + 1);
    }
}

COOP_KERNEL(share_again_at_once, partial_warp_shape, (test_report *, report))
{
    COOP_SHARED(stamp, slots, 3 * 6);
    coop_group block = coop_this_block(self);
    reuse_slots(self, report, block, slots);
    reuse_slots(self, report, coop_split(COOP_WARP, block, COOP_GROUP_BY(2)), slots + 6);
    reuse_slots(self, report, coop_virtual_group(COOP_WARP, block, coop_group_as(2, 3, 1)), slots + 12);
}

COOP_KERNEL(put, partial_warp_shape, (test_report *, report))
{
    COOP_SHARED(stamp, slots, 3 * 6);
    coop_group block = coop_this_block(self);
    coop_index lane = coop_lane_id(self), warp = coop_warp_id(self);
    coop_put_per_warp(block, stamp_of(self, 1), slots);
    coop_put_per_warp_from(block, stamp_of(self, 2), slots + 6, 19);
    if (lane == warp + 3) coop_put_per_warp(block, stamp_of(self, 3), slots + 12);
    coop_sync(block); /* the slots are written before they are read */

    expect_stamps(self, report, slots, 6, 0, 1);
    expect_stamps(self, report, slots + 6, 6, 19, 2);
    for (int i = 0; i < 6; i++) EXPECT_EQUAL(slots[12 + i].thread, COOP_WARP_SIZE * i + i + 3);
}

#if COOP_HOST
static void add_shares(repertoire which)
{
    (void)which;
    for (int i = 0; i < 3; i++) add_to_last_group((step){.action = SHARE_PER_WARP, .type = U64});
}

int main(void)
{
    test_begin();
    run_layouts(add_shares);
    CHECK_KERNEL(coop_launch(share_again_at_once, (coop_config){.grid = {2}}, device_report));
    CHECK_KERNEL(coop_launch(put, (coop_config){.grid = {2}}, device_report));
    return test_end();
}
#endif
