/* Collectives as a CUDA programmer writes them for one shape, with shuffles and bar.sync. */
#ifndef BENCH_BY_HAND_CUH
#define BENCH_BY_HAND_CUH

#include "../harness/kernel.cuh"

template <class T> __device__ T butterfly(T v, int lanes)
{
#pragma unroll
    for (int apart = lanes / 2; apart > 0; apart /= 2) v += __shfl_xor_sync(~0U, v, apart);
    return v;
}

template <class T> __device__ T shuffle_scan(T v, int lanes)
{
#pragma unroll
    for (int apart = 1; apart < lanes; apart *= 2) {
        T below = __shfl_up_sync(~0U, v, apart);
        if (threadIdx.x % 32 >= apart) v += below;
    }
    return v;
}

template <int Lanes> struct HandLanes : Threads<256> {
    template <class T> __device__ T sum(T v, int) { return butterfly(v, Lanes); }
    template <class T> __device__ T scan(T v) { return shuffle_scan(v, Lanes); }
    __device__ float max(float v)
    {
#pragma unroll
        for (int apart = Lanes / 2; apart > 0; apart /= 2) v = fmaxf(v, __shfl_xor_sync(~0U, v, apart));
        return v;
    }
    __device__ void sum8(float (&v)[8])
    {
#pragma unroll
        for (float &each : v) each = butterfly(each, Lanes);
    }
};

/* The first three rounds each halve the values that a lane carries. That takes 17 shuffles in place of 40. */
struct HandHalving : Threads<256> {
    __device__ void sum8(float (&v)[8])
    {
#pragma unroll
        for (int half = 4; half > 0; half /= 2) {
            bool upper = threadIdx.x & (4 * half);
#pragma unroll
            for (int i = 0; i < half; i++)
                v[i] = (upper ? v[i + half] : v[i]) + __shfl_xor_sync(~0U, upper ? v[i] : v[i + half], 4 * half);
        }
        float own = butterfly(v[0], 4);
#pragma unroll
        for (int i = 0; i < 8; i++) v[i] = __shfl_sync(~0U, own, 4 * i);
    }
};

/* Where a warp's run lies in its block, in warps. */
struct Run {
    int index, first, count;
};

/* A barrier whose id is in a register makes the kernel reserve all 16, which can cost it occupancy. */
inline __device__ void sync_run(Run run)
{
    asm volatile("bar.sync %0, %1;" ::"r"(run.index + 1), "r"(run.count * 32) : "memory");
}

/* Whether each thread adds the warps' partial sums itself, or each lane fetches one for a second butterfly. */
enum Finish { SERIAL, SHUFFLED };

/* One barrier is enough, since steps alternate between two sets of partial sums. */
template <int Warps, Finish How, class Barrier>
__device__ float sum_run(float v, int step, Run run, int most, Barrier sync)
{
    __shared__ __align__(16) float partials[2][(Warps + 3) / 4 * 4];
    float *partial = partials[step & 1];
    v = butterfly(v, 32);
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = v;
    sync();
    if (How == SHUFFLED) {
        int lanes = most <= 4 ? 4 : most <= 8 ? 8 : most <= 16 ? 16 : 32, lane = threadIdx.x % lanes;
        return butterfly(lane < run.count ? partial[run.first + lane] : 0, lanes);
    }
    v = partial[run.first];
#pragma unroll
    for (int i = 1; i < most; i++)
        if (i < run.count) v += partial[run.first + i];
    return v;
}

template <int Warps, Finish How> struct HandBlock : Threads<32 * Warps> {
    __device__ float sum(float v, int step)
    {
        return sum_run<Warps, How>(v, step, {0, 0, Warps}, Warps, [] { __syncthreads(); });
    }
    template <bool Once> __device__ u32 scan_total(u32 v, int step)
    {
        __shared__ u32 partials[2][Warps];
        u32 through = shuffle_scan(v, 32), lane = threadIdx.x % 32, warp = threadIdx.x / 32;
        if (lane == 31) partials[step & 1][warp] = through;
        __syncthreads();
        u32 partial = lane < Warps ? partials[step & 1][lane] : 0;
#if __CUDA_ARCH__ >= 800
        return (__reduce_add_sync(~0U, lane < warp ? partial : 0) + through - v) ^ __reduce_add_sync(~0U, partial);
#else
        return (butterfly(lane < warp ? partial : 0, 32) + through - v) ^ butterfly(partial, 32);
#endif
    }
};

/* Ways to cut a block into runs of warps. A size of 0 stands for the kernel's parameter n. */
template <int Warps, int Size> struct Equal {
    static constexpr int warps = Warps, most = Size ? Size : Warps, most_runs = Size ? Warps / Size : Warps;
    static __host__ __device__ constexpr Run run_of(int warp, int n)
    {
        int size = Size ? Size : n;
        return {warp / size, warp / size * size, size};
    }
};

template <int Warps, int First> struct Two {
    static constexpr int warps = Warps, most = !First ? Warps : First > Warps - First ? First : Warps - First;
    static constexpr int most_runs = 2;
    static __host__ __device__ constexpr Run run_of(int warp, int n)
    {
        int first = First ? First : n;
        return warp < first ? Run{0, 0, first} : Run{1, first, Warps - first};
    }
};

/* All runs share the code, and each computes its barrier's id. */
template <class Cut, Finish How> struct HandRuns : Threads<32 * Cut::warps> {
    Run run;
    __device__ void start(int n) { run = Cut::run_of(threadIdx.x / 32, n); }
    __device__ void sync() { sync_run(run); }
    __device__ float sum(float v, int step)
    {
        return sum_run<Cut::warps, How>(v, step, run, Cut::most, [&] { sync(); });
    }
};

/* Each run branches to code of its own, in which its barrier's id and its size are constants. */
template <class Cut, Finish How> struct HandBranches : Threads<32 * Cut::warps> {
    template <int Warp = 0> __device__ float sum(float v, int step)
    {
        constexpr Run run = Cut::run_of(Warp, 0);
        constexpr int end = run.first + run.count;
        if constexpr (end < Cut::warps)
            if (threadIdx.x >= 32 * end) return sum<end>(v, step);
        if (run.count == 1) return butterfly(v, 32);
        return sum_run<Cut::warps, How>(v, step, run, run.count, [] {
            constexpr Run own = Cut::run_of(Warp, 0);
            asm volatile("bar.sync %0, %1;" ::"n"(own.index + 1), "n"(own.count * 32) : "memory");
        });
    }
};

#endif
