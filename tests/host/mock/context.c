/* Devices, contexts, and the rules that every call keeps. */
#include "internal.h"

mock_state mock_cuda = {.architecture = {90, 90}};

pthread_mutex_t mock_lock = PTHREAD_MUTEX_INITIALIZER;
atomic_int mock_next_id = 1, mock_captures, mock_relaxed_captures, mock_ticks;
_Thread_local CUcontext mock_current;
_Thread_local CUstreamCaptureMode mock_capture_mode;

static struct CUctx_st contexts[MOCK_DEVICES];

/* Every entry point ends with this. */
CUresult mock_answer(CUresult result)
{
    mock_cuda.calls++;
    return result;
}

CUresult mock_context_error(void)
{
    if (!mock_current) return INVALID_CONTEXT;
    return mock_current->id ? 0 : DESTROYED;
}

CUresult mock_break_rule(CUresult result)
{
    mock_cuda.broken_rules++;
    return result;
}

/* For the calls that are illegal while a graph is captured, unless the thread has relaxed that. */
CUresult mock_unsafe_call_error(void)
{
    return mock_captures && mock_capture_mode != COOP__CU_STREAM_CAPTURE_MODE_RELAXED ? mock_break_rule(CAPTURING)
                                                                                      : mock_context_error();
}

/* The default stream is ordered with the one that is being captured. */
CUresult mock_stream_error(CUstream stream)
{
    return !stream && mock_relaxed_captures ? mock_break_rule(CAPTURING) : mock_context_error();
}

CUresult mock_wait_error(void)
{
    mock_cuda.waits++;
    return mock_cuda.fault ? mock_cuda.fault : mock_unsafe_call_error();
}

CUresult cuInit(unsigned flags) { return mock_answer(flags ? COOP__CUDA_ERROR_INVALID_VALUE : mock_cuda.init_result); }

CUresult cuGetErrorString(CUresult result, const char **text)
{
    *text = result == COOP__CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : "the mock's error";
    return mock_answer(0);
}

CUresult cuDeviceGetCount(int *count)
{
    *count = MOCK_DEVICES;
    return mock_answer(0);
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    *device = ordinal;
    return mock_answer(0);
}

CUresult cuDeviceGetName(char *name, int bytes, CUdevice device)
{
    snprintf(name, (size_t)bytes, "Mock GPU %d", device);
    return mock_answer(0);
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    switch (attribute) {
    case COOP__CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = MOCK_MULTIPROCESSORS; break;
    case COOP__CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: *value = MOCK_THREADS_PER_MULTIPROCESSOR; break;
    case COOP__CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = mock_cuda.architecture[device] / 10; break;
    case COOP__CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = mock_cuda.architecture[device] % 10; break;
    case COOP__CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: *value = MOCK_MAX_SHARED; break;
    case COOP__CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS: *value = mock_cuda.uses_host_memory; break;
    default: return mock_answer(COOP__CUDA_ERROR_INVALID_VALUE);
    }
    return mock_answer(0);
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device)
{
    *bytes = (size_t)MOCK_MEMORY * (size_t)(device + 1);
    return mock_answer(0);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    pthread_mutex_lock(&mock_lock);
    *context = &contexts[device];
    if (!contexts[device].id) contexts[device] = (struct CUctx_st){(unsigned long long)mock_next_id++, device};
    pthread_mutex_unlock(&mock_lock);
    return mock_answer(0);
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    mock_current = context;
    return mock_answer(0);
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id)
{
    if (!context && mock_context_error()) return mock_answer(mock_context_error());
    *id = (context ? context : mock_current)->id;
    return mock_answer(0);
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    if (mock_current) *device = mock_current->device;
    return mock_answer(mock_current ? 0 : INVALID_CONTEXT);
}

CUresult cuCtxSynchronize(void)
{
    if (getenv("MOCK_CUDA_TRACE")) puts("mock: synchronized");
    return mock_answer(mock_captures || mock_relaxed_captures ? mock_break_rule(CAPTURING) : mock_wait_error());
}

void mock_reset_context(void) { mock_current->id = 0; }
