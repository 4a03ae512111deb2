/* Inputs that fill several tiles of each algorithm, and end within one. */
#include "../cases.cuh"

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

enum { N = 30011 };

template <class T = int> static std::vector<T> numbers(int limit, int count = N)
{
    static std::mt19937 random;
    std::vector<T> result(count);
    for (T &x : result) x = (T)(random() % limit);
    return result;
}

template <class T> static T *on_device(const std::vector<T> &host)
{
    T *array = device_array<T>(host.size());
    OK(cudaMemcpy(array, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
    return array;
}

template <class T> static bool starts_with(const T *device, const std::vector<T> &expected)
{
    std::vector<T> host(expected.size());
    OK(cudaMemcpy(host.data(), device, host.size() * sizeof(T), cudaMemcpyDeviceToHost));
    return host == expected;
}

template <class T> static std::vector<T> sorted(std::vector<T> x)
{
    std::sort(x.begin(), x.end());
    return x;
}

static std::vector<int> positions(int count = N)
{
    std::vector<int> result(count);
    std::iota(result.begin(), result.end(), 0);
    return result;
}

template <class T> static std::vector<int> stable_order(const std::vector<T> &keys)
{
    std::vector<int> order = positions(keys.size());
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
    return order;
}

struct is_odd {
    __host__ __device__ bool operator()(int x) const { return x % 2; }
};

/* The libraries sort by radix for the comparisons that they know, and by merging for this one. */
struct is_less {
    template <class T> __host__ __device__ bool operator()(T a, T b) const { return a < b; }
};
