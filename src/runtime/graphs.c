/* Graphs: the checks that both back ends share. */
#include "handles.h"
#include "recordings.h"
#include "runtime.h"

#include <stdlib.h>

typedef struct {
    coop__handle handle;
    void *graph; /* the back end's */
} graph_state;

static coop__handles graphs;

static coop_status refuse_graph(const char *call, coop_graph graph)
{
    if (!graph) return coop__fail(COOP_INVALID, "%s: the graph is null", call);
    return coop__fail(COOP_INVALID, "%s: the graph %p %s", call, (void *)graph,
                      coop__handle_was_given(&graphs, graph) ? "was already destroyed"
                                                             : "does not come from coop_graph_end");
}

coop_status coop_graph_begin(coop_stream stream)
{
    if (coop__is_default_stream(stream))
        return coop__fail(COOP_INVALID, "%s: the default stream cannot record; use one from coop_stream_create",
                          __func__);
    coop_status status = coop__check_running_stream(__func__, stream);
    if (!status) status = coop__add_recording(stream);
    if (status) return status;
    status = coop__active_backend()->graph_begin(stream);
    if (status) coop__remove_recording(stream);
    return status;
}

coop_status coop_graph_end(coop_stream stream, coop_graph *graph)
{
    if (!graph) return coop__fail(COOP_INVALID, "%s: the pointer for the result is null", __func__);
    coop_status status = coop__check_on_host(__func__, "result", (const void *)graph);
    if (status) return status;
    *graph = coop__handle_create(&graphs, sizeof(graph_state));
    graph_state *state = coop__handle_find(&graphs, *graph);
    if (!state) return coop__fail(COOP_NO_MEMORY, "there is no host memory left for a graph");

    if (coop__remove_recording(stream))
        status = coop__active_backend()->graph_end(stream, &state->graph);
    else
        status = coop__fail(COOP_INVALID, "%s: the stream %p is not recording; coop_graph_begin comes first", __func__,
                            (void *)stream);
    if (status) {
        free(coop__handle_remove(&graphs, *graph));
        *graph = NULL;
    }
    return status;
}

coop_status coop_graph_launch(coop_graph graph, coop_stream stream)
{
    const graph_state *state = coop__handle_find(&graphs, graph);
    if (!state) return refuse_graph(__func__, graph);
    coop_status status = coop__check_running_stream(__func__, stream);
    return status ? status : coop__active_backend()->graph_launch(state->graph, stream);
}

coop_status coop_graph_destroy(coop_graph graph)
{
    if (!graph) return COOP_OK;
    const coop__backend *backend = coop__active_backend();
    if (!backend) return COOP_NO_DEVICE;
    graph_state *state = coop__handle_remove(&graphs, graph);
    if (!state) return refuse_graph(__func__, graph);
    coop_status status = backend->graph_destroy(state->graph);
    free(state);
    return status;
}
