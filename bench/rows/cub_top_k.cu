/* CUB's top-k of a whole array, which is not sorted. Only the newest CUB has one. */
#include "../harness/peer.cuh"
#include "selection.h"

#if __has_include(<cub/device/device_topk.cuh>)
#include <cub/device/device_topk.cuh>
#include <cuda/iterator>

static void top_k(void *context)
{
    namespace execution = cuda::execution;
    const selection_case &c = *static_cast<const selection_case *>(context);
    size_t bytes = size_t{256} << 20;
    static void *storage = bench_device_alloc(bytes);
    auto unsorted = execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted);
    cuda::std::execution::env env{cuda::stream_ref{bench_stream()}, unsorted};
    must(cub::DeviceTopK::MaxPairs(storage, bytes, c.input, c.top, cuda::make_counting_iterator(0),
                                   static_cast<int *>(c.columns), c.cols, c.k, env));
}

BENCH(run)
{
    const selection_side side = {"CUB, unsorted", top_k, sizeof(int), 1, 0};
    selection_time_top_k(&side);
}
#endif
