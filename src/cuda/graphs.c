#include "graphs.h"
#include "context.h"

/* In the relaxed mode, other threads and streams go on as before, and any thread may end the recording. */
coop_status coop__cuda_graph_begin(coop_stream stream)
{
    coop_status status = coop__cuda_enter_whole();
    if (status) return status;
    return coop__cuda_status(coop__driver.cuStreamBeginCapture(stream, COOP__CU_STREAM_CAPTURE_MODE_RELAXED),
                             "begin a graph");
}

/* The executable graph takes its own hold on the scratch that was given to the captured one. */
coop_status coop__cuda_graph_end(coop_stream stream, void **graph)
{
    coop_status status = coop__cuda_enter(NULL);
    if (status) return status;
    CUgraph captured = NULL;
    CUgraphExec executable = NULL;
    CUresult result = coop__driver.cuStreamEndCapture(stream, &captured);
    if (!result) result = coop__driver.cuGraphInstantiateWithFlags(&executable, captured, 0);
    if (captured) coop__driver.cuGraphDestroy(captured);
    *graph = executable;
    return coop__cuda_status(result, "end a graph");
}

coop_status coop__cuda_graph_launch(void *graph, coop_stream stream)
{
    coop_status status = coop__cuda_enter(NULL);
    return status ? status : coop__cuda_status(coop__driver.cuGraphLaunch(graph, stream), "launch a graph");
}

coop_status coop__cuda_graph_destroy(void *graph)
{
    return coop__cuda_status(coop__driver.cuGraphExecDestroy(graph), "destroy a graph");
}
