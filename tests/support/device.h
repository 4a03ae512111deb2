/* Small helpers for test kernels, and what the device at hand can run. */
#ifndef TEST_DEVICE_H
#define TEST_DEVICE_H

#include <coop/coop.h>

#include "../test.h"

#define ANY_AXES COOP_DYNAMIC, COOP_DYNAMIC, COOP_DYNAMIC

typedef COOP_SHAPE(block(ANY_AXES), grid(ANY_AXES), cluster(ANY_AXES)) open_shape;

/*
 * A GPU compiler inlines every call site, which takes it up to seconds for each. So GPU code holds a part of a test's
 * kernels, and the CPU runs them all. -DTEST_EVERYTHING builds them all for the GPU too.
 */
#ifdef TEST_EVERYTHING
#define COMPILES_EVERYTHING 1
#define RUNS_EVERYTHING true
#else
#define COMPILES_EVERYTHING COOP_HOST
#define RUNS_EVERYTHING (!test_runs_gpu_code())
#endif

/* A hash that kernels and the host share. */
COOP_FN uint64_t scramble(uint64_t bits)
{
    bits = (bits + 1) * 0xd1342543de82ef95ULL;
    return bits ^ (bits >> 29);
}

/* Wastes time, so that a missing barrier shows on a GPU. */
COOP_FN void linger(unsigned rounds)
{
    volatile unsigned done = 0;
    while (done < rounds) done = done + 1;
}

#if COOP_HOST
/* The tests use clusters of up to 8 blocks, which every device that has clusters allows. */
TEST_FN bool has_clusters(void) { return COOP__HAS_CLUSTERS && test_properties().max_cluster_blocks >= 8; }
#endif

#endif
