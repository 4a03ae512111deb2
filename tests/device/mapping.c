/* Mappings, alone and composed, against results written out in full. The property test draws many more. */
#include "support/expect.h"

typedef COOP_SHAPE(block(12), grid(1)) dozen;
typedef COOP_SHAPE(block(180), grid(2)) six_warps;

/* `picture` has a letter for each unit: 'a' for group rank 0, 'b' for 1, and '.' for a unit that is left out. */
COOP_FN bool looks_like(coop_group g, coop_level unit, coop_index own, const char *picture, coop_index groups)
{
    if (coop_group_count(g) != groups) return false;
    if (!coop_is_member(g)) return picture[own] == '.';

    coop_index count = 0, rank = 0;
    for (coop_index i = 0; picture[i]; i++) {
        count += picture[i] == picture[own];
        rank += picture[i] == picture[own] && i < own;
    }
    return coop_group_rank(g) == picture[own] - 'a' && coop_count(unit, g) == count && coop_rank(unit, g) == rank;
}

#define EXPECT_SPLIT(picture, groups, ...) \
    EXPECT(looks_like(coop_split(unit, parent, __VA_ARGS__), unit, coop_rank(unit, parent), picture, groups))

COOP_KERNEL(runs, dozen, (test_report *, report))
{
    const coop_level unit = COOP_THREAD;
    const int sizes[] = {1, 7, 4};
    coop_group parent = coop_this_block(self);
    EXPECT_SPLIT("aaaaaaaaaaaa", 1, coop_identity());
    EXPECT_SPLIT("aaabbbcccddd", 4, coop_group_by(3));
    EXPECT_SPLIT("aaaabbbbcccc", 3, COOP_GROUP_BY(4));
    EXPECT_SPLIT("aaaaabbbbb..", 2, coop_non_exhaustive(coop_group_by(5)));
    EXPECT_SPLIT("............", 0, coop_non_exhaustive(COOP_GROUP_BY(13)));
    EXPECT_SPLIT("aabbbbbbbbbc", 3, coop_group_as(2, 9, 1));
    EXPECT_SPLIT("abbbbbbbcccc", 3, coop_group_as_array(sizes, 3));
    EXPECT_SPLIT("aaabb.......", 2, coop_non_exhaustive(COOP_GROUP_AS(3, 2)));
    EXPECT_SPLIT("aaaaa.......", 1, COOP_TAKE(5));
    EXPECT_SPLIT("............", 1, coop_take(0));

    EXPECT_SPLIT("aab...ccd...", 4, coop_group_by(6), coop_non_exhaustive(coop_group_as(2, 1)));
    EXPECT_SPLIT("aa.bb.cc.dd.", 4, COOP_GROUP_BY(3), coop_take(2));
    EXPECT_SPLIT("aa..bbccdd..", 4, coop_group_as(2, 1, 1, 7, 1), coop_non_exhaustive(coop_group_by(2)));
    EXPECT_SPLIT("aabbccdd....", 4, coop_take(8), coop_group_by(4), coop_identity(), COOP_GROUP_BY(2));
    EXPECT_SPLIT("............", 0, coop_take(0), coop_group_by(1));
}

COOP_KERNEL(partitions, dozen, (test_report *, report))
{
    const coop_level unit = COOP_THREAD;
    coop_group parent = coop_this_warp(self);
    coop_index lane = coop_lane_id(self);
    EXPECT_SPLIT("baabaabaabaa", 2, coop_binary_partition(lane % 3 == 0));
    EXPECT_SPLIT("bbbbbbbbbbbb", 2, coop_binary_partition(true));
    EXPECT_SPLIT("abcabcabcabc", 3, coop_labeled_partition((7 - lane % 3) << 40));
    EXPECT_SPLIT("adadbebecfcf", 6, coop_group_by(4), coop_binary_partition(lane % 2));
    EXPECT_SPLIT("abcadefdghig", 9, coop_group_by(4), coop_labeled_partition(lane % 3));
    EXPECT_SPLIT("abcdabcdabcd", 4, coop_binary_partition(lane & 1), coop_binary_partition(lane & 2));
    EXPECT_SPLIT("acacacbdbdbd", 4, coop_binary_partition(lane % 2), coop_group_by(3));
    EXPECT_SPLIT("aaaabbbbcccc", 3, coop_binary_partition(true), coop_group_by(4));
    EXPECT_SPLIT("abababab....", 2, coop_take(8), coop_labeled_partition(lane % 2));
    EXPECT_SPLIT("abcabc......", 3, coop_labeled_partition(lane % 3), coop_take(2));
}

/* A mapping is a value, which outlives the call that made it. */
COOP_FN coop_mapping uneven(int first) { return coop_group_as(first, 5 - first, 1); }

COOP_KERNEL(warps, six_warps, (test_report *, report), (int, two))
{
    const coop_level unit = COOP_WARP;
    coop_group parent = coop_this_block(self);
    coop_mapping kept = uneven(two), other = uneven(two + 2);
    EXPECT_SPLIT("aabbbc", 3, kept);
    EXPECT_SPLIT("aaaabc", 3, other);
    EXPECT_SPLIT("aaaa..", 1, coop_non_exhaustive(COOP_GROUP_BY(4)));

    coop_group half = coop_virtual_group(unit, parent, coop_group_by(3));
    EXPECT_EQUAL(coop_thread_count(half), coop_group_rank(half) == 0 ? 96 : 84);
}

COOP_KERNEL(most_sizes, six_warps, (test_report *, report))
{
    coop_mapping sizes =
        coop_group_as(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 149);
    coop_group g = coop_split(COOP_THREAD, coop_this_block(self), sizes);
    coop_index t = coop_thread_id(self);
    EXPECT_EQUAL(coop_group_count(g), 32);
    EXPECT_EQUAL(coop_group_rank(g), t < 31 ? t : 31);
    EXPECT_EQUAL(coop_thread_count(g), t < 31 ? 1 : 149);
}

/* A split needs nothing given back, so a loop may make any number of them. */
COOP_KERNEL(splits_in_a_loop, six_warps, (test_report *, report))
{
    for (int size = 1; size <= 180; size++) {
        coop_group g = coop_split(COOP_THREAD, coop_this_block(self), coop_non_exhaustive(coop_group_by(size)));
        EXPECT_EQUAL(coop_is_member(g), coop_thread_id(self) < 180 / size * size);
        if (coop_is_member(g)) EXPECT_EQUAL(coop_reduce(g, 1, COOP_SUM), size);
    }
}

#if COOP_HOST
int main(void)
{
    test_begin();
    CHECK_KERNEL(coop_launch(runs, (coop_config){0}, device_report));
    CHECK_KERNEL(coop_launch(partitions, (coop_config){0}, device_report));
    CHECK_KERNEL(coop_launch(warps, (coop_config){0}, device_report, 2));
    CHECK_KERNEL(coop_launch(most_sizes, (coop_config){0}, device_report));
    CHECK_KERNEL(coop_launch(splits_in_a_loop, (coop_config){0}, device_report));
    return test_end();
}
#endif
