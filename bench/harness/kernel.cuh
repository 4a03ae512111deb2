/*
 * A peer's side of a collective's case: see collective.h. A peer is a class that derives from Threads, and has a method
 * for each operation that it is timed on. A method may use the parity of `step` to alternate between two buffers.
 */
#ifndef BENCH_KERNEL_CUH
#define BENCH_KERNEL_CUH

#include "collective.h"
#include "peer.cuh"
#include "work.h"

#define GROUP(id, name, launch, threads, group, ...) \
    static const bench_group group_##id = {name, BENCH_##launch, threads, {__VA_ARGS__}};
#include "groups.h"

template <int Count> struct Threads {
    static constexpr int threads = Count;
    __device__ void start(int /* n */) {}
};

#define OPERATION(Name, description, ...)                                                                            \
    struct Name {                                                                                                    \
        static constexpr const bench_op *op = &description;                                                          \
        template <class T, class G, bool once>                                                                       \
        static __device__ void work([[maybe_unused]] G &g, void *out, const void *in, int steps, float scale, int n) \
        {                                                                                                            \
            BENCH_PLACE(threadIdx.x, blockIdx.x, G::threads);                                                        \
            __VA_ARGS__;                                                                                             \
        }                                                                                                            \
    }
#define COUNTING(Name, description, count)                   \
    OPERATION(Name, description, __shared__ u32 bins[count]; \
              BENCH_COUNT_INTO(bins, (count) - 1U, atomicAdd, __syncthreads()))

namespace
{
OPERATION(Nothing, op_nothing, BENCH_FOLD(T, 1, (void)0));
OPERATION(Sum, op_sum, BENCH_FOLD(T, 1, v[0] = g.sum(v[0], step)));
OPERATION(Sum8, op_sum8, BENCH_FOLD(T, 8, g.sum8(v)));
OPERATION(Max, op_max, BENCH_FOLD(T, 1, v[0] = g.max(v[0])));
OPERATION(Scan, op_scan, BENCH_FOLD(T, 1, v[0] = g.scan(v[0])));
OPERATION(ScanTotal, op_scan_total, BENCH_FOLD(T, 1, v[0] = g.template scan_total<once>(v[0], step)));
OPERATION(Match, op_match, BENCH_FOLD(T, 1, v[0] = __match_any_sync(~0U, v[0])));
OPERATION(Match4, op_match4, BENCH_FOLD(T, 1, v[0] = __match_any_sync(~0U, v[0] & 0x80000001U)));
OPERATION(Sync, op_sync, __shared__ u32 cells[G::threads]; BENCH_HAND_OVER(cells, t, g.sync()));
OPERATION(FarSync, op_far_sync, BENCH_HAND_OVER((u32 *)out + stride, slot, g.sync()));
COUNTING(Count1, op_count1, 1);
COUNTING(Count8, op_count8, 8);
COUNTING(Count256, op_count256, 256);
} // namespace

template <class Op, class T, class G, bool Once>
__global__ void __launch_bounds__(G::threads) peer_kernel(void *out, const void *in, int steps, float scale, int n)
{
    G g;
    g.start(n);
    Op::template work<T, G, Once>(g, out, in, steps, scale, n);
}

inline void launch_kernel(const void *kernel, bench_launch l)
{
    if (!bench_device()->architecture) bench_skip("there is no GPU"); /* even in a smoke run */
    cudaLaunchAttribute attribute = {};
    if (l.group->launch == BENCH_COOPERATIVE) {
        attribute.id = cudaLaunchAttributeCooperative;
        attribute.val.cooperative = 1;
    } else {
        attribute.id = cudaLaunchAttributeClusterDimension;
        attribute.val.clusterDim = {BENCH_CLUSTER_BLOCKS, 1, 1};
    }
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(l.blocks);
    config.blockDim = dim3(l.group->block_threads);
    config.dynamicSmemBytes = l.shared_bytes;
    config.stream = bench_stream();
    config.attrs = &attribute;
    config.numAttrs = l.group->launch == BENCH_COOPERATIVE || l.group->launch == BENCH_CLUSTERS;
    if (l.shared_bytes)
        must(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)l.shared_bytes));
    void *arguments[] = {&l.out, &l.in, &l.steps, &l.scale, &l.n};
    must(cudaLaunchKernelExC(&config, kernel, arguments));
}

template <class Op, class T, class G, bool Once> void launch_peer(const bench_launch *launch)
{
    launch_kernel(reinterpret_cast<const void *>(peer_kernel<Op, T, G, Once>), *launch);
}

/* Times the peer as a kernel's only call, under the name of the operation `Named`. */
template <class Op, class T, class G, class Named = Op>
void run_once(const char *rows, const bench_group &group, const char *who)
{
    bench_case timed = {Op::op, &group, sizeof(T), BENCH_IS_FLOAT(T), nullptr, launch_peer<Op, T, G, true>};
    bench_case named = timed;
    named.op = Named::op;
    bench_measure(rows, &named, BENCH_ANY_COMPILER, who, &timed);
}

/* Times it as a chain, and as a kernel's only call. */
template <class Op, class T, class G> void run(const char *rows, const bench_group &group, const char *who)
{
    bench_case timed = {Op::op, &group, sizeof(T), BENCH_IS_FLOAT(T), launch_peer<Op, T, G, false>, nullptr};
    bench_measure(rows, &timed, BENCH_ANY_COMPILER, who, &timed);
    run_once<Op, T, G>(rows, group, who);
}

#endif
