/* What the scratch pool needs to know of CUDA's streams and graphs. */
#include "context.h"
#include "memory.h"

#include <dlfcn.h>
#include <stdatomic.h>

static coop_status identify(coop_stream stream, coop__stream_identity *identity)
{
    *identity = (coop__stream_identity){.id = UINT64_MAX};
    coop_status status = coop__cuda_enter(&identity->context);
    if (status || !stream) return status; /* a context has one default stream, which cannot be captured */

    /* Handles do not serve: a new stream may get an old one's, and cudaStreamPerThread is the same in every thread. */
    CUstreamCaptureStatus capture = 0;
    CUresult result = coop__driver.cuStreamIsCapturing(stream, &capture);
    identity->capturing = capture != 0;
    if (!result && !capture) result = coop__driver.cuStreamGetId(stream, &identity->id);
    return coop__cuda_status(result, "use the stream %p", (void *)stream);
}

/* Keeps the work out of the graph, which would repeat it at every run. */
static CUresult clear_at_once(CUdeviceptr address, size_t bytes)
{
    CUstreamCaptureMode mode = coop__cuda_relax_capture();
    CUstream aside = NULL;
    CUresult result = coop__driver.cuStreamCreate(&aside, COOP__CU_STREAM_NON_BLOCKING);
    if (!result) {
        result = coop__driver.cuMemsetD8Async(address, 0, bytes, aside);
        if (!result) result = coop__driver.cuStreamSynchronize(aside);
        coop__driver.cuStreamDestroy(aside);
    }
    coop__cuda_restore_capture(mode);
    return result;
}

static coop_status clear(void *device, size_t bytes, coop_stream stream, bool capturing)
{
    CUdeviceptr address = coop__cuda_address(device);
    CUresult result =
        capturing ? clear_at_once(address, bytes) : coop__driver.cuMemsetD8Async(address, 0, bytes, stream);
    return coop__cuda_status(result, "clear %zu bytes of scratch", bytes);
}

/* The driver calls back when a graph ends, which may be after dlclose. So the code must stay loaded from then on. */
static void stay_loaded(void)
{
    Dl_info info;
    if (dladdr(&coop__driver, &info)) dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

static coop_status give_to_graph(coop_stream stream, void (*done)(void *argument), void *argument)
{
    static atomic_bool stays_loaded;
    if (!atomic_exchange(&stays_loaded, true)) stay_loaded();
    CUstreamCaptureStatus capture = 0;
    CUgraph graph = NULL;
    CUuserObject object = NULL;
    CUresult result = coop__driver.cuStreamGetCaptureInfo(stream, &capture, NULL, &graph, NULL, NULL);
    if (!result)
        result = coop__driver.cuUserObjectCreate(&object, argument, done, 1, COOP__CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    if (result) {
        done(argument);
    } else {
        result = coop__driver.cuGraphRetainUserObject(graph, object, 1, COOP__CU_GRAPH_USER_OBJECT_MOVE);
        if (result) coop__driver.cuUserObjectRelease(object, 1);
    }
    return coop__cuda_status(result, "give scratch to the graph that is being captured");
}

const coop__scratch_source coop__cuda_scratch = {identify, coop__cuda_allocate, coop__cuda_release, clear,
                                                 give_to_graph};
