/* CUB's collectives give no report. Its merge sort reads unwritten shared memory, and its radix sort has volatile
 * counters. */
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "case.h"

CASE(reduce_and_scan, 2, 80)
{
    using reduce = cub::BlockReduce<float, 80>;
    using scan = cub::BlockScan<int, 80>;
    __shared__ reduce::TempStorage for_reduce;
    __shared__ scan::TempStorage for_scan;
    float sum = reduce(for_reduce).Sum(T, 70);
    int before;
    scan(for_scan).ExclusiveSum(2, before);
    assert((T || sum == 69 * 35) && before == 2 * T);
}

struct less {
    __device__ bool operator()(int a, int b) const { return a < b; }
};

CASE(sorts, 1, 64)
{
    using radix = cub::BlockRadixSort<int, 64, 3>;
    using merge = cub::BlockMergeSort<int, 64, 3>;
    __shared__ radix::TempStorage for_radix;
    __shared__ merge::TempStorage for_merge;
    int a[3], b[3];
    for (int i = 0; i < 3; i++) a[i] = b[i] = (3 * T + i) * 77 % 192;
    radix(for_radix).Sort(a);
    merge(for_merge).Sort(b, less());
    for (int i = 0; i < 3; i++) assert(a[i] == 3 * T + i && b[i] == a[i]);
}

/* A report names the user's line, not the library's. */
CASE(storage_used_twice, 1, 64, "error: [data-race]", "`storage`")
{
    using reduce = cub::BlockReduce<int, 64>;
    __shared__ reduce::TempStorage storage;
#pragma unroll 1
    for (int i = 0; i < 2; i++) {
        int sum = reduce(storage).Sum(T + i); // named
        if (T == 0) zeros[i] = sum;
        if (fixed) __syncthreads();
    }
}
