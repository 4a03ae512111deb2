/* FlashInfer's top-k, which is not sorted here, and its softmax followed by its sampling. */
#include "../harness/peer.cuh"
#include "selection.h"

#if __has_include(<flashinfer/sampling.cuh>)
#include <flashinfer/sampling.cuh>

using namespace flashinfer::sampling;

enum { WORKSPACE_BYTES = 1 << 20, MOST_ROWS = 64, MOST_COLS = 131072 };

static void *zeroed(size_t bytes)
{
    void *memory = bench_device_alloc(bytes);
    bench_must(coop_memset(memory, 0, bytes));
    return memory;
}

static void top_k(void *context)
{
    const selection_case &c = *static_cast<const selection_case *>(context);
    static auto *states = static_cast<RadixRowState *>(zeroed(WORKSPACE_BYTES));
    must(TopKDispatch<float, int>(c.input, static_cast<int *>(c.columns), c.top, c.rows, c.k, c.cols, states, false,
                                  false, TopKTieBreak::None, bench_stream()));
}

static void sample(void *context)
{
    const selection_case &c = *static_cast<const selection_case *>(context);
    static void *workspace = zeroed(WORKSPACE_BYTES);
    static auto *valid = static_cast<bool *>(zeroed(MOST_ROWS));
    static auto *weights = static_cast<float *>(zeroed(sizeof(float) * MOST_ROWS * MOST_COLS));
    int *tokens = static_cast<int *>(c.columns);
    must(OnlineSoftmax<float>(c.input, weights, c.rows, c.cols, nullptr, 1, workspace, WORKSPACE_BYTES, true,
                              bench_stream()));
    if (c.k) {
        must(TopKTopPSamplingFromProb<float, int>(weights, nullptr, nullptr, tokens, valid, nullptr, c.rows, c.k,
                                                  SELECTION_TOP_P, c.cols, true, nullptr, 1, nullptr, 0,
                                                  bench_stream()));
    } else {
        must(TopPSamplingFromProb<float, int>(weights, tokens, valid, nullptr, nullptr, c.rows, SELECTION_TOP_P, c.cols,
                                              true, nullptr, 1, nullptr, 0, bench_stream()));
    }
}

BENCH(run)
{
    const selection_side top = {"FlashInfer, unsorted", top_k, sizeof(int), 0,
                                1 << 20}; /* a row must fit the shared memory of all blocks */
    const selection_side sampler = {"FlashInfer", sample, sizeof(int), 0, 0};
    selection_time_top_k(&top);
    selection_time_sample(&sampler);
}
#endif
