/* Streams, graphs and events. A destroyed stream's handle is used again, as the driver's are. */
#include "internal.h"

struct CUstream_st {
    unsigned long long id; /* 0 while the handle is free */
    CUgraph graph;
};
struct CUuserObject_st {
    void (*destroy)(void *argument);
    void *argument;
    CUuserObject next;
};
struct CUgraph_st {
    CUuserObject objects;
    int holders; /* itself, and its executable graph */
};
struct CUgraphExec_st {
    CUgraph graph;
};
struct CUevent_st {
    int time;
    CUstream stream;
};

static struct CUstream_st streams[MOST_STREAMS];
static _Thread_local struct CUstream_st per_thread;

CUstream mock_per_thread_stream(void) { return (CUstream)2; }

static CUstream resolve(CUstream stream)
{
    if (stream != mock_per_thread_stream()) return stream;
    if (!per_thread.id) per_thread.id = (unsigned long long)mock_next_id++;
    return &per_thread;
}

static CUgraph graph_of(CUstream stream) { return stream ? resolve(stream)->graph : NULL; }

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char byte, size_t bytes, CUstream stream)
{
    char *memory = mock_find_memory(to, bytes);
    if (!memory) return mock_answer(COOP__CUDA_ERROR_INVALID_VALUE);
    if (graph_of(stream)) {
        mock_cuda.captured_fills++;
    } else {
        memset(memory, byte, bytes);
    }
    return mock_answer(mock_stream_error(stream));
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    if (mock_captures && flags != COOP__CU_STREAM_NON_BLOCKING) return mock_answer(mock_break_rule(CAPTURING));
    pthread_mutex_lock(&mock_lock);
    for (*stream = streams; (*stream)->id;) {
        if (++*stream == streams + MOST_STREAMS) abort();
    }
    (*stream)->id = (unsigned long long)mock_next_id++;
    pthread_mutex_unlock(&mock_lock);
    return mock_answer(mock_context_error());
}

CUresult cuStreamDestroy_v2(CUstream stream)
{
    pthread_mutex_lock(&mock_lock);
    CUresult result = stream->id ? 0 : COOP__CUDA_ERROR_INVALID_HANDLE;
    stream->id = 0;
    pthread_mutex_unlock(&mock_lock);
    return mock_answer(result);
}

CUresult cuStreamSynchronize(CUstream stream)
{
    return mock_answer(graph_of(stream) || (!stream && mock_relaxed_captures) ? mock_break_rule(CAPTURING)
                                                                              : mock_wait_error());
}

CUresult cuStreamGetId(CUstream stream, unsigned long long *id)
{
    *id = stream ? resolve(stream)->id : 0;
    return mock_answer(graph_of(stream) ? mock_break_rule(CAPTURING) : 0);
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
{
    *status = graph_of(stream) != NULL;
    return mock_answer(0);
}

CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id, CUgraph *graph,
                                   const CUgraphNode **nodes, size_t *count)
{
    if (id) *id = 1;
    if (graph) *graph = graph_of(stream);
    if (nodes) *nodes = NULL;
    if (count) *count = 0;
    return cuStreamIsCapturing(stream, status);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    CUstreamCaptureMode old = mock_capture_mode;
    mock_capture_mode = *mode;
    *mode = old;
    return mock_answer(0);
}

CUresult cuUserObjectCreate(CUuserObject *object, void *argument, void (*destroy)(void *), unsigned count,
                            unsigned flags)
{
    if (count != 1 || flags != COOP__CU_USER_OBJECT_NO_DESTRUCTOR_SYNC)
        return mock_answer(COOP__CUDA_ERROR_INVALID_VALUE);
    *object = malloc(sizeof **object);
    if (!*object) abort();
    **object = (struct CUuserObject_st){destroy, argument, NULL};
    return mock_answer(0);
}

CUresult cuUserObjectRelease(CUuserObject object, unsigned count)
{
    (void)count;
    object->destroy(object->argument);
    free(object);
    return mock_answer(0);
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count, unsigned flags)
{
    if (count != 1 || flags != COOP__CU_GRAPH_USER_OBJECT_MOVE) return mock_answer(COOP__CUDA_ERROR_INVALID_VALUE);
    object->next = graph->objects;
    graph->objects = object;
    return mock_answer(0);
}

void mock_begin_capture(CUstream stream)
{
    resolve(stream)->graph = calloc(1, sizeof(struct CUgraph_st));
    mock_captures++;
}

CUgraph mock_end_capture(CUstream stream)
{
    CUgraph graph = graph_of(stream);
    resolve(stream)->graph = NULL;
    mock_captures--;
    if (mock_capture_mode) mock_break_rule(0); /* the thread's mode was not put back */
    return graph;
}

void mock_destroy_graph(CUgraph graph)
{
    for (CUuserObject object = graph->objects, next = NULL; object; object = next) {
        next = object->next;
        cuUserObjectRelease(object, 1);
    }
    free(graph);
}

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode)
{
    if (!stream || graph_of(stream) || mode != COOP__CU_STREAM_CAPTURE_MODE_RELAXED)
        return mock_answer(mock_break_rule(CAPTURING));
    CUgraph graph = resolve(stream)->graph = calloc(1, sizeof *graph);
    if (!graph) abort();
    graph->holders = 1;
    mock_cuda.live_graphs++;
    mock_relaxed_captures++;
    return mock_answer(0);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
    *graph = graph_of(stream);
    if (!*graph) return mock_answer(mock_break_rule(CAPTURING));
    resolve(stream)->graph = NULL;
    mock_relaxed_captures--;
    return mock_answer(0);
}

CUresult cuGraphDestroy(CUgraph graph)
{
    if (--graph->holders == 0) {
        mock_destroy_graph(graph);
        mock_cuda.live_graphs--;
    }
    return mock_answer(0);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph, unsigned long long flags)
{
    if (flags || mock_cuda.rejects_graphs) return mock_answer(COOP__CUDA_ERROR_OUT_OF_MEMORY);
    *executable = malloc(sizeof **executable);
    if (!*executable) abort();
    (*executable)->graph = graph;
    graph->holders++;
    return mock_answer(0);
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream)
{
    mock_cuda.graph_launches += executable->graph->holders > 0;
    mock_cuda.last_stream = stream;
    return mock_answer(graph_of(stream) ? mock_break_rule(CAPTURING) : mock_stream_error(stream));
}

CUresult cuGraphExecDestroy(CUgraphExec executable)
{
    CUgraph graph = executable->graph;
    free(executable);
    return cuGraphDestroy(graph);
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    mock_cuda.waiter = stream;
    mock_cuda.awaited = event->stream;
    return mock_answer(flags || graph_of(stream) ? mock_break_rule(CAPTURING) : mock_stream_error(stream));
}

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    (void)flags;
    *event = calloc(1, sizeof **event);
    mock_cuda.live_events++;
    return mock_answer(mock_context_error());
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    *event = (struct CUevent_st){mock_ticks, stream};
    return mock_answer(graph_of(stream) ? mock_break_rule(CAPTURING) : mock_stream_error(stream));
}

CUresult cuEventSynchronize(CUevent event)
{
    return mock_answer(event ? mock_wait_error() : COOP__CUDA_ERROR_INVALID_HANDLE);
}

/* Each launch takes a millisecond. */
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop)
{
    *milliseconds = (float)(stop->time - start->time);
    return mock_answer(0);
}

CUresult cuEventDestroy_v2(CUevent event)
{
    free(event);
    mock_cuda.live_events--;
    return mock_answer(0);
}
