/* Loads the CUDA driver, and words its errors. */
#include "context.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define DRIVER "libcuda.so.1"

enum { OLDEST_ARCHITECTURE = 75 };

coop__cuda_driver coop__driver;
const char *coop__missing_option;

#define SYMBOL(name, suffix, required) {#name #suffix, offsetof(coop__cuda_driver, name), required},
#define REQUIRED(name, suffix, version, parameters) SYMBOL(name, suffix, true)
#define OPTIONAL(name, suffix, version, parameters) SYMBOL(name, suffix, false)
static const struct {
    const char *name;
    size_t offset;
    bool is_required;
} symbols[] = {COOP__CUDA_REQUIRED_FUNCTIONS(REQUIRED) COOP__CUDA_OPTIONAL_FUNCTIONS(OPTIONAL)};

static const char *describe(CUresult result)
{
    const char *text = NULL;
    if (coop__driver.cuGetErrorString && coop__driver.cuGetErrorString(result, &text)) text = NULL;
    return text ? text : "unknown error";
}

/* The name of the first required function that the driver lacks, or null. */
static const char *load_functions(void *library)
{
    const char *missing = NULL;
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        void *function = dlsym(library, symbols[i].name);
        if (!function && !missing && symbols[i].is_required) missing = symbols[i].name;
        if (!function) coop__missing_option = symbols[i].name;
        memcpy((char *)&coop__driver + symbols[i].offset, (const void *)&function, sizeof function);
    }
    return missing;
}

/* The loader names a library that it did not find as it was asked for, and any other by its path. */
static coop__gpu_state explain_loader(char *reason, size_t bytes)
{
    const char *error = dlerror();
    bool is_absent = !error || strncmp(error, DRIVER ":", sizeof DRIVER) == 0;
    snprintf(reason, bytes, "the CUDA driver %s (%s)", is_absent ? "is not installed" : "cannot be loaded",
             error ? error : DRIVER);
    return is_absent ? GPU_ABSENT : GPU_UNUSABLE;
}

coop__gpu_state coop__cuda_open(char *reason, size_t bytes)
{
    void *library = dlopen(DRIVER, RTLD_NOW | RTLD_LOCAL);
    if (!library) return explain_loader(reason, bytes);
    const char *missing = load_functions(library);

    CUdevice device = 0;
    int architecture = 0;
    CUresult result = coop__driver.cuInit ? coop__driver.cuInit(0) : 0;
    if (!result && missing) {
        snprintf(reason, bytes, "the CUDA driver lacks %s; coop needs one for CUDA 12.0 or later", missing);
        return GPU_UNUSABLE;
    }
    if (!result && coop__driver.cuCtxGetDevice(&device)) result = coop__driver.cuDeviceGet(&device, 0);
    if (!result) result = coop__cuda_architecture(&architecture, device);
    if (result) {
        snprintf(reason, bytes, "%s (CUDA error %u)", describe(result), result);
        bool is_absent = result == COOP__CUDA_ERROR_NO_DEVICE || result == COOP__CUDA_ERROR_INVALID_DEVICE
                         || result == COOP__CUDA_ERROR_STUB_LIBRARY;
        return is_absent ? GPU_ABSENT : GPU_UNUSABLE;
    }
    if (architecture >= OLDEST_ARCHITECTURE) return GPU_READY;
    snprintf(reason, bytes, "the GPU is sm_%d, and coop needs sm_%d or later", architecture, OLDEST_ARCHITECTURE);
    return GPU_UNUSABLE;
}

static coop_status status_of(CUresult result)
{
    switch (result) {
    case COOP__CUDA_ERROR_INVALID_VALUE:
    case COOP__CUDA_ERROR_INVALID_HANDLE: return COOP_INVALID;
    case COOP__CUDA_ERROR_OUT_OF_MEMORY: return COOP_NO_MEMORY;
    case COOP__CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    case COOP__CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
    case COOP__CUDA_ERROR_INVALID_CLUSTER_SIZE: return COOP_REFUSED;
    case COOP__CUDA_ERROR_ILLEGAL_ADDRESS:
    case COOP__CUDA_ERROR_LAUNCH_TIMEOUT:
    case COOP__CUDA_ERROR_ASSERT:
    case COOP__CUDA_ERROR_HARDWARE_STACK_ERROR:
    case COOP__CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case COOP__CUDA_ERROR_MISALIGNED_ADDRESS:
    case COOP__CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case COOP__CUDA_ERROR_INVALID_PC:
    case COOP__CUDA_ERROR_LAUNCH_FAILED: return COOP_FAULT;
    default: return COOP_FAILED;
    }
}

coop_status coop__cuda_status(CUresult result, const char *action, ...)
{
    if (!result) return COOP_OK;
    coop_status status = status_of(result);
    if (status == COOP_FAULT) { /* the call that reports it is only the next one that was made */
        return coop__fail(status,
                          "a kernel failed on the GPU: %s (CUDA error %u); CUDA refuses all further work in this "
                          "process, and a build with coopcc --check may name the line",
                          result == COOP__CUDA_ERROR_LAUNCH_FAILED ? "it trapped" : describe(result), result);
    }
    char text[300];
    va_list arguments;
    va_start(arguments, action);
    vsnprintf(text, sizeof text, action, arguments);
    va_end(arguments);
    return coop__fail(status, "cannot %s: %s (CUDA error %u)", text, describe(result), result);
}
