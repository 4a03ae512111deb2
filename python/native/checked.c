/* What only the library with the checker has: allocations with an array's alignment, and kernels that run from PTX. */
#include "binding.h"

#include "cpu/memory.h"
#include "ptx/kernel.h"

#include <string.h>

/* <coop/device.h> refers to this in every checked file. No module calls the whole-array algorithms. */
COOP__EXPORT const char coop__checked_array_kernels = 0;

void *coop__python_malloc(size_t bytes, size_t skew)
{
    void *device = NULL;
    return coop__cpu_allocate_skewed(&device, bytes, skew) ? NULL : device;
}

coop_status coop__python_translate(python_kernel *kernel, bool checked)
{
    coop__kernel *descriptor = &kernel->descriptor;
    coop__module *code = descriptor->module;
    const char *text = code->images->ptx;
    coop_status status = COOP_OK;
    if (!code->loaded) status = coop__ptx_parse((ptx_module **)&code->loaded, descriptor->file, text, strlen(text));
    if (status) return status;
    kernel->translated = coop__ptx_find(code->loaded, descriptor->name)->function;
    descriptor->checked = checked;
    return COOP_OK;
}

coop_status __real_coop__run_launch(const coop__resolved_launch *launch);
coop_status __wrap_coop__run_launch(const coop__resolved_launch *launch);

/*
 * The linker puts this between the runtime and the CPU back end, so that a launch from PTX is resolved and refused as
 * any other is. A cooperative kernel takes its workspace as a last parameter.
 */
coop_status __wrap_coop__run_launch(const coop__resolved_launch *launch)
{
    const coop__kernel *kernel = launch->kernel;
    if (kernel->thread) return __real_coop__run_launch(launch);

    const void *arguments[MOST_PARAMETERS + 1];
    for (int i = 0; i < kernel->parameters; i++) arguments[i] = launch->arguments[i];
    arguments[kernel->parameters] = (const void *)&launch->workspace;
    coop__resolved_launch with_workspace = *launch;
    with_workspace.arguments = arguments;
    return coop__ptx_launch(((const python_kernel *)kernel)->translated, with_workspace, kernel->checked);
}
