/* Ordered stream compaction in one launch: keeps the positive values of an array, in their order. */
#include <coop/coop.h>

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) shape;

/* Each warp has a slice. It counts what it will keep, learns where that goes from one scan of the grid, and copies. */
COOP_COOPERATIVE_KERNEL(keep_positive, shape, (int *, out), (coop_index *, kept), (const int *, in), (coop_index, n))
{
    coop_group warp = coop_this_warp(self), grid = coop_this_grid(self);
    coop_index start = n * coop_rank(COOP_WARP, grid) / coop_count(COOP_WARP, grid);
    coop_index end = n * (coop_rank(COOP_WARP, grid) + 1) / coop_count(COOP_WARP, grid);

    coop_index own = 0, total = 0;
    COOP_FOR (i, warp, end - start) own += in[start + i] > 0;
    coop_index next = coop_broadcast_first(warp, coop_exclusive_scan_total(grid, own, COOP_SUM, &total));
    if (coop_is_root(COOP_THREAD, grid)) *kept = total;

    /* Not COOP_FOR: lanes past the end must still take part in the scan. */
    for (; start < end; start += coop_thread_count(warp)) {
        coop_index i = start + coop_thread_rank(warp);
        int x = i < end ? in[i] : 0, keepers = 0;
        int place = coop_exclusive_scan_total(warp, x > 0 ? 1 : 0, COOP_SUM, &keepers);
        if (x > 0) out[next + place] = x;
        next += keepers;
    }
}

#if COOP_HOST
#include <stdio.h>
#include <stdlib.h>

enum { N = 100003 };

int main(void)
{
    static int values[N], result[N];
    for (int i = 0; i < N; i++) values[i] = (int)((unsigned)i * 2654435761U >> 12) - 700000;

    coop_index kept = 0, *count = coop_malloc(sizeof kept);
    int *in = coop_malloc(sizeof values), *out = coop_malloc(sizeof result);
    if (!count || !in || !out || coop_upload(in, values, sizeof values)
        || coop_launch(keep_positive, (coop_config){.grid = {COOP_FIT}}, out, count, in, N)
        || coop_download(&kept, count, sizeof kept) || coop_download(result, out, (size_t)kept * sizeof *result)) {
        fprintf(stderr, "compaction: %s\n", coop_error());
        return EXIT_FAILURE;
    }
    coop_free(count);
    coop_free(in);
    coop_free(out);

    int expected = 0, wrong = 0;
    for (int i = 0; i < N; i++)
        if (values[i] > 0) wrong += result[expected++] != values[i];
    printf("kept %lld of %d values, expected %d: %d wrong\n", kept, N, expected, wrong);
    return wrong || kept != expected ? EXIT_FAILURE : EXIT_SUCCESS;
}
#endif
