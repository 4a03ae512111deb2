/* The algorithms that need a rule of their own. All of them are CUB's underneath. */
#include "numbers.cuh"

#include <thrust/execution_policy.h>
#include <thrust/remove.h>
#include <thrust/sort.h>

/* It has volatile flags in device memory, and its blocks wait for earlier ones. */
CASE(radix_sort)
{
    auto x = numbers(1 << 30);
    int *keys = on_device(x);
    thrust::sort(thrust::device, keys, keys + N);
    CHECK(starts_with(keys, sorted(x)));
}

/* It reads unwritten shared memory. */
CASE(merge_sort)
{
    auto x = numbers(1000);
    int *keys = on_device(x);
    thrust::stable_sort(thrust::device, keys, keys + N, is_less());
    CHECK(starts_with(keys, sorted(x)));
}

/* A block overwrites what earlier ones have read. */
CASE(compaction_in_place)
{
    auto x = numbers(1000);
    int *items = on_device(x), *end = thrust::remove_if(thrust::device, items, items + N, is_odd());
    x.erase(std::remove_if(x.begin(), x.end(), is_odd()), x.end());
    CHECK(end == items + x.size() && starts_with(items, x));
}

/* The report's own line is the library's, so a note names the program's. */
CASE(faulty_range)
{
    int *keys = on_device(numbers(1000));
    thrust::stable_sort(thrust::device, keys, keys + N + !mended, is_less()); // too long
}
