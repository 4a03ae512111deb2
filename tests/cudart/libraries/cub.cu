/* CUB's device algorithms, against the standard library's. */
#include "numbers.cuh"

#include <cub/cub.cuh>

/* A first call asks how much temporary storage the second needs. */
#define RUN(algorithm, ...)                                                \
    do {                                                                   \
        size_t bytes = 0;                                                  \
        OK(cub::algorithm(nullptr, bytes, __VA_ARGS__));                   \
        OK(cub::algorithm(device_array<char>(bytes), bytes, __VA_ARGS__)); \
    } while (0)

/* CUB sorts small, middling and large segments in different ways, once there are several hundred. */
static std::vector<int> segments()
{
    std::vector<int> offsets = {0, 0, 9000, 9200};
    while (offsets.back() < N) offsets.push_back(std::min<int>(N, offsets.back() + (int)offsets.size() % 61));
    return offsets;
}

CASE(reductions)
{
    auto x = numbers(1000), offsets = segments();
    x[N - 9] = 1000;
    int *items = on_device(x), *out = device_array(N), *bounds = on_device(offsets);
    auto *where = device_array<long>(1);
    RUN(DeviceReduce::Sum, items, out, +N);
    CHECK(download(out) == std::accumulate(x.begin(), x.end(), 0));
    RUN(DeviceReduce::ArgMax, items, out, where, +N);
    CHECK(download(out) == 1000 && download(where) == N - 9);
    std::vector<int> sums(offsets.size() - 1);
    for (size_t s = 0; s < sums.size(); s++) sums[s] = std::accumulate(&x[offsets[s]], x.data() + offsets[s + 1], 0);
    RUN(DeviceSegmentedReduce::Sum, items, out, sums.size(), bounds, bounds + 1);
    CHECK(starts_with(out, sums));
}

template <class T> static void scan()
{
    auto x = numbers<T>(100);
    T *out = device_array<T>(N);
    RUN(DeviceScan::InclusiveSum, on_device(x), out, +N);
    std::partial_sum(x.begin(), x.end(), x.begin());
    CHECK(starts_with(out, x));
}

/* A tile's state is one word, or one vector, or two arrays and a fence, by the size of the type. */
CASE(scans)
{
    scan<float>();
    scan<long long>();
    scan<__int128>();
}

CASE(selections)
{
    std::vector<int> x = numbers(3), odd, heads;
    int *items = on_device(x), *out = device_array(N), *lengths = device_array(N), *count = device_array(1);
    std::copy_if(x.begin(), x.end(), std::back_inserter(odd), is_odd());
    std::unique_copy(x.begin(), x.end(), std::back_inserter(heads));
    RUN(DeviceSelect::Unique, items, out, count, +N);
    CHECK(download(count) == heads.size() && starts_with(out, heads));
    RUN(DevicePartition::If, items, out, count, +N, is_odd());
    CHECK(download(count) == odd.size() && starts_with(out, odd));
    RUN(DeviceRunLengthEncode::Encode, items, out, lengths, count, +N);
    CHECK(download(count) == heads.size() && starts_with(out, heads));
    RUN(DeviceSelect::If, items, out, count, +N, is_odd());
    CHECK(download(count) == odd.size() && starts_with(out, odd));
}

CASE(sorts)
{
    auto x = numbers<float>(5000);
    float *keys = on_device(x), *out = device_array<float>(N);
    int *order = device_array(N), *values = on_device(positions());
    RUN(DeviceRadixSort::SortPairs, keys, out, values, order, +N);
    CHECK(starts_with(order, stable_order(x)));
    RUN(DeviceRadixSort::SortKeys, keys, out, 100);
    CHECK(starts_with(out, sorted(std::vector<float>(x.begin(), x.begin() + 100))));
    RUN(DeviceMergeSort::StableSortPairs, keys, values, +N, is_less());
    CHECK(starts_with(values, stable_order(x)));
}

CASE(segmented_sorts)
{
    auto x = numbers(5000), offsets = segments();
    int *keys = on_device(x), *out = device_array(N), *again = device_array(N), *bounds = on_device(offsets);
    for (size_t s = 1; s < offsets.size(); s++) std::sort(x.begin() + offsets[s - 1], x.begin() + offsets[s]);
    RUN(DeviceSegmentedSort::SortKeys, keys, out, +N, offsets.size() - 1, bounds, bounds + 1);
    CHECK(starts_with(out, x));
    RUN(DeviceSegmentedRadixSort::SortKeys, keys, again, +N, 9, bounds, bounds + 1);
    x.resize(offsets[9]);
    CHECK(starts_with(again, x));
}

CASE(histograms)
{
    for (int bins : {100, 3000}) {
        std::vector<int> x = numbers(bins), expected(bins);
        for (int item : x) expected[item]++;
        int *counts = device_array(bins);
        RUN(DeviceHistogram::HistogramEven, on_device(x), counts, bins + 1, 0, bins, +N);
        CHECK(starts_with(counts, expected));
    }
}
