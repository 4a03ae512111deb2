/*
 * coop in an ordinary CUDA C++ program, beside CUB and cooperative_groups. It needs only the headers:
 *
 *     nvcc -arch=native -I PREFIX/include beside_cub.cu -o beside_cub
 */
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_reduce.cuh>

#include <coop/coop.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "check.h"

namespace cg = cooperative_groups;

constexpr int THREADS = 128, BLOCKS = 8, CLUSTER = 4, COUNT = THREADS * BLOCKS;

/* Every thread gets the sum of its team of WARPS warps. A shape may depend on template parameters. */
template <class T, int BLOCK, int WARPS> __global__ void team_sums(T *out, const T *in)
{
    typedef COOP_SHAPE(block(BLOCK), grid(COOP_DYNAMIC)) shape;
    COOP_ENTER(self, shape);
    coop_group team = coop_split(COOP_WARP, coop_this_block(self), COOP_GROUP_BY(WARPS));
    coop_index i = coop_thread_grid_id(self);
    out[i] = coop_reduce(team, in[i], COOP_SUM);
}

typedef COOP_SHAPE(block(THREADS), grid(COOP_DYNAMIC)) tiles;

/* Three libraries in one kernel: CUB adds up the block's sums of cooperative_groups' warps, and coop hands that out. */
__global__ void block_sums(int *out, const int *in)
{
    COOP_ENTER(self, tiles);
    using BlockReduce = cub::BlockReduce<int, THREADS>;
    __shared__ BlockReduce::TempStorage storage;
    coop_index i = coop_thread_grid_id(self);

    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int of_warp = cg::reduce(warp, in[i], cg::plus<int>());
    int of_block = BlockReduce(storage).Sum(warp.thread_rank() == 0 ? of_warp : 0);
    out[i] = coop_broadcast_first(coop_this_block(self), of_block);
}

typedef COOP_SHAPE(block(THREADS), grid(COOP_DYNAMIC), cluster(CLUSTER)) clusters;

__global__ void cluster_sums(int *out, const int *in)
{
    COOP_ENTER(self, clusters);
    coop_index i = coop_thread_grid_id(self);
    out[i] = coop_reduce(coop_this_cluster(self), in[i], COOP_SUM);
}

__global__ void grid_sums(int *out, const int *in, void *workspace)
{
    COOP_ENTER_COOPERATIVE(self, tiles, workspace);
    coop_index i = coop_thread_grid_id(self);
    out[i] = coop_reduce(coop_this_grid(self), in[i], COOP_SUM);
}

/* Calls launch(out, in), and counts the outputs that are not the sum of their run of `run` inputs. */
template <class T, class Launch> static int count_wrong(const char *name, int run, Launch launch)
{
    std::vector<T> values(COUNT), sums(COUNT), expected(COUNT);
    for (int i = 0; i < COUNT; i++) {
        values[i] = T(i * 37 % 101);
        expected[i / run] += values[i];
    }
    T *in, *out;
    CHECK_CUDA(cudaMalloc(&in, COUNT * sizeof(T)));
    CHECK_CUDA(cudaMalloc(&out, COUNT * sizeof(T)));
    CHECK_CUDA(cudaMemcpy(in, values.data(), COUNT * sizeof(T), cudaMemcpyHostToDevice));
    launch(out, in);
    CHECK_CUDA(cudaGetLastError());
    CHECK_CUDA(cudaMemcpy(sums.data(), out, COUNT * sizeof(T), cudaMemcpyDeviceToHost));
    CHECK_CUDA(cudaFree(in));
    CHECK_CUDA(cudaFree(out));

    int wrong = 0;
    for (int i = 0; i < COUNT; i++) wrong += sums[i] != expected[i / run];
    printf("%s: %d wrong\n", name, wrong);
    return wrong;
}

/* The launch, and not the shape, tells CUDA of the clusters. */
static void launch_clusters(int *out, const int *in)
{
    cudaLaunchAttribute cluster = {};
    cluster.id = cudaLaunchAttributeClusterDimension;
    cluster.val.clusterDim = {CLUSTER, 1, 1};
    cudaLaunchConfig_t config = {BLOCKS, THREADS, 0, nullptr, &cluster, 1};
    CHECK_CUDA(cudaLaunchKernelEx(&config, cluster_sums, out, in));
}

/* The workspace is zeroed once. Each launch leaves it ready for the next. */
static void launch_grid_twice(int *out, const int *in)
{
    void *workspace;
    CHECK_CUDA(cudaMalloc(&workspace, COOP_WORKSPACE_BYTES(BLOCKS)));
    CHECK_CUDA(cudaMemset(workspace, 0, COOP_WORKSPACE_BYTES(BLOCKS)));
    void *arguments[] = {&out, &in, &workspace};
    for (int i = 0; i < 2; i++) CHECK_CUDA(cudaLaunchCooperativeKernel(grid_sums, BLOCKS, THREADS, arguments));
    CHECK_CUDA(cudaFree(workspace));
}

int main()
{
    require_gpu();
    int wrong = count_wrong<float>("teams of 2 warps, float", 64, [](float *out, const float *in) {
        team_sums<float, THREADS, 2><<<BLOCKS, THREADS>>>(out, in);
    });
    wrong += count_wrong<long long>("teams of 4 warps, long long", 128, [](long long *out, const long long *in) {
        team_sums<long long, 512, 4><<<COUNT / 512, 512>>>(out, in);
    });
    wrong +=
        count_wrong<int>("blocks", THREADS, [](int *out, const int *in) { block_sums<<<BLOCKS, THREADS>>>(out, in); });
    wrong += count_wrong<int>("the grid", COUNT, launch_grid_twice);

    cudaFuncAttributes code;
    CHECK_CUDA(cudaFuncGetAttributes(&code, cluster_sums));
    if (code.ptxVersion >= 90)
        wrong += count_wrong<int>("clusters", CLUSTER * THREADS, launch_clusters);
    else
        puts("clusters: skipped, since they need code for sm_90");
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
