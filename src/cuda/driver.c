/* Loads the CUDA driver, and words its errors. */
#include "context.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { OLDEST_ARCHITECTURE = 75 };

coop__cuda_driver coop__driver;

#define SYMBOL(name, suffix, version, parameters) {#name #suffix, offsetof(coop__cuda_driver, name)},
static const struct {
    const char *name;
    size_t offset;
} symbols[] = {COOP__CUDA_FUNCTIONS(SYMBOL)};

static const char *describe(CUresult result)
{
    const char *text = NULL;
    return coop__driver.cuGetErrorString(result, &text) == 0 && text ? text : "unknown error";
}

static bool load_driver(char *reason, size_t bytes)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        snprintf(reason, bytes, "the CUDA driver is not installed (%s)", dlerror());
        return false;
    }
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        void *function = dlsym(library, symbols[i].name);
        if (!function) {
            snprintf(reason, bytes, "the CUDA driver lacks %s; coop needs one for CUDA 12.0 or later", symbols[i].name);
            return false;
        }
        memcpy((char *)&coop__driver + symbols[i].offset, (const void *)&function, sizeof function);
    }
    return true;
}

bool coop__cuda_open(char *reason, size_t bytes)
{
    if (!load_driver(reason, bytes)) return false;

    CUdevice device = 0;
    int architecture = 0;
    CUresult result = coop__driver.cuInit(0);
    if (!result && coop__driver.cuCtxGetDevice(&device)) result = coop__driver.cuDeviceGet(&device, 0);
    if (!result) result = coop__cuda_architecture(&architecture, device);
    if (result) {
        snprintf(reason, bytes, "%s (CUDA error %u)", describe(result), result);
    } else if (architecture < OLDEST_ARCHITECTURE) {
        snprintf(reason, bytes, "the GPU is sm_%d, and coop needs sm_%d or later", architecture, OLDEST_ARCHITECTURE);
    }
    return !result && architecture >= OLDEST_ARCHITECTURE;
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
