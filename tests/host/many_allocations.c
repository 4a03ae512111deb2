/* The cost of freeing an allocation, or finding one, must not grow with the number of others. */
#include "test.h"

#include <time.h>

enum { FEW = 2000, MANY = 50 * FEW };

/* Processor seconds for each allocation. The order is the one that a sorted array likes least. */
static double cost_among(int count)
{
    static char *buffers[MANY];
    for (int i = 0; i < count; i++) test_require((buffers[i] = coop_malloc(32)) != NULL);
    clock_t start = clock();
    for (int i = 0; i < count; i++) {
        char byte = (char)i;
        if (i % 16 == 0) CHECK_OK(coop_upload(buffers[i] + 31, &byte, 1));
        CHECK_OK(coop_free(buffers[i]));
    }
    return (double)(clock() - start) / CLOCKS_PER_SEC / count;
}

int main(void)
{
    double few = cost_among(FEW), many = cost_among(MANY);
    printf("%.2f us among %d, and %.2f us among %d\n", few * 1e6, FEW, many * 1e6, MANY);
    CHECK(many < 10 * few); /* a linear cost gives 50, and the caches explain up to about 3 */
    return test_end();
}
