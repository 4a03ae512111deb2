/* What real kernels use, beyond arithmetic. A GPU runs these too, and so checks what they assert. */
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>
#include <cuda_bf16.h>
#include <mma.h>

#include "case.h"

namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

struct shape {
    __device__ virtual int corners() const = 0;
};
struct triangle : shape {
    __device__ int corners() const override { return 3; }
};
struct square : shape {
    __device__ int corners() const override { return 4; }
};
struct mixed {
    char c;
    double d;
    short s[3];
};

__device__ __noinline__ int corners_of(const shape *s) { return s->corners(); }
__device__ __noinline__ mixed doubled(mixed m) { return {char(2 * m.c), 2 * m.d, {m.s[2], m.s[1], m.s[0]}}; }
__device__ __noinline__ void leave() { asm volatile("exit;"); }

CASE(calls, 1, 8)
{
    triangle three;
    square four;
    mixed m = doubled({char(T), 1.5, {1, 2, -3}});
    assert(fibonacci(10 + zeros[0]) == 55 && corners_of(T % 2 ? (shape *)&three : &four) == 4 - T % 2);
    assert(m.c == 2 * T && m.d == 3 && m.s[0] == -3);
    if (T == 3) leave();
    assert(__syncthreads_count(1) == 7);
}

__constant__ float weights[3] = {0.5f, -2, 1e10f};
__device__ int table[4] = {1, 2, 3};
__device__ int *second = &table[1];
__device__ int (*functions[])(int) = {nullptr, fibonacci};

CASE(variables, 1, 3)
{
    __shared__ int shared;
    int own[2] = {};
    int *volatile places[] = {zeros, &shared, own};
    assert(weights[T]
               == (T == 0   ? 0.5f
                   : T == 1 ? -2
                            : 1e10f)
           && *second == 2 && table[3] == 0 && functions[1](6) == 8);
    assert(__isGlobal(places[T]) == (T == 0) && __isShared(places[T]) == (T == 1) && __isLocal(places[T]) == (T == 2));
    assert(__cvta_shared_to_generic((unsigned)__cvta_generic_to_shared(places[1])) == &shared);
}

CASE(heap, 2, 4)
{
    int *volatile numbers = new int[5];
    numbers[4] = T;
    assert(numbers[4] == T);
    delete[] numbers; // NOLINT(clang-analyzer-unix.MismatchedDeallocator): it sees into new, and not delete
}

CASE(wide_numbers, 1, 4)
{
    unsigned __int128 x = ((unsigned __int128)(T + 1) << 64) + ALL + zeros[0], y = x * x + 5;
    assert(y % (x - 1) == ((unsigned __int128)0 + y) - y / (x - 1) * (x - 1) && (x * 3 - x) / 2 == x);
    assert(fabs(sin(1e22 + zeros[0]) + 0.8522008497671888) < 1e-15 && fabsf(powf(2 + zeros[0], 10) - 1024) < 1e-3f);
    assert(__vsubss4(0x80017f00 + zeros[0], 0x0102ff00) == 0x80ff7f00 && __vcmpne4(zeros[0], 0x100) == 0xff00);
    int scoped;
    asm("{ .reg .b32 t; mov.b32 t, 1; { .reg .b32 t; mov.b32 t, 2; } mov.b32 %0, t; }" : "=r"(scoped));
    assert(scoped == 1);
}

CASE(narrow_and_wide_atomics, 1, 64)
{
    atomicAdd((__half *)zeros + 1, __half(1));
    atomicAdd((__nv_bfloat162 *)zeros + 1, __nv_bfloat162(1, 2));
    atomicAdd((float4 *)zeros + 1, make_float4(1, 2, 3, 4));
    cuda::atomic_ref<char, cuda::thread_scope_device>(((char *)zeros)[33]).fetch_add(1);
    struct alignas(16) pair {
        long long a, b;
    } seen = atomicExch((pair *)zeros + 3, pair{T, -(long long)T});
    __syncthreads();
    assert((float)((__half *)zeros)[1] == 64 && (float)((__nv_bfloat162 *)zeros)[1].y == 128);
    assert(((float *)zeros)[7] == 256 && zeros[8] == 64 << 8 && seen.a == -seen.b);
}

CASE(groups, 3, 256)
{
    auto block = cg::this_thread_block();
    auto large = cg::tiled_partition<128>(block);
    auto warp = cg::tiled_partition<32>(block);
    __shared__ int slots[256];
    slots[T] = T;
    large.sync();
    assert(slots[T ^ 127] == (T ^ 127));
    assert(cg::reduce(large, 1, cg::plus<int>()) == 128 && cg::inclusive_scan(large, 1) == T % 128 + 1);
    for (int i = 0; i < 16; i++) assert(large.shfl(T + i, i * 37 % 128) == (T & 128) + i * 37 % 128 + i);
    auto thirds = cg::labeled_partition(warp, T % 32 % 3);
    assert(cg::reduce(thirds, 1.0f, cg::plus<float>()) == (T % 32 % 3 == 2 ? 10 : 11));
    if (T % 5 == 0) {
        auto active = cg::coalesced_threads();
        if (active.thread_rank() == 0) atomicAdd(zeros, active.size());
    }
    cg::this_grid().sync();
    assert(zeros[0] == 3 * 52);
}

CLUSTER_CASE(clusters, 4, 64)
{
    __shared__ int slots[64], count;
    auto cluster = cg::this_cluster();
    if (T == 0) count = 0;
    cluster.sync();
    cluster.map_shared_rank(slots, cluster.block_rank() ^ 1)[T] = blockIdx.x;
    atomicAdd(cluster.map_shared_rank(&count, 0), 1);
    cluster.sync();
    assert(slots[63 - T] == (blockIdx.x ^ 1) && count == (blockIdx.x % 2 ? 0 : 128));
    assert(cg::this_grid().cluster_rank() == blockIdx.x / 2 && cluster.num_threads() == 128);
}

__device__ void fill(int *memory, int count)
{
    for (int i = T; i < count; i += blockDim.x) memory[i] = i;
    cuda::ptx::fence_proxy_async();
    __syncthreads();
}

CASE(copies_with_barriers, 1, 64)
{
    alignas(16) __shared__ int tile[256];
    __shared__ __align__(8) char room[sizeof(cuda::barrier<cuda::thread_scope_block>)];
    auto &barrier = *(cuda::barrier<cuda::thread_scope_block> *)room;
    auto block = cg::this_thread_block();
    if (T == 0) init(&barrier, 64);
    fill(fresh, 1024);
    cuda::memcpy_async(block, tile, fresh, cuda::aligned_size_t<16>(sizeof tile), barrier);
    barrier.arrive_and_wait();
    assert(tile[255 - T] == 255 - T);
    barrier.arrive_and_wait();
    cuda::memcpy_async(tile + T, fresh + 300 + T, 4, barrier);
    barrier.wait(barrier.arrive());
    assert(tile[63 - T] == 363 - T);
    block.sync();
    cg::memcpy_async(block, tile, fresh + 512, sizeof tile);
    cg::wait(block);
    assert(tile[T + 1] == 513 + T);
    cuda::ptx::fence_proxy_async();
    block.sync();
    if (T == 0) {
        cuda::ptx::cp_async_bulk(cuda::ptx::space_global, cuda::ptx::space_shared, zeros, tile, sizeof tile);
        cuda::ptx::cp_async_bulk_commit_group();
        cuda::ptx::cp_async_bulk_wait_group(cuda::ptx::n32_t<0>());
    }
    block.sync();
    assert(zeros[T] == 512 + T);
}

/* Block 0 sends one tile to both blocks. Each then adds to the other's numbers, and adds its own to device memory. */
CLUSTER_CASE(copies_between_blocks, 2, 32)
{
    namespace ptx = cuda::ptx;
    alignas(16) __shared__ int tile[32], numbers[12];
    __shared__ uint64_t barrier;
    auto cluster = cg::this_cluster();
    int *others = cluster.map_shared_rank(numbers, blockIdx.x ^ 1);
    uint64_t *other_barrier = cluster.map_shared_rank(&barrier, blockIdx.x ^ 1);
    if (T == 0) ptx::mbarrier_init(&barrier, 1);
    if (blockIdx.x == 0) fresh[T] = T;
    fill(numbers, 12);
    cluster.sync();
    if (T == 0) {
        ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cluster, ptx::space_shared, &barrier,
                                       128 + 4 + 4 + 16);
        if (blockIdx.x == 0)
            asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
                         "[%0], [%1], 128, [%2], 3;" ::"r"((unsigned)__cvta_generic_to_shared(tile)),
                         "l"(fresh), "r"((unsigned)__cvta_generic_to_shared(&barrier))
                         : "memory");
        ptx::st_async(others, 50, other_barrier);
        ptx::red_async(ptx::op_add, others + 1, 60, other_barrier);
        ptx::cp_reduce_async_bulk(ptx::space_cluster, ptx::space_shared, ptx::op_add, others + 4, numbers + 8, 16,
                                  other_barrier);
        ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_add, zeros, numbers + 8, 16);
        ptx::cp_async_bulk_commit_group();
        ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
    }
    while (!ptx::mbarrier_try_wait_parity(ptx::sem_acquire, ptx::scope_cluster, &barrier, 0)) continue;
    cluster.sync();
    assert(tile[T] == T && numbers[0] == 50 && numbers[1] == 61 && numbers[7] == 7 + 11 && zeros[3] == 2 * 11);
}

CASE(pipeline, 1, 64)
{
    __shared__ int stages[2][64];
    __shared__ __align__(8) char room[sizeof(cuda::pipeline_shared_state<cuda::thread_scope_block, 2>)];
    auto &state = *(cuda::pipeline_shared_state<cuda::thread_scope_block, 2> *)room;
    auto block = cg::this_thread_block();
    fill(fresh, 5 * 64);
    auto pipe = cuda::make_pipeline(block, &state);
    for (int used = 0, fetched = 0; used < 5; used++) {
        for (; fetched < 5 && fetched < used + 2; fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(block, stages[fetched % 2], fresh + 64 * fetched, sizeof *stages, pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        assert(stages[used % 2][63 - T] == 64 * used + 63 - T);
        pipe.consumer_release();
    }
}

template <int M, int N, int K, class Input, class Total, class A, class B, class Stored = Input>
__device__ void check_product(int *memory)
{
    Stored *a = (Stored *)memory, *b = (Stored *)(memory + 1024);
    Total *c = (Total *)(memory + 2048);
    const bool a_by_rows = cuda::std::is_same<A, wmma::row_major>(),
               b_by_rows = cuda::std::is_same<B, wmma::row_major>();
    for (int i = T; i < M * K; i += 32) a[i] = i % 7 - 3;
    for (int i = T; i < K * N; i += 32) b[i] = i % 5 - 2;
    __syncwarp();
    wmma::fragment<wmma::matrix_a, M, N, K, Input, A> x;
    wmma::fragment<wmma::matrix_b, M, N, K, Input, B> y;
    wmma::fragment<wmma::accumulator, M, N, K, Total> z;
    wmma::load_matrix_sync(x, a, a_by_rows ? K : M);
    wmma::load_matrix_sync(y, b, b_by_rows ? N : K);
    wmma::fill_fragment(z, 1);
    wmma::mma_sync(z, x, y, z);
    wmma::store_matrix_sync(c, z, N, wmma::mem_row_major);
    __syncwarp();
    for (int i = T; i < M * N; i += 32) {
        int row = i / N, column = i % N, total = 1;
        for (int k = 0; k < K; k++)
            total +=
                (int)a[a_by_rows ? row * K + k : k * M + row] * (int)b[b_by_rows ? k * N + column : column * K + k];
        assert((int)c[i] == total);
    }
    __syncwarp();
}

CASE(fragments, 1, 32)
{
    using wmma::col_major;
    using wmma::row_major;
    check_product<16, 16, 16, __half, float, row_major, col_major>(fresh);
    check_product<32, 8, 16, __half, __half, col_major, row_major>(fresh);
    check_product<8, 32, 16, __nv_bfloat16, float, row_major, row_major>(fresh);
    check_product<16, 16, 16, signed char, int, row_major, col_major>(fresh);
    check_product<16, 16, 8, wmma::precision::tf32, float, col_major, col_major, float>(fresh);
    check_product<8, 8, 4, double, double, row_major, col_major>(fresh);
}

CASE(tiles, 1, 32)
{
    alignas(16) __shared__ unsigned short in[32][8], out[32][8];
    unsigned from = __cvta_generic_to_shared(in[T]), to = __cvta_generic_to_shared(out[T]), r[4];
    for (int i = 0; i < 8; i++) in[T][i] = T * 8 + i;
    __syncwarp();
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                 : "r"(from)
                 : "memory");
    for (int i = 0; i < 4; i++) assert(r[i] == (64 * i + 2 * T) * 0x10001 + 0x10000);
    asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%4], {%0, %1, %2, %3};" ::"r"(r[0]), "r"(r[1]),
                 "r"(r[2]), "r"(r[3]), "r"(to)
                 : "memory");
    __syncwarp();
    for (int i = 0; i < 8; i++) assert(out[T][i] == in[T / 8 * 8 + i][T % 8]);
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%1];" : "=r"(r[1]) : "r"(to) : "memory");
    assert(r[1] == r[0]);
}
