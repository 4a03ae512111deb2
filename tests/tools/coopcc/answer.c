/* Prints the back end and a sum. The tests of coopcc and of the installed tree build it in many ways. */
#include <coop/coop.h>

#ifndef TERM
#define TERM 1
#endif

typedef COOP_SHAPE(block(64), grid(1)) two_warps;

COOP_KERNEL(add_terms, two_warps, (int *, sums))
{
    sums[coop_thread_id(self)] = coop_reduce(coop_this_block(self), TERM, COOP_SUM);
}

#if COOP_HOST
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int sum = 0, *device = coop_malloc(64 * sizeof sum);
    if (!device || coop_launch(add_terms, (coop_config){0}, device) || coop_download(&sum, device, sizeof sum)) {
        fprintf(stderr, "%s\n", coop_error());
        return EXIT_FAILURE;
    }
    printf("%s gives %d\n", coop_backend_name(), sum);
    return coop_free(device) ? EXIT_FAILURE : EXIT_SUCCESS;
}
#endif
