/* Contexts and devices. The thread's current context is the only state, so coop and other CUDA code always agree. */
#include "context.h"

/* Primary contexts are never released: other code in the process may rely on them until it exits. */
static coop_status use_primary_context(CUdevice device)
{
    CUcontext context = NULL;
    CUresult result = coop__driver.cuDevicePrimaryCtxRetain(&context, device);
    if (!result) result = coop__driver.cuCtxSetCurrent(context);
    return coop__cuda_status(result, "start using GPU %d", device);
}

coop_status coop__cuda_enter(coop__u64 *id)
{
    coop__u64 unwanted;
    if (!id) id = &unwanted;
    if (coop__driver.cuCtxGetId(NULL, id) == 0) return COOP_OK;

    /* There is no context, or one that cudaDeviceReset has ended and that still knows its device. */
    CUdevice device = 0;
    coop_status status = coop__driver.cuCtxGetDevice(&device) ? coop__cuda_set_device(0) : use_primary_context(device);
    return status ? status : coop__cuda_status(coop__driver.cuCtxGetId(NULL, id), "identify the CUDA context");
}

coop_status coop__cuda_enter_whole(void)
{
    return coop__missing_option ? coop__fail(COOP_FAILED, "the CUDA driver lacks %s", coop__missing_option)
                                : coop__cuda_enter(NULL);
}

CUstreamCaptureMode coop__cuda_relax_capture(void)
{
    CUstreamCaptureMode mode = COOP__CU_STREAM_CAPTURE_MODE_RELAXED;
    coop__driver.cuThreadExchangeStreamCaptureMode(&mode);
    return mode;
}

void coop__cuda_restore_capture(CUstreamCaptureMode mode) { coop__driver.cuThreadExchangeStreamCaptureMode(&mode); }

coop_status coop__cuda_device_count(int *count)
{
    return coop__cuda_status(coop__driver.cuDeviceGetCount(count), "count the GPUs");
}

coop_status coop__cuda_set_device(int ordinal)
{
    CUdevice device = 0;
    coop_status status = coop__cuda_status(coop__driver.cuDeviceGet(&device, ordinal), "find GPU %d", ordinal);
    return status ? status : use_primary_context(device);
}

/* A CUdevice is its ordinal. Asking makes no context, which would take memory on a GPU that may never be used. */
coop_status coop__cuda_get_device(int *ordinal)
{
    if (coop__driver.cuCtxGetDevice(ordinal)) *ordinal = 0;
    return COOP_OK;
}

CUresult coop__cuda_architecture(int *architecture, CUdevice device)
{
    int major = 0, minor = 0;
    CUresult result =
        coop__driver.cuDeviceGetAttribute(&major, COOP__CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    if (!result)
        result = coop__driver.cuDeviceGetAttribute(&minor, COOP__CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    *architecture = 10 * major + minor;
    return result;
}

/* Every GPU with clusters takes 8 blocks. The data-center ones take more, if the kernel opts in. */
static int max_cluster_blocks(int architecture)
{
    if (architecture < 90) return 1;
    return architecture < 110 ? COOP__MAX_CLUSTER_BLOCKS : COOP__PORTABLE_CLUSTER_BLOCKS;
}

coop_status coop__cuda_get_properties(coop_properties *properties)
{
    CUdevice device = 0;
    coop__cuda_get_device(&device);
    int shared_bytes = 0;
    const struct {
        int *value;
        CUdevice_attribute name;
    } attributes[] = {
        {&properties->multiprocessors, COOP__CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
        {&properties->max_threads_per_multiprocessor, COOP__CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR},
        {&shared_bytes, COOP__CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN},
    };

    CUresult result = coop__driver.cuDeviceGetName(properties->name, sizeof properties->name, device);
    if (!result) result = coop__driver.cuDeviceTotalMem(&properties->memory_bytes, device);
    if (!result) result = coop__cuda_architecture(&properties->architecture, device);
    for (size_t i = 0; !result && i < sizeof attributes / sizeof *attributes; i++) {
        result = coop__driver.cuDeviceGetAttribute(attributes[i].value, attributes[i].name, device);
    }
    properties->max_shared_bytes = (size_t)shared_bytes;
    properties->max_cluster_blocks = max_cluster_blocks(properties->architecture);
    return coop__cuda_status(result, "read the properties of GPU %d", device);
}
