/* Calls that are macros evaluate each argument once, nest in each other, and give results of their operand's type. */
#include "support/expect.h"

typedef COOP_SHAPE(block(4), grid(1)) four;
typedef COOP_SHAPE(block(32), grid(1)) one_warp;

/* Each argument has its own counter, as C leaves their order open. */
#define A(argument) (uses[0]++, argument)
#define B(argument) (uses[1]++, argument)
#define C(argument) (uses[2]++, argument)
#define D(argument) (uses[3]++, argument)
#define E(argument) (uses[4]++, argument)

#define ONCE(arguments, ...)                                                \
    do {                                                                    \
        int uses[5] = {0, 0, 0, 0, 0};                                      \
        __VA_ARGS__;                                                        \
        for (int k = 0; k < 5; k++) EXPECT_EQUAL(uses[k], k < (arguments)); \
    } while (0)

COOP_FN void add_ints(void *left, const void *right) { *(int *)left += *(const int *)right; }

COOP_KERNEL(groups, four, (test_report *, report))
{
    coop_group g = coop_this_block(self);
    const int sizes[] = {1, 3};
    ONCE(4, (void)coop_split(A(COOP_THREAD), B(g), C(coop_identity()), D(coop_identity())));
    ONCE(3, (void)coop_virtual_group(A(COOP_THREAD), B(g), coop_group_by(C(2))));
    ONCE(3, (void)coop_split(COOP_THREAD, g, coop_group_as(A(1), B(3)), coop_take(C(1))));
    ONCE(3, (void)coop_split(COOP_THREAD, g, coop_group_as_array(A(&sizes[0]), B(2)),
                             coop_non_exhaustive(C(coop_group_by(1)))));
    ONCE(2, (void)coop_split(COOP_THREAD, g, coop_binary_partition(A(true)), coop_labeled_partition(B(1))));
    ONCE(3, (void)coop_this_group(A(COOP_WARP), B(g)), (void)coop_coalesced(C(g)));
    ONCE(4, (void)coop_count(A(COOP_WARP), B(g)), (void)coop_rank(C(COOP_WARP), D(g)));
    ONCE(4, (void)coop_is_root(A(COOP_WARP), B(g)), (void)coop_static_count(C(COOP_WARP), D(g)));
    ONCE(4, (void)coop_thread_count(A(g)), (void)coop_thread_rank(B(g)), (void)coop_group_count(C(g)),
         (void)coop_group_rank(D(g)));
    ONCE(4, (void)coop_group_count_in(A(g), B(COOP_GRID)), (void)coop_group_rank_in(C(g), D(COOP_GRID)));
    ONCE(2, coop_sync(A(g)), coop_sync_aligned(B(g)));
    ONCE(3, coop_token token = coop_arrive(A(g)); coop_wait(B(g), C(token)));
    ONCE(2, COOP_FOR (i, A(g), B(20)) continue);
    ONCE(2, COOP_FOR_AS (int, i, A(g), B(20)) continue);
}

COOP_KERNEL(collectives, four, (test_report *, report))
{
    coop_group g = coop_this_block(self);
    int x = 1;
    coop_index index = 0;
    ONCE(3, (void)coop_reduce(A(g), B(1), C(COOP_SUM)));
    ONCE(4, coop_reduce_n(A(g), B(&x), C(1), D(COOP_SUM)));
    ONCE(4, coop_reduce_with(A(g), B(&x), add_ints); coop_scan_with(C(g), D(&x), add_ints));
    ONCE(3, coop_arg_max(A(g), B(&x), C(&index)));
    ONCE(3, coop_arg_min(A(g), B(&x), C(&index)));
    ONCE(3, (void)coop_inclusive_scan(A(g), B(1), C(COOP_SUM)));
    ONCE(3, (void)coop_exclusive_scan(A(g), B(1), C(COOP_SUM)));
    ONCE(4, (void)coop_exclusive_scan_total(A(g), B(1), C(COOP_SUM), D(&x)));
    ONCE(5, (void)coop_broadcast(A(g), B(1), C(0)), (void)coop_broadcast_first(D(g), E(&x)));
    ONCE(4, coop_broadcast_bytes(A(g), B(&x), C(sizeof x), D(0)));
    ONCE(3, (void)coop_broadcast_from(A(g), B(1), C(coop_make_dim3(0, 0, 0))));
    ONCE(3, (void)coop_shuffle(A(g), B(1), C(0)));
    ONCE(3, (void)coop_shuffle_up(A(g), B(1), C(1)));
    ONCE(3, (void)coop_shuffle_down(A(g), B(1), C(1)));
    ONCE(3, (void)coop_shuffle_xor(A(g), B(1), C(1)));
    ONCE(4, (void)coop_any(A(g), B(true)), (void)coop_all(C(g), D(true)));
    ONCE(4, (void)coop_count_if(A(g), B(true)), (void)coop_ballot(C(g), D(true)));
    ONCE(3, (void)coop_match(A(g), B(1)), (void)coop_elect(C(g)));
}

COOP_KERNEL(tiles, one_warp, (test_report *, report), (int *, p))
{
    coop_group g = coop_this_block(self);
    int xs[1] = {0}, carry = 0;
    ONCE(3, (void)coop_reduce_items(A(g), B(xs), 1, C(COOP_SUM)));
    ONCE(4, coop_inclusive_scan_items(A(g), B(xs), 1, C(COOP_SUM), D(&carry)));
    ONCE(5, coop_load_items(A(g), B(xs), 1, C(p), D(1), E(0)));
    ONCE(4, coop_store_items(A(g), B(p), C(xs), 1, D(1)));
#if COOP_HOST
    COOP_SHARED(int, starts, 2);
    COOP_SHARED(char, scratch, COOP_RANK_BYTES(32, 1, 1));
    bool keep[1] = {false};
    int bins[1] = {0};
    ONCE(4, (void)coop_select_items(A(g), B(p), C(xs), D(keep), 1));
    ONCE(5, coop_rank_items(A(g), B(xs), C(bins), 1, D(starts), 1, E(scratch)));
    ONCE(3, coop_sort_descending(A(g), B(p), C(1)));
    ONCE(4, coop_sort_pairs_descending(A(g), B(p), C(starts), D(1)));
    ONCE(3, (void)coop_virtual_group(A(COOP_THREAD), B(g), coop_group_at(C(true))));
#endif
}

COOP_KERNEL(memory, four, (test_report *, report), (int *, p))
{
    COOP_SHARED(int, s, 8);
    coop_group g = coop_this_block(self);
    coop_arena arena = coop_shared_arena(g);
    ONCE(3, coop_share_per_warp(A(g), B(1), C(s)));
    ONCE(4, coop_share_per_warp_from(A(g), B(1), C(s + 1), D(0)));
    ONCE(3, coop_put_per_warp(A(g), B(1), C(s + 2)));
    ONCE(4, coop_put_per_warp_from(A(g), B(1), C(s + 3), D(0)));
    ONCE(4, coop_fill(A(g), B(s + 4), C(1), D(2)));
    ONCE(4, coop_copy_bytes(A(g), B(s + 6), C(p + 1), D(sizeof *p)));
    ONCE(5, coop_copy_async(A(g), B(s + 7), C(p + 1), D(sizeof *p)); coop_copy_wait(E(g)));
    ONCE(3, (void)coop_cluster_map(A(g), B(s), C(0)));
    ONCE(2, (void)COOP_CARVE(int, A(&arena), B(1)));
    ONCE(4, (void)coop_atomic_add(A(p), B(1)), (void)coop_atomic_min(C(p), D(1)));
    ONCE(4, (void)coop_atomic_max(A(p), B(1)), (void)coop_atomic_and(C(p), D(1)));
    ONCE(4, (void)coop_atomic_or(A(p), B(1)), (void)coop_atomic_xor(C(p), D(1)));
    ONCE(5, (void)coop_atomic_exchange(A(p), B(1)), (void)coop_atomic_cas(C(p), D(1), E(2)));
    ONCE(3, coop_atomic_store(A(p), B(1)), (void)coop_atomic_load(C(p)));
    ONCE(4, (void)coop_atomic_add_explicit(A(p), B(1), C(COOP_RELAXED), D(COOP_BLOCK)));
    ONCE(5, (void)coop_atomic_cas_explicit(A(p), B(1), C(2), D(COOP_RELAXED), E(COOP_BLOCK)));
    ONCE(4, coop_atomic_store_explicit(A(p), B(1), C(COOP_RELAXED), D(COOP_BLOCK)));
    ONCE(5, (void)coop_atomic_load_explicit(A(p), B(COOP_RELAXED), C(COOP_BLOCK)),
         coop_fence(D(COOP_ACQ_REL), E(COOP_BLOCK)));
}

/* The result has the type's size and sign, which the usual promotions would change. */
#define KEEPS_TYPE(type)                                                          \
    do {                                                                          \
        const type minus_one = (type) - 1;                                        \
        EXPECT_EQUAL(sizeof coop_reduce(g, minus_one, COOP_MAX), sizeof(type));   \
        EXPECT((double)coop_reduce(g, minus_one, COOP_MAX) == (double)minus_one); \
    } while (0)

COOP_KERNEL(types_and_nesting, four, (test_report *, report))
{
    coop_group g = coop_this_block(self);
    KEEPS_TYPE(char);
    KEEPS_TYPE(unsigned short);
    KEEPS_TYPE(long);
    KEEPS_TYPE(unsigned long);
    KEEPS_TYPE(long long);
    KEEPS_TYPE(unsigned long long);
    KEEPS_TYPE(float);
    EXPECT_EQUAL(sizeof coop_inclusive_scan(g, (short)1, COOP_SUM), sizeof(short));
    EXPECT_EQUAL(sizeof coop_shuffle(g, (char)1, 0), 1);

    EXPECT_EQUAL(coop_reduce(g, coop_inclusive_scan(g, coop_reduce(g, 1, COOP_SUM), COOP_SUM), COOP_SUM), 40);
    EXPECT_EQUAL(coop_shuffle(g, coop_shuffle_xor(g, coop_thread_id(g), 1), coop_broadcast(g, coop_thread_id(g), 2)),
                 3);
}

#if COOP_HOST
int main(void)
{
    test_begin();
    CHECK_KERNEL(coop_launch(groups, (coop_config){0}, device_report));
    CHECK_KERNEL(coop_launch(collectives, (coop_config){0}, device_report));
    CHECK_KERNEL(coop_launch(tiles, (coop_config){0}, device_report, TEST_DEVICE(int, 1)));
    CHECK_KERNEL(coop_launch(types_and_nesting, (coop_config){0}, device_report));

    int uses[3] = {0, 0, 0};
    coop_config config = {.shared_bytes = 16};
    CHECK_KERNEL(coop_launch(memory, A(config), B(device_report), C(TEST_DEVICE(int, 2))));
    CHECK(uses[0] == 1 && uses[1] == 1 && uses[2] == 1);
    return test_end();
}
#endif
