/* CUB's device-wide algorithms, with 32-bit counts and with their temporary storage allocated beforehand. */
#include "arrays.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>

struct is_positive {
    __device__ bool operator()(float x) const { return x > 0; }
};

/* Calls `algorithm(storage, bytes, case)`. CUB refuses storage that is too small. */
template <typename Algorithm> static void with_storage(void *context, Algorithm algorithm)
{
    size_t bytes = size_t{16} << 20;
    static void *storage = bench_device_alloc(bytes);
    cudaError_t error = algorithm(storage, bytes, *static_cast<const arrays_case *>(context));
    if (error != cudaSuccess) bench_fail("CUB failed: %s", cudaGetErrorString(error));
}

#define WORK(call, ...)                                                                \
    [](void *context) {                                                                \
        with_storage(context, [](void *storage, size_t &bytes, const arrays_case &c) { \
            return cub::call(storage, bytes, __VA_ARGS__, bench_stream());             \
        });                                                                            \
    }

BENCH(run)
{
    const arrays_side cub = {
        "CUB",
        WORK(DeviceReduce::Sum, c.input, c.output, c.count),
        WORK(DeviceReduce::Max, c.input, c.output, c.count),
        WORK(DeviceScan::InclusiveSum, c.input, c.output, c.count),
        WORK(DeviceSelect::If, c.input, c.output, c.kept, c.count, is_positive{}),
        WORK(DeviceSelect::Flagged, c.input, c.flags, c.output, c.kept, c.count),
        WORK(DeviceSegmentedReduce::Sum, c.input, c.output, c.segments, c.offsets, c.offsets + 1),
    };
    arrays_time(&cub, false);
}
