/* What the device says of itself: an H100's multiprocessors, as few as COOP_MULTIPROCESSORS asks for. */
#include "modules.h"

#include <string.h>

/* cudaDeviceProp starts with the name. CUDA 13 took some members out. */
typedef enum { CUDA_12, CUDA_13, LAYOUTS } layout;
static const size_t properties_bytes[LAYOUTS] = {1032, 1008};

typedef struct {
    char *bytes;
    layout layout;
} properties_struct;

/* A number that is a member of cudaDeviceProp, an attribute for cudaDeviceGetAttribute, or both. */
typedef struct {
    const char *name;
    int attribute;             /* 0 if it is none */
    unsigned offsets[LAYOUTS]; /* 0 where it is no member */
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
        {"totalGlobalMem", 0, {288, 288}, SIZE, coop__cpu_memory_bytes()},
        {"sharedMemPerBlock", 8, {296, 296}, SIZE, MAX_STATIC_SHARED_BYTES},
        {"regsPerBlock", 12, {304, 304}, INT, 65536},
        {"warpSize", 10, {308, 308}, INT, COOP_WARP_SIZE},
        {"memPitch", 11, {312, 312}, SIZE, INT32_MAX},
        {"maxThreadsPerBlock", 1, {320, 320}, INT, COOP__MAX_BLOCK_THREADS},
        {"maxThreadsDim[0]", 2, {324, 324}, INT, COOP__MAX_BLOCK_THREADS},
        {"maxThreadsDim[1]", 3, {328, 328}, INT, COOP__MAX_BLOCK_THREADS},
        {"maxThreadsDim[2]", 4, {332, 332}, INT, 64},
        {"maxGridSize[0]", 5, {336, 336}, INT, INT32_MAX},
        {"maxGridSize[1]", 6, {340, 340}, INT, UINT16_MAX},
        {"maxGridSize[2]", 7, {344, 344}, INT, UINT16_MAX},
        {"totalConstMem", 9, {352, 352}, SIZE, 65536},
        {"major", 75, {360, 360}, INT, architecture / 10},
        {"minor", 76, {364, 364}, INT, architecture % 10},
        {"textureAlignment", 14, {368, 368}, SIZE, 512},
        {"texturePitchAlignment", 51, {376, 376}, SIZE, 32},
        {"multiProcessorCount", 16, {388, 384}, INT, (size_t)multiprocessors},
        {"canMapHostMemory", 19, {400, 392}, INT, 1},
        {"surfaceAlignment", 30, {568, 552}, SIZE, 512},
        {"concurrentKernels", 31, {576, 560}, INT, 1},
        {"asyncEngineCount", 40, {600, 584}, INT, 3},
        {"unifiedAddressing", 41, {604, 588}, INT, 1},
        {"memoryBusWidth", 37, {612, 592}, INT, 64},
        {"l2CacheSize", 38, {616, 596}, INT, 1 << 20},
        {"persistingL2CacheMaxSize", 108, {620, 600}, INT, 1 << 19},
        {"maxThreadsPerMultiProcessor", 39, {624, 604}, INT, THREADS_PER_MULTIPROCESSOR},
        {"streamPrioritiesSupported", 78, {628, 608}, INT, 1},
        {"globalL1CacheSupported", 79, {632, 612}, INT, 1},
        {"localL1CacheSupported", 80, {636, 616}, INT, 1},
        {"sharedMemPerMultiprocessor", 81, {640, 624}, SIZE, SHARED_BYTES_PER_MULTIPROCESSOR},
        {"regsPerMultiprocessor", 82, {648, 632}, INT, 65536},
        {"managedMemory", 83, {652, 636}, INT, 1},
        {"concurrentManagedAccess", 89, {676, 656}, INT, 1},
        {"computePreemptionSupported", 90, {680, 660}, INT, 1},
        {"canUseHostPointerForRegisteredMem", 91, {684, 664}, INT, 1},
        {"cooperativeLaunch", 95, {688, 668}, INT, 1},
        {"sharedMemPerBlockOptin", 97, {696, 672}, SIZE, MAX_SHARED_BYTES},
        {"maxBlocksPerMultiProcessor", 106, {712, 688}, INT, BLOCKS_PER_MULTIPROCESSOR},
        {"accessPolicyMaxWindowSize", 109, {716, 692}, INT, 1 << 27},
        {"hostRegisterSupported", 99, {728, 704}, INT, 1},
        {"memoryPoolsSupported", 115, {744, 720}, INT, 1},
        {"clusterLaunch", 120, {772, 748}, INT, architecture >= 90},
        {"clockRate, in kHz", 13, {348, 0}, INT, 1000000},
        {"memoryClockRate, in kHz", 36, {608, 0}, INT, 1000000},
        {"deviceOverlap", 15, {384, 0}, INT, 1},
        {"singleToDoublePrecisionPerfRatio", 87, {668, 0}, INT, 2},
    };
    for (size_t i = 0; !device && i < sizeof properties / sizeof *properties; i++) visit(&properties[i], data);
    return check_device(device);
}

static void store_member(const property *p, void *data)
{
    const properties_struct *to = data;
    unsigned offset = p->offsets[to->layout];
    int narrow = (int)p->value;
    if (offset && p->type == INT) memcpy(to->bytes + offset, &narrow, sizeof narrow);
    if (offset && p->type == SIZE) memcpy(to->bytes + offset, &p->value, sizeof p->value);
}

static cuda_error get_properties(properties_struct to, int device)
{
    static const char name[] = "coop's modelled device";
    if (!to.bytes) return cudaErrorInvalidValue;
    memset(to.bytes, 0, properties_bytes[to.layout]);
    memcpy(to.bytes, name, sizeof name);
    return describe(store_member, &to, device);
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

CALL(cudaGetDeviceProperties, ANSWERS, get_properties((properties_struct){to, CUDA_13}, device), char *to, int device)
CALL(cudaGetDeviceProperties_v2, ANSWERS, get_properties((properties_struct){to, CUDA_12}, device), char *to,
     int device)
CALL(cudaDeviceGetAttribute, ANSWERS, get_attribute(value, attribute, device), int *value, int attribute, int device)
