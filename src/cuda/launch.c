/* Launches and occupancy. After a kernel's first launch of a size, the only driver call here is the launch itself. */
#include "barriers.h"
#include "function.h"

#include <string.h>

enum { MOST_PARAMETERS = 24 };

static CUresult opt_in(coop__cuda_function *function, atomic_bool *done, CUfunction_attribute attribute, int value)
{
    if (*done) return 0;
    CUresult result = coop__driver.cuFuncSetAttribute(function->handle, attribute, value);
    if (!result) *done = true;
    return result;
}

/* Each opt-in goes to the limit at once, so that no thread lowers it under another's launch. */
static CUresult allow(const coop__resolved_launch *launch)
{
    coop__cuda_function *function = launch->handle;
    CUresult result = 0;
    if (launch->shared_bytes > function->default_shared_bytes) {
        result = opt_in(function, &function->takes_more_shared, COOP__CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                        (int)function->limits.shared_bytes);
    }
    if (!result && coop__product_of(launch->cluster) > COOP__PORTABLE_CLUSTER_BLOCKS) {
        result = opt_in(function, &function->takes_larger_clusters,
                        COOP__CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
    }
    return result;
}

/* `attributes` needs room for the cluster's. */
static CUlaunchConfig configure(const coop__resolved_launch *launch, const coop__u32 grid[3],
                                coop__cu_launch_attribute *attributes)
{
    CUlaunchConfig config = {.shared_bytes = (unsigned)launch->shared_bytes, .attributes = attributes};
    memcpy(config.grid, grid, sizeof config.grid);
    memcpy(config.block, launch->block, sizeof config.block);
    const coop__u32 *cluster = launch->cluster;
    if (coop__product_of(cluster) > 1) {
        attributes[config.attribute_count++] = (coop__cu_launch_attribute){COOP__CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                                                           {cluster[0], cluster[1], cluster[2]}};
    }
    return config;
}

static coop_index blocks_that_barriers_allow(coop__cuda_function *function)
{
    if (!function->barriers) {
        const char *name = function->kernel->name;
        int count = function->from_cubin ? coop__barriers_in_cubin(function->code->cubin, name) : -1;
        if (count < 0) count = coop__barriers_in_ptx(function->code->ptx, name);
        function->barriers = count ? count : 1;
    }
    coop_index each = coop__barriers_per_multiprocessor(function->architecture) / function->barriers;
    return each * function->multiprocessors;
}

static CUresult measure(const coop__resolved_launch *launch, coop__occupancy *occupancy)
{
    coop__cuda_function *function = launch->handle;
    int count = 0;
    CUresult result = allow(launch);
    if (result) return result;

    if (occupancy->cluster_blocks > 1) {
        coop__cu_launch_attribute attribute;
        CUlaunchConfig config = configure(launch, launch->cluster, &attribute);
        result = coop__driver.cuOccupancyMaxActiveClusters(&count, function->handle, &config);
        occupancy->resident_blocks = count * occupancy->cluster_blocks;
    } else {
        result = coop__driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(
            &count, function->handle, (int)occupancy->threads, occupancy->shared_bytes);
        occupancy->resident_blocks = (coop_index)count * function->multiprocessors;
    }
    coop_index allowed = blocks_that_barriers_allow(function) / occupancy->cluster_blocks * occupancy->cluster_blocks;
    if (occupancy->resident_blocks > allowed) occupancy->resident_blocks = allowed;
    return result;
}

static bool recall(const coop__cuda_function *function, coop__occupancy *wanted)
{
    for (int i = 0; i < COOP__REMEMBERED_OCCUPANCIES; i++) {
        const coop__occupancy *known = &function->occupancies[i];
        if (known->threads == wanted->threads && known->cluster_blocks == wanted->cluster_blocks
            && known->shared_bytes == wanted->shared_bytes) {
            *wanted = *known;
            return true;
        }
    }
    return false;
}

coop_status coop__cuda_resident_blocks(const coop__resolved_launch *launch, coop_index *blocks)
{
    coop__cuda_function *function = launch->handle;
    coop__occupancy occupancy = {coop__product_of(launch->block), coop__product_of(launch->cluster),
                                 launch->shared_bytes, 0};
    CUresult result = 0;

    pthread_mutex_lock(&function->lock);
    if (!recall(function, &occupancy)) {
        result = measure(launch, &occupancy);
        if (!result) function->occupancies[function->oldest++ % COOP__REMEMBERED_OCCUPANCIES] = occupancy;
    }
    pthread_mutex_unlock(&function->lock);

    *blocks = occupancy.resident_blocks;
    return coop__cuda_status(result, "tell how many blocks of %s fit", launch->kernel->name);
}

coop_status coop__cuda_launch(const coop__resolved_launch *launch)
{
    const coop__kernel *kernel = launch->kernel;
    const coop__cuda_function *function = launch->handle;
    coop__cu_launch_attribute attributes[2];
    CUlaunchConfig config = configure(launch, launch->grid, attributes);
    config.stream = launch->stream;

    const void *parameters[MOST_PARAMETERS + 1];
    for (int i = 0; i < kernel->parameters; i++) parameters[i] = launch->arguments[i];
    if (kernel->cooperative) {
        parameters[kernel->parameters] = (const void *)&launch->workspace;
        attributes[config.attribute_count++] = (coop__cu_launch_attribute){COOP__CU_LAUNCH_ATTRIBUTE_COOPERATIVE, {1}};
    } else if (launch->early && function->code->architecture >= 90) {
        /* Older code has no wait, even on a new GPU. And a cooperative kernel shares its workspace with the last. */
        attributes[config.attribute_count++] =
            (coop__cu_launch_attribute){COOP__CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, {1}};
    }

    CUresult result = allow(launch);
    if (!result) result = coop__driver.cuLaunchKernelEx(&config, function->handle, (void **)parameters, NULL);
    return coop__cuda_status(result, "launch %s", kernel->name);
}
