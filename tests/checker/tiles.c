/* The rules of tiles, of groups cut by data, and of shuffles in a block. */
#include "support/cases.h"

typedef COOP_SHAPE(block(64), grid(1)) two_warps;
typedef COOP_SHAPE(block(32), grid(2)) two_blocks;

#define BLOCK coop_this_block(self)
#define BLOCK_OR_GRID coop_this_group(fixed ? COOP_BLOCK : COOP_GRID, self)
#define THREAD ((int)coop_thread_id(self))

/* Loads, stores and selects. */

FAULTY_KERNEL(load_by_grid, two_blocks)
{
    int xs[2];
    AT(coop_load_items(BLOCK_OR_GRID, xs, 2, memory.zeros, 64, 0));
}

FAULTY_KERNEL(select_by_grid, two_blocks)
{
    int xs[1] = {1};
    bool keep[1] = {false};
    AT(coop_select_items(BLOCK_OR_GRID, memory.fresh, xs, keep, 1));
}

FAULTY_KERNEL(load_between_items, two_warps)
{
    int xs[2];
    AT(coop_load_items(BLOCK, xs, 2, (const int *)((const char *)memory.zeros + (fixed ? 4 : 2)), 128, 0));
}

FAULTY_KERNEL(load_from_own_place, two_warps)
{
    int xs[2];
    AT(coop_load_items(BLOCK, xs, 2, memory.zeros + (fixed ? 0 : 2 * THREAD), 128, 0));
}

FAULTY_KERNEL(counts_differ_between_warps, two_warps)
{
    int xs[2] = {0};
    AT(coop_store_items(BLOCK, memory.fresh, xs, 2, fixed ? 100 : 100 + THREAD / 32));
}

FAULTY_KERNEL(warp_skips_a_store, two_warps)
{
    int xs[2] = {0};
    if (fixed || THREAD < 32) AT(coop_store_items(BLOCK, memory.fresh, xs, 2, 64));
}

FAULTY_KERNEL(load_past_the_end, two_warps)
{
    int xs[4];
    AT(coop_load_items(BLOCK, xs, 4, memory.zeros + CASE_INTS - 100, fixed ? 100 : 101, 0));
}

FAULTY_KERNEL(load_of_one_unwritten, two_warps)
{
    int xs[4];
    coop_fill(BLOCK, memory.fresh, 1, fixed ? 256 : 255);
    coop_sync(BLOCK);
    AT(coop_load_items(BLOCK, xs, 4, memory.fresh, 256, 0));
}

/* With one item, a GPU's thread happens to load what it wrote. The manual does not promise that. */
FAULTY_KERNEL(load_of_own_write, two_warps)
{
    int xs[1];
    AT(memory.zeros[THREAD] = 1);
    if (fixed) coop_sync(BLOCK);
    AT(coop_load_items(BLOCK, xs, 1, memory.zeros, 64, 0));
}

FAULTY_KERNEL(read_of_own_store, two_warps)
{
    int xs[4] = {0};
    AT(coop_store_items(BLOCK, memory.zeros, xs, 4, 256));
    if (fixed) coop_sync(BLOCK);
    memory.fresh[THREAD] = AT(memory.zeros[4LL * THREAD]);
}

/* The scan's barriers do not order the two. */
FAULTY_KERNEL(store_shifted_over_load, two_warps)
{
    int xs[4];
    AT(coop_load_items(BLOCK, xs, 4, memory.zeros, 256, 0));
    coop_inclusive_scan_items(BLOCK, xs, 4, COOP_SUM, NULL);
    AT(coop_store_items(BLOCK, memory.zeros + !fixed, xs, 4, 256));
}

FAULTY_KERNEL(select_over_load, two_warps)
{
    int xs[2];
    bool keep[2] = {false, true};
    AT(coop_load_items(BLOCK, xs, 2, memory.zeros, 128, 0));
    if (fixed) coop_sync(BLOCK);
    AT(coop_select_items(BLOCK, memory.zeros, xs, keep, 2));
}

FAULTY_KERNEL(select_past_the_end, two_warps)
{
    int xs[2] = {0};
    bool keep[2] = {!fixed && THREAD == 0, true};
    AT(coop_select_items(BLOCK, memory.zeros + CASE_INTS - 64, xs, keep, 2));
}

/* Reductions and scans. */

FAULTY_KERNEL(operators_differ, two_warps)
{
    int xs[2] = {0};
    memory.zeros[THREAD] = AT(coop_reduce_items(BLOCK, xs, 2, fixed || THREAD < 32 ? COOP_SUM : COOP_MAX));
}

FAULTY_KERNEL(carries_differ, two_warps)
{
    int xs[2] = {0}, carry = memory.zeros[0] + (fixed ? 0 : THREAD);
    AT(coop_exclusive_scan_items(BLOCK, xs, 2, COOP_SUM, &carry));
}

FAULTY_KERNEL(one_thread_has_a_carry, two_warps)
{
    int xs[2] = {0}, carry = memory.zeros[0];
    AT(coop_inclusive_scan_items(BLOCK, xs, 2, COOP_SUM, fixed || THREAD == 0 ? &carry : NULL));
}

FAULTY_KERNEL(carry_is_shared, two_warps)
{
    int xs[2] = {0}, carry = 0;
    AT(coop_inclusive_scan_items(BLOCK, xs, 2, COOP_SUM, fixed ? &carry : memory.zeros));
}

/* Ranking. */

#define RANKING                                                 \
    COOP_SHARED(char, scratch, COOP_RANK_BYTES(64, 2, 8) + 16); \
    COOP_SHARED(int, starts, 9);                                \
    int bins[2] = {memory.zeros[0], 7}, ranks[2]

FAULTY_KERNEL(ranking_by_virtual_group, two_warps)
{
    RANKING;
    coop_group g = fixed ? BLOCK : coop_virtual_group(COOP_WARP, BLOCK, coop_identity());
    AT(coop_rank_items(g, ranks, bins, 2, starts, 8, scratch));
}

FAULTY_KERNEL(ranking_by_part_of_a_warp, two_warps)
{
    RANKING;
    coop_group g = coop_split(COOP_THREAD, BLOCK, coop_take(fixed ? 32 : 48));
    if (coop_is_member(g)) AT(coop_rank_items(g, ranks, bins, 2, starts, 8, scratch));
}

FAULTY_KERNEL(no_such_bin, two_warps)
{
    RANKING;
    if (THREAD == 40) bins[1] = fixed ? -8 : 8;
    AT(coop_rank_items(BLOCK, ranks, bins, 2, starts, 8, scratch));
}

FAULTY_KERNEL(scratch_misaligned, two_warps)
{
    RANKING;
    AT(coop_rank_items(BLOCK, ranks, bins, 2, starts, 8, scratch + (fixed ? 16 : 8)));
}

FAULTY_KERNEL(scratch_too_small, two_warps)
{
    RANKING;
    AT(coop_rank_items(BLOCK, ranks, bins, 2, starts, 8, scratch + (fixed ? 16 : 32)));
}

FAULTY_KERNEL(scratch_in_device_memory, two_warps)
{
    RANKING;
    AT(coop_rank_items(BLOCK, ranks, bins, 2, starts, 8, fixed ? scratch : (char *)memory.fresh));
}

FAULTY_KERNEL(starts_in_device_memory, two_warps)
{
    RANKING;
    AT(coop_rank_items(BLOCK, ranks, bins, 2, fixed ? starts : memory.fresh, 8, scratch));
}

FAULTY_KERNEL(starts_in_the_scratch, two_warps)
{
    RANKING;
    AT(coop_rank_items(BLOCK, ranks, bins, 2, fixed ? starts : (int *)scratch + 4, 8, scratch));
}

FAULTY_KERNEL(starts_too_few, two_warps)
{
    RANKING;
    AT(coop_rank_items(BLOCK, ranks, bins, 2, starts + !fixed, 8, scratch));
}

FAULTY_KERNEL(warps_share_a_scratch, two_warps)
{
    RANKING;
    COOP_SHARED(int, more_starts, 9);
    char *own = scratch + (fixed && THREAD >= 32 ? COOP_RANK_BYTES(32, 2, 8) : 0);
    AT(coop_rank_items(coop_this_warp(self), ranks, bins, 2, THREAD < 32 ? starts : more_starts, 8, own));
}

/* Groups cut by data, and shuffles. */

#define AT_FIFTHS coop_group_at(THREAD % 5 == memory.zeros[0])

FAULTY_KERNEL(runs_of_warps, two_warps)
{
    (void)AT(coop_virtual_group(fixed ? COOP_THREAD : COOP_WARP, BLOCK, AT_FIFTHS));
}

FAULTY_KERNEL(runs_of_the_grid, two_blocks) { (void)AT(coop_virtual_group(COOP_THREAD, BLOCK_OR_GRID, AT_FIFTHS)); }

FAULTY_KERNEL(runs_after_a_mapping, two_warps)
{
    (void)AT(coop_split(COOP_THREAD, BLOCK, fixed ? coop_identity() : coop_group_by(16), AT_FIFTHS));
}

FAULTY_KERNEL(runs_before_a_mapping, two_warps)
{
    (void)AT(coop_split(COOP_THREAD, BLOCK, AT_FIFTHS, fixed ? coop_identity() : coop_group_by(1)));
}

FAULTY_KERNEL(thread_leaves_before_the_cut, two_warps)
{
    if (fixed || THREAD < 60) (void)AT(coop_virtual_group(COOP_THREAD, BLOCK, AT_FIFTHS));
}

FAULTY_KERNEL(shuffle_across_blocks, two_blocks)
{
    memory.zeros[coop_thread_grid_id(self)] = AT(coop_shuffle_xor(BLOCK_OR_GRID, 1, 1));
}

FAULTY_KERNEL(shuffle_from_past_the_block, two_warps)
{
    memory.zeros[THREAD] = AT(coop_shuffle(BLOCK, 1, THREAD + !fixed));
}

int main(int argc, char **argv)
{
    static const fault_case cases[] = {
        CASE(load_by_grid, "bad-group", "within one block"),
        CASE(select_by_grid, "bad-group", "within one block"),
        CASE(load_between_items, "bad-argument", "2 bytes past"),
        CASE(load_from_own_place, "mismatch", "the arrays of coop_load_items"),
        CASE(counts_differ_between_warps, "mismatch", "the counts of coop_store_items"),
        CASE(warp_skips_a_store, "mismatch", "made 32 calls"),
        CASE(load_past_the_end, "out-of-bounds", "passes the end"),
        CASE(load_of_one_unwritten, "uninitialized", "byte 1020"),
        CASE(load_of_own_write, "data-race", "races with"),
        CASE(read_of_own_store, "data-race", "races with"),
        CASE(store_shifted_over_load, "data-race", "races with"),
        CASE(select_over_load, "data-race", "races with"),
        CASE(select_past_the_end, "out-of-bounds", "passes the end"),
        CASE(operators_differ, "mismatch", "the operators of"),
        CASE(carries_differ, "mismatch", "the carries of"),
        CASE(one_thread_has_a_carry, "mismatch", "null carry"),
        CASE(carry_is_shared, "data-race", "races with", .more_reports = true),
        CASE(ranking_by_virtual_group, "bad-group", "coop_split"),
        CASE(ranking_by_part_of_a_warp, "bad-group", "these 48 threads"),
        CASE(no_such_bin, "bad-argument", "bin 8, and there are 8"),
        CASE(scratch_misaligned, "bad-argument", "8 bytes past"),
        CASE(scratch_too_small, "out-of-bounds", "`scratch`"),
        CASE(scratch_in_device_memory, "bad-argument", "the scratch of a ranking"),
        CASE(starts_in_device_memory, "bad-argument", "starts"),
        CASE(starts_in_the_scratch, "bad-argument", "overlap"),
        CASE(starts_too_few, "out-of-bounds", "`starts`"),
        CASE(warps_share_a_scratch, "data-race", "`scratch`", .more_reports = true),
        CASE(runs_of_warps, "bad-mapping", "COOP_THREAD"),
        CASE(runs_of_the_grid, "bad-group", "within one block"),
        CASE(runs_after_a_mapping, "bad-mapping", "only mapping"),
        CASE(runs_before_a_mapping, "bad-mapping", "only mapping"),
        CASE(thread_leaves_before_the_cut, "exited", "threads 60-63"),
        CASE(shuffle_across_blocks, "bad-group", "within one block"),
        CASE(shuffle_from_past_the_block, "bad-rank", "rank 64"),
    };
    (void)argc;
    return run_cases(cases, COUNT_OF(cases), argv);
}
