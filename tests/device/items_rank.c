/* coop_rank_items against a serial counting sort, with the items, the bins and the groups drawn at random. */
#include "cuts.h"

enum { MOST_ITEMS = 32, MOST_BINS = 1024 };

typedef struct {
    cut cut;
    int n, bin_count;
    int *items;  /* bins, which become ranks */
    int *starts; /* bin_count + 1 for each group */
} job;

/* The scratch is dirty before the call and reused at once after it, and the starts are read by other threads. */
#define RANK_BODY(group, n, bin_count, rank_items)                                              \
    coop_group g = group;                                                                       \
    if (!coop_is_member(g)) return;                                                             \
    int thread = (int)coop_thread_id(self), index = GROUP_OF(j.cut, thread), items[MOST_ITEMS]; \
    int bytes = COOP_RANK_BYTES(j.cut.run, n, bin_count), *own = j.items + thread * (n);        \
    char *scratch = (char *)coop_dynamic_shared(self) + index * (bytes + 4 * (MOST_BINS + 4));  \
    int *starts = (int *)(scratch + bytes);                                                     \
    for (int i = 0; i < (n); i++) items[i] = own[i];                                            \
    COOP_FOR (i, g, bytes / 4) ((int *)scratch)[i] = -1;                                        \
    rank_items(g, items, items, n, starts, bin_count, scratch);                                 \
    COOP_FOR (i, g, bytes / 4) ((int *)scratch)[i] = 0;                                         \
    COOP_FOR (i, g, (bin_count) + 1) j.starts[index * ((bin_count) + 1) + i] = starts[i];       \
    for (int i = 0; i < (n); i++) own[i] = items[i]

typedef COOP_SHAPE(block(256), grid(1)) block256;

#define BLOCK coop_this_block(self)

/* As m(name, shape, group, cut, n, bins). */
/* clang-format off */
#define SOME_KERNELS(m)                                                                                      \
    m(bytes, block256, BLOCK, (WHOLE, 256, 256), 8, 256)                                                     \
    m(odd, block256, coop_split(COOP_WARP, BLOCK, COOP_GROUP_BY(2)), (SPLIT, 256, 64), 3, 301)
#ifdef TEST_EVERYTHING
#define MORE_KERNELS(m)                                                                                      \
    m(single, block256, coop_this_warp(self), (WARPS, 256, 32), 1, 1)                                        \
    m(thirds, any_block, coop_split(COOP_THREAD, BLOCK, coop_group_by(j.cut.run)), (SPLIT, 192, 96), 6, 10)  \
    m(largest, any_block, BLOCK, (WHOLE, 1024, 1024), 32, 1024)
#else
#define MORE_KERNELS(m)
#endif
/* clang-format on */

#define DEFINE(name, shape, group, its_cut, n, bin_count) \
    COOP_KERNEL(name, shape, (job, j)) { RANK_BODY(group, n, bin_count, coop_rank_items); }
SOME_KERNELS(DEFINE)
MORE_KERNELS(DEFINE)

/* The CPU needs no constants, so one kernel serves for any job. */
#define RANK_ANY(g, ranks, bins, n, starts, bin_count, scratch) \
    coop__rank_items(COOP__ORDERING_AT(g, "rank"), ranks, bins, (unsigned)(n), starts, (unsigned)(bin_count), scratch)

COOP_KERNEL(any_ranking, any_block, (job, j))
{
#if COOP_HOST
    RANK_BODY(apply_cut(self, j.cut), j.n, j.bin_count, RANK_ANY);
#else
    (void)j;
#endif
}

#if COOP_HOST
typedef coop_status launcher(coop_config config, job j);

static void check_group(const job *j, const int *bins, const int *ranks, const int *starts)
{
    int size = j->cut.run * j->n, wrong_starts = 0, wrong_ranks = 0, *next = TEST_HOST(int, j->bin_count + 1);
    for (int i = 0; i < size; i++) next[bins[i] < 0 ? 0 : bins[i] + 1] += bins[i] >= 0;
    for (int bin = 1; bin <= j->bin_count; bin++) next[bin] += next[bin - 1];
    for (int bin = 0; bin <= j->bin_count; bin++) wrong_starts += starts[bin] != next[bin];
    for (int i = 0; i < size; i++) wrong_ranks += ranks[i] != (bins[i] < 0 ? -1 : next[bins[i]]++);
    CHECK_EQUAL(wrong_starts, 0);
    CHECK_EQUAL(wrong_ranks, 0);
}

/* The bins come from a range of any width. None, some or all of the items are left out. */
static void run_job(launcher *launch, cut c, int n, int bin_count, uint64_t *random)
{
    test_context("cut %d of %d threads by %d, %d items in %d bins", c.kind, c.threads, c.run, n, bin_count);
    int groups = c.threads / c.run, size = c.threads * n, *bins = TEST_HOST(int, size);
    int width = 1 + ((bin_count - 1) >> test_between(random, 0, 1) * test_between(random, 0, 10));
    int lowest = test_between(random, 0, bin_count - width), left_out = test_between(random, -4, 4);
    for (int i = 0; i < size; i++)
        bins[i] = test_between(random, 0, 3) < left_out ? (int)(~0U << test_between(random, 0, 31))
                                                        : lowest + test_between(random, 0, width - 1);
    job j = {c, n, bin_count, TEST_UPLOAD(int, bins, size), TEST_DEVICE(int, (bin_count + 1) * groups)};
    size_t shared = (size_t)groups * (size_t)(COOP_RANK_BYTES(c.run, n, bin_count) + 4 * (MOST_BINS + 4));
    if (shared + COOP_SCRATCH_BYTES(any_block) <= test_properties().max_shared_bytes) {
        REQUIRE_OK(launch((coop_config){.block = {c.threads}, .shared_bytes = shared}, j));
        const int *ranks = TEST_DOWNLOAD(int, j.items, size),
                  *starts = TEST_DOWNLOAD(int, j.starts, (bin_count + 1) * groups);
        for (coop_index g = 0; g < groups; g++)
            check_group(&j, bins + g * c.run * n, ranks + g * c.run * n, starts + g * (bin_count + 1));
    }
    test_release();
}

#define RUN(name, shape, group, its_cut, n, bin_count) \
    run_job(COOP__LAUNCHER(name), (cut){COOP__UNWRAP its_cut}, n, bin_count, &random);

int main(int argc, char **argv)
{
    (void)argc;
    test_begin();
    uint64_t random = 1;
    for (int round = 0; round < count_rounds(argv, test_on_gpu() ? 100 : 3); round++) {
        SOME_KERNELS(RUN)
        MORE_KERNELS(RUN)
        for (int n = 1; n <= MOST_ITEMS && !test_runs_gpu_code(); n++) {
            int run = 32 * test_between(&random, 1, 3), bin_count = 1 << test_between(&random, 0, 10);
            cut c = n % 2 == round % 2 ? (cut){WHOLE, run, run} : (cut){SPLIT, 2 * run + n % 3, run};
            if (test_between(&random, 0, 1)) bin_count = test_between(&random, 1, bin_count);
            run_job(COOP__LAUNCHER(any_ranking), c, n, bin_count, &random);
        }
    }
    /* The largest tile, all in one bin, fills a counter. */
    if (!test_runs_gpu_code()) run_job(COOP__LAUNCHER(any_ranking), (cut){WHOLE, 1024, 1024}, MOST_ITEMS, 1, &random);
    return test_end();
}
#endif
