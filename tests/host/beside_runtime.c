/* On a real GPU: cooperative launches beside the CUDA runtime, in its graphs, on its streams and across its reset. */
#include <coop/coop.h>

#include "test.h"

typedef COOP_SHAPE(block(64), grid(COOP_DYNAMIC)) tiles;

enum { BLOCKS = 16, THREADS = 4, ROUNDS = 200 };

/* Adds 1 to counts[1] if all blocks have added to counts[0] by the end of the barrier. */
COOP_COOPERATIVE_KERNEL(count_round, tiles, (int *, counts))
{
    if (coop_thread_id(self) == 0) coop_atomic_add(&counts[0], 1);
    coop_sync(coop_this_grid(self));
    if (coop_thread_grid_id(self) == 0) counts[1] += counts[0] == BLOCKS * (counts[1] + 1);
}

#if COOP_HOST
#include <cuda_runtime_api.h>
#include <pthread.h>

#define REQUIRE_CUDA(call) test_require(CHECK_EQUAL(call, cudaSuccess))

static int *new_counts(void)
{
    void *counts = NULL;
    REQUIRE_CUDA(cudaMalloc(&counts, 2 * sizeof(int)));
    REQUIRE_OK(coop_memset(counts, 0, 2 * sizeof(int)));
    return counts;
}

static coop_status launch_round(int *counts, coop_stream stream)
{
    return coop_launch(count_round, (coop_config){.grid = {BLOCKS}, .stream = stream}, counts);
}

static void check_rounds(int *counts, int rounds)
{
    REQUIRE_CUDA(cudaDeviceSynchronize());
    CHECK_EQUAL(TEST_DOWNLOAD(int, counts, 2)[1], rounds);
    REQUIRE_CUDA(cudaFree(counts));
}

static void test_graph(void)
{
    int *counts = new_counts();
    cudaStream_t stream = NULL;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t runnable = NULL;
    REQUIRE_CUDA(cudaStreamCreate(&stream));
    REQUIRE_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK_OK(launch_round(counts, stream));
    CHECK_OK(launch_round(counts, stream));
    REQUIRE_CUDA(cudaStreamEndCapture(stream, &graph));
    REQUIRE_CUDA(cudaGraphInstantiate(&runnable, graph, 0));
    REQUIRE_CUDA(cudaGraphDestroy(graph));

    for (int i = 0; i < 3; i++) REQUIRE_CUDA(cudaGraphLaunch(runnable, stream));
    CHECK_OK(launch_round(counts, stream));
    check_rounds(counts, 7);
    REQUIRE_CUDA(cudaGraphExecDestroy(runnable));
    REQUIRE_CUDA(cudaStreamDestroy(stream));
}

static void *launch_rounds(void *counts)
{
    for (int i = 0; i < ROUNDS; i++) {
        if (launch_round(counts, cudaStreamPerThread)) puts(coop_error());
    }
    if (coop_stream_synchronize(cudaStreamPerThread)) puts(coop_error());
    return NULL;
}

static void test_per_thread_streams(void)
{
    int *counts[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) counts[i] = new_counts();
    for (int i = 0; i < THREADS; i++) test_require(pthread_create(&threads[i], NULL, launch_rounds, counts[i]) == 0);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++) check_rounds(counts[i], ROUNDS);
}

/* More streams than the library keeps workspaces for, destroyed while their kernels run. */
static void test_short_lived_streams(void)
{
    int *counts[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) counts[i] = new_counts();
    for (int i = 0; i < ROUNDS; i++) {
        cudaStream_t stream = NULL;
        REQUIRE_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        CHECK_OK(launch_round(counts[i], stream));
        REQUIRE_CUDA(cudaStreamDestroy(stream));
    }
    for (int i = 0; i < ROUNDS; i++) check_rounds(counts[i], 1);
}

static void test_reset(void)
{
    for (int i = 0; i < 2; i++) {
        int *counts = new_counts();
        CHECK_OK(launch_round(counts, NULL));
        check_rounds(counts, 1);
        REQUIRE_CUDA(cudaDeviceReset());
        CHECK_OK(coop_synchronize()); /* coop is the first to find the context gone */
    }
}

int main(void)
{
    test_graph(); /* with the kernel not yet loaded */
    test_graph(); /* with the first graph's workspaces free again */
    test_per_thread_streams();
    test_short_lived_streams();
    test_reset();
    return test_end();
}
#endif
