/* Thrust's other families of algorithms, against the standard library's. */
#include "numbers.cuh"

#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

using thrust::device;

CASE(sorts_by_key)
{
    auto x = numbers<double>(500);
    double *keys = on_device(x), *again = on_device(x);
    int *by_radix = on_device(positions()), *by_merging = on_device(positions());
    thrust::stable_sort_by_key(device, keys, keys + N, by_radix);
    thrust::stable_sort_by_key(device, again, again + N, by_merging, is_less());
    CHECK(starts_with(by_radix, stable_order(x)) && starts_with(by_merging, stable_order(x)));
}

CASE(searches)
{
    auto x = numbers(1000);
    x[N - 9] = 1000;
    thrust::device_vector<int> v(x);
    CHECK(thrust::reduce(v.begin(), v.end()) == std::accumulate(x.begin(), x.end(), 0));
    CHECK(thrust::count_if(v.begin(), v.end(), is_odd()) == std::count_if(x.begin(), x.end(), is_odd()));
    CHECK(thrust::max_element(v.begin(), v.end()) == v.end() - 9);
    CHECK(thrust::find(v.begin(), v.end(), 1000) == v.end() - 9);
    int *order = on_device(positions()), *found = device_array(N);
    thrust::lower_bound(device, order, order + N, v.begin(), v.end(), found);
    CHECK(starts_with(found, x));
}

CASE(transforms_in_place)
{
    auto x = numbers(1000);
    int *items = on_device(x);
    thrust::inclusive_scan(device, items, items + N, items);
    thrust::adjacent_difference(device, items, items + N, items);
    thrust::reverse(device, items, items + N);
    thrust::transform(device, items, items + N, items, cuda::std::negate<int>());
    std::reverse(x.begin(), x.end());
    for (int &item : x) item = -item;
    CHECK(starts_with(items, x));
}

CASE(runs_of_keys)
{
    auto x = sorted(numbers(1000));
    int *keys = on_device(x), *ranks = device_array(N), *heads = device_array(N), *lengths = device_array(N);
    int *ones = on_device(std::vector<int>(N, 1));
    thrust::exclusive_scan_by_key(device, keys, keys + N, ones, ranks);
    thrust::reduce_by_key(device, keys, keys + N, ones, heads, lengths);
    auto last = std::count(x.begin(), x.end(), x.back());
    x.erase(std::unique(x.begin(), x.end()), x.end());
    CHECK(download(ranks + N - 1) == last - 1 && download(lengths + x.size() - 1) == last && starts_with(heads, x));
    CHECK(thrust::unique(device, keys, keys + N) == keys + x.size() && starts_with(keys, x));
}

CASE(partition)
{
    auto x = numbers(1000);
    int *items = on_device(x);
    thrust::stable_partition(device, items, items + N, is_odd());
    std::stable_partition(x.begin(), x.end(), is_odd());
    CHECK(starts_with(items, x));
}

CASE(sorted_ranges)
{
    std::vector<int> x = sorted(numbers(N)), y = sorted(numbers(N)), merged, common;
    int *a = on_device(x), *b = on_device(y), *out = device_array(2 * N);
    std::merge(x.begin(), x.end(), y.begin(), y.end(), std::back_inserter(merged));
    std::set_intersection(x.begin(), x.end(), y.begin(), y.end(), std::back_inserter(common));
    thrust::merge(device, a, a + N, b, b + N, out);
    CHECK(starts_with(out, merged));
    CHECK(thrust::set_intersection(device, a, a + N, b, b + N, out) == out + common.size() && starts_with(out, common));
}
