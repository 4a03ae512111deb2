/* The one device: choosing it, its limits, waiting for it and resetting it. */
#include "modules.h"

#include <stdio.h>

static unsigned device_flags;
static int cache_preference;

/* They are only kept, since a thread's stack is COOP_STACK_KB, and the host's memory has room for the rest. */
static size_t limits[] = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};
#define IS_LIMIT(limit) ((limit) < sizeof limits / sizeof *limits)

static cuda_error reset(void)
{
    coop__cpu_synchronize();
    coop__cpu_remove_all();
    coop__reset_modules();
    coop__clear_fault();
    device_flags = 0;
    return cudaSuccess;
}

static cuda_error get_bus_id(char *id, int bytes, int device)
{
    if (!id || bytes < 1) return cudaErrorInvalidValue;
    snprintf(id, (size_t)bytes, "0000:00:00.0");
    return check_device(device);
}

CALL(cudaGetDeviceCount, ANSWERS, GIVE(count, 1), int *count)
CALL(cudaGetDevice, ANSWERS, GIVE(device, 0), int *device)
CALL(cudaChooseDevice, ANSWERS, GIVE(device, 0), int *device)
CALL(cudaSetDevice, ANSWERS, check_device(device), int device)
CALL(cudaInitDevice, ANSWERS, check_device(device), int device)
CALL(cudaSetDeviceFlags, ANSWERS, (device_flags = flags, cudaSuccess), unsigned flags)
CALL(cudaGetDeviceFlags, ANSWERS, GIVE(flags, device_flags), unsigned *flags)
CALL(cudaDeviceGetPCIBusId, ANSWERS, get_bus_id(id, bytes, device), char *id, int bytes, int device)
CALL(cudaDriverGetVersion, ANSWERS, GIVE(version, CUDA_VERSION), int *version)
CALL(cudaRuntimeGetVersion, ANSWERS, GIVE(version, CUDA_VERSION), int *version)

CALL(cudaDeviceSynchronize, WAITS, (coop__cpu_synchronize(), cudaSuccess), void)
CALL(cudaDeviceReset, ANSWERS, reset(), void)

CALL(cudaDeviceSetLimit, QUEUES, IS_LIMIT(limit) ? (limits[limit] = value, cudaSuccess) : cudaErrorUnsupportedLimit,
     unsigned limit, size_t value)
CALL(cudaDeviceGetLimit, QUEUES, IS_LIMIT(limit) ? GIVE(value, limits[limit]) : cudaErrorUnsupportedLimit,
     size_t *value, unsigned limit)
CALL(cudaDeviceSetCacheConfig, QUEUES, (cache_preference = preference, cudaSuccess), int preference)
CALL(cudaDeviceGetCacheConfig, QUEUES, GIVE(preference, cache_preference), int *preference)

CALL(cudaDeviceCanAccessPeer, ANSWERS, device || peer ? cudaErrorInvalidDevice : GIVE(can, 0), int *can, int device,
     int peer)
CALL(cudaDeviceEnablePeerAccess, ANSWERS, cudaErrorInvalidDevice, void)
CALL(cudaDeviceDisablePeerAccess, ANSWERS, cudaErrorInvalidDevice, void)

/* These change no result. */
CALL(cudaDeviceSetSharedMemConfig, QUEUES, cudaSuccess, void)
CALL(cudaCtxResetPersistingL2Cache, QUEUES, cudaSuccess, void)
CALL(cudaProfilerStart, ANSWERS, cudaSuccess, void)
CALL(cudaProfilerStop, ANSWERS, cudaSuccess, void)
