/* The stand-in's calls, through the toolkit's own headers, and what a program's run as a whole reports. */
#include "cases.cuh"

#include <cooperative_groups.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cg = cooperative_groups;

/* It fails so, and that is then the last error, once. */
#define FAILS(error, call)                    \
    do {                                      \
        CHECK((call) == (error));             \
        CHECK(cudaGetLastError() == (error)); \
        OK(cudaGetLastError());               \
    } while (0)

__global__ void store(int *to, int index, int value)
{
    to[index] = value; // store
}

#define AGREES(member, attribute, expected)                        \
    OK(cudaDeviceGetAttribute(&value, cudaDevAttr##attribute, 0)); \
    CHECK(value == (expected) && (size_t)properties.member == (size_t)value)

CASE(devices)
{
    int value = 0;
    cudaDeviceProp properties;
    OK(cudaGetDeviceCount(&value));
    CHECK(value == 1);
    FAILS(cudaErrorInvalidDevice, cudaSetDevice(1));
    OK(cudaGetDeviceProperties(&properties, 0));
    CHECK(strstr(properties.name, "coop") && properties.totalGlobalMem > 1 << 20);
    AGREES(major, ComputeCapabilityMajor, 9);
    AGREES(minor, ComputeCapabilityMinor, 0);
    AGREES(multiProcessorCount, MultiProcessorCount, getenv("COOP_MULTIPROCESSORS") ? 7 : 4);
    AGREES(warpSize, WarpSize, 32);
    AGREES(maxThreadsPerBlock, MaxThreadsPerBlock, 1024);
    AGREES(maxThreadsDim[2], MaxBlockDimZ, 64);
    AGREES(maxGridSize[0], MaxGridDimX, 2147483647);
    AGREES(maxGridSize[2], MaxGridDimZ, 65535);
    AGREES(totalConstMem, TotalConstantMemory, 65536);
    AGREES(regsPerBlock, MaxRegistersPerBlock, 65536);
    AGREES(regsPerMultiprocessor, MaxRegistersPerMultiprocessor, 65536);
    AGREES(sharedMemPerBlock, MaxSharedMemoryPerBlock, 48 << 10);
    AGREES(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin, 227 << 10);
    AGREES(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor, 228 << 10);
    AGREES(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, 2048);
    AGREES(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor, 32);
    AGREES(l2CacheSize, L2CacheSize, 1 << 20);
    AGREES(canMapHostMemory, CanMapHostMemory, 1);
    AGREES(unifiedAddressing, UnifiedAddressing, 1);
    AGREES(managedMemory, ManagedMemory, 1);
    AGREES(concurrentManagedAccess, ConcurrentManagedAccess, 1);
    AGREES(pageableMemoryAccess, PageableMemoryAccess, 0);
    AGREES(cooperativeLaunch, CooperativeLaunch, 1);
    AGREES(memoryPoolsSupported, MemoryPoolsSupported, 1);
    AGREES(clusterLaunch, ClusterLaunch, 1);
    CHECK(strcmp(cudaGetErrorName(cudaErrorIllegalAddress), "cudaErrorIllegalAddress") == 0);
    CHECK(strcmp(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory") == 0);
}

static cudaMemoryType type_of(const void *pointer)
{
    cudaPointerAttributes attributes;
    OK(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type;
}

CASE(memory)
{
    char *device = device_array<char>(100), *pinned, *managed, *mapped, plain[64];
    size_t before, after, total;
    OK(cudaMemGetInfo(&before, &total));
    OK(cudaHostAlloc(&pinned, 1000, cudaHostAllocMapped));
    OK(cudaMallocManaged(&managed, 24));
    OK(cudaMemGetInfo(&after, &total));
    CHECK(before - after == 1024);
    CHECK(type_of(device + 99) == cudaMemoryTypeDevice && type_of(device + 100) == cudaMemoryTypeUnregistered);
    CHECK(type_of(pinned) == cudaMemoryTypeHost && type_of(managed) == cudaMemoryTypeManaged);
    OK(cudaHostGetDevicePointer(&mapped, pinned + 3, 0));
    CHECK(mapped == pinned + 3);
    OK(cudaMemPrefetchAsync(managed, 24, {}, 0));
    OK(cudaHostRegister(plain, 32, 0));
    FAILS(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(plain + 31, 2, 0));
    OK(cudaHostUnregister(plain));
    CHECK(type_of(plain) == cudaMemoryTypeUnregistered);
    FAILS(cudaErrorMemoryAllocation, cudaMalloc(&mapped, (size_t)1 << 60));
    CHECK(!device_array(0));
    OK(cudaFree(managed));
    OK(cudaFreeHost(pinned));
}

__constant__ int factors[2] = {3, 5};
__device__ int product = 1;
__global__ void multiply() { product *= factors[0] * factors[1]; }

static int read_product()
{
    int value = 0;
    OK(cudaMemcpyFromSymbol(&value, product, sizeof value));
    return value;
}

CASE(symbols)
{
    int seven = 7, *address = nullptr;
    size_t bytes = 0;
    multiply<<<1, 1>>>();
    OK(cudaMemcpyToSymbolAsync(factors, &seven, 4, 4, cudaMemcpyHostToDevice));
    multiply<<<1, 1>>>();
    OK(cudaGetSymbolAddress((void **)&address, product));
    OK(cudaGetSymbolSize(&bytes, factors));
    CHECK(read_product() == 15 * 21 && download(address) == 15 * 21 && bytes == 8);
    OK(cudaDeviceReset());
    CHECK(read_product() == 1);
}

CASE(pitched_copies)
{
    char from[2][3][5], to[2][3][5] = {};
    for (int i = 0; i < 30; i++) ((char *)from)[i] = (char)i;
    cudaPitchedPtr box;
    OK(cudaMalloc3D(&box, {5, 3, 2}));
    OK(cudaMemset3D(box, 99, {5, 3, 2}));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = {from, 5, 5, 3};
    copy.srcPos = {1, 1, 0};
    copy.dstPtr = box;
    copy.dstPos = {2, 0, 0};
    copy.extent = {3, 2, 2};
    copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));
    OK(cudaMemcpy2D(to, 5, box.ptr, box.pitch, 5, 6, cudaMemcpyDeviceToHost));
    for (int z = 0; z < 2; z++)
        for (int y = 0; y < 3; y++)
            for (int x = 0; x < 5; x++) CHECK(to[z][y][x] == (x >= 2 && y < 2 ? from[z][y + 1][x - 1] : 99));
}

CASE(events)
{
    cudaEvent_t start, stop, untimed;
    float milliseconds = 0;
    OK(cudaEventCreate(&start));
    OK(cudaEventCreate(&stop));
    OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    OK(cudaEventRecord(start));
    FAILS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, start, stop));
    usleep(2000);
    OK(cudaEventRecord(stop));
    OK(cudaEventRecord(untimed));
    OK(cudaEventElapsedTime(&milliseconds, start, stop));
    CHECK(milliseconds >= 2);
    FAILS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, start, untimed));
}

/* Each block waits for all, so it ends only if the whole grid is resident. */
__global__ void __launch_bounds__(64) meet(unsigned *count, bool cooperates)
{
    __shared__ volatile char ballast[30 << 10];
    ballast[threadIdx.x] = 0;
    if (threadIdx.x == 0) atomicAdd(count, 1);
    if (cooperates) cg::this_grid().sync();
    while (*(volatile unsigned *)count < gridDim.x) continue; // meet
}

CASE(occupancy)
{
    int blocks = 0;
    cudaFuncAttributes attributes;
    OK(cudaFuncGetAttributes(&attributes, meet));
    CHECK(attributes.sharedSizeBytes == 30 << 10 && attributes.maxThreadsPerBlock == 64 && attributes.ptxVersion == 90);
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, meet, 32, 10 << 10));
    CHECK(blocks == 228 / 40);

    unsigned *count = device_array<unsigned>(1);
    bool cooperates = true;
    void *arguments[] = {&count, &cooperates};
    OK(cudaMemset(count, 0, 4));
    OK(cudaLaunchCooperativeKernel((void *)meet, 4 * blocks, 32, arguments, 10 << 10));
    OK(cudaMemset(count, 0, 4));
    meet<<<4 * blocks + !mended, 32, 10 << 10>>>(count, false);
}

__global__ void cluster_size(int *size)
{
    if (cg::this_grid().thread_rank() == 0) *size = cg::this_cluster().num_blocks();
}

static cudaError_t launch_clusters(int *size, unsigned grid, unsigned cluster)
{
    cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
    attribute.val.clusterDim = {cluster, 1, 1};
    cudaLaunchConfig_t config = {grid, 32, 0, 0, &attribute, 1};
    return cudaLaunchKernelEx(&config, cluster_size, size);
}

CASE(clusters)
{
    int *size = device_array(1);
    OK(launch_clusters(size, 8, 4));
    CHECK(download(size) == 4);
}

CASE(mistakes)
{
    int *a = device_array(4), host[8];
    store<<<1, 1025>>>(a, 0, 0); // too many threads
    CHECK(cudaPeekAtLastError() == cudaErrorInvalidConfiguration);
    store<<<1, 1, 100 << 10>>>(a, 0, 0);
    CHECK(cudaGetLastError() == cudaErrorInvalidValue);
    OK(cudaFuncSetAttribute(store, cudaFuncAttributeMaxDynamicSharedMemorySize, 100 << 10));
    store<<<1, 1, 100 << 10>>>(a, 0, 9);
    CHECK(download(a) == 9);
    void *arguments[] = {&a, &mended};
    FAILS(cudaErrorCooperativeLaunchTooLarge, cudaLaunchCooperativeKernel((void *)meet, 1000, 32, arguments));
    FAILS(cudaErrorInvalidClusterSize, launch_clusters(a, 6, 4));
    FAILS(cudaErrorInvalidValue, cudaMemcpy(a, host, 17, cudaMemcpyHostToDevice)); // too long
    FAILS(cudaErrorInvalidValue, cudaMemcpy(host, a, 16, cudaMemcpyHostToDevice));
    FAILS(cudaErrorInvalidSymbol, cudaMemcpyToSymbol("product", host, 4));
    FAILS(cudaErrorInvalidValue, cudaFreeHost(a));
    OK(cudaFree(a));
    FAILS(cudaErrorInvalidValue, cudaFree(a));
    cudaStream_t stream = new_stream();
    OK(cudaStreamDestroy(stream));
    FAILS(cudaErrorInvalidResourceHandle, cudaStreamSynchronize(stream));
}

CASE(fault_sticks)
{
    int *a = device_array(4), *b = nullptr;
    store<<<1, 1>>>(a, 4, 0);
    OK(cudaGetLastError());
    store<<<1, 1>>>(a, 5, 0); /* does not run */
    CHECK(cudaMemcpy(&b, a, 4, cudaMemcpyDeviceToHost) == cudaErrorIllegalAddress);
    CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress && cudaStreamSynchronize(0) == cudaErrorIllegalAddress);
    CHECK(cudaMalloc(&b, 4) == cudaErrorIllegalAddress && cudaGetLastError() == cudaErrorIllegalAddress);
    OK(cudaDeviceReset());
    CHECK(type_of(a) == cudaMemoryTypeUnregistered);
    store<<<1, 1>>>(b = device_array(1), 0, 3);
    CHECK(download(b) == 3);
}

extern "C" {
int cublasCreate_v2(void **handle);
int cublasDestroy_v2(void *handle);
int cublasSscal_v2(void *handle);
}

CASE(missing_calls)
{
    void *handle = nullptr;
    cudaGraph_t graph;
    CHECK(!cublasCreate_v2(&handle) && handle);
    if (!mended) FAILS(cudaErrorNotSupported, cudaGraphCreate(&graph, 0)); // graph
    if (!mended) CHECK(cublasSscal_v2(handle));                            // cublas
    CHECK(!cublasDestroy_v2(handle));
}

namespace demo
{
template <int STEP> __global__ void collide(int *x)
{
    *x = threadIdx.x * STEP; // collide
}
} // namespace demo

CASE(races)
{
    int *x = device_array(1);
    for (int i = 0; i < (mended ? 100 : 3); i++) demo::collide<1><<<1, 2>>>(x);
    demo::collide<2><<<1, 2>>>(x);
    OK(cudaDeviceSynchronize());
    if (getenv("THEN_EXIT")) exit(3);
    if (getenv("THEN_ABORT")) abort();
}

__global__ void copy_word(int *to, const int *from) { *to = *from; }

/* Unwritten memory holds these bytes, so nothing but the store itself tells that it happened. */
CASE(unchecked_store)
{
    int *x = device_array(3);
    store<<<1, 1>>>(x, 0, 0xcbcbcbcb);
    copy_word<<<1, 1>>>(x + 2, x + !mended);
}

CASE(forks)
{
    demo::collide<1><<<1, 2>>>(device_array(1));
    int status = 1;
    if (fork() == 0) exit(0);
    wait(&status);
    CHECK(status == 0);
}
