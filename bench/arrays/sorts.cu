/* CUB's sorts, with 32-bit counts and with their temporary storage allocated beforehand. */
#include "../harness/peer.cuh"
#include "sorts.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

static const int STEP = SORT_CHECK_THREADS * SORT_CHECK_BLOCKS;

static __global__ void draw_keys(sort_case c)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < c.count; i += STEP) sort_draw(&c, i);
}

static __global__ void check_keys(sort_case c) { sort_check(&c, blockIdx.x * blockDim.x + threadIdx.x, STEP); }

static const sort_case &case_of(void *context) { return *static_cast<const sort_case *>(context); }
static void draw(void *context) { draw_keys<<<SORT_CHECK_BLOCKS, SORT_CHECK_THREADS>>>(case_of(context)); }
static void check(void *context) { check_keys<<<SORT_CHECK_BLOCKS, SORT_CHECK_THREADS>>>(case_of(context)); }

/* CUB refuses storage that is too small. */
static size_t bytes = size_t{3} << 30;
static void *storage()
{
    static void *memory = bench_device_alloc(bytes);
    return memory;
}

template <typename Key> static void sort_keys(const sort_case &c)
{
    must(cub::DeviceRadixSort::SortKeys(storage(), bytes, static_cast<const Key *>(c.input),
                                        static_cast<Key *>(c.output), c.count, 0, 8 * sizeof(Key), bench_stream()));
}

static const unsigned *input_of(const sort_case &c) { return static_cast<const unsigned *>(c.input); }
static unsigned *output_of(const sort_case &c) { return static_cast<unsigned *>(c.output); }

static void sort(void *context)
{
    const sort_case &c = case_of(context);
    if (c.kind == KEYS_U32) sort_keys<unsigned>(c);
    if (c.kind == KEYS_F32) sort_keys<float>(c);
    if (c.kind == KEYS_U64) sort_keys<unsigned long long>(c);
    if (c.kind != PAIRS_U32) return;
    must(cub::DeviceRadixSort::SortPairs(storage(), bytes, input_of(c), output_of(c), c.values, c.values_out, c.count,
                                         0, 32, bench_stream()));
}

static void segmented_sort(void *context)
{
    const sort_case &c = case_of(context);
    must(cub::DeviceSegmentedSort::SortKeys(storage(), bytes, input_of(c), output_of(c), c.count, c.segments, c.offsets,
                                            c.offsets + 1, bench_stream()));
}

static void segmented_radix_sort(void *context)
{
    const sort_case &c = case_of(context);
    must(cub::DeviceSegmentedRadixSort::SortKeys(storage(), bytes, input_of(c), output_of(c), c.count, c.segments,
                                                 c.offsets, c.offsets + 1, 0, 32, bench_stream()));
}

BENCH(run)
{
    const sorts_side whole = {"CUB", draw, check, sort}, segmented = {"CUB", draw, check, segmented_sort};
    const sorts_side by_radix = {"CUB, by radix", draw, check, segmented_radix_sort};
    sorts_time_whole(&whole);
    sorts_time_segmented(&segmented);
    sorts_time_segmented(&by_radix);
}
