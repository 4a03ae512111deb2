/* A kernel's attributes, the launches that it allows, and its occupancy. */
#include "modules.h"

#include <string.h>

enum { PORTABLE_CLUSTER_BLOCKS = 8, FIRST_ARCHITECTURE_WITH_CLUSTERS = 90 };

/* Registers are ptxas's choice, and limit nothing here. With this many, an H100 is limited by none either. */
enum { REGISTERS = 32 };

void coop__describe_kernel(cuda_entity *kernel)
{
    const ptx_function *function = kernel->function;
    const ptx_kernel *translated = function->translated;
    coop_index bound = coop__product_of(function->block[0] ? function->block : function->max_threads);
    kernel->attributes = (cuda_function_attributes){
        .shared_bytes = translated->shared_bytes,
        .local_bytes = translated->local_bytes,
        .max_threads = bound && bound < COOP__MAX_BLOCK_THREADS ? (int)bound : COOP__MAX_BLOCK_THREADS,
        .registers = REGISTERS,
        .ptx_version = function->module->architecture,
        .binary_version = function->module->architecture,
        .dynamic_shared_bytes = MAX_STATIC_SHARED_BYTES - (int)translated->shared_bytes,
        .carveout = -1,
        .needs_cluster = function->cluster[0] != 0,
        .cluster = {(int)function->cluster[0], (int)function->cluster[1], (int)function->cluster[2]},
    };
}

static const char *name_of(const cuda_entity *kernel) { return kernel->function->translated->descriptor.name; }

static cuda_error get_attributes(cuda_function_attributes *attributes, const void *function)
{
    cuda_entity *kernel = NULL;
    cuda_error error = coop__find_kernel(function, &kernel);
    return error ? error : GIVE(attributes, kernel->attributes);
}

static cuda_error set_attribute(const void *function, function_attribute attribute, int value)
{
    cuda_entity *kernel = NULL;
    cuda_error error = coop__find_kernel(function, &kernel);
    if (error) return error;
    cuda_function_attributes *a = &kernel->attributes;
    switch (attribute) {
    case FUNCTION_DYNAMIC_SHARED_BYTES:
        if (value < 0 || (size_t)value + a->shared_bytes > MAX_SHARED_BYTES) break;
        a->dynamic_shared_bytes = value;
        return cudaSuccess;
    case FUNCTION_CARVEOUT: a->carveout = value; return cudaSuccess;
    case FUNCTION_NEEDS_CLUSTER: a->needs_cluster = value; return cudaSuccess;
    case FUNCTION_CLUSTER_X:
    case FUNCTION_CLUSTER_Y:
    case FUNCTION_CLUSTER_Z: a->cluster[attribute - FUNCTION_CLUSTER_X] = value; return cudaSuccess;
    case FUNCTION_ALLOWS_LARGE_CLUSTERS: a->allows_large_clusters = value; return cudaSuccess;
    case FUNCTION_CLUSTER_POLICY: a->cluster_policy = value; return cudaSuccess;
    }
    return cudaErrorInvalidValue;
}

static cuda_error get_name(const char **name, const void *function)
{
    cuda_entity *kernel = NULL;
    cuda_error error = coop__find_kernel(function, &kernel);
    return error ? error : GIVE(name, kernel->name);
}

CALL(cudaFuncGetAttributes, QUEUES, get_attributes(attributes, function), cuda_function_attributes *attributes,
     const void *function)
CALL(cudaFuncSetAttribute, QUEUES, set_attribute(function, attribute, value), const void *function,
     function_attribute attribute, int value)
CALL(cudaFuncGetName, QUEUES, get_name(name, function), const char **name, const void *function)
CALL(cudaFuncSetCacheConfig, QUEUES, get_name(&(const char *){NULL}, function), const void *function)
CALL(cudaFuncSetSharedMemConfig, QUEUES, get_name(&(const char *){NULL}, function), const void *function)

static bool is_within(const coop__u32 axes[3], coop__u32 x, coop__u32 y, coop__u32 z)
{
    return axes[0] && axes[1] && axes[2] && axes[0] <= x && axes[1] <= y && axes[2] <= z;
}

static phrase shape(const coop__u32 axes[3]) { return coop__phrase("%u x %u x %u", axes[0], axes[1], axes[2]); }

static cuda_error check_block(const cuda_entity *kernel, const coop__resolved_launch *launch)
{
    const cuda_function_attributes *a = &kernel->attributes;
    const coop__u32 *required = kernel->function->block;
    if (!is_within(launch->block, COOP__MAX_BLOCK_THREADS, COOP__MAX_BLOCK_THREADS, 64)
        || coop__product_of(launch->block) > COOP__MAX_BLOCK_THREADS)
        return coop__refuse_call(cudaErrorInvalidConfiguration,
                                 "%s gets blocks of %s threads; a block has 1 to 1024, and at most 64 along z",
                                 name_of(kernel), shape(launch->block).text);
    if (coop__product_of(launch->block) > a->max_threads
        || (required[0] && memcmp(required, launch->block, sizeof launch->block) != 0))
        return coop__refuse_call(cudaErrorInvalidValue, "%s gets blocks of %s threads, against its launch bounds of %d",
                                 name_of(kernel), shape(launch->block).text, a->max_threads);
    if (a->dynamic_shared_bytes < 0)
        return coop__refuse_call(cudaErrorInvalidValue, "%s has %zu bytes of static shared memory, and the limit is %d",
                                 name_of(kernel), a->shared_bytes, MAX_STATIC_SHARED_BYTES);
    if (launch->shared_bytes <= (size_t)a->dynamic_shared_bytes) return cudaSuccess;
    return coop__refuse_call(cudaErrorInvalidValue,
                             "%s gets %zu bytes of dynamic shared memory, and its limit is %d; "
                             "cudaFuncAttributeMaxDynamicSharedMemorySize raises that, up to %zu",
                             name_of(kernel), launch->shared_bytes, a->dynamic_shared_bytes,
                             MAX_SHARED_BYTES - a->shared_bytes);
}

static coop__u32 largest_cluster(const cuda_entity *kernel)
{
    if (coop__program_architecture() < FIRST_ARCHITECTURE_WITH_CLUSTERS) return 1;
    return kernel->attributes.allows_large_clusters ? COOP__MAX_CLUSTER_BLOCKS : PORTABLE_CLUSTER_BLOCKS;
}

static cuda_error check_grid(const cuda_entity *kernel, const coop__resolved_launch *launch)
{
    coop__u32 most = largest_cluster(kernel);
    if (!is_within(launch->grid, INT32_MAX, UINT16_MAX, UINT16_MAX))
        return coop__refuse_call(cudaErrorInvalidConfiguration,
                                 "%s gets a grid of %s blocks; no axis may be 0, and y and z end at 65535",
                                 name_of(kernel), shape(launch->grid).text);
    if (!is_within(launch->cluster, most, most, most) || coop__product_of(launch->cluster) > most)
        return coop__refuse_call(cudaErrorInvalidClusterSize, "%s gets clusters of %s blocks, and its limit is %u",
                                 name_of(kernel), shape(launch->cluster).text, most);
    for (int axis = 0; axis < 3; axis++) {
        int required = kernel->attributes.cluster[axis];
        if (required && (coop__u32)required != launch->cluster[axis])
            return coop__refuse_call(cudaErrorInvalidClusterSize, "%s gets clusters of %s blocks, but declares others",
                                     name_of(kernel), shape(launch->cluster).text);
        if (launch->grid[axis] % launch->cluster[axis])
            return coop__refuse_call(cudaErrorInvalidClusterSize,
                                     "%s gets a grid of %s blocks, which its clusters of %s do not divide",
                                     name_of(kernel), shape(launch->grid).text, shape(launch->cluster).text);
    }
    return cudaSuccess;
}

static void copy_axes(coop__u32 axes[3], cuda_dims dims) { memcpy(axes, &dims, sizeof dims); }

static coop__resolved_launch shape_of(const cuda_entity *kernel, const cuda_launch_config *config)
{
    coop__resolved_launch launch = {.shared_bytes = config->shared_bytes,
                                    .static_shared_bytes = kernel->attributes.shared_bytes};
    copy_axes(launch.grid, config->grid);
    copy_axes(launch.block, config->block);
    for (int axis = 0; axis < 3; axis++)
        launch.cluster[axis] = kernel->attributes.cluster[axis] ? (coop__u32)kernel->attributes.cluster[axis] : 1;
    for (unsigned i = 0; i < config->attribute_count; i++)
        if (config->attributes[i].id == LAUNCH_CLUSTER) copy_axes(launch.cluster, config->attributes[i].value.dims);
    return launch;
}

cuda_error coop__resolve_launch(const cuda_entity *kernel, const cuda_launch_config *config,
                                coop__resolved_launch *launch)
{
    *launch = shape_of(kernel, config);
    cuda_error error = check_block(kernel, launch);
    return error ? error : check_grid(kernel, launch);
}

/* The scheduler admits as many, so a grid that is sized by this is resident at once. */
static cuda_error get_occupancy(int *blocks, const void *function, int threads, size_t shared_bytes)
{
    cuda_entity *kernel = NULL;
    cuda_error error = coop__find_kernel(function, &kernel);
    if (error) return error;
    const cuda_function_attributes *a = &kernel->attributes;
    if (threads < 1) return cudaErrorInvalidValue;
    if (threads > a->max_threads || a->dynamic_shared_bytes < 0 || shared_bytes > (size_t)a->dynamic_shared_bytes)
        return GIVE(blocks, 0);
    return GIVE(blocks, (int)coop__blocks_per_multiprocessor(threads, shared_bytes + a->shared_bytes));
}

static cuda_error get_spare_shared_bytes(size_t *bytes, const void *function, int blocks, int threads)
{
    cuda_function_attributes a = {0};
    cuda_error error = get_attributes(&a, function);
    if (error) return error;
    if (blocks < 1 || threads < 1 || blocks > coop__blocks_per_multiprocessor(threads, a.shared_bytes))
        return cudaErrorInvalidValue;
    size_t spare = SHARED_BYTES_PER_MULTIPROCESSOR / (size_t)blocks - a.shared_bytes;
    return GIVE(bytes, spare < (size_t)a.dynamic_shared_bytes ? spare : (size_t)a.dynamic_shared_bytes);
}

coop_index coop__clusters_that_fit(const coop__resolved_launch *launch)
{
    int multiprocessors = 1;
    coop__read_multiprocessors(&multiprocessors);
    return coop__resident_clusters(launch, multiprocessors);
}

static cuda_error get_resident_clusters(int *clusters, const void *function, const cuda_launch_config *config)
{
    cuda_entity *kernel = NULL;
    coop__resolved_launch launch;
    cuda_error error = config ? coop__find_kernel(function, &kernel) : cudaErrorInvalidValue;
    if (!error) error = coop__resolve_launch(kernel, config, &launch);
    return error ? error : GIVE(clusters, (int)coop__clusters_that_fit(&launch));
}

static cuda_error get_largest_cluster(int *blocks, const void *function)
{
    cuda_entity *kernel = NULL;
    cuda_error error = coop__find_kernel(function, &kernel);
    return error ? error : GIVE(blocks, (int)largest_cluster(kernel));
}

CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor, QUEUES, get_occupancy(blocks, function, threads, shared_bytes),
     int *blocks, const void *function, int threads, size_t shared_bytes)
CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, QUEUES,
     get_occupancy(blocks, function, threads, shared_bytes), int *blocks, const void *function, int threads,
     size_t shared_bytes)
CALL(cudaOccupancyAvailableDynamicSMemPerBlock, QUEUES, get_spare_shared_bytes(bytes, function, blocks, threads),
     size_t *bytes, const void *function, int blocks, int threads)
CALL(cudaOccupancyMaxActiveClusters, QUEUES, get_resident_clusters(clusters, function, config), int *clusters,
     const void *function, const cuda_launch_config *config)
CALL(cudaOccupancyMaxPotentialClusterSize, QUEUES, get_largest_cluster(blocks, function), int *blocks,
     const void *function)
