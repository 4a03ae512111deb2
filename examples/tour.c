/* The five groups that every thread belongs to. One function serves them all. */
#include <coop/coop.h>

typedef COOP_SHAPE(block(16, 5), grid(4), cluster(COOP_DYNAMIC)) shape;

/* The grid's last thread describes the group. Its members also count themselves, as a check. */
COOP_FN void describe(coop_group g, const char *name, int *wrong)
{
    coop_index counted = coop_count_if(g, true);
    if (coop_thread_grid_id(g) != coop_threads_in_grid(g) - 1) return;

    printf("%-8s %7lld %5lld %6lld %9lld %12lld of %lld\n", name, coop_count(COOP_THREAD, g), coop_count(COOP_WARP, g),
           coop_count(COOP_BLOCK, g), coop_thread_rank(g), coop_group_rank_in(g, COOP_GRID),
           coop_group_count_in(g, COOP_GRID));
    *wrong += counted != coop_thread_count(g) || coop_thread_rank(g) != counted - 1;
}

/* A collective on the whole grid needs a cooperative kernel. */
COOP_COOPERATIVE_KERNEL(tour, shape, (int *, wrong))
{
    describe(coop_this_thread(self), "thread", wrong);
    describe(coop_this_warp(self), "warp", wrong);
    describe(coop_this_block(self), "block", wrong);
    describe(coop_this_cluster(self), "cluster", wrong);
    describe(coop_this_grid(self), "grid", wrong);
}

#if COOP_HOST
#include <stdio.h>
#include <stdlib.h>

static coop_status run(int *wrong)
{
    coop_properties device;
    coop_status status = coop_get_properties(&device);
    if (status) return status;

    int cluster = device.max_cluster_blocks > 1 ? 2 : 1;
    printf("%s: the last thread of 4 blocks of 16x5, in clusters of %d\n", device.name, cluster);
    printf("group    threads warps blocks  its rank  in the grid\n");
    fflush(stdout);

    int *flag = coop_malloc(sizeof *flag);
    status = flag ? coop_memset(flag, 0, sizeof *flag) : COOP_NO_MEMORY;
    if (!status) status = coop_launch(tour, (coop_config){.cluster = {cluster}}, flag);
    if (!status) status = coop_download(wrong, flag, sizeof *flag);
    coop_free(flag);
    return status;
}

int main(void)
{
    int wrong = 0;
    if (run(&wrong)) {
        fprintf(stderr, "tour: %s\n", coop_error());
        return EXIT_FAILURE;
    }
    printf("%d wrong\n", wrong);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
#endif
