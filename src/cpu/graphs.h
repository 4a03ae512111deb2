/* On the CPU a graph is a list of launches and transfers, which a replay runs one by one. */
#ifndef COOP__CPU_GRAPHS_H
#define COOP__CPU_GRAPHS_H

#include "streams.h"

/* As backend.h describes them. The first two run the work, unless its stream is recording. */
coop_status coop__cpu_launch(const coop__resolved_launch *launch);
coop_status coop__cpu_transfer(const coop__transfer *transfer, coop_stream stream);
coop_status coop__cpu_graph_begin(coop_stream stream);
coop_status coop__cpu_graph_end(coop_stream stream, void **graph);
coop_status coop__cpu_graph_launch(void *handle, coop_stream stream);
coop_status coop__cpu_graph_destroy(void *handle);

/* Scratch goes from stream to stream, and clearing it waits for none. So the checker leaves it out of their order. */
extern const struct coop__scratch_source coop__cpu_scratch;

#endif
