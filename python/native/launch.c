#include "binding.h"

#include "cuda/context.h"
#include "cuda/cuda_backend.h"

#include <stdlib.h>
#include <string.h>

enum { ARGUMENT_ALIGNMENT = 16, NO_DEVICE = -1 };

coop__module *coop__python_module(int architecture, const char *ptx, const void *cubin)
{
    struct {
        coop__module module;
        coop__image image;
    } *both = malloc(sizeof *both);
    if (!both) return NULL;
    both->image = (coop__image){.architecture = architecture, .ptx = ptx, .cubin = cubin};
    both->module = (coop__module){.images = &both->image, .count = 1};
    return &both->module;
}

python_kernel *coop__python_kernel(coop__module *module, const char *name, const char *file, const python_shape *shape,
                                   const unsigned *parameter_bytes)
{
    python_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel) return NULL;
    kernel->descriptor = (coop__kernel){.name = name,
                                        .file = file,
                                        .line = (int)shape->line,
                                        .max_threads = shape->max_threads,
                                        .whole_warps = shape->whole_warps,
                                        .cooperative = shape->cooperative,
                                        .parameters = (int)shape->parameters,
                                        .parameter_bytes = parameter_bytes,
                                        .module = module};
    memcpy(kernel->descriptor.block, shape->block, sizeof shape->block);
    memcpy(kernel->descriptor.grid, shape->grid, sizeof shape->grid);
    memcpy(kernel->descriptor.cluster, shape->cluster, sizeof shape->cluster);
    return kernel;
}

int coop__python_architecture(int device)
{
    char reason[400];
    int architecture = 0;
    if (coop__cuda_open(reason, sizeof reason) != GPU_READY) {
        coop__fail(COOP_NO_DEVICE, "the GPU cannot be used: %s", reason);
    } else if (strcmp(coop_backend_name(), "cuda") != 0) {
        coop__fail(COOP_NO_DEVICE, "the GPU cannot be used: COOP_BACKEND names another back end, this process was "
                                   "forked from one that uses the GPU, or the package was built without GPU code");
    } else if (coop__cuda_status(coop__cuda_architecture(&architecture, device), "ask about GPU %d", device)) {
        return 0;
    }
    return architecture;
}

/* A thread that had no context keeps the new one, since giving it another would take memory on that GPU. */
coop_status coop__python_enter(int device, int *previous)
{
    if (coop__driver.cuCtxGetDevice(previous)) *previous = NO_DEVICE;
    if (*previous != device) return coop_set_device(device);
    *previous = NO_DEVICE;
    return COOP_OK;
}

void coop__python_leave(int previous)
{
    if (previous != NO_DEVICE) coop_set_device(previous);
}

coop_status coop__python_launch(const coop__kernel *kernel, const python_launch *launch)
{
    if (kernel->parameters > MOST_PARAMETERS) {
        return coop__fail(COOP_REFUSED, "cannot launch %s: it has %d parameters, and the limit is %d", kernel->name,
                          kernel->parameters, MOST_PARAMETERS);
    }
    const void *arguments[MOST_PARAMETERS];
    const char *next = (const char *)(launch + 1);
    for (int i = 0; i < kernel->parameters; i++) {
        arguments[i] = next;
        next += ((size_t)kernel->parameter_bytes[i] + ARGUMENT_ALIGNMENT - 1) / ARGUMENT_ALIGNMENT * ARGUMENT_ALIGNMENT;
    }
    coop_config config = {.shared_bytes = (size_t)launch->shared_bytes, .stream = launch->stream};
    memcpy(config.grid, launch->grid, sizeof config.grid);
    memcpy(config.block, launch->block, sizeof config.block);
    memcpy(config.cluster, launch->cluster, sizeof config.cluster);

    int previous = NO_DEVICE;
    coop_status status = launch->device == NO_DEVICE ? COOP_OK : coop__python_enter((int)launch->device, &previous);
    if (!status) status = coop__launch(kernel, &config, arguments);
    coop__python_leave(previous);
    return status;
}
