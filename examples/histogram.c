/* A histogram of bytes. Each block counts in shared memory, then adds its counts to the result. */
#include <coop/coop.h>

enum { BINS = 256 };

typedef COOP_SHAPE(block(128), grid(COOP_DYNAMIC)) shape;

COOP_KERNEL(histogram, shape, (unsigned *, totals), (const unsigned char *, bytes), (coop_index, n))
{
    COOP_SHARED(unsigned, bins, BINS);
    coop_group block = coop_this_block(self);

    coop_fill(block, bins, 0U, BINS);
    coop_sync(block); /* the bins are clear before any thread counts in them */

    COOP_FOR (i, coop_this_grid(self), n) coop_atomic_add(&bins[bytes[i]], 1U);
    coop_sync(block); /* the counts are complete before they are read */

    COOP_FOR (bin, block, BINS)
        if (bins[bin]) coop_atomic_add(&totals[bin], bins[bin]);
}

#if COOP_HOST
#include <stdio.h>
#include <stdlib.h>

enum { N = 200000 };

int main(void)
{
    static unsigned char bytes[N];
    unsigned expected[BINS] = {0}, counts[BINS], state = 1;
    for (int i = 0; i < N; i++) {
        state = state * 1664525 + 1013904223;
        bytes[i] = (unsigned char)((state >> 25) + (state >> 18 & 127)); /* two dice: most often near 127 */
        expected[bytes[i]]++;
    }

    unsigned char *in = coop_malloc(sizeof bytes);
    unsigned *totals = coop_malloc(sizeof counts);
    if (!in || !totals || coop_upload(in, bytes, sizeof bytes) || coop_memset(totals, 0, sizeof counts)
        || coop_launch(histogram, (coop_config){.grid = {COOP_FIT}}, totals, in, N)
        || coop_download(counts, totals, sizeof counts)) {
        fprintf(stderr, "histogram: %s\n", coop_error());
        return EXIT_FAILURE;
    }
    coop_free(in);
    coop_free(totals);

    int wrong = 0;
    for (int bin = 0; bin < BINS; bin++) wrong += counts[bin] != expected[bin];
    printf("%d bytes: bins 0, 127 and 254 hold %u, %u and %u; %d bins wrong\n", N, counts[0], counts[127], counts[254],
           wrong);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
#endif
