/* The part of the CUDA driver's interface that coop calls, declared here so that building needs no toolkit. */
#ifndef COOP__CUDA_DRIVER_H
#define COOP__CUDA_DRIVER_H

#include <stddef.h>

/* A test has these types from cuda.h instead, and compares the rest of this file with it. */
#ifndef CUDA_VERSION
typedef unsigned CUresult, CUdevice_attribute, CUfunction_attribute, CUjit_option;
typedef unsigned CUpointer_attribute, CUstreamCaptureMode, CUstreamCaptureStatus;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef unsigned long cuuint64_t;
typedef struct CUctx_st *CUcontext;
typedef struct CUevent_st *CUevent;
typedef struct CUfunc_st *CUfunction;
typedef struct CUgraph_st *CUgraph;
typedef struct CUgraphExec_st *CUgraphExec;
typedef struct CUgraphNode_st *CUgraphNode;
typedef struct CUmod_st *CUmodule;
typedef struct CUstream_st *CUstream;
typedef struct CUuserObject_st *CUuserObject;
typedef struct coop__cu_launch CUlaunchConfig;
#endif

typedef struct {
    unsigned id;
    _Alignas(8) unsigned value[16];
} coop__cu_launch_attribute;

typedef struct coop__cu_launch {
    unsigned grid[3], block[3];
    unsigned shared_bytes;
    CUstream stream;
    coop__cu_launch_attribute *attributes;
    unsigned attribute_count;
} coop__cu_launch;

/* X(NVIDIA's name, value). Each is known here by that name behind COOP__. */
#define COOP__CUDA_CONSTANTS(X)                                  \
    X(CUDA_ERROR_INVALID_VALUE, 1)                               \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                               \
    X(CUDA_ERROR_STUB_LIBRARY, 34)                               \
    X(CUDA_ERROR_NO_DEVICE, 100)                                 \
    X(CUDA_ERROR_INVALID_DEVICE, 101)                            \
    X(CUDA_ERROR_INVALID_HANDLE, 400)                            \
    X(CUDA_ERROR_ILLEGAL_ADDRESS, 700)                           \
    X(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701)                   \
    X(CUDA_ERROR_LAUNCH_TIMEOUT, 702)                            \
    X(CUDA_ERROR_ASSERT, 710)                                    \
    X(CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                      \
    X(CUDA_ERROR_ILLEGAL_INSTRUCTION, 715)                       \
    X(CUDA_ERROR_MISALIGNED_ADDRESS, 716)                        \
    X(CUDA_ERROR_INVALID_ADDRESS_SPACE, 717)                     \
    X(CUDA_ERROR_INVALID_PC, 718)                                \
    X(CUDA_ERROR_LAUNCH_FAILED, 719)                             \
    X(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, 720)              \
    X(CUDA_ERROR_INVALID_CLUSTER_SIZE, 912)                      \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)              \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39)    \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)          \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)          \
    X(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 88)            \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97) \
    X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                \
    X(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                    \
    X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)        \
    X(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 14)   \
    X(CU_JIT_ERROR_LOG_BUFFER, 5)                                \
    X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                     \
    X(CU_LAUNCH_ATTRIBUTE_COOPERATIVE, 2)                        \
    X(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, 4)                  \
    X(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 6)  \
    X(CU_EVENT_DISABLE_TIMING, 2)                                \
    X(CU_MEMHOSTALLOC_PORTABLE, 1)                               \
    X(CU_MEMORYTYPE_DEVICE, 2)                                   \
    X(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                       \
    X(CU_POINTER_ATTRIBUTE_IS_MANAGED, 8)                        \
    X(CU_STREAM_NON_BLOCKING, 1)                                 \
    X(CU_STREAM_CAPTURE_MODE_RELAXED, 2)                         \
    X(CU_USER_OBJECT_NO_DESTRUCTOR_SYNC, 1)                      \
    X(CU_GRAPH_USER_OBJECT_MOVE, 1)

/* X(name, suffix of its symbol, the CUDA version that gave it this form, parameters). All are in CUDA 12.0. */
#define COOP__CUDA_REQUIRED_FUNCTIONS(X)                                                            \
    X(cuInit, , 2000, (unsigned))                                                                   \
    X(cuGetErrorString, , 6000, (CUresult, const char **))                                          \
    X(cuDeviceGetCount, , 2000, (int *))                                                            \
    X(cuDeviceGet, , 2000, (CUdevice *, int))                                                       \
    X(cuDeviceGetName, , 2000, (char *, int, CUdevice))                                             \
    X(cuDeviceGetAttribute, , 2000, (int *, CUdevice_attribute, CUdevice))                          \
    X(cuDeviceTotalMem, _v2, 3020, (size_t *, CUdevice))                                            \
    X(cuDevicePrimaryCtxRetain, , 7000, (CUcontext *, CUdevice))                                    \
    X(cuCtxSetCurrent, , 4000, (CUcontext))                                                         \
    X(cuCtxGetId, , 12000, (CUcontext, unsigned long long *))                                       \
    X(cuCtxGetDevice, , 2000, (CUdevice *))                                                         \
    X(cuCtxSynchronize, , 2000, (void))                                                             \
    X(cuMemAlloc, _v2, 3020, (CUdeviceptr *, size_t))                                               \
    X(cuMemFree, _v2, 3020, (CUdeviceptr))                                                          \
    X(cuMemGetAddressRange, _v2, 3020, (CUdeviceptr *, size_t *, CUdeviceptr))                      \
    X(cuMemcpyHtoD, _v2, 3020, (CUdeviceptr, const void *, size_t))                                 \
    X(cuMemcpyDtoH, _v2, 3020, (void *, CUdeviceptr, size_t))                                       \
    X(cuMemcpyDtoDAsync, _v2, 3020, (CUdeviceptr, CUdeviceptr, size_t, CUstream))                   \
    X(cuMemsetD8Async, , 3020, (CUdeviceptr, unsigned char, size_t, CUstream))                      \
    X(cuStreamCreate, , 2000, (CUstream *, unsigned))                                               \
    X(cuStreamSynchronize, , 2000, (CUstream))                                                      \
    X(cuStreamDestroy, _v2, 4000, (CUstream))                                                       \
    X(cuStreamGetId, , 12000, (CUstream, unsigned long long *))                                     \
    X(cuStreamIsCapturing, , 10000, (CUstream, CUstreamCaptureStatus *))                            \
    X(cuStreamGetCaptureInfo, _v2, 11030,                                                           \
      (CUstream, CUstreamCaptureStatus *, cuuint64_t *, CUgraph *, const CUgraphNode **, size_t *)) \
    X(cuThreadExchangeStreamCaptureMode, , 10010, (CUstreamCaptureMode *))                          \
    X(cuUserObjectCreate, , 11030, (CUuserObject *, void *, void (*)(void *), unsigned, unsigned))  \
    X(cuUserObjectRelease, , 11030, (CUuserObject, unsigned))                                       \
    X(cuGraphRetainUserObject, , 11030, (CUgraph, CUuserObject, unsigned, unsigned))                \
    X(cuEventCreate, , 2000, (CUevent *, unsigned))                                                 \
    X(cuEventRecord, , 2000, (CUevent, CUstream))                                                   \
    X(cuEventSynchronize, , 2000, (CUevent))                                                        \
    X(cuEventElapsedTime, , 2000, (float *, CUevent, CUevent))                                      \
    X(cuEventDestroy, _v2, 4000, (CUevent))                                                         \
    X(cuModuleLoadDataEx, , 2010, (CUmodule *, const void *, unsigned, CUjit_option *, void **))    \
    X(cuModuleGetFunction, , 2000, (CUfunction *, CUmodule, const char *))                          \
    X(cuFuncGetAttribute, , 2020, (int *, CUfunction_attribute, CUfunction))                        \
    X(cuFuncSetAttribute, , 9000, (CUfunction, CUfunction_attribute, int))                          \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, , 6050, (int *, CUfunction, int, size_t))        \
    X(cuOccupancyMaxActiveClusters, , 11070, (int *, CUfunction, const CUlaunchConfig *))           \
    X(cuLaunchKernelEx, , 11060, (const CUlaunchConfig *, CUfunction, void **, void **))

/* Memory and launches work without these. Where a stand-in for the driver lacks one, it is null. */
#define COOP__CUDA_OPTIONAL_FUNCTIONS(X)                                                  \
    X(cuMemHostAlloc, , 2020, (void **, size_t, unsigned))                                \
    X(cuMemFreeHost, , 2000, (void *))                                                    \
    X(cuMemcpyHtoDAsync, _v2, 3020, (CUdeviceptr, const void *, size_t, CUstream))        \
    X(cuMemcpyDtoHAsync, _v2, 3020, (void *, CUdeviceptr, size_t, CUstream))              \
    X(cuStreamWaitEvent, , 3020, (CUstream, CUevent, unsigned))                           \
    X(cuStreamBeginCapture, _v2, 10010, (CUstream, CUstreamCaptureMode))                  \
    X(cuStreamEndCapture, , 10000, (CUstream, CUgraph *))                                 \
    X(cuGraphInstantiateWithFlags, , 11040, (CUgraphExec *, CUgraph, unsigned long long)) \
    X(cuGraphLaunch, , 10000, (CUgraphExec, CUstream))                                    \
    X(cuGraphExecDestroy, , 10000, (CUgraphExec))                                         \
    X(cuGraphDestroy, , 10000, (CUgraph))                                                 \
    X(cuPointerGetAttributes, , 7000, (unsigned, CUpointer_attribute *, void **, CUdeviceptr))

#define COOP__CUDA_FUNCTIONS(X) COOP__CUDA_REQUIRED_FUNCTIONS(X) COOP__CUDA_OPTIONAL_FUNCTIONS(X)

#define COOP__CUDA_CONSTANT(name, value) COOP__##name = (value),
enum { COOP__CUDA_CONSTANTS(COOP__CUDA_CONSTANT) };

#define COOP__CUDA_TYPE(name, suffix, version, parameters) typedef CUresult coop__##name##_type parameters;
COOP__CUDA_FUNCTIONS(COOP__CUDA_TYPE)

#endif
