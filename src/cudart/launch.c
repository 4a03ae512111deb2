/* The calls that launch a kernel. */
#include "modules.h"

#include "cpu/transfers.h"

#include <stdlib.h>

static bool asks_to_cooperate(const cuda_launch_config *config)
{
    for (unsigned i = 0; i < config->attribute_count; i++)
        if (config->attributes[i].id == LAUNCH_IS_COOPERATIVE && config->attributes[i].value.number) return true;
    return false;
}

/* cooperative_groups keeps its grid's barrier in zeroed memory. Launches never overlap here, so they share that. */
static cuda_error prepare_to_cooperate(const cuda_entity *kernel, coop__resolved_launch *launch)
{
    enum { WORKSPACE_BYTES = 256 };
    static void *workspace;
    coop_index resident = coop__clusters_that_fit(launch) * coop__product_of(launch->cluster);
    if (coop__product_of(launch->grid) > resident)
        return coop__refuse_call(cudaErrorCooperativeLaunchTooLarge,
                                 "%s gets %lld blocks, but only %lld are resident at once; size the grid by its "
                                 "occupancy, or raise COOP_MULTIPROCESSORS",
                                 kernel->function->translated->descriptor.name, coop__product_of(launch->grid),
                                 resident);
    if (!workspace && coop__cpu_allocate_scratch(&workspace, WORKSPACE_BYTES)) return cudaErrorMemoryAllocation;
    coop__cpu_fill(workspace, 0, WORKSPACE_BYTES);
    launch->workspace = workspace;
    return cudaSuccess;
}

/* A fault has been reported already. Any other failure is coop's, and must not pass for a clean run. */
static cuda_error run(cuda_entity *kernel, coop__resolved_launch launch)
{
    bool checked = coop__checks_launch(kernel->function->translated->descriptor.name, kernel->launches++);
    unsigned long before = coop__reports_in_libraries();
    coop_status status = coop__ptx_launch(kernel->function, launch, checked);
    if (coop__reports_in_libraries() != before) coop__note_launch();
    if (status == COOP_OK || status == COOP_FAULT) return cudaSuccess;
    coop__set_fault("unsupported");
    return coop__cannot_run("%s", coop_error());
}

static cuda_error launch(const cuda_launch_config *config, const void *function, const void *const *arguments,
                         bool cooperative)
{
    if (!config) return cudaErrorInvalidValue;
    cuda_entity *kernel = NULL;
    coop__resolved_launch resolved = {0};
    cuda_error error = coop__find_kernel(function, &kernel);
    if (error == cudaErrorNotSupported) coop__set_fault("unsupported");
    if (!error) error = coop__resolve_launch(kernel, config, &resolved);
    if (!error && !arguments && kernel->function->parameters)
        error = coop__refuse_call(cudaErrorInvalidValue, "the array of arguments is null");
    resolved.arguments = arguments;
    resolved.stream = config->stream;
    if (!error) error = coop__find_stream(&resolved.stream, &(cpu_stream *){NULL});
    if (!error && (cooperative || asks_to_cooperate(config))) error = prepare_to_cooperate(kernel, &resolved);
    if (!error && !coop__has_fault()) error = run(kernel, resolved);

    /* These events come before the kernel's end. Recording them after it may hide a race, but invents none. */
    for (unsigned i = 0; i < config->attribute_count && !error; i++) {
        const cuda_launch_attribute *attribute = &config->attributes[i];
        if (attribute->id == LAUNCH_PROGRAMMATIC_EVENT || attribute->id == LAUNCH_COMPLETION_EVENT)
            error = coop__record_event(attribute->value.event, config->stream);
    }
    return error;
}

#define PLAIN_CONFIG (&(cuda_launch_config){grid, block, shared_bytes, stream, NULL, 0})
#define LAUNCH_PARAMETERS                                                                                     \
    const void *function, cuda_dims grid, cuda_dims block, const void *const *arguments, size_t shared_bytes, \
        coop_stream stream

STREAM_CALL(cudaLaunchCooperativeKernel, _ptsz, QUEUES, launch(PLAIN_CONFIG, function, arguments, true),
            LAUNCH_PARAMETERS)
STREAM_CALL(cudaLaunchKernelExC, _ptsz, QUEUES, launch(config, function, arguments, false),
            const cuda_launch_config *config, const void *function, const void *const *arguments)

/*
 * <<<>>> pushes its configuration, evaluates the arguments, which may launch other kernels, and calls a function that
 * pops it and launches. That function has the kernel's line, so the launch's own line is kept from the push.
 */
typedef struct pushed_config {
    struct pushed_config *next;
    cuda_launch_config config;
    call_chain callers;
} pushed_config;

static _Thread_local pushed_config *pushed, *popped;

EXPORTED(unsigned, __cudaPushCallConfiguration, cuda_dims grid, cuda_dims block, size_t shared_bytes,
         coop_stream stream)
{
    pushed_config *top = malloc(sizeof *top);
    if (!top) abort();
    *top = (pushed_config){pushed, *PLAIN_CONFIG, coop__callers()};
    pushed = top;
    return cudaSuccess;
}

static cuda_error pop(cuda_dims *grid, cuda_dims *block, size_t *shared_bytes, coop_stream *stream)
{
    if (!pushed) return coop__refuse_call(cudaErrorMissingConfiguration, "a kernel is called without <<<>>>");
    free(popped);
    popped = pushed;
    pushed = popped->next;
    *grid = popped->config.grid;
    *block = popped->config.block;
    *shared_bytes = popped->config.shared_bytes;
    *stream = popped->config.stream;
    return cudaSuccess;
}

static cuda_error launch_popped(const cuda_launch_config *config, const void *function, const void *const *arguments)
{
    if (popped) coop__blame(&popped->callers);
    cuda_error error = launch(config, function, arguments, false);
    free(popped);
    popped = NULL;
    return error;
}

DEFINE_CALL(__cudaPopCallConfiguration, "the launch", ANSWERS, false, pop(grid, block, shared_bytes, stream),
            cuda_dims *grid, cuda_dims *block, size_t *shared_bytes, coop_stream *stream)
/* CUDA 12's <<<>>> uses the first of these, and 13's the others. */
STREAM_CALL(cudaLaunchKernel, _ptsz, QUEUES, launch_popped(PLAIN_CONFIG, function, arguments), LAUNCH_PARAMETERS)
DEFINE_CALL(__cudaLaunchKernel, "the launch", QUEUES, false, launch_popped(PLAIN_CONFIG, function, arguments),
            LAUNCH_PARAMETERS)
DEFINE_CALL(__cudaLaunchKernel_ptsz, "the launch", QUEUES, true, launch_popped(PLAIN_CONFIG, function, arguments),
            LAUNCH_PARAMETERS)

/* The host's function serves as the kernel's handle. */
CALL(__cudaGetKernel, ANSWERS, GIVE(kernel, function), const void **kernel, const void *function)
CALL(cudaGetKernel, ANSWERS, GIVE(kernel, function), const void **kernel, const void *function)
