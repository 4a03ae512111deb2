/* What the device says of itself: an H100's multiprocessors, as few as COOP_MULTIPROCESSORS asks for. */
#include "modules.h"

#include <string.h>

/* cudaDeviceProp has this size, and starts with the name. */
enum { PROPERTIES_BYTES = 1008 };

/* A number that is a member of cudaDeviceProp, an attribute for cudaDeviceGetAttribute, or both. */
typedef struct {
    const char *name;
    int attribute;   /* 0 if it is none */
    unsigned offset; /* 0 if it is no member */
    enum { INT, SIZE } type;
    size_t value;
} property;

/* All others are 0: there are no textures, no peers, and no access to pageable memory. */
static cuda_error describe(void (*visit)(const property *p, void *data), void *data, int device)
{
    int multiprocessors = 0;
    size_t architecture = (size_t)coop__program_architecture();
    if (coop__read_multiprocessors(&multiprocessors)) return coop__cannot_run("%s", coop_error());
    const property properties[] = {
        {"totalGlobalMem", 0, 288, SIZE, coop__cpu_memory_bytes()},
        {"sharedMemPerBlock", 8, 296, SIZE, MAX_STATIC_SHARED_BYTES},
        {"regsPerBlock", 12, 304, INT, 65536},
        {"warpSize", 10, 308, INT, COOP_WARP_SIZE},
        {"memPitch", 11, 312, SIZE, INT32_MAX},
        {"maxThreadsPerBlock", 1, 320, INT, COOP__MAX_BLOCK_THREADS},
        {"maxThreadsDim[0]", 2, 324, INT, COOP__MAX_BLOCK_THREADS},
        {"maxThreadsDim[1]", 3, 328, INT, COOP__MAX_BLOCK_THREADS},
        {"maxThreadsDim[2]", 4, 332, INT, 64},
        {"maxGridSize[0]", 5, 336, INT, INT32_MAX},
        {"maxGridSize[1]", 6, 340, INT, UINT16_MAX},
        {"maxGridSize[2]", 7, 344, INT, UINT16_MAX},
        {"totalConstMem", 9, 352, SIZE, 65536},
        {"major", 75, 360, INT, architecture / 10},
        {"minor", 76, 364, INT, architecture % 10},
        {"textureAlignment", 14, 368, SIZE, 512},
        {"texturePitchAlignment", 51, 376, SIZE, 32},
        {"multiProcessorCount", 16, 384, INT, (size_t)multiprocessors},
        {"canMapHostMemory", 19, 392, INT, 1},
        {"surfaceAlignment", 30, 552, SIZE, 512},
        {"concurrentKernels", 31, 560, INT, 1},
        {"asyncEngineCount", 40, 584, INT, 3},
        {"unifiedAddressing", 41, 588, INT, 1},
        {"memoryBusWidth", 37, 592, INT, 64},
        {"l2CacheSize", 38, 596, INT, 1 << 20},
        {"persistingL2CacheMaxSize", 108, 600, INT, 1 << 19},
        {"maxThreadsPerMultiProcessor", 39, 604, INT, THREADS_PER_MULTIPROCESSOR},
        {"streamPrioritiesSupported", 78, 608, INT, 1},
        {"globalL1CacheSupported", 79, 612, INT, 1},
        {"localL1CacheSupported", 80, 616, INT, 1},
        {"sharedMemPerMultiprocessor", 81, 624, SIZE, SHARED_BYTES_PER_MULTIPROCESSOR},
        {"regsPerMultiprocessor", 82, 632, INT, 65536},
        {"managedMemory", 83, 636, INT, 1},
        {"concurrentManagedAccess", 89, 656, INT, 1},
        {"computePreemptionSupported", 90, 660, INT, 1},
        {"canUseHostPointerForRegisteredMem", 91, 664, INT, 1},
        {"cooperativeLaunch", 95, 668, INT, 1},
        {"sharedMemPerBlockOptin", 97, 672, SIZE, MAX_SHARED_BYTES},
        {"maxBlocksPerMultiProcessor", 106, 688, INT, BLOCKS_PER_MULTIPROCESSOR},
        {"accessPolicyMaxWindowSize", 109, 692, INT, 1 << 27},
        {"hostRegisterSupported", 99, 704, INT, 1},
        {"memoryPoolsSupported", 115, 720, INT, 1},
        {"clusterLaunch", 120, 748, INT, architecture >= 90},
        {"ClockRate, in kHz", 13, 0, INT, 1000000},
        {"MemoryClockRate, in kHz", 36, 0, INT, 1000000},
        {"GpuOverlap", 15, 0, INT, 1},
        {"SingleToDoublePrecisionPerfRatio", 87, 0, INT, 2},
    };
    for (size_t i = 0; !device && i < sizeof properties / sizeof *properties; i++) visit(&properties[i], data);
    return check_device(device);
}

static void store_member(const property *p, void *properties)
{
    int narrow = (int)p->value;
    if (p->offset && p->type == INT) memcpy((char *)properties + p->offset, &narrow, sizeof narrow);
    if (p->offset && p->type == SIZE) memcpy((char *)properties + p->offset, &p->value, sizeof p->value);
}

static cuda_error get_properties(void *properties, int device)
{
    static const char name[] = "coop's modelled device";
    if (!properties) return cudaErrorInvalidValue;
    memset(properties, 0, PROPERTIES_BYTES);
    memcpy(properties, name, sizeof name);
    return describe(store_member, properties, device);
}

static void match_attribute(const property *p, void *data)
{
    property *wanted = data;
    if (p->attribute == wanted->attribute) wanted->value = p->value;
}

static cuda_error get_attribute(int *value, int attribute, int device)
{
    enum { ATTRIBUTES = 148 };
    property wanted = {.attribute = attribute};
    cuda_error error =
        attribute < 1 || attribute >= ATTRIBUTES ? cudaErrorInvalidValue : describe(match_attribute, &wanted, device);
    return error ? error : GIVE(value, (int)wanted.value);
}

CALL(cudaGetDeviceProperties, ANSWERS, get_properties(properties, device), void *properties, int device)
CALL(cudaDeviceGetAttribute, ANSWERS, get_attribute(value, attribute, device), int *value, int attribute, int device)
