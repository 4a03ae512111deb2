/*
 * Warps with different jobs: a block of 192 threads as virtual groups of 2, 3 and 1 warps. A sync on a virtual group
 * is a sync of its parent, so each job has its own branch and all sync equally often.
 */
#include <coop/coop.h>

enum { N = 500 };
enum { LOADERS, SMOOTHERS, WRITERS };

typedef COOP_SHAPE(block(192), grid(1)) six_warps;

/* out[i] = in[i - 1] + in[i] + in[i + 1], around a ring. */
COOP_KERNEL(smooth, six_warps, (int *, out), (const int *, in))
{
    COOP_SHARED(int, loaded, N);
    COOP_SHARED(int, smoothed, N);
    coop_group crew = coop_virtual_group(COOP_WARP, coop_this_block(self), COOP_GROUP_AS(2, 3, 1));

    if (coop_group_rank(crew) == LOADERS) {
        COOP_FOR (i, crew, N) loaded[i] = in[i];
        coop_sync(crew); /* hands `loaded` to the smoothers */
        coop_sync(crew); /* the others meet once more, and that needs the whole block */
    } else if (coop_group_rank(crew) == SMOOTHERS) {
        coop_sync(crew); /* waits for `loaded` */
        COOP_FOR (i, crew, N) smoothed[i] = loaded[(i + N - 1) % N] + loaded[i] + loaded[(i + 1) % N];
        coop_sync(crew); /* hands `smoothed` to the writers */
    } else {
        coop_sync(crew); /* the others' first meeting */
        coop_sync(crew); /* waits for `smoothed` */
        COOP_FOR (i, crew, N) out[i] = smoothed[i];
    }
}

#if COOP_HOST
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int values[N], result[N], wrong = 0;
    for (int i = 0; i < N; i++) values[i] = i * i % 97;

    int *device = coop_malloc(sizeof values + sizeof result);
    if (!device || coop_upload(device, values, sizeof values)
        || coop_launch(smooth, (coop_config){0}, device + N, device)
        || coop_download(result, device + N, sizeof result)) {
        fprintf(stderr, "virtual_groups: %s\n", coop_error());
        return EXIT_FAILURE;
    }
    coop_free(device);

    for (int i = 0; i < N; i++) wrong += result[i] != values[(i + N - 1) % N] + values[i] + values[(i + 1) % N];
    printf("2 warps loaded, 3 smoothed and 1 wrote %d values: %d wrong\n", N, wrong);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
#endif
