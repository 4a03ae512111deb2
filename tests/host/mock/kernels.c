/* Modules, occupancy and launches. With MOCK_CUDA_TRACE set, each launch is printed. */
#include "internal.h"

struct CUmod_st {
    const char *image;
    unsigned long long context;
};
struct CUfunc_st {
    CUmodule module;
    const char *name;
    atomic_int shared_limit, takes_large_clusters;
};

static struct CUmod_st modules[MOST_OBJECTS];
static struct CUfunc_st functions[MOST_OBJECTS];
static atomic_int function_count;
static _Thread_local mock_launch last_launch;

static bool is_cubin(const char *image) { return strncmp(image, "\177ELF", 4) == 0; }

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count, CUjit_option *options, void **values)
{
    if (mock_unsafe_call_error()) return mock_answer(mock_unsafe_call_error());
    if (is_cubin(image) && mock_cuda.rejects_cubins) return mock_answer(NO_BINARY);
    if (!is_cubin(image) && !strstr(image, ".entry")) {
        if (count == 2 && options[0] == COOP__CU_JIT_ERROR_LOG_BUFFER)
            snprintf(values[0], (size_t)values[1], "line 1: no entry");
        return mock_answer(INVALID_PTX);
    }
    *module = &modules[mock_cuda.module_loads++];
    **module = (struct CUmod_st){image, mock_current->id};
    return mock_answer(0);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    if (!is_cubin(module->image) && !strstr(module->image, name)) return mock_answer(NOT_FOUND);
    *function = &functions[function_count++];
    **function = (struct CUfunc_st){module, name, MOCK_DEFAULT_SHARED, false};
    return mock_answer(mock_unsafe_call_error());
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    switch (attribute) {
    case COOP__CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = MOCK_KERNEL_THREADS; break;
    case COOP__CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: *value = MOCK_STATIC_SHARED; break;
    case COOP__CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: *value = function->shared_limit; break;
    default: return mock_answer(COOP__CUDA_ERROR_INVALID_VALUE);
    }
    return mock_answer(0);
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    if (attribute == COOP__CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED) {
        function->takes_large_clusters = value;
    } else if (attribute == COOP__CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
               && value <= MOCK_MAX_SHARED - MOCK_STATIC_SHARED) {
        function->shared_limit = value;
    } else {
        return mock_answer(COOP__CUDA_ERROR_INVALID_VALUE);
    }
    return mock_answer(0);
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads, size_t shared)
{
    int by_threads = MOCK_THREADS_PER_MULTIPROCESSOR / threads;
    int by_shared = (int)shared > function->shared_limit ? 0 : MOCK_MAX_SHARED / ((int)shared + MOCK_STATIC_SHARED);
    *blocks = by_threads < by_shared ? by_threads : by_shared;
    return mock_answer(0);
}

static CUresult read_launch(mock_launch *launch, const CUlaunchConfig *config, CUfunction function)
{
    *launch = (mock_launch){.cluster = {1, 1, 1}, .shared_bytes = config->shared_bytes, .stream = config->stream};
    memcpy(launch->grid, config->grid, sizeof launch->grid);
    memcpy(launch->block, config->block, sizeof launch->block);
    for (unsigned i = 0; i < config->attribute_count; i++) {
        const coop__cu_launch_attribute *attribute = &config->attributes[i];
        if (attribute->id == COOP__CU_LAUNCH_ATTRIBUTE_COOPERATIVE) launch->cooperative = attribute->value[0];
        if (attribute->id == COOP__CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
            launch->early = attribute->value[0];
        if (attribute->id == COOP__CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
            memcpy(launch->cluster, attribute->value, sizeof launch->cluster);
    }
    if (mock_context_error() || function->module->context != mock_current->id) return COOP__CUDA_ERROR_INVALID_HANDLE;
    if ((int)launch->shared_bytes > function->shared_limit) return COOP__CUDA_ERROR_INVALID_VALUE;
    bool is_large = launch->cluster[0] * launch->cluster[1] * launch->cluster[2] > 8;
    bool divides = launch->grid[0] && launch->grid[0] % launch->cluster[0] == 0;
    return !divides || (is_large && !function->takes_large_clusters) ? COOP__CUDA_ERROR_INVALID_CLUSTER_SIZE : 0;
}

/* As on real GPUs, clusters cannot use every multiprocessor. */
CUresult cuOccupancyMaxActiveClusters(int *clusters, CUfunction function, const CUlaunchConfig *config)
{
    mock_launch launch;
    CUresult result = read_launch(&launch, config, function);
    int blocks = 0, threads = (int)(launch.block[0] * launch.block[1] * launch.block[2]);
    cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, threads, launch.shared_bytes);
    *clusters = blocks * (MOCK_MULTIPROCESSORS - 1) / (int)(launch.cluster[0] * launch.cluster[1] * launch.cluster[2]);
    return result;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **parameters, void **extra)
{
    CUresult result = extra ? COOP__CUDA_ERROR_INVALID_VALUE : read_launch(&last_launch, config, function);
    if (!result) result = mock_stream_error(config->stream);
    if (result) return mock_answer(result);
    last_launch.kernel = function->name;
    last_launch.image = function->module->image;
    last_launch.device = mock_current->device;
    last_launch.parameters = parameters;
    mock_ticks++;
    if (getenv("MOCK_CUDA_TRACE"))
        printf("mock: launched %s from %s\n", function->name, is_cubin(last_launch.image) ? "a cubin" : "PTX");
    if (mock_cuda.on_launch) mock_cuda.on_launch(&last_launch);
    return mock_answer(mock_cuda.launch_result);
}

mock_launch mock_last_launch(void) { return last_launch; }
