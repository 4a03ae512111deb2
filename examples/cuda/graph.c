/*
 * coop's host calls on the CUDA runtime's streams and memory, with launches captured in a CUDA graph.
 *
 *     coopcc graph.c -I CUDA/include -L CUDA/lib64 -lcudart -o graph
 */
#include <coop/coop.h>

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) tiles;

COOP_KERNEL(add_indices, tiles, (long long *, values), (int, n))
{
    COOP_FOR (i, coop_this_grid(self), n) values[i] += i;
}

COOP_COOPERATIVE_KERNEL(subtract_mean, tiles, (long long *, values), (int, n))
{
    coop_group grid = coop_this_grid(self);
    long long part = 0;
    COOP_FOR (i, grid, n) part += values[i];
    long long mean = coop_reduce(grid, part, COOP_SUM) / n;
    COOP_FOR (i, grid, n) values[i] -= mean;
}

#if COOP_HOST
#include "check.h"

/* N is odd, so the mean of the indices is whole. */
enum { N = 100001, REPLAYS = 5 };

static void check(coop_status status)
{
    if (status == COOP_OK) return;
    fprintf(stderr, "graph: %s\n", coop_error());
    exit(EXIT_FAILURE);
}

/* The graph owns the cooperative launch's workspace. */
static cudaGraphExec_t capture_step(long long *values, cudaStream_t stream)
{
    coop_config config = {.grid = {COOP_FIT}, .stream = stream};
    cudaGraph_t graph = NULL;
    cudaGraphExec_t step = NULL;
    CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    check(coop_launch(add_indices, config, values, N));
    check(coop_launch(subtract_mean, config, values, N));
    CHECK_CUDA(cudaStreamEndCapture(stream, &graph));
    CHECK_CUDA(cudaGraphInstantiate(&step, graph, 0));
    CHECK_CUDA(cudaGraphDestroy(graph));
    return step;
}

int main(void)
{
    static long long results[N];
    void *values = NULL;
    cudaStream_t stream = NULL;
    require_gpu();
    CHECK_CUDA(cudaStreamCreate(&stream));
    CHECK_CUDA(cudaMalloc(&values, sizeof results));
    check(coop_memset(values, 0, sizeof results));

    cudaGraphExec_t step = capture_step(values, stream);
    for (int i = 0; i < REPLAYS; i++) CHECK_CUDA(cudaGraphLaunch(step, stream));
    check(coop_stream_synchronize(stream));
    check(coop_download(results, values, sizeof results));
    CHECK_CUDA(cudaGraphExecDestroy(step));
    CHECK_CUDA(cudaFree(values));
    CHECK_CUDA(cudaStreamDestroy(stream));

    int wrong = 0;
    for (int i = 0; i < N; i++) wrong += results[i] != REPLAYS * (i - N / 2);
    printf("%d replays of a graph of two launches: %d wrong\n", REPLAYS, wrong);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
#endif
