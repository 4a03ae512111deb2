/*
 * What the stand-in lacks: the rest of the runtime, the driver's interface, and NVIDIA's libraries. For each such
 * function that a program uses, coopcc links one that calls coop__missing_call. So it is an error only when reached.
 */
#include "runtime.h"

#include <fnmatch.h>
#include <string.h>

static bool matches(const char *name, const char *patterns) { return fnmatch(patterns, name, FNM_EXTMATCH) == 0; }

/* Programs make a library's handle at their start, even where the part that is being checked never uses it. */
#define LIBRARIES "@(cublas|cublasLt|cudnn|cusparse|cusolverDn|cusolverSp)"
static const char makes_handle[] = LIBRARIES "Create?(_v2)";
static const char tends_handle[] =
    LIBRARIES "@(Destroy|SetStream|SetMathMode|SetWorkspace|SetPointerMode|SetAtomicsMode)?(_v2)";

/* The number by which each library says that it does not support a call. */
static intptr_t failure_of(const char *name)
{
    static const struct {
        const char *pattern;
        intptr_t status;
    } statuses[] = {{"cublas*", 15},  {"cudnn*", 3000}, {"cusparse*", 10}, {"cusolver*", 9}, {"cufft*", 16},
                    {"curand*", 204}, {"nccl*", 5},     {"nvrtc*", 11},    {"npp*", -2}};
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        if (matches(name, statuses[i].pattern)) return statuses[i].status;
    return cudaErrorNotSupported;
}

static const char *reason_for(const char *name)
{
    if (matches(name, "cuda*@(Texture|Surface|Array)*")) return "textures and surfaces are not modelled";
    if (matches(name, "cuda@(Graphics|GL)*")) return "graphics are not modelled";
    if (matches(name, "cuda*@(Graph|Capture)*")) return "graphs are not modelled";
    if (matches(name, "?(__)cuda*")) return "its stand-in for the CUDA runtime lacks that call";
    if (matches(name, "cu[A-Z]*")) return "it has no stand-in for the driver's interface";
    return "the kernels of NVIDIA's libraries cannot be run or checked";
}

/* Whatever the function really takes, the first argument is in a register that this one can read. */
EXPORTED(intptr_t, coop__missing_call, const char *name, void **first_argument)
{
    static char handle;
    if (matches(name, tends_handle)) return 0;
    if (matches(name, makes_handle) && first_argument) {
        *first_argument = &handle;
        return 0;
    }
    if (matches(name, "cuGetError@(String|Name)")) return cudaErrorInvalidValue;
    if (matches(name, "*Get@(Error|Status)@(String|Name)")) return (intptr_t)"not supported by coop";

    size_t length = strlen(name) - (matches(name, "*_pt@(sz|ds)") ? strlen("_ptsz") : 0);
    coop__begin_call(name, ANSWERS, false);
    cuda_error error = coop__cannot_run("coop cannot run %.*s: %s", (int)length, name, reason_for(name));
    coop__end_call(matches(name, "cuda*") ? error : cudaSuccess);
    return failure_of(name);
}

/* It only fills a struct, which programs often do long before they need a texture. */
typedef struct {
    int bits[4], kind;
} channel_format;

EXPORTED(channel_format, cudaCreateChannelDesc, int x, int y, int z, int w, int kind)
{
    return (channel_format){{x, y, z, w}, kind};
}
