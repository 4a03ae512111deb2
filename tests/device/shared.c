/* Shared memory: declared, dynamic and carved, each block's own, apart from the library's scratch, and in a cluster. */
#include "support/device.h"
#include "support/expect.h"

typedef COOP_SHAPE(block(96), grid(COOP_DYNAMIC)) plain;
typedef COOP_SHAPE(block(40), grid(4, 2), cluster(2, 2)) quads;

/* Programs leave the first release's bound free, so the scratch must never pass it. */
#define FITS(threads, blocks)                                                                       \
    typedef COOP_SHAPE(block(threads), grid(blocks), cluster(blocks)) bounded_##threads##_##blocks; \
    COOP__STATIC_ASSERT(COOP_SCRATCH_BYTES(bounded_##threads##_##blocks)                            \
                            <= 408 * COOP__WARPS(threads) + 560 + 128 * (blocks),                   \
                        "the scratch has grown")
FITS(1, 1);
FITS(64, 1);
FITS(256, 4);
FITS(768, 2);
FITS(992, 1);
FITS(1024, 1);
FITS(1024, 16);

COOP_FN bool is_aligned(const void *pointer, size_t bytes) { return (uintptr_t)pointer % bytes == 0; }

COOP_FN unsigned char pattern(coop_group self, coop_index i, int array)
{
    return (unsigned char)scramble((uint64_t)(coop_block_id(self) << 32 | i << 4 | array));
}

/* Fills all the arrays, runs a collective, and reads them back: any overlap shows. */
COOP_FN void expect_apart(coop_group self, test_report *report, void *const *arrays, const coop_index *bytes, int count)
{
    coop_group block = coop_this_block(self);
    for (int a = 0; a < count; a++) {
        EXPECT(is_aligned(arrays[a], 16));
        COOP_FOR (i, block, bytes[a]) ((unsigned char *)arrays[a])[i] = pattern(self, i, a);
    }
    EXPECT_EQUAL(coop_reduce(block, 1LL, COOP_SUM), 96);
    coop_sync(block); /* the arrays are written before other threads read them */

    coop_index wrong = 0;
    for (int a = 0; a < count; a++) {
        const unsigned char *array = (const unsigned char *)arrays[a];
        COOP_FOR (i, block, bytes[a]) wrong += array[bytes[a] - 1 - i] != pattern(self, bytes[a] - 1 - i, a);
    }
    EXPECT_EQUAL(wrong, 0);
}

COOP_FN int *declared_in_a_helper(void)
{
    COOP_SHARED(int, array, 5);
    return array;
}

COOP_KERNEL(declared_and_dynamic, plain, (test_report *, report), (coop_index, dynamic_bytes))
{
    COOP_SHARED(char, odd, 3);
    COOP_SHARED(double, wide, COOP_THREADS_PER_BLOCK(plain));
    EXPECT_EQUAL(coop_dynamic_shared_bytes(self), dynamic_bytes);
    EXPECT(declared_in_a_helper() == declared_in_a_helper());

    void *arrays[] = {odd, wide, declared_in_a_helper(), coop_dynamic_shared(self)};
    coop_index bytes[] = {3, 96 * sizeof(double), 5 * sizeof(int), dynamic_bytes};
    expect_apart(self, report, arrays, bytes, 4);
}

typedef struct COOP__ALIGNED(64) {
    char bytes[64];
} cache_line;

COOP_KERNEL(carved, plain, (test_report *, report), (int, count))
{
    coop_arena arena = coop_shared_arena(self);
    char *letters = COOP_CARVE(char, &arena, count);
    double *reals = COOP_CARVE(double, &arena, count);
    cache_line *lines = COOP_CARVE(cache_line, &arena, 2);
    short *last = COOP_CARVE(short, &arena, 1);
    EXPECT((void *)letters == coop_dynamic_shared(self));
    EXPECT_EQUAL((char *)reals - letters, (count + 15) / 16 * 16);
    EXPECT(is_aligned(lines, 64));

    void *arrays[] = {letters, reals, lines, last};
    coop_index bytes[] = {count, count * (coop_index)sizeof(double), 128, 2};
    expect_apart(self, report, arrays, bytes, 4);
}

/* Blocks read, write and count in each other's memory. */
COOP_KERNEL(peers, quads, (test_report *, report))
{
    COOP_SHARED(coop_index, names, 40);
    COOP_SHARED(int, visitors, 1);
    int *gifts = (int *)coop_dynamic_shared(self);
    coop_group cluster = coop_this_cluster(self);
    coop_index t = coop_thread_id(self), rank = coop_rank(COOP_BLOCK, cluster);
    coop_index corner = coop_block_idx(self).x / 2 * 2;

    names[t] = coop_thread_grid_id(self);
    if (t == 0) *visitors = 0;
    coop_sync(cluster); /* every block runs, and has written its names */

    for (int peer = 0; peer < 4; peer++) {
        const coop_index *theirs = (const coop_index *)coop_cluster_map(cluster, names, peer);
        EXPECT_EQUAL(theirs[39 - t], (corner + peer % 2 + peer / 2 * 4) * 40 + 39 - t);
        coop_atomic_add((int *)coop_cluster_map(cluster, visitors, peer), 1);
    }
    *(int *)coop_cluster_map(self, gifts + t, (rank + 1) % 4) = (int)(rank * 100 + t);
    coop_sync(cluster); /* the gifts have come, and no block leaves while a peer uses its memory */

    EXPECT_EQUAL(*visitors, 160);
    EXPECT_EQUAL(gifts[t], (rank + 3) % 4 * 100 + t);
}

COOP_KERNEL(own_block_as_a_peer, plain, (test_report *, report))
{
    COOP_SHARED(int, numbers, 96);
    coop_index t = coop_thread_id(self);
    numbers[t] = (int)t;
    EXPECT_EQUAL(*(int *)coop_cluster_map(self, numbers + t, 0), t);
}

#if COOP_HOST
int main(void)
{
    test_begin();
    /* The last is past the 48 KiB that a GPU grants without being asked. */
    const size_t sizes[] = {0, 1, 1000, test_properties().max_shared_bytes - COOP_SCRATCH_BYTES(plain) - 1024};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        coop_config config = {.grid = {3}, .shared_bytes = sizes[i]};
        CHECK_KERNEL(coop_launch(declared_and_dynamic, config, device_report, (coop_index)sizes[i]));
    }
    for (int count = 1; count < 50; count += 15)
        CHECK_KERNEL(coop_launch(carved, (coop_config){.grid = {2}, .shared_bytes = 1024}, device_report, count));
    CHECK_KERNEL(coop_launch(own_block_as_a_peer, (coop_config){.grid = {2}}, device_report));
    if (has_clusters())
        CHECK_KERNEL(coop_launch(peers, (coop_config){.shared_bytes = 40 * sizeof(int)}, device_report));
    return test_end();
}
#endif
