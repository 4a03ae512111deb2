#include "graphs.h"

#include "checker.h"
#include "transfers.h"

#include "runtime/scratch.h"

#include <stdlib.h>
#include <string.h>

typedef struct node {
    struct node *next;
    enum { LAUNCH, TRANSFER, SCRATCH, LOAN } kind;
    union {
        coop__resolved_launch launch;
        coop__transfer transfer; /* of SCRATCH too: the fill that clears it */
        struct {
            void (*done)(void *argument);
            void *argument;
        } loan;
    };
    void *arguments[]; /* copies of a launch's, and then null */
} node;

typedef struct cpu_graph {
    pthread_mutex_t lock; /* over the list while it grows, and over each replay */
    node *first, **end;
    cpu_event last_launch;
} cpu_graph;

static cpu_graph *recording_of(coop_stream stream) { return coop__cpu_stream(stream)->recording; }

static coop_status no_memory(void) { return coop__fail(COOP_NO_MEMORY, "there is no memory left to record a graph"); }

static node *new_node(int arguments) { return calloc(1, sizeof(node) + ((size_t)arguments + 1) * sizeof(void *)); }

static void free_node(node *n)
{
    if (n->kind == LOAN) n->loan.done(n->loan.argument);
    for (void **argument = n->arguments; *argument; argument++) free(*argument);
    free(n);
}

static coop_status append(cpu_graph *graph, node *n)
{
    pthread_mutex_lock(&graph->lock);
    *graph->end = n;
    graph->end = &n->next;
    pthread_mutex_unlock(&graph->lock);
    return COOP_OK;
}

/* A type's alignment divides its size. */
static void *copy_of(const void *value, size_t bytes)
{
    size_t alignment = bytes & (0 - bytes);
    void *copy = NULL;
    if (posix_memalign(&copy, alignment > sizeof copy ? alignment : sizeof copy, bytes ? bytes : 1)) return NULL;
    return memcpy(copy, value, bytes);
}

coop_status coop__cpu_launch(const coop__resolved_launch *launch)
{
    cpu_graph *graph = recording_of(launch->stream);
    if (!graph) return coop__run_launch(launch);

    const coop__kernel *kernel = launch->kernel;
    node *n = new_node(kernel->parameters);
    if (!n) return no_memory();
    n->kind = LAUNCH;
    n->launch = *launch;
    n->launch.arguments = (const void *const *)n->arguments;
    for (int i = 0; i < kernel->parameters; i++) {
        n->arguments[i] = copy_of(launch->arguments[i], kernel->parameter_bytes[i]);
        if (n->arguments[i]) continue;
        free_node(n);
        return no_memory();
    }
    return append(graph, n);
}

coop_status coop__cpu_transfer(const coop__transfer *transfer, coop_stream stream)
{
    cpu_graph *graph = recording_of(stream);
    if (!graph) return coop__run_transfer(transfer, coop__cpu_stream(stream));

    if (coop__check_transfer(transfer)) return COOP_INVALID;
    node *n = new_node(0);
    if (!n) return no_memory();
    n->kind = TRANSFER;
    n->transfer = *transfer;
    return append(graph, n);
}

coop_status coop__cpu_graph_begin(coop_stream stream)
{
    cpu_stream *own = coop__cpu_stream(stream);
    if (!own->number)
        return coop__fail(COOP_INVALID, "coop_graph_begin: %p does not come from coop_stream_create", (void *)stream);
    cpu_graph *graph = calloc(1, sizeof *graph);
    if (!graph) return no_memory();
    pthread_mutex_init(&graph->lock, NULL);
    graph->end = &graph->first;
    own->recording = graph;
    return COOP_OK;
}

coop_status coop__cpu_graph_end(coop_stream stream, void **graph)
{
    *graph = recording_of(stream);
    coop__cpu_stream(stream)->recording = NULL;
    return COOP_OK;
}

static coop_status replay(const cpu_graph *graph, coop_stream stream)
{
    coop_status status = COOP_OK;
    for (node *n = graph->first; n && !status; n = n->next) {
        if (n->kind == LAUNCH) {
            n->launch.stream = stream;
            status = coop__run_launch(&n->launch);
        } else if (n->kind == TRANSFER) {
            status = coop__run_transfer(&n->transfer, coop__cpu_stream(stream));
        }
    }
    /* A kernel that was cut short leaves its scratch unfit for the next replay. */
    for (const node *n = graph->first; n && status; n = n->next)
        if (n->kind == SCRATCH) coop__run_transfer(&n->transfer, NULL);
    return status;
}

/* An early kernel overlaps nothing across either end of a graph. */
coop_status coop__cpu_graph_launch(void *handle, coop_stream stream)
{
    cpu_graph *graph = handle;
    cpu_stream *own = coop__cpu_stream(stream);
    pthread_mutex_lock(&graph->lock);
    trace_stream(own, FOLLOW_EVENT, &graph->last_launch);
    trace_stream(own, END_OVERLAP, NULL);
    coop_status status = replay(graph, stream);
    trace_stream(own, END_OVERLAP, NULL);
    trace_stream(own, RECORD_EVENT, &graph->last_launch);
    pthread_mutex_unlock(&graph->lock);
    return status;
}

coop_status coop__cpu_graph_destroy(void *handle)
{
    cpu_graph *graph = handle;
    for (node *n; (n = graph->first); free_node(n)) graph->first = n->next;
    trace_stream(NULL, DESTROY_EVENT, &graph->last_launch);
    pthread_mutex_destroy(&graph->lock);
    free(graph);
    return COOP_OK;
}

/* Every launch waits for its kernel, so all streams that are not recording are as one. */
static coop_status identify_stream(coop_stream stream, coop__stream_identity *identity)
{
    *identity = (coop__stream_identity){.context = CPU_CONTEXT, .capturing = recording_of(stream) != NULL};
    return COOP_OK;
}

static coop_status clear_scratch(void *device, size_t bytes, coop_stream stream, bool capturing)
{
    coop__transfer fill = {"clearing scratch", COOP__FILL, device, .bytes = bytes};
    coop_status status = coop__run_transfer(&fill, NULL);
    if (status || !capturing) return status;
    node *n = new_node(0);
    if (!n) return no_memory();
    n->kind = SCRATCH;
    n->transfer = fill;
    return append(recording_of(stream), n);
}

static coop_status give_to_graph(coop_stream stream, void (*done)(void *argument), void *argument)
{
    node *n = new_node(0);
    if (!n) {
        done(argument);
        return no_memory();
    }
    n->kind = LOAN;
    n->loan.done = done;
    n->loan.argument = argument;
    return append(recording_of(stream), n);
}

const coop__scratch_source coop__cpu_scratch = {identify_stream, coop__cpu_allocate_scratch, coop__cpu_release,
                                                clear_scratch, give_to_graph};
