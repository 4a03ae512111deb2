/*
 * The numbers and layouts that a program built by CUDA 12 or 13 shares with its runtime. coop builds without the
 * toolkit, so they are stated here, and tests/cudart reads each through the toolkit's own headers.
 */
#ifndef COOP__CUDART_ABI_H
#define COOP__CUDART_ABI_H

#include <coop/host.h>

#include <stdint.h>

enum { CUDA_VERSION = 13000 };

/* The errors that the stand-in gives: name, number, and the text of cudaGetErrorString. */
#define CUDA_ERRORS(X)                                                                         \
    X(cudaSuccess, 0, "no error")                                                              \
    X(cudaErrorInvalidValue, 1, "invalid argument")                                            \
    X(cudaErrorMemoryAllocation, 2, "out of memory")                                           \
    X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")                      \
    X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")                                \
    X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                                     \
    X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")                \
    X(cudaErrorMissingConfiguration, 52, "a kernel was called without a launch configuration") \
    X(cudaErrorInvalidDeviceFunction, 98, "invalid device function")                           \
    X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                   \
    X(cudaErrorUnsupportedLimit, 215, "the device has no such limit")                          \
    X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                          \
    X(cudaErrorNotReady, 600, "device not ready")                                              \
    X(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered")                \
    X(cudaErrorLaunchTimeout, 702, "the launch timed out and was terminated")                  \
    X(cudaErrorAssert, 710, "device-side assert triggered")                                    \
    X(cudaErrorHostMemoryAlreadyRegistered, 712, "the memory is already registered")           \
    X(cudaErrorHostMemoryNotRegistered, 713, "the memory is not registered")                   \
    X(cudaErrorMisalignedAddress, 716, "misaligned address")                                   \
    X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                               \
    X(cudaErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch")        \
    X(cudaErrorNotSupported, 801, "operation not supported")                                   \
    X(cudaErrorInvalidClusterSize, 912, "invalid cluster size")                                \
    X(cudaErrorUnknown, 999, "unknown error")

#define CUDA_ENUMERATOR(name, number, text) name = (number),
typedef int cuda_error;
enum { CUDA_ERRORS(CUDA_ENUMERATOR) };
#undef CUDA_ENUMERATOR

typedef struct {
    unsigned x, y, z;
} cuda_dims;

/* A stream is a coop_stream, or one of these numbers. */
enum { LEGACY_STREAM = 1, PER_THREAD_STREAM = 2 };
enum { STREAM_IS_NON_BLOCKING = 1 };
enum { EVENT_HAS_NO_TIMING = 2, EVENT_FLAGS = 7 };

typedef enum { HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, INFERRED_DIRECTION } copy_direction;

typedef struct {
    void *start;
    size_t pitch, width, height;
} cuda_pitched;

/* A size or a position. x counts bytes. */
typedef struct {
    size_t x, y, z;
} cuda_extent;

typedef struct {
    struct cuda_copy_side {
        void *array;
        cuda_extent position;
        cuda_pitched memory;
    } from, to;
    cuda_extent extent;
    copy_direction direction;
} cuda_3d_copy;

typedef struct {
    int type, id;
} cuda_location;

typedef struct {
    enum { IS_UNREGISTERED, IS_HOST, IS_DEVICE, IS_MANAGED } type;
    int device;
    void *on_device, *on_host;
} cuda_pointer_attributes;

enum { LAUNCH_IS_COOPERATIVE = 2, LAUNCH_CLUSTER = 4, LAUNCH_PROGRAMMATIC_EVENT = 7, LAUNCH_COMPLETION_EVENT = 12 };

typedef struct {
    int id;
    union {
        char bytes[64];
        int number;
        cuda_dims dims;
        void *event;
    } value;
} cuda_launch_attribute;

typedef struct {
    cuda_dims grid, block;
    size_t shared_bytes;
    coop_stream stream;
    const cuda_launch_attribute *attributes;
    unsigned attribute_count;
} cuda_launch_config;

typedef enum {
    FUNCTION_DYNAMIC_SHARED_BYTES = 8,
    FUNCTION_CARVEOUT,
    FUNCTION_NEEDS_CLUSTER,
    FUNCTION_CLUSTER_X,
    FUNCTION_CLUSTER_Y,
    FUNCTION_CLUSTER_Z,
    FUNCTION_ALLOWS_LARGE_CLUSTERS,
    FUNCTION_CLUSTER_POLICY,
} function_attribute;

typedef struct {
    size_t shared_bytes, constant_bytes, local_bytes;
    int max_threads, registers, ptx_version, binary_version, caches_in_l1;
    int dynamic_shared_bytes, carveout;
    int needs_cluster, cluster[3], cluster_policy, allows_large_clusters;
} cuda_function_attributes;

#endif
