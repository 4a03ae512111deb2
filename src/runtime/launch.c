/* Turns a kernel's shape and a config into a launch that the device can run, or says why it cannot. */
#include "runtime.h"
#include "scratch.h"

#include <stdarg.h>
#include <stdio.h>

static const char axis_names[] = "xyz";
static const coop_index grid_limits[3] = {0x7fffffff, 65535, 65535};
static const coop_index block_limits[3] = {COOP__MAX_BLOCK_THREADS, COOP__MAX_BLOCK_THREADS, 64};
static const coop_index cluster_limits[3] = {COOP__MAX_CLUSTER_BLOCKS, COOP__MAX_CLUSTER_BLOCKS,
                                             COOP__MAX_CLUSTER_BLOCKS};

__attribute__((format(printf, 2, 3))) static coop_status refuse(const coop__kernel *kernel, const char *format, ...)
{
    char reason[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return coop__fail(COOP_REFUSED, "cannot launch %s: %s", kernel->name, reason);
}

/* The grid, the block or the cluster: what the shape says, what the config says, and the most that each axis takes. */
typedef struct {
    const char *name;
    const coop_index *shape, *given, *limits;
} extent_request;

static coop_status resolve_axis(const coop__kernel *kernel, const extent_request *extent, int axis, coop__u32 *resolved)
{
    coop_index fixed = extent->shape[axis], size = extent->given[axis];
    const char *name = extent->name;
    char letter = axis_names[axis];

    if (size == COOP_FIT) return refuse(kernel, "%s %c is COOP_FIT, which only a dynamic grid x may be", name, letter);
    if (size == COOP_EMPTY) return refuse(kernel, "%s %c is COOP_EMPTY, which only a grid axis may be", name, letter);
    if (size == COOP__NO_GRID) {
        return refuse(kernel, "%s %c comes from coop_grid_for with a negative count, or a per_block below 1", name,
                      letter);
    }
    if (size < 0) return refuse(kernel, "%s %c is %lld, which is negative", name, letter, size);
    if (fixed != COOP_DYNAMIC) {
        if (size && size != fixed) {
            return refuse(kernel, "%s %c is %lld, but its shape fixes it at %lld", name, letter, size, fixed);
        }
        size = fixed;
    } else if (!size && axis > 0) {
        size = 1;
    }
    if (size < 1)
        return refuse(kernel, "%s %c is 0, but its shape leaves it to the launch: give 1 or more%s", name, letter,
                      extent->limits == grid_limits ? ", or COOP_EMPTY to run nothing" : "");
    if (size > extent->limits[axis]) {
        return refuse(kernel, "%s %c is %lld, and the limit is %lld", name, letter, size, extent->limits[axis]);
    }
    *resolved = (coop__u32)size;
    return COOP_OK;
}

static coop_status resolve_axes(const coop__kernel *kernel, extent_request extent, int first_axis,
                                coop__u32 resolved[3])
{
    coop_status status = COOP_OK;
    for (int axis = first_axis; axis < 3 && !status; axis++) {
        status = resolve_axis(kernel, &extent, axis, &resolved[axis]);
    }
    return status;
}

static coop_status check_block(const coop__resolved_launch *launch, const coop__limits *limits)
{
    const coop__kernel *kernel = launch->kernel;
    coop_index threads = coop__product_of(launch->block);
    if (threads > COOP__MAX_BLOCK_THREADS) {
        return refuse(kernel, "a block has %lld threads, and the limit is %d", threads, COOP__MAX_BLOCK_THREADS);
    }
    if (threads > kernel->max_threads) {
        return refuse(kernel, "a block has %lld threads, but its shape promises max_threads(%lld)", threads,
                      kernel->max_threads);
    }
    if (kernel->whole_warps && threads % COOP_WARP_SIZE) {
        return refuse(kernel, "a block has %lld threads, but its shape promises whole_warps, a multiple of %d", threads,
                      COOP_WARP_SIZE);
    }
    if (threads > limits->block_threads) {
        return refuse(kernel, "a block has %lld threads, and the limit for this kernel on this device is %lld", threads,
                      limits->block_threads);
    }
    if (launch->shared_bytes > limits->shared_bytes) {
        return refuse(kernel, "shared_bytes is %zu, and the limit for this kernel on this device is %zu",
                      launch->shared_bytes, limits->shared_bytes);
    }
    return COOP_OK;
}

static coop_status check_cluster(const coop__resolved_launch *launch, const coop__limits *limits)
{
    const coop__kernel *kernel = launch->kernel;
    coop_index blocks = coop__product_of(launch->cluster);
    if (blocks > 1 && limits->cluster_blocks == 1) {
        return refuse(kernel,
                      "a cluster has %lld blocks, and the limit is 1 unless both GPU and code are sm_90 or later",
                      blocks);
    }
    if (blocks > limits->cluster_blocks) {
        return refuse(kernel, "a cluster has %lld blocks, and the limit is %lld", blocks, limits->cluster_blocks);
    }
    for (int axis = 0; axis < 3; axis++) {
        if (launch->grid[axis] % launch->cluster[axis] == 0) continue;
        return refuse(kernel, "grid %c is %u blocks, which is not a multiple of cluster %c, %u", axis_names[axis],
                      launch->grid[axis], axis_names[axis], launch->cluster[axis]);
    }
    return COOP_OK;
}

/* Sets grid x to the most whole clusters that are resident beside the other two axes. */
static coop_status fit_grid(const coop__backend *backend, coop__resolved_launch *launch)
{
    coop_index resident = 0;
    coop_status status = backend->resident_blocks(launch, &resident);
    if (status) return status;

    coop_index smallest = (coop_index)launch->cluster[0] * launch->grid[1] * launch->grid[2];
    if (resident < smallest) {
        return refuse(launch->kernel, "COOP_FIT needs room for at least %lld blocks at once, but only %lld fit",
                      smallest, resident);
    }
    launch->grid[0] = (coop__u32)(resident / smallest) * launch->cluster[0];
    return COOP_OK;
}

/* With `fit`, the config's and the shape's grid x are ignored. */
static coop_status resolve(const coop__backend *backend, const coop_config *config, bool fit,
                           coop__resolved_launch *launch)
{
    const coop__kernel *kernel = launch->kernel;
    extent_request grid = {"grid", kernel->grid, config->grid, grid_limits};
    extent_request block = {"block", kernel->block, config->block, block_limits};
    extent_request cluster = {"cluster", kernel->cluster, config->cluster, cluster_limits};
    coop__limits limits = {0};

    coop_status status = resolve_axes(kernel, grid, fit ? 1 : 0, launch->grid);
    if (!status) status = resolve_axes(kernel, block, 0, launch->block);
    if (!status) status = resolve_axes(kernel, cluster, 0, launch->cluster);
    if (!status) status = backend->kernel_limits(kernel, &limits);
    launch->handle = limits.handle;
    launch->shared_bytes = config->shared_bytes;
    launch->stream = config->stream;
    launch->early = config->early;
    if (!status) status = check_block(launch, &limits);
    if (!status) status = check_cluster(launch, &limits);
    if (!status && fit) status = fit_grid(backend, launch);
    return status;
}

static coop_status check_all_resident(const coop__backend *backend, const coop__resolved_launch *launch)
{
    coop_index resident = 0, blocks = coop__product_of(launch->grid);
    coop_status status = backend->resident_blocks(launch, &resident);
    if (status || blocks <= resident) return status;
    return refuse(launch->kernel, "a cooperative kernel needs all its %lld blocks resident at once, but only %lld fit",
                  blocks, resident);
}

static coop_status launch_with_workspace(const coop__backend *backend, coop__resolved_launch *launch)
{
    static const char workspaces = 0; /* its address keeps them apart from other scratch */
    size_t bytes = (size_t)COOP_WORKSPACE_BYTES(coop__product_of(launch->grid));
    coop__loan *scratch = NULL;
    coop_status status = coop__scratch_borrow(&scratch, &workspaces, bytes, launch->stream);
    if (status) return status;

    launch->workspace = coop__scratch_memory(scratch);
    status = backend->launch(launch);
    coop__scratch_return(scratch, status);
    return status;
}

static bool is_empty(const coop_config *config, int first_axis)
{
    for (int axis = first_axis; axis < 3; axis++) {
        if (config->grid[axis] == COOP_EMPTY) return true;
    }
    return false;
}

coop_status coop__launch(const coop__kernel *kernel, const coop_config *config, const void *const *arguments)
{
    const coop__backend *backend = coop__active_backend();
    if (!backend) return COOP_NO_DEVICE;

    bool fit = config->grid[0] == COOP_FIT && kernel->grid[0] == COOP_DYNAMIC;
    coop__resolved_launch launch = {.kernel = kernel, .arguments = arguments};
    coop_status status = coop__check_stream(kernel->name, config->stream);
    if (status || is_empty(config, 0)) return status;
    status = resolve(backend, config, fit, &launch);
    if (status) return status;
    if (!kernel->cooperative) return backend->launch(&launch);

    if (!fit) status = check_all_resident(backend, &launch);
    return status ? status : launch_with_workspace(backend, &launch);
}

coop_status coop_launch_kernel(const coop_kernel *kernel, coop_config config, void **arguments)
{
    const coop__backend *backend = coop__active_backend();
    if (!backend) return COOP_NO_DEVICE;
    if (!kernel) return coop__fail(COOP_INVALID, "%s: the kernel is null", __func__);
    for (int i = 0; i < kernel->parameters; i++) {
        if (arguments && arguments[i] && !backend->is_device_only(arguments[i])) continue;
        return coop__fail(COOP_INVALID,
                          "%s: %s has %d parameters, and arguments[%d] must point to a host variable that holds the "
                          "value of one",
                          __func__, kernel->name, kernel->parameters, i);
    }
    return coop__launch(kernel, &config, (const void *const *)arguments);
}

coop_status coop__resident_blocks(const coop__kernel *kernel, coop_index *blocks, coop_config config)
{
    const coop__backend *backend = coop__active_backend();
    if (!backend) return COOP_NO_DEVICE;
    if (!blocks) return coop__fail(COOP_INVALID, "coop_resident_blocks: the pointer for the result is null");

    coop__resolved_launch launch = {.kernel = kernel};
    coop_status status = coop__check_on_host("coop_resident_blocks", "result", blocks);
    if (!status && config.stream) status = coop__check_stream("coop_resident_blocks", config.stream);
    if (!status && !is_empty(&config, 1)) status = resolve(backend, &config, true, &launch);
    if (!status) *blocks = coop__product_of(launch.grid);
    return status;
}
